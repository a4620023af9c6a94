"""What stands above every tab: the network, the settings, the tabs themselves and the verdict."""

from dataclasses import replace

from markupsafe import Markup

from paretoscope.compiling import COMPILING, uncompiled
from paretoscope.settings import PRESETS, SWITCHES, make_settings
from paretoscope.text import counted
from paretoscope_explorer.components.html import macros
from paretoscope_explorer.state import Tab, watched
from paretoscope_explorer.state.address import query_for
from paretoscope_explorer.state.built_ins import BUILT_INS, LFR_SIZES, BuiltIn
from paretoscope_explorer.views.base import HtmlView

COUNTS = {
    "seed": "Seed",
    "population": "Population",
    "generations": "Generations",
    "nulls": "Random networks",
}
_OWN = "own"
_KEPT = ("objectives", "seed", "n_communities")
"""No preset has a say in these."""


class NetworkChoice(HtmlView):
    watches = ("workspace", "opening", "running")

    def on_network(self, key: str) -> None:
        if key == _OWN and self.state.own is not None:
            self.state.switch_to(self.state.own)
        else:
            self.state.open(replace(self._shown or BuiltIn(), key=key))

    def on_nodes(self, nodes: int) -> None:
        self.state.open(replace(self._shown or BuiltIn(), nodes=nodes))

    def on_mixing(self, mixing: float) -> None:
        self.state.open(replace(self._shown or BuiltIn(), mixing=mixing))

    @property
    def _shown(self) -> BuiltIn | None:
        state = self.state
        return state.opening if "open" in state.running and state.opening else state.workspace.built_in

    def render(self) -> str:
        choice, network, own = self._shown, self.state.workspace.network, self.state.own
        choices = {_OWN: own.title} if own else {}
        choices |= {key: label for key, (label, _) in BUILT_INS.items()}
        lfr = choice if choice and choice.key == "lfr" else None
        sizes = {size: f"{size:,} nodes" for size in sorted({*LFR_SIZES, (lfr or BuiltIn()).nodes})}
        size = network and f"{counted(network.n_nodes, 'node')}, {counted(network.n_edges, 'edge')}"
        return macros("header").network(choices, choice.key if choice else _OWN, size, lfr, sizes)


class SettingsMenu(HtmlView):
    watches = ("settings",)
    unfolded: bool = watched(False)

    def on_fold(self) -> None:
        self.unfolded = not self.unfolded

    def on_reset(self) -> None:
        now = self.state.playback.settings
        self.state.workspace.search(make_settings(now.preset, **{name: getattr(now, name) for name in _KEPT}))

    def on_preset(self, preset: str) -> None:
        self.state.change(preset=preset)

    def on_switch(self, name: str, choice: str) -> None:
        if name in SWITCHES:
            self.state.change(**{name: choice})

    def on_count(self, name: str, number: int | str | None) -> None:
        """What is no whole number goes on as text, for `make_settings` to refuse in its own words."""
        if name in COUNTS:
            self.state.change(**{name: 0 if name == "seed" and number is None else number})

    def render(self) -> str:
        settings = self.state.playback.settings
        changed = settings.options().keys() - {"preset", *_KEPT}
        return macros("header").settings(settings, PRESETS, SWITCHES, changed, COUNTS, self.unfolded)


class ThemeSwitch(HtmlView):
    watches = ("dark",)

    def on_theme(self) -> None:
        self.state.dark = not self.state.dark

    def render(self) -> str:
        return macros("header").theme(self.state.dark)


class TabBar(HtmlView):
    watches = ("tab",)

    def on_tab(self, tab: Tab) -> None:
        self.state.tab = tab

    def render(self) -> str:
        return macros("header").tabs(Tab, self.state.tab)


class Status(HtmlView):
    """The verdict, or what it is waiting for."""

    watches = ("result", "stage", "running", "history", "hides_verdict", "tab")

    def on_stop(self) -> None:
        self.state.stop()

    def render(self) -> str:
        state, playback, pieces = self.state, self.state.playback, macros("header")
        if "open" in state.running:
            return pieces.progress("Opening the network…", True)
        if playback.result is not None:
            hidden = state.hides_verdict and state.tab == Tab.LESSONS
            return "" if hidden else pieces.verdict(playback.result)
        if "search" not in state.running:
            return pieces.progress("Stopped before the verdict." if state.workspace.network else "", False)
        compiling = not playback.history and uncompiled()
        return pieces.progress(COMPILING if compiling else f"{playback.stage}…", True)


class Address(HtmlView):
    """Nothing to see: it keeps the address bar up to date."""

    watches = ("settings", "dark", "lesson", "tab")

    def render(self) -> str:
        state = self.state
        lesson = state.lesson if state.tab == Tab.LESSONS else ""
        query = query_for(state.workspace.built_in, state.playback.settings, state.dark, lesson)
        return Markup('<i data-address="{}"></i>').format(query) if state.workspace.network else ""


class Message(HtmlView):
    watches = ("message",)

    def on_dismiss(self) -> None:
        self.state.message = ""

    def render(self) -> str:
        return self.state.message and macros("header").message(self.state.message)
