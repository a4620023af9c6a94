"""Choosing the pair of objectives: the heatmap, its menus and the scatter behind a cell."""

import math

from panel.viewable import Viewable

from paretoscope.objectives.table import OBJECTIVES, Objective
from paretoscope.search.correlation import relation
from paretoscope_explorer.components.html import Html, macros
from paretoscope_explorer.plots.front import first_two
from paretoscope_explorer.plots.samples import SamplesPlot
from paretoscope_explorer.state import State

MEANINGS = {
    "negative": "They pull against each other.",
    "independent": "Over random partitions they are barely related.",
    "positive": "Over random partitions they tend to agree.",
    "undefined": "One of them is constant on this network.",
}
MOST_SUGGESTIONS = 4


def heatmap(state: State) -> Html:
    def redraw() -> None:
        rows = None if state.correlations is None else state.correlations.matrix.to_numpy().tolist()
        cells = [[_describe(r) for r in row] for row in rows or [[None] * len(OBJECTIVES)] * len(OBJECTIVES)]
        view.show(macros("explore_pairs").heatmap(list(OBJECTIVES.values()), cells, _keys(state)))

    view = Html("", lambda pair: state.change(objectives=pair))
    state.on(redraw, "correlations", "settings", tab="Explore")
    return view


def menus(state: State) -> Html:
    def choose(action: str) -> None:
        axis, _, key = action.partition(":")
        pair = _keys(state)
        if key == pair[axis == "x"]:  # The other axis has it, so they swap.
            pair.reverse()
        pair[axis == "y"] = key
        state.change(objectives=pair)

    def redraw() -> None:
        options = {key: f"{each.code} {each.name}" for key, each in OBJECTIVES.items()}
        view.show(macros("explore_pairs").menus(options, _keys(state)))

    view = Html("", choose)
    state.on(redraw, "settings", tab="Explore")
    return view


def relation_note(state: State) -> Html:
    def redraw() -> None:
        x, y = _keys(state)
        known = state.correlations is not None and x in OBJECTIVES and y in OBJECTIVES
        r = float(state.correlations.matrix[x][y]) if state.correlations and known else None
        view.show(macros("explore_pairs").relation(_describe(r)))

    view = Html()
    state.on(redraw, "correlations", "settings", tab="Explore")
    return view


def samples(state: State) -> Viewable:
    plot = SamplesPlot("Random partitions")

    def redraw() -> None:
        plot.show(None if state.correlations is None else state.correlations.samples, _pair(state))

    state.on(redraw, "correlations", "settings", tab="Explore")
    return plot.pane


def suggestions(state: State) -> Html:
    def redraw() -> None:
        study = state.correlations
        pairs = [] if study is None else study.negative_pairs()[:MOST_SUGGESTIONS]
        named = [(OBJECTIVES[x], OBJECTIVES[y]) for x, y in pairs]
        view.show(macros("explore_pairs").suggestions(named, sorted(_keys(state)), study))

    view = Html("", lambda pair: state.change(objectives=pair))
    state.on(redraw, "correlations", "settings", tab="Explore")
    return view


def _pair(state: State) -> tuple[Objective, Objective]:
    return first_two(state.settings.objectives)


def _keys(state: State) -> list[str]:
    return [objective.key for objective in _pair(state)]


def _describe(r: float | None) -> tuple[str, str, str, int]:
    """The value in print, the relation, its meaning, and the strength of the cell's colour in per cent."""
    if r is None:
        return "", "", "", 0
    kind = relation(r)
    if math.isnan(r):
        return "", kind, MEANINGS[kind], 0
    return f"{r:z.2f}".replace("-", "−"), kind, MEANINGS[kind], round(100 * r)
