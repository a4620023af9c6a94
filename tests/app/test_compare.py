import io
from dataclasses import replace

import networkx as nx
import pandas as pd
import psutil
import pytest
from bokeh.io import curdoc
from playwright.sync_api import expect

import paretoscope as ps
from paretoscope.examples.lfr import lfr
from paretoscope.reading import Upload
from paretoscope.studies.contestants import gacd
from paretoscope.studies.study import Study
from paretoscope_explorer.state import Tab
from paretoscope_explorer.views import compare as compare_tab
from paretoscope_explorer.views.compare.contest import Contest
from paretoscope_explorer.views.compare.plan import MAX_CONTESTANTS, Plan
from tests.comparison.test_doubts import JMETAL, as_file

PLOT = "Quantile-quantile plot"
MARKUP, TEX = "<img src=x onerror=console.error(1)>", "$$\\frac{a}$$ {x}"
RUNS = pd.DataFrame(
    [
        (name, problem, run, step, value * scale + run)
        for name, values in ((MARKUP, [90, 20, 20]), (TEX, [90, 80, 10]), ("plain", [99, 95, 90]))
        for problem, scale in (("<b>p</b>", 1), ("q", 100))
        for run in range(8)
        for step, value in enumerate(values, 1)
    ],
    columns=["algorithm", "problem", "run", "step", "value"],
)


def side_labels(app):
    """The upper left one, then the lower right one."""
    labels = app.page.evaluate(
        """name => {
            const data = Bokeh.documents[0].get_model_by_name(name)?.renderers
                .find(each => each.glyph.type == "Text").data_source.data
            return data ? Array.from(data.x, (x, row) => [x, data.text[row]]) : []
        }""",
        PLOT,
    )
    return [label.removesuffix(" is better") for _, label in sorted(labels)]


def test_a_default_comparison_plots_and_a_long_one_can_be_stopped(app, server, tmp_path):
    network = lfr(100, 0.4, mean_degree=10, max_degree=25, sizes=(15, 33))
    graph = nx.Graph(zip(network.sources.tolist(), network.targets.tolist(), strict=True))
    nx.set_node_attributes(graph, dict(enumerate(network.attributes["group"].tolist())), "group")
    nx.write_gml(graph, path := tmp_path / "hundred.gml")
    page = app.open("?network=karate").page
    app.upload(path)
    expect(page.get_by_label("Network", exact=True)).to_contain_text("hundred")
    app.tab(Tab.COMPARE)
    expect(page.locator(".compare-progress")).to_have_text("80 of 80 runs finished", timeout=120_000)

    expected = Study(path, seeds=20).run(workers=1, progress=False).compare()
    expect(page.locator(".compare-sentence")).to_have_text(expected.explanation)
    page.get_by_label("GN Fast against Infomap").click()
    duel = expected.one_to_one("GN Fast", "Infomap")
    expect(page.locator(".compare-verdict")).to_have_text(str(duel))
    app.until(lambda: side_labels(app) == ["Infomap", "GN Fast"])
    assert sorted(set(app.data("quantiles")["y"])) == sorted(set(duel.dominance.y))

    page.get_by_role("checkbox", name="GACD O8").click()
    page.get_by_role("button", name="Run an LFR sweep").click()
    expect(page.get_by_text("Mean, lowest and highest run")).to_be_visible(timeout=120_000)
    app.until(lambda: 0.1 in app.data("mixing curves")["x"])
    # The worker for Leiden and Infomap, which has a lower priority, is no part of a study and stays.
    own = psutil.Process(server.process.pid)
    workers = [
        each for each in own.children() if "popen_loky" in str(each.cmdline()) and each.nice() == own.nice()
    ]
    page.get_by_role("button", name="Stop the study").click()
    expect(page.locator(".compare-progress")).to_contain_text("Stopped:")
    assert workers
    app.until(lambda: not any(worker.is_running() for worker in workers))
    expect(page.locator(".compare-ranking button").first).to_be_visible()


