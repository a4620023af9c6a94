"""Graph formats, from other libraries' writers and in the dialects that their readers refuse."""

import gzip
import json
import pickle

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse

from paretoscope import InputError, detect, read
from tests.reading.samples import WRITERS, attributes, edges, load, upload, weighted_graph


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("seed", range(3))
def test_what_other_libraries_write(name, seed):
    graph = weighted_graph(seed)
    expected = {f"{min(u, v)}-{max(u, v)}": weight for u, v, weight in graph.edges(data="weight")}
    data = WRITERS[name](graph)
    assert edges(load(data, name)) == expected
    assert edges(load(gzip.compress(data), "no-hint.gz")) == expected


@pytest.mark.parametrize("kind", ["gml", "graphml", "pajek", "ncol", "lgl"])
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
        ("<graphml><graph><edge source='a' target='b'/></graph><graph/></graphml>", "second graph"),
        ("<?xml version='1.0' encoding='x-none'?><graphml/>", "x-none"),
        ("dl n=3 format=lowerhalf / data: / 0", "only one whole"),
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


TRIANGLE_AND_TAIL = {"a-b": 2, "a-c": 1, "b-c": 3, "c-d": 1}


@pytest.mark.parametrize(
    "rows",
    [
        "# a / b 2 / c 1 / # b / c 3 / # c / d 1",
        "dl n=4 / format = edgelist1 / labels: / a, b,c / d / data: / 1 2 2 / 1 3 / 2 3 3 / 3 4 1",
        "DL N = 4 FORMAT = EDGELIST1 / LABELS EMBEDDED: / DATA: / a b 2 / a c 1 / b c 3 / c d 1",
        'DL / N=4 / FORMAT = FULLMATRIX DIAGONAL PRESENT / ROW LABELS: / "a" / "b" / "c" / "d" / '
        'COLUMN LABELS: / "a" / "b" / "c" / "d" / DATA: / 0 2 1 0 / 2 0 3 0 / 1 3 / 0 1 / 0 0 1 0',
        "dl n=4 labels embedded / data: / a b c d / a 0 2 1 0 / b 2 0 3 0 / c 1 3 0 1 / d 0 0 1 0",
    ],
)
def test_lgl_and_dl(rows):
    assert edges(load(rows, "net.txt")) == TRIANGLE_AND_TAIL


def test_parquet():
    rows = [(*pair.split("-"), weight) for pair, weight in TRIANGLE_AND_TAIL.items()]
    table = pd.DataFrame(rows, columns=["src", "dst", "weight"])
    nodes = upload(pd.DataFrame({"id": list("abcd"), "team": list("xxyy")}).to_parquet())
    network = load(table.to_parquet(), nodes=nodes)
    assert (edges(network), network.known_groups["team"].tolist()) == (TRIANGLE_AND_TAIL, [0, 0, 1, 1])


@pytest.mark.parametrize("name", ["net.graph", "net.txt"])
def test_metis(name):
    network = load("6 7 / 2 3 / 1 3 / 1 2 4 / 3 5 6 / 4 6 / 4 5", name)
    assert (network.n_nodes, network.n_edges) == (6, 7)
    weighted = load("% a note / 4 2 011 / 9 2 5 / 8 1 5 4 2 / % another / 7 / 6 2 2", name)
    assert (edges(weighted), attributes(weighted)["3"]) == ({"1-2": 5, "2-4": 2}, {"node weight 1": 7})


def test_a_damaged_metis_file_gets_no_advice():
    with pytest.raises(InputError, match="promises 6 nodes and 7 edges") as raised:
        load("6 7 / 2 3 / 1 3 / 1 2 4 / 3 5 6 / 4 6", "net.graph")
    assert not raised.value.readings


def test_vosviewer():
    items, links = [{"id": 1}, {"id": 2}, {"id": 3}], [{"source_id": 1, "target_id": 2, "strength": 2}]
    network = load(json.dumps({"network": {"items": items, "links": links}}))
    assert (network.n_nodes, edges(network)) == (3, {"1-2": 2})


