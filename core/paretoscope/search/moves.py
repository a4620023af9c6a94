"""Local moves and merges that raise a Potts quality: inner weight, less a price for each pair's masses.

With degrees as masses and a price of γ/2m, that is modularity at resolution γ. With equal masses it is the
constant Potts model.
"""

import numpy as np
from numpy.typing import NDArray

from paretoscope.arrays import Floats, Indices, Integers, Labels
from paretoscope.network.graph import Graph
from paretoscope.runtime.jit import inlined, kernel, subroutine
from paretoscope.runtime.prefetch import prefetch
from paretoscope.runtime.rng import State, permutation, seeded, uniform

OVERLAID_SHARE = 0.3
DISSOLVED_SHARE = 0.08
_MERGE_SWEEPS = 4.0
_MANY_COMMUNITIES = 1000
_LINK, _TOTAL = 0, 1
_CACHED_NODES, _ENTRIES_AHEAD, _NODES_AHEAD = 30_000, 24, 4
"""From this many nodes a sweep outgrows the nearer caches, and asks for its data this far ahead."""


@kernel
def offspring(
    graph: Graph,
    masses: Floats,
    kinds: Integers,
    prices: Floats,
    parents: Labels,
    sweeps: Floats,
    seeds: Integers,
    follows: NDArray[np.bool_],
) -> Labels:
    """A repaired child of each couple of label rows, with that child's kind of masses and price.

    A child that is allowed no sweeps is a copy of its mother. One that `follows` starts as the child before.
    """
    children = np.empty((len(seeds), parents.shape[2]), np.int32)
    for row in range(len(seeds)):
        state = seeded(seeds[row])
        if follows[row] or sweeps[row] == 0:
            for node in range(parents.shape[2]):
                children[row, node] = children[row - 1, node] if follows[row] else parents[row, 0, node]
        else:
            _recombine(parents[row, 0], parents[row, 1], children[row], state)
        if sweeps[row]:
            _repair(graph, masses[kinds[row]], prices[row], children[row], sweeps[row], state)
    return children


def louvain(graph: Graph, resolution: float, sweeps: float, seed: int) -> Labels:
    """One pass from singletons on modularity at a resolution (Blondel et al. 2008)."""
    singletons = np.tile(np.arange(graph.n_nodes, dtype=np.int32), (1, 2, 1))
    prices = np.array([resolution / (2 * graph.n_edges)])
    masses, kinds = graph.strengths[None].copy(), np.zeros(1, np.int64)
    efforts, seeds = np.array([float(sweeps)]), np.array([seed])
    return offspring(graph, masses, kinds, prices, singletons, efforts, seeds, np.zeros(1, bool))[0]


@kernel
def descend(graph: Graph, resolutions: Floats, sweeps: float, slack: float, seed: int) -> Labels:
    """A row of labels for each of some falling resolutions, each row merged from the one before.

    Merges are tried on the graph of communities, so a resolution that changes nothing costs next to nothing.
    Moving single nodes costs far more, and waits until a share `slack` is out of place at the rate last seen.
    """
    state = seeded(seed)
    n_nodes = count = len(graph.strengths)
    rows = np.empty((len(resolutions), n_nodes), np.int32)
    labels = np.arange(n_nodes).astype(np.int32)
    upper_graph, upper_masses = graph, graph.strengths
    rate, waited = slack, 0
    for row in range(len(rows)):
        price = resolutions[row] / len(graph.indices)
        unmerged = count
        while True:
            upper = np.arange(count).astype(np.int32)
            if not _move_nodes(upper_graph, upper_masses, price, upper, _MERGE_SWEEPS, state):
                break
            count = _compact(upper)
            _relabel(labels, upper)
            upper_graph, upper_masses = aggregate(upper_graph, upper_masses, upper, count, 0.0)
        waited += count < unmerged
        if waited and waited * rate >= slack:
            moves = _move_nodes(graph, graph.strengths, price, labels, sweeps, state)
            rate, waited = moves / n_nodes / waited, 0
            if moves:
                count = _compact(labels)
                upper_graph, upper_masses = aggregate(graph, graph.strengths, labels, count, 0.0)
        for node in range(n_nodes):
            rows[row, node] = labels[node]
    return rows


