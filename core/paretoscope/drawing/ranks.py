"""A population by rank, with what one member dominates and the box behind its crowding distance."""

import numpy as np

from paretoscope.drawing.elements import Plot, overlay
from paretoscope.drawing.frame import Columns, Frame, boxes, polylines, xy
from paretoscope.drawing.styles import ACCENT, MAX_MIN, MUTED, RECOMMENDED
from paretoscope.teaching.standing import Standings


def ranks_plot(standings: Standings, place: int, frame: Frame) -> Plot:
    """Each point bears its rank, counted from 1 as in the papers."""
    return overlay(ranks_layers(standings, place, frame), frame)


def ranks_layers(standings: Standings, place: int, frame: Frame) -> dict[str, Columns]:
    values, ranks, (x, y) = standings.values, standings.ranks, standings.values[place]
    colours = [ACCENT] + [MUTED] * ranks.max()
    # The best corner of the frame, and the worst.
    at_start = np.array([standings.direction > 0, standings.direction < 0])
    corners, sides = np.where(at_start, frame.start, frame.end), [RECOMMENDED, MAX_MIN]
    neighbours = standings.neighbours(place)
    box = np.empty((2, 0, 2)) if neighbours is None else neighbours[:, None]
    return {
        "regions": polylines([np.array([(x, y), (a, y), (a, b), (x, b)]) for a, b in corners], colour=sides),
        "captions": xy(
            corners + np.where(at_start, 1, -1) * (8, 15) / frame.scale,
            text=["These dominate it", "It dominates these"],
            colour=sides,
            align=np.where(at_start[:, 0], "left", "right").tolist(),
        ),
        "box": boxes(*box),
        "rank lines": polylines([values[ranks == rank] for rank in range(len(colours))], colour=colours),
        "members": xy(values, colour=[colours[rank] for rank in ranks]),
        "ranks": xy(values, text=[str(rank + 1) for rank in ranks]),
        "selected": xy(values[place]),
    }
