import pandas as pd
import pytest

from paretoscope import InputError, read
from tests.reading.samples import attributes, load, upload, workbook

PATH = "0,1 / 1,2 / 2,3"


@pytest.mark.parametrize(
    "nodes",
    [
        upload("Id,group / 3,b / 2,b / 1,a / 0,a"),
        upload("Class of 2020 /  / group;NODE / b;3 / b;2 / a;1 / a;0"),
        upload("pupil\tgroup / 0\ta / 1\ta / 2\tb / 3\tb / 3\tb"),
        upload("# departments / 0 7 / 1 7 / 2 9 / 3 9"),
        upload("a / a / b / b"),
        upload("New York / New York / Rome / Rome"),
        upload(workbook(Sheet=[["id", "group"], [0, "a"], [1, "a"], [2, "b"], [3, "b"]])),
        {0: "a", 1: "a", 2: "b", 3: "b"},
        pd.Series(["b", "b", "a", "a"], [3, 2, 1, 0]),
        pd.DataFrame({"group": ["b", "b", "a", "a"], "id": [3, 2, 1, 0]}),
    ],
)
def test_known_groups_from_any_table(nodes):
    network = load(PATH, nodes=nodes)
    assert {name: labels.tolist() for name, labels in network.known_groups.items()} == {"group": [0, 0, 1, 1]}


def test_a_pajek_partition_counts_from_one():
    network = load(
        '*Vertices 3 / 1 "z" / 2 "y" / 3 "x" / *Edges / 1 2 / 2 3', nodes=upload("*Vertices 3 / 5 / 5 / 6")
    )
    assert dict(zip(network.ids, network.attributes["group"], strict=True)) == {"z": 5, "y": 5, "x": 6}


def test_types_gaps_names_and_new_nodes():
    nodes = upload("id;Label;zip;size;age;ok / 0;Ada;007;1,5;30;TRUE / 1;;010;2;;false / 9;Di;007;;30;")
    network = load(PATH, nodes=nodes)
    assert attributes(network)["0"] == {"Label": "Ada", "zip": "007", "size": 1.5, "age": 30, "ok": True}
    assert network.names.tolist() == ["Ada", "1", "2", "3", "Di"]
    assert network.known_groups["zip"].tolist() == [0, 1, -1, -1, 0]
    assert "describes 2 of 4 nodes, and adds 1 isolated node" in str(network.report)


def test_the_id_column_wins_over_groups_that_look_like_ids():
    network = load("0,1 / 1,2 / 2,3", nodes=upload("id,group / 0,3 / 1,2 / 7,1 / 8,0"))
    assert attributes(network)["0"] == {"group": 3}


def test_a_table_can_use_the_labels_of_a_graph_file():
    graph = '<gexf><graph><node id="0" label="Ada"/><node id="1" label="Bo"/>'
    graph += '<edge source="0" target="1"/></graph></gexf>'
    assert load(graph, nodes=upload("name,team / Bo,x / Ada,y")).attributes["team"].tolist() == ["y", "x"]


def test_groups_can_be_added_to_a_network():
    network = read(load("a,b,2 / b,c,3"), nodes={"a": 1, "b": 1, "c": 2})
    assert (network.weights.tolist(), network.known_groups["group"].tolist()) == ([2, 3], [0, 0, 1])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("id,group / x,1 / y,2", "names none of the network's nodes"),
        ("id,group / 0,a / 0,b", "'0' that disagree"),
        ("a / b", "Put each node's id before its label"),
        ("", "empty"),
    ],
)
def test_a_table_that_does_not_fit(rows, message):
    with pytest.raises(InputError, match=message):
        load(PATH, nodes=upload(rows))
