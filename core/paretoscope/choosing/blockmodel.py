"""A degree-corrected assortative block model: its fit to a partition, and Gibbs sampling of its labels.

Two nodes of community S are joined at the rate d(u) d(v) ω_S / 2m, and any other two at d(u) d(v) ω / 2m.
"""

import math
from typing import NamedTuple

import numpy as np

from paretoscope.arrays import Floats, Integers, Labels
from paretoscope.network.graph import Graph
from paretoscope.runtime.jit import inlined, kernel, subroutine
from paretoscope.runtime.rng import below, seeded, uniform

CANDIDATES = 4
"""Communities remembered for each node, so that memory does not grow with their number."""

_STEPS_PER_NAT = 64
_ODDS = np.append(np.exp(-np.arange(12 * _STEPS_PER_NAT) / _STEPS_PER_NAT), 0)  # A table beats `exp` here.
_BORROWED_VOLUME = 30.0
_NEIGHBOUR_PAIRS = 12_000
_SURE = 0.998
_SURE_NODES_REST = 3


class Costs(NamedTuple):
    """What the fit weighs against what."""

    evidence: float
    """How many independent edges one unit of weight is worth."""
    fullness: float
    """The weight of the reward for nearly full communities."""
    entropy: float
    """The share of the labels' entropy that is charged."""
    community: float
    """Nats for each community."""


class Blocks(NamedTuple):
    """All that the model needs to know of each community."""

    sizes: Floats
    volumes: Floats
    inners: Floats
    """Inner weight, counted from both ends."""

    @property
    def modularity(self) -> float:
        _, total, cut, between, _ = _totals(self)
        return between / total**2 - cut / total


class Votes(NamedTuple):
    """For each node, its likeliest communities and the probability that each has gathered."""

    labels: Labels
    masses: Floats
    visits: Floats

    @property
    def likeliest(self) -> Labels:
        return self.labels[np.arange(len(self.visits)), self.masses.argmax(axis=1)]

    def chance_of(self, labels: Labels) -> Floats:
        """For each node, that it is where these labels put it."""
        return np.minimum((self.masses * (self.labels == labels[:, None])).sum(axis=1) / self.visits, 1)


def no_votes(n_nodes: int) -> Votes:
    shape = n_nodes, CANDIDATES
    return Votes(np.full(shape, -1, np.int32), np.zeros(shape), np.zeros(n_nodes))


@kernel
def count_blocks(graph: Graph, labels: Labels) -> Blocks:
    """Sum up each community."""
    indptr, indices, weights, strengths = graph
    count = 0
    for label in labels:
        count = max(count, label + 1)
    sizes, volumes, inners = np.zeros(count), np.zeros(count), np.zeros(count)
    for node in range(len(labels)):
        label = labels[node]
        inside = 0.0
        for entry in range(indptr[node], indptr[node + 1]):
            inside += (labels[indices[entry]] == label) * (weights[entry] if len(weights) else 1.0)
        inners[label] += inside
        sizes[label] += 1
        volumes[label] += strengths[node]
    return Blocks(sizes, volumes, inners)


@subroutine
def _likelihood(ends: float, volume_pairs: float, node_pairs: float, total: float, costs: Costs) -> float:
    """The log-likelihood of some edges at a rate of their own. Ends and pairs count both directions."""
    if min(ends, volume_pairs) < 1e-6 or node_pairs == 0:
        return 0.0
    poisson = ends / 2 * math.log(ends * total / volume_pairs)
    # A pair has at most one edge, so a nearly full block is likelier than Poisson counts make it.
    density = min(ends / node_pairs, 1 - 1e-9)
    fullness = node_pairs / 2 * (density + (1 - density) * math.log(1 - density))
    return costs.evidence * poisson + costs.fullness * fullness


@subroutine
def _pairs_within(size: float, volume: float) -> float:
    """Pairs of volume inside a community, less those of a node with itself, which no edge can join."""
    return volume * volume * (size - 1) / size


@subroutine
def _block_term(size: float, volume: float, inner: float, total: float, costs: Costs) -> float:
    if size == 0:
        return 0.0
    likelihood = _likelihood(inner, _pairs_within(size, volume), size * (size - 1), total, costs)
    return likelihood + costs.entropy * size * math.log(size) - costs.community


