"""The alluvial diagram, whose ribbons have the colours of one column, the anchor."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from paretoscope.arrays import Floats, Integers
from paretoscope.communities.alluvial import POOLED, Alluvial
from paretoscope.drawing.colours import NO_COMMUNITY, Colouring
from paretoscope.drawing.elements import Plot, overlay
from paretoscope.drawing.frame import Columns, Frame, Size, boxes, from_rows, xy
from paretoscope.drawing.styles import MUTED
from paretoscope.text import counted, shortened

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


def alluvial_plot(
    diagram: Alluvial,
    columns: Sequence[Column],
    anchor: int,
    colouring: Colouring,
    focus: int | None = None,
    size: Size = (720, 320),
) -> Plot:
    frame = alluvial_frame(columns, size)
    layers = alluvial_layers(diagram, columns, anchor, colouring, focus)
    return overlay(layers | alluvial_words(diagram, columns, anchor, frame), frame)


def half_block(columns: Sequence[Column]) -> float:
    return 0.006 * (len(columns) - 1)


def alluvial_layers(
    diagram: Alluvial, columns: Sequence[Column], anchor: int, colouring: Colouring, focus: int | None = None
) -> dict[str, Columns]:
    colours = np.array([*colouring.of_communities, NO_COMMUNITY, NO_COMMUNITY], object)
    ribbons, blocks, half = diagram.ribbons, diagram.blocks, half_block(columns)
    xs, ys = diagram.outlines(half)
    anchored = blocks["column"] == anchor
    return {
        "ribbons": {
            "xs": xs.round(4).tolist(),
            "ys": (-ys).round(4).tolist(),
            "colour": colours[ribbons["followed"]].tolist(),
            "alpha": ribbon_alphas(diagram, focus),
            "note": [
                f"{counted(row.nodes, 'node')}: {columns[row.column].name(row.left)} → "
                f"{columns[row.column + 1].name(row.right)}"
                for row in ribbons.itertuples()
            ],
        },
        "blocks": boxes(
            np.column_stack([blocks["column"] - half, -blocks["top"]]),
            np.column_stack([blocks["column"] + half, -blocks["top"] - blocks["height"]]),
            colour=np.where(anchored, colours[blocks["label"].where(anchored, -1)], MUTED).tolist(),
            alpha=np.where(~anchored & (blocks["label"] == POOLED), 0.3, 1),
            note=[
                f"{columns[row.column].name(row.label)}: {counted(row.size, 'node')}"
                + (f", {row.nodes:,} shown" if row.nodes < row.size else "")
                for row in blocks.itertuples()
            ],
        ),
    }


def ribbon_alphas(diagram: Alluvial, focus: int | None) -> Floats:
    own = diagram.ribbons["followed"].to_numpy() == focus
    return np.where(own, 0.9, 0.16 if own.any() else 0.6)


def alluvial_frame(columns: Sequence[Column], size: Size) -> Frame:
    """Leaves room at the sides for headings and names, whose size in pixels is fixed."""
    left, right = (
        max(
            4.2 * len(_cut(each.title)),
            3.4 * len(_cut(each.subtitle)),
            6.2 * len(_cut(max(each.names or [""], key=len))) + 10,
        )
        for each in (columns[0], columns[-1])
    )
    last = len(columns) - 1
    unit = last / max(size[0] - left - right, 50)
    return Frame(np.array([-left * unit, -1.005]), np.array([last + right * unit, _HEADINGS]), size)


def alluvial_words(
    diagram: Alluvial, columns: Sequence[Column], anchor: int, frame: Frame
) -> dict[str, Columns]:
    """Headings, and names for the outer columns' blocks, largest first, as far as they do not collide."""
    line = 12 / frame.scale[1]
    names: list[tuple[float, float, str, str]] = []
    for place, side, align in ((0, -1, "right"), (len(columns) - 1, 1, "left")):
        if len(columns) > 2 and place != anchor:
            continue
        blocks = diagram.blocks[diagram.blocks["column"] == place].sort_values("nodes", ascending=False)
        x = place + side * 1.8 * half_block(columns)
        for row in blocks.itertuples():
            y = -row.top - row.height / 2
            if all(x != name[0] or abs(y - name[1]) > line for name in names):
                names.append((x, y, _cut(columns[place].short_name(row.label)), align))

    def headings(places: list[int], texts: list[str], lines_up: float) -> Columns:
        points = np.array([(place, _HEADINGS / 2 + lines_up * line) for place in places])
        return xy(points, text=[_cut(texts[place]) for place in places])

    places, titles = list(range(len(columns))), [column.title for column in columns]
    return {
        "titles": headings([place for place in places if place != anchor], titles, 0.6),
        "anchor title": headings([anchor], titles, 0.6),
        "subtitles": headings(places, [column.subtitle for column in columns], -0.6),
        "names": from_rows(("x", "y", "text", "align"), names),
    }


def _cut(text: str) -> str:
    return shortened(text, _MOST_LETTERS)
