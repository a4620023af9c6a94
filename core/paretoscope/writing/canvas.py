"""Figures for a paper. Only matplotlib's object interface is used, which keeps no global state."""

import io
import threading
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

IMAGE_SUFFIXES = ("png", "svg", "pdf")
DOTS_PER_INCH = 300
_rendering = threading.Lock()  # matplotlib's text layout shares caches between figures.


def new_figure(width: float = 5.5, height: float = 4.0) -> "Figure":
    """A white figure, sized in inches."""
    from matplotlib.figure import Figure

    return Figure((width, height), layout="constrained", facecolor="white")


def new_axes(x_label: str, y_label: str, width: float = 5.5, height: float = 4.0) -> "tuple[Figure, Axes]":
    """A figure with one pair of plain axes."""
    figure = new_figure(width, height)
    axes = figure.add_subplot()
    axes.set_xlabel(x_label, parse_math=False)
    axes.set_ylabel(y_label, parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#e6e8ec", linewidth=0.6)
    axes.set_axisbelow(True)
    axes.tick_params(labelsize=9)
    return figure, axes


def figure_bytes(figure: "Figure", suffix: str) -> bytes:
    """A figure as PNG at 300 dots an inch, or as SVG or PDF. Pass users' text with `parse_math=False`."""
    stream = io.BytesIO()
    with _rendering:
        figure.savefig(stream, format=suffix, dpi=DOTS_PER_INCH, bbox_inches="tight")
    return stream.getvalue()
