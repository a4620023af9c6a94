"""Graph formats, from other libraries' writers and in the dialects that their readers refuse."""

import gzip
import json

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse

from paretoscope import InputError, read
from tests.reading.samples import WRITERS, attributes, edges, load, weighted_graph


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("seed", range(3))
def test_what_other_libraries_write(name, seed):
    graph = weighted_graph(seed)
    expected = {f"{min(u, v)}-{max(u, v)}": weight for u, v, weight in graph.edges(data="weight")}
    data = WRITERS[name](graph)
    assert edges(load(data, name)) == expected
    assert edges(load(gzip.compress(data), "no-hint.gz")) == expected


@pytest.mark.parametrize("kind", ["gml", "graphml", "pajek", "ncol"])
def test_what_igraph_writes(kind, tmp_path):
    graph = igraph.Graph.TupleList([("a", "b", 2.0), ("b", "c", 0.5)], weights=True)
    graph.write(tmp_path / "graph", kind)
    network = read(tmp_path / "graph")
    assert (network.names.tolist(), network.weights.tolist()) == (["a", "b", "c"], [2, 0.5])


@pytest.mark.parametrize("name", ["g.gml", "g.net", "links.json", "g.edges"])
@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig"])
def test_any_text_format_as_windows_saves_it(name, encoding):
    data = WRITERS[name](weighted_graph(0))
    assert edges(load(data.decode().replace("\n", "\r\n").encode(encoding), name)) == edges(load(data, name))


def test_gml_with_repeats_entities_and_coordinates():
    network = load(
        """Creator "someone" # a comment
        Graph [ directed 1
          node [ id 5 label "R&D &amp; Jos&#233;" value 1 graphics [ x 1.5 y 2 fill "#fff" ] ]
          node [ id 6 label "b [x]" value 2 graphics [ x 0 y 0 ] ]
          edge [ source 5 target 6 value 2 ] edge [ source 6 target 5 value 3 ] ]"""
    )
    assert edges(network) == {"R&D & José-b [x]": 5}
    assert network.coordinates.tolist() == [[1.5, 2], [0, 0]]
    assert (network.report.directed, network.report.weight) == (True, "value")


def test_gml_keeps_its_numbers_where_labels_repeat_or_lack():
    network = load('graph [ node [ id 1 label "a" ] node [ id 2 ] edge [ source 1 target 2 ] ]')
    assert (network.ids.tolist(), network.names.tolist()) == (["1", "2"], ["a", "2"])


def test_graphml_from_yed_with_a_group_defaults_and_late_keys():
    network = load(
        """<graphml xmlns:y="urn:y"><key id="t" for="node" attr.name="team"><default>red</default></key>
        <key id="w" for="edge" attr.name="Weight" attr.type="double"><default>2</default></key>
        <graph edgedefault="directed"><edge source="g::a" target="b"/>
          <node id="g"><graph><node id="g::a"><data key="d6"><y:ShapeNode>
            <y:Geometry x="0" y="10" width="30" height="20"/><y:NodeLabel>Ada<y:LabelModel/></y:NodeLabel>
          </y:ShapeNode></data></node></graph></node>
          <node id="b"><data key="t">blue</data><data key="undeclared">7</data></node>
          <edge source="b" target="g"><data key="w">4</data></edge></graph></graphml>"""
    )
    assert edges(network) == {"b-g": 4, "b-g::a": 2}
    assert attributes(network)["g::a"] == {"team": "red", "x": 15, "y": -20, "label": "Ada", "parent": "g"}
    assert attributes(network)["b"] == {"team": "blue", "undeclared": "7"}


@pytest.mark.parametrize(
    "namespace", ["gephi.org/gexf", "gexf.net/1.1draft", "gexf.net/1.2draft", "gexf.net/1.3"]
)
def test_gexf_of_every_version(namespace):
    key = "id" if "gephi" in namespace else "for"
    network = load(
        f"""<gexf xmlns="http://www.{namespace}"><graph>
        <attributes class="node"><attribute id="0" title="class" type="integer"/></attributes>
        <nodes><node id="a" label="Ada"><attvalues><attvalue {key}="0" value="3"/></attvalues>
          <viz:position x="1" y="2"/></node><node id="b"/><node id="c"/></nodes>
        <edges><edge source="a" target="b" weight="8.0"/><edge source="b" target="c"/></edges>
        </graph></gexf>"""
    )
    assert edges(network) == {"a-b": 8, "b-c": 1}
    assert attributes(network)["a"] == {"label": "Ada", "class": 3, "x": 1, "y": 2}


VERTICES = '% a note / *Network n / *Vertices 4 / 1 "a b" 0.1 0.2 0.5 box ic Red / 2 c / 3 "d" / 4 e / '


@pytest.mark.parametrize(
    "sections",
    [
        "*Edges / 1 2 / 1 3 1 c Blue / 4 3 c Red",
        '*arcs :1 "likes" / 1 2 / *ARCS :2 "knows" / 2 1 / 1 3 / *Edges / 3 4',
        "*Edgeslist / 1 2 3 / 2 / 4 3",
        "*Arcslist / 1 2 / *Edgeslist / 3 1 4",
        "*Arcs / 1: 1 2 / 2: 1 3 / 2: d e",
        '*Edges / "a b" c / "a b" d / d e',
        "*Matrix / 0 1 1 0 / 1 0 0 0 / 1 0 / 0 1 / 0 0 1 0",
    ],
)
def test_every_kind_of_pajek_section(sections):
    assert edges(load(VERTICES + sections)) == {"a b-c": None, "a b-d": None, "d-e": None}


