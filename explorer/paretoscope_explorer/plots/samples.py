"""The scatter behind one cell of the heatmap."""

import numpy as np
import pandas as pd
from bokeh.models import Scatter

from paretoscope.objectives.table import Objective
from paretoscope_explorer.plots import base

MOST_SAMPLES = 600


class SamplesPlot:
    """Two objectives over random partitions. Worse is right and up, so the slope has the sign of r."""

    def __init__(self, name: str) -> None:
        self.figure = base.blank_plot(name=name, min_border_right=8, min_border_top=4)
        self._axes = base.add_axes(self.figure, ticks=3)
        self._samples = base.empty_source("x", "y", name=f"{name}: points")
        dots = Scatter(x="x", y="y", size=3.5, fill_color=base.ACCENT, fill_alpha=0.55, line_color=None)
        self.figure.add_glyph(self._samples, dots)
        self.pane = base.pane(self.figure)

    def show(self, samples: pd.DataFrame | None, pair: tuple[Objective, Objective]) -> None:
        if samples is None or any(objective.key not in samples for objective in pair):
            base.clear(self._samples)
            return
        columns = [samples[objective.key].to_numpy()[:MOST_SAMPLES] for objective in pair]
        self._samples.data = dict(zip("xy", columns, strict=True))
        ranges = self.figure.x_range, self.figure.y_range
        for objective, values, axis, axis_range in zip(pair, columns, self._axes, ranges, strict=True):
            margin = 0.06 * np.ptp(values) or 0.5
            ends = [values.min() - margin, values.max() + margin]
            base.set_range(axis_range, *ends[:: int(objective.sign)])
            axis.axis_label = f"{objective.code}, worse →"
