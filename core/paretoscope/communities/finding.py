"""Finding nodes by name."""

from functools import cached_property

import numpy as np
import pandas as pd

from paretoscope.arrays import Integers
from paretoscope.network.network import Network


class NodeFinder:
    """Searches names and ids, whatever their case and accents."""

    def __init__(self, network: Network) -> None:
        self._network = network

    def find(self, text: str) -> Integers:
        """The nodes that contain the text: whole matches first, then those that start with it."""
        wanted = _plain(pd.Series([text.strip()]))[0]
        closeness = np.zeros(self._network.n_nodes, int)
        for column in self._columns if wanted else ():
            tests = column == wanted, column.str.startswith(wanted), column.str.contains(wanted, regex=False)
            closeness = np.maximum(closeness, np.sum(tests, axis=0))
        return np.argsort(-closeness, kind="stable")[: np.count_nonzero(closeness)]

    @cached_property
    def _columns(self) -> list[pd.Series]:
        names, ids = self._network.names.tolist(), [str(node) for node in self._network.ids]
        return [_plain(pd.Series(texts)) for texts in ([names] if names == ids else [names, ids])]


def _plain(texts: pd.Series) -> pd.Series:
    return texts.str.casefold().str.normalize("NFKD").str.replace("[\u0300-\u036f]", "", regex=True)
