"""The one NSGA-II loop."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, count
from typing import NamedTuple, Protocol

import numpy as np

from paretoscope.arrays import Floats, Integers, Labels
from paretoscope.errors import InputError
from paretoscope.network.network import Network
from paretoscope.objectives.table import evaluate, signs
from paretoscope.partitions.numbering import renumber
from paretoscope.runtime.rng import draw_seeds
from paretoscope.runtime.threads import parallel_map
from paretoscope.search import budgets, pareto
from paretoscope.search.guided import GuidedOperators
from paretoscope.search.locus import LocusOperators
from paretoscope.search.solution import Snapshot, Solution
from paretoscope.settings import Settings


class Operators(Protocol):
    """What a representation brings to the loop. `genes` are rows that only the operators can read."""

    population: int
    generations: int | None
    """None stops when the front settles."""
    patience: int
    """Generations without gain after which the front counts as settled."""
    front_room: int
    """How many times the population size the front may grow to before crowding thins it."""
    keeps_duplicates: bool
    batch: int
    """Individuals in one task for a thread."""
    first_batch: int
    """The same among the children of the random start."""

    def start(self, places: Floats, seeds: Integers) -> tuple[np.ndarray, Labels]:
        """Genes and labels of random individuals, whose `places` in the population run from 0 to 1."""

    def plan(
        self, genes: np.ndarray, costs: Floats, winners: Integers, rng: np.random.Generator
    ) -> np.ndarray:
        """A row that says how to make each child, given two tournament winners for each."""

    def breed(
        self, genes: np.ndarray, labels: list[Labels], plans: np.ndarray, seeds: Integers
    ) -> tuple[np.ndarray, Labels]:
        """Genes and labels of the planned children."""


class _Brood(NamedTuple):
    """Genes and labels stay rows of their batches: joining them would take as long as breeding them."""

    genes: list[np.ndarray]
    labels: list[Labels]
    values: Floats
    ids: Integers


def operators_for(network: Network, settings: Settings) -> Operators:
    if settings.operators == "guided":
        return GuidedOperators(network.graph, settings.objectives)
    return LocusOperators(network.graph)


def check_population(network: Network, size: int, searches: int = 1) -> None:
    """Refuse a population that this many searches side by side could not hold in memory."""
    most = budgets.MAX_POPULATION_LABELS // (network.n_linked * searches)
    if size > most:
        raise InputError(
            f"A population of {size:,} needs too much memory for {network.n_linked:,} nodes. "
            f"Choose {most:,} or fewer" + (", or fewer null networks." if searches > 2 else ".")
        )


def search(network: Network, settings: Settings) -> Iterator[Snapshot]:
    """Yield generations up to the one that finishes the run."""
    for snapshot in endless_search(network, settings):
        yield snapshot
        if snapshot.finished:
            return


def endless_search(network: Network, settings: Settings) -> Iterator[Snapshot]:
    """Yield generations for as long as the caller asks. Stopping at g equals a run with `generations=g`."""
    operators = operators_for(network, settings)
    size = settings.population or operators.population
    check_population(network, size)
    budget = operators.generations if settings.generations is None else settings.generations
    direction = signs(settings.objectives)
    rng = np.random.default_rng(settings.seed)
    # Once it has freed a block this large, glibc keeps a brood's memory for the next: new pages are slow.
    np.empty(budgets.REUSED_BYTES, np.uint8)
    settling = _Settling(operators.patience, budgets.SETTLING_GENERATIONS.of(network.n_edges))

    def make_brood(make: Callable[..., tuple[np.ndarray, Labels]], plans: np.ndarray, each: int) -> _Brood:
        seeds = draw_seeds(rng, size)

        def make_batch(first: int) -> _Brood:
            batch = slice(first, first + each)
            genes, labels = make(plans[batch], seeds[batch])
            ids = renumber(labels)
            values = evaluate(network, labels, settings.objectives, settings.combine)
            return _Brood(list(genes), list(labels), values, ids)

        genes, labels, values, ids = zip(*parallel_map(make_batch, range(0, size, each)), strict=True)
        return _Brood([*chain(*genes)], [*chain(*labels)], np.concatenate(values), np.concatenate(ids))

    brood = make_brood(operators.start, np.linspace(0, 1, size), operators.batch)
    reference = pareto.reference_point(brood.values * direction) * direction
    members: list[Solution] = []
    genes, values, ids = brood.genes[0][None], brood.values[:0], brood.ids[:0]
    finished = False
    for generation in count():
        values, ids = np.concatenate([values, brood.values]), np.concatenate([ids, brood.ids])
        kept, rank = _survivors(values * direction, ids, size, operators)
        genes, values, ids = genes.take(kept, axis=0, mode="clip"), values[kept], ids[kept]
        by_id, places = {member.id: member for member in members}, np.flatnonzero(kept >= len(members))
        keys = ids.tolist()
        for place, child in zip(places.tolist(), (kept[places] - len(members)).tolist(), strict=True):
            genes[place] = brood.genes[child]
            if keys[place] not in by_id:
                by_id[keys[place]] = _solution(network, brood, child)
        members = [by_id[key] for key in keys]
        del brood.genes[:], brood.labels[:]  # The next brood takes their memory.
        costs = values * direction
        front = _distinct_front(costs, ids, rank)
        finished = finished or (settling.settled(costs[front]) if budget is None else generation >= budget)
        yield Snapshot(
            generation,
            tuple(members),
            tuple([members[row] for row in front.tolist()]),
            settings,
            reference,
            evaluations=size * (generation + 1),
            finished=finished,
        )
        # Members stand best first, so the lower of two random places wins a binary tournament.
        winners = rng.integers(len(members), size=(2, size, 2)).min(axis=0)
        breed = partial(operators.breed, genes, [member.labels for member in members])
        plans = operators.plan(genes, costs, winners, rng)
        brood = make_brood(breed, plans, operators.batch if generation else operators.first_batch)


def _solution(network: Network, brood: _Brood, row: int) -> Solution:
    # Copies, so that a survivor does not keep its whole brood in memory.
    return Solution(network, brood.labels[row].copy(), brood.values[row].copy(), int(brood.ids[row]))


def _survivors(costs: Floats, ids: Integers, size: int, operators: Operators) -> tuple[Integers, Integers]:
    """The surviving rows, best first by rank and then by crowding, and their ranks."""
    rows = np.arange(len(ids))
    if not operators.keeps_duplicates:
        rows = np.sort(np.unique(ids, return_index=True)[1])
    rank = pareto.ranks(costs[rows].round(10))  # Sums in another order must not break a tie.
    order = np.lexsort((-pareto.crowding(costs[rows], rank), rank))
    order = order[: max(size, min(np.count_nonzero(rank == 0), operators.front_room * size))]
    return rows[order], rank[order]


def _distinct_front(costs: Floats, ids: Integers, rank: Integers) -> Integers:
    rows = np.unique(ids[: np.count_nonzero(rank == 0)], return_index=True)[1]
    return rows[np.argsort(costs[rows, 0], kind="stable")]


class _Settling:
    """Tells when the front has stopped gaining hypervolume."""

    def __init__(self, patience: int, most: int) -> None:
        self._patience, self._most = patience, patience + most
        self._fronts: list[Floats] = []

    def settled(self, front: Floats) -> bool:
        self._fronts.append(front)
        if len(self._fronts) <= self._patience + 1:
            return False
        earlier = self._fronts[-1 - self._patience]
        corner = pareto.reference_point(np.concatenate([earlier, front]))
        gained = pareto.hypervolume(front, corner) > (1 + budgets.SETTLED_GAIN) * pareto.hypervolume(
            earlier, corner
        )
        return not gained or len(self._fronts) > self._most
