"""The card about the community or node in focus, from which a community opens as a network of its own."""

import numpy as np

from paretoscope.communities.profile import Profile, attribute_codes
from paretoscope.network.build import subnetwork
from paretoscope.network.network import Network
from paretoscope_explorer.components.html import Html, macros
from paretoscope_explorer.plots import shading
from paretoscope_explorer.views.communities.inspection import Inspection
from paretoscope_explorer.views.detour import Bookmark

MOST_NAMED = 60
FEW = 8


def detail(inspection: Inspection) -> Html:
    state = inspection.state
    trail: list[tuple[Bookmark, Network]] = []
    """Where each step down came from, and the network that it led to."""

    def act(action: str) -> None:
        profile, community = inspection.profile, inspection.community
        if action == "explore":
            if profile is not None and community is not None and profile.inner_edges[community]:
                name = f"Community {community} of {profile.network.name}"
                part = subnetwork(profile.network, profile.members(community), name)
                trail.append((Bookmark.of(state), part))
                state.open(part, state.settings, play=False)
        elif action == "back":
            if trail:
                trail.pop()[0].return_to(state)
        else:
            inspection.act(action)

    def draw() -> None:
        pieces, profile = macros("community"), inspection.profile
        if trail and trail[-1][1] is not state.network:
            trail.clear()
        parent = trail[-1][0].network.name if trail else None
        if profile is None or inspection.solution is None:
            view.show(pieces.waiting(parent))
            return
        colours = state.colouring(inspection.solution).of_communities
        if inspection.node is not None:
            view.show(pieces.node(profile, colours, **_node(profile, inspection.node)))
        elif inspection.community is not None:
            view.show(
                pieces.community(
                    profile, colours, **_community(profile, inspection.community, inspection.attribute)
                )
            )
        else:
            view.show(pieces.partition(profile, colours, parent, **_partition(profile)))

    view = Html("", act)
    inspection.on(draw, "result")
    return view


def _partition(profile: Profile) -> dict[str, object]:
    bridges = np.argsort(-profile.outside, kind="stable")[:FEW]
    confidence = np.ones(0) if profile.node_confidence is None else profile.node_confidence
    doubtful = np.argsort(confidence, kind="stable")[:FEW]
    return {
        "median": float(np.median(profile.sizes)),
        "bridges": bridges[profile.outside[bridges] > 0],
        "doubtful": doubtful[confidence[doubtful] < 0.9],
    }


def _community(profile: Profile, community: int, attribute: str | None) -> dict[str, object]:
    members = profile.members(community)
    links = profile.links[[community]].tocoo()
    values = []
    if attribute is not None:
        codes, names = attribute_codes(profile.network, attribute)
        labels = codes[members]
        values = [
            (shading.value_text(names[label]), count / len(members))
            for label, count in _commonest(labels[labels >= 0])
        ]
    return {
        "number": community,
        "members": members[:MOST_NAMED],
        "leaving": int(links.data.sum()),
        "neighbours": _commonest(links.col, links.data),
        "attribute": attribute,
        "values": values,
    }


def _node(profile: Profile, node: int) -> dict[str, object]:
    network = profile.network
    indptr, indices, _, _ = network.graph
    neighbours = indices[indptr[node] : indptr[node + 1]] if node < network.n_linked else indices[:0]
    return {
        "node": node,
        "degree": len(neighbours),
        "neighbours": neighbours[:MOST_NAMED],
        "ties": _commonest(profile.labels[neighbours]),
        "attributes": {
            name: shading.value_text(column.iloc[node])
            for name, column in network.attributes.items()
            if column.iloc[[node]].notna().all()
        },
    }


def _commonest(labels: np.ndarray, weights: np.ndarray | None = None) -> list[tuple[int, int]]:
    counts = np.bincount(labels, weights)
    return [
        (int(label), int(counts[label]))
        for label in np.argsort(-counts, kind="stable")[:FEW]
        if counts[label]
    ]
