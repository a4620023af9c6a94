"""Finding nodes by name."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import pandas as pd
from anyascii import anyascii

from paretoscope.arrays import Integers
from paretoscope.network.network import Network


class NodeFinder:
    """Searches names and ids, whatever their case, accents and script: "lukasz" finds Łukasz."""

    def __init__(self, network: Network) -> None:
        self._network = network

    def find(self, text: str) -> Integers:
        """The nodes that contain the text: whole matches first, then those that start with it."""
        closeness = np.zeros(self._network.n_nodes, int)
        for spell, columns in self._columns.items():
            if wanted := spell(text.strip()):
                closeness += np.max([_closeness(column, wanted) for column in columns], axis=0)
        return np.argsort(-closeness, kind="stable")[: np.count_nonzero(closeness)]

    @cached_property
    def _columns(self) -> dict[Callable[[str], str], list[pd.Series]]:
        """In both spellings, so that a match in the user's own letters comes before one in ASCII."""
        names, ids = self._network.given_names.tolist(), [str(node) for node in self._network.ids]
        columns = [names] if names == ids else [names, ids]
        return {
            spell: [pd.Series(map(spell, texts)) for texts in columns] for spell in (str.casefold, _in_ascii)
        }


def _in_ascii(text: str) -> str:
    return (text if text.isascii() else anyascii(text)).lower()


def _closeness(texts: pd.Series, wanted: str) -> Integers:
    tests = texts == wanted, texts.str.startswith(wanted), texts.str.contains(wanted, regex=False)
    return np.sum(tests, axis=0)
