"""Plots as image files, on white."""

import io
import warnings
from typing import Any

from paretoscope.drawing.elements import Plot, holoviews, holoviews_lock
from paretoscope.drawing.fonts import cover_letters
from paretoscope.text import counted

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
        caption = (
            hv.Store.lookup_options("matplotlib", plot, "plot").kwargs["title"] if len(panels) > 1 else ""
        )
        below = figure.text(0.5, 0, caption.format(), ha="center", va="top", size=8, parse_math=False)
        missing = cover_letters(figure)
        if missing:
            note = (
                f"This computer has no font for {counted(len(missing), 'character')} here, such as "
                f"U+{ord(missing[0]):04X}. Install one, such as Noto Sans, and export again."
            )
            warnings.warn(note, stacklevel=2)
            below.set_text(f"{below.get_text()}\n{note}".strip())
        if below.get_text():
            bottom = min(box.y0 for axes in figure.axes if (box := axes.get_tightbbox()))
            below.set_y((bottom - 4) / figure.bbox.height)
    return figure


def image_bytes(plot: Plot, suffix: str) -> bytes:
    """A plot as PNG, SVG or PDF."""
    stream = io.BytesIO()
    with holoviews_lock:
        paper_figure(plot).savefig(stream, format=suffix, dpi=DOTS_PER_INCH, bbox_inches="tight")
    return stream.getvalue()
