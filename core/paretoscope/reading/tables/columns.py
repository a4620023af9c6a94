"""Which row of an edge list is its header, which columns hold the ends and the weights, and how surely."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from paretoscope.errors import InputError
from paretoscope.reading import vocabulary
from paretoscope.reading.grid import Cells, Grid, filled, matches
from paretoscope.reading.numbers import is_number, shown
from paretoscope.reading.options import ParseOptions
from paretoscope.reading.tables.preamble import SAMPLE_ROWS, Table
from paretoscope.reading.tables.sharing import MOST_COLUMNS, Pair, Sharing

_TIMES = (
    r"\d{9,19}(\.\d+)?|\d\.\d+[eE]\+?(09|9|12)",  # Since 1970.
    r"(19|20)\d\d([01]\d[0-3]\d)?",
    r"\d{1,4}[-./]\d\d?[-./]\d{1,4}([ T].*)?|\d\d?:\d\d(:.*)?",
)
_AS_NODE_TABLE = "If this is a table of nodes, open it together with its edge list."
_QUICK_ROWS, _THOROUGH_CELLS = 5_000, 3_000_000


class Ends(NamedTuple):
    pairs: list[Pair]
    """The columns that may hold them, the likeliest first."""
    doubt: str = ""
    named: bool = False
    """By the header or by the user, so that the table is surely one of edges."""
    has_more_nodes: bool = False


class Weights(NamedTuple):
    column: str | None = None
    doubt: str = ""
    notes: tuple[str, ...] = ()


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


def find_ends(table: Table, options: ParseOptions) -> Ends:
    if options.columns is not None:
        first, second = (vocabulary.choose_column(column, table.names) for column in options.columns)
        if first == second:
            raise InputError("The two ends of an edge need two different columns.")
        return Ends([(first, second)], named=True)
    header = table.header or []
    if (named := vocabulary.ends_by_name(header)) and (
        vocabulary.named_ends(header) or max(named) >= min(table.body.width, MOST_COLUMNS)
    ):
        return Ends([named], named=True)
    ends = _by_values(table, Sharing(table.body, _QUICK_ROWS), named)
    if ends.doubt and len(table.body) > _QUICK_ROWS:  # In a sparse network, few rows share few nodes.
        rows = _THOROUGH_CELLS // min(table.body.width, MOST_COLUMNS)
        ends = _by_values(table, Sharing(table.body, rows), named)
    return ends


def _by_values(table: Table, sharing: Sharing, named: Pair | None) -> Ends:
    """The ends share their values, no other pair does so better, and no other column holds the nodes."""
    header, names = table.header, table.names
    used = [at for at, count in enumerate(sharing.n_given) if count]
    free = [at for at in used if not (header and _has_other_part(header, at, sharing))]
    free = free if len(free) > 1 else used if len(used) > 1 else [0, 1]
    ranked, first = sharing.ranked(free), (free[0], free[1])
    ends = named or first
    if not named and ranked and sharing.score(ranked[0]) > 5 * sharing.score(first):
        ends = ranked[0]
    pairs = list(dict.fromkeys([ends, *ranked[:2], first]))
    others = [at for at in free if at not in ends]
    both = f"{shown(names[ends[0]])} and {shown(names[ends[1]])}"
    numeric = sharing.numeric[ends[0]] and sharing.numeric[ends[1]]

    # A table that begins with a column of people is about them, even if no other column names them.
    subject = (
        0 if header and vocabulary.is_node_noun(header[0]) and vocabulary.key(header[0]) != "id" else None
    )
    if unused := [at for at in others if at == subject or sharing.names_nodes(at, ends)]:
        return Ends(
            pairs, f"{shown(names[unused[0]])} seems to hold nodes, just as {both} do.", has_more_nodes=True
        )
    if named:
        return Ends([named], named=True)
    if ranked and sharing.score(ranked[0]) > 1.5 * sharing.score(ends):
        return Ends(pairs, f"Other columns have more values in common than {both}.")
    if len(used) > 2 and numeric and not _could_be_ids(sharing, ends):
        return Ends(pairs, f"{both} seem to hold values rather than nodes.")
    if (
        header
        and vocabulary.key(header[0]) in ("id", "node", "nodeid")
        and 0 in ends
        and not sharing.repeats(0)
    ):
        return Ends(pairs, f"Each {shown(names[0])} has one row. {_AS_NODE_TABLE}")
    if not sharing.shared(*ends):
        two_kinds = len(used) == 2 and all(map(sharing.repeats, ends)) and not sharing.numeric[ends[1]]
        plain = (
            header is None
            and not others
            and (sharing.numeric[ends[0]] or not _has_fractions(sharing, ends[1]))
        )
        if two_kinds or plain or (len(sharing.rows) < 3 and all(sharing.numeric[at] for at in others)):
            return Ends(pairs)
        hint = "" if sharing.repeats(used[0]) or not header else f" {_AS_NODE_TABLE}"
        return Ends(pairs, f"{both} have no value in common, so this may be no table of edges.{hint}")
    # Numbers are easily shared by chance, so whatever stands before them needs an explanation.
    passed = [sharing.columns[at] for at in others if at < ends[1]]
    if numeric and not all(are_times(column) or _never_fall(column) for column in passed):
        return Ends(pairs, f"{both} have values in common, but perhaps by chance.")
    leading = ends == (used[0], used[1]) or not numeric
    usual = leading and not passed and (not others or (header is None and sharing.numeric[others[0]]))
    few = sharing.overlap(ends) < (0.5 if numeric and passed else 0.2) or sharing.shared(*ends) < 2 < len(
        sharing.rows
    )
    # In a log the nodes come again; in a time series of measurements no value does.
    series = numeric and header and vocabulary.is_time(header[0]) and not any(map(sharing.repeats, ends))
    if series or (few and not usual):
        return Ends(pairs, f"{both} have few values in common.")
    return Ends(pairs)


def _has_other_part(header: list[str], at: int, sharing: Sharing) -> bool:
    """Whether a column is named as the weights, the times, or the numbers of the rows."""
    name = header[at] if at < len(header) else ""
    is_index = at == 0 and vocabulary.key(name) in ("", "index", "no", "edgeid", "unnamed0")
    is_index |= (
        at == 0
        and vocabulary.key(name) == "id"
        and _never_fall(sharing.columns[0])
        and not sharing.repeats(0)
    )
    return is_index or vocabulary.is_time(name) or name == vocabulary.weight_column(header)


def _could_be_ids(sharing: Sharing, ends: Pair) -> bool:
    """Fractions are none, nor are the many zeros of a matrix; two nodes alone do not make several rows."""
    if len(sharing.rows) > 4 and all(matches(sharing.columns[at], "0").mean() > 0.3 for at in ends):
        return False
    whole = not any(_has_fractions(sharing, at) for at in ends)
    n_nodes = sum(sharing.n_distinct[at] for at in ends) - sharing.shared(*ends)
    return whole and (n_nodes > 2 or len(sharing.rows) < 3 or not sharing.shared(*ends))


def _has_fractions(sharing: Sharing, at: int) -> bool:
    whole = r"-?\d*(\.0*)?|\d\.\d{18}e\+\d+"  # NumPy writes whole numbers with an exponent.
    return bool(sharing.numeric[at] and matches(sharing.columns[at], whole).mean() <= 0.9)


def are_times(cells: Cells) -> bool:
    """Seconds (or finer) since 1970, years, dates or times of day."""
    given = cells.filter(filled(cells))[:SAMPLE_ROWS]
    return len(given) > 0 and any(matches(given, pattern).all() for pattern in _TIMES)


def _never_fall(cells: Cells) -> bool:
    """Whole numbers that rise through a table, as a clock or the numbers of its rows do."""
    if not matches(cells, "[0-9]{1,18}").all():
        return False
    steps = np.diff(cells.cast("int64").to_numpy())
    return bool((steps >= 0).all() and steps.any())


def find_weights(table: Table, ends: Pair) -> Weights:
    """The column to use unless told otherwise."""
    others = {name: at for at, name in enumerate(table.names) if at not in ends}
    if table.header is not None and (named := vocabulary.weight_column(others)):
        # The scores of interaction databases come from different experiments, each with its own scale.
        return Weights(None if "interactor" in table.names[ends[0]].lower() and named == "Score" else named)
    after = [name for name, at in others.items() if at > min(ends)]
    if not (name := next(iter(after or (others if table.header is None else ())), None)):
        return Weights()
    sample = table.body[: 10 * SAMPLE_ROWS]
    cells = sample.column(others[name])
    values = cells.filter(filled(cells))[:SAMPLE_ROWS].to_pylist()
    if not values or 2 * sum(map(is_number, values)) < len(values) or vocabulary.is_time(name):
        return Weights()
    n_pairs = len(set(zip(*(sample.column(at).to_pylist() for at in ends), strict=True)))
    rising, n_values = _never_fall(cells), len(set(cells.to_pylist()))
    is_clock = rising and (not after or (n_pairs < 0.95 * len(sample) and n_values > 10))
    if is_clock or are_times(cells):
        return Weights(notes=(f"The values in {name} look like times or ids, so they are not weights.",))
    if table.header is not None and not re.fullmatch("2|V3", name):  # What pandas and R call a third column.
        return Weights(notes=(f"The numbers in {shown(name)} are not used. Choose it if it holds weights.",))
    # A list of weighted edges has each pair once, and its weights neither count the rows nor lead them.
    stamps = n_pairs < 0.8 * len(sample) and n_values > 20 and matches(cells, "[0-9]+").all()
    if stamps or not after or (rising and n_values > max(5, len(sample) / 2)):
        return Weights(name, f"The numbers in {name} could be weights, or else times or ids.")
    return Weights(name)


def is_log(table: Table, ends: Pair) -> bool:
    """Whether the rows are stamped with a time."""
    sample: Grid = table.body[: 10 * SAMPLE_ROWS]
    others = [sample.column(at) for at in range(min(sample.width, MOST_COLUMNS)) if at not in ends]
    return any(are_times(cells) or (table.header is None and _never_fall(cells)) for cells in others)
