"""Any Bokeh plot of the page, redrawn by matplotlib for a paper, so that no plot is written twice."""

from typing import Any

import numpy as np
from bokeh import models
from bokeh.models.annotations.labels import Label
from bokeh.models.annotations.legends import Legend
from bokeh.models.renderers.glyph_renderer import GlyphRenderer
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from paretoscope.writing.canvas import new_axes
from paretoscope_explorer.plots.base import inner_size
from paretoscope_explorer.plots.printing.glyphs import BASELINES, draw
from paretoscope_explorer.plots.printing.values import POINTS_PER_PIXEL, Values, font_size, printed

PIXELS_PER_INCH = 96


def paper_figure(plot: models.Plot) -> Figure:
    """The plot as it is on screen, with its zoom, but always on white."""
    width, height = (pixels / PIXELS_PER_INCH for pixels in inner_size(plot))
    across, up = _axis([*plot.below, *plot.above]), _axis([*plot.left, *plot.right])
    labels = [_text(axis.axis_label) if axis else "" for axis in (across, up)]
    figure, axes = new_axes(labels[0], labels[1], width, height)
    # The drawing area keeps its size on screen, so that marks and text keep their room; saving adds margins.
    figure.set_layout_engine("none")
    axes.set_position((0, 0, 1, 1))
    axes.grid(any(isinstance(each, models.Grid) and each.visible for each in plot.center))
    for name, scale in (("xscale", plot.x_scale), ("yscale", plot.y_scale)):
        if isinstance(scale, models.LogScale):
            axes.set(**{name: "log"})
    for order, renderer in enumerate(plot.renderers):
        if isinstance(renderer, GlyphRenderer) and renderer.visible:
            draw(axes, Values(renderer), 2 + order / 1000)
    axes.autoscale_view()
    _set_axis(axes, axes.xaxis, across, plot.x_range)
    _set_axis(axes, axes.yaxis, up, plot.y_range)
    for annotation in (*plot.center, *plot.left, *plot.right, *plot.above, *plot.below):
        if isinstance(annotation, Label) and annotation.visible:
            _add_label(axes, annotation)
        elif isinstance(annotation, Legend) and annotation.visible:
            _add_legend(axes, annotation)
    axes.set_title(_text(plot.title), size=10, loc="left", parse_math=False)
    return figure


def _axis(side: list[Any]) -> models.Axis | None:
    return next((each for each in side if isinstance(each, models.Axis) and each.visible), None)


def _text(label: Any) -> str:
    return str(getattr(label, "text", label) or "").replace("\u200b", "")


def _set_axis(axes: Axes, axis: Axis, model: models.Axis | None, span: Any) -> None:
    name = "x" if axis is axes.xaxis else "y"
    if model is not None and isinstance(model.ticker, models.FixedTicker):
        ticks, names = list(model.ticker.ticks), model.major_label_overrides
        axis.set_ticks(ticks, [_text(names.get(tick, f"{tick:g}")) for tick in ticks], parse_math=False)
    if np.isfinite([span.start, span.end]).all() and span.start != span.end:
        axes.set(**{f"{name}lim": (span.start, span.end)})
    if model is None:
        axis.set_visible(False)
        axes.spines["bottom" if name == "x" else "left"].set_visible(False)


def _add_label(axes: Axes, label: Any) -> None:
    axes.annotate(
        _text(label),
        (label.x, label.y),
        (label.x_offset * POINTS_PER_PIXEL, label.y_offset * POINTS_PER_PIXEL),
        textcoords="offset points",
        color=printed(label.text_color),
        size=font_size(label.text_font_size),
        ha=label.text_align,
        va=BASELINES.get(label.text_baseline, "baseline"),
        annotation_clip=False,
        parse_math=False,
    )


def _add_legend(axes: Axes, legend: Any) -> None:
    handles = []
    for item in legend.items:
        values = Values(item.renderers[0])
        colour = values.colours("fill" if hasattr(values.glyph, "fill_color") else "line")[item.index or 0]
        handles.append(Line2D([], [], ls="", marker="o", color=colour))
    names = [_text(item.label.value) for item in legend.items]
    drawn = axes.legend(handles, names, loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize=9)
    for text in drawn.get_texts():
        text.set_parse_math(False)