@kernel
def _totals(blocks: Blocks) -> tuple[float, float, float, float, float]:
    """All nodes and volume; then, between communities, edge ends, pairs of volume and pairs of nodes."""
    n_nodes = total = inner = volume_squares = size_squares = 0.0
    for block in range(len(blocks.sizes)):
        n_nodes += blocks.sizes[block]
        total += blocks.volumes[block]
        inner += blocks.inners[block]
        volume_squares += blocks.volumes[block] ** 2
        size_squares += blocks.sizes[block] ** 2
    return n_nodes, total, max(total - inner, 0.0), total**2 - volume_squares, n_nodes**2 - size_squares


@kernel
def fit(blocks: Blocks, costs: Costs) -> float:
    """The penalised log-likelihood in nats, above that of no communities."""
    n_nodes, total, cut, between, apart = _totals(blocks)
    nats = _likelihood(cut, between, apart, total, costs) - _block_term(n_nodes, total, total, total, costs)
    for block in range(len(blocks.sizes)):
        nats += _block_term(blocks.sizes[block], blocks.volumes[block], blocks.inners[block], total, costs)
    return nats


@kernel
def best_merges(between_blocks: Graph, blocks: Blocks, costs: Costs) -> tuple[Integers, Floats]:
    """For each community, its best partner for a merge (or itself), and the edge ends between them."""
    indptr, indices, weights, _ = between_blocks
    sizes, volumes, inners = blocks
    _, total, cut, between, apart = _totals(blocks)
    outside = _likelihood(cut, between, apart, total, costs)
    terms = np.empty(len(sizes))
    for block in range(len(sizes)):
        terms[block] = _block_term(sizes[block], volumes[block], inners[block], total, costs)
    partners, joining, gains = np.arange(len(sizes)), np.zeros(len(sizes)), np.zeros(len(sizes))
    for one in range(len(sizes)):
        for entry in range(indptr[one], indptr[one + 1]):
            other, ends = indices[entry], 2 * weights[entry]
            pairs = 2 * volumes[one] * volumes[other]
            if other < one or ends * between < cut * pairs:  # Or linked less than the average two.
                continue
            size, volume = sizes[one] + sizes[other], volumes[one] + volumes[other]
            gain = _block_term(size, volume, inners[one] + inners[other] + ends, total, costs)
            gain += _likelihood(
                cut - ends, between - pairs, apart - 2 * sizes[one] * sizes[other], total, costs
            )
            gain -= outside + terms[one] + terms[other]
            for side in (np.int64(one), np.int64(other)):
                if gain > gains[side]:
                    partners[side], joining[side], gains[side] = one + other - side, ends, gain
    return partners, joining


