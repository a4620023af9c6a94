"""From raw edges to a `Network`."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from paretoscope.arrays import Floats, Integers
from paretoscope.errors import InputError
from paretoscope.network.attributes import typed_table
from paretoscope.network.import_report import ImportReport
from paretoscope.network.limits import check_limit
from paretoscope.network.network import Network, components


def build_network(
    ids: Sequence[Hashable] | NDArray,
    sources: Integers,
    targets: Integers,
    weights: Floats | None = None,
    *,
    attributes: pd.DataFrame | None = None,
    name: str = "network",
    report: ImportReport | None = None,
) -> Network:
    """Drop loops and edges of zero weight, merge repeats and put nodes in canonical order.

    Edges are positions in `ids`, and `attributes` has a row for each id. The order of nodes and edges has no
    effect on the outcome, to the last bit. `report` holds what a reader has counted so far.
    """
    check_limit(len(ids), "nodes")
    check_limit(len(sources), "rows")
    report = report or ImportReport()
    n_rows, kept = len(sources), sources != targets
    loops = n_rows - int(kept.sum())
    if weights is not None:
        if not (np.isfinite(weights) & (weights >= 0)).all():
            raise InputError("Weights must be finite and not negative.")
        kept &= weights > 0
        weights = weights[kept].astype(np.float64, copy=False)
    sources, targets = sources[kept], targets[kept]
    if not len(sources):
        raise InputError("No usable edges" + (": every edge is a loop or has weight 0." if n_rows else "."))

    isolated = np.ones(len(ids), bool)
    isolated[sources] = isolated[targets] = False
    nodes = np.fromiter(ids.tolist() if isinstance(ids, np.ndarray) else ids, object, len(ids))
    order = _canonical_order(nodes, isolated)
    position = np.empty(len(ids), np.int32)
    position[order] = np.arange(len(ids))
    n_kept = len(sources)
    sources, targets, weights, mirrored = _merge(
        position[sources], position[targets], weights, report.directed
    )
    report = replace(
        report,
        rows=n_rows + report.skipped_rows + report.lone_rows + report.negative_weights,
        edges=len(sources),
        repeats=n_kept - len(sources),
        loops=loops,
        zero_weights=n_rows - loops - n_kept,
        weighted=weights is not None,
        mirrored=mirrored,
        nodes=len(ids),
        isolated=int(isolated.sum()),
        components=int(components(sources, targets).max()) + 1,
    )
    if attributes is not None:
        attributes = typed_table(attributes.iloc[order].reset_index(drop=True)) if attributes.size else None
    return Network(nodes[order], sources, targets, weights, name, report, attributes)


def subnetwork(network: Network, nodes: Integers | NDArray[np.bool_], name: str | None = None) -> Network:
    """Some nodes, given as positions or as a mask, with their attributes and the edges among them.

    Raises `InputError` if no edge is left.
    """
    chosen = np.zeros(network.n_nodes, bool)
    chosen[np.flatnonzero(nodes) if np.asarray(nodes).dtype == bool else nodes] = True
    position = np.cumsum(chosen) - 1
    inside = chosen[network.sources] & chosen[network.targets]
    return build_network(
        network.ids[chosen],
        position[network.sources[inside]],
        position[network.targets[inside]],
        None if network.weights is None else network.weights[inside],
        attributes=network.attributes[chosen],
        name=name or network.name,
    )


def largest_component(network: Network) -> Network:
    """The component with the most nodes; of equals, the one with the first node."""
    component = components(network.sources, network.targets)
    sizes = np.bincount(component)[component]
    part = subnetwork(network, np.flatnonzero(component == component[sizes.argmax()]))
    report = replace(
        network.report,
        nodes=part.n_nodes,
        edges=part.n_edges,
        isolated=0,
        components=1,
        dropped_nodes=network.report.dropped_nodes + network.n_nodes - part.n_nodes,
        dropped_edges=network.report.dropped_edges + network.n_edges - part.n_edges,
    )
    origin = replace(network.origin, options={**network.origin.options, "largest_component": True})
    return replace(part, report=report, origin=origin)


def _canonical_order(ids: NDArray[np.object_], isolated: NDArray[np.bool_]) -> Integers:
    """Linked nodes first, then by text, whole numbers by value: 7 and '7' take the same place."""
    texts = pa.array([str(node).encode(errors="replace") for node in ids], pa.large_binary())
    texts = texts.cast(pa.large_string())
    keys = {
        "isolated": isolated,
        "digits": pc.if_else(pc.ascii_is_decimal(texts), pc.binary_length(texts), 2**40),
        "text": texts,
        "is text": np.fromiter((isinstance(node, str) for node in ids), bool, len(ids)),
    }
    return pc.sort_indices(pa.table(keys), [(key, "ascending") for key in keys]).to_numpy().astype(np.int64)


def _merge(
    sources: Integers, targets: Integers, weights: Floats | None, directed: bool | None
) -> tuple[NDArray[np.int32], NDArray[np.int32], Floats | None, bool]:
    """Each edge once, sorted, and whether the input was one edge list and its mirror image."""
    # One sortable number for each edge: smaller end, larger end, and a last bit for the direction.
    keys = np.minimum(sources, targets).astype(np.int64) << 32
    keys |= np.maximum(sources, targets).astype(np.int64) << 1
    keys |= sources > targets
    if weights is None:
        keys.sort()
    else:
        order = keys.argsort()
        keys, weights = keys[order], weights[order]
    mirrored = (
        not directed
        and np.array_equal(keys[::2] ^ 1, keys[1::2])
        and (weights is None or np.array_equal(weights[::2], weights[1::2]))
    )
    keys >>= 1
    starts = np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1]]))
    if weights is not None:
        weights = weights[starts] if mirrored else _sum_runs(keys, weights, starts)
    keys = keys[starts]
    return (keys >> 31).astype(np.int32), (keys & (2**31 - 1)).astype(np.int32), weights, mirrored


def _sum_runs(keys: Integers, weights: Floats, starts: Integers) -> Floats:
    """The total weight of each run of equal keys."""
    lengths = np.diff(starts, append=len(keys))
    # Rounding depends on the order of three or more terms, so those are added smallest first.
    long = np.flatnonzero(np.repeat(lengths > 2, lengths))
    weights[long] = weights[long][np.lexsort((weights[long], keys[long]))]
    with np.errstate(over="ignore"):
        totals = np.add.reduceat(weights, starts)
    if np.isinf(totals).any():
        raise InputError("The weights of a repeated edge are too large to add up. Rescale them.")
    return totals
