"""Adjacency matrices, with names above, beside, both or nowhere."""

import re
from collections.abc import Hashable
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from paretoscope.arrays import Floats, Integers
from paretoscope.errors import InputError
from paretoscope.network.import_report import ImportReport
from paretoscope.network.limits import check_limit
from paretoscope.reading.grid import Grid, mask, text_cells
from paretoscope.reading.numbers import PLAIN, is_number, parse_numbers, shown
from paretoscope.reading.options import FORMATS, WHITESPACE, ParseOptions
from paretoscope.reading.raw import EdgeColumn, RawNetwork, number_nodes, with_modes
from paretoscope.reading.tables.preamble import is_running_number, unguarded, without_comments
from paretoscope.reading.vocabulary import is_total, key, named_ends

_NO_EDGE = ["0", "", "0.0", "0,0", "-", ".", "NA", "NaN", "nan", "FALSE", "False", "false"]
_EDGE = ["TRUE", "True", "true", "x", "X"]
_TITLE_ROWS = 8


class _Layout(NamedTuple):
    body: Grid
    first_column: int
    row_names: list[str]
    column_names: list[str]
    sure: bool = True
    """Whether the table can be nothing else."""


def read_matrix(grid: Grid, options: ParseOptions) -> RawNetwork:
    layout = _two_mode_layout(grid, options) if options.format == "two-mode" else find_layout(grid, options)
    if layout is None:
        grid = without_comments(grid)[0]
        raise InputError(
            f"A matrix with no names must be square, but this one is {len(grid):,} by {grid.width:,}."
        )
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
    sides = [unguarded(text_cells(names)) for names in (row_names, column_names)]
    if options.format == "two-mode" or set(row_names).isdisjoint(column_names):
        raw = matrix_network([], rows, columns, values, ImportReport(FORMATS["two-mode"], notes=tuple(notes)))
        raw = two_modes(raw, sides[0].to_pylist(), sides[1].to_pylist())
    else:
        ids, (row_nodes, column_nodes) = number_nodes(*sides)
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
    weights: dict[str, EdgeColumn] = {} if (values == 1).all() else {"the cells": pd.Series(values).copy}
    report = replace(report, weight=next(iter(weights), None))
    return RawNetwork(ids, rows, columns, report, weights, default_weight=None, n_listed=len(ids))


def two_modes(raw: RawNetwork, row_ids: list[Hashable], column_ids: list[Hashable]) -> RawNetwork:
    """Edges from rows to columns, with the columns as nodes of their own."""
    ids = [*row_ids, *column_ids]
    check_limit(len(ids), "nodes")
    if len(set(ids)) < len(ids):
        ids = [*(f"L{node}" for node in row_ids), *(f"R{node}" for node in column_ids)]
        raw = raw.noting("The ids of rows begin with L, and those of columns with R.")
    raw = replace(raw, ids=ids, n_listed=len(ids), targets=raw.targets + len(row_ids))
    return with_modes(raw, np.arange(len(ids)) >= len(row_ids))


def _is_margin(names: list[str], along: Integers, across: Integers, values: Floats) -> bool:
    """Whether the last row or column is called a total, and is one."""
    last = along == len(names) - 1
    return is_total(names[-1]) and np.allclose(
        np.bincount(across, values * last), np.bincount(across, values * ~last)
    )


def find_layout(grid: Grid, options: ParseOptions) -> _Layout | None:
    """Where a grid has the names and the cells of a matrix, if it can be one."""
    grid, insist = without_comments(grid)[0], options.format == "matrix"
    if len(grid) > 20 * grid.width + 1000 and not insist:
        return None
    for start in range(min(_TITLE_ROWS, len(grid) - 1)):
        top, body = grid.row(start), grid[start + 1 :]
        if not insist and named_ends(top):
            return None
        layout = None if options.header is False else _with_header(top, body, insist)
        if layout := layout or (None if options.header else _without_header(grid[start:], insist)):
            return layout
        if len(top) >= max(body.width - 1, 2) and (start == 0 or all(map(_is_value, top[1:]))):
            return None  # That row was no title.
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
            return _Layout(
                body, 1, row_names, column_names, not top[0] or not is_number(top[-1]) or n_rows > 3
            )
        if len(column_names) == n_rows and (not top[0] or not has_corner):
            if list(map(_unmangled, column_names)) == list(map(_unmangled, row_names)):
                return _Layout(body, 1, row_names, row_names)
            if is_running_number(side) and (layout := _square(body, 1, column_names, insist)):
                return layout
            if column_names == [f"V{number + 1}" for number in range(n_rows)]:
                return _Layout(body, 1, row_names, row_names)
    named = is_running_number(text_cells(top)) or not any(map(is_number, top))
    if len(top) == n_rows >= body.width and top[0] and named and (layout := _square(body, 0, top, insist)):
        return layout
    # Rows and columns that name different nodes: a cross table, or a two-mode network.
    if is_number(top[0]) or len(set(row_names)) < n_rows or body.width > len(column_names) + 1:
        return None
    cells = set(body.tails(1)[2].unique().to_pylist())
    binary = len(column_names) > 2 and cells <= {*_NO_EDGE, *_EDGE, "1", "1.0"}
    wordy, numbered = not any(map(_is_value, column_names)), all(map(str.isdigit, row_names))
    if (not top[0] and (binary or not numbered or len(column_names) > 4)) or (wordy and (binary or insist)):
        # Numbers on both sides may count the same nodes, or two kinds. A table with no zero may be any data.
        sparse = not cells.isdisjoint(_NO_EDGE) or int(body.widths.min()) < body.width
        return _Layout(body, 1, row_names, column_names, (binary and wordy) or (sparse and not numbered))
    return None


