"""What the parts of the Communities tab are looking at."""

from functools import lru_cache

import numpy as np
import param

from paretoscope.arrays import Floats
from paretoscope.choosing.confidence import RunnersUp, confidence_of
from paretoscope.communities.naming import Names
from paretoscope.communities.profile import Profile
from paretoscope.drawing.colours import Colouring
from paretoscope.result import Result
from paretoscope.search.solution import Solution
from paretoscope_explorer.runtime.jobs import lane_for, once
from paretoscope_explorer.state import State, Tab, watched
from paretoscope_explorer.views.base import HtmlView, Section


class Inspection(param.Parameterized):
    """The selected partition with its profile, and the community and node in focus."""

    solution: Solution | None = watched()
    """Trails the selection for as long as its profile takes."""
    profile: Profile | None = watched()
    community: int | None = watched()
    node: int | None = watched()

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self._usual_names = lru_cache(1)(Profile.names)
        state.on(self._describe, "selected", "result", "network", tab=Tab.COMMUNITIES)

    @property
    def attribute(self) -> str | None:
        """The categorical attribute last coloured by, or else the likeliest known groups."""
        if self.profile is None:
            return None
        if self.state.attribute in self.profile.network.attributes:
            return self.state.attribute
        return next(iter(self.profile.network.known_groups), None)

    @property
    def colouring(self) -> Colouring:
        """Of the partition that the profile describes."""
        assert self.solution is not None
        assert self.profile is not None
        colouring = self.state.workspace.colouring(self.solution).with_support(self.profile.supported)
        return colouring.with_names(self.names)

    @property
    def names(self) -> Names:
        assert self.profile is not None
        usual = self._usual_names(self.profile, self.attribute)
        return usual.with_given(self.state.workspace.given_names, self.profile.labels)

    @property
    def runners_up(self) -> RunnersUp | None:
        """Only the recommended partition has them."""
        playback = self.state.playback
        return playback.runners_up if self.solution is playback.selected else None

    def on_community(self, community: int | None = None) -> None:
        """Look at a community. Asked for the one in focus, let go of it."""
        count = 0 if self.profile is None else len(self.profile.sizes)
        known = community is not None and 0 <= community < count
        again = community == self.community and self.node is None
        self.community, self.node = community if known and not again else None, None

    def on_node(self, node: int | None) -> None:
        if self.profile is None or node is None or not 0 <= node < self.profile.network.n_nodes:
            self.on_community()
            return
        labels = self.profile.labels
        self.community, self.node = int(labels[node]) if node < len(labels) else None, node

    def _describe(self) -> None:
        state, solution = self.state, self.state.playback.selected
        if self.profile is not None and self.profile.network is not state.workspace.network:
            self.solution = self.profile = self.community = self.node = None
        if solution is None:
            state.jobs.stop("profile")
        else:
            playback = state.playback
            steps = once(_profile, solution, playback.confidence, playback.settings.seed, playback.result)
            lane = lane_for(solution.network.n_edges)
            state.jobs.start("profile", steps, lambda profile: self._described(solution, profile), lane=lane)

    def _described(self, solution: Solution, profile: Profile) -> None:
        if solution.network is not self.state.workspace.network:
            return
        if self.profile is not None and self.community is not None:
            # The focus stays with its node, or else with most of its nodes.
            nodes = self.profile.labels == self.community if self.node is None else [self.node]
            self.community = int(np.bincount(profile.labels[nodes]).argmax())
        self.solution, self.profile = solution, profile


class InspectionSection(Section):
    tab = Tab.COMMUNITIES

    def __init__(self, inspection: Inspection) -> None:
        super().__init__(inspection.state, inspection)
        self.inspection = inspection
        self.state.on(self.ask_for_redraw, "attribute", "given_names", tab=self.tab)


class InspectionView(InspectionSection, HtmlView):
    pass


def _profile(solution: Solution, confidence: Floats | None, seed: int, result: Result | None) -> Profile:
    confidence = confidence_of(solution, seed) if confidence is None else confidence
    supported = None if result is None else result.verdict.supports(solution)
    profile = Profile(solution.network, solution.labels, confidence, supported)
    _ = profile.density, profile.hubs, profile.bridges, profile.links  # Cached here, off the page's thread.
    return profile
