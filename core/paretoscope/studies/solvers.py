"""The algorithms behind the contestants. Each is a generator of the answers that it has on its way."""

import inspect
import reprlib
from collections import deque
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from paretoscope.arrays import Labels
from paretoscope.errors import InputError
from paretoscope.network import Network
from paretoscope.nulls import null_search
from paretoscope.picks import max_min, max_modularity
from paretoscope.recommendation import recommend
from paretoscope.references import weight_attribute
from paretoscope.search import search
from paretoscope.settings import Settings, make_settings
from paretoscope.solution import Snapshot
from paretoscope.studies.info import minimise_description


class Step(NamedTuple):
    """The answer so far. The last one of a run is its result."""

    labels: Callable[[], Labels]
    """Called off the clock, and only for the steps that go into the trace."""
    evaluations: int | None = None


def evolve(settings: Settings, pick: str | None, network: Network, seed: int) -> Iterator[Step]:
    """The search on some objectives, then a pick from its front. With no pick, the best individual."""
    settings = make_settings(**settings.options() | {"seed": seed})  # type: ignore[arg-type]

    def leader(snapshot: Snapshot) -> Labels:
        return (snapshot.front[0] if pick is None else max_modularity(snapshot.front, settings)).labels

    for snapshot in search(network, settings):
        yield Step(partial(leader, snapshot), snapshot.evaluations)
    if pick == "max-min":
        null_fronts = deque(null_search(network, settings), maxlen=1)[0]
        yield _step(max_min(snapshot.front, null_fronts, settings).solution.labels, snapshot.evaluations)
    elif pick == "recommended":
        yield _step(recommend(snapshot.front, settings).solution.labels, snapshot.evaluations)


def info(network: Network, seed: int) -> Iterator[Step]:
    for proposals, labels in minimise_description(network, seed):
        yield _step(labels, proposals)


def girvan_newman(network: Network, seed: int) -> Labels:
    """Remove the edge of highest betweenness until none is left, and keep the split of highest modularity."""
    splits = network.to_igraph().community_edge_betweenness(weights=weight_attribute(network))
    return np.array(splits.as_clustering().membership, np.int32)


def gn_fast(network: Network, seed: int) -> Labels:
    """Greedy merging on modularity (Clauset, Newman and Moore 2004)."""
    merges = network.to_igraph().community_fastgreedy(weight_attribute(network))
    return np.array(merges.as_clustering().membership, np.int32)


def call(function: Callable[[Network, int], Any], network: Network, seed: int) -> Iterator[Step]:
    """A plain function that returns a partition, or a generator function that yields ever better ones."""
    answers = function(network, seed) if inspect.isgeneratorfunction(function) else [function(network, seed)]
    for answer in answers:
        yield _step(to_labels(network, answer))


def to_labels(network: Network, answer: Any) -> Labels:
    """Read a partition in any usual form: by node id, as collections of ids, or as a label for each node."""
    for attribute in ("membership", "partition"):  # igraph's clusterings, and our own results.
        if isinstance(getattr(answer, attribute, None), Collection):
            answer = getattr(answer, attribute)
    if isinstance(answer, Mapping):
        return network.labels(answer)
    items = list(answer) if isinstance(answer, Collection | Iterator) and not isinstance(answer, str) else []
    if items and all(isinstance(item, Collection) and not isinstance(item, str) for item in items):
        partition = {node: number for number, community in enumerate(items) for node in community}
        if len(partition) < sum(map(len, items)):
            raise InputError("The communities returned overlap. Put each node in one.")
        return network.labels(partition)
    if isinstance(answer, pd.Series):
        return network.labels(answer.to_dict())
    if len(items) in (network.n_linked, network.n_nodes):
        return pd.factorize(np.array(items[: network.n_linked]), use_na_sentinel=False)[0].astype(np.int32)
    raise InputError(
        f"A contestant must return a partition, not {reprlib.repr(answer)}: a mapping "
        "from node id to community, sets of node ids, or a label for each node."
    )


def _step(labels: Labels, evaluations: int | None = None) -> Step:
    return Step(lambda: labels, evaluations)
