"""Files and other libraries' graphs, as a `Network`."""

from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from paretoscope.build import build_network
from paretoscope.network import Network

Source = Any


def read(source: Source) -> Network:
    """The network in a networkx graph."""
    if isinstance(source, Network):
        return source
    position = {node: i for i, node in enumerate(source)}
    edges = np.array([(position[u], position[v], w) for u, v, w in source.edges(data="weight", default=1)])
    return build_network(
        list(source),
        edges[:, 0].astype(np.int32),
        edges[:, 1].astype(np.int32),
        edges[:, 2].astype(float) if nx.is_weighted(source) else None,
        attributes=pd.DataFrame([data for _, data in source.nodes(data=True)]),
    )