def test_uploaded_runs_are_ranked_and_their_names_stay_text(app, tmp_path):
    RUNS.to_csv(path := tmp_path / "runs.csv", sep=";", index=False)
    page = app.open("?network=karate").page
    app.tab(Tab.COMPARE)
    page.get_by_role("button", name="Upload runs").click()
    picker = page.locator(".compare-upload input[type=file]")
    picker.set_input_files(path)
    sentence = page.locator(".compare-sentence")
    expect(sentence).to_contain_text("plain ranks first on value")
    page.get_by_role("button", name="Lower is better").click()
    expect(sentence).to_contain_text(f"{TEX} ranks first on value")
    app.until(lambda: side_labels(app) == [TEX, MARKUP])

    page.get_by_label("Problem").select_option(label="<b>p</b>")
    app.until(lambda: app.data("quantiles")["x"] == list(range(10, 18)))
    page.mouse.move(*app.locate(PLOT, 13, 23))
    expect(page.locator(".bk-tooltip-content")).to_contain_text(MARKUP)

    page.get_by_role("button", name="Convergence").click()
    expect(sentence).to_contain_text(f"{MARKUP} ranks first on convergence")
    page.locator(".compare-ranking button").first.click()
    app.until(lambda: side_labels(app) == [MARKUP, "Competitor"])
    assert page.locator(".compare img").count() == 0

    with page.expect_download() as download:
        page.get_by_label("Download the tables as a workbook").click()
    sheets = pd.read_excel(io.BytesIO(download.value.path().read_bytes()), None, engine="openpyxl")
    assert sheets["Ranking by quality"]["algorithm"].tolist() == [TEX, MARKUP, "plain"]

    picker.set_input_files(
        {"name": "bad.csv", "mimeType": "text/csv", "buffer": b"algorithm,value\na,1\nb,high"}
    )
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("line 3")
    page.keyboard.press("Escape")
    expect(dialog).to_have_count(0)
    expect(sentence).to_contain_text(f"{MARKUP} ranks first on convergence")

    # By keyboard alone, on a tablet.
    page.set_viewport_size({"width": 768, "height": 1024})
    picker.set_input_files({"name": "j.csv", "mimeType": "text/csv", "buffer": as_file(JMETAL).data})
    expect(dialog.get_by_role("button", name="HV, higher is better")).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(dialog).to_contain_text("good ranks first on IGD")
    dialog.get_by_label("The part of ExecutionId").press("Home")
    expect(dialog.locator("th.played")).to_have_count(3)
    dialog.get_by_role("button", name="Rank").press("Enter")
    expect(sentence).to_contain_text("good ranks first on IGD (lower is better)")
    expect(page.locator(".compare-columns")).to_contain_text("Not usedExecutionId")
    assert page.locator(".compare").evaluate("tab => tab.scrollWidth <= tab.clientWidth")


def test_a_chosen_direction_stays_and_nothing_is_replaced_until_accepted(state, settle):
    state.tab, contest = Tab.COMPARE, Contest(state)

    def label_after(action, *arguments):
        action(*arguments)
        settle()
        return contest.findings.quality.label

    runs = as_file(RUNS.assign(error=RUNS["value"], accuracy=-RUNS["value"]))
    assert label_after(contest.open_runs, runs) == "value, higher is better"
    assert label_after(contest.choose_measure, "error") == "error, lower is better"
    assert label_after(contest.choose_measure, "accuracy") == "accuracy, higher is better"
    workbook = Upload("comparison.xlsx", contest.findings.workbook())
    assert label_after(contest.choose_direction, False) == "accuracy, lower is better"
    assert label_after(contest.choose_measure, "value") == "value, lower is better"
    assert label_after(contest.open_runs, as_file(RUNS)) == "value, lower is better"
    assert label_after(contest.open_runs, workbook) == "accuracy, higher is better"

    assert label_after(contest.open_runs, as_file(JMETAL)) == "accuracy, higher is better"
    assert len(contest.draft.error.readings) == 3
    contest.revise(lambda draft: draft.changed(draft.error.readings[0].options))
    assert (
        label_after(contest.revise, lambda draft: draft.assigning("Problem", None))
        == "accuracy, higher is better"
    )
    assert contest.draft.columns.unused == ("Problem",)
    assert label_after(contest.accept, contest.draft) == "HV, higher is better"


