"""Each kind of Bokeh glyph as a matplotlib artist."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import EllipseCollection, LineCollection, PolyCollection
from matplotlib.patheffects import withStroke

from paretoscope.arrays import Floats
from paretoscope.writing.figures import VECTOR_MARKS
from paretoscope_explorer.plots.printing.values import Values, colour_scale, font_size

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
BASELINES = {"top": "top", "hanging": "top", "middle": "center", "bottom": "bottom"}


def draw(axes: Axes, values: Values, order: float) -> None:
    if not values.count:
        return
    kind = type(values.glyph).__name__
    special = {"Scatter": _marks, "Circle": _circles, "Text": _texts, "Image": _images, "ImageRGBA": _images}
    artists = special.get(kind, _shapes)(axes, values)
    for artist in artists:
        artist.set(zorder=order, rasterized=values.count > VECTOR_MARKS)


def _look(values: Values, rows: Any = slice(None)) -> dict[str, Any]:
    look = {"facecolors": values.colours("fill")[rows], "linewidths": 0}
    if hasattr(values.glyph, "line_color"):
        look |= {"edgecolors": values.colours("line")[rows], "linewidths": values.points("line_width")[rows]}
    return look


def _marks(axes: Axes, values: Values) -> list[Artist]:
    x, y, markers, sizes = values.numbers("x"), values.numbers("y"), values["marker"], values.points("size")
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
        np.column_stack([values.numbers("x"), values.numbers("y")]),
    )
    circles = EllipseCollection(
        across, across, 0, units="x", offsets=centres, offset_transform=axes.transData, **_look(values)
    )
    return [axes.add_collection(circles)]


def _texts(axes: Axes, values: Values) -> list[Artist]:
    x, y, colours = values.numbers("x"), values.numbers("y"), values.colours("text")
    sizes = list(map(font_size, values["text_font_size"]))
    grounds, halos = values.colours("background_fill"), values.colours("text", "text_outline_color")
    offsets = np.column_stack([values.points("x_offset"), -values.points("y_offset")])
    angles = np.degrees(values.numbers("angle"))
    anchors = map(_alignment, values["anchor"], values["text_baseline"], values["text_align"])
    return [
        axes.annotate(
            str(text),
            (x[row], y[row]),
            offsets[row],
            textcoords="offset points",
            color=colours[row],
            size=sizes[row],
            rotation=angles[row],
            bbox={"boxstyle": "round,pad=0.2", "fc": grounds[row], "lw": 0} if grounds[row, 3] else None,
            path_effects=[withStroke(linewidth=1.5, foreground=halos[row])] if halos[row, 3] else [],
            parse_math=False,
            va=vertical,
            ha=horizontal,
        )
        for row, (text, (vertical, horizontal)) in enumerate(zip(values["text"], anchors, strict=True))
        if text is not None and np.isfinite([x[row], y[row]]).all()
    ]


def _alignment(anchor: str, baseline: str, align: str) -> tuple[str, str]:
    """Vertical and horizontal, from an anchor such as 'top_left' or else from the text's own properties."""
    if anchor == "auto":
        return BASELINES.get(baseline, "baseline"), align
    sides = anchor.split("_")
    vertical = next((side for side in ("top", "bottom") if side in sides), "center")
    return vertical, next((side for side in ("left", "right") if side in sides), "center")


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
        return [axes.add_collection(PolyCollection(outlines, linestyles=values.dash, **_look(values, rows)))]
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

    at = values.numbers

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
            return [np.column_stack([at("x"), at("y")])]
        case "Step":
            across, up = np.repeat(at("x"), 2), np.repeat(at("y"), 2)
            return [
                np.column_stack(
                    [across[1:], up[:-1]] if values.glyph.mode == "after" else [across[:-1], up[1:]]
                )
            ]
        case "VArea":
            return [np.column_stack([np.r_[at("x"), at("x")[::-1]], np.r_[at("y1"), at("y2")[::-1]]])]
        case "MultiLine" | "Patches":
            pairs = zip(values["xs"], values["ys"], strict=True)
            return [np.column_stack([xs, ys]).astype(float) for xs, ys in pairs]
        case "MultiPolygons":  # Each row is taken as one ring with no holes.
            pairs = zip(values["xs"], values["ys"], strict=True)
            return [np.column_stack([xs[0][0], ys[0][0]]).astype(float) for xs, ys in pairs]
        case "Segment":
            return each_row([at("x0"), at("x1")], [at("y0"), at("y1")])
        case "HSpan":
            return each_row(whole, [at("y"), at("y")])
        case "VSpan":
            return each_row([at("x"), at("x")], whole)
        case "Quad":
            return boxes(at("left"), at("right"), at("bottom"), at("top"))
        case "Rect":
            return boxes(*around(at("x"), "width"), *around(at("y"), "height"))
        case "VBar":
            return boxes(*around(at("x"), "width"), at("bottom"), at("top"))
        case "HBar":
            return boxes(at("left"), at("right"), *around(at("y"), "height"))
        case kind:
            raise NotImplementedError(f"No way to print a {kind} glyph")
