"""Well-known algorithms from igraph, to measure a front against.

igraph holds the GIL while it works, and has one random generator, which can be replaced but not read back.
So these run in a worker process, unless they are quick and the whole process is Paretoscope's.
"""

import random
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from paretoscope.arrays import Labels
from paretoscope.network.network import Network

_generator_lock = threading.Lock()


@contextmanager
def seeded_igraph(seed: int) -> Iterator[None]:
    """Lend igraph's one global random generator to this thread."""
    import igraph

    with _generator_lock:
        igraph.set_random_number_generator(random.Random(seed))
        try:
            yield
        finally:
            igraph.set_random_number_generator(random)


def weight_attribute(network: Network) -> str | None:
    """What igraph's methods take as `weights` for `network.to_igraph()`."""
    return None if network.weights is None else "weight"


def leiden(network: Network, seed: int) -> Labels:
    """Leiden on modularity (Traag, Waltman and van Eck 2019), with igraph's default two iterations."""
    with seeded_igraph(seed):
        found = network.to_igraph().community_leiden("modularity", weight_attribute(network))
    return np.array(found.membership, np.int32)


def infomap(network: Network, seed: int) -> Labels:
    """Two-level Infomap (Rosvall and Bergstrom 2008), one trial."""
    with seeded_igraph(seed):
        found = network.to_igraph().community_infomap(weight_attribute(network), trials=1)
    return np.array(found.membership, np.int32)


PEERS: dict[str, Callable[[Network, int], Labels]] = {"Leiden": leiden, "Infomap": infomap}
