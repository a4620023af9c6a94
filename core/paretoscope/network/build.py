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
from paretoscope.network.records import EdgeRecords

STRAY_SHARE, STRAY_REPEATS = 0.05, 2
"""Up to this share of rows, or this many, repeats are slips; more make a multigraph."""
STRAY_SHARE_OF_EVENTS = 0.01
"""The same for a source that says that it is a log or a multigraph."""


def build_network(
    ids: Sequence[Hashable] | NDArray,
    sources: Integers,
    targets: Integers,
    weights: Floats | None = None,
    *,
    attributes: pd.DataFrame | None = None,
    name: str = "network",
    report: ImportReport | None = None,
    count_repeats: bool | None = None,
    records: EdgeRecords | None = None,
) -> Network:
    """Drop loops and edges of zero weight, merge repeats and put nodes in canonical order.

    Edges are positions in `ids`, and `attributes` has a row for each id. The order of nodes and edges has no
    effect on the outcome, to the last bit. `report` holds what a reader has counted so far.
    `records` has one for each edge given. With `count_repeats` True, unweighted edges weigh as many as their
    rows; with False, only the heaviest of a pair's weights counts. Otherwise weights are summed.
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
    n_kept, given = len(sources), weights is not None
    sources, targets, weights, mirrored = _merge(
        position[sources], position[targets], weights, report.directed, count_repeats
    )
    report = replace(
        report,
        rows=n_rows + report.skipped_rows + report.lone_rows + report.negative_weights + report.bad_rows,
        edges=len(sources),
        repeats=n_kept - len(sources),
        loops=loops,
        zero_weights=n_rows - loops - n_kept,
        weighted=weights is not None,
        mirrored=mirrored,
        count_repeats=False if count_repeats is False else (weights is not None and not given) or None,
        nodes=len(ids),
        isolated=int(isolated.sum()),
        components=int(components(sources, targets).max()) + 1,
    )
    if attributes is not None:
        attributes = typed_table(attributes.iloc[order].reset_index(drop=True)) if attributes.size else None
    network = Network(nodes[order], sources, targets, weights, name, report, attributes)
    return network if records is None else replace(network, _records=records.where(kept).renumbered(position))


def is_multigraph(sources: Integers, targets: Integers, says_so: bool) -> bool:
    """Whether more than a stray few edges come again in the same direction."""
    keys = np.sort((sources.astype(np.int64) << 32 | targets)[sources != targets])
    repeats = np.count_nonzero(keys[1:] == keys[:-1])
    strays = STRAY_SHARE_OF_EVENTS * len(keys) if says_so else max(STRAY_SHARE * len(keys), STRAY_REPEATS)
    return bool(repeats > strays)


def subnetwork(network: Network, nodes: Integers | NDArray[np.bool_], name: str | None = None) -> Network:
    """Some nodes, given as positions or as a mask, with their attributes and the edges among them.

    Raises `InputError` if no edge is left.
    """
    chosen = np.zeros(network.n_nodes, bool)
    chosen[np.flatnonzero(nodes) if np.asarray(nodes).dtype == bool else nodes] = True
    position = np.cumsum(chosen) - 1
    inside = chosen[network.sources] & chosen[network.targets]
    part = build_network(
        network.ids[chosen],
        position[network.sources[inside]],
        position[network.targets[inside]],
        None if network.weights is None else network.weights[inside],
        attributes=network.attributes[chosen],
        name=name or network.name,
    )
    records = network.records.where(chosen[network.records.sources] & chosen[network.records.targets])
    position[chosen] = pd.Index(part.ids, tupleize_cols=False).get_indexer(network.ids[chosen])
    label, groups = (
        None if isinstance(name, str) and name not in part.attributes else name
        for name in (network.label, network.groups)
    )
    return replace(part, _records=records.renumbered(position), label=label, groups=groups)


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
    is_text = pd.api.types.infer_dtype(ids, skipna=False) == "string"
    try:
        texts = pa.array(ids if is_text else list(map(str, ids)), pa.large_string())
    except UnicodeError:  # Half a surrogate pair.
        texts = pa.array([str(node).encode(errors="replace").decode() for node in ids], pa.large_string())
    keys = {
        "isolated": isolated,
        "digits": pc.if_else(pc.ascii_is_decimal(texts), pc.binary_length(texts), 2**40),
        "text": texts,
    }
    if not is_text:
        keys["is text"] = np.fromiter((isinstance(node, str) for node in ids), bool, len(ids))
    return pc.sort_indices(pa.table(keys), [(key, "ascending") for key in keys]).to_numpy().astype(np.int64)


def _merge(
    sources: Integers,
    targets: Integers,
    weights: Floats | None,
    directed: bool | None,
    count_repeats: bool | None,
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
        # Arithmetic can leave the halves of a symmetric matrix a last bit apart.
        and (weights is None or np.allclose(weights[::2], weights[1::2], rtol=1e-12, atol=0))
    )
    keys >>= 1
    starts = np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1]]))
    if weights is None:
        if count_repeats and np.ptp(counts := np.diff(starts, append=len(keys))):
            weights = counts.astype(np.float64)
    elif mirrored or count_repeats is False:
        weights = np.maximum.reduceat(weights, starts)
    else:
        weights = _sum_runs(keys, weights, starts)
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
