"""The map with one bubble for each community."""

from collections.abc import Sequence

import numpy as np

from paretoscope.communities.bubbles import BubbleMap
from paretoscope.drawing.colours import Colouring
from paretoscope.drawing.elements import Key, Plot, overlay
from paretoscope.drawing.frame import Columns, Frame, Size, segments, xy
from paretoscope.drawing.lettering import text_width
from paretoscope.drawing.network import with_key


def community_map_plot(
    bubbles: BubbleMap,
    colours: Sequence[str],
    names: Sequence[str] = (),
    focus: int | None = None,
    frame: Frame | None = None,
    colouring: Colouring | None = None,
    title: str = "",
    key: Key = (),
) -> Plot:
    """`names` are written after the numbers, and all but the community in `focus` fade.

    `colouring` tells which communities are unsupported, if the `colours` are its own.
    """
    frame = frame or map_frame(bubbles, (576, 480))
    words = {"bubble names": bubble_names(bubbles, names, frame, colouring)}
    return overlay(map_layers(bubbles, colours, focus) | words, frame, with_key(title, colouring), key=key)


def map_frame(bubbles: BubbleMap, size: Size) -> Frame:
    centres, radii = bubbles.centres, bubbles.radii[:, None]
    return Frame.at_equal_aspect(np.concatenate([centres - radii, centres + radii]), size)


def map_layers(bubbles: BubbleMap, colours: Sequence[str], focus: int | None) -> dict[str, Columns]:
    count, (one, other, edges) = len(bubbles.radii), bubbles.links.T
    alphas = np.ones(count) if focus is None else np.where(np.arange(count) == focus, 1, 0.3)
    discs = xy(bubbles.centres, radius=bubbles.radii, colour=list(colours[:count]), alpha=alphas)
    usual = (0.4 if len(edges) < 100 else 0.2) / (1 if focus is None else 2.5)
    links = segments(
        bubbles.centres[one],
        bubbles.centres[other],
        width=np.maximum(edges / edges.max(initial=1) * np.clip(40 / np.sqrt(count), 1, 10), 0.8),
        alpha=np.where((one == focus) | (other == focus), 0.85, usual),
    )
    # Plain discs hide the links behind faded bubbles.
    return {"links": links, "backing": discs, "bubbles": discs}


def bubble_names(
    bubbles: BubbleMap, names: Sequence[str], frame: Frame, colouring: Colouring | None
) -> Columns:
    """Numbers and names, as far as the bubbles have room for them at this zoom."""
    room = bubbles.radii * frame.scale[0]
    digits = np.log10(np.arange(len(room)) + 0.5).astype(int) + 1
    shown = np.flatnonzero(room > 5 + 3.5 * digits)
    written = str if colouring is None else colouring.number
    texts = [
        f"{written(number)} · {name}"
        if names and (name := names[number]) and text_width(name) / 2 + 16 < room[number]
        else written(number)
        for number in shown.tolist()
    ]
    return xy(bubbles.centres[shown], text=texts)
