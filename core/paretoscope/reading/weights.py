"""Which values become weights, and what happens to those that cannot."""

from dataclasses import replace

import numpy as np

from paretoscope.arrays import Floats
from paretoscope.errors import InputError
from paretoscope.reading.grid import filled
from paretoscope.reading.numbers import is_number, parse_numbers, shown
from paretoscope.reading.raw import RawNetwork
from paretoscope.reading.vocabulary import find_column, key
from paretoscope.text import counted

_WAYS_ON = "Correct it, choose another weight column, or ignore weights."


def weigh(
    raw: RawNetwork, weight: str | int | bool | None, drop_negative: bool
) -> tuple[RawNetwork, Floats | None]:
    """The edges to keep and their weights, with the choice entered in the report."""
    column = _chosen_column(raw, weight)
    unused = tuple(name for name in raw.edge_columns if name != column)
    raw = replace(raw, report=replace(raw.report, weight=column, unused_columns=unused))
    if column is None:
        return raw, None
    weights = _numbers(raw, column)
    if (missing := np.isnan(weights)).any():
        if raw.default_weight is None:
            raise InputError(
                f"In {_cell(raw, column, int(missing.argmax()))}, there is no weight. {_WAYS_ON}"
            )
        weights = np.where(missing, raw.default_weight, weights)
        raw = raw.noting(f"{counted(int(missing.sum()), 'edge')} with no weight got weight 1.")
    if (negative := weights < 0).any():
        first, count = int(negative.argmax()), int(negative.sum())
        if not drop_negative:
            raise InputError(
                f"In {_cell(raw, column, first)}, the weight {weights[first]:g} is negative "
                f"({counted(count, 'negative weight')} in all). Drop negative edges, or ignore weights."
            )
        report = replace(raw.report, negative_weights=count)
        raw = replace(raw, sources=raw.sources[~negative], targets=raw.targets[~negative], report=report)
        weights = weights[~negative]
    return raw, weights


def _chosen_column(raw: RawNetwork, weight: str | int | bool | None) -> str | None:
    if weight is False:
        return None
    if weight is None or weight is True:
        column = raw.report.weight
        return column if column is not None and _holds_weights(raw, column) else None
    names = list(raw.edge_columns)
    # Numbers count the columns of the table, the two ends included.
    numbered = names if raw.table is None else list(raw.table.columns)
    position = find_column(weight, numbered)
    if position is None or numbered[position] not in names:
        choices = (
            f"Choose from {', '.join(map(shown, names[:30]))}." if names else "The edges carry no values."
        )
        raise InputError(f"There is no weight column {shown(weight)}. {choices}")
    return numbered[position]


def _holds_weights(raw: RawNetwork, column: str) -> bool:
    """An empty column holds none; nor does one of text, unless its name insists."""
    values = raw.edge_columns[column]()
    if isinstance(values, np.ndarray):
        return not np.isnan(values).all()
    sample = values.take(np.flatnonzero(filled(values))[:200]).to_pylist()
    return bool(sample) and (key(column) == "weight" or 2 * sum(map(is_number, sample)) >= len(sample))


def _numbers(raw: RawNetwork, column: str) -> Floats:
    values = raw.edge_columns[column]()
    if isinstance(values, np.ndarray):
        if (endless := np.isinf(values)).any():
            raise InputError(
                f"In {_cell(raw, column, int(endless.argmax()))}, the weight is infinite. {_WAYS_ON}"
            )
        return values
    try:
        return parse_numbers(values, lambda edge: _cell(raw, column, edge), raw.decimal, raw.delimiter)
    except InputError as error:
        raise InputError(str(error).replace("finite number.", f"finite number. {_WAYS_ON}")) from None


def _cell(raw: RawNetwork, column: str, edge: int) -> str:
    if raw.table is None:
        return raw.describe(edge)
    number = list(raw.table.columns).index(column) + 1
    return f"{raw.describe(edge)}, column {number}" + ("" if column == f"column {number}" else f" ({column})")
