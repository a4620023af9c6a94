from collections import Counter
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from scipy.spatial.distance import pdist

import paretoscope as ps
from paretoscope.communities import community_table
from paretoscope.communities.alluvial import MOST_BLOCKS, POOLED, alluvial, along_front, crossings
from paretoscope.communities.bubbles import bubble_map
from paretoscope.communities.finding import NodeFinder
from paretoscope.communities.profile import Profile
from paretoscope.examples.constructed import hierarchy
from paretoscope.examples.lfr import lfr
from paretoscope.layout import positions
from paretoscope.partitions.numbering import by_size


@pytest.mark.parametrize("weight", ["weight", None])
@pytest.mark.parametrize("seed", range(3))
def test_the_table_agrees_with_networkx(seed, weight):
    graph = nx.karate_club_graph()
    partition = dict(zip(graph, np.random.default_rng(seed).choice(list("wxyz"), 34).tolist(), strict=True))
    table = community_table(ps.read(graph, weight=None if weight else False), partition)
    assert table["size"].is_monotonic_decreasing
    assert len(table) == 4
    for row in table.itertuples():
        members = [node for node in graph if partition[node] == row.community]
        inner = graph.subgraph(members)
        assert (row.size, row.inner_edges) == (len(members), inner.number_of_edges())
        assert row.density == pytest.approx(nx.density(inner))
        cut = nx.cut_size(graph, members, weight=weight)
        assert row.conductance == pytest.approx(cut / nx.volume(graph, members, weight=weight))
        inside = dict(inner.degree(weight=weight))
        outside = {node: graph.degree(node, weight=weight) - inside[node] for node in members}
        for names, scores in ((row.hubs, inside), (row.bridges, outside)):
            best = [score for score in sorted(scores.values(), reverse=True)[:3] if score]
            assert [scores[int(name)] for name in names.split("; ") if name] == best
        clubs = Counter(graph.nodes[node]["club"] for node in members)
        assert clubs[row.dominant_club] == max(clubs.values())
        assert row.share_with_dominant == pytest.approx(max(clubs.values()) / len(members))


def test_missing_values_never_dominate_and_isolated_nodes_take_no_part():
    graph = nx.Graph(["ab", "bc", "de"])
    graph.add_node("z", kind="lone")
    graph.nodes["a"]["kind"] = "x"
    table = community_table(graph, dict(zip("abcdez", [0, 0, 0, 1, 1, 2], strict=True)), attribute="kind")
    assert table["dominant_kind"][0] == "x"
    assert table["dominant_kind"].isna().tolist() == [False, True]
    assert table["share_with_dominant"][0] == pytest.approx(1 / 3)
    assert table["bridges"].tolist() == ["", ""]


def test_a_result_brings_its_confidence():
    result = ps.detect(nx.karate_club_graph())
    assert community_table(result)["confidence"].tolist() == pytest.approx(
        [*result.community_confidence.values()]
    )
    with pytest.raises(ps.InputError, match="no node attribute 'age'"):
        community_table(result, attribute="age")
    with pytest.raises(ps.InputError, match="a partition"):
        community_table(result.network)


@pytest.mark.parametrize("count", [1, 2, 15, 200, None])
def test_bubbles_never_overlap_and_their_areas_follow_sizes(count):
    network = lfr(600, seed=2)
    groups = network.known_groups["group"]
    labels = by_size(groups if count is None else np.random.default_rng(0).zipf(1.3, 600) % count)
    profile = Profile(network, labels)
    bubbles = bubble_map(profile, positions(network))
    one, other = np.triu_indices(len(bubbles.radii), 1)
    assert (pdist(bubbles.centres) >= (bubbles.radii[one] + bubbles.radii[other]) * (1 - 1e-9)).all()
    assert bubbles.radii**2 / bubbles.radii[0] ** 2 == pytest.approx(profile.sizes / profile.sizes[0])
    assert np.pi * (bubbles.radii**2).sum() > 0.3
    ends = np.sort([labels[network.sources], labels[network.targets]], axis=0)
    between = Counter(map(tuple, ends.T.tolist()))
    assert all(between[a, b] == edges for a, b, edges in bubbles.links.tolist())
    assert len(bubbles.links) >= len(bubbles.radii) / 2 or count == 1


