"""The stability of each level against its number of communities."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from bokeh.events import DoubleTap, Tap
from bokeh.models import FixedTicker, HoverTool

from paretoscope.choosing.levels import Level
from paretoscope.drawing.levels import count_ticks, stability_frame, stability_layers, stability_points
from paretoscope.drawing.styles import MARKS, STYLES
from paretoscope.result import Result
from paretoscope.search.solution import Solution
from paretoscope_explorer.plots.base import LivePlot, inner_size, on_resize, set_frame, tooltip

_STAR, _RING = replace(MARKS["recommended"], size=15), replace(STYLES["selected"], size=21)


class LevelsPlot(LivePlot):
    """A click anywhere reports the level whose stem is nearest."""

    def __init__(self, name: str, on_pick: Callable[[Level], object]) -> None:
        super().__init__(name, ticks=3, min_border_right=2, min_border_top=2)
        self._on_pick = on_pick
        self._levels: tuple[Level, ...] = ()
        self._axes[0].ticker, self._axes[1].ticker = FixedTicker(), FixedTicker(ticks=[0, 0.5, 1])
        self._axes[0].major_label_policy.min_distance = 1
        self._axes[0].major_label_standoff = 0
        self._add("stems")
        hoverable = [
            self._add("levels", "note"),
            self._add("recommended", "note", style=_STAR),
        ]
        self._add("level numbers")
        self._add("selected", style=_RING)
        self.figure.add_tools(HoverTool(renderers=hoverable, tooltips=tooltip("@note"), limit=1))
        for click in (Tap, DoubleTap):  # Bokeh reports a quick second click as a double one only.
            self.figure.on_event(click, self._tapped)
        on_resize(self.figure, self._fit)

    def show(self, result: Result | None, selected: Solution | None, dark: bool) -> None:
        self._follow_theme(dark)
        levels = () if result is None else result.levels
        if result is None:
            self._clear()
        else:
            layers = stability_layers(result, selected)
            everything = {**layers, "recommended": layers[MARKS["recommended"]]}
            self._draw({"selected": layers["selected"]} if levels is self._levels else everything)
        if levels is not self._levels:
            self._levels, ticks = levels, count_ticks(levels) if levels else {}
            self._axes[0].ticker.ticks = list(ticks)
            self._axes[0].major_label_overrides = dict(ticks.items())
            self._fit()

    def _fit(self) -> None:
        if self._levels:
            set_frame(
                self.figure,
                replace(stability_frame(self._levels, inner_size(self.figure), rim=12), axes=None),
            )

    def _tapped(self, event: Any) -> None:
        if self._levels:
            self._on_pick(self._levels[np.abs(stability_points(self._levels)[:, 0] - event.x).argmin()])
