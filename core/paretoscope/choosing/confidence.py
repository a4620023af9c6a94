"""How sure each node's place is.

Two things are in doubt: whether a community exists as drawn, which other searches tell, and, if it does,
whether the node belongs to it, which the block model tells.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from paretoscope.arrays import Floats, Integers, Labels
from paretoscope.choosing import budgets
from paretoscope.choosing.blockmodel import Votes
from paretoscope.choosing.fitting import lenient_costs
from paretoscope.choosing.levels import Level
from paretoscope.choosing.refinement import votes_near
from paretoscope.partitions.agreement import best_rows, likenesses, overlaps
from paretoscope.search.solution import Solution


class RunnersUp(NamedTuple):
    """The nodes that are torn between two communities."""

    nodes: Integers
    communities: Integers
    chances: Floats


def confidence_of(solution: Solution, seed: int = 0) -> Floats:
    """For each linked node, the chance that it belongs where it is.

    Only a level has been tested for whether its communities come back; of any other partition they are given.
    """
    graph = solution.network.tempered.graph
    chances = votes_near(graph, solution.labels, lenient_costs(graph), seed).chance_of(solution.labels)
    return chances * solution.repeated if isinstance(solution, Level) else chances


def repeated(labels: Labels, rivals: Sequence[Labels]) -> Floats:
    """For each node, the chance that one more rival would have its community again, with the node in it."""
    total = sum((kept_by(labels, rival) for rival in rivals), np.zeros(len(labels)))
    # Where little repeats, what a few rivals do repeat may be luck; the rule of succession allows for that.
    return (total + np.mean(total) / len(rivals)) / (len(rivals) + 1)


def kept_by(labels: Labels, rival: Labels) -> Floats:
    """For each node, 0 if the rival parts it from its community, else how alike the two communities are."""
    own, other, likeness = likenesses(labels, rival)
    best = best_rows(own, likeness)
    return (other[best][labels] == rival) * np.minimum(likeness[best] / budgets.SAME_COMMUNITY, 1)[labels]


def runners_up(level: Level, confidence: Floats, votes: Votes, rivals: Sequence[Labels]) -> RunnersUp:
    """The second likeliest community of each node that has a fair chance of being there."""
    labels, nodes = level.labels, np.flatnonzero(confidence < 1 - budgets.TORN_CHANCE)
    places = list(votes.labels[nodes].T)
    chances = list(votes.masses[nodes].T * level.repeated[nodes] / votes.visits[nodes])
    for rival in rivals:
        other, own, shared = overlaps(rival, labels)
        homes = np.zeros(rival.max() + 1, np.int32)
        best = best_rows(other, shared)
        homes[other[best]] = own[best]
        places.append(homes[rival[nodes]])
        chances.append(np.full(len(nodes), 1 / len(rivals)))
    table = np.array(places)
    elsewhere = np.array(chances) * ((table != labels[nodes]) & (table >= 0))
    totals = np.array([(elsewhere * (table == row)).sum(axis=0) for row in table])
    torn = totals.max(axis=0) >= budgets.TORN_CHANCE
    chance = np.minimum(totals.max(axis=0), np.minimum(confidence[nodes], 1 - confidence[nodes]))
    return RunnersUp(nodes[torn], table[totals.argmax(axis=0), np.arange(len(nodes))][torn], chance[torn])
