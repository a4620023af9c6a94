"""How many more triangles a network has than its communities account for.

Friends of friends, shared memberships and correlations all close triangles, and triangles make dense spots
that are no communities. They skew the spectrum of the normalised adjacency matrix N, and move the edge of
its bulk by tr R³ / tr R², where R is what is left of N once the communities are taken out.
"""

from typing import Any

import numpy as np

from paretoscope.arrays import Floats, Labels
from paretoscope.choosing import budgets
from paretoscope.network.graph import Graph
from paretoscope.runtime.jit import kernel
from paretoscope.runtime.rng import below, permutation, seeded
from paretoscope.search.moves import aggregate


def unexplained_triangles(graph: Graph, labels: Labels, seed: int) -> float:
    """tr R³ / tr R²: on a sparse network, about the share of neighbour pairs linked beyond the model."""
    between, volumes = aggregate(graph, graph.strengths, labels, int(labels.max()) + 1, 0.0)
    squares, cubes = closed_walks(
        graph, graph.strengths, np.zeros(graph.n_nodes), budgets.TRIANGLE_WALKS, seed
    )
    block_squares, block_cubes = closed_walks(
        between, volumes, between.strengths, budgets.TRIANGLE_WALKS, seed
    )
    return float(np.clip((cubes - block_cubes) / max(squares - block_squares, 1e-9), -1, 1))


@kernel
def closed_walks(graph: Graph, volumes: Floats, loops: Floats, walks: int, seed: int) -> tuple[float, float]:
    """tr N² exactly, and tr N³ from a sample of walks, for a graph with loops of these weights."""
    indptr, indices, weights, _ = graph
    state = seeded(seed)
    n_nodes = len(volumes)
    squares = cubes = 0.0
    for node in range(n_nodes):
        staying, returning = loops[node] / max(volumes[node], 1e-300), 0.0
        for entry in range(indptr[node], indptr[node + 1]):
            returning += (weights[entry] ** 2 if len(weights) else 1.0) / volumes[indices[entry]]
        returning /= max(volumes[node], 1e-300)
        squares += staying**2 + returning
        cubes += staying**3 + 3 * staying * returning
    # Nodes come in random order, each with some of its edges, until the walks are spent.
    marks, sampled, spent, drawn = np.zeros(n_nodes), 0.0, 0.0, 0
    for node in permutation(state, n_nodes):
        for entry in range(indptr[node], indptr[node + 1]):
            marks[indices[entry]] = (weights[entry] if len(weights) else 1.0) / volumes[indices[entry]]
        degree: Any = np.int64(indptr[node + 1] - indptr[node])
        tries = min(degree, 1 + walks // len(indices))
        first = np.int64(below(state, degree))
        for turn in range(tries):
            neighbour = indices[indptr[node] + (first + turn * degree // tries) % degree]
            closing = 0.0
            for entry in range(indptr[neighbour], indptr[neighbour + 1]):
                closing += marks[indices[entry]] * (weights[entry] if len(weights) else 1.0)
            sampled += closing * marks[neighbour] / volumes[node] * degree / tries
            spent += float(indptr[neighbour + 1] - indptr[neighbour])
        for entry in range(indptr[node], indptr[node + 1]):
            marks[indices[entry]] = 0
        drawn += 1
        if spent > 2 * walks:
            break
    return squares, cubes + sampled * n_nodes / drawn
