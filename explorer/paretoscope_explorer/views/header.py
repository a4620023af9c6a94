"""What stands above every tab: the network, the settings, the tabs themselves and the verdict."""

from dataclasses import replace

from markupsafe import Markup

from paretoscope.compiling import COMPILING, uncompiled
from paretoscope.network.network import Network
from paretoscope.settings import PRESETS, SWITCHES, make_settings
from paretoscope.text import counted
from paretoscope_explorer.components.html import Html, macros
from paretoscope_explorer.state import TABS, State
from paretoscope_explorer.state.address import query_for
from paretoscope_explorer.state.built_ins import BUILT_INS, LFR_SIZES, BuiltIn

COUNTS = {
    "seed": "Seed",
    "population": "Population",
    "generations": "Generations",
    "nulls": "Random networks",
}
_OWN = "own"


def network_choice(state: State) -> Html:
    own: Network | None = None  # The user's last network stays in the menu.

    def shown() -> BuiltIn | None:
        return state.opening if "open" in state.running and state.opening else state.built_in

    def act(action: str) -> None:
        name, _, value = action.partition(":")
        current = shown() or BuiltIn()
        if name == "nodes":
            state.open(replace(current, nodes=int(value)))
        elif name == "mixing":
            state.open(replace(current, mixing=float(value)))
        else:
            state.open(own if own and value == _OWN else replace(current, key=value))

    def redraw() -> None:
        nonlocal own
        own = state.network if state.built_in is None else own
        choice = shown()
        choices = ({_OWN: own.name} if own else {}) | {key: label for key, (label, _) in BUILT_INS.items()}
        lfr = choice if choice and choice.key == "lfr" else None
        sizes = {size: f"{size:,} nodes" for size in sorted({*LFR_SIZES, (lfr or BuiltIn()).nodes})}
        size = (
            state.network
            and f"{counted(state.network.n_nodes, 'node')}, {counted(state.network.n_edges, 'edge')}"
        )
        view.show(macros("header").network(choices, choice.key if choice else _OWN, size, lfr, sizes))

    view = Html("", act)
    state.on(redraw, "network", "built_in", "opening", "running")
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
            aside = state.verdict_aside and state.tab == "Lessons"
            view.show("" if aside else pieces.verdict(state.result.verdict))
        elif "search" not in state.running:
            view.show(pieces.progress("Stopped before the verdict." if state.network else "", False))
        elif not state.history and uncompiled():
            view.show(pieces.progress(COMPILING, True))
        else:
            view.show(pieces.progress(f"{state.stage}…", True))

    view = Html("", lambda _: state.stop())
    state.on(redraw, "result", "stage", "running", "history", "verdict_aside", "tab")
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