def test_no_old_ranking_passes_for_current_and_no_error_outlives_its_cause(state, settle):
    graph = nx.karate_club_graph()
    nx.set_node_attributes(graph, {node: "abc"[node % 3] for node in graph}, "team")
    state.workspace.network, state.tab = ps.read(graph), Tab.COMPARE
    contest = Contest(state)
    contest.change_plan(chosen=frozenset({1, 3}), seeds=2)
    settle()
    plan, (likeliest, other) = contest.plan, state.workspace.network.known_groups
    for changes in ({"groups": other}, {"chosen": frozenset({1, 2})}, {"seeds": 3}, {"sweep": True}):
        contest.change_plan(**changes)
        assert contest.outdated
        contest.adopt(replace(plan, groups=likeliest))
        assert not contest.outdated

    contest.change_plan(chosen=frozenset({1}))
    contest.start()
    settle()
    assert contest.outdated and "at least two" in contest.error
    contest.change_plan(chosen=frozenset({1, 3}), groups=other)
    assert not contest.error
    contest.type_seeds("500")
    contest.start()
    assert not contest.running
    contest.type_seeds("2")
    contest.start()
    settle()
    assert not contest.outdated and set(contest.results.runs["groups"]) == {other}

    state.workspace.network = ps.read(nx.path_graph(9))
    assert contest.outdated
    settle()
    assert not contest.outdated and contest.findings.measure == "modularity"


def test_hours_of_work_wait_for_consent_and_long_work_for_a_click(state, settle):
    state.workspace.network, state.tab = ps.read(nx.gnm_random_graph(3000, 30_000, seed=0)), Tab.COMPARE
    contest = Contest(state)
    slow = [each.name for each in contest.plan.roster].index("Girvan-Newman")
    contest.change_plan(chosen=frozenset({1, slow}))
    settle()
    assert contest.held.reason.startswith("This would take about")
    contest.start()
    settle()
    assert contest.held.needs_consent
    assert contest.held.reason.startswith("Girvan-Newman would run for about")
    assert contest.results is None


def test_a_studys_workbook_can_be_uploaded_again(state, settle):
    state.tab = Tab.COMPARE
    contest = Contest(state)
    contest.add_files([Upload("ring.csv", "\n".join(f"{n},{(n + 1) % 30}" for n in range(30)).encode())])
    settle()
    contest.change_plan(seeds=3)
    contest.start()
    settle()
    contest.choose_measure("seconds")
    settle()
    studied = contest.findings
    contest.open_runs(Upload("comparison.xlsx", studied.workbook()))
    settle()
    assert contest.findings is not studied
    pd.testing.assert_frame_equal(contest.findings.quality.table, studied.quality.table)
    assert contest.findings.quality.label == "time, lower is better"


def test_added_contestants_are_limited_and_unchosen_ones_make_room():
    plan = Plan()
    assert len(plan.adding(gacd()).roster) == len(plan.roster)
    for code in range(1, 1 + MAX_CONTESTANTS - len(plan.roster)):
        plan = plan.adding(gacd(f"O{code}"))
    with pytest.raises(ps.InputError, match="paretoscope study"):
        plan.adding(gacd("O11"))
    roomy = replace(plan, chosen=plan.chosen - {MAX_CONTESTANTS - 1}).adding(gacd("O11"))
    assert roomy.contestants[-1].name == "GACD O11"


def test_a_plot_made_in_the_background_leaves_the_current_document_alone():
    theme = curdoc().theme
    compare_tab.warm_up()
    assert curdoc().theme is theme
