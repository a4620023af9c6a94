import io
import sys
from html import escape

import networkx as nx
import pandas as pd
import pytest

import paretoscope as ps
from paretoscope.display import progress, summaries
from paretoscope.drawing.elements import holoviews
from paretoscope.writing.exports import PLOTS

MARKUP = "<img src=x onerror=alert(1)> $a$ {b}"


@pytest.fixture(scope="module")
def graph():
    graph = nx.relabel_nodes(nx.karate_club_graph(), lambda node: (33 - node, "member"))
    graph.add_node("alone", community="mine", **{MARKUP: 1})
    graph.name = MARKUP
    return graph


@pytest.fixture(scope="module")
def result(graph):
    return ps.detect(graph)


def test_the_graph_comes_back_with_the_answer(graph, result):
    back = result.to_networkx()
    assert list(back) == list(graph) and nx.utils.edges_equal(back.edges(data=True), graph.edges(data=True))
    assert dict(back.nodes(data="community")) == result.partition
    assert dict(back.nodes(data="confidence")) == pytest.approx(result.confidence, abs=1e-6)
    assert dict(back.nodes(data="club")) == dict(graph.nodes(data="club"))
    assert back.nodes["alone"]["original_community"] == "mine" and graph.nodes["alone"]["community"] == "mine"


@pytest.mark.parametrize("kind", [nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_direction_repeats_and_edge_attributes_come_back(kind):
    edges = [("b", "a", {"kind": "call"}), ("a", "b", {"kind": "mail"}), ("b", "c", {}), ("b", "c", {})]
    back = ps.detect(graph := kind(edges)).to_networkx()
    assert type(back) is kind and list(back.edges(data=True)) == list(graph.edges(data=True))


def test_the_node_table_is_by_id(result):
    table = result.node_table()
    assert table["community"].to_dict() == result.partition
    assert table["level_1"].to_dict() == result.levels[0].partition
    assert ps.score(result.network, table["community"]) == ps.score(result.network, result)
    assert result.node_table("club").groupby("club")["community"].nunique().tolist() == [1, 1]


def test_plots_compose_and_render(result):
    hv = holoviews()
    layout = hv.Layout([result.plot(name) for name in PLOTS if name != "comparison"])
    composed = result.plot("front") * hv.VLine(0.3) + result.plot("network", "club")
    assert [len(hv.render(each, backend="bokeh").children) for each in (layout, composed)] == [
        len(PLOTS) - 1,
        2,
    ]


def test_a_composed_plot_keeps_its_axes(result):
    hv = holoviews()

    def axes(figure):
        return figure.x_range.start, figure.x_range.end, figure.xaxis.axis_label, figure.frame_width

    alone = axes(hv.render(result.plot("front"), backend="bokeh"))
    assert axes(hv.render(result.plot("front") * hv.VLine(0.3), backend="bokeh")) == alone
    beside = hv.render(result.plot("levels") + result.plot("front"), backend="bokeh")
    assert axes(beside.children[1][0]) == alone


def test_own_partitions_are_marked_where_they_score(graph, result):
    scattered = [place % 5 for place in range(len(graph))]
    front = result.plot("front", marks={MARKUP[:9]: scattered, "Best": result.front[0]})
    marks = {element.label: element for element in front}
    scores = ps.score(graph, scattered)
    x, y = scores["modularity"], scores["internal_density"]
    better = sum(each.values[0] >= x and each.values[1] <= y for each in result.front)
    mark = marks[f"{MARKUP[:9]}: dominated by {better} points"]
    assert (mark["x"][0], mark["y"][0]) == pytest.approx((x, y))
    assert holoviews().render(front, backend="bokeh").x_range.start < x
    assert "Best: on the front" in marks


@pytest.mark.parametrize(
    ("name", "marks", "message"),
    [("pie", None, "no plot 'pie'"), ("network", {"a": "club"}, "as pick"), ("front", [{1}], "a name")],
)
def test_a_wrong_plot_is_explained(result, name, marks, message):
    with pytest.raises(ps.InputError, match=message):
        result.plot(name, marks=marks)


def test_summaries_have_a_picture_and_keep_text_as_text(result):
    runs = pd.DataFrame({"algorithm": [MARKUP, MARKUP, "b", "b"], "run": [1, 2, 1, 2], "value": [5, 6, 3, 4]})
    for value in (result, result.network, ps.compare(runs, higher_is_better=True)):
        html = value._repr_html_()
        assert "data:image/png" in html and escape(MARKUP) in html and "<img src=x" not in html


def test_a_large_network_is_summarised_without_a_layout():
    html = ps.read(nx.barabasi_albert_graph(summaries.MOST_DRAWN_NODES + 1, 2, seed=0))._repr_html_()
    assert 'alt="Degrees"' in html and "The network" not in html


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("stream", "patience", "shown"), [(Terminal, 0, True), (Terminal, 3600, False), (io.StringIO, 0, False)]
)
def test_only_long_calls_show_progress_and_only_to_people(stream, patience, shown, graph, monkeypatch):
    monkeypatch.setattr(sys, "stderr", stream())
    monkeypatch.setattr(progress, "SILENT_SECONDS", patience)
    ps.detect(graph, generations=2)
    assert "Searching" in sys.stderr.getvalue() if shown else sys.stderr.getvalue() == ""
