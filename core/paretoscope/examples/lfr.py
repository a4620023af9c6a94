"""LFR benchmark networks (Lancichinetti, Fortunato and Radicchi 2008), from NetworKit."""

import threading

import numpy as np
import pandas as pd

from paretoscope.errors import InputError
from paretoscope.network.build import build_network
from paretoscope.network.network import Network

MAX_LFR_NODES = 1_000_000
_ATTEMPTS = 20
_generator_lock = threading.Lock()  # NetworKit's seed and thread count are global.


def lfr(
    n_nodes: int = 1000,
    mixing: float = 0.3,
    *,
    mean_degree: int = 20,
    max_degree: int = 50,
    sizes: tuple[int, int] = (20, 100),
    seed: int = 0,
) -> Network:
    """A network whose planted communities are in the node attribute `group`.

    `mixing` is the share of each node's edges that leave its community. Degrees follow a power law with
    exponent 2, and community sizes one with exponent 1.
    """
    if not 0 <= mixing <= 1:
        raise InputError(f"Mixing must be from 0 to 1, not {mixing}.")
    if not (1 < sizes[0] <= sizes[1] <= n_nodes <= MAX_LFR_NODES and 1 < mean_degree < max_degree < n_nodes):
        raise InputError(
            "An LFR network needs community sizes and degrees below its node count, "
            f"at most {MAX_LFR_NODES:,} nodes, and a mean degree below the largest."
        )
    import networkit

    with _generator_lock:
        threads = networkit.getMaxNumberOfThreads()
        networkit.setNumberOfThreads(1)  # With more, one seed gives different networks.
        try:
            networkit.setSeed(seed, False)
            for attempt in range(_ATTEMPTS):
                generator = networkit.generators.LFRGenerator(n_nodes)
                try:
                    generator.generatePowerlawDegreeSequence(mean_degree, max_degree, -2)
                    generator.generatePowerlawCommunitySizeSequence(*sizes, -1)
                    generator.setMu(mixing)
                    generator.run()
                    break
                except RuntimeError as error:  # The sizes drawn may be too small for the degrees drawn.
                    if attempt == _ATTEMPTS - 1:
                        raise InputError(f"No LFR network has these settings: {error}") from None
        finally:
            networkit.setNumberOfThreads(threads)
    graph = generator.getGraph()
    edges = np.fromiter(graph.iterEdges(), (np.int32, 2), graph.numberOfEdges())
    groups = pd.DataFrame({"group": generator.getPartition().getVector()})
    name = f"LFR, {n_nodes:,} nodes, mixing {mixing:g}"
    return build_network(range(n_nodes), edges[:, 0], edges[:, 1], attributes=groups, name=name)
