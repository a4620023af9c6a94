"""The public functions, which take any source and plain options."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from paretoscope.display.progress import conclude, last_step
from paretoscope.errors import InputError
from paretoscope.objectives.table import score_labels
from paretoscope.partitions.forms import AnyPartition, by_node, given_labels
from paretoscope.partitions.shuffling import ShuffleTest, shuffle_test
from paretoscope.reading import Source, read
from paretoscope.result import Result
from paretoscope.run import Run
from paretoscope.search.correlation import study_correlations
from paretoscope.search.loop import search
from paretoscope.search.solution import Snapshot
from paretoscope.settings import DEFAULT_OBJECTIVES, Objectives, make_settings, settings_from
from paretoscope.writing.view import View, view_of

if TYPE_CHECKING:
    from paretoscope_explorer.notebook import Exploration


def score(
    source: Source,
    partition: AnyPartition,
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
    return score_labels(network, given_labels(network, partition), settings.combine)


def attribute_test(
    source: Result | Source,
    attribute: AnyPartition,
    partition: AnyPartition = None,
    *,
    shuffles: int = 999,
    seed: int = 0,
) -> ShuffleTest:
    """Whether an attribute agrees with the communities more than shuffled labels would.

    Isolated nodes, and those without a value, take no part.

    Args:
        source: A result, or else a network, which needs a `partition`.
        attribute: The name of a node attribute, or its values in any form of a partition.
        partition: By default the result's recommended one.
        shuffles: The least p is 1 / (shuffles + 1).
        seed: Of the shuffles.
    """
    if shuffles < 1:
        raise InputError(f"shuffles must be at least 1, not {shuffles}.")
    if partition is None and not isinstance(source, Result):
        raise InputError("Give a result of detect, or a network and a partition.")
    network = source.network if isinstance(source, Result) else read(source)
    labels = given_labels(network, source if partition is None else partition)
    values = by_node(network, attribute)
    as_text = {str(node): value for node, value in values.items()}
    linked = network.ids[: network.n_linked]
    column = np.fromiter((values.get(node, as_text.get(str(node))) for node in linked), object, len(linked))
    groups = pd.factorize(column)[0]
    if (groups < 0).all():
        raise InputError("The attribute has no value for any linked node.")
    return shuffle_test(labels, groups, shuffles, seed)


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
    task = "Scoring random partitions"
    return last_step(study_correlations(read(source), settings), task, lambda _: task).matrix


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

    The arguments are those of `detect` that concern the search.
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
    return conclude(Run(read(source), settings))


def explore(
    source: Result | View | Source,
    partition: AnyPartition = None,
    *,
    marks: Mapping[str, AnyPartition] | None = None,
    height: int = 720,
    port: int = 0,
    wait: bool | None = None,
) -> "Exploration":
    """Show the explorer in a notebook's cell, or else in the browser. `selected` and `result` come back.

    Args:
        source: A result, a saved run from `load_run`, or anything that `read` takes.
        partition: A pick, or a partition in any form, to open on.
        marks: More partitions, by name, to mark on the front's axes.
        height: Of the cell's frame, in pixels.
        port: On this machine, by default any free one. Name one to forward it from a remote kernel.
        wait: Return only when the page is closed. By default only a script waits.
    """
    from paretoscope_explorer import notebook

    if not isinstance(source, Result | View):
        if partition is None and marks is None:
            return notebook.explore(read(source), height=height, port=port, wait=wait)
        source = detect(source)
    view = view_of(source, partition).with_marks({} if marks is None else marks)
    return notebook.explore(view, height=height, port=port, wait=wait)
