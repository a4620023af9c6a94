"""Adjacency matrices, with names above, beside, both or nowhere."""

import re
from collections.abc import Hashable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from paretoscope.arrays import Floats, Integers
from paretoscope.errors import InputError
from paretoscope.network.import_report import ImportReport
from paretoscope.network.limits import check_limit
from paretoscope.reading.grid import Grid, mask, text_cells
from paretoscope.reading.numbers import is_number, parse_numbers, shown
from paretoscope.reading.options import FORMATS, ParseOptions
from paretoscope.reading.raw import EdgeColumn, RawNetwork, number_nodes
from paretoscope.reading.tables.preamble import is_running_number, unguarded, without_comments
from paretoscope.reading.vocabulary import is_total, key, named_ends, numbered_ends

_NO_EDGE = ["0", "", "0.0", "0,0", "-", ".", "NA", "NaN", "nan", "FALSE", "False", "false"]
_EDGE = ["TRUE", "True", "true", "x", "X"]
_TITLE_ROWS = 8


class _Layout(NamedTuple):
    body: Grid
    first_column: int
    row_names: list[str]
    column_names: list[str]


def read_matrix(grid: Grid, options: ParseOptions) -> RawNetwork | None:
    """The matrix in a grid; None if the grid does not look like one and the user has not said that it is."""
    insist = options.format == "matrix"
    grid, _ = without_comments(grid)
    layout = _find_layout(grid, insist) if len(grid) <= 20 * grid.width + 1000 or insist else None
    if layout is None:
        if insist:
            raise InputError(
                f"A matrix with no names must be square, but this one is {len(grid):,} by {grid.width:,}."
            )
        return None
    body = layout.body
    for names in (layout.row_names, layout.column_names):
        if len(set(names)) < len(names) or "" in names:
            repeated = next(name for at, name in enumerate(names) if not name or name in names[:at])
            raise InputError(
                f"Rows and columns of a matrix need distinct names, but one is {shown(repeated)}."
            )
    rows, columns, values = matrix_entries(body, layout.first_column, options.decimal)
    notes: list[str] = []
    row_names, column_names = layout.row_names, layout.column_names
    if _is_margin(row_names, rows, columns, values):
        row_names, kept = row_names[:-1], rows < len(row_names) - 1
        rows, columns, values = rows[kept], columns[kept], values[kept]
        notes.append("Skipped the last row as a total.")
    if _is_margin(column_names, columns, rows, values):
        column_names, kept = column_names[:-1], columns < len(column_names) - 1
        rows, columns, values = rows[kept], columns[kept], values[kept]
        notes.append("Skipped the last column as a total.")
    ids, (row_nodes, column_nodes) = number_nodes(*map(unguarded, map(text_cells, (row_names, column_names))))
    if set(row_names) != set(column_names):
        notes.append("Rows and columns have different names; each name is a node.")
    report = ImportReport(FORMATS["matrix"], notes=tuple(notes))
    raw = matrix_network(ids, row_nodes[rows], column_nodes[columns], values, report)

    def place(edge: int) -> str:
        return f"{body.place(rows[edge])}, column {columns[edge] + layout.first_column + 1}"

    return replace(raw, place=place)


def matrix_entries(
    body: Grid, first_column: int, decimal: str | None = None
) -> tuple[Integers, Integers, Floats]:
    """The row, column and value of every cell that is not zero."""
    rows, columns, cells = body.tails(first_column)
    present = ~mask(pc.is_in(cells, text_cells(_NO_EDGE)))
    rows, columns, cells = rows[present], columns[present], cells.filter(present)
    check_limit(len(rows), "rows")
    values = parse_numbers(
        pc.if_else(pc.is_in(cells, text_cells(_EDGE)), pa.scalar("1", pa.large_string()), cells),
        lambda at: f"{body.place(rows[at])}, column {columns[at] + first_column + 1}",
        decimal,
        body.delimiter,
    )
    return rows[values != 0], columns[values != 0], values[values != 0]


def matrix_network(
    ids: list[Hashable], rows: Integers, columns: Integers, values: Floats, report: ImportReport
) -> RawNetwork:
    """Entries as edges. A matrix of zeros and ones has no weights."""
    weights: dict[str, EdgeColumn] = {} if (values == 1).all() else {"the cells": lambda: values}
    report = replace(report, weight=next(iter(weights), None))
    return RawNetwork(ids, rows, columns, report, weights, default_weight=None, n_listed=len(ids))


