"""Leaving a network for another, and coming back to it as it was."""

from dataclasses import dataclass

from paretoscope.arrays import Floats
from paretoscope.network.network import Network
from paretoscope.result import Result
from paretoscope.search.solution import Solution
from paretoscope.settings import Settings
from paretoscope_explorer.state import State
from paretoscope_explorer.state.built_ins import BuiltIn


@dataclass(frozen=True, eq=False)
class Bookmark:
    network: Network
    built_in: BuiltIn | None
    settings: Settings
    result: Result | None
    selected: Solution | None
    positions: Floats | None

    @classmethod
    def of(cls, state: State) -> "Bookmark":
        assert state.network is not None
        return cls(
            state.network, state.built_in, state.settings, state.result, state.selected, state.positions
        )

    def return_to(self, state: State) -> None:
        if self.result is None:
            state.open(self.built_in or self.network, self.settings)
        else:
            state.restore(self.result, self.selected, self.positions)
            state.built_in = self.built_in
