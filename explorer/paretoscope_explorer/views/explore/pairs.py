"""Choosing the pair of objectives: the heatmap, its menus and the scatter behind a cell."""

import math

from panel.viewable import Viewable, Viewer

from paretoscope.objectives.table import OBJECTIVES
from paretoscope.search.correlation import relation
from paretoscope_explorer.components.html import macros
from paretoscope_explorer.plots.front import first_two
from paretoscope_explorer.plots.samples import SamplesPlot
from paretoscope_explorer.state import State, Tab
from paretoscope_explorer.views.base import HtmlView, Section

MEANINGS = {
    "negative": "Over random partitions they pull against each other.",
    "independent": "Over random partitions they are barely related.",
    "positive": "Over random partitions they tend to agree.",
    "undefined": "One of them is constant on this network.",
}
MOST_SUGGESTIONS = 4


class _PairView(HtmlView):
    watches, tab = ("correlations", "settings"), Tab.EXPLORE

    def on_pair(self, x: str, y: str) -> None:
        self.state.change(objectives=[x, y])

    @property
    def keys(self) -> list[str]:
        return [objective.key for objective in first_two(self.state.playback.settings.objectives)]


class Heatmap(_PairView):
    def render(self) -> str:
        study, count = self.state.workspace.correlations, len(OBJECTIVES)
        rows = [[None] * count] * count if study is None else study.matrix.to_numpy().tolist()
        cells = [[_describe(r) for r in row] for row in rows]
        return macros("explore_pairs").heatmap(list(OBJECTIVES.values()), cells, self.keys)


class AxisMenus(_PairView):
    """A menu changes its own axis only, so arrow keys skip the objectives that are in use."""

    def on_axis(self, axis: int, key: str) -> None:
        objectives = list(self.state.playback.settings.objectives)
        if axis in (0, 1) and key in OBJECTIVES and OBJECTIVES[key] not in objectives:
            objectives[axis : axis + 1] = [OBJECTIVES[key]]
            self.state.change(objectives=objectives)

    def on_swap(self) -> None:
        objectives = self.state.playback.settings.objectives
        self.state.change(objectives=[*objectives[1::-1], *objectives[2:]])

    def render(self) -> str:
        used = self.state.playback.settings.objectives
        options = {each.key: f"{each.code} {each.name or each.key}" for each in (*OBJECTIVES.values(), *used)}
        return macros("explore_pairs").menus(options, self.keys, [each.key for each in used])


class Relation(_PairView):
    def render(self) -> str:
        study, (x, y) = self.state.workspace.correlations, self.keys
        r = float(study.matrix[x][y]) if study and x in OBJECTIVES and y in OBJECTIVES else None
        return macros("explore_pairs").relation(_describe(r))


class Suggestions(_PairView):
    def render(self) -> str:
        study = self.state.workspace.correlations
        pairs = [] if study is None else study.negative_pairs()[:MOST_SUGGESTIONS]
        named = [(OBJECTIVES[x], OBJECTIVES[y]) for x, y in pairs]
        return macros("explore_pairs").suggestions(named, sorted(self.keys), study)


class Samples(Section, Viewer):
    watches, tab = _PairView.watches, Tab.EXPLORE

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._plot = SamplesPlot("Random partitions")

    def __panel__(self) -> Viewable:
        return self._plot.pane

    def redraw(self) -> None:
        study, pair = self.state.workspace.correlations, first_two(self.state.playback.settings.objectives)
        self._plot.show(None if study is None else study.samples, pair)


def _describe(r: float | None) -> tuple[str, str, str, int]:
    """The value in print, the relation, its meaning, and the strength of the cell's colour in per cent."""
    if r is None:
        return "", "", "", 0
    kind = relation(r)
    if math.isnan(r):
        return "", kind, MEANINGS[kind], 0
    return f"{r:z.2f}".replace("-", "−"), kind, MEANINGS[kind], round(100 * r)
