"""A map with one bubble for each community."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial import KDTree

from paretoscope.arrays import Floats, Integers
from paretoscope.communities.profile import Profile, leaders

MOST_BUBBLES = 3_000
MOST_LINKS = 400
OWN_LINKS = 12
FILLED = 0.2
"""The share of the drawing's area that the bubbles cover."""
_BREATHING = 1.25


@dataclass(frozen=True, eq=False)
class BubbleMap:
    """The first `MOST_BUBBLES` communities, as circles that do not overlap. Area is in proportion to size."""

    centres: Floats
    radii: Floats
    links: Integers
    """A row for each link drawn: two communities and the edges between them. Weak links come first."""


def bubble_map(profile: Profile, positions: Floats) -> BubbleMap:
    """Put each bubble as near as it fits to where its nodes are drawn."""
    sizes, points = profile.sizes[:MOST_BUBBLES], positions[: len(profile.labels)]
    sums = np.column_stack([np.bincount(profile.labels, axis)[:MOST_BUBBLES] for axis in points.T])
    extent = np.ptp(points, axis=0)
    area = np.maximum(extent, max(extent.max(), 0.1) / 2).prod()
    radii = np.sqrt(FILLED * area * sizes / sizes.sum() / np.pi)
    centres, shrink = _separate(sums / sizes[:, None], radii * _BREATHING)
    return BubbleMap(centres, radii * min(1, shrink * _BREATHING), _strongest_links(profile, len(sizes)))


def with_links_of(bubbles: BubbleMap, profile: Profile, community: int) -> BubbleMap:
    """The map with one community's strongest links as well, which a crowded map may have left out."""
    if community >= len(bubbles.radii):
        return bubbles
    row = profile.links[[community], : len(bubbles.radii)].tocoo()
    strongest = np.argsort(row.data, kind="stable")[-OWN_LINKS:]
    own = np.column_stack([np.full(len(strongest), community), row.col[strongest], row.data[strongest]])
    others = bubbles.links[(bubbles.links[:, :2] != community).all(axis=1)]
    return replace(bubbles, links=np.concatenate([others, own]))


def _separate(centres: Floats, radii: Floats) -> tuple[Floats, float]:
    """Push overlapping circles apart. Also returns the scale at which the last overlaps would vanish."""
    count = len(radii)
    if count == 1:
        return centres, 1.0
    centres = centres + np.random.default_rng(0).normal(size=centres.shape) * radii[:, None] / 50
    # Scattered communities all have their middle in the middle, so they are spread out first.
    middle = np.average(centres, axis=0, weights=radii**2)
    spread = np.average(((centres - middle) ** 2).sum(axis=1), weights=radii**2)
    centres = middle + (centres - middle) * np.clip(
        np.sqrt((radii**2).sum() / spread), 1, 3 if count < 10 else 50
    )
    for steps_left in range(12, -1, -1):
        one, other = _near_pairs(centres, radii)
        reach, share = radii[one] + radii[other], radii[other] ** 2 / (radii[one] ** 2 + radii[other] ** 2)
        slack = float((np.hypot(*(centres[one] - centres[other]).T) / reach).min(initial=1))
        if slack > 0.95 or not steps_left:
            break
        for _ in range(8):
            gaps = centres[one] - centres[other]
            pushes = gaps * np.maximum(reach / np.hypot(*gaps.T) - 1, 0)[:, None] * 0.8
            for axis in range(2):
                centres[:, axis] += np.bincount(one, pushes[:, axis] * share, count)
                centres[:, axis] -= np.bincount(other, pushes[:, axis] * (1 - share), count)
    return centres, slack


def _near_pairs(centres: Floats, radii: Floats) -> tuple[Integers, Integers]:
    """Pairs that touch or nearly do, each found from its larger circle."""
    found = KDTree(centres).query_ball_point(centres, 2.6 * radii)
    one, other = np.repeat(np.arange(len(radii)), [*map(len, found)]), np.concatenate(found)
    larger = (radii[one] > radii[other]) | ((radii[one] == radii[other]) & (one < other))
    return one[larger], other[larger]


def _strongest_links(profile: Profile, count: int) -> Integers:
    """Each community's three strongest links, as far as `MOST_LINKS` allows."""
    links = profile.links[:count, :count].tocoo()
    chosen = leaders(links.row, links.data, count, 3 if count > 8 else count)
    chosen = chosen[chosen >= 0]
    pairs = np.sort([links.row[chosen], links.col[chosen]], axis=0)
    rows = np.unique(np.column_stack([*pairs, links.data[chosen]]), axis=0)
    return rows[np.argsort(rows[:, 2], kind="stable")][-MOST_LINKS:]
