"""Plots as image files, on white."""

import io
from typing import Any

from paretoscope.drawing.elements import Plot, holoviews, holoviews_lock

IMAGE_SUFFIXES = ("png", "svg", "pdf")
DOTS_PER_INCH = 300


def paper_figure(plot: Plot) -> Any:
    """A matplotlib figure of its own: one from pyplot would open a window, or fail off the main thread."""
    hv = holoviews()
    from matplotlib import pyplot
    from matplotlib.figure import Figure

    panels = list(plot) if isinstance(plot, hv.Layout) else [plot]
    # HoloViews switches pyplot's interactive mode off, and this puts it back.
    with holoviews_lock, pyplot.ioff():
        width, height = hv.Store.lookup_options("matplotlib", panels[0], "plot").kwargs["fig_inches"]
        figure = Figure((width * len(panels), height), facecolor="white")
        for place, panel in enumerate(panels):
            axes = figure.add_axes((place / len(panels), 0, 1 / len(panels), 1))
            hv.Store.renderers["matplotlib"].get_plot(panel, fig=figure, axis=axes)
        if len(panels) > 1:
            caption = hv.Store.lookup_options("matplotlib", plot, "plot").kwargs["title"].format()
            figure.text(0.5, 0, caption, ha="center", va="top", size=9, parse_math=False)
    return figure


def image_bytes(plot: Plot, suffix: str) -> bytes:
    """A plot as PNG, SVG or PDF."""
    stream = io.BytesIO()
    with holoviews_lock:
        paper_figure(plot).savefig(stream, format=suffix, dpi=DOTS_PER_INCH, bbox_inches="tight")
    return stream.getvalue()
