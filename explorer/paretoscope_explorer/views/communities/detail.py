"""The card about the community or node in focus, from which a community opens as a network of its own."""

import numpy as np

from paretoscope.choosing.confidence import RunnersUp
from paretoscope.communities.naming import LONGEST_NAME, bearers
from paretoscope.communities.profile import Profile, attribute_codes
from paretoscope.network.build import subnetwork
from paretoscope_explorer.components.html import macros
from paretoscope_explorer.plots import shading
from paretoscope_explorer.views.communities.inspection import InspectionView

MOST_NAMED = 60
FEW = 8
DOUBTFUL_BELOW = 0.9


class Detail(InspectionView):
    watches = ("result",)

    def on_rename(self, community: int, text: str) -> None:
        solution = self.inspection.solution
        if solution is not None and 0 <= community < solution.n_communities:
            self.state.workspace.rename(solution, community, text)

    def on_explore(self) -> None:
        state, profile, community = self.state, self.inspection.profile, self.inspection.community
        if profile is not None and community is not None and profile.inner_edges[community]:
            given = bearers(state.workspace.given_names, profile.labels).get(community)
            name = f"{given.text if given else f'Community {community}'} of {profile.network.name}"
            part = subnetwork(profile.network, profile.members(community), name)
            state.open(part, play=False, parent=state.workspace)

    def render(self) -> str:
        inspection = self.inspection
        pieces, profile = macros("community"), inspection.profile
        if profile is None:
            return ""
        colours = inspection.colouring.of_communities
        if inspection.node is not None:
            runner_up = _runner_up(inspection.runners_up, inspection.node)
            return pieces.node(profile, colours, runner_up=runner_up, **_node(profile, inspection.node))
        if inspection.community is not None:
            facts = _community(profile, inspection.community, inspection.attribute)
            names = inspection.names
            name, is_given = names.texts[inspection.community], inspection.community in names.given
            return pieces.community(profile, colours, name, is_given, LONGEST_NAME, **facts)
        return pieces.partition(profile, colours, **_partition(profile))


def _partition(profile: Profile) -> dict[str, object]:
    bridges = np.argsort(-profile.outside, kind="stable")[:FEW]
    confidence = np.ones(0) if profile.node_confidence is None else profile.node_confidence
    doubtful = np.argsort(confidence, kind="stable")[:FEW]
    return {
        "median": float(np.median(profile.sizes)),
        "bridges": bridges[profile.outside[bridges] > 0],
        "doubtful": doubtful[confidence[doubtful] < DOUBTFUL_BELOW],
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


def _runner_up(torn: RunnersUp | None, node: int) -> tuple[int, float] | None:
    if torn is None or not len(places := np.flatnonzero(torn.nodes == node)):
        return None
    return int(torn.communities[places[0]]), float(torn.chances[places[0]])


def _commonest(labels: np.ndarray, weights: np.ndarray | None = None) -> list[tuple[int, int]]:
    counts = np.bincount(labels, weights)
    leading = np.argsort(-counts, kind="stable")[:FEW]
    return [(int(label), int(counts[label])) for label in leading if counts[label]]