@pytest.mark.parametrize(
    ("name", "data", "kind"),
    [
        ("net", pickle.dumps({}), "pickle"),
        ("net.rds", gzip.compress(b"X\n\0\0\0\3"), "R data"),
        ("net.tgf", b"1 a\n2 b\n#\n1 2", "Trivial Graph"),
        ("net.txt", b"@prefix a: <urn:a> .", "RDF"),
    ],
)
def test_other_formats_are_refused_by_name(name, data, kind):
    with pytest.raises(InputError, match=kind):
        load(data, name)


def test_pajek_from_networkx_with_shape_words_and_a_partition_first():
    rows = "*Partition camp / *Vertices 2 / 1 / 2 / *Network n / *Vertices 2 / "
    network = load(rows + '1 a 0.0 0.0 ellipse sex man team x / 2 "b &#34;c&#34;" / *Edges / 1 2')
    assert network.ids.tolist() == ["a", 'b "c"']
    assert attributes(network)["a"].items() >= {"sex": "man", "team": "x", "camp": 1}.items()


def test_gexf_with_weights_in_time_and_an_edge_of_its_own_direction():
    network = load(
        """<gexf><graph defaultedgetype="undirected">
        <attributes class="edge"><attribute id="weight" title="Weight" type="float"/></attributes>
        <edge source="b" target="a" type="directed"><attvalue for="weight" value="9" start="1" end="2"/>
        <attvalue for="weight" value="0" start="2" end="3"/></edge><edge source="b" target="c" weight="2"/>
        </graph></gexf>"""
    )
    assert (edges(network), network.records.arcs.tolist()) == ({"a-b": 9, "b-c": 2}, [True, False])
    assert "weighs their sum" in str(network.report)


def test_xml_in_an_encoding_of_several_bytes():
    text = '<?xml version="1.0" encoding="Shift_JIS"?><graphml><edge source="東京" target="大阪"/></graphml>'
    assert set(load(text.encode("shift_jis")).ids) == {"東京", "大阪"}


def test_repeats_are_weights_in_a_log_or_a_multigraph():
    pairs = [(u, v) for u in range(8) for v in range(u) for _ in range(10 if u // 4 == v // 4 else 1)]
    for source in (nx.MultiGraph(pairs), upload(" / ".join(f"{u},{v}" for u, v in pairs))):
        assert sorted(read(source).weights) == [1] * 16 + [10] * 12
        assert read(source, count_repeats=False).weights is None
    assert detect(nx.MultiGraph(pairs)).picks["recommended"].labels.tolist() == [0] * 4 + [1] * 4


def test_stray_and_mirrored_repeats_count_once_unless_asked():
    pairs = list(nx.karate_club_graph().edges)
    assert read(pairs + pairs[:3]).weights is read(pairs + [pair[::-1] for pair in pairs]).weights is None
    assert read(pairs + pairs[:3], count_repeats=True).weights.sum() == 81
    assert edges(load("a,b,2 / a,b,5 / b,c,1", count_repeats=False)) == {"a-b": 5, "b-c": 1}


@pytest.mark.parametrize(
    ("source", "options"),
    [
        (upload("person,event / a,x / a,y / b,y / b,z"), {"header": True}),
        (upload("name,x,y,z / a,1,1,0 / b,0,1,1"), {}),
        (upload("% bip unweighted / 1 1 / 1 2 / 2 2 / 2 3"), {}),
        (upload("*Vertices 5 2 / *Edges / 1 3 / 1 4 / 2 4 / 2 5"), {}),
        (upload("dl nr=2, nc=3 format=nodelist2 / data: / 1 1 2 / 2 2 3"), {}),
        (np.array([[1, 1, 0], [0, 1, 1]]), {"format": "two-mode"}),
        (pd.DataFrame([[1, 1, 0], [0, 1, 1]], list("ab"), list("xyz")), {"format": "two-mode"}),
        (pd.DataFrame({"user": [1, 1, 2, 2], "film": [1, 2, 2, 3]}), {"format": "two-mode-edges"}),
        (nx.complete_bipartite_graph(2, 3), {}),
    ],
)
def test_two_modes_are_kept(source, options):
    network = read(source, **options)
    assert (network.second_mode.tolist(), network.known_groups) == ([False] * 2 + [True] * 3, {})
