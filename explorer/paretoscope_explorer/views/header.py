"""What stands above every tab: the network, the settings, the tabs themselves and the verdict."""

from dataclasses import replace

from markupsafe import Markup

from paretoscope.errors import InputError
from paretoscope.jit import needs_compiling
from paretoscope.settings import PRESETS, SWITCHES, make_settings
from paretoscope_explorer.address import query_for
from paretoscope_explorer.markup import Html, macros
from paretoscope_explorer.networks import BUILT_INS, LFR_SIZES, BuiltIn
from paretoscope_explorer.state import TABS, State

COUNTS = {
    "seed": "Seed",
    "population": "Population",
    "generations": "Generations",
    "nulls": "Random networks",
}
_OWN = "own"


def network_choice(state: State) -> Html:
    def act(action: str) -> None:
        name, _, value = action.partition(":")
        current = state.built_in or BuiltIn()
        try:
            if name == "network" and value != _OWN:
                state.open(replace(current, key=value))
            elif name == "nodes":
                state.open(replace(current, nodes=int(value)))
            elif name == "mixing":
                state.open(replace(current, mixing=float(value)))
        except InputError as error:
            state.complain(str(error))

    def redraw() -> None:
        choices = {key: label for key, (label, _) in BUILT_INS.items()}
        if state.built_in is None:
            choices = {_OWN: state.network.name if state.network else "Opening…"} | choices
        lfr = state.built_in if state.built_in and state.built_in.key == "lfr" else None
        sizes = {size: f"{size:,} nodes" for size in sorted({*LFR_SIZES, lfr.nodes if lfr else LFR_SIZES[0]})}
        view.show(
            macros("header").network(choices, state.built_in.key if state.built_in else _OWN, lfr, sizes)
        )

    view = Html("", act)
    state.on(redraw, "network", "built_in")
    return view


def settings(state: State) -> Html:
    unfolded = False

    def act(action: str) -> None:
        nonlocal unfolded
        name, _, value = action.partition(":")
        if name == "fold":
            unfolded = not unfolded
            redraw()
        elif name == "reset":
            now = state.settings
            state.search(make_settings(now.preset, objectives=now.objectives, seed=now.seed))
        elif name in COUNTS:
            state.change(**{name: _number(value, blank=0 if name == "seed" else None)})
        else:
            state.change(**{name: value})

    def redraw() -> None:
        changed = state.settings.options().keys() - {"preset", "seed", "objectives"}
        view.show(macros("header").settings(state.settings, PRESETS, SWITCHES, changed, COUNTS, unfolded))

    view = Html("", act)
    state.on(redraw, "settings")
    return view


def _number(text: str, blank: int | None) -> int | str | None:
    """What is no whole number goes on as text, for `make_settings` to refuse in its own words."""
    try:
        return int(text) if text else blank
    except ValueError:
        return text


def tabs(state: State) -> Html:
    view = Html("", lambda name: state.param.update(tab=name) if name in TABS else None)
    state.on(lambda: view.show(macros("header").tabs(TABS, state.tab)), "tab")
    return view


def verdict(state: State) -> Html:
    def redraw() -> None:
        pieces = macros("header")
        if "open" in state.running:
            view.show(pieces.progress("Opening the network…", True))
        elif state.result is not None:
            view.show(pieces.verdict(state.result.verdict))
        elif "search" not in state.running:
            view.show(pieces.progress("Stopped before the verdict." if state.network else "", False))
        elif not state.history and needs_compiling():
            view.show(pieces.progress("Compiling, which takes a moment. Later starts use the cache.", True))
        else:
            view.show(pieces.progress(f"{state.stage}…", True))

    view = Html("", lambda _: state.stop())
    state.on(redraw, "result", "stage", "running", "history")
    return view


def address(state: State) -> Html:
    """Nothing to see: it keeps the address bar up to date."""

    def redraw() -> None:
        if state.network is not None:
            lesson = state.lesson if state.tab == "Lessons" else ""
            query = query_for(state.built_in, state.settings, state.dark, lesson)
            view.show(Markup('<i data-address="{}"></i>').format(query))

    view = Html()
    state.on(redraw, "network", "built_in", "settings", "dark", "lesson", "tab")
    return view


def message(state: State) -> Html:
    view = Html("", lambda _: state.complain(""))
    state.on(lambda: view.show(state.message and macros("header").message(state.message)), "message")
    return view
