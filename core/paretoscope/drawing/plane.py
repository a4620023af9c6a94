"""What the figures and the report draw alike: solutions in a plane, and as many edges as can be seen."""

from collections.abc import Sequence

import numpy as np

from paretoscope.arrays import Floats, Integers
from paretoscope.network.network import Network
from paretoscope.result import Result
from paretoscope.search.solution import Solution
from paretoscope.settings import Settings


def axis_labels(settings: Settings) -> tuple[str, str]:
    """The first two objectives; a single one is drawn against the number of communities."""
    labels = [*(objective.axis_label for objective in settings.objectives), "Communities"]
    return labels[0], labels[1]


def points_of(solutions: Sequence[Solution]) -> Floats:
    return np.array([[*solution.values, solution.n_communities][:2] for solution in solutions])


def null_points(result: Result) -> Floats:
    """The fronts of all null networks; nothing for a single objective, which leaves them no second axis."""
    points = np.concatenate(result.null_fronts)[:, :2]
    return points if points.shape[1] == 2 else np.empty((0, 2))


def edge_sample(network: Network, most: int) -> Integers:
    """The two ends of every edge or, beyond `most`, of evenly spaced ones."""
    step = -(-network.n_edges // most)
    return np.column_stack([network.sources[::step], network.targets[::step]])
