"""The search box for nodes."""

from functools import lru_cache

import numpy as np

from paretoscope.communities.finding import NodeFinder
from paretoscope_explorer.components.events import item_at
from paretoscope_explorer.components.html import Html, macros
from paretoscope_explorer.state import watched
from paretoscope_explorer.views.communities.inspection import Inspection, InspectionSection

MOST_MATCHES = 8


class Finder(InspectionSection):
    wanted: str = watched("")

    def __init__(self, inspection: Inspection) -> None:
        super().__init__(inspection)
        self._finder_for = lru_cache(1)(NodeFinder)
        self._results = Html("", self.handle)
        # Apart from its results, because drawing the box again would take the text from under the typist.
        self.parts = {"search": Html(macros("communities").search(), self.handle), "matches": self._results}

    def on_find(self, text: str) -> None:
        self.wanted = text.strip()

    def on_first(self) -> None:
        self.on_node(int(item_at(self._matches()[:1], 0)))

    def on_node(self, node: int) -> None:
        self.inspection.on_node(node)
        self.on_close()

    def on_close(self) -> None:
        self.wanted = ""

    def _matches(self) -> np.ndarray:
        profile = self.inspection.profile
        return self._finder_for(profile.network).find(self.wanted) if profile else np.empty(0, int)

    def redraw(self) -> None:
        profile = self.inspection.profile
        if not self.wanted or profile is None:
            self._results.show("")
            return
        found, colours = self._matches(), self.inspection.colouring.of_communities
        self._results.show(macros("communities").matches(found[:MOST_MATCHES], len(found), profile, colours))