@kernel
def sample(
    graph: Graph, labels: Labels, blocks: Blocks, evidence: float, sweeps: int, votes: Votes, seed: int
) -> float:
    """Draw each node's community again and again, in place, with the rates fitted anew for each sweep.

    Adds each draw's probabilities to `votes`, unless that is empty. Returns the doubt: the mean chance that a
    node is not in its likeliest community.
    """
    indptr, indices, weights, strengths = graph
    sizes, volumes, inners = blocks
    state = seeded(seed)
    count = len(sizes)
    links, linked, odds = np.zeros(count), np.empty(count + 1, np.uint32), np.empty(count)
    pull, push, prior = np.zeros(count), np.zeros(count), np.zeros(count)
    resting = np.zeros(len(labels), np.uint8)
    doubt = 0.0
    for sweep in range(sweeps):
        n_nodes, total, cut, between, _ = _totals(blocks)
        outer_rate = (cut + 1) * total / (between + total)
        mean_push = 0.0
        for block in range(count):
            if sizes[block] > 0:
                # A tiny community would fit its own few edges too well, so it borrows from the rest.
                loyalty = (inners[block] + _BORROWED_VOLUME * (1 - cut / total)) / (
                    volumes[block] + _BORROWED_VOLUME
                )
                pairs = _pairs_within(max(sizes[block], 2.0), volumes[block])
                rate = max(loyalty * volumes[block] * total / pairs, outer_rate)
                pull[block] = evidence * math.log(rate / outer_rate)
                push[block] = evidence * (rate - outer_rate) / total
                prior[block] = math.log(sizes[block])
                mean_push += push[block] * volumes[block] * sizes[block] / n_nodes
        for node in range(len(labels)):
            if resting[node]:
                resting[node] -= 1
                continue
            own, strength = np.uint32(labels[node]), strengths[node]
            linked[0], links[own], found = own, 1e-30, 1
            for entry in range(indptr[node], indptr[node + 1]):
                label = np.uint32(labels[indices[entry]])
                linked[np.uint32(found)] = label
                found += links[label] == 0
                links[label] += weights[entry] if len(weights) else 1.0
            sizes[own] -= 1
            volumes[own] -= strength
            inners[own] -= 2 * links[own]
            top = -np.inf
            for place in range(found):
                label = linked[place]
                crowding = strength * volumes[label] * push[label]
                odds[place] = links[label] * pull[label] - crowding + prior[label]
                top = odds[place] if odds[place] > top else top
            whole = 0.0
            for place in range(found):
                steps = (top - odds[place]) * _STEPS_PER_NAT + 0.5
                odds[place] = _ODDS[np.uint32(steps if steps < len(_ODDS) else len(_ODDS) - 1.0)]
                whole += odds[place]
            draw, chosen = uniform(state) * whole, 0
            for place in range(found - 1):
                draw -= odds[place]
                chosen += draw >= 0
            label = linked[chosen]
            labels[node] = label
            sizes[label] += 1
            volumes[label] += strength
            inners[label] += 2 * links[label]
            for place in range(found):
                links[linked[place]] = 0
            doubt += 1 - 1 / whole
            rest = _SURE_NODES_REST * (odds[chosen] > _SURE * whole)
            resting[node] = rest
            if len(votes.visits):
                stands_for = 1 + min(rest, sweeps - 1 - sweep)
                unlinked = n_nodes
                for place in range(found):
                    unlinked -= sizes[linked[place]]
                # A node of few edges may well belong to a community in which it has no neighbour.
                whole += unlinked * math.exp(min(-strength * mean_push - top, 30.0))
                votes.visits[node] += stands_for
                for place in range(found):
                    if odds[place] > 0.01:
                        _vote(votes, node, linked[place], stands_for * odds[place] / whole)
    return doubt / (sweeps * len(labels))


@inlined
def _vote(votes: Votes, node: int, label: int, mass: float) -> None:
    """Add to a candidate. A new one takes the place of the weakest."""
    weakest = 0
    for slot in range(CANDIDATES):
        if votes.labels[node, slot] == label:
            votes.masses[node, slot] += mass
            return
        if votes.masses[node, slot] < votes.masses[node, weakest]:
            weakest = slot
    votes.labels[node, weakest], votes.masses[node, weakest] = label, mass


@kernel
def clustering(graph: Graph, labels: Labels, blocks: Blocks, seed: int) -> tuple[float, float]:
    """The mean clustering coefficient, and its excess over the model's, from sampled neighbour pairs."""
    indptr, indices, _, strengths = graph
    state = seeded(seed)
    _, _, cut, between, _ = _totals(blocks)
    closed = modelled = pairs = 0.0
    for _ in range(_NEIGHBOUR_PAIRS):
        node = below(state, len(labels))
        degree = indptr[node + 1] - indptr[node]
        one, other = (
            indices[indptr[node] + below(state, degree)],
            indices[indptr[node] + below(state, degree)],
        )
        if one == other:
            continue
        label = labels[one]
        if labels[other] == label:
            rate = blocks.inners[label] / _pairs_within(blocks.sizes[label], blocks.volumes[label])
        else:
            rate = cut / between
        pairs += 1
        modelled += min(strengths[one] * strengths[other] * rate, 1.0)
        if indptr[one + 1] - indptr[one] > indptr[other + 1] - indptr[other]:
            one, other = other, one
        for entry in range(indptr[one], indptr[one + 1]):
            closed += indices[entry] == other
    return closed / max(pairs, 1.0), max(closed - modelled, 0.0) / max(pairs, 1.0)
