"""Export and then import loses nothing, and other libraries read what is written."""

import csv
import random
import string

import igraph
import networkx as nx
import openpyxl
import pandas as pd
import pytest

import paretoscope as ps
from tests.reading.samples import attributes, edges, load

AWKWARD = [
    *(
        "007",
        "7",
        "7.0",
        "-5",
        "1e3",
        "NA",
        "null",
        "true",
        "source",
        "Total",
        "9007199254740993",
        "#ai",
        "# a",
        "%",
    ),
    *(
        "=1+1",
        "'=1+1",
        "''@x",
        "+1 555",
        "@me",
        "'tis",
        "a,b",
        "a;b",
        "a\tb",
        "two\nlines",
        'say "hi"',
        '"',
        "<a&b>",
    ),
    *("]]>", "Zoë", "東京", "🙂", "a\\b", "// x", "_x0041_"),
]


def random_graph(seed):
    rng = random.Random(seed)
    names = rng.sample(AWKWARD, 14)
    graph = nx.relabel_nodes(nx.gnm_random_graph(14, 16, seed=seed), dict(enumerate(names)))
    for _, _, values in graph.edges(data=True):
        if seed % 2:
            values["weight"] = rng.lognormvariate(0, 8)
    makers = {
        "team": lambda: rng.choice(AWKWARD),
        "=community": lambda: rng.choice(string.ascii_letters),
        "count": lambda: rng.randrange(-(2**58), 2**58),
        "share": lambda: rng.uniform(-1, 1),
        "active": lambda: rng.random() < 0.5,
    }
    for node in graph:
        graph.nodes[node].update({name: make() for name, make in makers.items() if rng.random() < 0.8})
    return graph


def in_a_cell(values):
    """A spreadsheet keeps 16 digits of a fraction."""
    return {
        name: float(f"{value:.16g}") if isinstance(value, float) else value for name, value in values.items()
    }


@pytest.mark.parametrize("seed", range(12))
def test_export_then_import_loses_nothing(seed, tmp_path):
    result = ps.detect(random_graph(seed), generations=1, nulls=1)
    original = result.network
    ps.export(result, tmp_path / "edges.csv", "edges")
    for suffix in ("graphml", "gexf", "xlsx", "csv"):
        ps.export(result, path := tmp_path / f"out.{suffix}")
        again = ps.read(tmp_path / "edges.csv", nodes=path) if suffix == "csv" else ps.read(path)
        stored = in_a_cell if suffix == "xlsx" else dict
        assert again.ids.tolist() == original.ids.tolist()
        assert edges(again) == stored(edges(original))
        for node, values in attributes(again).items():
            assert values.pop("community") == result.partition[node]
            assert values.pop("confidence") == pytest.approx(result.confidence[node], abs=1e-6)
            del values["x"], values["y"], values["color"]
            assert values == stored(attributes(original)[node])


@pytest.mark.parametrize("suffix", ["graphml", "gexf", "xlsx"])
def test_a_users_own_community_attribute_stays(view, suffix, tmp_path):
    ps.export(view, path := tmp_path / f"out.{suffix}")
    again = ps.read(path)
    assert edges(again) == edges(view.network)
    found = attributes(again)["a"]
    assert (found["team"], found["community"]) == ("R&D", "old")
    assert found["paretoscope_community"] == view.selected.partition["a"]


def test_networkx_and_igraph_read_the_exports(view, tmp_path):
    for suffix in ("graphml", "gexf"):
        ps.export(view, tmp_path / f"out.{suffix}")
    gexf = nx.read_gexf(tmp_path / "out.gexf")
    for graph in (nx.read_graphml(tmp_path / "out.graphml"), gexf):
        assert dict(graph.nodes(data="paretoscope_community")) == view.selected.partition
        assert graph["=1+1"]["d"]["weight"] == 0.1
    drawn = gexf.nodes["a"]["viz"]
    assert "#{r:02x}{g:02x}{b:02x}".format(**drawn["color"]) == gexf.nodes["a"]["color"]
    assert drawn["position"]["x"] == gexf.nodes["a"]["x"]
    assert igraph.Graph.Read_GraphML(str(tmp_path / "out.graphml")).ecount() == 7


