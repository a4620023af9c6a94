"""The map with one bubble for each community."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from bokeh.events import DoubleTap, RangesUpdate, Tap
from bokeh.models import HoverTool

from paretoscope.communities.bubbles import BubbleMap
from paretoscope.drawing.colours import Colouring
from paretoscope.drawing.community_map import bubble_names, community_map_plot, map_frame, map_layers
from paretoscope.drawing.elements import Key
from paretoscope_explorer.plots.base import LivePlot, frame_of, inner_size, on_resize, set_frame, set_still


class BubblePlot(LivePlot):
    """Scroll zooms, a double click fits the map, and a click reports a community or None."""

    def __init__(self, name: str, on_pick: Callable[[int | None], object]) -> None:
        super().__init__(name)
        self._on_pick = on_pick
        self._map: BubbleMap | None = None
        self._names: Sequence[str] = ()
        self._colouring: Colouring | None = None
        self._add("links")
        self._add("backing")
        self._add_zoom(HoverTool(renderers=[self._add("bubbles", "note")], tooltips="@note", limit=1))
        self._add("bubble names")
        self.figure.on_event(Tap, self._tapped)
        self.figure.on_event(DoubleTap, lambda _: self._fit())
        self.figure.on_event(RangesUpdate, lambda _: self._name())
        on_resize(self.figure, self._fit)

    def show(
        self,
        bubbles: BubbleMap | None,
        colours: Sequence[str],
        notes: Sequence[str],
        names: Sequence[str],
        focus: int | None,
        dark: bool,
        colouring: Colouring | None = None,
        title: str = "",
        key: Key = (),
    ) -> None:
        """`names` are names to write after the numbers, where there is room."""
        before, self._map, self._names = self._map, bubbles, names
        self._colouring = colouring
        if bubbles is None:
            self._clear()
            return
        self._follow_theme(dark)
        layers = map_layers(bubbles, colours, focus)
        layers["bubbles"]["note"] = list(notes[: len(bubbles.radii)])
        self._draw(layers)
        set_still(
            self.figure,
            partial(
                community_map_plot, bubbles, colours, names, focus, colouring=colouring, title=title, key=key
            ),
        )
        if before is None or before.centres is not bubbles.centres:
            self._fit()
        else:
            self._name()

    def _fit(self) -> None:
        if self._map is not None:
            set_frame(self.figure, map_frame(self._map, inner_size(self.figure)))
            self._name()

    def _name(self) -> None:
        if self._map is not None:
            self._draw(
                {"bubble names": bubble_names(self._map, self._names, frame_of(self.figure), self._colouring)}
            )

    def _tapped(self, event: Any) -> None:
        if self._map is not None:
            gaps = np.hypot(*(self._map.centres - (event.x, event.y)).T)
            hits = np.flatnonzero(gaps < 1.2 * self._map.radii)
            self._on_pick(int(hits[0]) if len(hits) else None)
