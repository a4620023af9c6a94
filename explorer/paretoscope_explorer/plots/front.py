"""The Pareto front, with everything that is measured against it."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from bokeh.events import DoubleTap, RangesUpdate, Tap
from bokeh.models import ColumnDataSource, HoverTool

from paretoscope.arrays import Floats
from paretoscope.choosing.levels import Level
from paretoscope.choosing.picks import MaxMin
from paretoscope.drawing.elements import Plot
from paretoscope.drawing.frame import Columns, Frame, from_rows, xy
from paretoscope.drawing.front import (
    SHADED,
    backdrop_layers,
    dots,
    generation_layers,
    is_curve,
    marked_front_plot,
)
from paretoscope.drawing.levels import level_marks
from paretoscope.drawing.projection import USUAL
from paretoscope.drawing.styles import COLOUR, COORDINATES, MARKS, SIZE, ByRow, Style, mark
from paretoscope.objectives.table import Objective
from paretoscope.search.solution import Snapshot, Solution
from paretoscope_explorer.assets import asset
from paretoscope_explorer.plots.base import (
    LivePlot,
    empty_source,
    frame_of,
    on_resize,
    script,
    set_frame,
    set_still,
    tooltip,
)
from paretoscope_explorer.plots.labels import LINE_HEIGHT, along, leader, piles, place_labels


class FrontPlot(LivePlot):
    """Solutions on the axes of two objectives. A click reports the nearest one, and scrolling zooms."""

    def __init__(self, name: str, on_pick: Callable[[Solution], object]) -> None:
        super().__init__(name, ticks=5, tags=[0])
        plot, add = self.figure, self._add
        self._on_pick = on_pick
        self._drawn: WeakValueDictionary[int, Solution] = WeakValueDictionary()
        """A click may come from a generation that has since been replaced."""
        self._objectives: Sequence[Objective] = ()
        self.projection = USUAL
        """Set it before drawing."""
        self._bounds: Floats | None = None
        self._backdrop: dict[str, Columns] = {}
        self._generation: dict[str, Columns] = {}
        self._levels: dict[str, Columns] = {}
        self._marked: Mapping[Any, Solution] = {}
        self._selected: Solution | None = None
        self._named: list[Style] = []

        # Halos, line and dots share a source, so that they glide as one.
        front = self._sources["front"] = empty_source(
            "x", "y", "id", "note", "size", "colour", name=f"{name}: points"
        )
        add("other fronts")
        add("nulls")
        hoverable = [add("pins", "id", "note"), add("population", "id", "note")]
        add("halos", source=front)
        add("distance", "id")
        self._line = add("front line", source=front)
        hoverable.append(add("front", source=front, style=SHADED))
        hoverable.append(add("levels", "id", "note"))
        add("level numbers")
        hoverable.append(add("marks", "id", "note", style=mark("", ByRow("marker"), COLOUR, SIZE)))
        add("selected", "id")
        lettering = Style("text", COLOUR, bold=True)
        add("labels", "dx", "dy", *COORDINATES["segments"], style=lettering, x_offset="dx", y_offset="dy")
        add("leaders", source=self._sources["labels"], style=Style("segments", COLOUR))
        self._add_zoom(HoverTool(renderers=hoverable, tooltips=tooltip("@note"), limit=1))

        glide = script(asset("scripts/glide.js"), plot=plot)
        for key in ("population", "front", "distance", "marks", "selected"):
            self._sources[key].js_on_change("data", glide)
        sources = [self._sources[key] for key in ("marks", "levels", "front", "pins", "population")]
        picked = ColumnDataSource()
        picked.on_change("tags", lambda attr, old, new: self._pick(new[0]))
        pick = script(asset("scripts/pick.js"), plot=plot, sources=sources, picked=picked)
        for click in (Tap, DoubleTap):  # Bokeh reports a quick second click as a double one only.
            plot.js_on_event(click, pick)
        plot.on_event(RangesUpdate, lambda _: self._label())
        on_resize(plot, self._label)

    def set_axes(self, objectives: Sequence[Objective], values: Floats, fresh: bool) -> None:
        """Make room for these rows of values. Unless `fresh`, the axes move only for a point outside."""
        self._objectives = objectives
        self._line.visible = is_curve(objectives)
        self._axes[1].ticker.min_interval = 1 if len(objectives) == 1 else 0
        if len(objectives) > 1:
            self._make_room(self.projection.of_values(values), fresh)
        elif fresh:  # Values tell nothing of the number of communities, so the axes wait for the solutions.
            self._bounds = None

    def _make_room(self, points: Floats, fresh: bool) -> None:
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
            (low, high), (across, up) = self._bounds, self.projection.labels(self._objectives)
            start, end = low - 0.04 * (high - low), high + 0.07 * (high - low)
            set_frame(self.figure, Frame(start, end, axes=(across, up.replace(", ", ",\n"))))
            self._label()

    def show_generation(
        self, snapshot: Snapshot | None, choice: MaxMin | None, glide_seconds: float = 0
    ) -> None:
        """Draw the population and its front, with the Max-Min distance and how often each point wins."""
        self.figure.tags = [glide_seconds]
        if snapshot is None:
            self._clear("population", "front", "distance")
            return
        self._admit([*snapshot.population, *snapshot.front])
        self._generation = generation_layers(snapshot, choice, self.projection)
        self._draw(self._generation)
        set_still(self.figure, partial(self._still, snapshot))

    def show_backdrop(
        self,
        null_fronts: Sequence[Floats],
        pins: Sequence[Sequence[Solution]] = (),
        seeds: Mapping[int, Floats] | None = None,
    ) -> None:
        """Draw the fronts of random networks, and those of other runs."""
        self._admit([each for pin in pins for each in pin])
        self._backdrop = backdrop_layers(self._objectives, null_fronts, pins, self.projection, seeds or {})
        self._draw(self._backdrop)

    def show_marks(
        self, solutions: Mapping[Any, Solution], named: bool = True, levels: Sequence[Level] = ()
    ) -> None:
        """Mark solutions by a `Style` or a key of `MARKS`. Names would jump about while the front moves."""
        marks, data = (
            [MARKS.get(key, key) for key in solutions],
            dots(list(solutions.values()), self.projection),
        )
        self._admit([*solutions.values(), *levels])
        self._levels = level_marks(levels, self.projection.points(levels), solutions.get("recommended"))
        data["note"] = [f"{each.label}: {note}" for each, note in zip(marks, data["note"], strict=True)]
        styles = {name: [getattr(each, name) for each in marks] for name in ("marker", "colour", "size")}
        self._draw({"marks": data | styles, **self._levels})
        self._marked, self._named = solutions, marks if named else []
        self._label()

    def show_selected(self, solution: Solution | None, dark: bool) -> None:
        self._selected = solution
        self._follow_theme(dark)
        shown = [] if solution is None else [solution]
        self._draw({"selected": xy(self.projection.points(shown), id=[-1] * len(shown))})

    def _still(self, snapshot: Snapshot, frame: Frame) -> Plot:
        layers = self._backdrop | self._generation | self._levels
        return marked_front_plot(layers, self._marked, self._selected, frame, snapshot, self.projection)

    def _admit(self, solutions: Sequence[Solution]) -> None:
        self._drawn.update({each.id: each for each in solutions})
        if len(self._objectives) == 1 and solutions:
            self._make_room(self.projection.points(solutions), fresh=False)

    def _label(self) -> None:
        """Write the names of the marks wherever there is room beside them."""
        if not self._named:
            self._clear("labels")
            return
        frame, data = frame_of(self.figure), {key: source.data for key, source in self._sources.items()}

        def pixels(x: Floats, y: Floats) -> Floats:
            return frame.pixels(np.column_stack([x, y]))

        lines = [(data[key]["x"], data[key]["y"]) for key in ("distance", "front")[: 1 + self._line.visible]]
        lines += zip(data["other fronts"]["xs"], data["other fronts"]["ys"], strict=True)
        obstacles = np.concatenate([np.empty((0, 2)), *(along(pixels(x, y)) for x, y in lines if len(x))])
        discs = pixels(data["levels"]["x"], data["levels"]["y"])
        loose = [pixels(data[key]["x"], data[key]["y"]) for key in ("front", "nulls")]
        obstacles = np.concatenate([obstacles, discs - 5, discs + 5, *loose])
        points = np.column_stack([data["marks"]["x"], data["marks"]["y"]])
        widths = np.array([6 * (len(each.label) + each.label.count("m")) + 6 for each in self._named])
        groups = piles(frame.pixels(points))
        halves = np.array([(widths[pile].max(), LINE_HEIGHT * len(pile) + 2) for pile in groups]) / 2
        anchors, rows = points[[pile[0] for pile in groups]], []
        offsets = place_labels(frame.pixels(anchors), halves, obstacles, frame.size)
        for pile, anchor, half, offset in zip(groups, anchors, halves, offsets, strict=True):
            if offset is None:
                continue
            ends = (anchor + leader(offset, half) / frame.scale).ravel()
            for line, place in enumerate(pile):
                # The lines are flush on the side of their marks.
                across = offset[0] - np.sign(offset[0]) * (half[0] - widths[place] / 2)
                down = LINE_HEIGHT * (line - (len(pile) - 1) / 2) - offset[1]
                rows.append(
                    (*anchor, self._named[place].label, self._named[place].colour, across, down, *ends)
                )
        self._draw({"labels": from_rows(data["labels"], rows)})

    def _pick(self, key: float) -> None:
        if (solution := self._drawn.get(int(key))) is not None:
            self._on_pick(solution)
