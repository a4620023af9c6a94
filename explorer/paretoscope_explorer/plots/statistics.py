"""The plots of the Compare algorithms tab, composed with HoloViews.

Users' names never pass through HoloViews, which treats labels as format strings; they go on the Bokeh figure.
"""

import threading
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import holoviews as hv
import holoviews.plotting.bokeh
import numpy as np
import pandas as pd
from bokeh.core.properties import value
from bokeh.models import HoverTool, Plot
from bokeh.models.annotations.labels import Label
from bokeh.models.annotations.legends import Legend, LegendItem

from paretoscope.comparison.dominance import Dominance
from paretoscope.comparison.duel import Duel
from paretoscope_explorer.plots.base import FONT, MUTED, ink

MOST_POINTS = 20_000
MOST_LINES = 500
_LONGEST_NAME = 44
_composing = threading.Lock()  # HoloViews keeps every element's options in one global store.


def quantile_plot(duels: Sequence[Duel], colours: Mapping[Hashable, str], quantity: str, dark: bool) -> Plot:
    """One actor's Q-Q plots with their lines. Several are shifted, each to fill the unit square."""
    duels = duels[:: -(-len(duels) // MOST_LINES)]
    actor, rivals = duels[0].actor, list(dict.fromkeys(duel.competitor for duel in duels))
    shifted = len(duels) > 1
    shown = [duel.dominance.shifted() if shifted else duel.dominance for duel in duels]
    ends = np.concatenate(
        [(*each.x[[0, -1]], *each.y[[0, -1]], *each.line.x, *each.line.y) for each in shown]
    )
    margin = 0.2 * np.ptp(ends) or 0.05 * abs(ends[0]) or 0.05
    low, high = ends.min() - margin, ends.max() + margin
    rival = str(rivals[0]) if len(rivals) == 1 else "Competitor"
    # Below y = x the actor's value is the larger one.
    sides = [(str(actor), colours[actor]), (rival, colours[rivals[0]] if len(rivals) == 1 else MUTED)]
    below, above = sides if duels[0].dominance.higher_is_better else sides[::-1]

    def hue(duel: Duel) -> str:
        winner = {"actor": actor, "competitor": duel.competitor}.get(duel.dominance.outcome)
        if len(rivals) > 1:
            return colours[duel.competitor]
        return colours[winner] if shifted and winner is not None else MUTED

    points = pd.concat(
        _points(duel, each, MOST_POINTS // len(duels), colours, None if len(duels) == 1 else hue(duel))
        for duel, each in zip(duels, shown, strict=True)
    )
    lines = [
        (each.line.x[0], each.line.y[0], each.line.x[1], each.line.y[1], hue(duel), str(duel.competitor))
        for duel, each in zip(duels, shown, strict=True)
    ]
    crossings = [each.line.crossing for each in shown if each.outcome == "partial" and len(duels) == 1]
    with _composing:
        halves = [{"x": [low, high, corner], "y": [low, high, low + high - corner]} for corner in (high, low)]
        layers = [
            hv.Polygons([half]).opts(fill_color=side[1], fill_alpha=0.09, line_alpha=0)
            for half, side in zip(halves, (below, above), strict=True)
        ]
        layers += [
            hv.Curve([(low, low), (high, high)]).opts(color=MUTED, line_dash="dashed", line_width=1.2),
            hv.Segments(lines, vdims=["colour", "rival"]).opts(
                color="colour", line_width=2 if len(duels) < 10 else 1.2, line_alpha=0.85
            ),
            hv.Points([(at, at) for at in crossings if at is not None]).opts(
                marker="diamond", size=15, fill_alpha=0, line_color=MUTED, line_width=2
            ),
            hv.Points(points, ["x", "y"], list(points.columns[2:])).opts(
                color="colour", size="size", fill_alpha=0.75, line_width=0.8
            ),
        ]
        figure = _render(layers, "Quantile-quantile plot", dark, xlim=(low, high), ylim=(low, high))
    unit = f"{quantity}, shifted" if shifted else quantity
    figure.xaxis.axis_label, figure.yaxis.axis_label = (
        _plain(f"{_short(name)}: {unit}") for name in (actor, rival)
    )
    for (name, colour), x, y, align in ((below, high, low, "right"), (above, low, high, "left")):
        inward = 10 if align == "left" else -10
        place: dict[str, Any] = {
            "x": x,
            "y": y,
            "x_offset": inward,
            "y_offset": -1.7 * inward,
            "text_align": align,
        }
        style: dict[str, Any] = {"text_font": FONT.value, "text_font_size": "13px", "text_font_style": "bold"}
        text = _plain(f"{_short(name)} is better")
        figure.add_layout(
            Label(text=text, text_baseline="middle", text_color=_readable(colour, dark), **place, **style)
        )
    dots = _dots(figure, "quantiles")
    dots.data_source.data.update({column: points[column].to_numpy() for column in points.columns[2:]})
    tips = [
        ("Against", "@rival"),
        ("On", "@problem"),
        ("Values", "@values"),
        ("Better", "@better"),
        ("Weight", "@weight"),
    ]
    figure.add_tools(HoverTool(renderers=[dots], tooltips=tips, limit=3))
    if len(rivals) > 1:
        _add_legend(figure, dots, points["rival"], dark, "below")
    return figure


def mixing_plot(curves: pd.DataFrame, colours: Mapping[Hashable, str], quantity: str, dark: bool) -> Plot:
    """Each algorithm's mean against the mixing, in a band from its lowest run to its highest."""
    curves = curves.assign(colour=curves["algorithm"].map(colours))
    with _composing:
        layers = []
        for colour, curve in curves.groupby("colour", sort=False):
            band = hv.Area(curve, "mixing", ["lowest", "highest"])
            layers.append(band.opts(fill_color=colour, fill_alpha=0.13, line_alpha=0))
            layers.append(hv.Curve(curve, "mixing", "mean").opts(color=colour, line_width=2))
        layers.append(hv.Scatter(curves, "mixing", ["mean", "colour"]).opts(color="colour", size=6))
        figure = _render(layers, "Accuracy against mixing", dark, padding=(0.03, 0.06))
    figure.xaxis.axis_label, figure.yaxis.axis_label = (
        "Mixing: the share of edges that leave a community",
        quantity,
    )
    dots = _dots(figure, "mixing curves")
    dots.data_source.data["algorithm"] = curves["algorithm"].to_numpy()
    figure.add_tools(HoverTool(renderers=[dots], tooltips=[("", "@algorithm"), (quantity, "@mean{0.000}")]))
    _add_legend(figure, dots, curves["algorithm"], dark, "right")
    return figure


def _points(
    duel: Duel, shown: Dominance, most: int, colours: Mapping[Hashable, str], colour: str | None
) -> pd.DataFrame:
    """Equal points become one, with an area that grows with the quantiles that it stands for."""
    found = duel.dominance
    firsts = np.flatnonzero((np.diff(found.x, prepend=np.nan) != 0) | (np.diff(found.y, prepend=np.nan) != 0))
    firsts = firsts[:: -(-len(firsts) // most)]
    weights, sides = np.add.reduceat(found.weights, firsts), found.sides[firsts]
    return pd.DataFrame(
        {
            "x": shown.x[firsts],
            "y": shown.y[firsts],
            "colour": colour or np.array([MUTED, colours[duel.actor], colours[duel.competitor]])[sides],
            "size": (6 + 16 * np.sqrt(weights)) * (0.6 if colour else 1),
            "rival": str(duel.competitor),
            "problem": str(duel.problem),
            "values": [
                f"{x:.5g} against {y:.5g}" for x, y in zip(found.x[firsts], found.y[firsts], strict=True)
            ],
            "better": np.array(["Tied", str(duel.actor), str(duel.competitor)], object)[sides],
            "weight": [f"{100 * weight:.3g}% of the quantiles" for weight in weights],
        }
    )


def _render(layers: list[Any], name: str, dark: bool, **options: Any) -> Any:
    """A transparent figure in the page's colours."""
    bare = {"default_tools": [], "show_legend": False}
    overlay = hv.Overlay([layer.opts(**bare) for layer in layers])
    figure = hv.render(
        overlay.opts(responsive=True, toolbar=None, show_grid=True, **bare, **options), "bokeh"
    )
    figure.update(name=name, title=None, output_backend="canvas", sizing_mode="stretch_both", min_border=4)
    figure.update(
        background_fill_color=None, border_fill_color=None, outline_line_color=None, min_border_right=14
    )
    for grid in figure.grid:
        grid.update(grid_line_color=ink(dark), grid_line_alpha=0.08)
    for axis in figure.axis:
        axis.ticker.update(desired_num_ticks=5, num_minor_ticks=0)
        axis.formatter.update(power_limit_low=-6)
        axis.update(axis_line_alpha=0, major_tick_line_alpha=0, major_tick_out=0, axis_label_standoff=8)
        axis.update(
            major_label_text_color=MUTED, major_label_text_font=FONT.value, major_label_text_font_size="12px"
        )
        axis.update(
            axis_label_text_color=ink(dark),
            axis_label_text_font=FONT.value,
            axis_label_text_font_style="normal",
        )
    return figure


def _dots(figure: Any, name: str) -> Any:
    """The renderer of the top layer, with its data under a name."""
    figure.renderers[-1].data_source.name = name
    return figure.renderers[-1]


def _add_legend(figure: Any, dots: Any, names: pd.Series, dark: bool, side: str) -> None:
    firsts = np.flatnonzero(~names.duplicated().to_numpy())[:14].tolist()
    items = [
        LegendItem(label=value(_short(names.iloc[row], 24)), renderers=[dots], index=row) for row in firsts
    ]
    legend = Legend(
        items=items, label_text_color=ink(dark), label_text_font=FONT.value, label_text_font_size="12px"
    )
    legend.update(background_fill_alpha=0, border_line_alpha=0, location="top_left", padding=0, margin=4)
    legend.update(glyph_width=14, glyph_height=14, label_height=14, spacing=3)
    legend.stylesheets = [".bk-label { font-size: 12px !important; }"]  # The theme would enlarge it.
    figure.add_layout(legend.clone(ncols=3) if side == "below" else legend, side)


def _short(name: object, longest: int = _LONGEST_NAME) -> str:
    text = " ".join(str(name).split())
    return text if len(text) <= longest else text[: longest - 1] + "…"


def _plain(text: str) -> str:
    """Bokeh would typeset what stands between $$ and $$, or after a backslash and a bracket, as TeX."""
    return text.replace("$", "$\u200b").replace("\\", "\\\u200b")


def _readable(colour: str, dark: bool) -> str:
    """A colour for text: a third of the way to the ink."""
    channels = zip(bytes.fromhex(colour[1:]), bytes.fromhex(ink(dark)[1:]), strict=True)
    return "#" + bytes((2 * own + other) // 3 for own, other in channels).hex()
