"""The levels beside the front, and the number of communities that the user asks for."""

from typing import Literal

from paretoscope.drawing.levels import UNMEASURED, is_measured
from paretoscope_explorer.components.html import Html, macros, reveal
from paretoscope_explorer.plots.hypervolume import HypervolumePlot
from paretoscope_explorer.plots.levels import LevelsPlot
from paretoscope_explorer.state import State, Tab, watched
from paretoscope_explorer.views.base import Section


class Levels(Section):
    """They share their place with the hypervolume, which shows while the front is on its way."""

    watches, tab = ("result", "selected", "snapshot", "history", "mode", "settings", "dark"), Tab.EXPLORE
    wanted: str | None = watched()
    """The plot that the user has turned to, until the other one's turn comes."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._levels = LevelsPlot("Levels", lambda level: state.playback.select_level(level))
        self._hypervolume = curve = HypervolumePlot("Hypervolume by generation")
        self._heading, self._count = Html("", self.handle), Html("", self.handle)
        self._usual = ""
        self.parts = {
            "levels_heading": self._heading,
            "levels": self._levels.pane,
            "hypervolume": self._hypervolume.pane,
            "count": self._count,
        }
        state.on(lambda: curve.show_history(state.playback.history), "history", tab=Tab.EXPLORE)
        state.on(lambda: curve.show_generation(state.playback.snapshot), "snapshot", tab=Tab.EXPLORE)

    def on_plot(self, plot: Literal["levels", "hypervolume"]) -> None:
        self.wanted = plot

    def on_count(self, count: int | str | None) -> None:
        self.state.workspace.ask_for_count(count)
        self.state.message, self.wanted = "", None

    def on_level(self, steps: int) -> None:
        """Go to the next coarser or finer level than the selected partition."""
        playback = self.state.playback
        if playback.result is not None and playback.selected is not None:
            now = playback.selected.n_communities
            beyond = [each for each in playback.result.levels if (each.n_communities - now) * steps > 0]
            if beyond:
                playback.select_level(beyond[0 if steps > 0 else -1])

    def redraw(self) -> None:
        # The network's new colours go out first.
        self.state.frames.defer(self._draw)

    def _draw(self) -> None:
        playback, network, pieces = self.state.playback, self.state.workspace.network, macros("explore_front")
        result = playback.result
        on_its_way = playback.playing or (playback.snapshot is not None and not playback.at_end)
        usual = "hypervolume" if on_its_way else "levels"
        if usual != self._usual:
            self._usual, self.wanted = usual, None
        shown = self.wanted or usual
        measured = result is not None and is_measured(result.levels)
        note = "The levels come with the verdict." if result is None else "" if measured else UNMEASURED
        reveal(self._levels.pane, shown == "levels" and measured)
        reveal(self._hypervolume.pane, shown == "hypervolume")
        self._levels.show(
            result if measured else None, None if playback.animating else playback.selected, self.state.dark
        )
        self._heading.show(pieces.levels_heading(shown, note))
        self._count.show(pieces.count(playback.settings.n_communities, network.n_linked if network else 1))
