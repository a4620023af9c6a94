"""How hard each edge pulls: harder where its ends have the same surroundings."""

from collections.abc import Generator

import numpy as np
from scipy import sparse

from paretoscope.arrays import Integers
from paretoscope.layout.kernels import likeness
from paretoscope.network.network import Network

DYES = 16
EXACT_NODES = 256
"""Up to this size each node has a dye of its own, so that symmetric networks come out symmetric."""
_ROWS_AT_ONCE = 20_000


def adjacency_of(network: Network) -> sparse.csr_array:
    """Over the linked nodes. Weights are damped, so that a few heavy edges do not decide the picture."""
    graph = network.graph
    weights = (
        np.sqrt(np.clip(graph.weights, 0.01, 100)) if len(graph.weights) else np.ones(len(graph.indices))
    )
    rows = weights.astype(np.float32), graph.indices.astype(np.int32), graph.indptr.astype(np.int32)
    return sparse.csr_array(rows, shape=(graph.n_nodes, graph.n_nodes))


def edge_pulls(
    network: Network,
    adjacency: sparse.csr_array,
    components: Integers,
    rng: np.random.Generator,
    share: float,
) -> Generator[float, None, sparse.csr_array]:
    """A symmetric matrix whose rows sum to about 1. Yields progress from 0 to `share`.

    Triangles reveal small groups. Large sparse ones have few, so random dyes also spread along the edges for
    some steps: the two ends of an edge inside a group then hold the same mix.
    """
    n_nodes = network.n_linked
    degrees = adjacency.sum(axis=1)
    shares = (degrees / np.bincount(components, degrees)[components]).astype(np.float32)
    component_means = sparse.csr_array((shares, (components, np.arange(n_nodes))))
    exact = n_nodes <= EXACT_NODES
    dyes = np.eye(n_nodes, dtype=np.float32) if exact else rng.standard_normal((n_nodes, DYES), np.float32)
    # Many steps leave only the coarsest split, and a small network has no large groups to find.
    steps = 2 if exact else round(1.3 * np.log(n_nodes))
    for step in range(steps):
        dyes = adjacency @ dyes / degrees[:, None] + 0.3 * dyes
        dyes -= (component_means @ dyes)[components]
        dyes /= np.sqrt(np.einsum("ij,ij->i", dyes, dyes))[:, None] + 1e-20
        yield share * step / steps
    pulls = adjacency.copy()
    for first in range(0, n_nodes, _ROWS_AT_ONCE):
        likeness(pulls.indptr, pulls.indices, dyes, first, min(first + _ROWS_AT_ONCE, n_nodes), pulls.data)
        yield share
    pulls = pulls + pulls.T
    # Every node pulls as hard in total, or hubs would crush the middle and leaves would fly off.
    pulls.data /= np.repeat(2 * pulls.sum(axis=1), np.diff(pulls.indptr))
    yield share
    return pulls + pulls.T
