"""Matrix Market files. SciPy's reader refuses Network Repository's banner and cannot name a bad line."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from paretoscope.errors import InputError
from paretoscope.network.import_report import ImportReport
from paretoscope.network.limits import check_limit
from paretoscope.reading.grid import Grid, split_text
from paretoscope.reading.numbers import parse_numbers, whole_numbers
from paretoscope.reading.options import FORMATS
from paretoscope.reading.raw import RawNetwork
from paretoscope.reading.tables.matrix import matrix_network, two_modes


def read_matrix_market(text: str) -> RawNetwork:
    grid = split_text(text, quotes=False)
    banner = " ".join(grid.row(0)).lower().split() if len(grid) and grid.marked[0] else []
    if "complex" in banner:
        raise InputError("The matrix holds complex numbers, which cannot be weights.")
    grid = grid[~grid.marked]
    dense, symmetric = "array" in banner, any("symmetric" in word for word in banner)
    if not len(grid) or grid.widths[0] != (2 if dense else 3):
        raise InputError(
            "A Matrix Market file gives its rows, columns and entries on the first line of data."
        )
    n_rows, n_columns, *promised = whole_numbers(grid[:1].tails(0)[2], lambda _: grid.place(0)).tolist()
    two_mode = n_rows != n_columns
    check_limit(n_rows + two_mode * n_columns, "nodes")
    body = grid[1:]
    if dense:
        diagonal = "skew-symmetric" not in banner
        promised = [n_rows * (n_rows - 1) // 2 + diagonal * n_rows if symmetric else n_rows * n_columns]
    check_limit(promised[0], "rows")
    if len(body) < promised[0] or (dense and len(body) > promised[0]):
        raise InputError(
            f"The file promises {promised[0]:,} entries and holds {len(body):,}. It may have been cut short."
        )
    if dense:
        values = parse_numbers(body.column(0), body.place)
        columns, rows = (
            np.triu_indices(n_rows, not diagonal)
            if symmetric
            else np.divmod(np.arange(len(body)), max(n_rows, 1))
        )
        linked = values != 0
        rows, columns, body, values = rows[linked], columns[linked], body[linked], values[linked]
    else:
        rows, columns = _positions(body, 0, n_rows), _positions(body, 1, n_columns)
        unweighted = "pattern" in banner or body.width < 3
        values = np.ones(len(body)) if unweighted else parse_numbers(body.column(2), body.place)

    row_ids: list[Hashable] = [str(number + 1) for number in range(n_rows)]
    report = ImportReport(FORMATS["mtx"], directed=False if symmetric else None)
    raw = replace(matrix_network(row_ids, rows, columns, values, report), place=body.place)
    return two_modes(raw, row_ids, [str(number + 1) for number in range(n_columns)]) if two_mode else raw


def _positions(body: Grid, column: int, size: int) -> np.ndarray:
    numbers = whole_numbers(body.column(column), body.place)
    if (outside := (numbers < 1) | (numbers > size)).any():
        first = int(outside.argmax())
        raise InputError(f"In {body.place(first)}, {numbers[first]} is outside the matrix (1 to {size:,}).")
    return numbers - 1
