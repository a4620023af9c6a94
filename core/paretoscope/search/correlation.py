"""The Pearson study: how the objectives move together over random partitions."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from paretoscope.arrays import Floats, Integers
from paretoscope.network.network import Network
from paretoscope.objectives.table import OBJECTIVES, evaluate, signs
from paretoscope.partitions.numbering import renumber
from paretoscope.runtime.rng import draw_seeds
from paretoscope.runtime.threads import parallel_map
from paretoscope.search import budgets
from paretoscope.search.locus import random_partitions
from paretoscope.settings import Settings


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
    if abs(r) < budgets.INDEPENDENT_BELOW:
        return "independent"
    return "positive" if r > 0 else "negative"


def study_correlations(network: Network, settings: Settings) -> Iterator[Correlations]:
    """Yield the mean correlations after each repeat of the experiment."""
    size = budgets.SAMPLES.of(network.n_edges)
    planned = budgets.REPEATS.of(size * network.n_edges)
    objectives = list(OBJECTIVES.values())
    rng = np.random.default_rng([settings.seed, 2])

    def sample(seeds: Integers) -> Floats:
        rows = random_partitions(network.graph, seeds, settings.sampling == "multiscale")
        renumber(rows)
        return evaluate(network, rows, objectives, settings.combine)

    keys = list(OBJECTIVES)
    samples, matrices = [], []
    for repeat in range(1, planned + 1):
        batches = np.array_split(draw_seeds(rng, size), budgets.SAMPLE_BATCHES)
        samples.append(np.concatenate(parallel_map(sample, batches)))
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
