"""Dominance, crowding and hypervolume. Points are rows of costs: lower is better in every column."""

import moocore
import numpy as np

from paretoscope.arrays import Floats, Integers

EXACT_HYPERVOLUME_DIMENSIONS = 5


def ranks(costs: Floats) -> Integers:
    """0 for points that nothing dominates, 1 for those that only rank 0 dominates, and so on."""
    if costs.shape[1] == 1:
        return np.unique(costs[:, 0], return_inverse=True)[1]
    return moocore.pareto_rank(costs)


def crowding(costs: Floats, rank: Integers) -> Floats:
    """NSGA-II's crowding: the box between a point's neighbours of equal rank; infinite at the ends."""
    distance = np.zeros(len(costs))
    counts = np.bincount(rank)
    lasts = np.cumsum(counts) - 1
    firsts = lasts - counts + 1
    for column in costs.T:
        order = np.lexsort((column, rank))
        values = column[order]
        spans = values[lasts] - values[firsts]
        gaps = np.zeros(len(costs))
        gaps[1:-1] = values[2:] - values[:-2]
        gaps /= np.repeat(np.where(spans > 0, spans, 1), counts)
        gaps[firsts] = gaps[lasts] = np.inf
        distance[order] += gaps
    return distance


def dominates(point: Floats, costs: Floats) -> np.ndarray:
    """For each row, whether the point is nowhere worse and somewhere better, beyond rounding."""
    margin = 1e-9 * np.maximum(np.abs(costs), 1)
    return np.asarray((point <= costs + margin).all(axis=1) & (point < costs - margin).any(axis=1))


def reference_point(costs: Floats) -> Floats:
    """A corner a tenth of the range beyond the worst value in each column."""
    worst, span = costs.max(axis=0), np.ptp(costs, axis=0)
    return worst + 0.1 * np.where(span > 0, span, np.maximum(np.abs(worst), 1))


def hypervolume(costs: Floats, reference: Floats) -> float:
    """The volume that the points dominate up to a corner; estimated where the exact value takes too long."""
    inside = costs[(costs < reference).all(axis=1)]
    if not len(inside):
        return 0.0
    if costs.shape[1] == 1:
        return float(reference[0] - inside.min())
    if costs.shape[1] <= EXACT_HYPERVOLUME_DIMENSIONS:
        return float(moocore.hypervolume(inside, ref=reference))
    # The estimate samples directions, so it needs every column on one scale.
    sides = reference - inside.min(axis=0)
    scaled = (inside - reference) / sides
    return float(moocore.hv_approx(scaled, ref=np.zeros(len(sides)), nsamples=4096) * sides.prod())
