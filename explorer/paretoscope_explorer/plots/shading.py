"""Colouring nodes by something other than their community."""

from typing import NamedTuple

import numpy as np
from bokeh.palettes import Viridis256
from numpy.typing import NDArray

from paretoscope.arrays import Floats, Integers
from paretoscope.communities.profile import attribute_codes
from paretoscope.drawing.colours import NO_COMMUNITY, PALETTE, Colouring, colour_communities
from paretoscope.network.network import Network

# Without its ends, which vanish on a dark and on a light card.
_RAMP = Viridis256[65:245]
_PACKED = np.array([int(colour[1:] + "ff", 16) for colour in (*_RAMP, NO_COMMUNITY)], np.uint32)


class Categories(NamedTuple):
    """An attribute's values, the commonest first."""

    colouring: Colouring
    names: list[str]


class Scale(NamedTuple):
    """Amounts, as places on a ramp from `low` to `high`; -1 for nodes without one."""

    values: Floats
    steps: Integers
    low: float
    high: float
    stops: tuple[str, ...] = tuple(_RAMP[::22])

    @property
    def rgba(self) -> NDArray[np.uint32]:
        return _PACKED[self.steps]

    @property
    def notes(self) -> list[str]:
        return ["no value" if value != value else f"{value:.6g}" for value in self.values.tolist()]

    @property
    def key(self) -> list[tuple[str, str]]:
        shares = np.linspace(0, 1, 4 if self.high > self.low else 1)
        return [
            (f"{self.low + share * (self.high - self.low):.3g}", _RAMP[round(share * (len(_RAMP) - 1))])
            for share in shares.tolist()
        ]

    def of_means(self, labels: Integers) -> list[str]:
        """The colour of each community's mean."""
        steps = self.steps[: len(labels)]
        totals, counts = np.bincount(labels, steps.clip(0)), np.bincount(labels, steps >= 0)
        return [_RAMP[round(a / b)] if b else NO_COMMUNITY for a, b in zip(totals, counts, strict=True)]


def categories(network: Network, attribute: str, communities: Colouring) -> Categories:
    """A value takes the colour of the community that it matches, so that only the differences change."""
    codes, values = attribute_codes(network, attribute)
    order = np.argsort(-np.bincount(codes[codes >= 0]), kind="stable")
    labels = np.append(np.argsort(order), -1)[codes]
    isolated = np.full(network.n_nodes - network.n_linked, len(communities.slots))
    guide = Colouring(
        np.concatenate([communities.labels, isolated]), np.append(communities.slots, len(PALETTE) - 1)
    )
    slots = colour_communities(np.where(labels < 0, len(values), labels), guide).slots[: len(values)]
    return Categories(Colouring(labels, slots), [value_text(values[place]) for place in order])


def scale(values: Floats, n_nodes: int) -> Scale:
    """Nodes beyond the values, and those without a finite one, are grey."""
    values = np.append(values, np.full(n_nodes - len(values), np.nan))
    known = np.flatnonzero(np.isfinite(values))
    low, high = (values[known].min(), values[known].max()) if len(known) else (0.0, 0.0)
    steps = np.full(n_nodes, -1)
    steps[known] = (values[known] - low) / (high - low or 1) * (len(_RAMP) - 1)
    return Scale(values, steps, float(low), float(high))


def value_text(value: object) -> str:
    return f"{value:.12g}" if isinstance(value, float) else str(value)
