"""What the lessons say, measured on the run that is on screen."""

from dataclasses import dataclass

import numpy as np

from paretoscope.communities.profile import Profile
from paretoscope.partitions.agreement import agreement
from paretoscope.result import Result
from paretoscope.search.solution import Solution, make_solution


@dataclass(frozen=True, eq=False)
class Level:
    """Planted groups, and the front point most like them."""

    planted: Solution
    closest: Solution
    ami: float

    @property
    def on_front(self) -> bool:
        return self.closest.id == self.planted.id


def level(result: Result, attribute: str) -> Level:
    planted = make_solution(result.network, result.network.known_groups[attribute], result.settings)
    likeness = [agreement(planted.labels, each.labels).ami for each in result.front]
    return Level(planted, result.front[int(np.argmax(likeness))], max(likeness))


def edges_by_chance(planted: Solution) -> float:
    """How many edges modularity expects between the two largest communities."""
    profile = Profile(planted.network, planted.labels)
    volumes = np.bincount(profile.labels, profile.inside + profile.outside)
    return float(volumes[0] * volumes[1] / volumes.sum())
