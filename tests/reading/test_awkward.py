"""Inputs that trip other network tools, each with its right result."""

from itertools import permutations

import networkx as nx
import pytest

import paretoscope as ps
from paretoscope.writing.view import view_of
from tests.reading.samples import TRIANGLES, edges, load


def triangles(bridge, others=1):
    return " / ".join(f"{u},{v},{bridge if u + v == 'cd' else others}" for u, v in TRIANGLES)


def groups(partition):
    return {
        "".join(sorted(node for node in partition if partition[node] == own)) for own in partition.values()
    }


def test_ids_come_back_as_typed():
    network = load("source,target / 007,7 / 7,7.0 / 7.0,9007199254740993")
    assert (set(network.ids), network.n_edges) == ({"007", "7", "7.0", "9007199254740993"}, 3)


def test_words_for_missing_values_are_names_and_a_lone_node_is_reported():
    network = load("source,target / NA,ZA / ZA,null / BW,")
    assert (network.ids.tolist(), network.n_edges) == (["NA", "ZA", "null", "BW"], 2)
    assert network.report.lone_rows == network.report.isolated == 1
    assert "line 4 ('BW')" in str(network.report)


@pytest.mark.parametrize("rows", ["source,target / C#,Go / Go,F# / #ai,Go", "#ai Go / C# Go / Go F#"])
def test_a_hash_is_part_of_a_name(rows):
    assert set(edges(load(rows))) == {"#ai-Go", "C#-Go", "F#-Go"}


def test_a_matrix_keeps_its_isolated_node(tmp_path):
    network = load(",p,q,r / p,0,1,0 / q,1,0,0 / r,0,0,0")
    assert (network.n_nodes, edges(network)) == (3, {"p-q": None})
    ps.export(ps.detect(network), tmp_path / "out.graphml")
    assert {"x", "y", "community"} <= nx.read_graphml(tmp_path / "out.graphml").nodes["r"].keys()


def test_lone_nodes_are_communities_of_their_own():
    network = load("p,q / r,s / y / z")
    partition = ps.detect(network).partition
    assert groups(partition) == {"pq", "rs", "y", "z"}
    assert ps.score(network, partition)["modularity"] == pytest.approx(0.5)


def test_an_edge_of_zero_weight_is_dropped_and_reported():
    network = load(triangles(0))
    assert (network.n_edges, network.report.zero_weights, network.report.components) == (6, 1, 2)
    assert groups(ps.detect(network).partition) == {"abc", "def"}


@pytest.mark.parametrize(
    "rows",
    [
        triangles(0, 0),
        "",
        " / ",
        "\ufeff",
        "source,target",
        "node1 node2",
        "From;To;Weight / ;;",
        "# a note",
        "a,a",
    ],
)
def test_no_usable_edges(rows):
    with pytest.raises(ps.InputError, match="No usable edges"):
        load(rows)


def test_a_negative_weight_names_its_row_and_the_ways_on():
    with pytest.raises(ps.InputError, match=r"(?s)line 7.*-5.*drop_negative=True.*weight=False"):
        load(triangles(-5))
    dropped, ignored = load(triangles(-5), drop_negative=True), load(triangles(-5), weight=False)
    assert (dropped.n_edges, dropped.report.negative_weights) == (6, 1)
    assert (ignored.n_edges, ignored.weights) == (7, None)


def test_semicolons_and_decimal_commas():
    network = load("source;target;WEIGHT / p;q;9,5 / r;s;9,5 / q;r;0,5 / s;p;0,5")
    partition = ps.detect(network).partition
    assert groups(partition) == {"pq", "rs"}
    assert ps.score(network, partition)["modularity"] == pytest.approx(0.45)


@pytest.mark.parametrize("header", ["source;target;WEIGHT / ", " / "])
def test_a_word_among_weights_names_line_and_column(header):
    with pytest.raises(ps.InputError, match=r"line 3, column 3.*'high'"):
        load(header + "p;q;9,5 / r;s;high / q;r;0,5 / s;p;0,5")


@pytest.mark.parametrize("rows", list(permutations(["p,q,5", "q,p,1", "q,r,2"])))
def test_opposite_weights_are_summed_in_any_order(rows):
    network = load(" / ".join(rows))
    assert edges(network) == {"p-q": 6, "q-r": 2}
    assert "are summed" in str(network.report)


def test_a_stray_repeat_is_no_weight():
    network = load("a,b / b,a / a,b / b,c")
    assert (edges(network), network.report.repeats) == ({"a-b": None, "b-c": None}, 2)


@pytest.mark.parametrize(
    "rows",
    [
        "From,To / a,b / b,c",
        "node1 node2 / a b / b c",
        "SOURCE;TARGET / a;b / b;c",
        "kind,target,source / x,b,a / y,c,b",
        "Gene B\tnote\tGene A / b\tx\ta / c\ty\tb",
        "a,b / b,c",
        "a b / b c",
    ],
)
def test_a_header_is_no_edge_and_an_edge_is_no_header(rows):
    assert set(edges(load(rows))) == {"a-b", "b-c"}


@pytest.mark.parametrize(
    "values", [(1700000000, 1700000500), ("friend", "rival"), (2019, 2021), ("2024-01-31", "2024-02-01")]
)
def test_times_and_text_are_not_weights(values):
    network = load(f"a,b,{values[0]} / b,c,{values[1]}")
    assert (network.weights, network.report.unused_columns) == (None, ("column 3",))


def test_the_report_names_the_weight_column_and_the_user_can_change_it():
    assert "from column 3" in str(load("a,b,2,7 / b,c,3,8").report)
    assert edges(load("a,b,2,7 / b,c,3,8", weight=4)) == {"a-b": 7, "b-c": 8}


def test_colours_return_with_the_selection():
    rows = " / ".join(f"{3 * at + u},{3 * at + v}" for at in range(25) for u, v in ((0, 1), (1, 2), (0, 2)))
    result = ps.detect(load(rows))
    chosen = result.picks["recommended"]
    view = view_of(result)
    before = view.colouring(chosen).of_communities
    view.colouring(result.history[0].population[0])
    assert view.colouring(chosen).of_communities == before
    assert len(set(before)) == 25
