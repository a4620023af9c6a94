"""Which values become weights, and what happens to the rows whose values cannot."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from paretoscope.arrays import Floats
from paretoscope.errors import InputError, Reading
from paretoscope.reading.grid import Cells, filled, series_cells
from paretoscope.reading.numbers import is_number, numbers_or_gaps, shown
from paretoscope.reading.options import SKIP_BAD_ROWS
from paretoscope.reading.raw import RawNetwork
from paretoscope.reading.tables.workbook import UNCALCULATED
from paretoscope.reading.vocabulary import find_column, key
from paretoscope.text import counted

_IGNORE = Reading("Ignore the weights", {"weight": False})


def weigh(
    raw: RawNetwork, weight: str | int | bool | None, drop_negative: bool
) -> tuple[RawNetwork, Floats | None, NDArray[np.bool_]]:
    """The weights and which edges to keep, with the choice entered in the report."""
    column = _chosen_column(raw, weight)
    unused = tuple(name for name in raw.edge_columns if name != column)
    raw = replace(raw, report=replace(raw.report, weight=column, unused_columns=unused))
    if column is None:
        return raw, None, np.ones(len(raw.sources), bool)
    values = _values(raw, column)
    if isinstance(values, np.ndarray):
        weights, missing = values, np.isnan(values)
    else:
        weights = numbers_or_gaps(values, lambda edge: _cell(raw, column, edge), raw.decimal, raw.delimiter)
        missing = ~filled(values)
    if raw.default_weight is not None and missing.any():
        weights = np.where(missing, raw.default_weight, weights)
        raw = raw.noting(f"{counted(int(missing.sum()), 'edge')} with no weight got weight 1.")
    bad = ~np.isfinite(weights)
    if bad.any() and not raw.skip_bad_rows:
        first = int(bad.argmax())
        where = _cell(raw, column, first)
        if str(values[first]) == UNCALCULATED:
            raise InputError(
                f"In {where}, the weight is a formula with no stored value. "
                "Open the workbook in a spreadsheet program and save it again.",
                [_IGNORE],
            )
        problem = "there is no weight" if missing[first] else f"{shown(values[first])} is not a finite number"
        raise InputError(
            f"In {where}, {problem} ({counted(int(bad.sum()), 'such row')} in all).", [SKIP_BAD_ROWS, _IGNORE]
        )
    negative = (weights < 0) & ~bad
    if negative.any() and not drop_negative:
        first = int(negative.argmax())
        raise InputError(
            f"In {_cell(raw, column, first)}, the weight {weights[first]:g} is negative "
            f"({counted(int(negative.sum()), 'negative weight')} in all).",
            [Reading("Drop negative edges", {"drop_negative": True}), _IGNORE],
        )
    report = replace(
        raw.report, negative_weights=int(negative.sum()), bad_rows=raw.report.bad_rows + int(bad.sum())
    )
    return replace(raw, report=report), weights, ~(bad | negative)


def _chosen_column(raw: RawNetwork, weight: str | int | bool | None) -> str | None:
    if weight is False:
        return None
    # Numbers count the columns of the table, the two ends included.
    names = list(raw.edge_columns)
    numbered = names if raw.table is None else list(raw.table.columns)
    if weight is None or weight is True:
        column = raw.report.weight
        if column is not None and raw.weight_doubt and weight is None:
            use = Reading("They are weights", {"weight": numbered.index(column) + 1})
            raise InputError(raw.weight_doubt, [Reading("They are no weights", _IGNORE.options), use])
        return column if column is not None and _holds_weights(raw, column) else None
    position = find_column(weight, numbered)
    if position is None or numbered[position] not in names:
        choices = (
            f"Choose from {', '.join(map(shown, names[:30]))}." if names else "The edges carry no values."
        )
        raise InputError(f"There is no weight column {shown(weight)}. {choices}")
    return numbered[position]


def _values(raw: RawNetwork, column: str) -> Cells | Floats:
    values = raw.edge_columns[column]()
    if not isinstance(values, pd.Series):
        return values
    return values.to_numpy(float, na_value=np.nan) if values.dtype.kind in "iufb" else series_cells(values)


def _holds_weights(raw: RawNetwork, column: str) -> bool:
    """An empty column holds none; nor does one of text, unless its name insists."""
    values = _values(raw, column)
    if isinstance(values, np.ndarray):
        return not np.isnan(values).all()
    sample = values.take(np.flatnonzero(filled(values))[:200]).to_pylist()
    numbers = sum(is_number(cell) or cell == UNCALCULATED for cell in sample)
    return bool(sample) and (key(column) == "weight" or 2 * numbers >= len(sample))


def _cell(raw: RawNetwork, column: str, edge: int) -> str:
    if raw.table is None:
        return raw.describe(edge)
    number = list(raw.table.columns).index(column) + 1
    return f"{raw.describe(edge)}, column {number}" + ("" if column == f"column {number}" else f" ({column})")
