"""A partition into just as many communities as the user asks for."""

from collections.abc import Sequence

import numpy as np

from paretoscope.arrays import Labels
from paretoscope.choosing import budgets
from paretoscope.choosing.blockmodel import count_blocks, fit
from paretoscope.choosing.fitting import lenient_costs
from paretoscope.choosing.levels import effective_count
from paretoscope.choosing.refinement import votes_near
from paretoscope.network.graph import Graph
from paretoscope.partitions.agreement import best_rows
from paretoscope.partitions.numbering import by_size
from paretoscope.runtime.threads import parallel_map
from paretoscope.search.moves import aggregate


def with_count(graph: Graph, candidates: Sequence[Labels], count: int, seed: int) -> Labels:
    """Merge the candidates of about that scale down to `count` communities, and keep the best fit."""
    starts = [labels for labels in candidates if labels.max() + 1 >= count]
    starts.sort(key=lambda labels: abs(np.log(effective_count(labels) / count)))
    costs = lenient_costs(graph)

    def merge_and_settle(start: Labels) -> Labels:
        merged = _merge_down(graph, by_size(start), count)
        settled = votes_near(graph, merged, costs, seed).likeliest
        return settled if np.count_nonzero(np.bincount(settled)) == count else merged

    singletons = np.arange(graph.n_nodes, dtype=np.int32)
    outcomes = parallel_map(merge_and_settle, starts[: budgets.COUNT_STARTS] or [singletons])
    return max(outcomes, key=lambda labels: fit(count_blocks(graph, labels), costs))


def _merge_down(graph: Graph, labels: Labels, count: int) -> Labels:
    """The smallest communities join those to which they are linked most beyond chance, a few at a time."""
    while (present := int(labels.max()) + 1) > count:
        between, volumes = aggregate(graph, graph.strengths, labels, present, 0.0)
        staying = present - max((present - count) // 3, 1)
        own, other = np.repeat(np.arange(present), np.diff(between.indptr)), between.indices
        gains = between.weights - volumes[own] * volumes[other] / volumes.sum()
        moves = np.flatnonzero((own >= staying) & (other < own))
        moves = moves[best_rows(own[moves], gains[moves])]
        # One that is linked to no larger community joins the smallest, which costs the least modularity.
        homes = np.minimum(np.arange(present), staying - 1)
        homes[own[moves]] = other[moves]
        while (homes[homes] != homes).any():
            homes = homes[homes]
        labels = by_size(homes[labels])
    return labels