@kernel
def leiden(graph: Graph, resolution: float, start: Labels, seed: int) -> Labels:
    """One iteration on modularity, in which parts of communities move too (after Traag et al. 2019)."""
    state = seeded(seed)
    price = resolution / len(graph.indices)
    labels = np.arange(len(start)).astype(np.int32)
    upper_graph, masses, upper = graph, graph.strengths, start.copy()
    while True:
        _move_nodes(upper_graph, masses, price, upper, _MERGE_SWEEPS, state)
        parts = _subdivide(upper_graph, masses, price, upper, state)
        count = _compact(parts)
        if count == len(upper):
            break
        _compact(upper)
        upper_graph, masses = aggregate(upper_graph, masses, parts, count, 0.0)
        homes = np.empty(count, np.int32)
        for node in range(len(parts)):
            homes[parts[node]] = upper[node]
        _relabel(labels, parts)
        upper = homes
    _relabel(labels, upper)
    _move_nodes(graph, graph.strengths, price, labels, _MERGE_SWEEPS, state)
    _compact(labels)
    return labels


@kernel
def settle_nodes(graph: Graph, resolution: float, start: Labels, sweeps: float, seed: int) -> Labels:
    """Move single nodes on modularity, which keeps the communities much as they are."""
    labels = start.copy()
    _move_nodes(graph, graph.strengths, resolution / len(graph.indices), labels, sweeps, seeded(seed))
    _compact(labels)
    return labels


@inlined
def _subdivide(graph: Graph, masses: Floats, price: float, labels: Labels, state: State) -> Labels:
    """Connected parts within the communities: each node still alone joins the part that gains most."""
    indptr, indices, weights, _ = graph
    n_nodes = len(labels)
    parts, totals, alone = np.arange(n_nodes).astype(np.int32), masses.copy(), np.ones(n_nodes, np.bool_)
    links, linked = np.zeros(n_nodes), np.empty(n_nodes + 1, np.uint32)
    for node in _visiting_order(n_nodes, state):
        if not alone[node]:
            continue
        found = 0
        for entry in range(indptr[node], indptr[node + 1]):
            if labels[indices[entry]] == labels[node]:
                part = np.uint32(parts[indices[entry]])
                linked[np.uint32(found)] = part
                found += links[part] == 0
                links[part] += weights[entry] if len(weights) else 1.0
        best, best_gain = node, 0.0
        for place in range(found):
            part = linked[place]
            gain = links[part] - price * masses[node] * totals[part]
            links[part] = 0
            if gain > best_gain:
                best, best_gain = part, gain
        if best != node:
            parts[node], alone[best] = best, False
            totals[best] += masses[node]
    return parts


@subroutine
def _relabel(labels: Labels, numbers: Labels) -> None:
    for node in range(len(labels)):
        labels[node] = numbers[labels[node]]


@inlined
def _recombine(mother: Labels, father: Labels, child: Labels, state: State) -> None:
    """Overlay some of the father's communities on the mother's, and dissolve a few of the rest."""
    n_nodes = len(child)
    unmet, passed_over = -1, -2
    fathers, mothers = np.full(n_nodes, unmet, np.int32), np.full(n_nodes, unmet, np.int32)
    count = 0
    for node in range(n_nodes):
        if fathers[father[node]] == unmet:
            overlaid = uniform(state) < OVERLAID_SHARE
            fathers[father[node]] = count if overlaid else passed_over
            count += overlaid
        label = fathers[father[node]]
        if label == passed_over:
            if mothers[mother[node]] == unmet:
                kept = uniform(state) >= DISSOLVED_SHARE
                mothers[mother[node]] = count if kept else passed_over
                count += kept
            label = mothers[mother[node]]
        if label == passed_over:
            label = count
            count += 1
        child[node] = label


