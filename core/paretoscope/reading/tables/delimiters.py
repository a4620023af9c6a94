"""Which character separates the cells of a text table."""

import re
from collections import Counter

from paretoscope.reading.grid import COMMENT_MARKS, Grid, check_lines, split_text
from paretoscope.reading.numbers import PLAIN
from paretoscope.reading.options import DELIMITERS, WHITESPACE
from paretoscope.reading.vocabulary import ends_by_name

_PYTHON_DICT = re.compile(r" \{(?:'.*)?\}$")
_SPACED_DECIMAL_COMMA = re.compile(r"[^\s,;]+ +[^\s,;]+ +-?\d+(,\d+)?")


def split_table(text: str, delimiter: str | None) -> Grid:
    """Split text at the delimiter given, or else at the one that the text shows."""
    check_lines(text)
    if hint := re.match(r'"?sep=(.)"?[ ,;]*\n', text, re.I):
        delimiter, text = delimiter or hint[1].replace('"', ","), text[hint.end() - 1 :]
    lines = _first_lines(text)
    if lines and all(_PYTHON_DICT.search(line) for line in lines):
        # networkx's write_edgelist puts a dictionary after each edge.
        text = re.sub(rf" \{{(?:.*'weight': (?:np\.\w+\()?({PLAIN}))?.*", r" \1", text)
        lines = _first_lines(text)
    delimiter = delimiter or _guess(lines)
    if delimiter == WHITESPACE and " # " in text and '"' not in text:
        text = re.sub(r"(?<=\S) +# .*", "", text)
    return split_text(text, delimiter)


def _first_lines(text: str) -> list[str]:
    *lines, last = text[:1_000_000].split("\n", 2000)
    lines = [line.strip(" ") for line in (lines if len(lines) > 1 and len(last) > 1000 else [*lines, last])]
    lines = [line[:20_000] for line in lines if line.strip()]
    return ([line for line in lines if not line.startswith(COMMENT_MARKS)] or lines)[:200]


def _guess(lines: list[str]) -> str:
    bare = [re.sub(r'"[^"]*"', "q", line).partition(" # ")[0] for line in lines]
    spaced = [line.split() for line in bare]
    spaced_rows = sum(len(row) > 1 for row in spaced)
    counts = {mark: [line.count(mark) for line in bare] for mark in DELIMITERS.values() if mark != WHITESPACE}
    rows = {mark: sum(map(bool, found)) for mark, found in counts.items()}

    def evidence(mark: str) -> tuple[bool, int, int]:
        cells = [line.split(mark) for line in lines[:20] if mark in line]
        has_header = any(ends_by_name(row) for row in cells)
        steadiest = max(Counter(filter(None, counts[mark])).values(), default=0)
        return has_header, rows[mark], steadiest

    best = max(counts, key=evidence)
    if not rows[best]:
        return WHITESPACE if spaced_rows else ","
    if best == "\t":
        # Tabs mixed with spaces, or doubled to line columns up, leave the cells uneven.
        even = len({len(row) for row in spaced}) == 1 and len(spaced[0]) > 1
        uneven_tabs = len({line.strip().count("\t") for line in bare}) > 1
        numeric = all(re.fullmatch(PLAIN, cell) for row in spaced for cell in row)
        gaps = any("\t\t" in line or line.startswith("\t") for line in bare)
        return WHITESPACE if (even and uneven_tabs) or (numeric and not gaps) else best
    if evidence(best)[0]:
        return best
    if best == "," and len(bare) > 1 and all(_SPACED_DECIMAL_COMMA.fullmatch(line) for line in bare[1:]):
        return WHITESPACE
    return best if 2 * rows[best] >= spaced_rows else WHITESPACE
