"""Turning components to suit a screen, and packing them side by side."""

import numpy as np

from paretoscope.arrays import Floats

SCREEN_ASPECT = 1.4
MOST_STRETCH = 1.4
_ANGLES = np.linspace(0, np.pi, 90, endpoint=False)
_DIRECTIONS = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])
_MARGIN = 0.7
"""Around a component, whose radius is about the square root of its node count."""


def frame(points: Floats) -> Floats:
    """Centre a component, turn it to fill a landscape picture, and give it an area that fits its nodes."""
    widths = np.ptp(points[:: 1 + len(points) // 5000] @ _DIRECTIONS, axis=0)
    heights = np.roll(widths, len(widths) // 2)
    best = (np.maximum(widths / SCREEN_ASPECT, heights) * np.sqrt(widths * heights + 1e-9)).argmin()
    cos, sin = _DIRECTIONS[:, best]
    points = points @ [[cos, -sin], [sin, cos]]
    points[:, 1] *= np.clip(widths[best] / SCREEN_ASPECT / (heights[best] + 1e-9), 1, MOST_STRETCH)
    points -= (points.min(axis=0) + points.max(axis=0)) / 2
    return points * (len(points) - 1.5) ** 0.55 * 0.7 / _radius(points)


def pack(shapes: list[Floats], n_isolated: int) -> Floats:
    """The points of every shape, then the isolated nodes: the largest in the middle, the rest in rings."""
    # The rings are ellipses, as wide as suits the largest shape.
    width, height = np.ptp(max(shapes, key=len), axis=0)
    stretch = np.array([np.clip(width / (height + 1e-9), 1, SCREEN_ASPECT), 1])
    radii = np.array([*(_radius(shape / stretch) for shape in shapes), *[0.0] * n_isolated]) + _MARGIN
    order = np.argsort(-radii, kind="stable")
    centres = np.empty((len(radii), 2))
    centres[order] = _rings(radii[order]) * stretch
    sizes = [*map(len, shapes), *[1] * n_isolated]
    return np.concatenate([*shapes, np.zeros((n_isolated, 2))]) + np.repeat(centres, sizes, axis=0)


def _radius(points: Floats) -> float:
    return float(np.hypot(*points.T).max())


def _rings(radii: Floats) -> Floats:
    """Centres at which circles, given from the largest down, do not overlap."""
    centres = np.zeros((len(radii), 2))
    placed, reach = 1, radii[0]
    peers = int(np.count_nonzero(radii > 0.6 * radii[0]))
    if 1 < peers < 7:  # Too few to surround one of their own, so they share the middle.
        distance = radii[0] / np.sin(np.pi / peers)
        centres[:peers] = _around(distance, np.pi * (1 + (2 * np.arange(peers) + peers % 2 / 2) / peers))
        placed, reach = peers, distance + radii[0]
    while placed < len(radii):
        distance = reach + radii[placed]
        candidates = radii[placed : placed + int(np.pi * distance / radii[-1]) + 1]
        arcs = 2 * np.arcsin(candidates / distance)
        arcs = arcs[: np.searchsorted(np.cumsum(arcs), 2 * np.pi + 1e-9, "right")]
        angles = np.cumsum(arcs) - arcs / 2
        if arcs.sum() > np.pi / 2:
            angles *= 2 * np.pi / arcs.sum()
        else:  # A few stragglers fit in the picture's empty corner.
            angles -= arcs.sum() / 2 + np.pi / 4
        centres[placed : placed + len(arcs)] = _around(distance, angles)
        placed, reach = placed + len(arcs), distance + radii[placed]
    return centres


def _around(distance: float, angles: Floats) -> Floats:
    return distance * np.column_stack([np.cos(angles), np.sin(angles)])