@inlined
def _repair(graph: Graph, masses: Floats, price: float, labels: Labels, sweeps: float, state: State) -> None:
    """Move nodes, and then whole communities level by level, in place."""
    _move_nodes(graph, masses, price, labels, sweeps, state)
    count = unmerged = _compact(labels)
    upper_graph, upper_masses, upper = graph, masses, labels
    while True:
        # Among many communities, most links are far too weak to pay for a merge, and only slow it down.
        cutoff = price / 2 if count > _MANY_COMMUNITIES else 0.0
        upper_graph, upper_masses = aggregate(upper_graph, upper_masses, upper, count, cutoff)
        upper = np.arange(count).astype(np.int32)
        if not _move_nodes(upper_graph, upper_masses, price, upper, _MERGE_SWEEPS, state):
            break
        count = _compact(upper)
        _relabel(labels, upper)
    if count < unmerged / 2:  # So many merges leave nodes on the wrong side.
        _move_nodes(graph, masses, price, labels, sweeps, state)


@subroutine
def _move_nodes(
    graph: Graph, masses: Floats, price: float, labels: Labels, sweeps: float, state: State
) -> int:
    """Move each node to its best community, and return the number of moves.

    A move wakes the neighbours that it may unsettle. The work ends when all sleep or the sweeps are spent.
    """
    indptr, indices, weights, _ = graph
    n_nodes = len(labels)
    # Side by side, a community's link to the node in hand and its total mass come in one read from memory.
    sums = np.zeros((n_nodes, 2))
    for community in range(n_nodes):
        sums[community, _TOTAL] = 1e-10 * uniform(state)  # So that chance breaks ties, and not the ids.
    sizes = np.zeros(n_nodes, np.uint32)
    for node in range(n_nodes):
        sums[np.uint32(labels[node]), _TOTAL] += masses[node]
        sizes[np.uint32(labels[node])] += 1
    free = np.empty(n_nodes + 1, np.uint32)
    n_free = 0
    for community in range(n_nodes - 1, -1, -1):
        free[n_free] = community
        n_free += sizes[community] == 0
    linked, awake = np.empty(n_nodes + 1, np.uint32), np.ones(n_nodes, np.bool_)
    last = len(indices) - 1
    order = _visiting_order(n_nodes, state)
    moves, moves_before, visits = 0, -1, int(sweeps * n_nodes)
    while visits > 0 and moves > moves_before:
        moves_before = moves
        for node in order:
            if not awake[node]:
                continue
            awake[node] = False
            visits -= 1
            found = 0
            for entry in range(indptr[node], indptr[node + 1]):
                if n_nodes > _CACHED_NODES:
                    prefetch(labels, indices[np.uint32(min(entry + 2 * _ENTRIES_AHEAD, last))])
                    prefetch(sums, 2 * labels[indices[np.uint32(min(entry + _ENTRIES_AHEAD, last))]])
                label = np.uint32(labels[indices[entry]])
                linked[np.uint32(found)] = label
                found += sums[label, _LINK] == 0
                sums[label, _LINK] += weights[entry] if len(weights) else 1.0
            own = np.uint32(labels[node])
            sums[own, _TOTAL] -= masses[node]
            cost = price * masses[node]
            best, best_gain = own, sums[own, _LINK] - cost * sums[own, _TOTAL] + 1e-8
            for place in range(found):
                label = linked[place]
                gain = sums[label, _LINK] - cost * sums[label, _TOTAL]
                sums[label, _LINK] = 0
                best = label if gain > best_gain else best
                best_gain = gain if gain > best_gain else best_gain
            if best_gain < 0 and sizes[own] > 1:
                n_free -= 1
                best = free[n_free]
            sums[best, _TOTAL] += masses[node]
            if best != own:
                moves += 1
                labels[node] = best
                sizes[best] += 1
                sizes[own] -= 1
                free[n_free] = own
                n_free += sizes[own] == 0
                for entry in range(indptr[node], indptr[node + 1]):
                    awake[indices[entry]] |= labels[indices[entry]] != best
    return moves


@kernel
def pair_up_singletons(graph: Graph, labels: Labels) -> None:
    """Give each lone node a neighbour that its own community can spare, in place."""
    sizes = np.zeros(len(labels), np.uint32)
    for label in labels:
        sizes[label] += 1
    for node in range(len(labels)):
        for neighbour in graph.indices[graph.indptr[node] : graph.indptr[node + 1]]:
            if sizes[labels[node]] > 1:
                break
            if sizes[labels[neighbour]] != 2:
                sizes[labels[neighbour]] -= 1
                sizes[labels[node]] += 1
                labels[neighbour] = labels[node]


