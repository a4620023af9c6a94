"""Where a table begins: comments, titles and the header come off the top of a grid."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from paretoscope.errors import InputError
from paretoscope.network.attributes import distinct_names
from paretoscope.network.limits import check_limit
from paretoscope.reading.csv_guard import UNGUARD
from paretoscope.reading.grid import Cells, Grid, filled, mask, matches, text_cells
from paretoscope.reading.numbers import PLAIN, is_number, shown
from paretoscope.reading.options import WHITESPACE
from paretoscope.reading.vocabulary import is_total

PREAMBLE_ROWS = 30
SAMPLE_ROWS = 200


@dataclass(frozen=True)
class Table:
    header: list[str] | None
    body: Grid
    notes: tuple[str, ...] = ()

    @property
    def names(self) -> list[str]:
        """A distinct name for each column."""
        width = max(self.body.width, len(self.header or ()))
        check_limit(width, "columns")
        given = unguarded(text_cells(self.header or [])).to_pylist()
        pairs = zip_longest(given, range(1, width + 1))
        return distinct_names(name or f"column {number}" for name, number in pairs)

    def check_widths(self) -> None:
        """Refuse a row with more cells than the header: its cells may be in the wrong columns."""
        if (wide := self.too_wide).any():
            raise InputError(wide_row(self.body, int(wide.argmax()), len(self.header or ())))

    @property
    def too_wide(self) -> NDArray[np.bool_]:
        if self.header is None or self.body.delimiter is None:
            return np.zeros(len(self.body), bool)
        return self.body.widths > len(self.header)


def wide_row(body: Grid, row: int, expected: int) -> str:
    separator = "a space" if body.delimiter == WHITESPACE else repr(body.delimiter)
    return (
        f"In {body.place(row)}, there are {body.widths[row]} cells where {expected} are expected. "
        f"Put quotes around any name or number that contains {separator}."
    )


def unguarded(cells: Cells) -> Cells:
    """Cells without the apostrophe that kept a spreadsheet from taking them for formulas."""
    if not pc.any(pc.starts_with(cells, "'")).as_py():
        return cells
    return pc.replace_substring_regex(cells, UNGUARD, r"\1")


def usual_width(grid: Grid) -> int:
    """The commonest width among the first rows; of equals, the later one, as titles come first."""
    widths = [width for width in grid.widths[:SAMPLE_ROWS].tolist() if width > 1]
    return Counter(reversed(widths)).most_common(1)[0][0] if widths else 1


def without_comments(grid: Grid) -> tuple[Grid, list[str]]:
    """The other rows, and the cells of the comment right above them, which may be a header.

    A row such as `#ai,Go` is data if it has the shape of the other rows.
    """
    if not grid.marked.any():
        return grid, []
    marked, plain = grid[grid.marked], grid[~grid.marked]
    spaced = grid.delimiter == WHITESPACE
    comment = matches(
        marked.column(0), r"(?s)[#%]+\s.*|[#%]{2}.*|//(\s.*)?|```.*" + ("|[#%]" if spaced else "")
    )
    comment |= marked.widths < 2
    if len(plain):
        comment |= marked.widths != usual_width(plain) if spaced else marked.widths > plain.width
        later = plain[1:SAMPLE_ROWS]
        comment |= len(later) > 0 and matches(later.column(0), PLAIN).all()
    keep = ~grid.marked
    keep[grid.marked] = ~comment
    first = int(keep.argmax())
    last_comment = grid.row(first - 1) if first else [""]
    last_comment[0] = last_comment[0].lstrip("#%/ ")
    return grid[keep], last_comment if last_comment[0] else last_comment[1:]


def find_table(
    grid: Grid,
    header: bool | None,
    surely_header: Callable[[Sequence[str]], object],
    maybe_header: Callable[[Sequence[str]], object],
) -> Table:
    """Split a grid into header and body. The two tests say whether a row's words are column names."""
    grid, comment = without_comments(grid)
    if header is False or not len(grid):
        return Table(None, grid)
    rows = grid.head(SAMPLE_ROWS)
    for position, row in enumerate(rows[:PREAMBLE_ROWS]):
        if surely_header(row) and (position == 0 or not _recurs(grid, position, every=True)):
            return _under_header(grid, position)
    if len(comment) == usual_width(grid) and (surely_header(comment) or maybe_header(comment)):
        return Table(comment, grid)
    start, is_header = _preamble(grid, rows, maybe_header)
    if is_header:
        return _under_header(grid, start - 1)
    if header:
        return _under_header(grid, start) if start < len(grid) else Table(None, grid[start:])
    return Table(None, grid[start:], _title_notes(grid, start))


def _recurs(grid: Grid, position: int, every: bool = False) -> bool:
    """Whether one of a row's first two cells (or every one) is found in those columns of a different row."""
    ends = text_cells([cell for cell in grid.row(position)[:2] if cell])
    # Most first edges are settled by the first rows, which spares a pass over a long file.
    for part in (grid[:SAMPLE_ROWS], grid):
        columns = [part.column(0), part.column(1)]
        own = [*grid.row(position), ""]
        other = mask(pc.or_(pc.not_equal(columns[0], own[0]), pc.not_equal(columns[1], own[1])))
        found = [mask(pc.is_in(ends, column.filter(other))) for column in columns]
        if (all if every else any)(found[0] | found[1]):
            return True
    return False