def test_no_formula_reaches_a_spreadsheet(view, tmp_path):
    for what in ("partition", "edges", "memberships", "communities"):
        ps.export(view, tmp_path / "out.csv", what)
        ps.export(view, tmp_path / "out.xlsx", what)
        with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as stream:
            texts = [cell for row in csv.reader(stream) for cell in row if "=1+1" in cell]
        assert texts and not any(text.startswith("=") for text in texts)
        sheets = openpyxl.load_workbook(tmp_path / "out.xlsx")
        cells = [cell for sheet in sheets for row in sheet for cell in row if "=1+1" in str(cell.value)]
        assert {cell.data_type for cell in cells} == {"s"}


def test_what_xml_cannot_hold_is_refused(tmp_path):
    for graph, message in (
        (nx.Graph([("a\x01", "b")]), "control character"),
        (nx.Graph([(7, "7")]), "same id"),
    ):
        with pytest.raises(ps.InputError, match=message):
            ps.export(ps.detect(graph), tmp_path / "out.graphml")
    assert not list(tmp_path.iterdir())


def brought(network):
    records = network.records
    values = records.columns.drop(columns="type", errors="ignore").astype("str").fillna("").to_dict("records")
    ends = network.ids[records.sources], network.ids[records.targets]
    return list(zip(*ends, records.arcs, values, strict=True)), edges(network), network.second_mode.tolist()


@pytest.mark.parametrize(
    "rows",
    [
        "from,to,type,calls,since,=note,ok / b,a,Directed,2,2019,x,true / a,b,Directed,1,2021,,false"
        " / c,b,Undirected,4,,<y>,true",
        "source,target,value,target size / b,a,2.5,1 / c,b,1,7",
        "from,to,time / b,a,10:00 / b,a,10:05 / c,b,11:00",
        "graph [ directed 1 edge [ source 2 target 1 kind 7 ] edge [ source 2 target 3 ] ]",
        "name,x,y,z,w / a,1,1,0,0 / b,0,1,1,0",
    ],
)
def test_direction_columns_and_modes_come_back(rows, tmp_path):
    result = ps.detect(load(rows), generations=1, nulls=1)
    for name in ("out.graphml", "out.gexf", "out.xlsx", "out.paretoscope"):
        ps.export(result, path := tmp_path / name)
        again = ps.load_run(path).network if name == "out.paretoscope" else ps.read(path)
        assert brought(again) == brought(result.network)
    ps.export(result, tmp_path / "edges.csv", "edges")
    assert brought(ps.read(tmp_path / "edges.csv")) == brought(result.network)


def test_networkx_gets_back_a_directed_graph_with_its_columns(tmp_path):
    network = load("from,to,weight,kind / b,a,2,x / a,b,1,y / c,b,4,x / y,z,1,x", largest_component=True)
    expected = {("b", "a", 2, "x"), ("a", "b", 1, "y"), ("c", "b", 4, "x")}
    for suffix, reader in (("graphml", nx.read_graphml), ("gexf", nx.read_gexf)):
        ps.export(ps.detect(network), path := tmp_path / f"out.{suffix}")
        assert {(u, v, at["weight"], at["kind"]) for u, v, at in reader(path).edges(data=True)} == expected


def test_ignored_weights_come_back_and_stay_ignored(tmp_path):
    ps.export(ps.detect(load("from,to,weight / a,b,2 / b,c,5", weight=False)), tmp_path / "out.graphml")
    again = ps.read(tmp_path / "out.graphml")
    assert (again.weights, again.records.columns["weight_not_used"].tolist()) == (None, [2, 5])


def test_a_saved_run_keeps_the_chosen_names_and_groups(tmp_path):
    nodes = pd.DataFrame({"id": list("abc"), "team": list("xxy"), "age": [3, 4, 4], "nick": list("PQR")})
    ps.export(
        ps.detect(load("a,b / b,c", nodes=nodes, label="nick", groups="age")), tmp_path / "a.paretoscope"
    )
    again = ps.load_run(tmp_path / "a.paretoscope").network
    assert (again.names.tolist(), next(iter(again.known_groups))) == (list("PQR"), "age")
