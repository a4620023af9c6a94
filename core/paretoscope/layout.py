"""Where to draw each node."""

import numpy as np

from paretoscope.arrays import Floats
from paretoscope.network import Network


def positions(network: Network, seed: int = 0) -> Floats:
    """An (x, y) row for every node, centred on the origin and within -1 to 1."""
    import igraph

    graph = igraph.Graph(network.n_nodes, np.column_stack([network.sources, network.targets]))
    start = np.random.default_rng(seed).normal(size=(network.n_nodes, 2)) * network.n_nodes**0.5
    points = np.array(graph.layout_fruchterman_reingold(seed=start.tolist(), niter=200).coords)
    points -= (points.min(axis=0) + points.max(axis=0)) / 2
    return points / np.abs(points).max()
