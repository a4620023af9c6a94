"""The drawing of a network."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from bokeh.events import DoubleTap, Tap
from bokeh.models import (
    ColumnDataSource,
    CustomJSHover,
    HoverTool,
    Image,
    ImageRGBA,
    LinearColorMapper,
    PanTool,
    Plot,
    Scatter,
    Segment,
    Text,
    WheelZoomTool,
)
from numpy.typing import NDArray

from paretoscope.arrays import Floats, Integers
from paretoscope.drawing.colours import NO_COMMUNITY, Colouring
from paretoscope.network.network import Network
from paretoscope_explorer.plots.badges import badges
from paretoscope_explorer.plots.base import (
    FONT,
    MUTED,
    blank_plot,
    clear,
    empty_source,
    ink,
    pane,
    paper,
    tooltip,
)
from paretoscope_explorer.plots.scene import LIVE_NODES, Scene, Sight
from paretoscope_explorer.runtime.jobs import Jobs

_SHADES = [f"{MUTED}{alpha:02x}" for alpha in range(0, 256, 4)]
_UNPAINTED = int(NO_COMMUNITY[1:] + "ff", 16)


@dataclass(frozen=True)
class _Coat:
    """What `paint` was last given."""

    rgba: NDArray[np.uint32]
    colouring: Colouring | None = None
    confidence: Floats | None = None
    captions: list[str] | None = None
    node_notes: Sequence[str] | None = None

    def notes(self, nodes: Integers) -> list[str]:
        notes = [""] * len(nodes)
        if self.node_notes is not None:
            notes = [self.node_notes[node] for node in nodes.tolist()]
        elif self.colouring is not None:
            labels = self.colouring.labels[nodes[nodes < len(self.colouring.labels)]].tolist()
            notes[: len(labels)] = [
                "" if label < 0 else self.captions[label] if self.captions else f"Community {label}"
                for label in labels
            ]
        if self.confidence is not None:
            for row, chance in enumerate(self.confidence[nodes[nodes < len(self.confidence)]].tolist()):
                notes[row] += f"{', ' if notes[row] else ''}{chance:.0%} sure"
        return notes


class NetworkPlot:
    """Nodes that never move, over edges that stay sharp. Scroll zooms, and a double click fits the network.

    A plot made with `twin` shares that one's edges and zoom, and should have its size.
    """

    def __init__(self, jobs: Jobs, name: str, twin: "NetworkPlot | None" = None) -> None:
        shared = {"x_range": twin.figure.x_range, "y_range": twin.figure.y_range} if twin else {}
        self.figure: Plot = blank_plot(name=name, **shared)
        self._scene: Scene = twin._scene if twin else Scene(jobs, self.figure)
        self._scene.listeners.append(self._place)
        self._coat: _Coat | None = None
        self._marked: Integers = np.empty(0, np.int64)
        self._crowd = empty_source("image", "x", "y", "dw", "dh", name=f"{name}: crowd")
        self._nodes = empty_source("x", "y", "size", "name", "colour", "note", name=f"{name}: nodes")
        self._marks = empty_source("x", "y", "size", name=f"{name}: marks")
        self._numbers = empty_source("x", "y", "text", "colour", "ink", name=f"{name}: numbers")

        add = self.figure.add_glyph
        placed = {column: column for column in self._crowd.data}
        add(
            self._scene.image,
            Image(**placed, color_mapper=LinearColorMapper(palette=_SHADES, low=0, high=255)),
        )
        add(
            self._scene.lines,
            Segment(x0="x0", y0="y0", x1="x1", y1="y1", line_color=MUTED, line_alpha="alpha"),
        )
        add(self._crowd, ImageRGBA(**placed))
        self._dots = Scatter(x="x", y="y", size="size", fill_color="colour", line_color=None, line_width=0.8)
        nodes = add(self._nodes, self._dots)
        self._rings = Scatter(x="x", y="y", size="size", fill_color=None, line_width=1.3)
        add(self._marks, self._rings)
        self._badge = text = Text(
            x="x", y="y", text="text", anchor="center", text_font=FONT, text_font_size="11px"
        )
        text.update(text_color="ink", background_fill_color="colour", text_font_style="bold")
        text.update(padding=(4, 2), border_radius=3, border_line_width=1)
        add(self._numbers, text)
        zoom = WheelZoomTool(speed=1 / 400)
        self._notes = ColumnDataSource(name=f"{name}: notes")
        note = CustomJSHover(args={"notes": self._notes}, code="return notes.tags[value]")
        hover = HoverTool(renderers=[nodes], tooltips=tooltip("<b>@name</b><br>@note{text}"), limit=1)
        hover.formatters = {"@note": note}
        self.figure.add_tools(PanTool(), zoom, hover)
        self.figure.toolbar.active_scroll = zoom
        self.figure.on_event(DoubleTap, lambda _: self.zoom_to())
        self.pane = pane(self.figure)

    def show(self, network: Network | None, positions: Floats | None, dark: bool) -> None:
        """Place the nodes, if they are not in place already, and follow the theme."""
        self._rings.line_color, self._badge.border_line_color = ink(dark), paper(dark)
        self._dots.line_color = paper(dark) if network is not None and network.n_nodes <= 400 else None
        self._scene.show(network, positions)

    def paint(
        self,
        colours: Colouring | NDArray[np.uint32] | None,
        *,
        opacity: Floats | None = None,
        confidence: Floats | None = None,
        captions: list[str] | None = None,
        notes: Sequence[str] | None = None,
    ) -> None:
        """Colour the nodes by community, with a 0xRRGGBBAA each, or grey. The rest may omit isolated nodes.

        Communities are numbered on the drawing and on hover, or named by `captions`. `notes` gives each
        node a line of its own on hover instead.
        """
        self._coat = None
        if self._scene.network is not None and colours is not None:
            if isinstance(colours, Colouring):
                self._coat = _Coat(
                    colours.rgba(self._scene.network.n_nodes), colours, confidence, captions, notes
                )
            else:
                self._coat = _Coat(colours.copy(), None, confidence, captions, notes)
            if opacity is not None:
                faded = self._coat.rgba[: len(opacity)]
                faded[:] = faded & 0xFFFFFF00 | (255 * opacity).astype(np.uint32)
        if self._scene.sight is not None:
            self._nodes.data.update(self._colour(self._scene.sight))

    def mark(self, nodes: Integers) -> None:
        """Ring the nodes at these positions."""
        self._marked = np.asarray(nodes, np.int64)[:LIVE_NODES]
        if self._scene.sight is None or not len(self._marked):
            clear(self._marks)
        else:
            x, y = self._scene.positions[self._marked].T.astype(np.float32)
            self._marks.data = {
                "x": x,
                "y": y,
                "size": np.maximum(self._scene.sight.sizes[self._marked], 3) + 1.5,
            }

    def zoom_to(self, nodes: Integers | None = None) -> None:
        """Fit these nodes, or all."""
        self._scene.zoom_to(nodes)

    def on_tap(self, callback: Callable[[int | None], object]) -> None:
        """Hear which node was clicked, or None for the background."""

        def tapped(event: Any) -> None:
            if (sight := self._scene.sight) is not None:
                gaps = (
                    np.hypot(*(self._scene.positions - (event.x, event.y)).T) * sight.scale - sight.sizes / 2
                )
                callback(int(gaps.argmin()) if gaps.min() < 6 else None)

        self.figure.on_event(Tap, tapped)

    def _place(self) -> None:
        network, sight = self._scene.network, self._scene.sight
        if network is None or sight is None:
            self._coat, self._marked = None, self._marked[:0]
            for source in (self._crowd, self._nodes, self._marks, self._numbers):
                clear(source)
            return
        x, y = self._scene.positions[sight.live].T.astype(np.float32)
        sizes, names = sight.sizes[sight.live].astype(np.float32), network.names[sight.live].tolist()
        self._nodes.data = {"x": x, "y": y, "size": sizes, "name": names} | self._colour(sight)
        self.mark(self._marked)

    def _colour(self, sight: Sight) -> dict[str, Any]:
        """Bring the image and the numbers up to date, and return the live nodes' columns."""
        coat = self._coat or _Coat(np.full(len(sight.sizes), _UNPAINTED, np.uint32))
        if sight.owners is None:
            clear(self._crowd)
        else:
            # An image's bytes run red to alpha in memory, whatever order the machine keeps numbers in.
            table = np.append(coat.rgba, 0).astype(">u4").view(np.uint32)
            self._crowd.data = sight.placed(table[sight.owners])
        if coat.colouring is None:
            clear(self._numbers)
        else:
            self._numbers.data = badges(coat.colouring, coat.captions, self._scene.positions, sight)
        # A column of text takes far longer to send than one of numbers with a short list beside it.
        codes, notes = pd.factorize(np.array(coat.notes(sight.live), object))
        self._notes.tags = notes.tolist()
        return {"colour": coat.rgba[sight.live], "note": codes.astype(np.int32)}
