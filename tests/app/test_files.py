"""Opening files and exporting, in a real browser."""

import io
import re
import zipfile

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import paretoscope as ps
from paretoscope.drawing.colours import PALETTE
from paretoscope.drawing.styles import MARKS, ON_DARK, PAPER
from paretoscope.writing.view import View
from tests.app.driving import App

MARKUP = "<img src=x onerror=console.error(1)>"
TIES = f"""who;whom;{MARKUP};weight;calls
a;b;x;1;4
b;c;x;1;4
a;c;x;1;4
c;{MARKUP};x;-5;0,5
{MARKUP};e;x;1;4
e;=1+1;x;1;4
=1+1;{MARKUP};x;1;4
y;z;x;1;1
"""


def download(app, name):
    with app.page.expect_download() as started:
        app.page.get_by_role("button", name=name).click()
    return ps.Upload(started.value.suggested_filename, started.value.path().read_bytes())


def network_menu(app):
    return app.page.get_by_label("Network", exact=True).locator("option:checked")


def test_the_preview_mends_a_file_and_the_exports_follow_it(app, tmp_path):
    (tmp_path / "ties.csv").write_text(TIES)
    (tmp_path / "teams.csv").write_text("id,team\na,R&D\nb,R&D\ne,Sales\n")
    page = app.open("?network=karate").page
    dialog = page.get_by_role("dialog", name="Import")

    app.upload(tmp_path / "ties.csv")
    expect(dialog.get_by_role("alert")).to_contain_text("line 5, column 4 (weight)")
    expect(dialog.get_by_role("cell", name=MARKUP).first).to_be_visible()
    expect(dialog.get_by_role("button", name="Open")).to_be_disabled()
    expect(network_menu(app)).to_have_text("Karate club")

    dialog.get_by_role("button", name="Drop negative edges").first.click()
    expect(dialog).to_contain_text("1 dropped for negative weight")
    dialog.get_by_label("One end").select_option(label="whom")
    expect(dialog).to_contain_text("whom and who")
    dialog.get_by_label("Weights").select_option(label="calls")
    expect(dialog).to_contain_text("from calls")
    dialog.get_by_role("button", name="Keep only the largest component").click()
    expect(dialog).to_contain_text("6 nodes, 7 edges")
    with page.expect_file_chooser() as chooser:
        dialog.get_by_role("button", name="Choose a file").click()
    chooser.value.set_files(tmp_path / "teams.csv")
    expect(dialog).to_contain_text("describes 3 of 8 nodes")
    dialog.get_by_role("button", name="Open").click()
    expect(network_menu(app)).to_have_text("ties")

    page.get_by_role("button", name="Export").click()
    file = download(app, "Selected partition: GraphML")
    graph = nx.read_graphml(io.BytesIO(file.data))
    assert file.name == "ties-partition.graphml"
    assert (graph["c"][MARKUP]["weight"], graph.nodes["a"]["team"], len(graph)) == (0.5, "R&D", 6)
    assert b"\n'=1+1," in download(app, "Selected partition: CSV").data
    report = download(app, "Report that opens offline: HTML").data.decode()
    assert "ties.csv --columns whom who --nodes teams.csv --weight calls" in report


DROP = """(element, text) => {
    const dataTransfer = new DataTransfer()
    dataTransfer.items.add(new File([text], "staff.csv"))
    const options = {dataTransfer, bubbles: true, cancelable: true, composed: true}
    element.dispatchEvent(new DragEvent("drop", options))
}"""


def test_a_doubtful_file_asks_first_and_a_node_table_is_never_lost(app, tmp_path):
    (tmp_path / "class.csv").write_text("name,friend1,friend2\nAsh,Bo,Cy\nBo,Ash,Di\nEd,Ash,Bo\n")
    page = app.open("?network=karate").page
    dialog = page.get_by_role("dialog", name="Import")

    app.upload(tmp_path / "class.csv")
    expect(dialog.get_by_role("cell", name="friend2")).to_be_visible()
    expect(dialog.get_by_role("button", name="Open")).to_be_disabled()
    dialog.get_by_role("button", name="Cancel").click()
    expect(dialog).to_be_hidden()
    expect(network_menu(app)).to_have_text("Karate club")

    app.upload(tmp_path / "class.csv")
    dialog.get_by_role("button", name="an edge between 'friend1' and 'friend2'").click()
    expect(dialog).to_contain_text("friend1 and friend2")
    dialog.get_by_role("button", name="a node and its neighbours").click()
    expect(dialog).to_contain_text("adjacency list")
    table = "name,year,team\nAsh,1,x\nBo,1,y\nCy,2,x\n"
    dialog.get_by_role("button", name="Choose a file").evaluate(DROP, table)
    expect(dialog).to_contain_text("describes 3 of 5 nodes")
    dialog.get_by_label("Known groups").select_option(label="year")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Finish opening").click()
    expect(dialog).to_contain_text("describes 3 of 5 nodes")
    expect(dialog.get_by_label("Known groups").locator("option:checked")).to_have_text("year")
    expect(network_menu(app)).to_have_text("Karate club")
    dialog.get_by_role("button", name="Open").click()
    expect(network_menu(app)).to_have_text("class")


