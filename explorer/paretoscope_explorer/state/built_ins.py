"""The built-in networks. They are immutable, so every tab may share them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

import networkx as nx

from paretoscope.errors import InputError
from paretoscope.examples.constructed import hierarchy, noise, ring_of_cliques, tiny_network
from paretoscope.examples.lfr import lfr
from paretoscope.network.network import Network
from paretoscope.reading import read

LFR_SIZES = (250, 1_000, 10_000, 100_000)
MOST_SHARED_NODES = 2_000


def _named(graph: nx.Graph, name: str) -> Network:
    return replace(read(graph, weight=False), name=name)


BUILT_INS: dict[str, tuple[str, Callable[["BuiltIn"], Network]]] = {
    "les-miserables": ("Les Misérables", lambda it: _named(nx.les_miserables_graph(), it.label)),
    "karate": ("Karate club", lambda it: _named(nx.karate_club_graph(), it.label)),
    "lfr": ("LFR benchmark", lambda it: lfr(it.nodes, it.mixing)),
    "ring-of-cliques": ("Ring of cliques", lambda _: ring_of_cliques()),
    "hierarchy": ("Two-level hierarchy", lambda _: hierarchy()),
    "noise": ("Pure noise", lambda _: noise()),
    "nine-nodes": ("Nine nodes", lambda _: tiny_network()),
}
"""By the key in the address bar: the name in the menu, and how to make the network."""


@dataclass(frozen=True)
class BuiltIn:
    """A choice from `BUILT_INS`. The node count and the mixing matter to LFR alone."""

    key: str = "lfr"
    nodes: int = 1_000
    mixing: float = 0.3

    def __post_init__(self) -> None:
        if self.key not in BUILT_INS:
            raise InputError(
                f"There is no built-in network {self.key!r}. Choose from {', '.join(BUILT_INS)}."
            )
        if not 0 <= self.mixing <= 1:
            raise InputError(f"Mixing must be from 0 to 1, not {self.mixing}.")
        if not LFR_SIZES[0] <= self.nodes <= LFR_SIZES[-1]:
            raise InputError(f"The built-in LFR network has {LFR_SIZES[0]} to {LFR_SIZES[-1]:,} nodes.")

    @property
    def label(self) -> str:
        return BUILT_INS[self.key][0]

    @property
    def is_large(self) -> bool:
        return self.key == "lfr" and self.nodes > MOST_SHARED_NODES

    def load(self) -> Network:
        return BUILT_INS[self.key][1](self) if self.is_large else _load_small(self)


@lru_cache(16)
def _load_small(choice: BuiltIn) -> Network:
    return BUILT_INS[choice.key][1](choice)