def _is_margin(names: list[str], along: Integers, across: Integers, values: Floats) -> bool:
    """Whether the last row or column is called a total, and is one."""
    last = along == len(names) - 1
    return is_total(names[-1]) and np.allclose(
        np.bincount(across, values * last), np.bincount(across, values * ~last)
    )


def _find_layout(grid: Grid, insist: bool) -> _Layout | None:
    for start in range(min(_TITLE_ROWS, len(grid) - 1)):
        top = grid.row(start)
        if not insist and (named_ends(top) or (len(top) < 6 and numbered_ends(top))):
            return None
        if layout := _with_header(top, grid[start + 1 :], insist) or _without_header(grid[start:], insist):
            return layout
        if len(top) >= grid[start + 1 :].width - 1 and all(map(_is_value, top[1:])) and len(top) > 1:
            return None  # That row was data, and no title.
    return None


def _with_header(top: list[str], body: Grid, insist: bool) -> _Layout | None:
    n_rows = len(body)
    if len(top) < 2 or body.width > len(top) + 1 or not (insist or _holds_values(body, 1)):
        return None
    side = body.column(0)
    row_names = side.to_pylist()
    has_corner = body.width <= len(top)
    column_names = top[1:] if has_corner else top
    if not (has_corner and is_number(top[0])):
        if set(column_names) == set(row_names) and n_rows > 1:
            return _Layout(body, 1, row_names, column_names)
        if len(column_names) == n_rows and (not top[0] or not has_corner):
            if list(map(_unmangled, column_names)) == list(map(_unmangled, row_names)):
                return _Layout(body, 1, row_names, row_names)
            if is_running_number(side) and _is_plausible(body, 1, insist):
                return _Layout(body, 1, column_names, column_names)
            if column_names == [f"V{number + 1}" for number in range(n_rows)]:
                return _Layout(body, 1, row_names, row_names)
    counting = is_running_number(text_cells(top))
    named = counting or not any(map(is_number, top))
    if len(top) == n_rows >= body.width and top[0] and named and _is_plausible(body, 0, insist):
        return _Layout(body, 0, top, top)
    # Rows and columns that name different nodes: a cross table, or a two-mode network.
    indexed_edges = all(map(str.isdigit, row_names)) and len(column_names) <= 4
    labelled = not is_number(top[0]) and len(set(row_names)) == n_rows and body.width <= len(column_names) + 1
    binary = len(column_names) > 2 and set(body.tails(1)[2].unique().to_pylist()) <= {"0", "1", ""}
    wordy = not any(map(_is_value, column_names))
    if labelled and ((not top[0] and not indexed_edges) or (wordy and (binary or insist))):
        return _Layout(body, 1, row_names, column_names)
    return None


def _without_header(body: Grid, insist: bool) -> _Layout | None:
    n_rows, side = len(body), body.column(0).to_pylist()
    if body.width == n_rows and _is_plausible(body, 0, insist):
        numbers = [str(number) for number in range(n_rows)]
        return _Layout(body, 0, numbers, numbers)
    if body.width == n_rows + 1 and not any(map(_is_value, side)) and _is_plausible(body, 1, insist):
        return _Layout(body, 1, side, side)
    return None


def _is_value(cell: str) -> bool:
    return cell in _NO_EDGE or cell in _EDGE[:3] or is_number(cell)


def _holds_values(body: Grid, first_column: int) -> bool:
    cells = [cell for row in body.head(20) for cell in row[first_column:][:50]]
    return bool(cells) and (sum(map(_is_value, cells)) >= 0.75 * len(cells) or set(cells) <= {"", "x", "X"})


def _is_plausible(body: Grid, first_column: int, insist: bool) -> bool:
    """Whether a square of numbers is a matrix. A small one could as well be a few weighted edges."""
    n_rows = len(body)
    if not _holds_values(body, first_column):
        return False
    if insist or n_rows > 4:
        return True
    square = np.array([(row[first_column:] + [""] * n_rows)[:n_rows] for row in body.head(n_rows)])
    is_zero = np.vectorize(lambda cell: bool(re.fullmatch(r"0\.0+(e\+0+)?", cell)))
    empty = np.isin(square, _NO_EDGE) | is_zero(square)
    binary = (empty | (square == "1")).all()
    return n_rows > 2 and bool(empty.diagonal().all() or binary or (square == square.T).all())


def _unmangled(name: str) -> str:
    """R turns the column name '1 a' into 'X1.a'."""
    return key(re.sub(r"^X(?=[\d.])", "", name))
