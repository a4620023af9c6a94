"""The frozen values that a search hands out."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from paretoscope.arrays import Floats, Integers, Labels
from paretoscope.network.network import Network, Partition
from paretoscope.objectives.table import evaluate, signs
from paretoscope.partitions.numbering import by_size, renumber
from paretoscope.search import pareto
from paretoscope.settings import Settings


@dataclass(frozen=True, eq=False, repr=False)
class Solution:
    """A partition with its place among the objectives."""

    network: Network
    labels: Labels
    """Over the linked nodes, largest community first."""
    values: Floats
    """The run's objectives, in their order and their own direction."""
    id: int
    """The same for equal partitions, in any generation or run."""

    def __repr__(self) -> str:
        return f"<Solution: {self.n_communities:,} communities, values {self.values.round(4).tolist()}>"

    @cached_property
    def n_communities(self) -> int:
        """Isolated nodes not counted."""
        return int(self.labels.max()) + 1

    @cached_property
    def stranded_share(self) -> float:
        """Of the linked nodes, those that are alone in their community or have one fellow."""
        sizes = np.bincount(self.labels)
        return float(sizes[sizes <= 2].sum() / len(self.labels))

    @cached_property
    def partition(self) -> Partition:
        return self.network.partition(self.labels)


def make_solution(network: Network, labels: Integers, settings: Settings) -> Solution:
    """Place any labelling of the linked nodes on a run's axes."""
    rows = by_size(labels)[None]
    values = evaluate(network, rows, settings.objectives, settings.combine)
    return Solution(network, rows[0], values[0], int(renumber(rows)[0]))


def values_of(solutions: Sequence[Solution]) -> Floats:
    """A row of objective values for each solution."""
    return np.array([solution.values for solution in solutions])


@dataclass(frozen=True, eq=False, repr=False)
class Snapshot:
    """One generation. Equal partitions are one object, and the same as in the generation before."""

    generation: int
    """0 is the random start."""
    population: tuple[Solution, ...]
    front: tuple[Solution, ...]
    """The distinct non-dominated members, best in the first objective first."""
    settings: Settings
    reference: Floats
    """The corner for the hypervolume: just beyond the worst values of generation 0."""
    evaluations: int
    """Individuals made so far."""
    finished: bool
    """The budget is spent, or the front has settled."""

    def __repr__(self) -> str:
        return f"<Snapshot of generation {self.generation}: {len(self.front)} points on the front>"

    @cached_property
    def hypervolume(self) -> float:
        direction = signs(self.settings.objectives)
        return pareto.hypervolume(values_of(self.front) * direction, self.reference * direction)
