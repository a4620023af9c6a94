"""The map with one bubble for each community."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from bokeh.events import DoubleTap, RangesUpdate, Tap
from bokeh.models import Circle, HoverTool, PanTool, Segment, Text, WheelZoomTool

from paretoscope.communities.bubbles import BubbleMap
from paretoscope_explorer.plots import base
from paretoscope_explorer.plots.base import FONT, MUTED, clear, empty_source
from paretoscope_explorer.plots.framing import fit_at_equal_aspect, pixels_per_unit


class BubblePlot:
    """Scroll zooms, a double click fits the map, and a click reports a community or None."""

    def __init__(self, name: str, on_pick: Callable[[int | None], object]) -> None:
        self.figure = plot = base.blank_plot(name=name)
        self._on_pick = on_pick
        self._map: BubbleMap | None = None
        self._hubs: Sequence[str] = ()
        self._links = empty_source("x0", "y0", "x1", "y1", "width", "alpha")
        self._bubbles = empty_source("x", "y", "radius", "colour", "alpha", "note", name=f"{name}: bubbles")
        self._numbers = empty_source("x", "y", "text")
        ends: dict[str, Any] = {end: end for end in ("x0", "y0", "x1", "y1")}
        plot.add_glyph(self._links, Segment(**ends, line_width="width", line_color=MUTED, line_alpha="alpha"))
        # Plain discs hide the links behind faded bubbles.
        self._backing = Circle(x="x", y="y", radius="radius", line_color=None)
        plot.add_glyph(self._bubbles, self._backing)
        discs = Circle(
            x="x", y="y", radius="radius", fill_color="colour", fill_alpha="alpha", line_color=None
        )
        hover = HoverTool(renderers=[plot.add_glyph(self._bubbles, discs)], tooltips="@note", limit=1)
        self._text = Text(x="x", y="y", text="text", anchor="center", text_font=FONT, text_font_size="11px")
        self._text.update(text_font_style="bold", padding=(5, 2), border_radius=7, background_fill_alpha=0.8)
        plot.add_glyph(self._numbers, self._text)
        zoom = WheelZoomTool(speed=1 / 400)
        plot.add_tools(PanTool(), zoom, hover)
        plot.toolbar.active_scroll = zoom
        plot.on_event(Tap, self._tapped)
        plot.on_event(DoubleTap, lambda _: self._fit())
        plot.on_event(RangesUpdate, lambda _: self._number())
        for side in ("inner_width", "inner_height"):
            plot.on_change(side, lambda attr, old, new: self._fit())
        self.pane = base.pane(plot)

    def show(
        self,
        bubbles: BubbleMap | None,
        colours: Sequence[str],
        notes: Sequence[str],
        hubs: Sequence[str],
        focus: int | None,
        dark: bool,
    ) -> None:
        """`hubs` are names to write after the numbers, where there is room."""
        self._hubs = hubs
        before, self._map = self._map, bubbles
        if bubbles is None:
            for source in (self._links, self._bubbles, self._numbers):
                clear(source)
            return
        self._backing.fill_color = self._text.background_fill_color = base.paper(dark)
        self._text.text_color = base.ink(dark)
        count = len(bubbles.radii)
        (x, y), (one, other, edges) = bubbles.centres.T, bubbles.links.T
        touching = (one == focus) | (other == focus)
        alphas = np.ones(count) if focus is None else np.where(np.arange(count) == focus, 1, 0.3)
        self._bubbles.data = {
            "x": x,
            "y": y,
            "radius": bubbles.radii,
            "colour": list(colours[:count]),
            "alpha": alphas,
            "note": list(notes[:count]),
        }
        usual = 0.4 if len(edges) < 100 else 0.2
        self._links.data = {
            "x0": x[one],
            "y0": y[one],
            "x1": x[other],
            "y1": y[other],
            "width": np.maximum(edges / edges.max(initial=1) * np.clip(40 / np.sqrt(count), 1, 10), 0.8),
            "alpha": np.where(touching, 0.85, usual if focus is None else usual / 2.5),
        }
        if before is None or before.centres is not bubbles.centres:
            self._fit()

    def _fit(self) -> None:
        if self._map is not None:
            centres, radii = self._map.centres, self._map.radii[:, None]
            fit_at_equal_aspect(self.figure, np.concatenate([centres - radii, centres + radii]))
            self._number()

    def _number(self) -> None:
        """Number the bubbles that have room for it at this zoom."""
        if self._map is not None:
            scale = pixels_per_unit(self.figure)[0]
            digits = np.log10(np.arange(len(self._map.radii)) + 0.5).astype(int) + 1
            shown = np.flatnonzero(self._map.radii * scale > 5 + 3.5 * digits)
            x, y = self._map.centres[shown].T
            texts = [
                f"{number} {hub}"
                if (hub := self._hubs[number]) and 3.6 * len(hub) + 12 < room
                else str(number)
                for number, room in zip(shown.tolist(), self._map.radii[shown] * scale, strict=True)
            ]
            self._numbers.data = {"x": x, "y": y, "text": texts}

    def _tapped(self, event: Any) -> None:
        if self._map is not None:
            hits = np.flatnonzero(
                np.hypot(*(self._map.centres - (event.x, event.y)).T) < 1.2 * self._map.radii
            )
            self._on_pick(int(hits[0]) if len(hits) else None)
