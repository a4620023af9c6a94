"""The algorithms behind the contestants. Each is a generator of the answers that it has on its way."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from paretoscope.arrays import Labels
from paretoscope.choosing.picks import max_modularity
from paretoscope.network.network import Network
from paretoscope.partitions.forms import to_labels
from paretoscope.partitions.peers import weight_attribute
from paretoscope.run import Run
from paretoscope.search.solution import Snapshot
from paretoscope.settings import Settings
from paretoscope.studies.info import minimise_description


class Step(NamedTuple):
    """The answer so far. The last one of a run is its result."""

    labels: Callable[[], Labels]
    """Called off the clock, and only for the steps that go into the trace."""
    evaluations: int | None = None


def evolve(settings: Settings, pick: str | None, network: Network, seed: int) -> Iterator[Step]:
    """The search on some objectives, then a pick from its front. With no pick, the best individual."""
    settings = replace(settings, seed=seed)

    def leader(snapshot: Snapshot) -> Labels:
        return (snapshot.front[0] if pick is None else max_modularity(snapshot.front, settings)).labels

    run = Run(network, settings)
    for snapshot in run.generations():
        yield Step(partial(leader, snapshot), snapshot.evaluations)
    if pick is not None and pick != "max-modularity":
        yield _step(run.pick(pick).labels, snapshot.evaluations)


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


def _step(labels: Labels, evaluations: int | None = None) -> Step:
    return Step(lambda: labels, evaluations)
