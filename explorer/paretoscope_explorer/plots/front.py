"""The Pareto front, with everything that is measured against it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from bokeh.events import DoubleTap, RangesUpdate, Tap
from bokeh.models import (
    ColumnDataSource,
    CustomJS,
    HoverTool,
    Line,
    MultiLine,
    PanTool,
    Scatter,
    Segment,
    Text,
    WheelZoomTool,
)

from paretoscope.arrays import Floats
from paretoscope.choosing.picks import MaxMin
from paretoscope.drawing.styles import MARKS, PIN_COLOURS, Style
from paretoscope.objectives.table import Objective
from paretoscope.search.solution import Snapshot, Solution, values_of
from paretoscope_explorer.assets import asset
from paretoscope_explorer.plots import base
from paretoscope_explorer.plots.base import ACCENT, FONT, MAX_MIN, MUTED, clear, empty_source
from paretoscope_explorer.plots.labels import along, leader, place_labels


class FrontPlot:
    """Solutions on the axes of two objectives. A click reports the nearest one, and scrolling zooms."""

    def __init__(self, name: str, on_pick: Callable[[Solution], object]) -> None:
        self.figure = plot = base.blank_plot(name=name, min_border_right=10, min_border_top=4, tags=[0])
        self._axes = base.add_axes(plot)
        self._on_pick = on_pick
        self._drawn: WeakValueDictionary[int, Solution] = WeakValueDictionary()
        self._bounds: Floats | None = None
        self._named: list[Style] = []

        points = ("x", "y", "id", "note")
        self._lines = empty_source("xs", "ys", "colour")
        self._nulls = empty_source("x", "y", name=f"{name}: nulls")
        self._pins = empty_source(*points, "colour", name=f"{name}: pins")
        self._population = empty_source(*points, name=f"{name}: population")
        self._front = empty_source(*points, "halo", name=f"{name}: points")
        self._distance = empty_source("x", "y", "id", name=f"{name}: distance")
        self._marks = empty_source(*points, "marker", "colour", "size", name=f"{name}: marks")
        self._labels = empty_source("x", "y", "text", "colour", "dx", "dy", "x0", "y0", "x1", "y1")
        self._selected = empty_source("x", "y", "id", name=f"{name}: selected")

        def dots(source: ColumnDataSource, **style: Any) -> Any:
            return plot.add_glyph(source, Scatter(x="x", y="y", **{"line_color": None} | style))

        plot.add_glyph(self._lines, MultiLine(xs="xs", ys="ys", line_color="colour", line_alpha=0.5))
        dots(self._nulls, size=4, fill_color=MUTED, fill_alpha=0.75)
        hoverable = [
            dots(self._pins, size=5, fill_color="colour"),
            dots(self._population, size=6, fill_color=ACCENT, fill_alpha=0.25),
        ]
        dots(self._front, size="halo", fill_color=MAX_MIN, fill_alpha=0.2)
        plot.add_glyph(self._distance, Line(x="x", y="y", line_color=MAX_MIN, line_width=2, line_dash=[5, 4]))
        plot.add_glyph(self._front, Line(x="x", y="y", line_color=ACCENT, line_width=1.6, line_alpha=0.7))
        hoverable.append(dots(self._front, size=7.5, fill_color=ACCENT))
        outline = {"line_color": "colour", "line_width": 2, "fill_color": "colour", "fill_alpha": 0.15}
        hoverable.append(dots(self._marks, size="size", marker="marker", **outline))
        self._ring = dots(self._selected, size=27, fill_color=None, line_width=2).glyph
        text = Text(
            x="x", y="y", text="text", text_color="colour", anchor="center", x_offset="dx", y_offset="dy"
        )
        text.update(text_font=FONT, text_font_size="12px", text_font_style="bold")
        plot.add_glyph(self._labels, text)
        plot.add_glyph(self._labels, Segment(x0="x0", y0="y0", x1="x1", y1="y1", line_color="colour"))

        zoom = WheelZoomTool(speed=1 / 400)
        plot.add_tools(
            PanTool(), zoom, HoverTool(renderers=hoverable, tooltips=base.tooltip("@note"), limit=1)
        )
        plot.toolbar.active_scroll = zoom
        glide = CustomJS(args={"plot": plot}, code=asset("scripts/glide.js"))
        for source in (
            self._population,
            self._front,
            self._distance,
            self._marks,
            self._selected,
        ):
            source.js_on_change("data", glide)
        sources = [self._marks, self._front, self._pins, self._population]
        picked = ColumnDataSource()
        picked.on_change("tags", lambda attr, old, new: self._pick(new[0]))
        pick = CustomJS(
            args={"plot": plot, "sources": sources, "picked": picked}, code=asset("scripts/pick.js")
        )
        for click in (Tap, DoubleTap):  # Bokeh reports a quick second click as a double one only.
            plot.js_on_event(click, pick)
        plot.on_event(RangesUpdate, lambda _: self._label())
        for side in ("inner_width", "inner_height"):
            plot.on_change(side, lambda attr, old, new: self._label())
        self.pane = base.pane(plot)

    def set_axes(self, objectives: Sequence[Objective], values: Floats, fresh: bool) -> None:
        """Make room for these rows of values. Unless `fresh`, the axes move only for a point outside."""
        across, up = first_two(objectives)
        self._axes[0].axis_label, self._axes[1].axis_label = (
            across.axis_label,
            up.axis_label.replace(", ", ",\n"),
        )
        points = _plane(values)
        low, high = points.min(axis=0), points.max(axis=0)
        if not fresh and self._bounds is not None:
            if (self._bounds[0] <= low).all() and (high <= self._bounds[1]).all():
                return
            # Generous, so that a front that is still advancing seldom moves them again.
            slack = 0.1 * (high - low)
            floor = np.where(low >= 0, 0, -np.inf)
            low = np.where(low < self._bounds[0], np.maximum(low - slack, floor), self._bounds[0])
            high = np.where(high > self._bounds[1], high + slack, self._bounds[1])
        span = np.where(high > low, high - low, np.maximum(np.abs(high), 1))
        self._bounds = np.array([low - 0.03 * span, high + 0.03 * span])
        self.reset_zoom()

    def reset_zoom(self) -> None:
        if self._bounds is not None:
            for axis_range, (low, high) in zip(
                (self.figure.x_range, self.figure.y_range), self._bounds.T, strict=True
            ):
                base.set_range(axis_range, low - 0.04 * (high - low), high + 0.07 * (high - low))
            self._label()

    def show_generation(
        self, snapshot: Snapshot | None, choice: MaxMin | None, glide_seconds: float = 0
    ) -> None:
        """Draw the population and its front, with the Max-Min distance and how often each point wins."""
        self.figure.tags = [glide_seconds]
        if snapshot is None:
            for source in (self._population, self._front, self._distance):
                clear(source)
            return
        on_front = {each.id for each in snapshot.front}
        self._population.data = self._points(
            [each for each in snapshot.population if each.id not in on_front]
        )
        front = self._points(snapshot.front)
        wins = np.zeros(len(snapshot.front)) if choice is None else choice.wins
        for row in np.flatnonzero(wins):
            front["note"][row] += f"; farthest from {wins[row]:.0%} of the random networks"
        self._front.data = front | {"halo": np.where(wins > 0, 14 + 26 * np.sqrt(wins), 0)}
        if choice is None:
            clear(self._distance)
        else:
            x, y = _plane(np.array([choice.solution.values, choice.nearest_null])).T
            self._distance.data = {"x": x, "y": y, "id": [-1, -2]}

    def show_backdrop(self, null_fronts: Sequence[Floats], pins: Sequence[Sequence[Solution]] = ()) -> None:
        """Draw the fronts of random networks, and those of other runs."""
        lines = [_plane(each) for each in (*null_fronts, *map(values_of, pins))]
        self._lines.data = {
            "xs": [line[:, 0] for line in lines],
            "ys": [line[:, 1] for line in lines],
            "colour": [MUTED] * len(null_fronts) + list(PIN_COLOURS[: len(pins)]),
        }
        x, y = np.concatenate([np.empty((0, 2)), *lines[: len(null_fronts)]]).T
        self._nulls.data = {"x": x, "y": y}
        colours = [colour for colour, pin in zip(PIN_COLOURS, pins, strict=False) for _ in pin]
        self._pins.data = self._points([each for pin in pins for each in pin]) | {"colour": colours}

    def show_marks(self, solutions: Mapping[str, Solution], named: bool = True) -> None:
        """Mark solutions by their keys in `MARKS`. Names would only jump about while the front moves."""
        marks = [MARKS[key] for key in solutions]
        data = self._points(list(solutions.values()))
        data["note"] = [f"{mark.label}: {note}" for mark, note in zip(marks, data["note"], strict=True)]
        styles = {name: [getattr(mark, name) for mark in marks] for name in ("marker", "colour", "size")}
        self._marks.data = data | styles
        self._named = marks if named else []
        self._label()

    def show_selected(self, solution: Solution | None, dark: bool) -> None:
        self._ring.line_color = base.ink(dark)
        data = self._points([] if solution is None else [solution])
        self._selected.data = {"x": data["x"], "y": data["y"], "id": [-1] * len(data["x"])}

    def _label(self) -> None:
        """Write the names of the marks wherever there is room beside them."""
        if not self._named:
            clear(self._labels)
            return
        ranges, size = (self.figure.x_range, self.figure.y_range), base.inner_size(self.figure)
        start, end = np.array([(each.start, each.end) for each in ranges]).T

        def pixels(x: Floats, y: Floats) -> Floats:
            return (np.column_stack([x, y]) - start) / (end - start) * size

        lines = [(each.data["x"], each.data["y"]) for each in (self._front, self._distance)]
        lines += zip(self._lines.data["xs"], self._lines.data["ys"], strict=True)
        obstacles = np.concatenate([np.empty((0, 2)), *(along(pixels(x, y)) for x, y in lines if len(x))])
        x, y = self._marks.data["x"], self._marks.data["y"]
        widths = [6 * (len(mark.label) + mark.label.count("m")) + 6 for mark in self._named]
        offsets = place_labels(pixels(x, y), widths, obstacles, size)
        rows = []
        for mark, width, offset, *point in zip(self._named, widths, offsets, x, y, strict=True):
            if offset is not None:
                ends = point + leader(offset, width) / size * (end - start)
                rows.append((*point, mark.label, mark.colour, offset[0], -offset[1], *ends.ravel()))
        self._labels.data = {name: [row[k] for row in rows] for k, name in enumerate(self._labels.data)}

    def _points(self, solutions: Sequence[Solution]) -> dict[str, Any]:
        # A click may come from a frame that has since been replaced, so what was drawn is remembered.
        self._drawn.update({each.id: each for each in solutions})
        x, y = _plane(values_of(solutions)).T.copy() if solutions else np.empty((2, 0))
        return {
            "x": x,
            "y": y,
            "id": np.array([each.id for each in solutions], float),
            "note": [communities(each) for each in solutions],
        }

    def _pick(self, key: float) -> None:
        if (solution := self._drawn.get(int(key))) is not None:
            self._on_pick(solution)


def communities(solution: Solution) -> str:
    return f"{solution.n_communities:,} communit{'y' if solution.n_communities == 1 else 'ies'}"


def first_two(objectives: Sequence[Objective]) -> tuple[Objective, Objective]:
    """A run opened from a file may have one objective, or more than two."""
    return objectives[0], objectives[:2][-1]


def _plane(values: Floats) -> Floats:
    return values[:, [0, min(1, values.shape[1] - 1)]]
