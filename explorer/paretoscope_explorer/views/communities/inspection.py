"""What the parts of the Communities tab are looking at."""

from collections.abc import Callable

import numpy as np

from paretoscope.arrays import Floats
from paretoscope.choosing.recommendation import confidence_of
from paretoscope.communities.profile import Profile
from paretoscope.drawing.styles import MARKS
from paretoscope.search.solution import Solution
from paretoscope_explorer.runtime.jobs import lane_for, once
from paretoscope_explorer.state import State

TAB = "Communities"


class Inspection:
    """The selected partition with its profile, and the community and node in focus."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.solution: Solution | None = None
        """Trails `state.selected` for as long as its profile takes."""
        self.profile: Profile | None = None
        self.community: int | None = None
        self.node: int | None = None
        self._attribute: str | None = None
        self._redraws: list[Callable[[], None]] = []
        state.on(self._describe, "selected", "result", "network", tab=TAB)

    @property
    def attribute(self) -> str | None:
        """The categorical attribute last coloured by, or else the likeliest known groups."""
        if self.profile is None:
            return None
        network = self.profile.network
        return (
            self._attribute
            if self._attribute in network.attributes
            else next(iter(network.known_groups), None)
        )

    @property
    def named_partitions(self) -> dict[str, Solution]:
        return {MARKS[key].label: each for key, each in (self.state.picks | self.state.references).items()}

    def on(self, callback: Callable[[], object], *names: str) -> Callable[[], None]:
        """As `State.on`, and also whenever the inspection changes."""
        redraw = self.state.on(callback, "network", *names, tab=TAB)
        self._redraws.append(redraw)
        return redraw

    def use_attribute(self, attribute: str) -> None:
        self._attribute = attribute
        self._changed()

    def focus(self, community: int | None) -> None:
        """Look at a community. Asked for the one in focus, let go of it."""
        known = (
            self.profile is not None and community is not None and 0 <= community < len(self.profile.sizes)
        )
        again = community == self.community and self.node is None
        self.community, self.node = community if known and not again else None, None
        self._changed()

    def focus_node(self, node: int | None) -> None:
        if self.profile is None or node is None or not 0 <= node < self.profile.network.n_nodes:
            self.focus(None)
            return
        labels = self.profile.labels
        self.community, self.node = int(labels[node]) if node < len(labels) else None, node
        self._changed()

    def act(self, action: str) -> None:
        """Follow a click on a community or a node, wherever it is named."""
        name, _, number = action.partition(":")
        {"community": self.focus, "node": self.focus_node}[name](int(number) if number else None)

    def _describe(self) -> None:
        state, solution = self.state, self.state.selected
        if self.profile is not None and self.profile.network is not state.network:
            self.solution = self.profile = self.community = self.node = None
            self._changed()
        if solution is None:
            state.jobs.stop("profile")
        else:
            steps = once(_profile, solution, state.confidence, state.settings.seed)
            lane = lane_for(solution.network.n_edges)
            state.jobs.start("profile", steps, lambda profile: self._described(solution, profile), lane=lane)

    def _described(self, solution: Solution, profile: Profile) -> None:
        if solution.network is not self.state.network:
            return
        if self.profile is not None and self.community is not None:
            # The focus stays with its node, or else with most of its nodes.
            nodes = self.profile.labels == self.community if self.node is None else [self.node]
            self.community = int(np.bincount(profile.labels[nodes]).argmax())
        self.solution, self.profile = solution, profile
        self._changed()

    def _changed(self) -> None:
        for redraw in self._redraws:
            redraw()


def _profile(solution: Solution, confidence: Floats | None, seed: int) -> Profile:
    confidence = confidence_of(solution, seed) if confidence is None else confidence
    profile = Profile(solution.network, solution.labels, confidence)
    _ = profile.density, profile.hubs, profile.bridges, profile.links  # Cached here, off the page's thread.
    return profile
