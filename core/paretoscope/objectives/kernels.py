"""The formulas of the built-in objectives."""

import math

import numpy as np

from paretoscope.arrays import Floats, Indices, Labels
from paretoscope.network.graph import Graph
from paretoscope.runtime import lanes
from paretoscope.runtime.jit import inlined, kernel, subroutine
from paretoscope.runtime.lanes import FEWEST_LANES, LANES

# Columns of the result: O1 to O11, then MOGA-Net's community fitness.
CONDUCTANCE, EXPANSION, CUT_RATIO, NORMALIZED_CUT, MAX_ODF, AVERAGE_ODF, FLAKE_ODF = range(7)
MODULARITY, DESCRIPTION_LENGTH, COMMUNITY_SCORE, INTERNAL_DENSITY, COMMUNITY_FITNESS = range(7, 12)
COLUMNS = 12

_TILE, _TURNS = 256, 4
_FACTORS = 16
"""This many counts of pairs of nodes, each below 10¹⁹, multiply without overflow."""


@kernel
def score_rows(graph: Graph, rows: Labels, size_weighted: bool, node_terms: bool, pair_terms: bool) -> Floats:
    """The objectives of each row of labels.

    Two costly groups are right only when asked for: `node_terms` (O5-O7, O10 and community fitness) and
    `pair_terms` (O9).
    """
    scores, n_nodes = np.zeros((len(rows), COLUMNS)), rows.shape[1]
    insides = np.empty((len(rows) if len(rows) < FEWEST_LANES else LANES, n_nodes))
    fillings = np.empty(insides.shape) if len(graph.weights) else insides
    edges = _edge_list(graph) if pair_terms else np.empty((0, 2), np.uint32)
    for row in range(len(rows)):
        labels, inside, filled = rows[row], insides[row % LANES], fillings[row % LANES]
        if len(rows) - row + row % LANES < FEWEST_LANES:
            _weigh_inside(graph, labels, inside, filled)
        elif row % LANES == 0:
            _weigh_inside_lanes(graph, rows[row : row + LANES], insides, fillings)
        sizes = _add_community_terms(graph, labels, inside, filled, size_weighted, scores[row])
        if node_terms:
            _add_node_terms(graph, labels, inside, sizes, size_weighted, scores[row])
        if pair_terms:
            scores[row, DESCRIPTION_LENGTH] = _description_length(edges, labels, sizes)
    return scores


@inlined
def _weigh_inside(graph: Graph, labels: Labels, inside: Floats, filled: Floats) -> None:
    """in(u), and the same for O11, where an edge fills its pair once it has the mean weight of all pairs."""
    indptr, indices, weights, _ = graph
    pairs_an_edge = len(labels) * (len(labels) - 1) / len(indices)
    for node in range(len(labels)):
        label, count, total, fill = labels[node], 0, 0.0, 0.0
        if len(weights):
            for entry in range(indptr[node], indptr[node + 1]):
                weight = weights[entry] * (labels[indices[entry]] == label)
                total, fill = total + weight, fill + min(pairs_an_edge * weight, 1.0)
        else:
            for entry in range(indptr[node], indptr[node + 1]):
                count += labels[indices[entry]] == label
        inside[node], filled[node] = total + count, fill + count


@inlined
def _weigh_inside_lanes(graph: Graph, rows: Labels, insides: Floats, fillings: Floats) -> None:
    """The same for up to `LANES` rows, in one pass over the edges."""
    indptr, indices, weights, _ = graph
    n_rows, n_nodes = rows.shape
    pairs_an_edge = n_nodes * (n_nodes - 1) / len(indices)
    columns = np.zeros((n_nodes, LANES), np.int32)
    for start in range(0, n_nodes, _TILE):  # Transposed a piece at a time, which stays in the cache.
        for row in range(n_rows):
            labels, column = rows[row, start : start + _TILE], columns[start : start + _TILE, row]
            for node in range(len(labels)):
                column[node] = labels[node]
    for node in range(n_nodes):
        total = fill = lanes.zeros()
        for entry in range(indptr[node], indptr[node + 1]):
            weight, neighbour = weights[entry] if len(weights) else 1.0, indices[entry]
            total = lanes.add_where_equal(total, weight, columns, node, neighbour)
            fill = lanes.add_where_equal(fill, min(pairs_an_edge * weight, 1.0), columns, node, neighbour)
        lanes.store(insides, node, total)
        if len(weights):
            lanes.store(fillings, node, fill)


@subroutine
def _ratio(numerator: float, denominator: float) -> float:
    return numerator / denominator if denominator > 0 else 0.0


