"""How the objectives relate: the heatmap, and the scatter behind one of its cells."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from paretoscope.drawing.elements import Plot, overlay
from paretoscope.drawing.frame import USUAL_SIZE, Frame, Size, boxes, from_rows, xy
from paretoscope.drawing.styles import correlation_colour, ink_on
from paretoscope.objectives.table import OBJECTIVES, Objective, signs
from paretoscope.text import counted

_CELL_PIXELS = 36
_NAME_CELLS, _KEY_CELLS = 5.2, 2.2
"""The room on the left and on the right."""


def heatmap_plot(matrix: pd.DataFrame) -> Plot:
    """Row i and column j lie at (j, -i)."""
    objectives, count = [OBJECTIVES[key] for key in matrix], len(matrix)
    values, places = matrix.to_numpy().ravel(), np.arange(count)
    cells = np.column_stack([np.tile(places, count), -np.repeat(places, count)])
    colours = [correlation_colour(r) for r in values]
    steps, ticks = np.linspace(-1, 1, 41), np.linspace(-1, 1, 5)
    bar = np.column_stack([np.full(len(steps), count + 0.2), (steps - 1) * (count - 1) / 2])
    half_step = (0.2, (count - 1) / 80)
    names: list[tuple[float, float, str, str]] = [
        (-0.7, -row, f"{each.name} ({each.code})", "right") for row, each in enumerate(objectives)
    ]
    names += [(column, 0.15 - count, each.code, "center") for column, each in enumerate(objectives)]
    names += [(count + 0.55, (r - 1) * (count - 1) / 2, _in_print(r, 1), "left") for r in ticks]
    names += [((count - 1) / 2, 1, "Pearson's r, with every objective turned to “lower is better”", "center")]
    if np.isnan(values).any():
        names.append(((count - 1) / 2, -0.45 - count, "–  undefined: the objective is constant", "center"))
    start, end = np.array([-_NAME_CELLS, -0.7 - count]), np.array([count - 1 + _KEY_CELLS + 0.5, 1.3])
    width, height = ((end - start) * _CELL_PIXELS).round().astype(int).tolist()
    layers = {
        "cells": boxes(cells - 0.5, cells + 0.5, colour=colours, r=values),
        "values": xy(cells, text=[_in_print(r, 2) for r in values], colour=list(map(ink_on, colours))),
        "colour bar": boxes(bar - half_step, bar + half_step, colour=list(map(correlation_colour, steps))),
        "names": from_rows(("x", "y", "text", "align"), names),
    }
    return overlay(layers, Frame(start, end, (width, height)))


def scatter_plot(
    samples: pd.DataFrame, pair: Sequence[Objective], r: float | None = None, size: Size = USUAL_SIZE
) -> Plot:
    """Two objectives over random partitions."""
    points = samples[[objective.key for objective in pair]].to_numpy()
    title = counted(len(points), "random partition")
    if r is not None:
        value = f"= {_in_print(r, 2)} with both turned to “lower is better”"
        title += f"; r {'is undefined' if np.isnan(r) else value}"
    frame = replace(scatter_frame(points, pair), size=size)
    return overlay({"samples": xy(points)}, frame, title)


def scatter_frame(points: np.ndarray, pair: Sequence[Objective]) -> Frame:
    """Worse is right and up, so that the slope has the sign of r."""
    frame = Frame.around(points * signs(pair), (pair[0].axis_label, pair[1].axis_label), 0.06)
    return replace(frame, start=frame.start * signs(pair), end=frame.end * signs(pair))


def _in_print(r: float, decimals: int) -> str:
    return "–" if np.isnan(r) else f"{r:z.{decimals}f}".replace("-", "−")
