"""Random networks that share with a given one whatever makes it look modular for free."""

from dataclasses import replace

import numpy as np

from paretoscope.arrays import Floats, Indices, Integers
from paretoscope.choosing import budgets
from paretoscope.network.graph import unit_mean
from paretoscope.network.network import Network
from paretoscope.runtime.jit import kernel, subroutine
from paretoscope.runtime.rng import below, next_seed, permutation, scramble, seeded

MOST_ROUNDS = 20
_LEAST_WORDS = 2**10
_BALANCING_ROUNDS = 6


class NullNetworks:
    """The random networks of one run, by number. The first few are kept, for the verdict uses them too."""

    def __init__(self, network: Network, seed: int) -> None:
        self.network, self.seed = network, seed
        self._kept: dict[int, Network] = {}

    def with_degrees(self, number: int) -> Network:
        seed = next_seed(np.random.default_rng([self.seed, 5, number]))
        null = self._kept.get(number) or null_network(self.network, "degrees", seed)
        if number < budgets.STUDIED_PROBES:
            self._kept[number] = null
        return null

    def release(self) -> None:
        self._kept = {}


def null_network(network: Network, model: str, seed: int) -> Network:
    """A random network of the same size ("gnm"), with the weights shuffled.

    Under "degrees" it has the same degrees, no more components, and about the same strengths.
    """
    rng = np.random.default_rng(seed)
    if model == "degrees":
        ends = _rewired(network, next_seed(rng))
        _reconnect(ends, network.n_linked, network.n_components, next_seed(rng))
    else:
        ends = _random_pairs(network.n_linked, network.n_edges, rng)
    keys = np.sort(ends[:, 0].astype(np.int64) << 32 | ends[:, 1])
    null = Network(network.ids[: ends.max() + 1], (keys >> 32).astype(np.int32), keys.astype(np.int32))
    if network.weights is None:
        return null
    if model == "gnm" or not len(network.graph.weights):
        return replace(null, weights=rng.permutation(network.weights))
    return replace(null, weights=_deal_weights(network, null, network.weights, rng))


def _rewired(network: Network, seed: int) -> Indices:
    """A row of two ends for each edge, after swaps that keep the degrees."""
    ends, n_nodes = np.column_stack([network.sources, network.targets]).astype(np.uint32), network.n_linked
    # A swap needs two free pairs. Where those are the fewer, swapping them does the same and seldom fails.
    dense = network.graph.density > 1 / 2
    ends = _other_pairs(ends, n_nodes) if dense else ends
    # One round replaces nearly every edge of a sparse network; a small one can afford many.
    free = min(budgets.MOST_SWAPS_AN_EDGE * len(ends), budgets.FREE_SWAPS)
    _swap_edges(ends, n_nodes, max(int(budgets.SWAPPED_SHARE * len(ends)), free), seed)
    return _other_pairs(ends, n_nodes) if dense else ends


def _other_pairs(ends: Indices, n_nodes: int) -> Indices:
    free = ~np.tri(n_nodes, dtype=bool)
    free[ends[:, 0], ends[:, 1]] = False
    return np.ascontiguousarray(np.argwhere(free), np.uint32)


def _deal_weights(network: Network, null: Network, weights: Floats, rng: np.random.Generator) -> Floats:
    """The same weights, placed so that strong nodes stay strong.

    A plain shuffle would hang a hub's heavy edges on weak nodes, and so build tight little groups.
    """
    even, degrees = unit_mean(weights), np.diff(network.graph.indptr).astype(float)
    if _adjacent_correlation(network, np.log(even), degrees) < budgets.LEAST_WEIGHT_CORRELATION:
        return rng.permutation(weights)  # Then a strong node is only one that drew a heavy edge.
    _balance(network.sources, network.targets, even, degrees)
    rng.shuffle(even)
    _balance(null.sources, null.targets, even, network.graph.strengths)
    dealt = np.empty(len(weights))
    dealt[even.argsort()] = np.sort(weights)
    return dealt


def _adjacent_correlation(network: Network, values: Floats, degrees: Floats) -> float:
    """Between the values on two edges that share a node."""
    ends, scores = np.concatenate([network.sources, network.targets]), (values - values.mean()) / values.std()
    sums, squares = (np.bincount(ends, np.tile(each, 2)) for each in (scores, scores**2))
    return float(((sums**2 - squares) / np.maximum(degrees - 1, 1)).sum() / degrees.sum())


@kernel
def _balance(sources: Integers, targets: Integers, weights: Floats, wanted: Floats) -> None:
    """Scale the weights in place, by a factor for each node, towards the wanted strengths."""
    for _ in range(_BALANCING_ROUNDS):
        factors = np.zeros(len(wanted))
        for edge in range(len(weights)):
            factors[sources[edge]] += weights[edge]
            factors[targets[edge]] += weights[edge]
        for node in range(len(wanted)):
            factors[node] = np.sqrt(wanted[node] / factors[node])
        for edge in range(len(weights)):
            weights[edge] *= factors[sources[edge]] * factors[targets[edge]]


