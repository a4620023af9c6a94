"""How communities split and merge from one partition to the next (after Rosvall and Bergstrom 2010)."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from paretoscope.arrays import Floats, Integers
from paretoscope.partitions.agreement import overlaps
from paretoscope.search.solution import Solution

MOST_FOLLOWED = 30
MOST_BLOCKS = 60
MOST_COLUMNS = 6
MOST_RIBBONS = 500
"""Between two columns. Any beyond the widest this many are thinner than a pixel."""
POOLED = -2
"""The label of a block that stands for several small communities; -1 is for nodes with no label."""
_GAPS = 0.16
_SWEEPS = 6


@dataclass(frozen=True, eq=False)
class Alluvial:
    """A diagram of unit height, measured downwards, with column i at x = i."""

    blocks: pd.DataFrame
    """column, label, nodes (those shown), size (of the whole community), top, height."""
    ribbons: pd.DataFrame
    """column (on the left), left and right (labels), followed (label), nodes, left_top, right_top, height."""
    followed: Integers
    """The communities whose nodes are shown."""

    @property
    def pools(self) -> bool:
        return bool((self.blocks["label"] == POOLED).any())

    def outlines(self, margin: float, points: int = 12) -> tuple[Floats, Floats]:
        """A row of x and a row of y around each ribbon, which stops `margin` short of its columns."""
        along = np.linspace(0, 1, points)
        column, left, right, height = (
            self.ribbons[name].to_numpy(float)[:, None]
            for name in ("column", "left_top", "right_top", "height")
        )
        x, y = column + margin + along * (1 - 2 * margin), left + (right - left) * _ease(along)
        return np.hstack([x, x[:, ::-1]]), np.hstack([y, (y + height)[:, ::-1]])

    def block_at(self, column: int, y: float) -> int | None:
        """The label of the block at this depth."""
        blocks = self.blocks[self.blocks["column"] == column]
        hits = blocks["label"][(blocks["top"] <= y) & (y <= blocks["top"] + blocks["height"])]
        return int(hits.iloc[0]) if len(hits) else None

    def followed_at(self, x: float, y: float, margin: float) -> int | None:
        """The followed community of the thinnest ribbon at this point."""
        ribbons = self.ribbons[self.ribbons["column"] == x // 1].sort_values("nodes")
        along = _ease(np.clip((x % 1 - margin) / (1 - 2 * margin), 0, 1))
        tops = ribbons["left_top"] + (ribbons["right_top"] - ribbons["left_top"]) * along
        hits = ribbons["followed"][(tops <= y) & (y <= tops + ribbons["height"])]
        return int(hits.iloc[0]) if len(hits) else None


def _ease(along: Floats) -> Floats:
    return along**2 * (3 - 2 * along)


def along_front(front: Sequence[Solution], selected: Solution) -> list[Solution]:
    """The selected partition and a few of the front, coarse to fine, spread over the community counts."""
    chosen = [selected]
    scales = np.log([each.n_communities for each in front])
    gaps = np.abs(scales - np.log(selected.n_communities))
    while len(chosen) < MOST_COLUMNS and gaps.max() > 0:
        chosen.append(front[gaps.argmax()])
        gaps = np.minimum(gaps, np.abs(scales - scales[gaps.argmax()]))
    if len(chosen) == 1:  # The whole front has one community count.
        chosen += [each for each in front if each.id != selected.id][: MOST_COLUMNS - 1]
    return sorted(chosen, key=lambda each: each.n_communities)


def alluvial(columns: Sequence[Integers], anchor: int, focus: int = 0) -> Alluvial:
    """Follow the communities of the column `anchor` through two or more labellings of the same nodes.

    If they are too many to read, `focus` is followed, with those that most often share a community with it.
    """
    followed = _relatives(columns, anchor, focus)
    shown = np.isin(columns[anchor], followed)
    labels, members = zip(
        *(_blocks(column[shown], columns[anchor][shown]) for column in columns), strict=True
    )
    places = _untangle(members)
    scale = (1 - _GAPS) / np.count_nonzero(shown)
    blocks, tops = [], []
    for column, (label, member, place) in enumerate(zip(labels, members, places, strict=True)):
        nodes, order = np.bincount(member), np.argsort(place)
        gap = min(_GAPS / max(len(label) - 1, 1), 0.04)
        heights = nodes[order] * scale + gap
        tops.append((np.cumsum(heights) - heights + (1 - heights.sum() + gap) / 2)[place])
        sizes = np.where(label < 0, nodes, np.bincount(columns[column] + 1)[np.maximum(label, -1) + 1])
        block = {"label": label, "nodes": nodes, "size": sizes, "top": tops[-1], "height": nodes * scale}
        blocks.append(pd.DataFrame({"column": column} | block))
    ribbons = []
    for column, (left, right) in enumerate(pairwise(members)):
        shape = len(labels[column]), len(labels[column + 1]), len(labels[anchor])
        keys, nodes = np.unique(
            np.ravel_multi_index((left, right, members[anchor]), shape), return_counts=True
        )
        left, right, strand = np.unravel_index(keys, shape)
        heights, strands = nodes * scale, places[anchor][strand]
        ribbon = {
            "left": labels[column][left],
            "right": labels[column + 1][right],
            "followed": labels[anchor][strand],
            "nodes": nodes,
            "left_top": _stack(left, tops[column], heights, strands, places[column + 1][right]),
            "right_top": _stack(right, tops[column + 1], heights, strands, places[column][left]),
            "height": heights,
        }
        ribbons.append(pd.DataFrame({"column": column} | ribbon).nlargest(MOST_RIBBONS, "nodes"))
    return Alluvial(pd.concat(blocks, ignore_index=True), pd.concat(ribbons, ignore_index=True), followed)


def _relatives(columns: Sequence[Integers], anchor: int, focus: int) -> Integers:
    labels = columns[anchor] + 1
    sizes = np.bincount(labels)
    present = np.flatnonzero(sizes)
    if len(present) <= MOST_FOLLOWED:
        return present - 1
    in_focus = labels == focus + 1
    closeness = np.zeros(len(sizes))
    for column in columns:
        column_sizes = np.bincount(column + 1)
        shared = np.bincount(column[in_focus] + 1, minlength=len(column_sizes))
        closeness += np.bincount(labels, (shared / np.maximum(column_sizes, 1))[column + 1])
    closeness[focus + 1] = np.inf
    return np.sort(present[np.lexsort((-sizes[present], -closeness[present]))[: MOST_FOLLOWED // 2]] - 1)


def _blocks(column: Integers, followed: Integers) -> tuple[Integers, Integers]:
    """The label of each block, and the block of each node."""
    labels, counts = np.unique(column, return_counts=True)
    if len(labels) > MOST_BLOCKS:
        kept = labels[np.argsort(-counts, kind="stable")[: MOST_BLOCKS // 2]]
        # A pool for each followed community, because a single one would look like a merger.
        column = np.where(np.isin(column, kept), column, POOLED - 1 - followed)
    labels, members = np.unique(column, return_inverse=True)
    return np.maximum(labels, POOLED), members


def _untangle(members: Sequence[Integers]) -> list[Integers]:
    """Each block's place in its column, by barycentre sweeps (Sugiyama, Tagawa and Toda 1981)."""
    sizes = [np.bincount(member) for member in members]
    flows = []
    for column, (left, right) in enumerate(pairwise(members)):
        rows, others, counts = overlaps(left, right)
        flows.append(np.zeros((len(sizes[column]), len(sizes[column + 1]))))
        flows[-1][rows, others] = counts
    orders = [np.argsort(-size, kind="stable") for size in sizes]

    def follow(column: int, guide: int) -> None:
        flow = flows[guide] if guide < column else flows[column].T
        # Squared, so that a block goes beside its main source and not halfway to a few strays.
        pulls = flow[orders[guide]][:, orders[column]] ** 2
        orders[column] = orders[column][
            np.argsort(np.arange(len(pulls)) @ pulls / pulls.sum(axis=0), kind="stable")
        ]

    tried = []
    for sweep in range(_SWEEPS):
        for guide, column in pairwise(range(len(members))[:: -1 if sweep % 2 else 1]):
            follow(column, guide)
        tangle = sum(crossings(flow[orders[i]][:, orders[i + 1]]) for i, flow in enumerate(flows))
        tried.append((tangle, list(orders)))
    return [np.argsort(order) for order in min(tried, key=lambda each: each[0])[1]]


def crossings(flow: Floats) -> float:
    """Pairs of nodes that change order between two columns, given the flow between their ordered blocks."""
    above_and_right = np.cumsum(np.cumsum(flow[:, ::-1], axis=1), axis=0)[:, ::-1]
    return float((flow[1:, :-1] * above_and_right[:-1, 1:]).sum())


def _stack(blocks: Integers, tops: Floats, heights: Floats, strands: Integers, far_ends: Integers) -> Floats:
    """Where each ribbon meets its block: in the order of the other ends, so that they do not cross there."""
    order = np.lexsort((strands, far_ends, blocks))
    before = np.cumsum(heights[order]) - heights[order]
    meeting = np.empty(len(order))
    meeting[order] = tops[blocks[order]] + before - before[np.searchsorted(blocks[order], blocks[order])]
    return meeting
