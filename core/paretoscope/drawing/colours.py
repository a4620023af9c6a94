"""Colours for communities, which follow them from one partition to the next."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from paretoscope.arrays import Floats, Integers
from paretoscope.communities.naming import Names
from paretoscope.drawing.styles import MUTED, blend
from paretoscope.partitions.agreement import best_rows, likenesses
from paretoscope.result import Result
from paretoscope.text import shortened

# Seven after Okabe and Ito. Each later one is the farthest from all before it, in normal vision and in
# simulated protanopia, deuteranopia and tritanopia, among colours that show on both white and near-black.
# fmt: off
PALETTE = (
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#e3d534", "#80444b",
    "#0ff0bb", "#9670f8", "#96bb87", "#b42d87", "#6934ac", "#d2c3ff", "#5a6200", "#f887ff",
    "#bb261e", "#ff5a69", "#8e874b", "#4bd25a", "#006969", "#e8a5b4", "#6987ca", "#2d4bca",
    "#87d2da", "#f0c38e", "#a5625a", "#785a96", "#009600", "#5269e8", "#9e52c3", "#00804b",
    "#b49ed2", "#08a5b4", "#8e168e", "#ca70e8", "#f0804b", "#9e9e00", "#da4b96", "#9e70ac",
)
# fmt: on
SAFE_COLOURS = 12
"""This many, from the start of the palette, stay apart for colour-blind viewers."""
NO_COMMUNITY = "#9aa3b0"
"""For isolated nodes and missing values."""
GREYING = (0, 0.55, 0.82)
"""How far a colour moves to grey: if its community is supported, if none is, and if only others are."""
UNSUPPORTED = "no better than chance"
UNSUPPORTED_KEY = f"Greyed, with “?”: {UNSUPPORTED}"

SHADES = tuple(blend(colour, MUTED, share) for share in GREYING for colour in PALETTE)

_HEX = np.array([*SHADES, NO_COMMUNITY], object)
_RGBA = np.array([int(colour[1:] + "ff", 16) for colour in _HEX], np.uint32)


@dataclass(frozen=True, eq=False)
class Colouring:
    """A colour for each community of a labelling."""

    labels: Integers
    slots: Integers
    """For each community, a place in `PALETTE`."""
    greyed: NDArray[np.bool_] | None = None
    """For each community, whether it is unsupported. None if none is known to be."""
    names: Names | None = None

    def with_support(self, supported: NDArray[np.bool_] | None) -> "Colouring":
        return self if supported is None or supported.all() else replace(self, greyed=~supported)

    def with_names(self, names: Names) -> "Colouring":
        return replace(self, names=names)

    def is_greyed(self, community: int) -> bool:
        return self.greyed is not None and bool(self.greyed[community])

    def number(self, community: int) -> str:
        """As it is written on a drawing, where colour alone must not carry the doubt."""
        return f"{community}?" if self.is_greyed(community) else str(community)

    def caption(self, community: int, longest: int = 60) -> str:
        """The number, and the name if it has one."""
        return " · ".join(filter(None, [self.number(community), shortened(self._text(community), longest)]))

    def name(self, community: int) -> str:
        named = ": ".join(filter(None, [f"Community {community}", self._text(community)]))
        return named + (f" ({UNSUPPORTED})" if self.is_greyed(community) else "")

    def _text(self, community: int) -> str:
        return "" if self.names is None else self.names.texts[community]

    @property
    def shades(self) -> Integers:
        """For each community, a place in `SHADES`."""
        if self.greyed is None:
            return self.slots
        return self.slots + len(PALETTE) * self.greyed * (1 if self.greyed.all() else 2)

    @property
    def of_communities(self) -> list[str]:
        return _HEX[self.shades].tolist()

    def of_nodes(self, n_nodes: int) -> list[str]:
        """As "#rrggbb". Nodes beyond the labels, and those labelled -1, are grey."""
        return _HEX[self._node_slots(n_nodes)].tolist()

    def rgba(self, n_nodes: int) -> NDArray[np.uint32]:
        """The same as `of_nodes`, packed as 0xRRGGBBAA."""
        return _RGBA[self._node_slots(n_nodes)]

    def _node_slots(self, n_nodes: int) -> Integers:
        slots = np.full(n_nodes, -1)
        slots[: len(self.labels)] = np.append(self.shades, -1)[self.labels]
        return slots


def colour_communities(labels: Integers, *guides: Colouring) -> Colouring:
    """Give each community the colour of the guides' community that it matches best, or else a fresh one.

    No colour is used twice while the palette lasts. Labels may hold -1 only if there is no guide.
    """
    count = int(labels.max()) + 1
    if not guides:
        return Colouring(labels, np.arange(count) % len(PALETTE))
    communities, inherited, likeness = map(
        np.concatenate, zip(*(_matches(labels, guide) for guide in guides), strict=True)
    )
    chosen = best_rows(communities, likeness)
    if count <= len(PALETTE):
        chosen = chosen[best_rows(inherited[chosen], likeness[chosen])]
    slots = np.full(count, -1)
    slots[communities[chosen]] = inherited[chosen]
    _fill_fresh(slots, labels, reserved=len(guides[0].slots))
    return Colouring(labels, slots)


def result_guides(result: Result) -> tuple[Colouring, Colouring]:
    """The recommended pick, whose supported communities lead the palette, and Max-Min's matched to it."""
    answer = result.recommendation.solution
    order = np.argsort([not result.supported[each] for each in range(answer.n_communities)], kind="stable")
    recommended = Colouring(answer.labels, np.argsort(order) % len(PALETTE))
    return recommended, colour_communities(result.max_min.solution.labels, recommended)


def _matches(labels: Integers, guide: Colouring) -> tuple[Integers, Integers, Floats]:
    """Communities that are their best match's best match, with its colour and their Jaccard index."""
    own, other, likeness = likenesses(labels, guide.labels)
    mutual = np.intersect1d(best_rows(own, likeness), best_rows(other, likeness), assume_unique=True)
    return own[mutual], guide.slots[other[mutual]], likeness[mutual]


def _fill_fresh(slots: Integers, labels: Integers, reserved: int) -> None:
    """A fresh colour depends on a community's first node, so it tends to last along a front."""
    first_nodes = np.zeros(len(slots), np.int64)
    np.maximum.at(first_nodes, labels, np.arange(len(labels), 0, -1))
    first_nodes = len(labels) - first_nodes
    fresh = np.flatnonzero(slots < 0)
    if len(slots) > len(PALETTE):
        slots[fresh] = first_nodes[fresh] % len(PALETTE)
        return
    for community in fresh:
        slot = (reserved + first_nodes[community] % max(SAFE_COLOURS - reserved, 8)) % len(PALETTE)
        while slot in slots:
            slot = (slot + 1) % len(PALETTE)
        slots[community] = slot


def differing_nodes(one: Integers, other: Integers) -> NDArray[np.bool_]:
    """The nodes that lie outside the overlap of two communities that match each other best."""
    own, partners, _ = _matches(one, Colouring(other, np.arange(int(other.max()) + 1)))
    partner = np.full(int(one.max()) + 1, -1)
    partner[own] = partners
    return partner[one] != other
