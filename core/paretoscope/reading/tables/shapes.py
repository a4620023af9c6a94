"""The shape of a table: edges, a row for each node, a matrix or a two-mode matrix.

A reading is sure or it is doubtful. Nothing is made of a doubtful one: the user is shown the possible ones.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

import numpy as np

from paretoscope.errors import InputError, Options, Reading
from paretoscope.reading.grid import Grid
from paretoscope.reading.numbers import is_number, shown
from paretoscope.reading.options import WHITESPACE, ParseOptions
from paretoscope.reading.raw import PREVIEW_ROWS, RawNetwork
from paretoscope.reading.spellings import reconcile
from paretoscope.reading.tables.columns import Ends, find_ends, maybe_header, surely_header
from paretoscope.reading.tables.edge_list import konect_header, read_edge_list, stated_ends
from paretoscope.reading.tables.matrix import find_layout, read_matrix
from paretoscope.reading.tables.neighbour_lists import mark_between_neighbours, read_adjacency_list
from paretoscope.reading.tables.preamble import (
    Table,
    find_table,
    first_row_stands_alone,
    usual_width,
    wide_row,
)
from paretoscope.text import counted

_TRIED_CELLS = 2_000_000
_SHAPES = {
    "adjlist": "Each row is a node and its neighbours",
    "matrix": "An adjacency matrix",
    "two-mode": "A two-mode matrix, with one kind of node in the rows and another in the columns",
}


class TableError(InputError):
    """With the first rows of the table, which a page shows beside the message."""

    first_rows: list[list[str]]


def read_table(grid: Grid, options: ParseOptions) -> RawNetwork:
    if not len(grid):
        raise InputError("No usable edges: the file has no rows of data.")
    try:
        return replace(_read(grid, options), first_rows=grid.head(PREVIEW_ROWS))
    except InputError as error:
        shown_error = TableError(error.problem, error.readings)
        shown_error.first_rows = grid.head(PREVIEW_ROWS)
        raise shown_error from None


def _read(grid: Grid, options: ParseOptions) -> RawNetwork:
    if options.format in ("matrix", "two-mode"):
        return read_matrix(grid, options)
    if options.format == "adjlist":
        return reconcile(read_adjacency_list(grid, options))
    open_shape = options.format is None and options.columns is None and not konect_header(grid)
    layout = find_layout(grid, options) if open_shape else None
    if layout is not None and layout.sure:
        return read_matrix(grid, options)
    table = find_table(grid, options.header, partial(surely_header, options), maybe_header)
    if not len(table.body):
        raise InputError("No usable edges: the file has no rows of data.")
    if table.body.width < 2:
        raise InputError(
            "No usable edges: every row has one cell, and an edge needs two. "
            "If another character separates the cells, set the delimiter."
        )
    ends = stated_ends(grid, table, options) or find_ends(table, options)
    attempt = partial(_attempt, grid, options)
    if open_shape and mark_between_neighbours(table.body):
        choices = (
            Reading(_SHAPES["adjlist"], {"format": "adjlist"}),
            Reading("Each cell is one node", {"format": "edges"}),
        )
        raise question("Some cells seem to list several nodes.", choices, attempt)
    if open_shape and not ends.named:
        doubt = "These numbers could be a matrix or a list." if layout else ends.doubt or _uneven(table)
        if doubt:
            doubt = " ".join(filter(None, [doubt, _odd_row(table)]))
            raise question(doubt, possible_readings(table, ends, first=layout is not None), attempt)
    raw = read_edge_list(grid, table, ends.pairs[0], options)
    if options.header is None and table.header is None and (doubt := _first_row_doubt(table, raw)):
        choices = Reading("It is no edge", {"header": True}), Reading("It is an edge", {"header": False})
        raise question(doubt, choices, attempt)
    if open_shape and not ends.named:
        if _is_scattered(table, raw):
            doubt = "No two rows have a node in common, so this may be no network."
            raise question(doubt, possible_readings(table, ends)[:1], attempt)
        if table.header and _numbered_apart(raw):
            choices = (
                Reading("Two kinds of node, each with its own numbers", {"format": "two-mode-edges"}),
                Reading("The same number is the same node", {"format": "edges"}),
            )
            doubt = f"{' and '.join(map(shown, raw.report.columns))} may number different things."
            raise question(doubt, choices, attempt)
    return reconcile(raw)


def question(
    doubt: str, readings: Iterable[Reading], attempt: Callable[[Options], RawNetwork | None]
) -> InputError:
    """Offers the readings that give a network, each with its size if `attempt` could try it."""
    possible = []
    for meaning, options in readings:
        try:
            raw = attempt(options)
        except InputError as error:
            if error.readings:
                possible.append(Reading(meaning, options))
            continue
        if raw is None:
            possible.append(Reading(meaning, options))
        elif n_edges := raw.count_edges():
            size = f"{counted(len(raw.ids), 'node')}, {counted(n_edges, 'edge')}"
            possible.append(Reading(f"{meaning} ({size})", options))
    return InputError(f"{doubt} Choose how to read it." if possible else doubt, possible)


def _attempt(grid: Grid, options: ParseOptions, changes: Options) -> RawNetwork | None:
    return _read(grid, replace(options, **changes)) if grid.widths.sum() <= _TRIED_CELLS else None


def possible_readings(table: Table, ends: Ends, first: bool = False) -> list[Reading]:
    """With `first`, the matrices lead."""
    names, edges = table.names, []
    for one, other in ends.pairs:
        by_name = table.header is not None and all(
            table.header[at:][:1] == [names[at]] for at in (one, other)
        )
        columns = (names[one], names[other]) if by_name else (one + 1, other + 1)
        meaning = f"Each row is an edge between {shown(names[one])} and {shown(names[other])}"
        edges.append(Reading(meaning, {"columns": columns}))
    if table.header and all(cell.isdecimal() for row in table.body.head(50) for cell in row[:2]):
        meaning = f"{shown(names[0])} and {shown(names[1])} are two kinds of node, each with its own numbers"
        edges.append(Reading(meaning, {"format": "two-mode-edges", "columns": (1, 2)}))
    shapes = [Reading(meaning, {"format": key}) for key, meaning in _SHAPES.items()]
    if table.body.width == 2:
        return edges
    if table.header is not None:
        shapes[0] = Reading(shapes[0].meaning, {"format": "adjlist", "header": True})
    cells = [cell for row in table.body.head(50) for cell in row[1:] if cell]
    if first or sum(cell in ("0", "1") for cell in cells) > len(cells) / 2:
        return [*shapes[1:], shapes[0], *edges]
    matrices = shapes[1:] if "0" in cells or abs(table.body.width - len(table.body)) <= 1 else []
    lists = ends.has_more_nodes or len(np.unique(table.body.widths)) > 2
    return [shapes[0], *edges, *matrices] if lists else [*edges, *matrices, shapes[0]]


def _uneven(table: Table) -> str:
    """Without a header, rows of many lengths are more likely lists of neighbours than edges."""
    widths = table.body.widths
    lengths = np.flatnonzero(np.bincount(widths)[2:]) + 2
    words = (
        len(lengths) > 1
        and lengths[0] > 2
        and table.body.delimiter == WHITESPACE
        and not is_number(table.body.row(0)[-1])
    )
    if table.header is None and (len(lengths) > 2 or words):
        return f"The rows differ in length, as in {table.body.place(int(widths.argmax()))}."
    return ""


def _odd_row(table: Table) -> str:
    """One row that is longer than all the rest is most likely the cause of a doubt."""
    wide = table.body.widths > (usual := usual_width(table.body))
    is_odd = np.count_nonzero(wide) == 1 and np.count_nonzero(table.body.widths != usual) == 1
    return wide_row(table.body, int(wide.argmax()), usual) if is_odd and table.body.delimiter else ""


def _first_row_doubt(table: Table, raw: RawNetwork) -> str:
    """A first row may be a header of unknown words, or give the numbers of nodes and edges."""
    body, row = table.body, table.body.row(0)
    if len(body) < 3 or len(raw.sources) < 2:
        return ""
    counts = row[1:] == [str(len(body) - 1)] and row[0].isdigit() and len(row[0]) < 10
    if counts and len(body) > 4 and 0 <= int(row[0]) - len(raw.ids) + 2 <= 2 + len(raw.ids) // 10:
        return f"In {body.place(0)}, {row[0]} and {row[1]} may be the numbers of nodes and edges."
    if first_row_stands_alone(body):
        degrees = raw.degrees()
        if np.mean(degrees[raw.sources[1:]] + degrees[raw.targets[1:]] == 2) < 0.6:
            return (
                f"No other row has {shown(row[0])} or {shown(row[-1])}, so {body.place(0)} may be a header."
            )
    return ""


def _is_scattered(table: Table, raw: RawNetwork) -> bool:
    """As prose is, when it is cut at its commas or spaces."""
    if len(raw.sources) > len(raw.ids) or raw.degrees().max(initial=0) != 1:
        return False
    wordy = any(str(node).count(" ") > 2 and not is_number(str(node)) for node in raw.ids[:20])
    return len(raw.sources) > 2 or wordy or bool(table.notes)


def _numbered_apart(raw: RawNetwork) -> bool:
    """As users and films are: both columns count from the same start, one much further than the other."""
    if len(raw.sources) < 4 or not all(str(node).isdecimal() and len(str(node)) < 10 for node in raw.ids):
        return False
    numbers = np.array([int(str(node)) for node in raw.ids])
    one, other = numbers[raw.sources], numbers[raw.targets]
    shorter, longer = sorted((one.max(), other.max()))
    return bool(one.min() == other.min() <= 1 and longer >= 1.5 * shorter)
