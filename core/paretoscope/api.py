"""The public functions, which take any source and plain options."""

from collections import deque
from collections.abc import Hashable, Iterator, Mapping
from typing import Any

import pandas as pd

from paretoscope.correlation import study_correlations
from paretoscope.detection import run
from paretoscope.objectives import score_labels
from paretoscope.reading import Source, read
from paretoscope.result import Result
from paretoscope.search import search
from paretoscope.settings import make_settings
from paretoscope.solution import Snapshot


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


def correlations(source: Source, preset: str = "best", seed: int = 0, **options: Any) -> pd.DataFrame:
    """Pearson's r between the objectives over random partitions, all turned to "lower is better"."""
    settings = make_settings(preset, seed=seed, **options)
    return deque(study_correlations(read(source), settings), maxlen=1)[0].matrix


def evolve(source: Source, preset: str = "best", **options: Any) -> Iterator[Snapshot]:
    """Run NSGA-Net (Shi et al. 2011) and yield a snapshot for each generation, from the random start on.

    The options are `objectives`, `population`, `generations`, `seed`, and the switches in which the presets
    differ: `combine`, `sampling`, `operators`, `null_model` and `distance`.
    """
    settings = make_settings(preset, **options)
    return search(read(source), settings)


def detect(source: Source, preset: str = "best", **options: Any) -> Result:
    """Find communities and judge them against random networks. Takes the options of `evolve`, and `nulls`."""
    settings = make_settings(preset, **options)
    return run(read(source), settings)
