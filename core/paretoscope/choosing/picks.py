"""Choosing one point of a front. A pick runs no search."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from paretoscope.arrays import Floats
from paretoscope.objectives.table import OBJECTIVES, evaluate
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

    @property
    def distance(self) -> float:
        """The winning distance."""
        return float(self.distances.max())

    @property
    def nearest_null(self) -> Floats:
        """The null point to which the winning distance is measured."""
        return self.nearest[self.distances.argmax()]


def max_min(front: Sequence[Solution], null_fronts: Sequence[Floats], settings: Settings) -> MaxMin:
    """The front point farthest from its nearest point on any null front."""
    values = values_of(front)
    units = np.ones(values.shape[1])
    if settings.distance == "scaled":
        spans = np.ptp(np.concatenate([values, *null_fronts]), axis=0)
        units = np.where(spans > 0, spans, 1)
    distances, nearest = np.full(len(front), np.inf), np.empty_like(values)
    wins = np.zeros(len(front))
    for null in null_fronts:
        gaps = np.linalg.norm((values[:, None] - null) / units, axis=2)
        closest = gaps.min(axis=1)
        wins[closest.argmax()] += 1
        closer = closest < distances
        distances[closer], nearest[closer] = closest[closer], null[gaps.argmin(axis=1)[closer]]
    return MaxMin(front[int(distances.argmax())], distances, nearest, wins / len(null_fronts))


def max_modularity(front: Sequence[Solution], settings: Settings) -> Solution:
    """The front point of highest modularity, whether or not that is an objective of the run."""
    modularity = OBJECTIVES["modularity"]
    if modularity in settings.objectives:
        return front[int(values_of(front)[:, settings.objectives.index(modularity)].argmax())]
    return max(front, key=lambda each: evaluate(each.network, each.labels[None], [modularity], "sum")[0, 0])