def test_a_pajek_project_brings_its_partitions():
    network = load(
        VERTICES + "*Edges / 1 2 2.5 / 3 4 / *Partition camp / *Vertices 4 / 1 / 1 / 2 / 2 / *Network m"
    )
    assert edges(network) == {"a b-c": 2.5, "d-e": 1}
    assert network.known_groups["camp"].tolist() == [0, 0, 1, 1]
    assert "Only the first network" in str(network.report)


def test_a_two_mode_pajek_matrix():
    assert set(edges(load("*Vertices 5 2 / *Matrix / 1 0 0 / 0 1 1"))) == {"1-3", "2-4", "2-5"}


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (
            "%MatrixMarket matrix coordinate pattern symmetric / % note / 4 4 2 / 2 1 / 3 2",
            {"1-2": None, "2-3": None},
        ),
        ("%%MatrixMarket matrix array real general / 2 2 / 0 / 3 / 1 / 0", {"1-2": 4}),
        ("%%MatrixMarket matrix array real symmetric / 3 3 / 0 / 2 / 0 / 0 / 5 / 0", {"1-2": 2, "2-3": 5}),
        ("%%MatrixMarket matrix coordinate real general / 1 2 1 / 1 1 2.5", {"L1-R1": 2.5}),
        ("4 4 2 / 2 1 / 3 2", {"1-2": None, "2-3": None}),
    ],
)
def test_matrix_market(rows, expected):
    assert edges(load(rows, "m.mtx")) == expected


def test_sif_and_adjacency_lists():
    assert load("a\tpp\tb c\td / lone", "n.SIF").ids.tolist() == ["a", "b c", "d", "lone"]
    assert set(edges(load("a pp b c / c pd d", "n.sif"))) == {"a-b", "a-c", "c-d"}
    assert set(edges(load("# note / a b c / b / c d", "n.adjlist"))) == {"a-b", "a-c", "c-d"}


@pytest.mark.parametrize(
    "document",
    [
        {"nodes": [{"name": "a"}, {"name": "b"}], "links": [{"source": 1, "target": 0, "value": 2}]},
        {"nodes": [{"id": "a"}, {"id": "b"}], "links": [{"source": 1, "target": 0, "weight": 2}]},
        {"nodes": [{"id": "a"}], "links": [{"source": {"id": "a"}, "target": {"id": "b"}, "value": 2}]},
        {
            "nodes": [{"key": "a"}, {"key": "b"}],
            "edges": [{"source": "a", "target": "b", "attributes": {"weight": 2}}],
        },
        {"nodes": ["a", "b"], "edges": [{"from": "a", "to": "b", "value": "2"}]},
        {
            "graph": {
                "nodes": {"a": {}, "b": {}},
                "edges": [{"source": "a", "target": "b", "metadata": {"weight": 2}}],
            }
        },
        [{"data": {"id": "a"}}, {"data": {"id": "e", "source": "a", "target": "b", "weight": 2}}],
        [["a", "b", 2]],
    ],
)
def test_json_dialects(document):
    assert edges(load(json.dumps(document))) == {"a-b": 2}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("graph [ node [ id 1 ]", "cut short"),
        ("graph [ / edge [ source 1 ] ]", "line 2.*no target"),
        ("<graphml><graph> / <edge source='a'/></graph></graphml>", "line 2.*'target'"),
        ("<graphml><graph><hyperedge/></graph></graphml>", "hyperedges"),
        ("<!DOCTYPE html><html></html>", "Only GraphML and GEXF"),
        ("*Vertices 2 / *Edges / 1 3", "line 3, '3' is none of the 2 vertices"),
        ("%%MatrixMarket matrix coordinate real general / 2 2 2 / 1 2 1", "cut short"),
        ('{"nodes": []}', "No usable edges"),
    ],
)
def test_mistakes_are_named(rows, message):
    with pytest.raises(InputError, match=message):
        load(rows)


def test_graphs_matrices_and_tables_in_memory():
    graph = weighted_graph(1)
    graph = nx.relabel_nodes(graph, lambda node: node - 1)
    matrix = nx.to_scipy_sparse_array(graph, sorted(graph))
    sources = [
        igraph.Graph.from_networkx(graph),
        matrix,
        scipy.sparse.csc_matrix(matrix),
        matrix.toarray(),
        nx.to_pandas_adjacency(graph),
        nx.to_pandas_edgelist(graph)[["weight", "target", "source"]],
        list(graph.edges(data="weight")),
    ]
    expected = read(graph)
    for source in sources:
        network = read(source)
        assert (network.ids.tolist(), edges(network)) == (list(range(14)), edges(expected))


def test_ids_in_memory_keep_their_types():
    assert set(read(nx.Graph([((0, 1), 1), (1, "1")])).ids) == {(0, 1), 1, "1"}
    network = read(pd.DataFrame({"from": [1, 2, 9], "to": [2, 3, np.nan]}))
    assert list(map(repr, network.ids)) == ["1", "2", "3", "9"]


def test_a_directed_multigraph_is_summed():
    graph = nx.MultiDiGraph([("p", "q", {"weight": 2}), ("q", "p", {"weight": 2})])
    assert edges(read(graph)) == {"p-q": 4}


@pytest.mark.parametrize(
    "source", [7, None, b"a,b", np.ones((2, 5)), np.array([[0, np.nan], [1, 0]]), nx.Graph(), pd.DataFrame()]
)
def test_what_is_no_network(source):
    with pytest.raises(InputError):
        read(source)
