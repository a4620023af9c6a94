"""Fitting a drawing into its plot."""

from typing import Any, cast

import numpy as np
from bokeh.models import Plot

from paretoscope.arrays import Floats
from paretoscope_explorer.plots.base import inner_size, set_range


def pixels_per_unit(plot: Plot) -> Floats:
    """Across and up, at the present zoom."""
    spans = [cast(Any, each).end - cast(Any, each).start for each in (plot.x_range, plot.y_range)]
    return np.array(inner_size(plot)) / spans


def fit_at_equal_aspect(plot: Plot, points: Floats, margin: float = 14) -> None:
    """Show all the points, at least `margin` pixels from the sides."""
    size = np.array(inner_size(plot))
    low, high = points.min(axis=0), points.max(axis=0)
    unit = (np.maximum(high - low, 0.05) / np.maximum(size - 2 * margin, 1)).max()
    for axis_range, middle, pixels in zip((plot.x_range, plot.y_range), (low + high) / 2, size, strict=True):
        set_range(axis_range, middle - unit * pixels / 2, middle + unit * pixels / 2)