@kernel
def connected_pieces(graph: Graph, labels: Labels) -> Labels:
    """Split each community into the pieces that its own edges hold together."""
    indptr, indices, _, _ = graph
    pieces, stack = np.full(len(labels), -1, np.int32), np.empty(len(labels), np.uint32)
    count = 0
    for first in range(len(labels)):
        if pieces[first] >= 0:
            continue
        pieces[first], stack[0], height = count, first, 1
        while height:
            height -= 1
            node = stack[height]
            for entry in range(indptr[node], indptr[node + 1]):
                neighbour = indices[entry]
                if labels[neighbour] == labels[first] and pieces[neighbour] < 0:
                    pieces[neighbour], stack[height] = count, neighbour
                    height += 1
        count += 1
    return pieces


@subroutine
def _visiting_order(n_nodes: int, state: State) -> Indices:
    """Short runs of consecutive nodes in random order: the runs keep a large graph's rows in the cache."""
    run = 1 + n_nodes // 2048
    order = np.empty(n_nodes, np.uint32)
    filled = 0
    for block in permutation(state, -(-n_nodes // run)):
        for node in range(block * run, min((block + 1) * run, n_nodes)):
            order[filled] = node
            filled += 1
    return order


@subroutine
def _compact(labels: Labels) -> int:
    """Number labels from 0 with no gaps, in place, and return their count."""
    number = np.full(len(labels), -1, np.int32)
    count = 0
    for node in range(len(labels)):
        if number[labels[node]] < 0:
            number[labels[node]] = count
            count += 1
        labels[node] = number[labels[node]]
    return count


@kernel
def aggregate(
    graph: Graph, masses: Floats, labels: Labels, count: int, cutoff: float
) -> tuple[Graph, Floats]:
    """The graph with a node for each community, and the communities' masses.

    Its strengths are the weights inside the communities, counted from both ends. Links that weigh less than
    `cutoff` times the product of their ends' masses are left out.
    """
    indptr, indices, weights, _ = graph
    totals, inners = np.zeros(count), np.zeros(count)
    for node in range(len(labels)):
        totals[labels[node]] += masses[node]
    starts, spans = _rows_by_community(indptr, labels, count)
    room = min(len(indices), count * count) + 1
    row_starts, neighbours, sums = np.zeros(count + 1, np.uint32), np.empty(room, np.uint32), np.empty(room)
    links, linked = np.zeros(count), np.empty(count + 1, np.uint32)
    used = 0
    for community in range(count):
        found = 0
        for member in range(starts[community], starts[community + 1]):
            if len(labels) > _CACHED_NODES:
                soon, later = member + _NODES_AHEAD, member + 2 * _NODES_AHEAD
                for entry in range(spans[later, 0], spans[later, 1] + 7, 8):
                    prefetch(indices, entry)
                    prefetch(weights, entry * (len(weights) > 0))
                for entry in range(spans[soon, 0], spans[soon, 1]):
                    prefetch(labels, indices[entry])
            for entry in range(spans[member, 0], spans[member, 1]):
                label = np.uint32(labels[indices[entry]])
                linked[np.uint32(found)] = label
                found += links[label] == 0
                links[label] += weights[entry] if len(weights) else 1.0
        inners[community] = links[community]
        for place in range(found):
            label = linked[place]
            neighbours[np.uint32(used)], sums[np.uint32(used)] = label, links[label]
            used += (label != community) & (links[label] >= cutoff * totals[community] * totals[label])
            links[label] = 0
        row_starts[community + 1] = used
    return Graph(row_starts, neighbours[:used], sums[:used], inners), totals


@inlined
def _rows_by_community(indptr: Indices, labels: Labels, count: int) -> tuple[Indices, Indices]:
    """Where each node's row starts and ends, sorted by community, and where each community starts in that."""
    starts = np.zeros(count + 2, np.uint32)
    for node in range(len(labels)):
        starts[labels[node] + 2] += 1
    for community in range(count):
        starts[community + 2] += starts[community + 1]
    spans = np.zeros((len(labels) + 2 * _NODES_AHEAD, 2), np.uint32)
    for node in range(len(labels)):
        place = starts[labels[node] + 1]
        spans[place, 0], spans[place, 1] = indptr[node], indptr[node + 1]
        starts[labels[node] + 1] += 1
    return starts, spans