@inlined
def _add_community_terms(
    graph: Graph, labels: Labels, inside: Floats, filled: Floats, size_weighted: bool, scores: Floats
) -> Floats:
    """Add the objectives that need only n_S, m_S and c_S, and return the sizes."""
    n_nodes = len(labels)
    count = 0
    for node in range(n_nodes):
        count = max(count, labels[node] + 1)
    # With few communities each addition would wait for the last, so the nodes take turns among copies.
    turns = _TURNS if count * _TURNS < n_nodes / 4 else 1
    sums, sizes = np.zeros(4 * turns * count), np.empty(count)
    edges, strengths = len(graph.indices) / 2, graph.strengths  # Weights have mean 1.
    for node in range(n_nodes):
        at = 4 * (labels[node] * turns + (node & (turns - 1)))
        own, fill, strength = inside[node], filled[node], strengths[node]
        sums[np.uint64(at)] += 1
        sums[np.uint64(at + 1)] += own
        sums[np.uint64(at + 2)] += fill
        sums[np.uint64(at + 3)] += strength - own
    for community in range(count):
        size = inner = fill = cut = 0.0
        for at in range(4 * turns * community, 4 * turns * (community + 1), 4):
            size, inner = size + sums[at], inner + sums[at + 1] / 2
            fill, cut = fill + sums[at + 2], cut + sums[at + 3]
        sizes[community] = size
        share = size / n_nodes if size_weighted else 1.0
        conductance = _ratio(cut, 2 * inner + cut)
        scores[CONDUCTANCE] += share * conductance
        scores[EXPANSION] += share * cut / size
        scores[CUT_RATIO] += share * _ratio(cut, size * (n_nodes - size))
        scores[NORMALIZED_CUT] += share * (conductance + _ratio(cut, 2 * (edges - inner) + cut))
        scores[MODULARITY] += inner / edges - ((2 * inner + cut) / (2 * edges)) ** 2
        scores[INTERNAL_DENSITY] += share * max(1 - _ratio(fill, size * (size - 1)), 0.0)
    return sizes


@inlined
def _add_node_terms(
    graph: Graph, labels: Labels, inside: Floats, sizes: Floats, size_weighted: bool, scores: Floats
) -> None:
    """Add the objectives that look at each node's own edges."""
    count = len(sizes)
    largest, fractions, flakes = np.zeros(count), np.zeros(count), np.zeros(count)
    volumes, squares = np.zeros(count), np.zeros(count)
    for node in range(len(labels)):
        label = np.uint32(labels[node])
        outside = 1 - _ratio(inside[node], graph.strengths[node])
        largest[label] = max(largest[label], outside)
        fractions[label] += outside
        flakes[label] += outside > 0.5 + 1e-10  # An even split of rounded weights is still even.
        volumes[label] += inside[node]
        squares[label] += inside[node] ** 2
    for community in range(count):
        size = sizes[community]
        share = size / len(labels) if size_weighted else 1.0
        scores[MAX_ODF] += share * largest[community]
        scores[AVERAGE_ODF] += share * fractions[community] / size
        scores[FLAKE_ODF] += share * flakes[community] / size
        scores[COMMUNITY_SCORE] += volumes[community] * squares[community] / size**3
        scores[COMMUNITY_FITNESS] += size - fractions[community]


@inlined
def _edge_list(graph: Graph) -> Indices:
    """A row of two ends for each edge."""
    ends, count = np.empty((len(graph.indices) // 2 + 1, 2), np.uint32), 0
    for node in range(len(graph.strengths)):
        for neighbour in graph.indices[graph.indptr[node] : graph.indptr[node + 1]]:
            ends[count, 0], ends[count, 1] = node, neighbour
            count += neighbour > node
    return ends[:count]


@inlined
def _description_length(edges: Indices, labels: Labels, sizes: Floats) -> float:
    """O9 in bits. The edges are sorted by their lower community, so that no table of all pairs is needed."""
    count = len(sizes)
    cursors, pairs = np.zeros(count + 1, np.uint32), np.empty(edges.shape, np.uint32)
    for edge in range(len(edges)):
        cursors[np.uint32(min(labels[edges[edge, 0]], labels[edges[edge, 1]]) + 1)] += 1
    for community in range(count):
        cursors[community + 1] += cursors[community]
    for edge in range(len(edges)):
        one, other = np.uint32(labels[edges[edge, 0]]), np.uint32(labels[edges[edge, 1]])
        low, high = min(one, other), max(one, other)
        place = cursors[low]
        pairs[place, 0], pairs[place, 1], cursors[low] = low, high, place + 1
    nats = len(labels) * math.log(count) + count * (count + 1) / 2 * math.log(len(edges))
    # Each edge adds a factor above and below to its pair's binomial, and logarithms are taken seldom.
    links, partners = np.zeros(count), np.zeros(count, np.uint32)
    above = below = 1.0
    for edge in range(len(edges)):
        low, high = pairs[edge, 0], pairs[edge, 1]
        earlier, inner = links[high] * (partners[high] == low), low == high
        links[high], partners[high] = earlier + 1, low
        above *= sizes[low] * (sizes[high] - inner) * (1 - inner / 2) - earlier
        below *= earlier + 1
        if edge % _FACTORS == 0:
            nats, above, below = nats + math.log(above / below), 1.0, 1.0
    return (nats + math.log(above / below)) / math.log(2)
