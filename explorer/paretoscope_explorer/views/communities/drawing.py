"""The network or its map of communities, coloured as the user chooses."""

from typing import Any, Literal

import numpy as np
import pandas as pd

from paretoscope.communities.bubbles import MOST_BUBBLES, BubbleMap, bubble_map, with_links_of
from paretoscope.communities.profile import Profile
from paretoscope.drawing.colours import NO_COMMUNITY, Colouring
from paretoscope.drawing.network import colour_key, network_title
from paretoscope.text import counted
from paretoscope_explorer.components.html import Html, macros, reveal
from paretoscope_explorer.plots import shading
from paretoscope_explorer.plots.bubbles import BubblePlot
from paretoscope_explorer.plots.network import NetworkPlot
from paretoscope_explorer.plots.shading import Categories, Scale
from paretoscope_explorer.runtime.jobs import lane_for, once
from paretoscope_explorer.state import watched
from paretoscope_explorer.views.communities.inspection import Inspection, InspectionSection

FADED = 0.16
RINGED_SHARE = 0.005


class Drawing(InspectionSection):
    watches = ("positions", "dark", "result")
    mode: str = watched("nodes")
    colour_by: str = watched("community")
    zooming: bool = watched(False)

    def __init__(self, inspection: Inspection) -> None:
        super().__init__(inspection)
        self._zoomed_to: Any = None
        self._map: BubbleMap | None = None
        self._mapped: tuple[object, object] = None, None
        self._nodes = NetworkPlot(self.state.jobs, "Communities")
        self._nodes.on_tap(inspection.on_node)
        self._bubbles = BubblePlot("Community map", inspection.on_community)
        reveal(self._bubbles.pane, False)
        self._controls, self._legend = Html("", self.handle), Html("", self.handle)
        self.parts = {
            "controls": self._controls,
            "nodes": self._nodes.pane,
            "map": self._bubbles.pane,
            "legend": self._legend,
        }

    def on_mode(self, mode: Literal["nodes", "map"]) -> None:
        self.mode = mode

    def on_zoom(self) -> None:
        self.zooming = not self.zooming

    def on_colour(self, choice: str) -> None:
        self.colour_by = choice
        if choice.startswith("values:"):
            self.state.attribute = choice.removeprefix("values:")

    def redraw(self) -> None:
        profile, pieces = self.inspection.profile, macros("communities")
        choices = _choices(profile)
        colour_by = self.colour_by if self.colour_by in choices else "community"
        self._controls.show(pieces.controls(self.mode, choices, colour_by))
        reveal(self._nodes.pane, self.mode == "nodes")
        reveal(self._bubbles.pane, self.mode == "map")
        shade = None if profile is None else _shade(profile, colour_by, self.inspection.colouring)
        if profile is not None:
            picks = self.state.workspace.names_of(self.inspection.solution)
            self._nodes.title = network_title(profile.network, len(profile.sizes), picks)
            if shade is not None:
                self._nodes.title += f"\nColour: {choices[colour_by]}"
        if self.mode == "nodes":
            self._draw_nodes(profile, shade)
        else:
            self._draw_map(profile, shade)
        left_out = self.mode == "map" and profile is not None and len(profile.sizes) > MOST_BUBBLES
        self._legend.show(
            pieces.legend(
                categories=shade if isinstance(shade, Categories) else None,
                scale=shade if isinstance(shade, Scale) else None,
                colouring=self.inspection.colouring if profile is not None and shade is None else None,
                mode=self.mode,
                most=MOST_BUBBLES if left_out else None,
                focused=self.inspection.community is not None,
                zooming=self.zooming,
                laying_out=self.state.workspace.positions is None,
            )
        )

    def _draw_nodes(self, profile: Profile | None, shade: Categories | Scale | None) -> None:
        inspection, state = self.inspection, self.state
        self._nodes.show(state.workspace.network, state.workspace.positions, state.dark)
        if profile is None or state.workspace.positions is None:
            return
        opacity, members = None, None
        if inspection.community is not None:
            members = np.flatnonzero(profile.labels == inspection.community)
            opacity = np.full(profile.network.n_nodes, FADED)
            opacity[members] = 1
        if isinstance(shade, Categories):
            self._nodes.paint(shade.colouring, opacity=opacity, captions=shade.names)
        elif isinstance(shade, Scale):
            self._nodes.paint(shade.rgba, opacity=opacity, notes=shade.notes, scale=shade.key)
        else:
            confidence, torn = profile.node_confidence, inspection.runners_up
            self._nodes.paint(inspection.colouring, opacity=opacity, confidence=confidence, runners_up=torn)
        # In a large drawing a few dots are easy to miss, so a small community is ringed too.
        few = profile.network.n_nodes * RINGED_SHARE
        speck = members is not None and len(members) < few and not self.zooming
        marked = members if speck else [] if inspection.node is None else [inspection.node]
        self._nodes.mark(np.array(marked, int))
        wanted: Any = members if self.zooming else None
        if not np.array_equal(wanted, self._zoomed_to):
            self._zoomed_to = wanted
            self._nodes.zoom_to(wanted)

    def _draw_map(self, profile: Profile | None, shade: Categories | Scale | None) -> None:
        inspection, state = self.inspection, self.state
        if profile is None or state.workspace.positions is None:
            self._bubbles.show(None, [], [], [], None, state.dark)
            return
        if self._mapped[0] is not profile or self._mapped[1] is not state.workspace.positions:
            self._mapped, self._map = (profile, state.workspace.positions), None
            steps = once(bubble_map, profile, state.workspace.positions)
            state.jobs.start("map", steps, self._hear_map, lane=lane_for(profile.network.n_edges))
        if self._map is None:
            return
        sizes = profile.sizes[:MOST_BUBBLES].tolist()
        colouring = inspection.colouring
        notes = [f"{colouring.name(number)}: {counted(size, 'node')}" for number, size in enumerate(sizes)]
        colours, key = colouring.of_communities, colour_key(colouring)
        if isinstance(shade, Categories):
            key = colour_key(shade.colouring, shade.names)
            commonest = profile.commonest(shade.colouring.labels)[0]
            colours = np.array([*shade.colouring.of_communities, NO_COMMUNITY])[commonest].tolist()
            notes = [
                f"{a}, most often {shade.names[b]}" if b >= 0 else a
                for a, b in zip(notes, commonest, strict=False)
            ]
        elif isinstance(shade, Scale):
            colours, key = shade.of_means(profile.labels), shade.key
        focus = inspection.community
        bubbles = self._map if focus is None else with_links_of(self._map, profile, focus)
        self._bubbles.show(
            bubbles,
            colours,
            notes,
            inspection.names.texts,
            focus,
            state.dark,
            colouring if shade is None else None,
            self._nodes.title,
            key,
        )

    def _hear_map(self, bubbles: BubbleMap) -> None:
        self._map = bubbles
        self.ask_for_redraw()


