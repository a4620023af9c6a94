"""The alluvial diagram."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from bokeh.events import Tap
from bokeh.models import HoverTool, Quad, Text
from bokeh.models.glyphs import Patches

from paretoscope.arrays import Integers
from paretoscope.communities.alluvial import POOLED, Alluvial
from paretoscope.drawing.colours import NO_COMMUNITY, Colouring
from paretoscope.text import counted
from paretoscope_explorer.plots import base
from paretoscope_explorer.plots.base import ACCENT, FONT, MUTED, clear, empty_source

_HEADINGS = 0.17
"""The room above the diagram, as a share of its height."""
_MOST_LETTERS = 18


class Column(NamedTuple):
    """One labelling, with the words for it. Without `names`, its groups are numbered communities."""

    labels: Integers
    title: str
    subtitle: str
    names: Sequence[str] | None = None

    def short_name(self, label: int) -> str:
        if label < 0:
            return "several small ones" if label == POOLED else "no value"
        return str(label) if self.names is None else self.names[label]

    def name(self, label: int) -> str:
        return f"Community {label}" if self.names is None and label >= 0 else self.short_name(label)


class AlluvialPlot:
    """Ribbons in the colours of one column. A click reports a column, and the label hit in it, if any."""

    def __init__(self, name: str, on_pick: Callable[[int, int | None], object]) -> None:
        self.figure = plot = base.blank_plot(name=name)
        self._on_pick = on_pick
        self._diagram: Alluvial | None = None
        self._columns: Sequence[Column] = ()
        self._anchor = 0
        self._margin = 0.0
        self._ribbons = empty_source("xs", "ys", "colour", "alpha", "note", name=f"{name}: ribbons")
        self._blocks = empty_source(
            "left", "right", "top", "bottom", "colour", "note", name=f"{name}: blocks"
        )
        self._words = empty_source("x", "y", "text", "anchor", "colour", "style", name=f"{name}: words")
        self._names = empty_source("x", "y", "text", "anchor")
        ribbons = Patches(xs="xs", ys="ys", fill_color="colour", fill_alpha="alpha", line_color=None)
        blocks = Quad(
            left="left", right="right", top="top", bottom="bottom", fill_color="colour", line_color=None
        )
        hoverable: list[Any] = [plot.add_glyph(self._ribbons, ribbons), plot.add_glyph(self._blocks, blocks)]
        text: dict[str, Any] = {"x": "x", "y": "y", "text": "text", "anchor": "anchor", "text_font": FONT}
        style: Any = {"field": "style"}
        plot.add_glyph(
            self._words, Text(**text, text_color="colour", text_font_size="12px", text_font_style=style)
        )
        self._name_text = Text(**text, text_font_size="11px")
        plot.add_glyph(self._names, self._name_text)
        plot.add_tools(HoverTool(renderers=hoverable, tooltips="@note", limit=1, point_policy="follow_mouse"))
        plot.on_event(Tap, self._tapped)
        for side in ("inner_width", "inner_height"):
            plot.on_change(side, lambda attr, old, new: self._fit())
        self.pane = base.pane(plot)

    def clear(self) -> None:
        self._diagram = None
        for source in (self._ribbons, self._blocks, self._words, self._names):
            clear(source)

    def show(
        self, diagram: Alluvial, columns: Sequence[Column], anchor: int, colouring: Colouring, dark: bool
    ) -> None:
        self._diagram, self._anchor, self._columns = diagram, anchor, columns
        self._margin = margin = 0.006 * (len(columns) - 1)
        base.set_range(self.figure.y_range, -1.005, _HEADINGS)
        colours = np.array([*colouring.of_communities, NO_COMMUNITY, NO_COMMUNITY], object)
        ribbons, blocks = diagram.ribbons, diagram.blocks
        xs, ys = diagram.outlines(margin)
        self._ribbons.data = {
            "xs": xs.round(4).tolist(),
            "ys": (-ys).round(4).tolist(),
            "colour": colours[ribbons["followed"]].tolist(),
            "alpha": np.full(len(ribbons), 0.6),
            "note": [
                f"{counted(row.nodes, 'node')}: {columns[row.column].name(row.left)} → "
                f"{columns[row.column + 1].name(row.right)}"
                for row in ribbons.itertuples()
            ],
        }
        self._blocks.data = {
            "left": blocks["column"].to_numpy() - margin,
            "right": blocks["column"].to_numpy() + margin,
            "top": -blocks["top"].to_numpy(),
            "bottom": -(blocks["top"] + blocks["height"]).to_numpy(),
            "colour": [
                colours[row.label] if row.column == anchor else MUTED + "50" * (row.label == POOLED)
                for row in blocks.itertuples()
            ],
            "note": [
                f"{columns[row.column].name(row.label)}: {counted(row.size, 'node')}"
                + (f", {row.nodes:,} shown" if row.nodes < row.size else "")
                for row in blocks.itertuples()
            ],
        }
        self._words.data = {
            "x": [*range(len(columns))] * 2,
            "y": [_HEADINGS / 2] * 2 * len(columns),
            "text": [_cut(column.title) for column in columns]
            + [_cut(column.subtitle) for column in columns],
            "anchor": ["bottom_center"] * len(columns) + ["top_center"] * len(columns),
            "colour": [ACCENT if place == anchor else base.ink(dark) for place in range(len(columns))]
            + [MUTED] * len(columns),
            "style": ["bold"] * len(columns) + ["normal"] * len(columns),
        }
        self._name_text.text_color = base.ink(dark)
        self._fit()

    def highlight(self, community: int | None) -> None:
        if self._diagram is not None:
            own = self._diagram.ribbons["followed"].to_numpy() == community
            self._ribbons.data["alpha"] = np.where(own, 0.9, 0.16 if own.any() else 0.6)

    def _fit(self) -> None:
        """Leave room at the sides for headings and names, whose size in pixels is fixed."""
        if self._diagram is None:
            return
        sides = [
            max(
                3.5 * len(_cut(each.title)),
                3.2 * len(_cut(each.subtitle)),
                6.2 * len(_cut(max(each.names or [""], key=len))) + 10,
            )
            for each in (self._columns[0], self._columns[-1])
        ]
        last = len(self._columns) - 1
        unit = last / max(base.inner_size(self.figure)[0] - sum(sides), 50)
        base.set_range(self.figure.x_range, -sides[0] * unit, last + sides[1] * unit)
        self._name_ends(self._diagram, self._columns)

    def _name_ends(self, diagram: Alluvial, columns: Sequence[Column]) -> None:
        """Name the blocks of the outer columns, the largest first, as far as the names do not collide."""
        line = 12 * (1 + _HEADINGS) / base.inner_size(self.figure)[1]
        names: list[tuple[float, float, str, str]] = []
        for place, side, anchor in ((0, -1, "center_right"), (len(columns) - 1, 1, "center_left")):
            if len(columns) > 2 and place != self._anchor:
                continue
            blocks = diagram.blocks[diagram.blocks["column"] == place].sort_values("nodes", ascending=False)
            x = place + side * 1.8 * self._margin
            for row in blocks.itertuples():
                y = -row.top - row.height / 2
                if all(x != name[0] or abs(y - name[1]) > line for name in names):
                    names.append((x, y, _cut(columns[place].short_name(row.label)), anchor))
        self._names.data = {
            key: [name[at] for name in names] for at, key in enumerate(("x", "y", "text", "anchor"))
        }

    def _tapped(self, event: Any) -> None:
        if self._diagram is None:
            return
        column = int(np.clip(round(event.x), 0, len(self._columns) - 1))
        if event.y > 0 or abs(event.x - column) < 1.5 * self._margin:
            self._on_pick(column, self._diagram.block_at(column, -event.y))
        else:
            self._on_pick(self._anchor, self._diagram.followed_at(event.x, -event.y, self._margin))


def _cut(text: str) -> str:
    return text if len(text) <= _MOST_LETTERS else text[: _MOST_LETTERS - 1] + "…"
