"""Hypervolume by generation."""

from collections.abc import Sequence

from paretoscope.drawing.front import hypervolume_curve, hypervolumes
from paretoscope.search.solution import Snapshot
from paretoscope_explorer.plots.base import LivePlot, set_frame


class HypervolumePlot(LivePlot):
    """The whole curve, with a dot on the generation that is on screen."""

    def __init__(self, name: str) -> None:
        super().__init__(name, ticks=3)
        self._axes[0].ticker.min_interval = 1
        self._add("curve")
        self._add("now")

    def show_history(self, history: Sequence[Snapshot]) -> None:
        if history:
            curve, frame = hypervolume_curve(history)
            self._draw({"curve": curve})
            set_frame(self.figure, frame)
        else:
            self._clear("curve")

    def show_generation(self, snapshot: Snapshot | None) -> None:
        self._draw({"now": hypervolumes([] if snapshot is None else [snapshot])})
