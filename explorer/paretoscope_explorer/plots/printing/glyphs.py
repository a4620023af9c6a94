"""Each kind of Bokeh glyph as a matplotlib artist."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import EllipseCollection, LineCollection, PolyCollection

from paretoscope.arrays import Floats
from paretoscope.writing.figures import VECTOR_MARKS
from paretoscope_explorer.plots.printing.values import Values, colour_scale

_MARKERS = {
    "square": "s",
    "diamond": "d",
    "triangle": "^",
    "inverted_triangle": "v",
    "star": "*",
    "x": "X",
    "cross": "P",
    "plus": "P",
    "hex": "h",
    "dash": "_",
}
_BASELINES = {"top": "top", "hanging": "top", "middle": "center", "bottom": "bottom"}


def draw(axes: Axes, values: Values, order: float) -> Artist | None:
    """Draw a glyph, and return an artist that can stand for it in a legend."""
    if not values.count:
        return None
    kind = type(values.glyph).__name__
    special = {"Scatter": _marks, "Circle": _circles, "Text": _texts, "Image": _images, "ImageRGBA": _images}
    artists = special.get(kind, _shapes)(axes, values)
    for artist in artists:
        artist.set(zorder=order, rasterized=values.count > VECTOR_MARKS)
    return artists[0] if artists and kind not in ("Text", "Circle", "Image", "ImageRGBA") else None


def _look(values: Values, rows: Any = slice(None)) -> dict[str, Any]:
    look = {"facecolors": values.colours("fill")[rows], "linewidths": 0}
    if hasattr(values.glyph, "line_color"):
        look |= {"edgecolors": values.colours("line")[rows], "linewidths": values.points("line_width")[rows]}
    return look


def _marks(axes: Axes, values: Values) -> list[Artist]:
    x, y, markers, sizes = values.along("x"), values.along("y"), values["marker"], values.points("size")
    kinds = {marker: markers == marker for marker in dict.fromkeys(markers)}
    return [
        axes.scatter(
            x[rows], y[rows], sizes[rows] ** 2, marker=_MARKERS.get(marker, "o"), **_look(values, rows)
        )
        for marker, rows in kinds.items()
    ]


def _circles(axes: Axes, values: Values) -> list[Artist]:
    across, centres = (
        2 * values["radius"].astype(float),
        np.column_stack([values.along("x"), values.along("y")]),
    )
    circles = EllipseCollection(
        across, across, 0, units="x", offsets=centres, offset_transform=axes.transData, **_look(values)
    )
    return [axes.add_collection(circles)]


def _texts(axes: Axes, values: Values) -> list[Artist]:
    x, y, colours, sizes = values.along("x"), values.along("y"), values.colours("text"), values.font_sizes()
    offsets = np.column_stack([values.points("x_offset"), -values.points("y_offset")])
    angles, aligns, baselines = (
        np.degrees(values["angle"].astype(float)),
        values["text_align"],
        values["text_baseline"],
    )
    return [
        axes.annotate(
            str(text),
            (x[row], y[row]),
            offsets[row],
            textcoords="offset points",
            color=colours[row],
            size=sizes[row],
            rotation=angles[row],
            ha=aligns[row],
            va=_BASELINES.get(baselines[row], "baseline"),
            parse_math=False,
        )
        for row, text in enumerate(values["text"])
        if text is not None and np.isfinite([x[row], y[row]]).all()
    ]


def _images(axes: Axes, values: Values) -> list[Artist]:
    images: list[Artist] = []
    for image, x, y, width, height, alpha in zip(
        *(values[name] for name in ("image", "x", "y", "dw", "dh", "global_alpha")), strict=True
    ):
        if hasattr(values.glyph, "color_mapper"):
            scale, norm = colour_scale(values.glyph.color_mapper)
            pixels = scale(norm(image))
        else:
            pixels = np.ascontiguousarray(image).view(np.uint8).reshape(*image.shape[:2], 4)
        extent = (x, x + width, y, y + height)
        images.append(axes.imshow(pixels, origin="lower", extent=extent, aspect="auto", alpha=alpha))
    return images


def _shapes(axes: Axes, values: Values) -> list[Artist]:
    outlines = _outlines(values)
    rows = slice(len(outlines))
    if hasattr(values.glyph, "fill_color"):
        return [axes.add_collection(PolyCollection(outlines, **_look(values, rows)))]
    colours, widths = values.colours("line")[rows], values.points("line_width")[rows]
    lines = LineCollection(outlines, colors=colours, linewidths=widths, linestyles=values.dash)  # type: ignore[arg-type]
    # A span crosses the whole plot, whatever its range.
    span = {"HSpan": axes.get_yaxis_transform(), "VSpan": axes.get_xaxis_transform()}.get(
        type(values.glyph).__name__
    )
    if span is not None:
        lines.set_transform(span)
    return [axes.add_collection(lines, autolim=span is None)]


def _outlines(values: Values) -> list[Floats]:
    """The corners of each line or polygon."""

    def x(name: str = "x") -> Floats:
        return values.along("x", name)

    def y(name: str = "y") -> Floats:
        return values.along("y", name)

    def around(middle: Floats, size: str) -> tuple[Floats, Floats]:
        half = values[size].astype(float) / 2
        return middle - half, middle + half

    def each_row(xs: list[Floats], ys: list[Floats]) -> list[Floats]:
        return list(np.dstack([np.column_stack(xs), np.column_stack(ys)]))

    def boxes(left: Floats, right: Floats, bottom: Floats, top: Floats) -> list[Floats]:
        return each_row([left, right, right, left], [bottom, bottom, top, top])

    whole = [np.zeros(values.count), np.ones(values.count)]
    match type(values.glyph).__name__:
        case "Line" | "Patch":
            return [np.column_stack([x(), y()])]
        case "Step":
            across, up = np.repeat(x(), 2), np.repeat(y(), 2)
            return [
                np.column_stack(
                    [across[1:], up[:-1]] if values.glyph.mode == "after" else [across[:-1], up[1:]]
                )
            ]
        case "VArea":
            return [np.column_stack([np.r_[x(), x()[::-1]], np.r_[y("y1"), y("y2")[::-1]]])]
        case "MultiLine" | "Patches":
            pairs = zip(values["xs"], values["ys"], strict=True)
            return [np.column_stack([values.placed("x", xs), values.placed("y", ys)]) for xs, ys in pairs]
        case "Segment":
            return each_row([x("x0"), x("x1")], [y("y0"), y("y1")])
        case "HSpan":
            return each_row(whole, [y(), y()])
        case "VSpan":
            return each_row([x(), x()], whole)
        case "Quad":
            return boxes(x("left"), x("right"), y("bottom"), y("top"))
        case "Rect":
            return boxes(*around(x(), "width"), *around(y(), "height"))
        case "VBar":
            return boxes(*around(x(), "width"), y("bottom"), y("top"))
        case "HBar":
            return boxes(x("left"), x("right"), *around(y(), "height"))
        case kind:
            raise NotImplementedError(f"No way to print a {kind} glyph")
