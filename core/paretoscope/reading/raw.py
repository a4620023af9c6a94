"""A source taken apart but not yet judged: every row is still there, and no weights are chosen."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, compress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from paretoscope.arrays import Integers
from paretoscope.network.attributes import distinct_names, typed
from paretoscope.network.import_report import ImportReport
from paretoscope.network.limits import LIMITS, check_limit
from paretoscope.network.network import Origin
from paretoscope.reading.grid import Cells, Grid
from paretoscope.reading.vocabulary import weight_column
from paretoscope.text import counted

EdgeColumn = Callable[[], Cells | pd.Series]
"""Fetches one value for each edge: a table's text, empty where missing, or values that have their types."""
PREVIEW_ROWS = 8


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
    first_rows: list[list[str]] = field(default_factory=list)
    """Of a table of any shape, as they stand in the file."""
    sheets: tuple[str, ...] = ()
    arcs: NDArray[np.bool_] | None = None
    """Which edges are directed, where each may say so itself."""
    multigraph: bool = False
    """Whether the source says that its rows are events, or that edges may repeat."""
    weight_doubt: str = ""
    """Why the user must say whether the report's `weight` holds weights."""
    skip_bad_rows: bool = False
    own_nodes: tuple[str, Grid | pd.DataFrame] | None = None
    """A node table that came in the same workbook or archive, with its name."""
    node_columns: tuple[str, ...] = ()
    """Of the node table that was joined last."""

    def noting(self, *notes: str) -> "RawNetwork":
        return replace(self, report=replace(self.report, notes=self.report.notes + notes))

    def degrees(self) -> Integers:
        return np.bincount(np.concatenate([self.sources, self.targets]), minlength=len(self.ids))

    def count_edges(self) -> int:
        """Without loops and repeats."""
        low, high = np.sort([self.sources, self.targets], axis=0).astype(np.int64)
        return len(np.unique((low << 32 | high)[low != high]))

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


def with_modes(raw: RawNetwork, second: NDArray[np.bool_]) -> RawNetwork:
    """Mark each node as being of the first or the second kind."""
    return replace(raw, attributes=pd.DataFrame({"mode": 1 + second}))


def ends_are_apart(raw: RawNetwork) -> bool:
    """Two columns with no node in common, in each of which nodes come again, hold two kinds of node."""
    out, into = (np.bincount(end, minlength=len(raw.ids)) for end in (raw.sources, raw.targets))
    return not (out * into).any() and int(min(out.max(initial=0), into.max(initial=0))) > 1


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
        if (row + 1) * len(self.columns) > LIMITS["attribute values"]:
            check_limit((row + 1) * len(self.columns), "attribute values")

    def dense(self, n_rows: int, defaults: Mapping[str, Any]) -> dict[str, pd.Series]:
        names = list(dict.fromkeys([*defaults, *self.columns]))
        check_limit(n_rows * len(names), "attribute values")
        dense = {}
        for name in names:
            rows, values = self.columns[name]
            column = np.full(n_rows, defaults.get(name), object)
            column[np.asarray(rows)] = np.fromiter(values, object, len(values))
            dense[name] = pd.Series(column, dtype=object)
        return dense


class Collector:
    """Gathers nodes and edges one at a time, in any order."""

    def __init__(self) -> None:
        self._positions: dict[Hashable, int] = {}
        self._declared: set[int] = set()
        self._redeclared = 0
        self._in_order = True
        self._sources, self._targets = array("i"), array("i")
        self.defaults: dict[str, dict[str, Any]] = {"node": {}, "edge": {}}
        """For the attributes that a node or an edge does not give."""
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

    def adjacency(self, rows: Sequence[Mapping[Hashable, Mapping[str, Any]]], directed: bool) -> None:
        """All edges at once, which is quicker: for each node, its neighbours with their values."""
        lengths = list(map(len, rows))
        check_limit(sum(lengths) // (1 if directed else 2), "rows")
        sources = np.repeat(np.arange(len(rows), dtype=np.intc), lengths)
        targets = np.fromiter(map(self._positions.__getitem__, chain.from_iterable(rows)), np.intc)
        kept = directed | (sources <= targets)
        self._sources, self._targets = (
            array("i", sources[kept].tobytes()),
            array("i", targets[kept].tobytes()),
        )
        if any(any(row.values()) for row in rows):
            values = compress(chain.from_iterable(row.values() for row in rows), kept.tolist())
            for row, each in enumerate(values):
                self._edge_values.add(row, each)

    def finish(self, format_name: str, directed: bool | None) -> RawNetwork:
        n_nodes = len(self._positions)
        notes = []
        if undeclared := n_nodes - len(self._declared):
            notes.append(f"Edges name {counted(undeclared, 'node')} that the file does not declare.")
        if self._redeclared:
            notes.append(f"Merged {counted(self._redeclared, 'repeated node declaration')}.")
        values = self._edge_values.dense(len(self._sources), self.defaults["edge"])
        columns: dict[str, EdgeColumn] = {str(name): typed(column).copy for name, column in values.items()}
        return RawNetwork(
            list(self._positions),
            np.asarray(self._sources),
            np.asarray(self._targets),
            ImportReport(format_name, directed=directed, weight=weight_column(columns), notes=tuple(notes)),
            columns,
            pd.DataFrame(self._node_values.dense(n_nodes, self.defaults["node"]), range(n_nodes)),
            n_listed=n_nodes if self._in_order and not undeclared else 0,
        )
