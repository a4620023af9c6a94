"""Choosing one point of a front. A pick runs no search."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from paretoscope.arrays import Floats
from paretoscope.choosing import budgets
from paretoscope.objectives.table import OBJECTIVES, evaluate, signs
from paretoscope.search.solution import Solution, values_of
from paretoscope.settings import Settings

PICKS = {"recommended": "Recommended", "max-min": "Max-Min", "max-modularity": "Highest modularity"}


@dataclass(frozen=True, eq=False)
class MaxMin:
    """The front point farthest from the null fronts, and why."""

    solution: Solution
    distances: Floats
    """For each front point, how far its nearest null point is."""
    nearest: Floats
    """For each front point, the objective values of that null point."""
    wins: Floats
    """For each front point, the share of the null networks against which it is the farthest."""
    beats_chance: NDArray[np.bool_]
    """For each front point, whether it is better than every null point in some objective."""
    place: int
    """Of the chosen point, in the front."""
    unsigned: bool
    """It was chosen by the first release, whose scaled distance counted for every point."""

    @property
    def distance(self) -> float:
        """The winning distance."""
        return float(self.distances[self.place])

    @property
    def nearest_null(self) -> Floats:
        """The null point to which the winning distance is measured."""
        return self.nearest[self.place]

    @property
    def worse_than_chance(self) -> bool:
        """Whether a random network has a partition at least as good as the chosen one, in every objective."""
        return not self.beats_chance[self.place]


def max_min(
    front: Sequence[Solution], null_fronts: Sequence[Floats], settings: Settings, unsigned: bool = False
) -> MaxMin:
    """The front point farthest from its nearest point on any null front.

    The scaled distance is negative for a point that does not beat chance, and does not count for one that
    gets far by stranding nodes. The raw one is as published, and an `unsigned` one as in the first release.
    """
    values, direction = values_of(front), signs(settings.objectives)
    units = np.ones(values.shape[1])
    if settings.distance == "scaled":
        spans = np.ptp(np.concatenate([values, *null_fronts]), axis=0)
        units = np.where(spans > 0, spans, 1)
    leads = [(null - values[:, None]) * direction / units for null in null_fronts]
    beats_chance = np.all(np.concatenate(leads, axis=1).max(axis=2) > 1e-9, axis=1)
    signed = settings.distance == "scaled" and not unsigned

    def farthest(distances: Floats) -> int:
        if signed:
            stranded = np.array([point.stranded_share for point in front])
            distances = np.where(beats_chance, distances, -distances)
            distances[stranded > stranded.min() + budgets.STRANDED_SHARE] = -np.inf
        return int(distances.argmax())

    distances, nearest = np.full(len(front), np.inf), np.empty_like(values)
    wins = np.zeros(len(front))
    for null, lead in zip(null_fronts, leads, strict=True):
        gaps = np.linalg.norm(lead, axis=2)
        closest = gaps.min(axis=1)
        wins[farthest(closest)] += 1
        closer = closest < distances
        distances[closer], nearest[closer] = closest[closer], null[gaps.argmin(axis=1)[closer]]
    place = farthest(distances)
    return MaxMin(front[place], distances, nearest, wins / len(null_fronts), beats_chance, place, unsigned)


def max_modularity(front: Sequence[Solution], settings: Settings) -> Solution:
    """The front point of highest modularity, whether or not that is an objective of the run."""
    modularity = OBJECTIVES["modularity"]
    if modularity in settings.objectives:
        return front[int(values_of(front)[:, settings.objectives.index(modularity)].argmax())]
    return max(front, key=lambda each: evaluate(each.network, each.labels[None], [modularity], "sum")[0, 0])