def _crossing_ribbons(diagram):
    return sum(
        (a.left_top - b.left_top) * (a.right_top - b.right_top) < 0
        for _, ribbons in diagram.ribbons.groupby("column")
        for a, b in combinations(ribbons.itertuples(), 2)
    )


@pytest.mark.parametrize("anchor", range(3))
def test_nested_partitions_flow_without_crossing(anchor):
    rng = np.random.default_rng(anchor)
    fine = rng.integers(24, size=500)
    columns = [rng.permutation(24 // width)[fine // width] for width in (8, 2, 1)]
    assert _crossing_ribbons(alluvial(columns, anchor)) == 0


def test_ribbons_fill_their_blocks_exactly():
    rng = np.random.default_rng(0)
    columns = [rng.integers(4, size=500), rng.integers(-1, 6, size=500), rng.integers(100, size=500)]
    diagram = alluvial(columns, 0)
    assert diagram.blocks.groupby("column").size().tolist() == [4, 7, MOST_BLOCKS // 2 + 4]
    assert POOLED in diagram.blocks["label"].tolist()
    for block in diagram.blocks.itertuples():
        assert 0 <= block.top + 1e-9 < block.top + block.height <= 1 + 1e-9
        if block.label == POOLED:
            continue
        assert block.nodes == block.size == (columns[block.column] == block.label).sum()
        for side, column in (("left", block.column), ("right", block.column - 1)):
            if column in (0, 1):
                own = diagram.ribbons.query(f"column == {column} and {side} == {block.label}")
                own = own.sort_values(f"{side}_top")
                edges = block.top + np.cumsum([0, *own["height"]])
                assert own[f"{side}_top"].tolist() == pytest.approx(edges[:-1])
                assert own["nodes"].sum() == block.nodes


def test_among_thousands_of_communities_the_focus_is_followed_with_its_relatives():
    fine = np.arange(20_000) // 10
    diagram = alluvial([fine % 400, fine], anchor=1, focus=1234)
    assert {34, 434, 834, 1234, 1634} <= set(diagram.followed.tolist())
    assert len(diagram.followed) <= 30


def test_crossings_count_pairs_of_nodes():
    assert crossings(np.array([[0, 2], [3, 0]])) == 6
    assert crossings(np.array([[2, 1], [0, 3]])) == 0


def test_the_columns_span_the_front_and_hold_the_selection():
    front = ps.detect(hierarchy()).front
    selected = front[len(front) // 2]
    columns = along_front(front, selected)
    counts = [each.n_communities for each in columns]
    assert selected in columns
    assert counts == sorted(set(counts))
    assert {min(each.n_communities for each in front), max(each.n_communities for each in front)} <= set(
        counts
    )


def test_nodes_are_found_whatever_the_case_and_accents():
    graph = nx.path_graph(["Léonie", "Napoleon", "LEON", "a.b", "axb"])
    network = ps.read(graph)
    find = NodeFinder(network).find
    assert network.names[find(" leon")].tolist() == ["LEON", "Léonie", "Napoleon"]
    assert network.names[find("a.")].tolist() == ["a.b"]
    assert len(find("")) == len(find("zebra")) == 0


def test_letters_without_an_accent_to_strip_are_found_and_namesakes_told_apart():
    graph = nx.path_graph(6)
    nx.set_node_attributes(
        graph, dict(enumerate(["Łukasz", "Søren", "Ann Lee", "Ann Lee", "Li", "李"])), "name"
    )
    network = ps.read(graph)
    find = NodeFinder(network).find
    assert network.names[find("lukasz")].tolist() == ["Łukasz"]
    assert network.names[find("SOREN")].tolist() == ["Søren"]
    assert network.names[find("李")][0] == "李"
    assert network.names[find("ann lee")].tolist() == ["Ann Lee (2)", "Ann Lee (3)"]
