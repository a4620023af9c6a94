"""The levels of a network, and how stable each is."""

from collections.abc import Sequence

import numpy as np

from paretoscope.arrays import Floats
from paretoscope.choosing.levels import Level
from paretoscope.drawing.elements import Plot, overlay
from paretoscope.drawing.frame import Columns, Frame, Layers, Size, segments, xy
from paretoscope.drawing.styles import MARKS
from paretoscope.result import Result
from paretoscope.search.solution import Solution
from paretoscope.text import counted

UNMEASURED = "This run was saved before stability was measured."


def named_levels(levels: Sequence[Level]) -> dict[str, Level]:
    """Numbered from the coarsest. A lone level needs no name but that of the recommended pick."""
    return {f"Level {number}": level for number, level in enumerate(levels, 1) if len(levels) > 1}


def level_marks(levels: Sequence[Level], points: Floats, starred: Solution | None) -> dict[str, Columns]:
    """A numbered disc at each level's point, except where the recommended pick has its star."""
    rows = [row for row, level in enumerate(levels) if starred is None or level.id != starred.id]
    ids = np.array([levels[row].id for row in rows], float)
    return {
        "levels": xy(points[rows], id=ids, note=[_describe(levels, row) for row in rows]),
        "level numbers": xy(points[rows], text=[str(row + 1) for row in rows]),
    }


def levels_plot(result: Result, selected: Solution | None = None) -> Plot:
    """Stability against the number of communities."""
    layers = stability_layers(result, selected)
    title = "" if is_measured(result.levels) else UNMEASURED
    return overlay(
        layers, stability_frame(result.levels, (460, 240)), title, ticks=count_ticks(result.levels)
    )


def stability_layers(result: Result, selected: Solution | None) -> Layers:
    levels, best = result.levels, result.recommendation.solution
    points, place = stability_points(levels), [each.id for each in levels].index(best.id)
    ringed = [selected is not None and each.id == selected.id for each in levels]
    return {
        "stems": segments(points * (1, 0), points),
        **level_marks(levels, points, best),
        MARKS["recommended"]: xy(points[place], note=[f"Recommended. {_describe(levels, place)}"]),
        "selected": xy(points[ringed]),
    }


def stability_points(levels: Sequence[Level]) -> Floats:
    """Levels differ by factors, so counts are on a logarithmic scale. One that was never tested lies at 0."""
    return np.nan_to_num([(np.log(level.n_communities), level.stability) for level in levels])


def stability_frame(levels: Sequence[Level], size: Size, rim: float = 20) -> Frame:
    """With `rim` pixels around the levels, for the ring of the selected one."""
    low, high = stability_points(levels)[[0, -1], 0]
    middle, spans = np.array([(low + high) / 2, 0.5]), np.array([max(high - low, 1), 1])
    reach = spans / 2 * size / np.maximum(np.array(size) - 2 * rim, rim)
    return Frame(middle - reach, middle + reach, size, ("Communities", "Stability under resampling"))


def count_ticks(levels: Sequence[Level]) -> dict[float, str]:
    places = stability_points(levels)[:, 0].round(6).tolist()
    return {place: f"{level.n_communities:,}" for place, level in zip(places, levels, strict=True)}


def is_measured(levels: Sequence[Level]) -> bool:
    return not np.isnan(levels[0].stability)


def _describe(levels: Sequence[Level], place: int) -> str:
    level = levels[place]
    stability = f", stability {level.stability:.2f}" if is_measured(levels) else ""
    return f"Level {place + 1}: {counted(level.n_communities, 'community', 'communities')}{stability}"
