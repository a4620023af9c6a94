"""The pictures that the lessons share. Plots are costly, so each is made when first needed."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Generic, TypeVar

import panel as pn
from panel.viewable import Viewable

from paretoscope.drawing.front import communities
from paretoscope.search.solution import Solution
from paretoscope_explorer.components.html import Html, macros, reveal
from paretoscope_explorer.plots.alluvial import AlluvialPlot
from paretoscope_explorer.plots.front import FrontPlot
from paretoscope_explorer.plots.network import NetworkPlot
from paretoscope_explorer.plots.ranks import RanksPlot
from paretoscope_explorer.plots.samples import SamplesPlot
from paretoscope_explorer.state import State

Plot = TypeVar("Plot", AlluvialPlot, FrontPlot, NetworkPlot, RanksPlot, SamplesPlot)
ORDER = ("genotypes", "samples", "ranks", "front", "network", "flows")
_TWO_ABREAST = """@media (max-width: 950px) {
  :host { flex-wrap: wrap; }
  :host > div { flex: 1 1 40% !important; height: auto !important; }
}"""


class Card(Generic[Plot]):
    """A plot under a title that may change. With `on_event`, it has buttons that step through its points."""

    def __init__(self, plot: Plot, on_event: Callable[[object], object] | None = None) -> None:
        self.plot: Plot = plot
        self._title, self._has_steps = Html("", on_event), on_event is not None
        self.view = Html(macros("lessons").card(), title=self._title, plot=plot.pane).stretched()

    def entitle(self, title: str, note: str = "") -> None:
        self._title.show(macros("lessons").card_title(title, note, self._has_steps))


class Pictures:
    def __init__(self, state: State, on_event: Callable[[object], object]) -> None:
        self._state, self._on_event = state, on_event
        self._made: dict[str, Viewable] = {}
        self.flow_columns: Sequence[Solution] = ()
        """What a click on each column of the alluvial diagram selects."""
        self.view = pn.Row(
            sizing_mode="stretch_both", margin=0, styles={"gap": "10px"}, stylesheets=[_TWO_ABREAST]
        )

    def show(self, names: Sequence[str]) -> None:
        """Show these of `ORDER`, side by side, and hide the rest."""
        for name, view in self._made.items():
            reveal(view, name in names)
        if missing := set(names) - self._made.keys():
            for name in missing:
                picture = getattr(self, name)
                self._made[name] = picture.view if isinstance(picture, Card) else picture
            self.view.objects = [self._made[name] for name in ORDER if name in self._made]

    def draw_selected(self) -> None:
        """Colour the network by the selected partition."""
        state, selected = self._state, self._state.playback.selected
        self.network.plot.show(state.workspace.network, state.workspace.positions, state.dark)
        if selected is not None:
            self.network.plot.paint(state.workspace.colouring(selected))
            pairs = zip(state.playback.settings.objectives, selected.values, strict=True)
            self.network.entitle(
                communities(selected), ", ".join(f"{a.name.lower()} {b:.3f}" for a, b in pairs)
            )

    def _select(self, solution: Solution) -> None:
        # Until a new run ends, the pictures are still those of the last.
        if self._state.playback.result is not None and solution.network is self._state.workspace.network:
            self._state.playback.select(solution)

    @cached_property
    def genotypes(self) -> Html:
        return Html("", self._on_event).stretched()

    @cached_property
    def samples(self) -> Card[SamplesPlot]:
        return Card(SamplesPlot("Lesson sample"))

    @cached_property
    def ranks(self) -> Card[RanksPlot]:
        return Card(RanksPlot("Lesson population", self._select), self._on_event)

    @cached_property
    def front(self) -> Card[FrontPlot]:
        return Card(FrontPlot("Lesson front", self._select), self._on_event)

    @cached_property
    def network(self) -> Card[NetworkPlot]:
        return Card(NetworkPlot(self._state.jobs, "Lesson network"))

    @cached_property
    def flows(self) -> Card[AlluvialPlot]:
        return Card(AlluvialPlot("Lesson splits", lambda column, _: self._select(self.flow_columns[column])))
