"""Taking results away: everything in `EXPORTS`, and every plot of the tab that is showing."""

from collections.abc import Callable
from functools import partial

import panel as pn
from panel.viewable import Viewable

from paretoscope.writing.exports import EXPORTS, IMAGE_SUFFIXES
from paretoscope.writing.names import file_stem
from paretoscope.writing.view import View
from paretoscope_explorer.components.html import Html, macros
from paretoscope_explorer.components.transfers import Downloads
from paretoscope_explorer.plots.on_screen import Printable, plots_on_screen
from paretoscope_explorer.runtime.jobs import LARGE, once
from paretoscope_explorer.state import TABS, State

_FILES = {key: export for key, export in EXPORTS.items() if not key.endswith("-plot")}
_PLOTS = {key: export for key, export in EXPORTS.items() if key not in _FILES}


def build(state: State) -> Viewable:
    unfolded = False
    plots: list[Printable] = []
    under_way: set[str] = set()

    def act(action: str) -> None:
        nonlocal unfolded, plots
        key, _, suffix = action.partition(":")
        run = _view(state)
        if key == "fold":
            unfolded = not unfolded
            plots = plots_on_screen(pn.state.curdoc) if unfolded and state.tab != TABS[0] else []
        elif run is not None and key in EXPORTS and suffix in EXPORTS[key].writers:
            make(
                action,
                f"{run.network.name} {key.removesuffix('-plot')}",
                partial(EXPORTS[key].writers[suffix], run),
            )
        elif key.isdecimal() and int(key) < len(plots) and suffix in IMAGE_SUFFIXES:
            make(action, plots[int(key)].name, plots[int(key)].writer(suffix))
        redraw()

    def make(action: str, name: str, write: Callable[[], bytes]) -> None:
        def ended(message: str = "") -> None:
            under_way.discard(action)
            if message:
                state.complain(message)
            redraw()

        under_way.add(action)
        send = partial(downloads.send, f"{file_stem(name)}.{action.partition(':')[2]}")
        state.jobs.start(f"export {action}", once(write), send, on_done=ended, on_error=ended, lane=LARGE)

    def redraw() -> None:
        explore_plots = _PLOTS if state.tab == TABS[0] else {}
        names = [plot.name for plot in plots]
        ready = _view(state) is not None
        menu.show(
            macros("exporting").menu(unfolded, ready, _FILES, explore_plots, names, IMAGE_SUFFIXES, under_way)
        )

    downloads, menu = Downloads(), Html("", act)
    state.on(redraw, "result", "positions", "tab")
    return Html(macros("exporting").bar(), menu=menu, downloads=downloads)


def _view(state: State) -> View | None:
    if state.result is None or state.positions is None:
        return None
    # While the search is still playing, the selection is whatever frame happens to show.
    if state.playing or state.selected is None or state.snapshot is None:
        return View(state.result, state.result.picks["recommended"], state.positions, state.correlations)
    generation = None if state.at_end else state.snapshot.generation
    return View(state.result, state.selected, state.positions, state.correlations, generation)
