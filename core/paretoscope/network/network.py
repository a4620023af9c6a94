"""The one network type."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from paretoscope.arrays import Floats, Integers, Labels
from paretoscope.errors import InputError
from paretoscope.network import attributes as node_attributes
from paretoscope.network.graph import Graph, graph_from_edges
from paretoscope.network.import_report import ImportReport
from paretoscope.network.records import EdgeRecords
from paretoscope.presenting import Summarised

if TYPE_CHECKING:
    import igraph


Partition = dict[Hashable, int]
"""The user's own node ids, each with a community number; 0 is the largest community."""


@dataclass(frozen=True)
class Origin:
    """The file that a network was read from, and how."""

    file: str = ""
    """Its name without the folder; empty if the network came from no file."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """The options of `read` that were given, with a node table as its file name."""
    paths: tuple[Path, ...] = ()
    """The inputs on this machine, which no export may replace."""
    order: Sequence[Hashable] | None = field(default=None, repr=False)
    """The node ids as the source lists them. An edge list does not."""
    on_map: bool = False
    """Whether its coordinates are a map, on which it is drawn unless the user asks for a layout."""


@dataclass(frozen=True, eq=False, repr=False)
class Network(Summarised):
    """An immutable undirected network with no loops or repeated edges, in canonical node order.

    Linked nodes come first and isolated ones last, so an array over the linked nodes is a prefix of one over
    all nodes. Make one with `read` or `build_network`.
    """

    ids: NDArray[np.object_]
    sources: NDArray[np.int32]
    """With `targets`, each edge once as positions in `ids`, the smaller first, sorted."""
    targets: NDArray[np.int32]
    weights: Floats | None = None
    """In the user's own unit."""
    name: str = "network"
    report: ImportReport = field(default_factory=ImportReport)
    _attributes: pd.DataFrame | None = None
    origin: Origin = field(default_factory=Origin)
    _records: EdgeRecords | None = None
    label: str | bool | None = None
    """The attribute that the user chose to name the nodes by, or False for their ids."""
    groups: str | bool | None = None
    """The attribute that the user chose as the known groups, or False for none."""

    def __post_init__(self) -> None:
        for array in (self.ids, self.sources, self.targets, self.weights):
            if array is not None:
                array.setflags(write=False)

    def __repr__(self) -> str:
        return f"<Network {self.name!r}: {self.n_nodes:,} nodes, {self.n_edges:,} edges>"

    @property
    def n_nodes(self) -> int:
        return len(self.ids)

    @property
    def n_edges(self) -> int:
        return len(self.sources)

    @cached_property
    def n_linked(self) -> int:
        """How many nodes have an edge."""
        return int(self.targets.max()) + 1

    @cached_property
    def n_components(self) -> int:
        """Among the linked nodes."""
        return self.report.components or int(components(self.sources, self.targets).max()) + 1

    @property
    def attributes(self) -> pd.DataFrame:
        """Node attributes, a row for each of `ids`. Changing the table does not change the network."""
        if self._attributes is None:
            return pd.DataFrame(index=pd.RangeIndex(self.n_nodes))
        return self._attributes.copy(deep=False)

    @cached_property
    def records(self) -> EdgeRecords:
        """The edges as the source gave them, with their direction, repeats and other columns."""
        if (records := self._records) is None:
            columns = pd.DataFrame(index=pd.RangeIndex(self.n_edges))
            return EdgeRecords(
                self.sources, self.targets, self.weights, np.zeros(self.n_edges, bool), columns
            )
        # A mirror image or a repeat that adds nothing is left out, so that no other program counts it.
        if self.report.repeats and not records.columns.shape[1]:
            if self.report.mirrored:
                records = records.where(records.sources < records.targets)
            elif self.weights is None:
                records = records.where(
                    ~pd.Index(records.sources.astype(np.int64) << 32 | records.targets).duplicated()
                )
        counted = records.weights is None and self.weights is not None
        return replace(records, weights=np.ones(len(records))) if counted else records

    @cached_property
    def name_column(self) -> str | None:
        if isinstance(self.label, str):
            return self.label
        return None if self.label is False else node_attributes.name_column(self.attributes, self.ids)

    @cached_property
    def mode_column(self) -> str | None:
        """In a two-mode network, the attribute whose two values every edge joins."""
        for name, column in self.attributes.items():
            if name.lower() in node_attributes.MODE_COLUMNS and column.nunique() == 2:
                codes = pd.factorize(column)[0]
                if (codes[self.sources] + codes[self.targets] == 1).all():
                    return name
        return None

    @cached_property
    def second_mode(self) -> NDArray[np.bool_]:
        """Whether each of `ids` is of the second kind of node. With one mode, none is."""
        if self.mode_column is None:
            return np.zeros(self.n_nodes, bool)
        return pd.factorize(self.attributes[self.mode_column], sort=True)[0] == 1

    @cached_property
    def given_names(self) -> NDArray[np.object_]:
        """For each of `ids`, its label or name attribute where it has one, else the id as text."""
        names = np.array([str(node) for node in self.ids], object)
        if (column := self.name_column) is not None:
            given = self.attributes[column].dropna()
            names[given.index] = given.astype("str").to_numpy(object)
        names.setflags(write=False)
        return names

    @cached_property
    def names(self) -> NDArray[np.object_]:
        """Text to show for each of `ids`: its given name, and for namesakes the id too: "Ann Lee (17)"."""
        names = self.given_names.copy()
        for node in np.flatnonzero(pd.Series(names).duplicated(keep=False)):
            names[node] += f" ({self.ids[node]})"
        names.setflags(write=False)
        return names

    @property
    def coordinates(self) -> Floats | None:
        """An (x, y) row for each of `ids`, if the source placed every node."""
        return node_attributes.coordinates(self.attributes)

    @cached_property
    def known_groups(self) -> Mapping[str, Labels]:
        """For each categorical attribute, likeliest first, a label for each of `ids`; -1 where it is missing.

        Labels number the attribute's values in sorted order.
        """
        if self.groups is False:
            return {}
        chosen = self.groups if isinstance(self.groups, str) else None
        groups = node_attributes.categories(self.attributes, chosen, [self.name_column, self.mode_column])
        for labels in groups.values():
            labels.setflags(write=False)
        return groups

    @cached_property
    def graph(self) -> Graph:
        return graph_from_edges(self.n_linked, self.sources, self.targets, self.weights)

    @property
    def tempered(self) -> "Network":
        """With the square roots of the weights, so that a few huge ones do not drown out all the rest."""
        return self._rooted or self

    @cached_property
    def _rooted(self) -> "Network | None":
        if self.weights is None:
            return None
        roots = np.sqrt(self.weights)
        # Sums of weights that lie further apart would lose the small ones to rounding.
        return replace(self, weights=roots.clip(1e-6 * roots.max()))

    def with_isolated(self, labels: Labels) -> Labels:
        """Extend labels over the linked nodes to all nodes: each isolated node is a community of its own."""
        lone = np.arange(self.n_nodes - len(labels), dtype=np.int32) + int(labels.max()) + 1
        return np.concatenate([labels, lone])

    def partition(self, labels: Labels) -> Partition:
        """Name the nodes of a label array."""
        return dict(zip(self.ids.tolist(), self.with_isolated(labels).tolist(), strict=True))

    def labels(self, partition: Mapping[Hashable, Hashable]) -> Labels:
        """The labels of the linked nodes under a mapping from node id to any kind of community name.

        Ids from files are text, so the key 7 also serves for the node '7'.
        """
        numbers: dict[Hashable, int] = {}
        linked = self.ids[: self.n_linked].tolist()
        if any(node not in partition for node in linked):
            partition = {str(node): community for node, community in partition.items()}
            linked = [str(node) for node in linked]
        try:
            return np.array([numbers.setdefault(partition[node], len(numbers)) for node in linked], np.int32)
        except KeyError as error:
            raise InputError(f"The partition gives no community for node {error.args[0]!r}.") from None

    def to_igraph(self) -> "igraph.Graph":
        """The linked nodes, numbered by position, with any weights in the edge attribute `weight`."""
        import igraph

        graph = igraph.Graph(self.n_linked, np.column_stack([self.sources, self.targets]))
        if self.weights is not None:
            graph.es["weight"] = (self.weights / self.weights.mean()).tolist()
        return graph


def components(sources: Integers, targets: Integers) -> Integers:
    """The component of each linked node, from sorted edges."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    n_linked = int(targets.max()) + 1
    row_starts = np.searchsorted(sources, np.arange(n_linked + 1, dtype=np.int32)).astype(np.int32)
    matrix = csr_array((np.ones(len(sources)), targets.copy(), row_starts), shape=(n_linked, n_linked))
    return connected_components(matrix, directed=False)[1]
