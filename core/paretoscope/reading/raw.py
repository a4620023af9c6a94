"""A source taken apart but not yet judged: every row is still there, and no weights are chosen."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from paretoscope.arrays import Floats, Integers
from paretoscope.network.attributes import distinct_names
from paretoscope.network.import_report import ImportReport
from paretoscope.network.limits import check_limit
from paretoscope.network.network import Origin
from paretoscope.reading.grid import Cells, text_cells
from paretoscope.reading.vocabulary import weight_column
from paretoscope.text import counted

EdgeColumn = Callable[[], Cells | Floats]
"""Fetches one value for each edge: text, empty where missing, or numbers, NaN where missing."""


@dataclass(frozen=True)
class RawNetwork:
    ids: Sequence[Hashable]
    sources: Integers
    targets: Integers
    report: ImportReport
    """What is known so far; its `weight` is the column to use unless the user says otherwise."""
    edge_columns: Mapping[str, EdgeColumn] = field(default_factory=dict)
    attributes: pd.DataFrame | None = None
    place: Callable[[int], str] | None = None
    """Where an edge is in the file, such as 'line 7'."""
    default_weight: float | None = 1.0
    """What an edge with no weight weighs; None if the format has no such rule."""
    name: str = "network"
    origin: Origin = field(default_factory=Origin)
    n_listed: int = 0
    """How many of `ids`, from the first, the source itself lists in this order."""
    decimal: str | None = None
    delimiter: str | None = None
    table: pd.DataFrame | None = None
    """The first rows of an edge list under its column names, for a preview."""
    sheets: tuple[str, ...] = ()

    def noting(self, *notes: str) -> "RawNetwork":
        return replace(self, report=replace(self.report, notes=self.report.notes + notes))

    def describe(self, edge: int) -> str:
        if self.place is not None:
            return self.place(edge)
        return f"edge {edge + 1} ({self.ids[self.sources[edge]]} to {self.ids[self.targets[edge]]})"


def number_nodes(*columns: Cells) -> tuple[list[Hashable], list[Integers]]:
    """The distinct ids in some columns, and each column as positions among them."""
    encoded = pa.concat_arrays(columns).dictionary_encode()
    check_limit(len(encoded.dictionary), "nodes")
    ends = np.cumsum([len(column) for column in columns])
    return encoded.dictionary.to_pylist(), np.split(encoded.indices.to_numpy(), ends[:-1])


def edge_values(values: pd.Series) -> Cells | Floats:
    """Python values of any type in the form of an `EdgeColumn`."""
    values = values.infer_objects()
    if pd.api.types.is_any_real_numeric_dtype(values) or pd.api.types.is_bool_dtype(values):
        return values.to_numpy(float, na_value=np.nan)
    return text_cells([str(value).strip() for value in values.astype(object).where(values.notna(), "")])


def named_by_labels(raw: RawNetwork) -> RawNetwork:
    """Where a format forces numbers on nodes, distinct labels are the user's real ids."""
    table = raw.attributes
    for column in ("label", "name"):
        if table is not None and column in table and table[column].notna().all():
            labels = [str(label) for label in table[column]]
            if len(set(labels)) == len(labels) and all(labels):
                table = table.drop(columns=column)
                if labels != raw.ids:
                    table[distinct_names(["id"], table.columns)[0]] = raw.ids
                return replace(raw, ids=labels, attributes=table)
    return raw


class _SparseColumns:
    """Values that only some rows have."""

    def __init__(self) -> None:
        self.columns: dict[str, tuple[array[int], list[Any]]] = defaultdict(lambda: (array("i"), []))

    def add(self, row: int, values: Mapping[str, Any]) -> None:
        for name, value in values.items():
            rows, column = self.columns[name]
            rows.append(row)
            column.append(value)
        if len(self.columns) > 1000:
            check_limit(len(self.columns), "columns")

    def dense(self, name: str, n_rows: int) -> pd.Series:
        rows, values = self.columns[name]
        column = np.full(n_rows, None, object)
        column[np.asarray(rows)] = np.fromiter(values, object, len(values))
        return pd.Series(column, dtype=object)


class Collector:
    """Gathers nodes and edges one at a time, in any order."""

    def __init__(self) -> None:
        self._positions: dict[Hashable, int] = {}
        self._declared: set[int] = set()
        self._redeclared = 0
        self._in_order = True
        self._sources, self._targets = array("i"), array("i")
        self._node_values, self._edge_values = _SparseColumns(), _SparseColumns()

    def node(self, node: Hashable, values: Mapping[str, Any]) -> None:
        position = self._positions.setdefault(node, len(self._positions))
        self._redeclared += position in self._declared
        self._in_order &= position <= len(self._declared)
        self._declared.add(position)
        self._node_values.add(position, values)
        check_limit(position + 1, "nodes")

    def edge(self, source: Hashable, target: Hashable, values: Mapping[str, Any]) -> None:
        positions, row = self._positions, len(self._sources)
        self._sources.append(positions.setdefault(source, len(positions)))
        self._targets.append(positions.setdefault(target, len(positions)))
        if values:
            self._edge_values.add(row, values)
        if not row % 10_000:
            check_limit(row, "rows")
            check_limit(len(positions), "nodes")

    def finish(self, format_name: str, directed: bool | None) -> RawNetwork:
        n_nodes, names = len(self._positions), self._node_values.columns
        check_limit(n_nodes * len(names), "cells")
        notes = []
        if undeclared := n_nodes - len(self._declared):
            notes.append(f"Edges name {counted(undeclared, 'node')} that the file does not declare.")
        if self._redeclared:
            notes.append(f"Merged {counted(self._redeclared, 'repeated node declaration')}.")
        columns = {str(name): partial(self._edge_column, name) for name in self._edge_values.columns}
        return RawNetwork(
            list(self._positions),
            np.asarray(self._sources),
            np.asarray(self._targets),
            ImportReport(format_name, directed=directed, weight=weight_column(columns), notes=tuple(notes)),
            columns,
            pd.DataFrame({name: self._node_values.dense(name, n_nodes) for name in names}, range(n_nodes)),
            n_listed=n_nodes if self._in_order and not undeclared else 0,
        )

    def _edge_column(self, name: str) -> Cells | Floats:
        return edge_values(self._edge_values.dense(name, len(self._sources)))
