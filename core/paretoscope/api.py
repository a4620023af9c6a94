"""The public functions, which take any source and plain options."""

from collections import deque
from collections.abc import Hashable, Iterator, Mapping

import pandas as pd

from paretoscope.objectives.table import score_labels
from paretoscope.reading import Source, read
from paretoscope.result import Result
from paretoscope.run import Run
from paretoscope.search.correlation import study_correlations
from paretoscope.search.loop import search
from paretoscope.search.solution import Snapshot
from paretoscope.settings import DEFAULT_OBJECTIVES, Objectives, make_settings, settings_from


def score(
    source: Source,
    partition: Mapping[Hashable, Hashable],
    preset: str = "best",
    *,
    combine: str | None = None,
) -> dict[str, float]:
    """All eleven objectives of a partition, by key. Isolated nodes take no part.

    >>> import networkx as nx
    >>> score(nx.Graph(["pq", "rs"]), {"p": 0, "q": 0, "r": 1, "s": 1})["modularity"]
    0.5
    """
    settings = make_settings(preset, combine=combine)
    network = read(source)
    return score_labels(network, network.labels(partition), settings.combine)


def correlations(
    source: Source,
    preset: str = "best",
    seed: int = 0,
    *,
    combine: str | None = None,
    sampling: str | None = None,
) -> pd.DataFrame:
    """Pearson's r between the objectives over random partitions, all turned to "lower is better"."""
    settings = settings_from(locals())
    return deque(study_correlations(read(source), settings), maxlen=1)[0].matrix


def evolve(
    source: Source,
    preset: str = "best",
    *,
    objectives: Objectives = DEFAULT_OBJECTIVES,
    seed: int = 0,
    population: int | None = None,
    generations: int | None = None,
    nulls: int | None = None,
    combine: str | None = None,
    sampling: str | None = None,
    operators: str | None = None,
    null_model: str | None = None,
    distance: str | None = None,
) -> Iterator[Snapshot]:
    """Run NSGA-Net (Shi et al. 2011) and yield a snapshot for each generation, from the random start on.

    The arguments are those of `detect`.
    """
    settings = settings_from(locals())
    return search(read(source), settings)


def detect(
    source: Source,
    preset: str = "best",
    *,
    objectives: Objectives = DEFAULT_OBJECTIVES,
    seed: int = 0,
    n_communities: int | None = None,
    population: int | None = None,
    generations: int | None = None,
    nulls: int | None = None,
    combine: str | None = None,
    sampling: str | None = None,
    operators: str | None = None,
    null_model: str | None = None,
    distance: str | None = None,
) -> Result:
    """Find communities and judge them against random networks. The preset chooses whatever is None.

    Args:
        source: Anything that `read` takes.
        preset: "best", or "paper" for the method as published.
        objectives: One to eleven keys, codes such as "O8", or functions of a network and its labels.
        seed: One seed gives one result, on any number of cores.
        n_communities: Recommend just this many communities, isolated nodes apart.
        population: Individuals in a generation.
        generations: Exactly this many after the random start.
        nulls: Random networks for the Max-Min pick.
        combine: "mean" or "sum" over communities.
        sampling: "multiscale" or "locus" random partitions, for the correlations.
        operators: "guided" or "locus".
        null_model: "degrees" or "gnm".
        distance: "scaled" or "raw", for Max-Min.
    """
    settings = settings_from(locals())
    return Run(read(source), settings).conclude()
