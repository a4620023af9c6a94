"""A population by rank, with what one member dominates and the box behind its crowding distance."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from bokeh.events import DoubleTap, Tap
from bokeh.models import MultiLine, Quad, Scatter, Text

from paretoscope.arrays import Floats
from paretoscope.objectives.table import Objective
from paretoscope.search.solution import Solution
from paretoscope.teaching.standing import Standings
from paretoscope_explorer.plots import base
from paretoscope_explorer.plots.base import ACCENT, FONT, MAX_MIN, MUTED, RECOMMENDED, empty_source
from paretoscope_explorer.plots.framing import pixels_per_unit


class RanksPlot:
    """Each point bears its rank, counted from 1 as in the papers. A click reports the nearest."""

    def __init__(self, name: str, on_pick: Callable[[Solution], object]) -> None:
        self.figure = plot = base.blank_plot(name=name, min_border_right=10, min_border_top=4)
        self._axes = base.add_axes(plot, grid=False)
        self._on_pick = on_pick
        self._standings: Standings | None = None
        sides: dict[str, Any] = {side: side for side in ("left", "right", "bottom", "top")}
        self._regions = empty_source(*sides, "colour", "x", "y", "text", "anchor", name=f"{name}: regions")
        self._box = empty_source(*sides, name=f"{name}: box")
        self._lines = empty_source("xs", "ys", "colour")
        self._points = empty_source("x", "y", "rank", "colour", name=f"{name}: points")
        self._selected = empty_source("x", "y")
        text: dict[str, Any] = {
            "x": "x",
            "y": "y",
            "text_font": FONT,
            "text_font_style": "bold",
            "padding": 8,
        }
        add = plot.add_glyph
        add(self._regions, Quad(**sides, fill_color="colour", fill_alpha=0.11, line_color=None))
        add(
            self._regions,
            Text(**text, text="text", anchor="anchor", text_color="colour", text_font_size="13px"),
        )
        self._outline = add(self._box, Quad(**sides, fill_color=None, line_dash=[5, 4], line_width=1.5)).glyph
        add(self._lines, MultiLine(xs="xs", ys="ys", line_color="colour", line_alpha=0.55, line_width=1.5))
        self._dots = add(self._points, Scatter(x="x", y="y", size=19, fill_color="colour")).glyph
        add(
            self._points,
            Text(**text, text="rank", anchor="center", text_color="white", text_font_size="11px"),
        )
        self._ring = add(self._selected, Scatter(x="x", y="y", size=28, fill_color=None, line_width=2)).glyph
        for click in (Tap, DoubleTap):
            plot.on_event(click, self._tapped)
        self.pane = base.pane(plot)

    def show(
        self, standings: Standings, place: int, objectives: Sequence[Objective], extent: Floats, dark: bool
    ) -> None:
        """`extent` holds rows of values for which the axes make room."""
        self._standings = standings
        self._ring.line_color = self._outline.line_color = base.ink(dark)
        self._dots.line_color = base.paper(dark)
        margin = 0.09 * np.where(np.ptp(extent, axis=0) > 0, np.ptp(extent, axis=0), 1)
        low, high = extent.min(axis=0) - margin, extent.max(axis=0) + margin
        for dimension, axis_range in enumerate((self.figure.x_range, self.figure.y_range)):
            base.set_range(axis_range, low[dimension], high[dimension])
            self._axes[dimension].axis_label = objectives[dimension].axis_label
        values, ranks = standings.values, standings.ranks
        rows = [values[ranks == rank] for rank in range(ranks.max() + 1)]
        colours = [ACCENT] + [MUTED] * ranks.max()
        self._lines.data = {
            "xs": [row[:, 0] for row in rows],
            "ys": [row[:, 1] for row in rows],
            "colour": colours,
        }
        self._points.data = {
            "x": values[:, 0],
            "y": values[:, 1],
            "rank": [str(rank + 1) for rank in ranks],
            "colour": [colours[rank] for rank in ranks],
        }
        self._selected.data = {"x": values[[place], 0], "y": values[[place], 1]}
        corners = np.where([standings.direction > 0, standings.direction < 0], low, high)
        self._regions.data = _boxes([np.array([values[place], corner]) for corner in corners]) | {
            "colour": [RECOMMENDED, MAX_MIN],
            "x": corners[:, 0],
            "y": corners[:, 1],
            "text": ["These dominate it", "It dominates these"],
            "anchor": [
                f"{'top' if y == high[1] else 'bottom'}_{'right' if x == high[0] else 'left'}"
                for x, y in corners
            ],
        }
        neighbours = standings.neighbours(place)
        self._box.data = _boxes([] if neighbours is None else [neighbours])

    def _tapped(self, event: Any) -> None:
        if self._standings is not None:
            pixels = (self._standings.values - (event.x, event.y)) * pixels_per_unit(self.figure)
            gaps = np.hypot(*pixels.T)
            if gaps.min() < 24:
                self._on_pick(self._standings.members[gaps.argmin()])


def _boxes(corner_pairs: list[Floats]) -> dict[str, Any]:
    (left, right), (bottom, top) = np.sort(np.reshape(corner_pairs, (-1, 2, 2)), axis=1).T
    return {"left": left, "right": right, "bottom": bottom, "top": top}
