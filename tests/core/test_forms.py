import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact

import paretoscope as ps
from paretoscope.partitions.shuffling import shuffled_p

KARATE = nx.karate_club_graph()
GRAPH = nx.Graph()
"""The karate club with its nodes out of order."""
GRAPH.add_nodes_from((node, KARATE.nodes[node]) for node in np.random.default_rng(0).permutation(34).tolist())
GRAPH.add_edges_from(KARATE.edges)
CLUB = dict(GRAPH.nodes(data="club"))
LABELS = list(CLUB.values())
SETS = [{node for node in GRAPH if CLUB[node] == club} for club in ("Mr. Hi", "Officer")]
MODULARITY = pytest.approx(nx.community.modularity(GRAPH, SETS))
NETWORK = ps.read(GRAPH)


def clustering(graph, nodes):
    return igraph.VertexClustering(graph, [int(CLUB[node] == "Officer") for node in nodes])


FORMS = {
    "mapping": CLUB,
    "series": pd.Series(CLUB),
    "sets": SETS,
    "named sets": dict(zip("ab", SETS, strict=True)),
    "list": LABELS,
    "array": np.array(LABELS),
    "attribute": "club",
    "column": NETWORK.attributes["club"],
    "named clustering": clustering(igraph.Graph.from_networkx(KARATE), KARATE),
    "nameless, in the source's order": clustering(
        igraph.Graph.Adjacency(nx.to_numpy_array(GRAPH) > 0), GRAPH
    ),
    "nameless, in the network's order": clustering(NETWORK.to_igraph(), NETWORK.ids),
}


@pytest.fixture(scope="module")
def result():
    return ps.detect(GRAPH)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_is_taken_everywhere(form, result, tmp_path):
    partition = FORMS[form]
    assert ps.score(GRAPH, partition)["modularity"] == MODULARITY
    assert ps.score(NETWORK, partition)["modularity"] == MODULARITY
    assert ps.community_table(result, partition)["share_with_dominant"].tolist() == [1, 1]
    ps.export(result, tmp_path / "out.csv", pick=partition)
    assert pd.read_csv(tmp_path / "out.csv").groupby("community")["club"].nunique().tolist() == [1, 1]


@pytest.mark.parametrize("suffix", ["paretoscope", "html"])
def test_a_partition_off_the_front_is_saved_and_reported(suffix, result, tmp_path):
    ps.export(result, path := tmp_path / f"out.{suffix}", pick=SETS)
    if suffix == "html":
        assert "Paretoscope" in path.read_text()
    else:
        assert ps.score(GRAPH, ps.load_run(path).selected)["modularity"] == MODULARITY


@pytest.mark.parametrize("kind", ["gml", "graphml", "gexf", "pajek"])
def test_labels_follow_a_file_that_lists_its_nodes(kind, tmp_path):
    getattr(nx, f"write_{kind}")(GRAPH, path := tmp_path / "graph")
    assert ps.score(path, LABELS)["modularity"] == MODULARITY


@pytest.mark.parametrize(
    "convert", [nx.to_scipy_sparse_array, nx.to_pandas_adjacency, igraph.Graph.from_networkx]
)
def test_labels_follow_matrices_and_igraph(convert):
    assert ps.score(convert(GRAPH), LABELS)["modularity"] == MODULARITY


def test_labels_still_fit_when_nodes_are_isolated_dropped_or_added():
    graph = nx.union(nx.empty_graph(["lone"]), GRAPH)
    for options in ({}, {"largest_component": True}, {"nodes": {0: "a", 1: "b", "new": "a"}}):
        assert ps.score(ps.read(graph, **options), ["alone", *LABELS])["modularity"] == MODULARITY


@pytest.mark.parametrize(
    ("source", "partition", "message"),
    [
        (nx.to_pandas_edgelist(GRAPH), LABELS, "no evident order"),
        (ps.Upload("edges.csv", b"a,b\nb,c\nc,a"), [0, 0, 1], "no evident order"),
        (GRAPH, LABELS[1:], "33 labels for 34 nodes"),
        (GRAPH, pd.Series(LABELS), "ids or mere positions"),
        (GRAPH, pd.Series(CLUB).mask(lambda club: club.index == 3), "no community for node '?3"),
        (GRAPH, [*SETS, {0}], "overlap at node 0"),
        (GRAPH, clustering(igraph.Graph.Ring(34), GRAPH), "other edges"),
        (GRAPH, igraph.VertexCover(NETWORK.to_igraph()), "cover"),
        (GRAPH, "age", "no node attribute 'age'. Choose from club"),
        (GRAPH, set(range(34)), "Give a partition"),
        (GRAPH, None, "Give a partition"),
    ],
)
def test_nothing_is_guessed(source, partition, message):
    with pytest.raises(ps.InputError, match=message):
        ps.score(source, partition)


def test_the_shuffles_agree_with_fishers_exact_test():
    labels, groups = np.repeat([0, 1], 10), np.repeat([0, 1, 0, 1], [7, 3, 3, 7])
    assert shuffled_p(labels, groups, 4000) == pytest.approx(fisher_exact([[7, 3], [3, 7]]).pvalue, abs=0.02)


def test_an_attribute_against_shuffled_labels(result):
    assert ps.attribute_test(result, "club").p == 0.001
    parity = ps.attribute_test(GRAPH, {node: node % 2 for node in range(30)}, SETS)
    assert not parity.beats_chance and "no more than shuffled labels" in str(parity)
