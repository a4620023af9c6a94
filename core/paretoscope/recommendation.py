"""The recommended answer."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from paretoscope.arrays import Floats
from paretoscope.picks import max_modularity
from paretoscope.settings import Settings
from paretoscope.solution import Solution


@dataclass(frozen=True, eq=False)
class Recommendation:
    """A refined front point, with how sure the model is of it."""

    solution: Solution
    """After refinement, so it may lie a little off the front."""
    origin: Solution
    """The front point that it was refined from."""
    confidence: Floats
    """For each linked node, the chance that it belongs where it is."""

    @property
    def community_confidence(self) -> Floats:
        """For each community of linked nodes, the mean over its nodes."""
        labels = self.solution.labels
        return np.bincount(labels, self.confidence) / np.bincount(labels)


def recommend(front: Sequence[Solution], settings: Settings) -> Recommendation:
    origin = max_modularity(front, settings)
    network, labels = origin.network, origin.labels
    ends = np.concatenate([network.sources, network.targets])
    inside = np.tile(labels[network.sources] == labels[network.targets], 2)
    return Recommendation(origin, origin, np.bincount(ends, inside) / np.bincount(ends))