def first_row_stands_alone(grid: Grid) -> bool:
    """Whether it holds two or more words, none of which is in any other row."""
    words = [cell for cell in grid.row(0) if cell]
    if len(words) < 2 or any(map(is_number, words)):
        return False
    parts = grid[1:SAMPLE_ROWS], grid[1:]
    return not any(pc.any(pc.is_in(part.tails(0)[2], text_cells(words))).as_py() for part in parts)


def _preamble(
    grid: Grid, rows: list[list[str]], maybe_header: Callable[[Sequence[str]], object]
) -> tuple[int, bool]:
    """How many rows at the top are not data, and whether the last of them is a header.

    Such a row names no node of any other row, and differs from them in words, shape or kind of cell.
    """
    width, spaced = usual_width(grid), grid.delimiter == WHITESPACE
    start, is_header = 0, False
    for position, row in enumerate(rows[: min(PREAMBLE_ROWS, max(len(rows) - 1, 1))]):
        below = rows[position + 1 :]
        if len(row) > 1 and ((len(row) == width and all(map(is_number, row))) or _recurs(grid, position)):
            break
        set_apart = bool(below) and grid.lines[position + 1] > grid.lines[position] + 1
        named = maybe_header(row) and not _same_pattern(row, below)
        fits = len(row) > 1 and (len(row) in (width - 1, width) or (len(row) > width and not spaced))
        if fits and (named or _words_over_numbers(row, below)):
            start, is_header = position + 1, bool(named) or not (spaced and set_apart)
            if named:
                break
        elif len(row) != width and (
            set_apart or _is_prose(row, spaced, width) or _words_over_numbers(row, below)
        ):
            start, is_header = position + 1, False
    return start, is_header


def _is_prose(row: list[str], spaced: bool, width: int) -> bool:
    if spaced:
        return len(row) > width and not is_number(row[-1])
    return len(row) == 1 and row[0].count(" ") > 1


def _same_pattern(row: list[str], below: list[list[str]]) -> bool:
    """`user1,user2` above `user3,user4` is an edge."""
    stem = row[0].rstrip("0123456789") if row[0][-1:].isdigit() else row[0][:-1]
    pattern = re.escape(stem) + (r"\d+" if row[0][-1:].isdigit() else "[A-Za-z]")
    return bool(stem) and any(re.fullmatch(pattern, cell) for other in below for cell in other[:2])


def _words_over_numbers(row: list[str], below: list[list[str]]) -> bool:
    """Whether a row of words stands above a column of numbers, or above many codes such as P53."""
    if any(map(is_number, row)):
        return False
    columns = [
        [other[at] for other in below if at < len(other) and other[at]] for at in range(min(len(row), 20))
    ]
    if any(column and all(map(is_number, column)) for column in columns):
        return True
    coded = [re.search(r"\d", cell) is not None for column in columns[:2] for cell in column]
    return len(coded) >= 40 and all(coded) and not re.search(r"\d", "".join(row[:2]))


def _under_header(grid: Grid, position: int) -> Table:
    header, body = grid.row(position), grid[position + 1 :]
    if grid.marked[position]:
        header[0] = header[0].lstrip("#% ") or header[0]
    if len(body) and (body.widths == len(header) + 1).all() and _is_row_names(body.column(0), grid.delimiter):
        header = ["", *header]  # R's write.table gives the row names no heading.
    elif len(header) > 1:
        # Files that were joined end to end repeat their header.
        again = mask(pc.equal(body.column(0), header[0]))
        if again.any():
            again &= mask(pc.equal(body.column(1), header[1]))
            body = body[~again]
    if len(body) > 1 and _is_units(body):
        body = body[1:]
    return Table(header, body, _title_notes(grid, position))


def without_total(table: Table) -> Table:
    """Drop a last row such as `Total,,120`, which has sums and gaps."""
    body = table.body
    if len(body) < 2:
        return table
    label, *rest = filter(None, body.row(len(body) - 1))
    has_sums = is_total(label) and rest and all(map(is_number, rest)) and len(rest) < body.width - 1
    if not has_sums:
        return table
    return Table(table.header, body[:-1], (*table.notes, f"Skipped {body.place(len(body) - 1)} as a total."))


def _is_row_names(column: Cells, delimiter: str | None) -> bool:
    numbers = filled(column).all() and matches(column, "[0-9]+").all()
    return bool(delimiter is not None and numbers and len(pc.unique(column)) == len(column))


def _is_units(body: Grid) -> bool:
    """A row such as `(id),(id),(kg)` under the header."""
    bracketed = [all(re.fullmatch(r"\(.*\)|\[.*\]|-*", cell) for cell in row) for row in body.head(2)]
    return bracketed == [True, False]


def is_running_number(column: Cells) -> bool:
    """Whether a column counts its rows from 0 or 1."""
    if not len(column) or not matches(column, "[0-9]{1,9}").all():
        return False
    numbers = column.cast("int64").to_numpy()
    return bool(numbers[0] in (0, 1) and (np.diff(numbers) == 1).all())


def _title_notes(grid: Grid, n_titles: int) -> tuple[str, ...]:
    if not n_titles:
        return ()
    where = grid.place(0) + (f" to {grid.place(n_titles - 1)}" if n_titles > 1 else "")
    return (f"Skipped {where} as a title: {shown(' '.join(grid.row(0)))}.",)
