"""The layout of one connected component, from a coarse sketch down to its nodes (after Hu 2005)."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from paretoscope.layout import kernels
from paretoscope.layout.kernels import Positions, Singles

COARSEST = 30
STEPS_IN_A_ROUND = 5
MOMENTUM = 0.85
GRAVITY = 0.004
GRAVITY_FROM = 400
"""Gravity folds long thin networks to fill the picture. Smaller ones have room to keep their shape."""


class Level(NamedTuple):
    """CSR arrays of pulls between bodies, each of which stands for `masses` nodes."""

    indptr: Positions
    indices: Positions
    pulls: Singles
    masses: Singles

    def matrix(self) -> sparse.csr_array:
        return sparse.csr_array((self.pulls, self.indices, self.indptr), shape=(len(self.masses),) * 2)


def place(finest: Level, out: Singles, rng: np.random.Generator) -> Iterator[float]:
    """Write the nodes' positions to `out`, and yield the share of the work done."""
    levels, parents = [finest], []
    while len(levels[-1].masses) > COARSEST:
        merged = kernels.pair_up(*levels[-1], rng.permutation(len(levels[-1].masses)))
        if merged.max() < 3:  # A star falls into one body at once.
            break
        parents.append(merged)
        levels.append(_merge(levels[-1], merged))
        yield 0.0
    points = _sketch(levels[-1], rng) * np.float32(len(out) ** 0.5)
    done, total = 0.0, sum(len(level.masses) for level in levels)
    for level in reversed(levels):
        if len(level.masses) > len(points):
            jitter = rng.standard_normal((len(level.masses), 2), np.float32)
            points = points[parents.pop()] + jitter * np.sqrt(level.masses)[:, None] / 2
        for share in _relax(level, points, len(out)):
            yield (done + share * len(points)) / total
        done += len(points)
    out[:] = points


def _merge(level: Level, parents: Positions) -> Level:
    rows, columns = np.repeat(parents, np.diff(level.indptr)), parents[level.indices]
    between = rows != columns
    masses = np.bincount(parents, level.masses).astype(np.float32)
    pulls = sparse.csr_array((level.pulls[between], (rows[between], columns[between])), (len(masses),) * 2)
    return Level(pulls.indptr, pulls.indices, pulls.data, masses)


def _sketch(level: Level, rng: np.random.Generator) -> Singles:
    """Classical scaling of hop counts, which unlike a random start leaves rings and grids untwisted."""
    points = rng.standard_normal((len(level.masses), 2))
    if len(points) <= 4 * COARSEST:
        squares = csgraph.shortest_path(level.matrix(), "D", unweighted=True) ** 2
        squares -= squares.mean(axis=0)
        squares -= squares.mean(axis=1)[:, None]
        values, vectors = np.linalg.eigh(squares)
        axes = vectors[:, :2] * np.sqrt(np.abs(values[:2]))
        points = axes / axes.std() + 0.05 * points
    return np.ascontiguousarray(points, np.float32)


def _relax(level: Level, points: Singles, n_nodes: int) -> Iterator[float]:
    """Move the points to a balance of forces. On the finest level, then give each node room of its own."""
    size = len(points)
    rounds = min(max(5, round(8 * (15_000 / size) ** 0.22)), 4 + size)
    crowded_rounds = rounds // 2 + 1 if size == n_nodes else 0
    gravity = GRAVITY / n_nodes**0.5 if n_nodes > GRAVITY_FROM else 0.0
    velocities = np.zeros_like(points)
    room = 0.0
    for left in range(rounds + crowded_rounds, 0, -1):
        low, span = float(points.min()), float(np.ptp(points))
        if left == crowded_rounds:
            room = np.interp(np.log10(size), (2, 4), (0.52, 0.42)) * np.ptp(points, axis=0).max() / size**0.5
        order = np.sort(kernels.hilbert_keys(points, low, span)) & 0xFFFFFFFF
        momentum = MOMENTUM * min(1.0, left / 3)
        for _ in range(STEPS_IN_A_ROUND):
            pushes = kernels.repulsion(points, level.masses, order, float(room))
            kernels.move(*level, pushes, points, velocities, momentum, gravity, not room)
            if size > 10_000:
                yield 1 - left / (rounds + crowded_rounds)
        yield 1 - (left - 1) / (rounds + crowded_rounds)
