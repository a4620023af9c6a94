"""The search box for nodes."""

from functools import lru_cache

import numpy as np

from paretoscope.communities.finding import NodeFinder
from paretoscope_explorer.components.html import Html, macros
from paretoscope_explorer.views.communities.inspection import Inspection

MOST_MATCHES = 8


def finder(inspection: Inspection) -> dict[str, Html]:
    finder_for = lru_cache(1)(NodeFinder)
    wanted = ""

    def matches() -> np.ndarray:
        return finder_for(inspection.profile.network).find(wanted) if inspection.profile else np.empty(0, int)

    def act(action: str) -> None:
        nonlocal wanted
        name, _, value = action.partition(":")
        if name == "node":
            inspection.act(action)
        elif name == "first":
            if not len(found := matches()):
                return
            inspection.focus_node(int(found[0]))
        wanted = value.strip() if name == "find" else ""
        redraw()

    def draw() -> None:
        if not wanted or inspection.profile is None or inspection.solution is None:
            results.show("")
            return
        found, colours = matches(), inspection.state.colouring(inspection.solution).of_communities
        results.show(
            macros("communities").matches(found[:MOST_MATCHES], len(found), inspection.profile, colours)
        )

    results = Html("", act)
    redraw = inspection.on(draw)
    # Apart from its results, because drawing the box again would take the text from under the typist.
    return {"search": Html(macros("communities").search(), act), "matches": results}
