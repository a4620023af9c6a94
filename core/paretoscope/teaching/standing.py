"""Where each member of a population stands in NSGA-II's ordering."""

from dataclasses import dataclass

import numpy as np

from paretoscope.arrays import Floats, Integers
from paretoscope.objectives.table import signs
from paretoscope.search import pareto
from paretoscope.search.solution import Snapshot, Solution, values_of


@dataclass(frozen=True, eq=False)
class Standings:
    """The distinct points of one generation of a run on two objectives. The front has rank 0."""

    members: tuple[Solution, ...]
    values: Floats
    direction: Floats
    ranks: Integers
    crowding: Floats

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Standings":
        values, rows = np.unique(values_of(snapshot.population).round(9), axis=0, return_index=True)
        direction = signs(snapshot.settings.objectives)
        ranks = pareto.ranks(values * direction)
        members = tuple(snapshot.population[row] for row in rows)
        return cls(members, values, direction, ranks, pareto.crowding(values * direction, ranks))

    def place_of(self, solution: Solution | None) -> int | None:
        if solution is None:
            return None
        same = np.flatnonzero((self.values == solution.values.round(9)).all(axis=1))
        return int(same[0]) if len(same) else None

    def beaten_by(self, place: int) -> int:
        """How many points dominate this one."""
        costs = self.values * self.direction
        return int(pareto.dominates(-costs[place], -costs).sum())

    def beats(self, place: int) -> int:
        costs = self.values * self.direction
        return int(pareto.dominates(costs[place], costs).sum())

    def neighbours(self, place: int) -> Floats | None:
        """The values of the points on either side in the same rank; None for the ends of a rank."""
        peers = np.flatnonzero(self.ranks == self.ranks[place]).tolist()
        at = peers.index(place)
        return self.values[[peers[at - 1], peers[at + 1]]] if 0 < at < len(peers) - 1 else None

    def example(self) -> int:
        """A point with the most to show: neighbours on both sides, and points both better and worse."""
        return max(
            range(len(self.members)),
            key=lambda place: (
                bool(np.isfinite(self.crowding[place])),
                min(self.beats(place), self.beaten_by(place), 2),
                self.crowding[place],
            ),
        )
