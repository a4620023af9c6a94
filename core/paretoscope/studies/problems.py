"""The networks of a study, each with the known groups that its runs are scored against."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from paretoscope.arrays import Labels
from paretoscope.errors import InputError
from paretoscope.examples.lfr import lfr
from paretoscope.network.network import Network

MIXINGS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7)
FEWEST_SWEEP_NODES = 60
MAX_SWEEP_NODES = 5_000_000
"""Over all the networks of a sweep, which are held in memory together."""
MIXING_TOLERANCE = 0.05
_DRAWS = 20


@dataclass(frozen=True, eq=False)
class Problem:
    name: str
    network: Network
    groups: str | None = None
    """The node attribute that holds the known groups. Without one there is no AMI, NMI or ARI."""
    mixing: float | None = None
    """Of an LFR network."""

    @property
    def truth(self) -> Labels | None:
        """The known group of each linked node; -1 where it is missing."""
        return (
            None if self.groups is None else self.network.known_groups[self.groups][: self.network.n_linked]
        )

    @cached_property
    def fingerprint(self) -> str:
        """A digest of all that a run can depend on, which leaves out the name."""
        network = self.network
        digest = hashlib.sha256(repr((self.groups, network.ids.tolist())).encode())
        for array in (network.sources, network.targets, network.weights):
            digest.update(b"none" if array is None else np.ascontiguousarray(array).data)
        digest.update(network.attributes.to_csv().encode())
        return digest.hexdigest()


def make_problem(network: Network, name: str | None = None, groups: str | None = None) -> Problem:
    """Score against the attribute `groups`, or else against the likeliest one that the network has."""
    known = [key for key, labels in network.known_groups.items() if (labels[: network.n_linked] >= 0).any()]
    if groups is not None and groups not in known:
        choice = f"Choose from {', '.join(known)}." if known else "It has none."
        raise InputError(f"{network.name} has no known groups named {groups!r}. {choice}")
    return Problem(name or network.name, network, groups or next(iter(known), None))


def lfr_sweep(
    mixings: Iterable[float] = MIXINGS,
    n_nodes: int = 1000,
    networks: int = 1,
    *,
    seed: int = 0,
    mean_degree: int | None = None,
    max_degree: int | None = None,
    sizes: tuple[int, int] | None = None,
) -> list[Problem]:
    """So many LFR networks at each mixing. Degrees and community sizes left at None suit `n_nodes`."""
    mixings = sorted(set(mixings))
    if not mixings or networks < 1 or n_nodes < FEWEST_SWEEP_NODES:
        raise InputError(f"A sweep needs a mixing, and at least one network of {FEWEST_SWEEP_NODES} nodes.")
    if len(mixings) * networks * n_nodes > MAX_SWEEP_NODES:
        raise InputError(
            f"The sweep is too large: the limit is {MAX_SWEEP_NODES:,} nodes over all its networks."
        )
    given = {"mean_degree": mean_degree, "max_degree": max_degree, "sizes": sizes}
    shape: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    if n_nodes < 500:  # The usual degrees and sizes would leave only two or three communities.
        small = {"mean_degree": 10, "max_degree": min(25, n_nodes // 4), "sizes": (15, min(50, n_nodes // 3))}
        shape = small | shape
    return [
        _benchmark(n_nodes, mixing, seed + number, shape, f", no. {number + 1}" * (networks > 1))
        for mixing in mixings
        for number in range(networks)
    ]


def _benchmark(n_nodes: int, mixing: float, seed: int, shape: dict[str, Any], suffix: str) -> Problem:
    """A network of several groups, under the mixing that it has if that is not the one asked for.

    Each node's edges are shared out in whole numbers, so low degrees cannot give every mixing.
    """
    for draw in range(_DRAWS):
        network = lfr(n_nodes, mixing, seed=seed + draw * MAX_SWEEP_NODES, **shape)
        groups = network.attributes["group"].to_numpy()
        if np.ptp(groups[: network.n_linked]):
            break
    else:
        raise InputError(f"These settings put all {n_nodes:,} nodes in one group. Choose smaller sizes.")
    measured = float(np.mean(groups[network.sources] != groups[network.targets]))
    if abs(measured - mixing) > min(MIXING_TOLERANCE, mixing / 2):
        mixing, suffix = round(measured, 2), f" ({mixing:g} asked for){suffix}"
    return Problem(f"LFR {n_nodes}, mixing {mixing:g}{suffix}", network, "group", mixing)
