"""The scatter behind one cell of the heatmap."""

from dataclasses import replace

import pandas as pd

from paretoscope.drawing.correlations import scatter_frame, scatter_plot
from paretoscope.drawing.frame import xy
from paretoscope.objectives.table import Objective
from paretoscope_explorer.plots.base import LivePlot, set_frame, set_still

MOST_SAMPLES = 600


class SamplesPlot(LivePlot):
    """Two objectives over random partitions."""

    def __init__(self, name: str) -> None:
        super().__init__(name, ticks=3)
        self._add("samples")

    def show(self, samples: pd.DataFrame | None, pair: tuple[Objective, Objective]) -> None:
        if samples is None or any(objective.key not in samples for objective in pair):
            self._clear()
            return
        points = samples[[objective.key for objective in pair]].to_numpy()[:MOST_SAMPLES]
        self._draw({"samples": xy(points)})
        across, up = (f"{objective.code}, worse →" for objective in pair)
        set_frame(self.figure, replace(scatter_frame(points, pair), axes=(across, up)))
        set_still(self.figure, lambda frame: scatter_plot(samples, pair, size=frame.size))
