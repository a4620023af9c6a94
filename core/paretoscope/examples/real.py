"""Real networks, with their credit and terms. `data/README.md` says how each was changed."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
import pandas as pd

from paretoscope.errors import InputError
from paretoscope.network.network import Network, Origin
from paretoscope.reading import read

_NETWORKX = "as shipped with networkx (BSD-3-Clause)"
_SUITESPARSE = "CC BY 4.0, as republished by the SuiteSparse Matrix Collection"
_MAP_CENTRE = -115, 40
"""Longitude and latitude. From above here, Guam and the Virgin Islands are both in sight."""


@dataclass(frozen=True)
class Example:
    title: str
    shows: str
    credit: str
    terms: str
    load: Callable[[], Network]

    @property
    def notes(self) -> tuple[str, str]:
        return f"{self.title}: {self.shows}.", f"Credit: {self.credit}. Terms: {self.terms}."


def _table(name: str) -> pd.DataFrame:
    with files(__package__).joinpath("data", f"{name}.csv").open("rb") as file:
        return pd.read_csv(file, keep_default_na=False)


def _shipped(name: str, **options: Any) -> Network:
    return read(_table(f"{name}-edges"), nodes=_table(f"{name}-nodes").set_index("id"), **options)


def _from_networkx(name: str, **options: Any) -> Network:
    import networkx as nx

    return read(getattr(nx, f"{name}_graph")(), **options)


def _airports() -> Network:
    """In an orthographic projection, since plain longitudes would put Guam far to the east."""
    nodes = _table("us-airports-nodes").set_index("id")
    east, north = np.radians(nodes["longitude"] - _MAP_CENTRE[0]), np.radians(nodes["latitude"])
    tilt = np.radians(_MAP_CENTRE[1])
    nodes["x"] = np.cos(north) * np.sin(east)
    nodes["y"] = np.cos(tilt) * np.sin(north) - np.sin(tilt) * np.cos(north) * np.cos(east)
    # Airports that share a city are no known groups.
    nodes = nodes[["state", "city", "longitude", "latitude", "x", "y"]]
    return replace(
        read(_table("us-airports-edges"), nodes=nodes, weight="passengers"), origin=Origin(on_map=True)
    )


EXAMPLES = {
    "karate": Example(
        "Karate club",
        "friendships in a club that then split in two",
        "Zachary 1977",
        _NETWORKX,
        lambda: _from_networkx("karate_club", weight=False),
    ),
    "les-miserables": Example(
        "Les Misérables",
        "characters around a few hubs, weighted by how often they meet",
        "Knuth, The Stanford GraphBase (1993)",
        _NETWORKX,
        lambda: _from_networkx("les_miserables"),
    ),
    "dolphins": Example(
        "Dolphins",
        "two known groups, with smaller circles inside them",
        "Lusseau et al. 2003",
        _SUITESPARSE,
        lambda: _shipped("dolphins"),
    ),
    "football": Example(
        "College football",
        "a season’s games give away most of the conferences",
        "Girvan and Newman, PNAS 99 (2002)",
        _SUITESPARSE,
        lambda: _shipped("football"),
    ),
    "polbooks": Example(
        "Political books",
        "books bought together form two camps, and the neutral ones none",
        "V. Krebs, unpublished; leanings by M. Newman",
        _SUITESPARSE,
        lambda: _shipped("polbooks"),
    ),
    "uk-faculty": Example(
        "UK faculty",
        "weighted friendships that keep within a university’s schools",
        "Nepusz, Petróczi, Négyessy and Bazsó, Phys. Rev. E 77, 016107 (2008)",
        "CC BY-SA 2.0 UK",
        lambda: _shipped("uk-faculty"),
    ),
    "us-airports": Example(
        "US airports",
        "passengers between airports, drawn on the map",
        "US Research and Innovative Technology Administration",
        "public domain",
        _airports,
    ),
}


@cache
def example(name: str) -> Network:
    """A real network that comes with the package. Its `report` has what it shows, its credit and terms.

    Args:
        name: "karate", "les-miserables", "dolphins", "football", "polbooks", "uk-faculty" or "us-airports".

    >>> example("football")
    <Network 'College football': 115 nodes, 613 edges>
    """
    if name not in EXAMPLES:
        raise InputError(f"There is no example {name!r}. Choose from {', '.join(EXAMPLES)}.")
    chosen = EXAMPLES[name]
    network = chosen.load()
    return replace(network, name=chosen.title, report=replace(network.report, notes=chosen.notes))
