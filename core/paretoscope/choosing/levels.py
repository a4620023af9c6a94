"""The few partitions, coarse to fine, that are worth looking at, and which of them is best."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from paretoscope.arrays import Floats, Labels
from paretoscope.choosing import budgets
from paretoscope.choosing.blockmodel import Blocks, count_blocks
from paretoscope.choosing.fitting import fit_block_model, lenient_costs
from paretoscope.choosing.refinement import votes_near
from paretoscope.choosing.resampling import Ladder
from paretoscope.network.graph import Graph
from paretoscope.partitions.agreement import entropy
from paretoscope.runtime.threads import parallel_map
from paretoscope.search.moves import connected_pieces, leiden
from paretoscope.search.solution import Solution


@dataclass(frozen=True, eq=False, repr=False)
class Level(Solution):
    """A partition that has been tested against resampled copies of the network."""

    stability: float
    """How well the copies repeat it, from 0 to 1. NaN in a run saved by the first release."""
    repeated: Floats
    """For each linked node, how far other searches found its community again, with the node in it."""

    @classmethod
    def of(cls, solution: Solution, stability: float, repeated: Floats) -> "Level":
        return cls(solution.network, solution.labels, solution.values, solution.id, stability, repeated)

    def __repr__(self) -> str:
        return f"<Level: {self.n_communities:,} communities, stability {self.stability:.2f}>"


class Candidate(NamedTuple):
    labels: Labels
    chains: Sequence[Labels] = ()
    """For the block model's partition, where its other chains ended."""
    contenders: Sequence[tuple[float, Labels]] = ()
    """For the best, those that came close, each with its chance of winning under another seed."""


def effective_count(labels: Labels) -> float:
    """How many equal communities have the entropy of these, so that crumbs hardly count."""
    return float(np.exp(entropy(np.bincount(labels))))


def find_levels(graph: Graph, ladder: Ladder, starts: Sequence[Labels], seed: int) -> list[Candidate]:
    """The best first, of the ladder's rungs and the block model's fit from them or from the `starts`.

    A level's merit is its stability times its modularity: it must come back, and be worth coming back.
    """
    changes = np.append(True, (ladder.rungs[1:] != ladder.rungs[:-1]).any(axis=1))
    pool, resolutions = list(ladder.rungs[changes]), ladder.resolutions[changes]
    plateaus = np.logical_or.reduceat(ladder.plateaus(), np.flatnonzero(changes))
    blocks: list[Blocks] = parallel_map(lambda labels: count_blocks(graph, labels), [*pool, *starts])
    if max(each.modularity for each in blocks) < budgets.NO_MODULARITY:
        return []
    fitted = fit_block_model(graph, [*pool, *starts], blocks, seed)
    modelled = len(pool)
    pool.append(fitted.labels)
    blocks[modelled:] = [count_blocks(graph, fitted.labels)]

    modularities = np.array([max(each.modularity, 0) for each in blocks])
    counts = np.array([effective_count(labels) for labels in pool])
    stabilities = ladder.stabilities(pool)[0]
    # Resampling drowns faint groups that the model still finds, so it gets credit for as long as it explains
    # the triangles. It tends to lump around hubs, so an answer coarser than modularity's must explain more.
    tolerated = budgets.MISFIT_TRIANGLES[int(counts[modelled] >= counts[modularities.argmax()])]
    credit = (1 - (fitted.unexplained - np.array([0, budgets.MISFIT_NOISE])) / tolerated).clip(0)
    stabilities[modelled] += credit[0]
    worths = modularities * counts**-budgets.PARSIMONY
    merits = stabilities * worths

    ranking = np.argsort(-merits, kind="stable")
    steady = np.append(plateaus, True) & (modularities > budgets.LEAST_LEVEL_MODULARITY * modularities.max())
    close = merits > budgets.CLOSE_MERIT * merits.max()
    worthy = (steady | close) & (stabilities >= budgets.LEAST_STABILITY)
    places = _spread(counts, [ranking[0], *ranking[worthy[ranking]]])

    def polish(place: int) -> Candidate:
        if place == modelled:
            return Candidate(connected_pieces(graph, fitted.labels), fitted.rivals)
        labels = pool[place]
        for turn in range(budgets.POLISHES.of(graph.n_edges)):
            labels = leiden(graph, resolutions[place], labels, seed + turn)
        labels = votes_near(graph, labels, lenient_costs(graph), seed).likeliest
        return Candidate(connected_pieces(graph, labels))

    best, *others = parallel_map(polish, places)
    if ranking[0] != modelled:  # How many triangles it explains varies with the seed too.
        merits[modelled] = min(merits[modelled] + (credit[1] - credit[0]) * worths[modelled], merits.max())
    odds = np.exp((merits / max(merits.max(), budgets.NO_MODULARITY) - 1) / budgets.MERIT_NOISE)
    close_calls = [place for place in ranking[1:] if odds[place] > budgets.SIGNIFICANCE]
    return [
        best._replace(contenders=[(odds[each] / odds.sum(), pool[each]) for each in close_calls]),
        *others,
    ]


def _spread(counts: Floats, ranking: Sequence[int]) -> list[int]:
    """Go down a ranking, and keep each partition whose scale differs from that of all kept before."""
    scales = np.log(np.maximum(counts - 1, 1e-9))
    kept: list[int] = []
    for place in ranking:
        if (np.abs(scales[kept] - scales[place]) >= np.log(budgets.LEVEL_RATIO)).all():
            kept.append(place)
    return kept[: budgets.MOST_LEVELS]
