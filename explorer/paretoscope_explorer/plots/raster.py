"""Drawing more edges than a browser can, as an image of the part in view."""

import numpy as np
from numpy.typing import NDArray

from paretoscope.arrays import Floats
from paretoscope.drawing.network import edges_in_view
from paretoscope.runtime.jit import kernel


def edge_image(
    pixels: Floats, sources: NDArray[np.int32], targets: NDArray[np.int32], width: int, height: int
) -> NDArray[np.uint8]:
    """How dark each pixel is, given the nodes' positions in pixels."""
    x, y = pixels.T
    shown = edges_in_view((x >= 0) & (x <= width) & (y >= 0) & (y <= height), sources, targets)
    ink = _draw_lines(np.ascontiguousarray(pixels), sources[shown], targets[shown], width, height)
    usual = max(float(np.mean(ink)) * 2.5, 1.2)
    return (170 * ink / (ink + usual)).astype(np.uint8)


@kernel
def _draw_lines(
    pixels: Floats, sources: NDArray[np.int32], targets: NDArray[np.int32], width: int, height: int
) -> NDArray[np.float32]:
    """Add up smooth lines. Long ones are fainter, so that the edges inside a cluster stand out."""
    ink = np.zeros((height, width), np.float32)
    for edge in range(len(sources)):
        x0, y0 = pixels[sources[edge], 0] - 0.5, pixels[sources[edge], 1] - 0.5
        x1, y1 = pixels[targets[edge], 0] - 0.5, pixels[targets[edge], 1] - 0.5
        length = np.hypot(x1 - x0, y1 - y0)
        steep = abs(y1 - y0) > abs(x1 - x0)
        along, across = (height, width) if steep else (width, height)
        if steep:
            x0, y0, x1, y1 = y0, x0, y1, x1
        if x0 > x1:
            x0, y0, x1, y1 = x1, y1, x0, y0
        if x1 == x0:
            continue
        slope = (y1 - y0) / (x1 - x0)
        strength = length / (x1 - x0) / (1 + 6 * length / width)
        for x in range(int(np.ceil(max(x0, 0.0))), int(min(x1, along - 1.0)) + 1):
            y = y0 + slope * (x - x0)
            if 0 <= y < across - 1:
                row = int(y)
                upper = (y - row) * strength
                if steep:
                    ink[x, row] += strength - upper
                    ink[x, row + 1] += upper
                else:
                    ink[row, x] += strength - upper
                    ink[row + 1, x] += upper
    return ink


@kernel
def node_map(pixels: Floats, diameters: Floats, width: int, height: int) -> NDArray[np.int32]:
    """Which node covers each pixel, or -1. With this, a new colouring is one table look-up."""
    owners = np.full((height, width), -1, np.int32)
    depths = np.zeros((height, width), np.float32)
    for node in range(len(pixels)):
        x, y, radius = pixels[node, 0], pixels[node, 1], max(diameters[node] / 2, 0.71)
        if not (-radius < x < width + radius and -radius < y < height + radius):
            continue
        for row in range(max(int(y - radius), 0), min(int(y + radius) + 1, height)):
            for column in range(max(int(x - radius), 0), min(int(x + radius) + 1, width)):
                depth = radius - np.hypot(column + 0.5 - x, row + 0.5 - y)
                if depth > depths[row, column]:
                    owners[row, column], depths[row, column] = node, depth
    return owners


def warm_up() -> None:
    """Compile the kernels before a large network waits for them."""
    pixels, ends = np.zeros((1, 2)), np.zeros(1, np.int32)
    edge_image(pixels, ends, ends, 2, 2)
    node_map(pixels, np.ones(1), 2, 2)
