"""Hypervolume by generation."""

from collections.abc import Sequence

import numpy as np
from bokeh.models import Line, Scatter

from paretoscope.search.solution import Snapshot
from paretoscope_explorer.plots import base

MOST_POINTS = 300


class HypervolumePlot:
    """The whole curve, with a dot on the generation that is on screen."""

    def __init__(self, name: str) -> None:
        self.figure = base.blank_plot(name=name, min_border_right=10, min_border_top=4)
        generations, _ = base.add_axes(self.figure, ticks=3)
        generations.ticker.min_interval = 1
        self._curve = base.empty_source("x", "y", name=f"{name}: curve")
        self._now = base.empty_source("x", "y", name=f"{name}: now")
        self.figure.add_glyph(self._curve, Line(x="x", y="y", line_color=base.ACCENT, line_width=2))
        self.figure.add_glyph(
            self._now, Scatter(x="x", y="y", size=8, fill_color=base.ACCENT, line_color=None)
        )
        self.pane = base.pane(self.figure)

    def show_history(self, history: Sequence[Snapshot]) -> None:
        if not history:
            base.clear(self._curve)
            return
        shown = [*history[: -1 : len(history) // MOST_POINTS + 1], history[-1]]
        x, y = np.array([(each.generation, each.hypervolume) for each in shown]).T.copy()
        self._curve.data = {"x": x, "y": y}
        last, margin = max(x[-1], 1), 0.1 * np.ptp(y) or 0.5
        base.set_range(self.figure.x_range, -0.05 * last, 1.05 * last)
        base.set_range(self.figure.y_range, y.min() - margin, y.max() + margin)

    def show_generation(self, snapshot: Snapshot | None) -> None:
        shown = [] if snapshot is None else [snapshot]
        self._now.data = {"x": [each.generation for each in shown], "y": [each.hypervolume for each in shown]}
