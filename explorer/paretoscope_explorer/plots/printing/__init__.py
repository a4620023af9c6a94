"""Any Bokeh plot of the page, redrawn by matplotlib for a paper, so that no plot is written twice."""

import numpy as np
from bokeh import models
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cm import ScalarMappable
from matplotlib.figure import Figure

from paretoscope.writing.canvas import new_axes
from paretoscope_explorer.plots.base import inner_size
from paretoscope_explorer.plots.printing.glyphs import draw
from paretoscope_explorer.plots.printing.values import Values, colour_scale, printed

PIXELS_PER_INCH = 96


def paper_figure(plot: models.Plot) -> Figure:
    """The plot as it is on screen, with its zoom, but always on white."""
    width, height = (pixels / PIXELS_PER_INCH for pixels in inner_size(plot))
    sides = [_axis(plot.below + plot.above), _axis(plot.left + plot.right)]
    labels = [_text(axis.axis_label) if axis else "" for axis in sides]
    figure, axes = new_axes(labels[0], labels[1], width + 1.2, height + 0.9)
    axes.set_box_aspect(height / width)
    axes.grid(any(grid.visible and grid.grid_line_color for grid in plot.select(models.Grid)))
    for name, scale in (("xscale", plot.x_scale), ("yscale", plot.y_scale)):
        if isinstance(scale, models.LogScale):
            axes.set(**{name: "log"})
    artists = {}
    for order, renderer in enumerate(plot.renderers):
        if isinstance(renderer, models.GlyphRenderer) and renderer.visible:
            artists[renderer] = draw(axes, Values(plot, renderer), 2 + order / 1000)
    axes.autoscale_view()
    _set_axis(axes, axes.xaxis, sides[0], plot.x_range)
    _set_axis(axes, axes.yaxis, sides[1], plot.y_range)
    for annotation in (*plot.center, *plot.renderers, *plot.left, *plot.right, *plot.above, *plot.below):
        if annotation.visible:
            _annotate(axes, annotation, artists)
    axes.set_title(_text(plot.title), size=10, loc="left", parse_math=False)
    return figure


def _axis(side: list[models.Model]) -> models.Axis | None:
    return next((each for each in side if isinstance(each, models.Axis) and each.visible), None)


def _text(label: object) -> str:
    return str(getattr(label, "text", label) or "")


def _set_axis(axes: Axes, axis: Axis, model: models.Axis | None, span: models.Range) -> None:
    name = "x" if axis is axes.xaxis else "y"
    if isinstance(span, models.FactorRange):
        axes.set(**{f"{name}lim": (-0.5, max(len(span.factors), 1) - 0.5)})
        axis.set_ticks(range(len(span.factors)), list(map(str, span.factors)), parse_math=False)
    else:
        ends = np.array([span.start, span.end], float)
        if model is not None and isinstance(model.ticker, models.FixedTicker):
            ticks, names = list(model.ticker.ticks), model.major_label_overrides
            axis.set_ticks(ticks, [_text(names.get(tick, f"{tick:g}")) for tick in ticks], parse_math=False)
        if np.isfinite(ends).all() and ends[0] != ends[1]:
            axes.set(**{f"{name}lim": tuple(ends)})
    if model is None:
        axis.set_visible(False)
        axes.spines["bottom" if name == "x" else "left"].set_visible(False)
    elif isinstance(model.major_label_orientation, float) and model.major_label_orientation:
        for label in axis.get_ticklabels():
            label.set(rotation=np.degrees(model.major_label_orientation), ha="right", rotation_mode="anchor")


def _annotate(axes: Axes, annotation: models.Model, artists: dict) -> None:
    if isinstance(annotation, models.Span | models.Slope):
        style = {
            "color": printed(annotation.line_color),
            "lw": 0.8,
            "ls": "--" if annotation.line_dash else "-",
        }
        if isinstance(annotation, models.Slope):
            axes.axline((0, annotation.y_intercept), slope=annotation.gradient, **style)
        elif annotation.location is not None:
            (axes.axhline if annotation.dimension == "width" else axes.axvline)(annotation.location, **style)
    elif isinstance(annotation, models.Legend):
        entries = {
            str(getattr(item.label, "value", None) or item.label["value"]): artists[item.renderers[0]]
            for item in annotation.items
            if item.renderers
            and artists.get(item.renderers[0]) is not None
            and "field" not in repr(item.label).lower()
        }
        if entries:
            legend = axes.legend(
                entries.values(), entries, loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize=8
            )
            for text in legend.get_texts():
                text.set_parse_math(False)
    elif isinstance(annotation, models.ColorBar) and isinstance(
        annotation.color_mapper, models.ContinuousColorMapper
    ):
        colours, norm = colour_scale(annotation.color_mapper)
        axes.figure.colorbar(
            ScalarMappable(norm, colours), ax=axes, shrink=0.8, label=_text(annotation.title)
        )