def _choices(profile: Profile | None) -> dict[str, str]:
    """Whole numbers may be codes or amounts, so they are offered as both."""
    choices = {"community": "Community"}
    if profile is None:
        return choices
    if profile.node_confidence is not None:
        choices["confidence"] = "Confidence"
    choices |= {"degree": "Degree", "leaving": "Share of edges leaving"}
    for name, column in profile.network.attributes.items():
        numeric = pd.api.types.is_any_real_numeric_dtype(column)
        if not numeric or name in profile.network.known_groups:
            choices[f"values:{name}"] = name
        if numeric:
            choices[f"scale:{name}"] = f"{name}, as a scale" if f"values:{name}" in choices else name
    return choices


def _shade(profile: Profile, choice: str, communities: Colouring) -> Categories | Scale | None:
    network = profile.network
    kind, _, attribute = choice.partition(":")
    if kind == "values":
        return shading.categories(network, attribute, communities)
    if kind == "scale":
        return shading.scale(network.attributes[attribute].to_numpy(float, na_value=np.nan), network.n_nodes)
    values = {
        "confidence": profile.node_confidence,
        "degree": np.diff(network.graph.indptr).astype(float),
        "leaving": profile.outside / (profile.inside + profile.outside),
    }.get(kind)
    return None if values is None else shading.scale(values, network.n_nodes)
