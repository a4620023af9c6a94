"""The Pearson study: how the objectives move together over random partitions."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from paretoscope.arrays import Floats, Integers
from paretoscope.jit import parallel_map
from paretoscope.locus import random_partitions
from paretoscope.network import Network
from paretoscope.objectives import OBJECTIVES, evaluate, signs
from paretoscope.partitions import renumber
from paretoscope.rng import draw_seeds
from paretoscope.settings import Settings

INDEPENDENT_BELOW = 0.3
"""Two objectives count as independent while |r| is below this."""
_EDGE_VISITS = 200_000_000  # Large networks get fewer samples, so that the study takes seconds.


@dataclass(frozen=True, eq=False)
class Correlations:
    """The study so far."""

    matrix: pd.DataFrame
    """Mean r by objective key, every objective turned to "lower is better". NaN where one is constant."""
    samples: pd.DataFrame
    """The objectives of every random partition so far, each in its own direction."""
    repeats: int
    planned_repeats: int

    @property
    def finished(self) -> bool:
        return self.repeats == self.planned_repeats

    def negative_pairs(self) -> list[tuple[str, str]]:
        """The pairs that pull against each other, the strongest first."""
        keys, r = list(self.matrix), self.matrix.to_numpy()
        pairs = [
            pair
            for pair in zip(*np.triu_indices(len(keys), 1), strict=True)
            if relation(r[pair]) == "negative"
        ]
        return [(keys[one], keys[other]) for one, other in sorted(pairs, key=r.__getitem__)]


def relation(r: float) -> str:
    """One of "positive", "independent", "negative" and "undefined"."""
    if np.isnan(r):
        return "undefined"
    if abs(r) < INDEPENDENT_BELOW:
        return "independent"
    return "positive" if r > 0 else "negative"


def study_correlations(network: Network, settings: Settings) -> Iterator[Correlations]:
    """Yield the mean correlations after each repeat of the experiment."""
    affordable = _EDGE_VISITS // network.n_edges
    size = int(np.clip(affordable // 10, 20, 100))
    planned = int(np.clip(affordable // size, 3, 20))
    objectives = list(OBJECTIVES.values())
    rng = np.random.default_rng([settings.seed, 2])

    def sample(seeds: Integers) -> Floats:
        rows = random_partitions(network.graph, seeds, settings.sampling == "multiscale")
        renumber(rows)
        return evaluate(network, rows, objectives, settings.combine)

    keys = list(OBJECTIVES)
    samples, matrices = [], []
    for repeat in range(1, planned + 1):
        samples.append(np.concatenate(parallel_map(sample, np.array_split(draw_seeds(rng, size), 10))))
        matrices.append(_pearson(samples[-1] * signs(objectives)))
        mean = np.ma.masked_invalid(matrices).mean(axis=0).filled(np.nan)
        table = pd.DataFrame(np.concatenate(samples), columns=keys)
        yield Correlations(pd.DataFrame(mean, keys, keys), table, repeat, planned)


def _pearson(samples: Floats) -> Floats:
    # Rounding noise in a constant objective must not pass for variation.
    varies = np.ptp(samples, axis=0) > 1e-10 * np.maximum(np.abs(samples).max(axis=0), 1e-3)
    matrix = np.full((len(varies), len(varies)), np.nan)
    if varies.any():
        matrix[np.ix_(varies, varies)] = np.corrcoef(samples[:, varies], rowvar=False)
    return matrix
