"""What every lesson has: a heading, a text, and the pictures that the text is about."""

from collections.abc import Callable

from panel.viewable import Viewable

from paretoscope.result import Result
from paretoscope.solution import Solution
from paretoscope_explorer.markup import Html, macros
from paretoscope_explorer.plots.front import communities
from paretoscope_explorer.plots.network import NetworkPlot
from paretoscope_explorer.state import State

Facts = dict[str, object]
"""What a lesson's text may quote. A button `show:NAME` selects the solution of that name."""


class Stage:
    def __init__(self, state: State, title: str, on_action: Callable[[str], object]) -> None:
        self.state, self.title, self.on_action = state, title, on_action
        self.heading, self.text = Html("", on_action), Html("", on_action)
        self._facts: Facts = {}
        self._begun: Result | None = None
        cards = self.cards()
        pictures = {f"card{place}": card for place, card in enumerate(cards)}
        self.view = Html(
            macros("lessons").stage(len(cards)), heading=self.heading, text=self.text, **pictures
        )
        self.view.sizing_mode = "stretch_both"

    def cards(self) -> list[Viewable]:
        """Make the pictures."""
        raise NotImplementedError

    def begin(self, result: Result) -> None:
        """Set the scene, once for each run."""

    def facts(self, result: Result) -> Facts:
        """Bring the pictures up to date, and say what they show."""
        raise NotImplementedError

    def draw(self, result: Result) -> Facts:
        if result is not self._begun:
            self._begun = result
            self.begin(result)
        self._facts = {"result": result} | self.facts(result) | {"selected": self.state.selected}
        return self._facts

    def act(self, name: str, value: str) -> None:
        solution = self._facts.get(value)
        if name == "show" and isinstance(solution, Solution) and self._begun is self.state.result:
            self.state.select(solution)


class Card:
    """A plot under a title that may change."""

    def __init__(self, plot: Viewable, title: str = "") -> None:
        self._title = Html()
        self.view = Html(macros("lessons").card(), title=self._title, plot=plot)
        self.view.sizing_mode = "stretch_both"
        self.entitle(title)

    def entitle(self, title: str, note: str = "") -> None:
        self._title.show(macros("lessons").card_title(title, note))


class PartitionCard(Card):
    """The network in the colours of the selected partition."""

    def __init__(self, state: State, name: str) -> None:
        self._state, self._plot = state, NetworkPlot(state.jobs, name)
        super().__init__(self._plot.pane)

    def draw(self) -> None:
        state, selected = self._state, self._state.selected
        self._plot.show(state.network, state.positions, state.dark)
        if selected is not None:
            self._plot.paint(state.colouring(selected))
            pairs = zip(state.settings.objectives, selected.values, strict=True)
            self.entitle(communities(selected), ", ".join(f"{a.name.lower()} {b:.3f}" for a, b in pairs))
