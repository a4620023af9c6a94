"""The alluvial diagram."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from bokeh.events import Tap
from bokeh.models import HoverTool

from paretoscope.communities.alluvial import Alluvial
from paretoscope.drawing.alluvial import (
    Column,
    alluvial_frame,
    alluvial_layers,
    alluvial_plot,
    alluvial_words,
    half_block,
    ribbon_alphas,
)
from paretoscope.drawing.colours import Colouring
from paretoscope_explorer.plots.base import LivePlot, inner_size, on_resize, set_frame, set_still


class AlluvialPlot(LivePlot):
    """Ribbons in the colours of one column. A click reports a column, and the label hit in it, if any."""

    def __init__(self, name: str, on_pick: Callable[[int, int | None], object]) -> None:
        super().__init__(name)
        self._on_pick = on_pick
        self._shown: tuple[Alluvial, Sequence[Column], int] | None = None
        self._focus: int | None = None
        shapes = [self._add(key, "note") for key in ("ribbons", "blocks")]
        for key in ("titles", "anchor title", "subtitles", "names"):
            self._add(key)
        self.figure.add_tools(
            HoverTool(renderers=shapes, tooltips="@note", limit=1, point_policy="follow_mouse")
        )
        self.figure.on_event(Tap, self._tapped)
        on_resize(self.figure, self._fit)

    def clear(self) -> None:
        self._shown = None
        self._clear()

    def show(
        self, diagram: Alluvial, columns: Sequence[Column], anchor: int, colouring: Colouring, dark: bool
    ) -> None:
        self._shown, self._focus = (diagram, columns, anchor), None
        self._follow_theme(dark)
        self._draw(alluvial_layers(diagram, columns, anchor, colouring))
        set_still(
            self.figure,
            lambda frame: alluvial_plot(diagram, columns, anchor, colouring, self._focus, frame.size),
        )
        self._fit()

    def highlight(self, community: int | None) -> None:
        if self._shown is not None:
            self._focus = community
            self._sources["ribbons"].data["alpha"] = ribbon_alphas(self._shown[0], community)

    def _fit(self) -> None:
        if self._shown is not None:
            frame = alluvial_frame(self._shown[1], inner_size(self.figure))
            set_frame(self.figure, frame)
            self._draw(alluvial_words(*self._shown, frame))

    def _tapped(self, event: Any) -> None:
        if self._shown is None:
            return
        diagram, columns, anchor = self._shown
        column = int(np.clip(round(event.x), 0, len(columns) - 1))
        if event.y > 0 or abs(event.x - column) < 1.5 * half_block(columns):
            self._on_pick(column, diagram.block_at(column, -event.y))
        else:
            self._on_pick(anchor, diagram.followed_at(event.x, -event.y, half_block(columns)))
