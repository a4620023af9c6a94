"""Which row of an edge list is its header, and which columns hold the ends and the weights."""

import re
from collections.abc import Sequence

import pyarrow.compute as pc

from paretoscope.errors import InputError
from paretoscope.reading import vocabulary
from paretoscope.reading.grid import Grid, filled
from paretoscope.reading.numbers import is_number, shown
from paretoscope.reading.options import ParseOptions
from paretoscope.reading.tables.preamble import SAMPLE_ROWS, Table, is_running_number

_SINCE_1970 = r"\d{9,19}(\.\d+)?|\d\.\d+[eE]\+?(09|9|12)"
_TIMES = (_SINCE_1970, r"(19|20)\d\d", r"(19|20)\d\d[01]\d[0-3]\d", r"\d\d?\.\d\d?\.\d{4}")


def surely_header(options: ParseOptions, row: Sequence[str]) -> bool:
    chosen = [str(name).casefold() for name in options.columns or () if not str(name).isdigit()]
    if chosen and set(chosen) <= {cell.casefold() for cell in row}:
        return True
    if list(row[:3]) == ["", "0", "1"]:  # pandas, for a table with no names.
        return True
    return vocabulary.named_ends(row) is not None and not any(map(is_number, row))


def maybe_header(row: Sequence[str]) -> bool:
    """Words that are column names unless other rows use them as nodes."""
    return not any(map(is_number, row)) and bool(
        vocabulary.numbered_ends(row)
        or (len(row) > 1 and all(map(vocabulary.is_node_noun, row[:2])))
        or [cell.lower() for cell in row if cell][:2] in (["u", "v"], ["v1", "v2"])
        or any(vocabulary.key(cell) == "weight" for cell in row[2:])
    )


def end_columns(table: Table, options: ParseOptions) -> tuple[int, int]:
    if options.columns is not None:
        first, second = (vocabulary.choose_column(column, table.names) for column in options.columns)
        if first == second:
            raise InputError("The two ends of an edge need two different columns.")
        return first, second
    header, sample = table.header or [], table.body[:SAMPLE_ROWS]
    if ends := vocabulary.ends_by_name(header):
        return ends
    if _lists_nodes(table):
        raise InputError(
            "This looks like a table of nodes. Open it together with its edge list, as the node table. "
            "If it does hold edges, name two of its columns source and target."
        )
    candidates = [at for at in range(min(table.body.width, 50)) if filled(sample.column(at)).any()]
    if len(candidates) > 2:
        if ends := vocabulary.numbered_ends(header, any_noun=True):
            return ends
        unwanted = _no_ends_by_name(header, sample) if header else _no_ends_by_content(sample)
        if len(wanted := [at for at in candidates if at not in unwanted]) > 1:
            candidates = wanted
    return (candidates[0], candidates[1]) if len(candidates) > 1 else (0, 1)


def _lists_nodes(table: Table) -> bool:
    first, second, *_ = map(vocabulary.key, [*(table.header or ()), "", ""])
    named = first in ("id", "node", "nodeid") and second in ("label", "name", "community")
    return named and len(pc.unique(table.body.column(0))) == len(table.body)


def _no_ends_by_name(header: list[str], sample: Grid) -> set[int]:
    """The weights, times, and a first column that only numbers the rows."""
    keys = list(map(vocabulary.key, header))
    unwanted = {
        at for at, name in enumerate(keys) if name in ("time", "timestamp", "date", "datetime", "year")
    }
    if weight := vocabulary.weight_column(header):
        unwanted.add(header.index(weight))
    if not header[0] or (
        keys[0] in ("id", "edgeid", "index", "no", "") and is_running_number(sample.column(0))
    ):
        unwanted.add(0)
    return unwanted


def _no_ends_by_content(sample: Grid) -> set[int]:
    """The time in `1385982020 a b`, or the relation in `a pp b`: the other two columns share their nodes."""
    first, second, third = (set(sample.column(at).to_pylist()) for at in range(3))
    if (
        all(re.fullmatch(_SINCE_1970, cell) for cell in first)
        and second & third
        and not first & (second | third)
    ):
        return {0}
    is_relation = sample.width == 3 and len(second) <= 5 and not any(map(is_number, second))
    return {1} if is_relation and first & third and not second & (first | third) else set()


def weight_column(table: Table, others: dict[str, int]) -> tuple[str | None, list[str]]:
    """The column to use unless told otherwise, and a note on any that was a close call."""
    if table.header is not None and (named := vocabulary.weight_column(others)):
        return named, []
    if not others:
        return None, []
    name, position = next(((name, at) for name, at in others.items() if at), next(iter(others.items())))
    sample = table.body[: 10 * SAMPLE_ROWS]
    values = [value for value in sample.column(position).to_pylist() if value]
    if not values or 2 * sum(map(is_number, values)) < len(values) or (table.header and not position):
        return None, []
    if _are_times(values) or _is_clock(values, sample):
        return None, [f"The values in {name} look like times, so they are not used as weights."]
    if table.header is None or table.header[position:][:1] in (["2"], ["V3"]):
        return name, []
    return None, [f"The numbers in {shown(name)} are not used. Choose that column if it holds weights."]


def _are_times(values: list[str]) -> bool:
    """Seconds (or finer) since 1970, years, or dates written as 20240131 or 31.01.2024."""
    return any(all(re.fullmatch(pattern, value) for value in values) for pattern in _TIMES)


def _is_clock(values: list[str], sample: Grid) -> bool:
    """A log of contacts: whole numbers that never fall, beside pairs that come again and again."""
    if len(values) < 20 or not all(re.fullmatch("[0-9]{1,18}", value) for value in values):
        return False
    numbers = list(map(int, values))
    pairs = set(zip(sample.column(0).to_pylist(), sample.column(1).to_pylist(), strict=True))
    return numbers == sorted(numbers) and len(set(numbers)) > 10 and len(pairs) < 0.95 * len(sample)
