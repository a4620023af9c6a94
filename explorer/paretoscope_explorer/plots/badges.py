"""The numbers on a drawing, by which communities can be told apart without their colours."""

from typing import Any

import numpy as np

from paretoscope.arrays import Floats
from paretoscope.drawing.colours import SAFE_COLOURS, Colouring
from paretoscope_explorer.plots.scene import Sight

MOST_BADGES = 40
LONGEST_CAPTION = 24


def badges(
    colouring: Colouring, captions: list[str] | None, positions: Floats, sight: Sight
) -> dict[str, Any]:
    """Columns that label the largest communities in view, each on a central node and clear of the rest."""
    nodes = sight.live[sight.live < len(colouring.labels)]
    nodes = nodes[colouring.labels[nodes] >= 0]
    present, labels, counts = np.unique(colouring.labels[nodes], return_inverse=True, return_counts=True)
    columns: dict[str, list[Any]] = {"x": [], "y": [], "text": [], "colour": [], "ink": []}
    if not 0 < len(present) <= 2 * MOST_BADGES:
        return columns
    points = positions[nodes]
    middles = np.column_stack([np.bincount(labels, each) / counts for each in points.T])
    remoteness = np.hypot(*(points - middles[labels]).T) * sight.scale - 6 * sight.sizes[nodes]
    bearers = nodes[np.lexsort((remoteness, labels))[np.cumsum(counts) - counts]]
    colours = colouring.of_communities
    taken: list[tuple[float, float, float]] = []
    if len(present) > SAFE_COLOURS:  # Then lone nodes would crowd out the rest.
        counts = np.where(counts > 1, counts, 0)
    for place in np.argsort(-counts, kind="stable")[: min(MOST_BADGES, np.count_nonzero(counts))]:
        label, (x, y) = int(present[place]), positions[bearers[place]].tolist()
        text = captions[label][:LONGEST_CAPTION] if captions else str(label)
        half = (3.2 * len(text) + 4) / sight.scale
        if all(abs(x - a) > half + h or abs(y - b) > 15 / sight.scale for a, b, h in taken):
            taken.append((x, y, half))
            for column, value in zip(
                columns.values(), (x, y, text, colours[label], _ink_on(colours[label])), strict=True
            ):
                column.append(value)
    return columns


def _ink_on(colour: str) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return "#10141c" if 0.299 * red + 0.587 * green + 0.114 * blue > 140 else "#ffffff"
