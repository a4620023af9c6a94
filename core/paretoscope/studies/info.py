"""INFO (Rosvall and Bergstrom 2007): the shortest description length, O9, by simulated annealing."""

import math
from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from paretoscope.arrays import Floats, Integers, Labels
from paretoscope.network.graph import Graph
from paretoscope.network.network import Network
from paretoscope.objectives.table import OBJECTIVES, evaluate
from paretoscope.partitions.numbering import by_size
from paretoscope.runtime.jit import kernel, subroutine
from paretoscope.runtime.rng import below, next_seed, seeded, uniform

TEMPERATURES = np.geomspace(2.0, 0.1, 60)
"""In nats, for each sweep of an annealing."""
MERGED_SHARE = 0.12
MOST_MODULES = 1000
_UNIFORM_PROPOSALS = 0.1
_TABLE = 1 << 17


class Blocks(NamedTuple):
    """A partition with the counts that its description length depends on."""

    labels: Labels
    sizes: Integers
    links: Integers
    """Edges between each two modules, and on the diagonal inside each."""
    log_factorials: Floats


def minimise_description(network: Network, seed: int) -> Iterator[tuple[int, Labels]]:
    """Anneal at each number of modules, from too many down to one, merging the cheapest pairs in between.

    A first descent takes long strides, and a second goes one by one around its best. After each annealing,
    yields how many moves have been proposed and the best labels so far.
    """
    rng = np.random.default_rng(seed)
    found: list[tuple[float, Labels]] = []

    def descend(labels: Labels, fewest: int, share: float) -> Iterator[tuple[int, Labels]]:
        while True:
            blocks = make_blocks(network, labels)
            anneal(network.graph, blocks, TEMPERATURES, next_seed(rng))
            labels = by_size(blocks.labels)
            length = evaluate(network, labels[None], [OBJECTIVES["description_length"]], "sum")[0, 0]
            found.append((length, labels))
            yield len(found) * len(TEMPERATURES) * network.n_linked, min(found, key=itemgetter(0))[1]
            if labels.max() < fewest:
                return
            labels = _merge_cheapest(make_blocks(network, labels), max(1, int(share * (labels.max() + 1))))

    # With more modules than this, their table of links alone costs more bits than the edges do.
    most = min(network.n_linked, math.ceil(1.5 * math.sqrt(network.n_edges)), MOST_MODULES)
    yield from descend(by_size(rng.integers(most, size=network.n_linked)), 1, MERGED_SHARE)
    best = min(range(len(found)), key=lambda stride: found[stride][0])
    before, after = found[max(best - 1, 0)][1], found[min(best + 1, len(found) - 1)][1]
    yield from descend(before, int(after.max()) + 1, 0.0)


def _merge_cheapest(blocks: Blocks, merges: int) -> Labels:
    """Merge so many separate pairs of modules, choosing those that lengthen the description least."""
    costs = merge_costs(blocks)
    target = np.arange(len(costs))
    for _ in range(merges):
        pair = list(np.unravel_index(costs.argmin(), costs.shape))
        target[pair[1]] = pair[0]
        costs[pair], costs[:, pair] = np.inf, np.inf
    return by_size(target[blocks.labels])


def make_blocks(network: Network, labels: Labels) -> Blocks:
    count = int(labels.max()) + 1
    links = np.zeros((count, count), np.int64)
    np.add.at(links, (labels[network.sources], labels[network.targets]), 1)
    links += links.T - np.diag(links.diagonal())
    log_factorials = np.concatenate([[0.0], np.log(np.arange(1, min(network.n_linked**2, _TABLE))).cumsum()])
    return Blocks(labels.copy(), np.bincount(labels), links, log_factorials)


@kernel
def anneal(graph: Graph, blocks: Blocks, temperatures: Floats, seed: int) -> float:
    """Metropolis moves that empty no module, a sweep at each temperature. Returns the change in nats."""
    indptr, indices, _, _ = graph
    labels, sizes, links, table = blocks
    n_nodes, count = len(labels), len(sizes)
    state = seeded(seed)
    neighbours = np.zeros(count, np.int64)
    total = 0.0
    for temperature in temperatures:
        for node in range(n_nodes):
            old = labels[node]
            if uniform(state) < _UNIFORM_PROPOSALS:
                new = np.int32(below(state, count))
            else:
                new = labels[indices[indptr[node] + below(state, indptr[node + 1] - indptr[node])]]
            if new == old or sizes[old] == 1:
                continue
            neighbours[:] = 0
            for entry in range(indptr[node], indptr[node + 1]):
                neighbours[labels[indices[entry]]] += 1
            change = _data_change(sizes, links, table, neighbours, old, new)
            if change <= 0 or uniform(state) < math.exp(-change / temperature):
                for module, step in ((old, -1), (new, 1)):
                    sizes[module] += step
                    for other in range(count):
                        links[module, other] += step * neighbours[other]
                        links[other, module] = links[module, other]
                labels[node] = new
                total += change
    return total


@kernel
def merge_costs(blocks: Blocks) -> Floats:
    """What merging each pair of modules adds to the cost of the edges, above the diagonal; else infinite."""
    _, sizes, links, table = blocks
    count = len(sizes)
    now = np.empty((count, count))
    for one in range(count):
        for other in range(count):
            pairs = sizes[one] * (sizes[one] - 1) // 2 if one == other else sizes[one] * sizes[other]
            now[one, other] = _ways(table, pairs, links[one, other])
    totals = now.sum(axis=1)
    costs = np.full((count, count), np.inf)
    for one in range(count):
        for other in range(one + 1, count):
            size, inner = sizes[one] + sizes[other], links[one, one] + links[other, other] + links[one, other]
            cost = _ways(table, size * (size - 1) // 2, inner)
            for third in range(count):
                if third != one and third != other:
                    cost += _ways(table, size * sizes[third], links[one, third] + links[other, third])
            costs[one, other] = cost - totals[one] - totals[other] + now[one, other]
    return costs


@subroutine
def _data_change(
    sizes: Integers, links: Integers, table: Floats, neighbours: Integers, old: np.int32, new: np.int32
) -> float:
    """What moving a node, which has so many `neighbours` in each module, adds to the cost of the edges."""
    left, joined = sizes[old] - 1, sizes[new] + 1
    change = _ways(table, left * (left - 1) // 2, links[old, old] - neighbours[old])
    change -= _ways(table, (left + 1) * left // 2, links[old, old])
    change += _ways(table, joined * (joined - 1) // 2, links[new, new] + neighbours[new])
    change -= _ways(table, (joined - 1) * (joined - 2) // 2, links[new, new])
    change += _ways(table, left * joined, links[old, new] + neighbours[old] - neighbours[new])
    change -= _ways(table, (left + 1) * (joined - 1), links[old, new])
    for other in range(len(sizes)):
        if other != old and other != new:
            size, moved = sizes[other], neighbours[other]
            change += _ways(table, left * size, links[old, other] - moved)
            change -= _ways(table, (left + 1) * size, links[old, other])
            change += _ways(table, joined * size, links[new, other] + moved)
            change -= _ways(table, (joined - 1) * size, links[new, other])
    return change


@subroutine
def _ways(table: Floats, pairs: int, edges: int) -> float:
    """log C(pairs, edges)."""
    if edges == 0:
        return 0.0
    if pairs < len(table):
        return table[pairs] - table[edges] - table[pairs - edges]
    return math.lgamma(pairs + 1) - math.lgamma(edges + 1) - math.lgamma(pairs - edges + 1)
