"""The fronts of random networks."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from paretoscope.arrays import Floats
from paretoscope.choosing import budgets
from paretoscope.choosing.rewiring import NullNetworks, null_network
from paretoscope.network.network import Network
from paretoscope.runtime.threads import parallel_map
from paretoscope.search.locus import LocusOperators
from paretoscope.search.loop import check_population, search
from paretoscope.search.solution import Snapshot, values_of
from paretoscope.settings import Settings

NullFronts = tuple[Floats, ...]
"""For each null network, a row of objective values for each point of its front."""


def check_memory(network: Network, settings: Settings) -> None:
    """As published, each null network is searched with a whole population, beside the network itself."""
    if settings.operators != "guided":
        searches = 1 + _count(settings, budgets.LOCUS_NULL_FRONTS)
        check_population(network, settings.population or LocusOperators.population, searches)
    elif settings.population:
        check_population(network, settings.population)


def _count(settings: Settings, usual: int) -> int:
    return settings.nulls or (1 if settings.null_model == "gnm" else usual)


def null_search(
    nulls: NullNetworks, settings: Settings, in_a_hurry: Callable[[], bool] = lambda: False
) -> Iterator[NullFronts]:
    """Search the null networks side by side, and yield their fronts after each generation.

    In a hurry it goes on with the first alone, and so ends as it would with `nulls=1`.
    """
    check_memory(nulls.network, settings)
    network, count = nulls.network, budgets.LOCUS_NULL_FRONTS
    if settings.operators == "guided":
        # One repair comes close to what noise has to offer, so large networks get a short search.
        count = budgets.NULL_FRONTS.of(network.n_edges)
        children = budgets.NULL_CHILDREN.of(network.n_edges)
        population = min(children, budgets.NULL_POPULATION)
        settings = replace(settings, population=population, generations=children // population)
    count = _count(settings, count)

    def start(number: int) -> Iterator[Snapshot]:
        seed = seeds[number]
        null = (
            nulls.with_degrees(number)
            if settings.null_model == "degrees"
            else null_network(network, "gnm", seed)
        )
        return search(null, replace(settings, seed=seed))

    seeds = np.random.default_rng([settings.seed, 1]).integers(2**53, size=count).tolist()
    searches = parallel_map(start, range(count))
    while True:
        searches = searches[:1] if in_a_hurry() else searches
        snapshots = parallel_map(next, searches)
        yield tuple(values_of(snapshot.front) for snapshot in snapshots)
        if snapshots[0].finished:
            return
