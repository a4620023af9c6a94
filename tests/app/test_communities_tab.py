import io

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import paretoscope as ps
from paretoscope.drawing.colours import colour_communities
from paretoscope_explorer.plots import shading

MARKUP = "<img src=x onerror=console.error(1)>"
SIZES = [8, 6, 5]


def opaque(app):
    return [colour & 0xFF == 0xFF for colour in app.data("Communities: nodes")["colour"]]


def open_tab(app, tmp_path, graph):
    nx.write_graphml(graph, tmp_path / "crews.graphml")
    app.open("?network=karate").upload(tmp_path / "crews.graphml")
    app.tab("Communities")
    expect(app.page.get_by_role("region", name="Details")).to_contain_text("crews")
    expect(app.page.get_by_label("Partition", exact=True)).to_have_value("Recommended")
    return (
        app.page,
        app.page.locator(".community-table tbody tr"),
        app.page.get_by_role("region", name="Details"),
    )


@pytest.fixture
def crews():
    """Three cliques in a row, with markup wherever a user can put text."""
    graph = nx.disjoint_union_all(map(nx.complete_graph, SIZES))
    graph.add_edges_from([(7, 8), (13, 14)])
    for node, crew in enumerate(np.repeat(["north", MARKUP, "=south"], SIZES).tolist()):
        graph.nodes[node].update(
            {"label": f"{MARKUP} Zoë" if node == 8 else f"n{node}", MARKUP: crew, "age": node + 0.5}
        )
    return graph


def test_the_table_drawing_search_and_flows_are_linked(app, tmp_path, crews):
    page, rows, details = open_tab(app, tmp_path, crews)
    expect(rows.locator("td:nth-child(2)")).to_have_text(["8", "6", "5"])
    expect(rows.nth(1)).to_contain_text(f"{MARKUP} Zoë")
    page.get_by_role("button", name="Hubs").click()
    expect(rows.locator("td:nth-child(2)")).to_have_text(["6", "8", "5"])
    page.get_by_role("button", name="Size").click()
    page.get_by_role("button", name="Size").click()
    expect(rows.locator("td:nth-child(2)")).to_have_text(["5", "6", "8"])

    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    table = pd.read_csv(io.BytesIO(download.value.path().read_bytes()))
    assert table["conductance"].tolist() == pytest.approx([1 / 21, 2 / 32, 1 / 57])
    assert table[f"dominant_{MARKUP}"].tolist() == ["'=south", MARKUP, "north"]

    rows.first.click()
    expect(details).to_contain_text("Community 2")
    app.until(lambda: sum(opaque(app)) == 5)

    page.get_by_label("Find a node").fill("zoe")
    expect(page.get_by_role("group", name="Matching nodes")).to_contain_text("Zoë")
    page.keyboard.press("Enter")
    expect(details.get_by_role("heading", level=2)).to_have_text(f"{MARKUP} Zoë")
    expect(rows.nth(1)).to_have_attribute("aria-selected", "true")

    nodes = app.data("Communities: nodes")
    first = nodes["name"].index("n0")
    app.click("Communities", nodes["x"][first], nodes["y"][first])
    expect(rows.nth(2)).to_have_attribute("aria-selected", "true")
    page.keyboard.press("Escape")
    app.until(lambda: all(opaque(app)))

    page.get_by_label("Colour by").select_option(label="age")
    app.until(lambda: len(set(app.data("Communities: nodes")["colour"])) == 19)
    page.get_by_label("Colour by").select_option(label=MARKUP)
    expect(page.locator(".colour-key")).to_contain_text("=south")

    page.get_by_role("button", name="Between two").click()
    expect(page.locator(".flow-caption")).to_contain_text("AMI 1.000")
    ribbons = app.data("Splits and merges: ribbons")
    smallest = next(
        place for place, note in enumerate(ribbons["note"]) if note == "5 nodes: 2 · =south → =south"
    )
    app.click("Splits and merges", 0.5, np.mean(ribbons["ys"][smallest]))
    expect(details).to_contain_text("Community 2")

    page.get_by_role("button", name="Map", exact=True).click()
    app.until(lambda: len(app.data("Community map: bubbles")["x"]) == 3)
    app.until(lambda: app.width("Community map"))
    bubbles = app.data("Community map: bubbles")
    assert np.square(bubbles["radius"]) / bubbles["radius"][0] ** 2 == pytest.approx(np.divide(SIZES, 8))
    app.click("Community map", bubbles["x"][0], bubbles["y"][0])
    expect(details).to_contain_text("Community 0")

    page.get_by_role("button", name="Explore as its own network").click()
    expect(details).to_contain_text("Community 0 of crews")
    expect(details).to_contain_text("28edges")
    page.get_by_role("button", name="Back to crews").click()
    expect(rows).to_have_count(3)


def test_many_communities_are_paged_and_the_focus_comes_into_view(app, tmp_path):
    page, rows, _ = open_tab(app, tmp_path, nx.ring_of_cliques(70, 5))
    expect(rows).to_have_count(50)
    expect(page.locator(".flow-caption")).to_contain_text("of 70 communities")
    page.get_by_label("Find a node").fill("349")
    page.get_by_role("group", name="Matching nodes").get_by_role("button").first.click()
    expect(page.locator(".community-table tr[aria-selected=true]")).to_be_in_viewport()
    page.get_by_label("Partition", exact=True).select_option("Highest modularity")
    expect(page.locator(".community-count")).not_to_have_text("70 communities")
    expect(page.locator(".community-table tr[aria-selected=true]")).to_have_count(1)


def test_attribute_colours_match_communities_and_gaps_are_grey():
    graph = nx.Graph(["ab", "cd", "de"])
    graph.add_node("z")
    nx.set_node_attributes(graph, {"a": "x", "b": "x", "c": "y", "d": "y", "z": "w"}, "kind")
    communities = colour_communities(np.array([1, 1, 0, 0, 0]))
    by_kind = shading.categories(ps.read(graph), "kind", communities).colouring.of_nodes(6)
    assert by_kind[:4] == communities.of_nodes(6)[:4]
    assert by_kind[4] == communities.of_nodes(6)[5]
    assert len(set(by_kind)) == 4
    scale = shading.scale(np.array([2, np.nan, np.inf, 4]), 5)
    assert scale.steps.tolist() == [0, -1, -1, 179, -1]
    assert scale.notes == ["2", "no value", "inf", "4", "no value"]
