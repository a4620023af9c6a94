import io
import zipfile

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
        upload("id,group,size / 0.0,a,1 / 1.0,a,2 / 2.0,b,3 / 3.0,b,4 / Total,,10"),
        upload("id,group / 0,é / 1,e\u0301 / 2,ü / 3,ü"),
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


@pytest.mark.parametrize(
    ("rows", "table"),
    [
        ("7,8 / 8,9", "employee_id,name,department / 7,Ada,sales / 8,Bo,sales / 9,Cy,legal"),
        ("7,8 / 8,9", "id,Full Name,age,department / 7,Ada,30,sales / 8,Bo,41,sales / 9,Cy,30,legal"),
        ("7,8 / 8,9", "boss,nr,given name,department / 9,7,Ada,sales / 9,8,Bo,sales / 7,9,Cy,legal"),
        ("Ada,Bo / Bo,Cy", "name,title,department / Ada,Head,sales / Bo,Clerk,sales / Cy,Lawyer,legal"),
    ],
)
def test_key_names_and_groups_are_found(rows, table):
    for nodes in (upload(table), pd.read_csv(io.BytesIO(upload(table).data))):
        network = load(rows, nodes=nodes)
        assert network.names.tolist() == ["Ada", "Bo", "Cy"]
        assert next(iter(network.known_groups)) == "department"


def test_key_names_and_groups_can_be_chosen():
    nodes = upload("desk,badge,title,age,team / 1,2,Head,30,x / 2,3,Clerk,41,x / 3,1,Lawyer,30,y")
    with pytest.raises(InputError, match=r"(?s)node_key='desk'.*node_key='badge'"):
        load("1,2 / 2,3", nodes=nodes)
    network = load("1,2 / 2,3", nodes=nodes, node_key="badge", label="title", groups="Age")
    assert (network.names.tolist(), list(network.known_groups)) == (
        ["Lawyer", "Head", "Clerk"],
        ["age", "team"],
    )
    assert list(read(network, weight=False, largest_component=True).known_groups) == ["age", "team"]
    plain = load("1,2 / 2,3", nodes=nodes, node_key=1, label=False, groups=False)
    assert (plain.names.tolist(), plain.known_groups) == (["1", "2", "3"], {})
    with pytest.raises(InputError, match="no attribute 'tribe'"):
        load("1,2 / 2,3", nodes=nodes, node_key=1, groups="tribe")


def test_names_that_differ_in_case_are_pointed_out():
    network = load("Ada,Bo / Bo,Cy", nodes=upload("name,team / ADA,x / bo,x / Cy,y"))
    assert "'ADA' and 'Ada', 'Bo' and 'bo'" in str(network.report)
    with pytest.raises(InputError, match="'ADA' and 'Ada'"):
        load("Ada,Bo", nodes=upload("name,team / ADA,x / BO,x"))


def test_an_archive_brings_its_node_table():
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("edges.csv", "# source, target\n0,1\n1,2\n")
        archive.writestr("nodes.csv", "# index, name\n0,Ada\n1,Bo\n2,Cy\n3,Di\n")
        archive.writestr("gprops.csv", "# prop_name, value\nname,net\n")
    network = load(stream.getvalue(), "net.csv.zip")
    assert (network.names.tolist(), network.n_edges) == (["Ada", "Bo", "Cy", "Di"], 2)
