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
        ends = np.array([network.sources, network.targets], np.uint32)
        # One round replaces nearly every edge of a sparse network; a small one can afford many.
        free = min(budgets.MOST_SWAPS_AN_EDGE * network.n_edges, budgets.FREE_SWAPS)
        _swap_edges(ends[0], ends[1], max(int(budgets.SWAPPED_SHARE * network.n_edges), free), next_seed(rng))
        _reconnect(ends[0], ends[1], network.n_linked, network.n_components, next_seed(rng))
    else:
        ends = _random_pairs(network.n_linked, network.n_edges, rng)
    keys = np.sort(ends[0].astype(np.int64) << 32 | ends[1])
    null = Network(network.ids[: ends[1].max() + 1], (keys >> 32).astype(np.int32), keys.astype(np.int32))
    if network.weights is None:
        return null
    if model == "gnm" or not len(network.graph.weights):
        return replace(null, weights=rng.permutation(network.weights))
    return replace(null, weights=_deal_weights(network, null, network.weights, rng))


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
    ends = np.unique([pairs - larger * (larger - 1) // 2, larger], return_inverse=True)[1]
    return ends.astype(np.uint32)


@subroutine
def _edge_key(one: int, other: int) -> np.uint64:
    return (np.uint64(min(one, other)) << np.uint64(32)) | np.uint64(max(one, other))


@subroutine
def _slot(table: np.ndarray, key: np.uint64) -> np.uint64:
    """Where a key is, or would go, in a hash table with linear probing."""
    mask = np.uint64(len(table) - 1)
    slot = scramble(key) & mask
    while table[slot] != key and table[slot] != 0:
        slot = (slot + np.uint64(1)) & mask
    return slot


@kernel
def _swap_edges(sources: Indices, targets: Indices, wanted: int, seed: int) -> None:
    """Turn pairs of edges ab, cd into ad, cb in place, never making a loop or a repeat.

    Each round offers every edge one swap. The rounds end once `wanted` swaps are made.
    """
    state = seeded(seed)
    n_edges = len(sources)
    room = 8
    while room < 4 * n_edges:
        room *= 2
    table, present = np.empty(room, np.uint64), np.empty(room, np.bool_)
    slots = np.empty(n_edges, np.uint32)
    swaps = 0
    for _ in range(MOST_ROUNDS):
        # Removed edges keep their slots until the next round, which leaves room for two new ones a swap.
        table[:], present[:] = 0, False
        for edge in range(n_edges):
            key = _edge_key(sources[edge], targets[edge])
            slots[edge] = _slot(table, key)
            table[slots[edge]], present[slots[edge]] = key, True
        for edge in range(n_edges):
            draw = below(state, 2 * n_edges)
            other = draw >> 1
            a, b = sources[edge], targets[edge]
            c, d = (sources[other], targets[other]) if draw & 1 else (targets[other], sources[other])
            first, second = _edge_key(a, d), _edge_key(c, b)
            first_slot = _slot(table, first)
            if a == d or c == b or present[first_slot] or present[_slot(table, second)]:
                continue
            present[slots[edge]] = present[slots[other]] = False
            table[first_slot] = first
            slots[edge], slots[other] = first_slot, _slot(table, second)
            table[slots[other]] = second
            present[slots[edge]] = present[slots[other]] = True
            sources[edge], targets[edge] = min(a, d), max(a, d)
            sources[other], targets[other] = min(c, b), max(c, b)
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
def _reconnect(sources: Indices, targets: Indices, n_nodes: int, wanted: int, seed: int) -> None:
    """Swap edges in place until at most `wanted` components are left.

    Swapping an edge on a cycle of one component with any edge of another makes the two one.
    """
    state = seeded(seed)
    parents = np.arange(n_nodes).astype(np.uint32)
    order, on_cycle = permutation(state, len(sources)), np.zeros(len(sources), np.bool_)
    components = n_nodes
    for edge in order:
        one, other = _root(parents, sources[edge]), _root(parents, targets[edge])
        parents[max(one, other)], on_cycle[edge] = min(one, other), one == other
        components -= one != other
        if components <= wanted:
            return
    cycles = np.zeros(n_nodes, np.uint32)
    for edge in order:
        cycles[_root(parents, sources[edge])] += on_cycle[edge]
    main, spare = np.uint32(cycles.argmax()), 0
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
