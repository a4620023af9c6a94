"""Node attributes: their four types, and the ones that mean something to the explorer."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from paretoscope.arrays import Floats, Labels

NAME_COLUMNS = ("label", "name", "display name", "full name", "shared_name", "shared name")
MODE_COLUMNS = ("mode", "bipartite", "type", "kind")
COORDINATE_COLUMNS = (("x", "y"), ("longitude", "latitude"), ("lon", "lat"), ("lng", "lat"))
GROUP_COLUMNS = ("group", "groups", "gt", "club", "class", "category", "label", "value", "community")
"""Names that most likely hold known groups, the likeliest first."""


def typed(column: pd.Series) -> pd.Series:
    """A column as booleans, integers, floats or text, which every export can hold. Gaps stay gaps."""
    values = column.astype(object) if isinstance(column.dtype, pd.CategoricalDtype) else column
    kind = pd.api.types.infer_dtype(values, skipna=True)
    dtype = {
        "boolean": "boolean",
        "integer": "Int64",
        "floating": "float64",
        "mixed-integer-float": "float64",
    }
    try:
        if kind in dtype:
            return values.astype(dtype[kind])
    except (OverflowError, TypeError):  # Integers beyond 64 bits keep their digits as text.
        pass
    text = values.astype("str")
    return text.mask(text == "")


def typed_table(table: pd.DataFrame) -> pd.DataFrame:
    """Every column typed and named by distinct text; columns with no value at all are left out."""
    names = distinct_names(map(str, table.columns))
    columns = {name: typed(table.iloc[:, position]) for position, name in enumerate(names)}
    return pd.DataFrame(
        {name: column for name, column in columns.items() if column.notna().any()}, table.index
    )


def distinct_names(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """The names, with '_2', '_3'... added to those that came before or are taken."""
    used, distinct = set(taken), []
    last: dict[str, int] = {}
    for name in names:
        candidate = name
        while candidate in used:
            last[name] = last.get(name, 1) + 1
            candidate = f"{name}_{last[name]}"
        used.add(candidate)
        distinct.append(candidate)
    return distinct


def name_column(table: pd.DataFrame, ids: Iterable[object]) -> str | None:
    """The column that names nodes. A `label` that most nodes share with another is a group instead."""
    columns = _by_lower_case(table)
    for name in NAME_COLUMNS:
        if name in columns and 2 * table[columns[name]].nunique() > table[columns[name]].count():
            return columns[name]
    # A title, or some other name, is better than a code but no better than a name.
    others = [name for name in table if re.search("name$|^title$", name, re.I)]
    distinct = [name for name in others if table[name].nunique() >= 0.9 * table[name].count()]
    return distinct[0] if distinct and all(re.search(r"\d", str(node)) for node in ids) else None


def coordinates(table: pd.DataFrame) -> Floats | None:
    """An (x, y) row for each node, if every node has one and they are not all the same."""
    columns = _by_lower_case(table)
    for pair in COORDINATE_COLUMNS:
        if all(axis in columns for axis in pair):
            axes = [pd.to_numeric(table[columns[axis]], errors="coerce") for axis in pair]
            points = np.column_stack([axis.to_numpy(float, na_value=np.nan) for axis in axes])
            if np.isfinite(points).all() and (points != points[0]).any():
                return points
    return None


def categories(table: pd.DataFrame, chosen: str | None, apart: Iterable[str | None]) -> dict[str, Labels]:
    """Labels for each column that sorts nodes into groups, the likeliest known groups first."""
    not_groups = {"color", "confidence", *(axis for pair in COORDINATE_COLUMNS for axis in pair)}
    found = []
    for name in table.columns.difference([name for name in (chosen, *apart) if name], sort=False):
        column = table[name].dropna()
        if name.lower() in not_groups or (column.dtype == float and (column != column.round()).any()):
            continue
        if 1 < column.nunique() < len(column):
            found.append(name)

    def rank(name: str) -> tuple[int, bool]:
        """Numbers and titles describe a node more often than they group it."""
        place = GROUP_COLUMNS.index(name.lower()) if name.lower() in GROUP_COLUMNS else len(GROUP_COLUMNS)
        return place, table[name].dtype.kind in "if" or name.lower() == "title"

    names = [*filter(None, [chosen]), *sorted(found, key=rank)]
    return {name: pd.factorize(table[name], sort=True)[0].astype(np.int32) for name in names}


def _by_lower_case(table: pd.DataFrame) -> dict[str, str]:
    return {name.lower(): name for name in reversed(table.columns)}
