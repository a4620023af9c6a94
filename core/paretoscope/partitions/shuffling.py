"""Whether known groups agree with communities more than shuffled labels would."""

from dataclasses import dataclass

import numpy as np

from paretoscope.arrays import Integers
from paretoscope.partitions.agreement import agreement, entropy, overlaps

LEVEL = 0.05
_ROUNDING = 1e-12


@dataclass(frozen=True)
class ShuffleTest:
    """Prints as one sentence. Nodes without a value take no part."""

    ami: float
    p: float
    """The share of shuffles with at least as much mutual information, the real labels counted as one."""
    shuffles: int

    @property
    def beats_chance(self) -> bool:
        return self.p <= LEVEL

    def __str__(self) -> str:
        how = "more" if self.beats_chance else "no more"
        return (
            f"It agrees with the communities {how} than shuffled labels would "
            f"(AMI {self.ami:z.2f}; p = {self.p:.2g} from {self.shuffles:,} shuffles)."
        )


def shuffle_test(labels: Integers, groups: Integers, shuffles: int = 999, seed: int = 0) -> ShuffleTest:
    """A permutation test of the mutual information between two labellings of the same nodes.

    Those in a group below 0 are left out.
    """
    labels, groups = labels[groups >= 0], groups[groups >= 0]
    return ShuffleTest(agreement(labels, groups).ami, shuffled_p(labels, groups, shuffles, seed), shuffles)


def shuffled_p(labels: Integers, groups: Integers, shuffles: int, seed: int = 0) -> float:
    """A shuffle keeps the entropy of each side, so the lower joint entropy has the higher information."""
    rng = np.random.default_rng(seed)
    observed = entropy(overlaps(labels, groups)[2]) + _ROUNDING
    as_good = sum(entropy(overlaps(labels, rng.permutation(groups))[2]) <= observed for _ in range(shuffles))
    return (as_good + 1) / (shuffles + 1)