def test_a_saved_run_reopens_on_its_selection_and_a_damaged_one_changes_nothing(app, tmp_path):
    result = ps.detect(nx.les_miserables_graph())
    point = result.history[1].front[-1]
    ps.export(View(result, point, generation=1), path := tmp_path / "novel.paretoscope")
    (tmp_path / "cut.paretoscope").write_bytes(path.read_bytes()[:-99])
    page = app.open("?network=karate").page

    app.upload(tmp_path / "cut.paretoscope")
    expect(page.get_by_role("alert")).to_contain_text("damaged")
    expect(network_menu(app)).to_have_text("Karate club")

    app.upload(path)
    expect(network_menu(app)).to_have_text("network")
    page.get_by_role("button", name="Export").click()
    table = pd.read_csv(io.BytesIO(download(app, "Selected partition: CSV").data), index_col="node")
    assert table["community"].to_dict() == point.partition != result.partition
    again = ps.load_run(download(app, "Saved run, to reopen: Save"))
    assert again.generation == 1
    assert [each.hypervolume for each in again.result.history] == [
        each.hypervolume for each in result.history
    ]


def test_an_upload_in_many_pieces_with_its_node_table(app, tmp_path):
    """Larger than the most that the server takes in one message."""
    with zipfile.ZipFile(tmp_path / "big.zip", "w") as archive:
        archive.writestr("readme.txt", np.random.default_rng(0).bytes(24 << 20))
        archive.writestr("big.edges", "a b\nb c\n")
    (tmp_path / "nodes.csv").write_text("id,team\nlone,x\na,y\n")
    page = app.open("?network=karate").page
    app.upload([tmp_path / "nodes.csv", tmp_path / "big.zip"])
    page.get_by_role("button", name="Import report").click()
    expect(page.get_by_role("dialog", name="Import")).to_contain_text("4 nodes, 2 edges")


def test_the_plots_of_another_tab_are_exported_in_their_colours_and_on_white(app):
    page = app.open("?network=karate&theme=dark").page
    app.tab("Communities")
    page.get_by_text("Click a ribbon").wait_for()
    colours = {f"#{rgba >> 8:06x}" for rgba in app.data("Communities: nodes")["colour"]}
    page.get_by_role("button", name="Export").click()
    expect(page.get_by_role("dialog", name="Export").get_by_role("button", name=": SVG")).to_have_count(2)
    for name in ("Communities", "Splits and merges"):
        fills = set(re.findall(r"fill: (#\w{6})", download(app, f"{name}: SVG").data.decode()))
        assert fills & set(PALETTE) == colours
        assert PAPER in fills and not fills & set(ON_DARK.values())


@pytest.mark.parametrize("objectives", [["modularity", "internal_density"], ["modularity"]])
def test_the_report_works_offline(browser, objectives, tmp_path):
    graph = nx.relabel_nodes(nx.karate_club_graph(), {0: MARKUP, 1: "</script>"})
    graph.name = MARKUP
    result = ps.detect(graph, objectives=objectives)
    ps.export(result, path := tmp_path / "report.html")
    tab = App(browser, path.as_uri())
    page = tab.page
    page.goto(tab.url)
    expect(page.locator("h1")).to_have_text(MARKUP)
    expect(page.locator("#verdict")).to_have_text(f"Recommended: {result.verdict}")
    expect(page.locator("#heatmap td[title]")).to_have_count(121)
    expect(page.locator("#command")).to_contain_text("paretoscope detect")
    expect(page.locator("#selection")).to_contain_text(
        f"{result.picks['recommended'].n_communities} communities"
    )
    expect(page.locator(f"#front path[stroke='{MARKS['recommended'].colour}']")).to_have_count(1)
    if len(objectives) == 2:
        before = page.evaluate("document.querySelector('canvas').toDataURL()")
        page.locator(".point[data-point='0']").click(force=True)
        expect(page.locator("#selection")).to_contain_text(f"{result.front[-1].n_communities} communities")
        assert page.evaluate("document.querySelector('canvas').toDataURL()") != before
        page.locator("#levels button").last.click()
        expect(page.locator("#selection")).to_contain_text(f"Level {len(result.levels)}")
    page.close()
    assert tab.faults == []