def _random_pairs(n_nodes: int, n_edges: int, rng: np.random.Generator) -> Indices:
    """Both ends of each edge of G(n, m), numbered without the nodes that it leaves isolated."""
    pairs = rng.choice(n_nodes * (n_nodes - 1) // 2, n_edges, replace=False)
    larger = ((1 + np.sqrt(1 + 8 * pairs)) // 2).astype(np.int64)
    ends = np.column_stack([pairs - larger * (larger - 1) // 2, larger])
    return np.unique(ends, return_inverse=True)[1].astype(np.uint32)


@subroutine
def _bits_of(one: int, other: int, n_nodes: int, n_words: int) -> tuple[np.uint64, np.uint64]:
    """A word and a mask: the pair's own bit if there is one for every pair, else three of a Bloom filter."""
    pair = np.uint64(min(one, other)) * np.uint64(n_nodes) + np.uint64(max(one, other))
    bit, six, last = np.uint64(1), np.uint64(6), np.uint64(63)
    if n_nodes * n_nodes <= 64 * n_words:
        return pair >> six, bit << (pair & last)
    key = scramble(pair)
    mask = bit << (key & last) | bit << (key >> six & last) | bit << (key >> six >> six & last)
    return key >> np.uint64(32) & np.uint64(n_words - 1), mask


@kernel
def _swap_edges(ends: Indices, n_nodes: int, wanted: int, seed: int) -> None:
    """Turn pairs of edges ab, cd into ad, cb in place, never making a loop or a repeat.

    Each round shuffles the edges and offers each a swap with the next, until `wanted` swaps are made. Bits
    mark the pairs that are taken, because they fit the cache. A shared bit at worst refuses a good swap.
    """
    state, n_words, swaps = seeded(seed), _LEAST_WORDS, 0
    while n_words < len(ends) / 2:
        n_words *= 2
    for _ in range(MOST_ROUNDS):
        taken = np.zeros(n_words, np.uint64)
        for edge in range(len(ends)):
            a, b, other = ends[edge, 0], ends[edge, 1], below(state, edge + 1)
            ends[edge, 0], ends[edge, 1] = ends[other, 0], ends[other, 1]
            ends[other, 0], ends[other, 1] = a, b
            word, mask = _bits_of(a, b, n_nodes, n_words)
            taken[word] |= mask
        for edge in range(len(ends) - 1):
            side = below(state, 2)
            a, b, c, d = ends[edge, 0], ends[edge, 1], ends[edge + 1, 1 - side], ends[edge + 1, side]
            word, mask = _bits_of(a, d, n_nodes, n_words)
            other_word, other_mask = _bits_of(c, b, n_nodes, n_words)
            if a == d or c == b or taken[word] & mask == mask or taken[other_word] & other_mask == other_mask:
                continue
            taken[word] |= mask
            taken[other_word] |= other_mask
            if n_nodes * n_nodes <= 64 * n_words:  # Only a bit that is not shared can be cleared.
                for word, mask in (_bits_of(a, b, n_nodes, n_words), _bits_of(c, d, n_nodes, n_words)):
                    taken[word] ^= mask
            ends[edge, 0], ends[edge, 1] = min(a, d), max(a, d)
            ends[edge + 1, 0], ends[edge + 1, 1] = min(c, b), max(c, b)
            swaps += 1
        if swaps >= wanted:
            return


@subroutine
def _root(parents: Indices, node: np.uint32) -> np.uint32:
    while parents[node] != node:
        parents[node] = parents[parents[node]]
        node = parents[node]
    return node


@kernel
def _reconnect(ends: Indices, n_nodes: int, wanted: int, seed: int) -> None:
    """Swap edges in place until at most `wanted` components are left.

    Swapping an edge on a cycle of one component with any edge of another makes the two one.
    """
    state, sources, targets = seeded(seed), ends[:, 0], ends[:, 1]
    parents = np.arange(n_nodes).astype(np.uint32)
    order, on_cycle = permutation(state, len(sources)), np.zeros(len(sources), np.bool_)
    components = n_nodes
    for edge in order:
        one, other = _root(parents, sources[edge]), _root(parents, targets[edge])
        parents[max(one, other)], on_cycle[edge] = min(one, other), one == other
        components -= one != other
        if components <= wanted:
            return
    cycles, main, spare = np.zeros(n_nodes, np.uint32), np.uint32(0), 0
    for edge in order:
        cycles[_root(parents, sources[edge])] += on_cycle[edge]
    for node in range(n_nodes):
        main = np.uint32(node) if cycles[node] > cycles[main] else main
    for cyclic in (True, False):  # Components with cycles go first, for the others need theirs.
        for edge in order:
            root = _root(parents, sources[edge])
            if on_cycle[edge] or root == main or (cyclic and not cycles[root]):
                continue
            while not (on_cycle[order[spare]] and _root(parents, sources[order[spare]]) == main):
                spare = (spare + 1) % len(order)
            cut = order[spare]
            a, b, c, d = sources[cut], targets[cut], sources[edge], targets[edge]
            if below(state, 2):
                c, d = d, c
            sources[cut], targets[cut], sources[edge], targets[edge] = (
                min(a, c),
                max(a, c),
                min(b, d),
                max(b, d),
            )
            parents[root], on_cycle[cut] = main, False
            components -= 1
            if components <= wanted:
                return
