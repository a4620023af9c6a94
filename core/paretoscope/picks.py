"""Choosing one point of a front. A pick runs no search."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from paretoscope.arrays import Floats
from paretoscope.objectives import OBJECTIVES, evaluate
from paretoscope.settings import Settings
from paretoscope.solution import Solution, values_of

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
    values, pooled = values_of(front), np.concatenate(null_fronts)
    units = np.ones(values.shape[1])
    if settings.distance == "scaled":
        spans = np.ptp(np.concatenate([values, pooled]), axis=0)
        units = np.where(spans > 0, spans, 1)
    distances = np.linalg.norm((values[:, None] - pooled) / units, axis=2)
    firsts = np.cumsum([0, *map(len, null_fronts[:-1])])
    winners = np.minimum.reduceat(distances, firsts, axis=1).argmax(axis=0)
    best = int(distances.min(axis=1).argmax())
    return MaxMin(
        front[best],
        distances.min(axis=1),
        pooled[distances.argmin(axis=1)],
        np.bincount(winners, minlength=len(front)) / len(null_fronts),
    )


def max_modularity(front: Sequence[Solution], settings: Settings) -> Solution:
    """The front point of highest modularity, whether or not that is an objective of the run."""
    modularity = OBJECTIVES["modularity"]
    if modularity in settings.objectives:
        return front[int(values_of(front)[:, settings.objectives.index(modularity)].argmax())]
    return max(front, key=lambda each: evaluate(each.network, each.labels[None], [modularity], "sum")[0, 0])
