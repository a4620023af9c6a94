"""Partitions as users and other libraries give them.

A network keeps its nodes in canonical order, which is seldom the user's. So bare labels are matched to nodes
only by an order that is known.
"""

import reprlib
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence, Set
from typing import Any

import numpy as np
import pandas as pd

from paretoscope.arrays import Labels
from paretoscope.errors import InputError
from paretoscope.network.network import Network
from paretoscope.text import counted, listed

AnyPartition = Any
"""A mapping or a Series by node id, sets of ids, a label for each node in the source's own order, an igraph
clustering, a solution, or the name of a node attribute."""
ByNode = Mapping[Hashable, Hashable]

_FORMS = "a mapping from node id to community, sets of node ids, a label for each node or a clustering"
_BY_ID = "Name the nodes instead, as in dict(zip(node_ids, labels))."


def by_node(network: Network, given: AnyPartition) -> ByNode:
    """A user's partition as a mapping from node id to the user's own name for its community."""
    if isinstance(given, str):
        return _attribute(network, given)
    if isinstance(given, pd.Series) and _is_attribute(network, given):
        return _attribute(network, str(given.name))
    if own := [name for name, labels in network.known_groups.items() if labels is given]:
        return _attribute(network, own[0])
    if isinstance(given, pd.Series) and _may_be_positions(network, given.index):
        raise InputError(
            "The index of that Series could be node ids or mere positions, and the two differ. "
            "Give its to_dict() if they are ids, or its tolist() if it is in the source's order."
        )
    read = _read(network, given, "Give")
    if isinstance(read, Mapping):
        return read
    order = _vertex_order(network, given.graph) if _is_clustering(given) else network.origin.order
    if order is None:
        raise InputError(
            "Cannot tell which label belongs to which node, because the source has no evident order. "
            f"An edge list has none, and a saved run does not keep it. {_BY_ID}"
        )
    if len(read) != len(order):
        raise InputError(
            f"There are {counted(len(read), 'label')} for {counted(len(order), 'node')}. {_BY_ID}"
        )
    return dict(zip(order, read, strict=True))


def given_labels(network: Network, given: AnyPartition) -> Labels:
    """The labels of the linked nodes under a user's partition."""
    return network.labels(by_node(network, given))


def to_labels(network: Network, answer: AnyPartition) -> Labels:
    """Likewise for a contestant's answer. It sees only the `Network`, so bare labels are in that order."""
    read = _read(network, answer, "A contestant must return")
    if isinstance(read, Mapping):
        return network.labels(read)
    if len(read) not in (network.n_linked, network.n_nodes):
        raise InputError(
            f"A contestant must return {network.n_nodes:,} labels, one for each node, not {len(read):,}."
        )
    return pd.factorize(np.array(read[: network.n_linked]), use_na_sentinel=False)[0].astype(np.int32)


def _read(network: Network, given: AnyPartition, demand: str) -> ByNode | list[Hashable]:
    """By node where the form names its nodes, and otherwise the bare labels."""
    if _is_clustering(given):
        if any(map(_is_group, labels := given.membership)):
            raise InputError("That is a cover, whose communities may overlap. Put each node in one.")
        names = _vertex_names(network, given.graph)
        return list(labels) if names is None else dict(zip(names, labels, strict=True))
    for attribute in ("membership", "partition"):  # Other clusterings, and our own results.
        if not isinstance(given, pd.Series | pd.DataFrame) and _is_group(getattr(given, attribute, None)):
            given = getattr(given, attribute)
    if isinstance(given, pd.Series):
        if not given.index.is_unique:
            raise InputError(f"The Series has node {given.index[given.index.duplicated()][0]!r} twice.")
        return given.dropna().to_dict()
    if isinstance(given, Mapping):
        return given if all(isinstance(each, Hashable) for each in given.values()) else _members(given)
    if (_is_group(given) or isinstance(given, Iterator)) and getattr(given, "ndim", 1) == 1:
        items = given.tolist() if isinstance(given, np.ndarray) else list(given)
        if items and all(map(_is_group, items)):
            return _members(dict(enumerate(items)))
        if items and not isinstance(given, Set) and not any(map(_is_group, items)):
            return items
    if isinstance(given, np.ndarray) and given.ndim == 2 and given.shape[1] > 1:
        return _members(dict(enumerate(given.tolist())))
    raise InputError(f"{demand} a partition, not {reprlib.repr(given)}: {_FORMS}.")


def _members(communities: Mapping[Any, Any]) -> ByNode:
    partition: dict[Hashable, Hashable] = {}
    for name, members in communities.items():
        if not (_is_group(members) and all(isinstance(node, Hashable) for node in members)):
            raise InputError(f"Community {name!r} is not a set of node ids, but {reprlib.repr(members)}.")
        for node in members:
            if partition.setdefault(node, name) != name:
                raise InputError(f"The communities overlap at node {node!r}. Put each node in one.")
    return partition


def _is_group(item: object) -> bool:
    return isinstance(item, Collection) and not isinstance(item, str | bytes)


def _attribute(network: Network, name: str) -> ByNode:
    table = network.attributes
    if name not in table:
        others = f"Choose from {listed(list(table))}." if table.shape[1] else "The network has none."
        raise InputError(f"There is no node attribute {name!r}. {others}")
    values = table[name].dropna()
    return dict(zip(network.ids[values.index].tolist(), values.tolist(), strict=True))


def _is_attribute(network: Network, column: pd.Series) -> bool:
    """The index of `network.attributes` holds positions, which must not pass for ids."""
    return column.name in network.attributes and column.equals(network.attributes[column.name])


def _may_be_positions(network: Network, index: pd.Index) -> bool:
    if not isinstance(index, pd.RangeIndex) or len(order := network.origin.order or ()) != len(index):
        return False
    return list(map(str, order)) != list(map(str, index))


def _is_clustering(given: object) -> bool:
    return hasattr(getattr(given, "graph", None), "vs") and hasattr(given, "membership")


def _vertex_names(network: Network, graph: Any) -> list[Hashable] | None:
    for attribute in ("_nx_name", "name"):
        if attribute in graph.vs.attributes():
            names = graph.vs[attribute]
            distinct = set(map(str, names))
            if len(distinct) == len(names) and distinct >= set(map(str, network.ids[: network.n_linked])):
                return names
    return None


def _vertex_order(network: Network, graph: Any) -> Sequence[Hashable]:
    """The nodes that nameless vertices stand for: the order under which the graph has the network's edges."""
    count = graph.vcount()
    ends = np.array(graph.get_edgelist(), np.int64).reshape(-1, 2)
    wanted = network.sources.astype(np.int64) << 32 | network.targets
    position = {str(node): place for place, node in enumerate(network.ids)}
    for order in (network.origin.order or (), range(count), network.ids[:count].tolist()):
        if len(order) == count:
            pairs = np.sort(np.array([position.get(str(node), -1) for node in order], np.int64)[ends])
            if np.isin(wanted, pairs[:, 0] << 32 | pairs[:, 1]).all():
                return order
    raise InputError(
        "Cannot tell which vertex is which node: the clustering's graph has other edges than the network. "
        "Give its vertices the node ids as their attribute 'name'."
    )
