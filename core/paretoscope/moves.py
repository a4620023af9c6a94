"""Local moves and merges that raise a Potts quality: inner weight, less a price for every pair's masses."""

import numpy as np

from paretoscope.arrays import Floats, Labels
from paretoscope.graph import Graph
from paretoscope.jit import kernel
from paretoscope.rng import State, below, permutation, seeded, uniform

OVERLAID_SHARE = 0.3
DISSOLVED_SHARE = 0.08


@kernel
def move_nodes(
    graph: Graph, masses: Floats, price: float, labels: Labels, active: np.ndarray, visits: int, state: State
) -> int:
    """Move active nodes to their best community; a move wakes the neighbours that it may unsettle."""
    indptr, indices, weights, _ = graph
    n_nodes = len(labels)
    totals = np.zeros(n_nodes)
    sizes = np.zeros(n_nodes, np.uint32)
    for node in range(n_nodes):
        totals[labels[node]] += masses[node]
        sizes[labels[node]] += 1
    free = np.empty(n_nodes, np.uint32)
    n_free = 0
    for label in range(n_nodes):
        free[n_free] = label
        n_free += sizes[label] == 0
    links = np.zeros(n_nodes)
    linked = np.empty(n_nodes + 1, np.uint32)
    order = permutation(state, n_nodes)
    moves = 0
    while visits > 0:
        moves_before = moves
        for node in order:
            if not active[node]:
                continue
            active[node] = False
            visits -= 1
            found = 0
            for entry in range(indptr[node], indptr[node + 1]):
                label = np.uint32(labels[indices[entry]])
                linked[found] = label
                found += links[label] == 0
                links[label] += weights[entry] if len(weights) else 1.0
            own = np.uint32(labels[node])
            totals[own] -= masses[node]
            cost = price * masses[node]
            best, best_gain = own, links[own] - cost * totals[own] + 1e-9
            for place in range(found):
                label = linked[place]
                gain = links[label] - cost * totals[label]
                links[label] = 0
                if gain > best_gain:
                    best, best_gain = label, gain
            if best_gain < 0 and sizes[own] > 1:
                n_free -= 1
                best = free[n_free]
            totals[best] += masses[node]
            if best != own:
                moves += 1
                labels[node] = best
                sizes[best] += 1
                sizes[own] -= 1
                if sizes[own] == 0:
                    free[n_free] = own
                    n_free += 1
                for entry in range(indptr[node], indptr[node + 1]):
                    active[indices[entry]] |= labels[indices[entry]] != best
        if moves == moves_before:
            break
    return moves


@kernel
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
def _aggregate(graph: Graph, masses: Floats, labels: Labels, count: int) -> tuple[Graph, Floats]:
    """The graph with a node for each community, and their masses."""
    indptr, indices, weights, _ = graph
    first = np.full(count, -1, np.int32)
    following = np.empty(len(labels), np.int32)
    totals = np.zeros(count)
    for node in range(len(labels)):
        following[node] = first[labels[node]]
        first[labels[node]] = node
        totals[labels[node]] += masses[node]
    room = min(len(indices), count * count) + 1
    new_indptr, new_indices, new_weights = (
        np.zeros(count + 1, np.uint32),
        np.empty(room, np.uint32),
        np.empty(room),
    )
    links = np.zeros(count)
    linked = np.empty(count + 1, np.uint32)
    used = 0
    for community in range(count):
        found = 0
        node = first[community]
        while node >= 0:
            for entry in range(indptr[node], indptr[node + 1]):
                label = np.uint32(labels[indices[entry]])
                linked[found] = label
                found += links[label] == 0
                links[label] += weights[entry] if len(weights) else 1.0
            node = following[node]
        for place in range(found):
            label = linked[place]
            new_indices[used], new_weights[used] = label, links[label]
            used += label != community
            links[label] = 0
        new_indptr[community + 1] = used
    return Graph(new_indptr, new_indices[:used], new_weights[:used], totals), totals


@kernel
def repair(
    graph: Graph,
    masses: Floats,
    price: float,
    labels: Labels,
    active: np.ndarray,
    sweeps: float,
    state: State,
) -> None:
    """Move the active nodes, then merge communities level by level, in place."""
    move_nodes(graph, masses, price, labels, active, int(sweeps * len(labels)), state)
    count = _compact(labels)
    upper = labels
    while True:
        graph, masses = _aggregate(graph, masses, upper, count)
        upper = np.arange(count, dtype=np.int32)
        if not move_nodes(graph, masses, price, upper, np.ones(count, np.bool_), 8 * count, state):
            break
        count = _compact(upper)
        for node in range(len(labels)):
            labels[node] = upper[labels[node]]


@kernel
def make_child(
    graph: Graph, masses: Floats, price: float, mother: Labels, father: Labels, fresh: bool, seed: int
) -> Labels:
    """Overlay some of the father's communities on the mother's, dissolve a few of the rest, and repair."""
    state = seeded(seed)
    n_nodes = len(mother)
    labels = np.arange(n_nodes, dtype=np.int32)
    if not fresh:
        chance = np.empty(n_nodes)
        for label in range(n_nodes):
            chance[label] = uniform(state)
        shift = below(state, n_nodes)
        number = np.full(2 * n_nodes, -1, np.int32)
        for node in range(n_nodes):
            if chance[father[node]] < OVERLAID_SHARE:
                label = n_nodes + father[node]
            elif chance[(mother[node] + shift) % n_nodes] > 1 - DISSOLVED_SHARE:
                continue
            else:
                label = mother[node]
            if number[label] < 0:
                number[label] = node
            labels[node] = number[label]
    repair(graph, masses, price, labels, np.ones(n_nodes, np.bool_), 6.0, state)
    return labels
