"""Random networks like a given one, and their fronts."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from paretoscope.arrays import Floats, Indices
from paretoscope.choosing import budgets
from paretoscope.network.network import Network
from paretoscope.runtime.jit import kernel, subroutine
from paretoscope.runtime.rng import below, next_seed, scramble, seeded
from paretoscope.runtime.threads import parallel_map
from paretoscope.search.loop import search
from paretoscope.search.solution import Snapshot, values_of
from paretoscope.settings import Settings

NullFronts = tuple[Floats, ...]
"""For each null network, a row of objective values for each point of its front."""

MOST_ROUNDS = 20


def null_network(network: Network, model: str, seed: int) -> Network:
    """A random network with the same "degrees", or only the same size ("gnm"). Weights are shuffled."""
    rng = np.random.default_rng(seed)
    if model == "degrees":
        ends = np.array([network.sources, network.targets], np.uint32)
        # One round replaces nearly every edge of a sparse network; a small one can afford many.
        wanted = max(
            int(budgets.SWAPPED_SHARE * network.n_edges),
            min(budgets.MOST_SWAPS_AN_EDGE * network.n_edges, budgets.FREE_SWAPS),
        )
        _swap_edges(ends[0], ends[1], wanted, next_seed(rng))
    else:
        ends = _random_pairs(network.n_linked, network.n_edges, rng)
    n_nodes = int(ends[1].max()) + 1
    sources, targets = np.divmod(np.sort(ends[0].astype(np.int64) * n_nodes + ends[1]), n_nodes)
    return Network(
        network.ids[:n_nodes],
        sources.astype(np.int32),
        targets.astype(np.int32),
        None if network.weights is None else rng.permutation(network.weights),
    )


def null_search(network: Network, settings: Settings) -> Iterator[NullFronts]:
    """Search the null networks side by side, and yield their fronts after each generation."""
    count = budgets.NULL_FRONTS.fewest
    if settings.operators == "guided":
        # One repair comes close to what noise has to offer, so large networks get a short search.
        count = budgets.NULL_FRONTS.of(network.n_edges)
        children = budgets.NULL_CHILDREN.of(network.n_edges)
        population = min(children, budgets.NULL_POPULATION)
        settings = replace(settings, population=population, generations=children // population)
    count = settings.nulls or (1 if settings.null_model == "gnm" else count)

    def start(seed: int) -> Iterator[Snapshot]:
        return search(null_network(network, settings.null_model, seed), replace(settings, seed=seed))

    searches = parallel_map(
        start, np.random.default_rng([settings.seed, 1]).integers(2**53, size=count).tolist()
    )
    while True:
        snapshots = parallel_map(next, searches)
        yield tuple(values_of(snapshot.front) for snapshot in snapshots)
        if snapshots[0].finished:
            return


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
