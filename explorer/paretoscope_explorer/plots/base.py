"""What all figures share."""

from typing import Any

import panel as pn
from bokeh.core.properties import value
from bokeh.core.property.descriptors import UnsetValueError
from bokeh.models import ColumnDataSource, Grid, LinearAxis, NoOverlap, Plot, Range, Range1d

# Mid-tones that show on both themes. The theme switch restyles axes and grids by itself.
ACCENT = "#4c6ef5"
MAX_MIN = "#e8590c"
RECOMMENDED = "#0ca678"
MUTED = "#8590a2"
FONT = value("Roboto, sans-serif")


def ink(dark: bool) -> str:
    return "#e8ebf1" if dark else "#1b2333"


def paper(dark: bool) -> str:
    """The background of a card."""
    return "#1b2029" if dark else "#ffffff"


def blank_plot(**properties: Any) -> Plot:
    """A transparent plot that fills its place. It is several times cheaper to make than a `figure`."""
    defaults = {
        "sizing_mode": "stretch_both",
        "toolbar_location": None,
        "title": None,
        "background_fill_color": None,
        "border_fill_color": None,
        "outline_line_color": None,
        "min_border": 0,
        "stylesheets": [".bk-Canvas { --outline-width: 0; }"],  # Or a click draws a frame around it.
    }
    ranges = {name: Range1d() for name in ("x_range", "y_range") if name not in properties}
    return Plot(**defaults | ranges | properties)


def add_axes(plot: Plot, ticks: int = 5, grid: bool = True) -> tuple[LinearAxis, LinearAxis]:
    axes = LinearAxis(), LinearAxis()
    for dimension, (axis, side) in enumerate(zip(axes, ("below", "left"), strict=True)):
        axis.ticker.update(desired_num_ticks=ticks, num_minor_ticks=0)
        axis.update(major_tick_in=0, major_tick_out=0, major_label_policy=NoOverlap(min_distance=6))
        plot.add_layout(axis, side)
        if grid:
            plot.add_layout(Grid(axis=axis, dimension=dimension))
    return axes


def set_range(axis_range: Range, start: float, end: float) -> None:
    axis_range.update(start=float(start), end=float(end), reset_start=float(start), reset_end=float(end))


def inner_size(plot: Plot) -> tuple[int, int]:
    """The size of the drawing area in pixels, or a guess until the browser has told it."""
    try:
        return plot.inner_width or 440, plot.inner_height or 320
    except UnsetValueError:
        return 440, 320


def tooltip(content: str) -> str:
    return f'<div style="font-size: 13px">{content}</div>'


def pane(plot: Plot) -> pn.pane.Bokeh:
    return pn.pane.Bokeh(plot, sizing_mode="stretch_both", margin=0)


def empty_source(*columns: str, name: str | None = None) -> ColumnDataSource:
    return ColumnDataSource({column: [] for column in columns}, name=name)


def clear(source: ColumnDataSource) -> None:
    if any(len(column) for column in source.data.values()):
        source.data = {column: [] for column in source.data}
