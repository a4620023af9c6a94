"""The front, and what stands around it."""

from collections.abc import Sequence

import numpy as np
from panel.viewable import Viewable

from paretoscope.arrays import Floats
from paretoscope.drawing.styles import MARKS, PIN_COLOURS
from paretoscope.objectives.table import signs
from paretoscope.search.pareto import dominates
from paretoscope.search.solution import Snapshot, Solution, values_of
from paretoscope.settings import PRESETS
from paretoscope_explorer.components.html import Html, macros
from paretoscope_explorer.plots.front import FrontPlot
from paretoscope_explorer.plots.hypervolume import HypervolumePlot
from paretoscope_explorer.state import Pin, State

GLIDE_SHARE = 0.8
"""Of a generation's time on screen, points spend this much in moving."""


def front_view(state: State, name: str, tab: str) -> FrontPlot:
    """A front plot that follows the state."""
    plot = FrontPlot(name, state.select)
    framed: Snapshot | None = None
    seen = -1

    def frame_axes() -> None:
        nonlocal framed, seen
        if not state.history:
            return
        if state.history[0] is not framed:
            seen = -1
        rows = [values_of(state.history[0].front), *state.null_fronts]
        rows += [values_of(each.front) for each in state.history if each.generation > seen]
        rows += [values_of(each) for each in (*state.overlays, list(_marks(state).values())) if each]
        # The axes settle once, on whatever is known when the first generation is still on screen.
        fresh = seen < 0 or (state.snapshot is state.history[0] and state.playing)
        if fresh:
            rows += [values_of(each.front) for each in state.history] + [
                values_of(state.history[0].population)
            ]
        plot.set_axes(state.settings.objectives, np.concatenate(rows), fresh)
        framed, seen = state.history[0], state.history[-1].generation

    def draw_generation() -> None:
        slow = state.frame_seconds >= 0.15
        seconds = GLIDE_SHARE * state.frame_seconds if state.playing else 0.2
        plot.show_generation(state.snapshot, state.max_min, seconds if slow else 0)
        plot.show_marks(_marks(state), named=not state.playing)

    def draw_ring() -> None:
        plot.show_selected(state.selected, state.dark)

    def follow_selection() -> None:
        # Under the pointer, this plot is slow to paint, and a click should recolour the network first.
        if state.animating:
            draw_ring()
        else:
            state.on_next_frame(draw_ring)

    state.on(frame_axes, "history", "null_fronts", "references", "overlays", "result", tab=tab)
    state.on(draw_generation, "snapshot", "max_min", "references", "result", "playing", tab=tab)
    state.on(
        lambda: plot.show_backdrop(state.null_fronts, state.overlays), "null_fronts", "overlays", tab=tab
    )
    state.on(follow_selection, "selected", "dark", tab=tab)
    return plot


def pick_chips(state: State, plot: FrontPlot) -> Html:
    def act(action: str) -> None:
        if action == "pin":
            state.pin()
        elif action == "fit":
            state.on_next_frame(plot.reset_zoom)
        elif action == "recommended" and state.result is not None:
            state.go_to(state.history[-1].generation)
            state.select(state.picks[action])
        elif action in _marks(state):
            state.select(_marks(state)[action])

    def redraw() -> None:
        marks = _marks(state)
        ready = marks.keys() | ({"recommended"} if state.result else set())
        chosen = {key for key, each in marks.items() if state.selected and each.id == state.selected.id}
        view.show(macros("explore_front").picks(MARKS, ready, set() if state.animating else chosen))

    view = Html("", act)
    state.on(redraw, "selected", "references", "result", "snapshot", "playing", tab="Explore")
    return view


def hypervolume(state: State) -> Viewable:
    plot = HypervolumePlot("Hypervolume by generation")
    state.on(lambda: plot.show_history(state.history), "history", tab="Explore")
    state.on(lambda: plot.show_generation(state.snapshot), "snapshot", tab="Explore")
    return plot.pane


def notes(state: State) -> Html:
    """The legend, why Max-Min chose as it did, and which reference algorithms beat the front."""

    def redraw() -> None:
        won, beaten = None, {}
        front = () if state.snapshot is None else state.snapshot.front
        if state.max_min is not None and state.max_min.solution in front and not state.playing:
            won = round(state.max_min.wins[front.index(state.max_min.solution)] * len(state.null_fronts))
        if front and not state.playing:
            direction = signs(state.settings.objectives)
            beaten = {name: _dominated(each, front, direction) for name, each in state.references.items()}
        pins = [(colour, *_describe(pin)) for colour, pin in zip(PIN_COLOURS, state.pins, strict=False)]
        distance = None if state.max_min is None or won is None else state.max_min.distance
        view.show(
            macros("explore_front").notes(len(state.null_fronts), distance, won, beaten, len(front), pins)
        )

    view = Html("", lambda place: state.unpin(int(place)))
    state.on(redraw, "max_min", "references", "pins", "playing", "snapshot", tab="Explore")
    return view


def _describe(pin: Pin) -> tuple[str, str]:
    """A short name, and the rest."""
    pair = "+".join(objective.code or objective.key for objective in pin.settings.objectives)
    name = f"{pair}, {'paper, ' * (pin.settings.preset == 'paper')}seed {pin.settings.seed}"
    return name, f"{PRESETS[pin.settings.preset]}, generation {pin.generation}"


def _marks(state: State) -> dict[str, Solution]:
    return state.picks | state.references if state.snapshot else {}


def _dominated(rival: Solution, front: Sequence[Solution], direction: Floats) -> int:
    return int(dominates(rival.values * direction, values_of(front) * direction).sum())
