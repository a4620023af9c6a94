"""The drawing of a network."""

from collections.abc import Callable
from typing import Any

import numpy as np
from bokeh.events import DoubleTap, RangesUpdate, Tap
from bokeh.models import (
    ColumnDataSource,
    HoverTool,
    Image,
    LinearColorMapper,
    PanTool,
    Scatter,
    Segment,
    Text,
    WheelZoomTool,
)
from numpy.typing import NDArray

from paretoscope.arrays import Floats, Integers
from paretoscope.colours import Colouring
from paretoscope.network import Network
from paretoscope_explorer.jobs import Jobs, lane_for, once
from paretoscope_explorer.plots.base import (
    FONT,
    MUTED,
    blank_plot,
    clear,
    empty_source,
    ink,
    inner_size,
    pane,
    paper,
    set_range,
)
from paretoscope_explorer.plots.raster import edge_image

VECTOR_EDGES = 1_500
MOST_NUMBERS = 40
_SHADES = [f"{MUTED}{alpha:02x}" for alpha in range(0, 256, 4)]


class NetworkPlot:
    """Nodes that never move, over edges that stay sharp. Scroll zooms, and a double click fits the network.

    A plot made with `twin` shares that one's edges and zoom, and should have its size.
    """

    def __init__(self, jobs: Jobs, name: str, twin: "NetworkPlot | None" = None) -> None:
        self._jobs, self._name, self._twin = jobs, name, twin
        self._network: Network | None = None
        self._positions: Floats = np.empty((0, 2))
        self._sizes: Floats = np.empty(0)
        self._focus: Floats = self._positions
        shared = {"x_range": twin.figure.x_range, "y_range": twin.figure.y_range} if twin else {}
        self.figure = blank_plot(name=name, **shared)
        self._lines: ColumnDataSource = twin._lines if twin else empty_source("x0", "y0", "x1", "y1", "alpha")
        self._image: ColumnDataSource = twin._image if twin else empty_source("image", "x", "y", "dw", "dh")
        self._nodes = empty_source("x", "y", "size", "name", "colour", "note", name=f"{name}: nodes")
        self._marks = empty_source("x", "y", "size", name=f"{name}: marks")
        self._numbers = empty_source("x", "y", "text")

        add = self.figure.add_glyph
        shades = LinearColorMapper(_SHADES, low=0, high=255)
        add(self._image, Image(image="image", x="x", y="y", dw="dw", dh="dh", color_mapper=shades))
        add(self._lines, Segment(x0="x0", y0="y0", x1="x1", y1="y1", line_color=MUTED, line_alpha="alpha"))
        self._dots = Scatter(x="x", y="y", size="size", fill_color="colour", line_color=None, line_width=0.8)
        nodes = add(self._nodes, self._dots)
        self._rings = Scatter(x="x", y="y", size="size", fill_color=None, line_width=1.3)
        add(self._marks, self._rings)
        self._text = Text(x="x", y="y", text="text", anchor="center", text_font=FONT, text_font_size="11px")
        self._text.update(text_font_style="bold", padding=(3, 1), border_radius=5, background_fill_alpha=0.78)
        add(self._numbers, self._text)
        zoom = WheelZoomTool(speed=1 / 400)
        hover = HoverTool(renderers=[nodes], tooltips="<b>@name</b><br>@note", limit=1)
        self.figure.add_tools(PanTool(), zoom, hover)
        self.figure.toolbar.active_scroll = zoom

        leader = twin or self
        self.figure.on_event(DoubleTap, lambda _: leader.zoom_to())
        if twin is None:
            self.figure.on_event(RangesUpdate, lambda _: self._draw_edges())
            for side in ("inner_width", "inner_height"):
                self.figure.on_change(side, lambda attr, old, new: self._fit())
        self.pane = pane(self.figure)

    def show(self, network: Network | None, positions: Floats | None, dark: bool) -> None:
        """Place the nodes, if they are not in place already, and follow the theme."""
        self._rings.line_color = self._text.text_color = ink(dark)
        self._text.background_fill_color = paper(dark)
        self._dots.line_color = paper(dark) if network is not None and network.n_nodes <= 400 else None
        if network is None or positions is None:
            network, positions = None, np.empty((0, 2))
        if network is self._network and (network is None or positions is self._positions):
            return
        self._network, self._positions = network, positions
        self._sizes = np.empty(0) if network is None else _node_sizes(network)
        x, y = positions.T.astype(np.float32)
        self._nodes.data = {
            "x": x,
            "y": y,
            "size": self._sizes,
            "name": [] if network is None else network.names.tolist(),
            "colour": np.full(len(x), 0x9AA3B0FF, np.uint32),
            "note": [""] * len(x),
        }
        for source in (self._marks, self._numbers):
            clear(source)
        if self._twin is None:
            clear(self._image)
            clear(self._lines)
            if network is not None and network.n_edges <= VECTOR_EDGES:
                one, other = network.sources, network.targets
                alpha = _edge_alphas(network)
                self._lines.data = {
                    "x0": x[one],
                    "y0": y[one],
                    "x1": x[other],
                    "y1": y[other],
                    "alpha": alpha,
                }
            self.zoom_to()

    def paint(
        self,
        colours: Colouring | NDArray[np.uint32],
        *,
        opacity: Floats | None = None,
        confidence: Floats | None = None,
        captions: list[str] | None = None,
    ) -> None:
        """Colour the nodes, by community or with a 0xRRGGBBAA each. Arrays may leave out the isolated nodes.

        Communities are numbered on the drawing and on hover, or named by `captions`.
        """
        if self._network is None:
            return
        n_nodes = self._network.n_nodes
        notes = [""] * n_nodes
        if isinstance(colours, Colouring):
            rgba = colours.rgba(n_nodes)
            self._number(colours.labels, captions)
            notes[: len(colours.labels)] = [
                "" if label < 0 else captions[label] if captions else f"Community {label}"
                for label in colours.labels.tolist()
            ]
        else:
            rgba = colours.copy()
            clear(self._numbers)
        if confidence is not None:
            notes[: len(confidence)] = [f"{a}, {b:.0%} sure" for a, b in zip(notes, confidence, strict=False)]
        if opacity is not None:
            rgba[: len(opacity)] = rgba[: len(opacity)] & 0xFFFFFF00 | (255 * opacity).astype(np.uint32)
        self._nodes.data.update(colour=rgba, note=notes)

    def mark(self, nodes: Integers) -> None:
        """Ring the nodes at these positions."""
        if self._network is not None:
            x, y = self._positions[nodes].T.astype(np.float32)
            self._marks.data = {"x": x, "y": y, "size": self._sizes[nodes] + 1.5}

    def zoom_to(self, nodes: Integers | None = None) -> None:
        """Fit these nodes, or all."""
        self._focus = self._positions if nodes is None else self._positions[nodes]
        self._fit()

    def on_tap(self, callback: Callable[[int | None], object]) -> None:
        """Hear which node was clicked, or None for the background."""

        def tapped(event: Any) -> None:
            if self._network is not None:
                scale = inner_size(self.figure)[0] / (self.figure.x_range.end - self.figure.x_range.start)
                gaps = np.hypot(*(self._positions - (event.x, event.y)).T) * scale - self._sizes / 2
                callback(int(gaps.argmin()) if gaps.min() < 6 else None)

        self.figure.on_event(Tap, tapped)

    def _fit(self) -> None:
        if not len(self._focus):
            return
        size = np.array(inner_size(self.figure))
        low, high = self._focus.min(axis=0), self._focus.max(axis=0)
        unit = (np.maximum(high - low, 0.05) / np.maximum(size - 28, 1)).max()
        for axis_range, middle, pixels in zip(
            (self.figure.x_range, self.figure.y_range), (low + high) / 2, size, strict=True
        ):
            set_range(axis_range, middle - unit * pixels / 2, middle + unit * pixels / 2)
        self._draw_edges()

    def _draw_edges(self) -> None:
        network, positions = self._network, self._positions
        if network is None or network.n_edges <= VECTOR_EDGES:
            self._jobs.stop(f"edges {self._name}")
            return
        x, y = self.figure.x_range, self.figure.y_range
        corner, span = np.array([x.start, y.start]), np.array([x.end - x.start, y.end - y.start])
        width, height = (int(np.clip(1.5 * side, 2, 2400)) for side in inner_size(self.figure))

        def draw() -> dict[str, Any]:
            pixels = (positions - corner) / span * (width, height)
            image = edge_image(pixels, network.sources, network.targets, width, height)
            return {"image": [image], "x": corner[:1], "y": corner[1:], "dw": span[:1], "dh": span[1:]}

        self._jobs.start(
            f"edges {self._name}",
            once(draw),
            lambda data: self._image.update(data=data),
            lane=lane_for(network.n_edges),
        )

    def _number(self, labels: Integers, captions: list[str] | None) -> None:
        """Write each of the largest communities' numbers in its middle, where they do not collide."""
        clear(self._numbers)


def _node_sizes(network: Network) -> NDArray[np.float32]:
    """In pixels: smaller the more there are, and larger for hubs."""
    degrees = np.bincount(np.concatenate([network.sources, network.targets]), minlength=network.n_nodes)
    usual = np.clip(62 / network.n_nodes**0.38, 1.6, 15)
    return (usual * np.clip((degrees / degrees.mean()) ** 0.3, 0.7, 2)).astype(np.float32)


def _edge_alphas(network: Network) -> Floats:
    usual = float(np.clip(2.4 / network.n_edges**0.33, 0.2, 0.7))
    if network.weights is None:
        return np.full(network.n_edges, usual)
    return np.clip(usual * np.sqrt(network.weights / network.weights.mean()), 0.1, 0.9)
