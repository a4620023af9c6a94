"""The part of a network that is in view: its edges, and where its nodes fall."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from bokeh.events import RangesUpdate
from bokeh.models import CustomJS, Plot
from numpy.typing import NDArray

from paretoscope.arrays import Floats, Integers
from paretoscope.network.network import Network
from paretoscope_explorer.plots.base import clear, empty_source, inner_size
from paretoscope_explorer.plots.framing import fit_at_equal_aspect
from paretoscope_explorer.plots.raster import edge_image, node_map
from paretoscope_explorer.runtime.jobs import QUICK, Jobs, once

VECTOR_EDGES = 1_200
LIVE_NODES = 1_500
"""A browser repaints this many quickly. Of more, it gets the hubs, over an image of them all."""
_MOST_PIXELS = 2_400


@dataclass(frozen=True)
class Sight:
    """The nodes at one zoom."""

    corner: Floats
    span: Floats
    scale: float
    """Screen pixels to one unit of the positions."""
    sizes: Floats
    """Every node's diameter in screen pixels."""
    live: Integers
    """The nodes that the browser draws itself and names on hover."""
    owners: NDArray[np.int32] | None = None
    """The node at each pixel, if there are too many for all to be live."""
    edges: NDArray[np.uint8] | None = None

    def placed(self, image: np.ndarray) -> dict[str, Any]:
        """The columns that put an image over exactly this sight."""
        (x, y), (width, height) = self.corner.tolist(), self.span.tolist()
        return {"image": [image], "x": [x], "y": [y], "dw": [width], "dh": [height]}


class Scene:
    """Follows the size and zoom of a figure, and tells its listeners of each new `sight`."""

    def __init__(self, jobs: Jobs, figure: Plot) -> None:
        self._jobs, self._figure = jobs, figure
        self.network: Network | None = None
        self.positions: Floats = np.empty((0, 2))
        self.sight: Sight | None = None
        self.listeners: list[Callable[[], None]] = []
        self.lines = empty_source("x0", "y0", "x1", "y1", "alpha")
        self.image = empty_source("image", "x", "y", "dw", "dh", name=f"{figure.name}: edges")
        self._focus = self.positions
        self._size = inner_size(figure)
        self._job = f"drawing {figure.name}"
        figure.on_event(RangesUpdate, lambda _: self._look())
        figure.js_on_change("inner_width", CustomJS(code="cb_obj.tags = [devicePixelRatio]"))
        for name in ("inner_width", "inner_height"):
            figure.on_change(name, lambda attr, old, new: self._resized())

    def show(self, network: Network | None, positions: Floats | None) -> None:
        if network is None or positions is None:
            network, positions = None, np.empty((0, 2))
        if network is self.network and (network is None or positions is self.positions):
            return
        self._jobs.stop(self._job)
        self.network, self.positions = network, positions
        clear(self.lines)
        if network is not None and network.n_edges <= VECTOR_EDGES:
            (x0, y0), (x1, y1) = (
                positions[ends].T.astype(np.float32) for ends in (network.sources, network.targets)
            )
            self.lines.data = {"x0": x0, "y0": y0, "x1": x1, "y1": y1, "alpha": _edge_alphas(network)}
        self._see(None)
        self.zoom_to()

    def zoom_to(self, nodes: Integers | None = None) -> None:
        self._focus = self.positions if nodes is None else self.positions[nodes]
        self._fit()

    def _resized(self) -> None:
        size = inner_size(self._figure)
        if (
            size != self._size and min(size) > 40
        ):  # A hidden tab shrinks to nothing, and should keep its zoom.
            self._size = size
            self._fit()

    def _fit(self) -> None:
        if self.network is None or not len(self._focus):
            return
        # Even a single node is shown with its surroundings.
        around = self._focus.mean(axis=0) + np.array([[-2], [2]]) / np.sqrt(self.network.n_nodes + 400)
        fit_at_equal_aspect(self._figure, np.concatenate([self._focus, around]))
        self._look()

    @property
    def _ranges(self) -> tuple[Any, Any]:
        return self._figure.x_range, self._figure.y_range

    def _look(self) -> None:
        if self.network is None:
            return
        corner = np.array([each.start for each in self._ranges], float)
        span = np.array([each.end for each in self._ranges]) - corner
        if not (span > 0).all():
            return
        density = min(max(self._figure.tags, default=1), 2, _MOST_PIXELS / max(self._size))
        arguments = self.network, self.positions, corner, span, self._size, density
        if self.network.n_edges <= VECTOR_EDGES and self.network.n_nodes <= LIVE_NODES:
            self._see(_survey(*arguments))
        else:
            self._jobs.start(self._job, once(_survey, *arguments), self._see, lane=QUICK)

    def _see(self, sight: Sight | None) -> None:
        self.sight = sight
        if sight is None or sight.edges is None:
            clear(self.image)
        else:
            self.image.data = sight.placed(sight.edges)
        for listener in self.listeners:
            listener()


def _survey(
    network: Network, positions: Floats, corner: Floats, span: Floats, size: tuple[int, int], density: float
) -> Sight:
    width, height = (max(round(side * density), 2) for side in size)
    pixels = (positions - corner) / span * (width, height)
    scale = size[0] / span[0]
    degrees = np.bincount(np.concatenate([network.sources, network.targets]), minlength=network.n_nodes)
    # The layout keeps nodes about this far apart.
    usual = np.clip(0.46 * scale * max(np.ptp(positions, axis=0).max(), 1) / np.sqrt(network.n_nodes), 1, 13)
    sizes = usual * np.clip((degrees / degrees.mean()) ** 0.25, 0.7, 1.6)
    live, owners, edges = np.arange(network.n_nodes), None, None
    if network.n_nodes > LIVE_NODES:
        in_view = np.flatnonzero(((pixels >= 0) & (pixels <= (width, height))).all(axis=1))
        live = np.sort(in_view[np.argsort(-degrees[in_view], kind="stable")[:LIVE_NODES]])
        if len(in_view) > LIVE_NODES:
            owners = node_map(pixels, sizes * density, width, height)
        network.names  # noqa: B018 - Cached here, off the page's thread.
    if network.n_edges > VECTOR_EDGES:
        edges = edge_image(pixels, network.sources, network.targets, width, height)
    return Sight(corner, span, scale, sizes, live, owners, edges)


def _edge_alphas(network: Network) -> Floats:
    usual = float(np.clip(2.6 / network.n_edges**0.33, 0.2, 0.7))
    if network.weights is None:
        return np.full(network.n_edges, usual)
    return np.clip(usual * np.sqrt(network.weights / network.weights.mean()), 0.1, 0.9)