def _without_header(body: Grid, insist: bool) -> _Layout | None:
    n_rows, side = len(body), body.column(0).to_pylist()
    if body.width == n_rows:
        return _square(body, 0, [str(number) for number in range(n_rows)], insist)
    return (
        _square(body, 1, side, insist) if body.width == n_rows + 1 and not any(map(_is_value, side)) else None
    )


def _two_mode_layout(grid: Grid, options: ParseOptions) -> _Layout | None:
    """Any rectangle. Names above or beside it are told from its cells by not being values."""
    grid = without_comments(grid)[0]
    grid = grid[int((grid.widths > 1).argmax()) :] if len(grid) else grid
    if len(grid) < 2:
        return None
    top, header = grid.row(0), options.header
    if header is None:
        counts = len(top) > 2 and is_running_number(text_cells(top if is_number(top[0]) else top[1:]))
        header = counts or not all(map(_is_value, top[1:]))
    body = grid[1:] if header else grid
    side = body.column(0).to_pylist()
    labelled = len(set(side)) == len(side) and (header or not all(map(_is_value, side)))
    first = int(
        labelled and (body.width > len(top) or not all(map(_is_value, side)) or _names_rows(top, side))
    )
    top = top[int(first and body.width <= len(top)) :]
    if header and body.width - first > len(top):
        return None
    numbers = [str(number) for number in range(1, max(len(body), body.width) + 1)]
    rows = side if first else numbers[: len(body)]
    return _Layout(body, first, rows, top if header else numbers[: body.width - first])


def _names_rows(top: list[str], side: list[str]) -> bool:
    """Whether a first column of distinct numbers holds names and not cells."""
    return not top[0] or (len(side) > 2 and not is_number(top[0]))


def _is_value(cell: str) -> bool:
    return cell in _NO_EDGE or cell in _EDGE[:3] or is_number(cell)


def _holds_values(body: Grid, first_column: int) -> bool:
    """Whether every column does, but for a slip."""
    columns = list(zip_longest(*(row[first_column:][:50] for row in body.head(20)), fillvalue=""))
    return bool(columns) and all(
        2 * sum(map(_is_value, cells)) > len(cells) or set(cells) <= {"", "x", "X"} for cells in columns
    )


def _square(body: Grid, first_column: int, names: list[str], insist: bool) -> _Layout | None:
    """A square of numbers is surely a matrix if it is symmetric or has an empty diagonal."""
    if not _holds_values(body, first_column):
        return None
    size = min(len(body), 50)
    cells = [(row[first_column:] + [""] * size)[:size] for row in body.head(size)]
    square = np.array([[_roughly(cell) for cell in row] for row in cells])
    widths = body.widths - first_column
    # Spaces cannot mark an empty cell, so such rows differ in length only in a triangle.
    uneven = body.delimiter == WHITESPACE and np.ptp(widths) > 0 and (np.diff(widths) != 1).any()
    regular = not square.diagonal().any() or np.allclose(square, square.T, rtol=1e-9, atol=0)
    if size <= 4 and not insist and (size < 3 or not (regular or np.isin(square, (0, 1)).all())):
        return None  # A few weighted edges.
    return _Layout(body, first_column, names, names, bool(regular and not uneven))


def _roughly(cell: str) -> float:
    cell = cell.replace(",", ".")
    return 0 if cell in _NO_EDGE else float(cell) if re.fullmatch(PLAIN, cell) else 1


def _unmangled(name: str) -> str:
    """R turns the column name '1 a' into 'X1.a'."""
    return key(re.sub(r"^X(?=[\d.])", "", name))
