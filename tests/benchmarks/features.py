"""Seconds for each feature in Python, on the command line and in the app: python -m tests.benchmarks.features

The small network is LFR with 200 nodes and the large one has 20,000, both at mixing 0.4.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd

import paretoscope as ps
from paretoscope.lfr import lfr
from tests.app.driving import App, Server, chromium

COMMAND = Path(sys.executable).with_name("paretoscope")
EXPORTS = {
    "Export GraphML": ("out.graphml", "Selected partition: GraphML"),
    "Export the HTML report": ("out.html", "Report that opens offline: HTML"),
    "Save the run": ("out.paretoscope", "Saved run, to reopen: Save"),
}
RUNS = "Rank 6 algorithms on 25 problems"
STUDY = "Study: 3 algorithms, 3 seeds"
CONTESTANTS = ["nsga-net", "leiden", "infomap"]


@contextmanager
def stopwatch(times, feature):
    start = time.perf_counter()
    yield
    times[feature] = time.perf_counter() - start


def command(*words):
    subprocess.run([COMMAND, *map(str, words)], check=True, capture_output=True)


def write_inputs(folder, n_nodes):
    network = lfr(n_nodes, 0.4, mean_degree=12, max_degree=40, sizes=(20, 60), seed=23)
    edges = folder / f"edges{n_nodes}.csv"
    pd.DataFrame({"source": network.sources, "target": network.targets}).to_csv(edges, index=False)
    levels = {"algorithm": list("ABCDEF"), "problem": range(25), "run": range(10 if n_nodes < 1000 else 1000)}
    runs = pd.MultiIndex.from_product(levels.values(), names=list(levels)).to_frame(index=False)
    runs.assign(value=np.random.default_rng(0).random(len(runs))).to_csv(folder / "runs.csv", index=False)
    return edges


def in_python(edges):
    times = {}
    with stopwatch(times, "Read"):
        network = ps.read(edges)
    with stopwatch(times, "Heatmap"):
        ps.correlations(network)
    with stopwatch(times, "Read and detect"):
        result = ps.detect(edges)
    with stopwatch(times, "Detect on another pair"):
        ps.detect(network, objectives="O2,O11")
    with stopwatch(times, "Detect as published"):
        ps.detect(network, "paper")
    with stopwatch(times, "Community table"):
        ps.community_table(result)
    for feature, (name, _) in EXPORTS.items():
        with stopwatch(times, feature):
            ps.export(result, edges.with_name(name))
    with stopwatch(times, "Reopen the run"):
        ps.load_run(edges.with_name("out.paretoscope"))
    with stopwatch(times, RUNS):
        ps.compare(pd.read_csv(edges.with_name("runs.csv"))).ranking  # noqa: B018
    with stopwatch(times, STUDY):
        ps.Study([network], CONTESTANTS, seeds=3).run()
    return times


def on_the_command_line(edges):
    """Each time includes starting Python, and each export includes detecting."""
    commands = {
        "Read and detect": ["detect", edges],
        "Detect on another pair": ["detect", edges, "--objectives", "O2,O11"],
        "Detect as published": ["detect", edges, "--preset", "paper"],
        "Community table": ["detect", edges, "--export", "communities", edges.with_name("table.csv")],
        **{
            feature: ["detect", edges, "--out", edges.with_name(name)]
            for feature, (name, _) in EXPORTS.items()
        },
        RUNS: ["compare", edges.with_name("runs.csv")],
        STUDY: [
            "study",
            edges,
            "--contestants",
            ",".join(CONTESTANTS),
            "--seeds",
            3,
            "--out",
            edges.with_suffix(""),
        ],
    }
    times = {}
    for feature, words in commands.items():
        with stopwatch(times, feature):
            command(*words)
    return times


def in_the_app(edges, browser, server):
    times, app = {}, App(browser, server.url).open("?network=karate")
    page = app.page
    verdict = page.locator(".verdict.yes, .verdict.no")

    def until_a_new_verdict(feature, act):
        server.wait_until_idle()
        page.evaluate("node => { window.old = node }", verdict.element_handle())
        before = verdict.inner_text()
        with stopwatch(times, feature):
            act()
            app.until(lambda: page.evaluate("!old.isConnected") or verdict.all_inner_texts() != [before], 120)
            verdict.wait_for()

    until_a_new_verdict("Read and detect", lambda: app.upload(edges))
    server.wait_until_idle()
    page.get_by_role("button", name="Export").click()
    for feature, (_, button) in EXPORTS.items():
        with stopwatch(times, feature), page.expect_download():
            page.get_by_role("button", name=button).click()
    page.keyboard.press("Escape")
    with stopwatch(times, "Community table"):
        app.tab("Communities")
        page.locator(".community-table tbody tr").first.wait_for()
    app.tab("Explore")
    until_a_new_verdict(
        "Detect on another pair", page.locator("[data-action='expansion,internal_density']").first.click
    )
    until_a_new_verdict("Detect as published", page.get_by_text("As published", exact=True).click)
    until_a_new_verdict("Reopen the run", lambda: app.upload(edges.with_name("out.paretoscope")))
    page.close()
    assert app.faults + server.take_faults() == []
    return times


def starting(edges, browser):
    """With an empty cache of compiled code, and then with a full one."""
    times = {}
    for interface in ("command line", "app"):
        with tempfile.TemporaryDirectory() as cache:
            os.environ["NUMBA_CACHE_DIR"] = cache
            for start in ("first", "later"):
                if interface == "app":
                    began = time.perf_counter()
                    with Server() as server:
                        page = App(browser, server.url).open().page
                        times[f"app, {start} start"] = time.perf_counter() - began
                        page.close()
                        server.wait_until_idle()
                else:
                    with stopwatch(times, f"command line, {start} start"):
                        command("detect", edges)
            del os.environ["NUMBA_CACHE_DIR"]
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, nargs="+", default=[200, 20_000])
    arguments = parser.parse_args()
    columns = {}
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        edges = write_inputs(Path(name), 150)
        print("To the first verdict:", pd.Series(starting(edges, browser)).round(1).to_string(), sep="\n")
        in_python(edges)
        for n_nodes in arguments.nodes:
            edges = write_inputs(Path(name), n_nodes)
            columns["Python", n_nodes] = in_python(edges)
            columns["command line", n_nodes] = on_the_command_line(edges)
            with Server() as server:
                server.wait_until_idle()
                columns["app", n_nodes] = in_the_app(edges, browser, server)
    print(pd.DataFrame(columns).sort_index(axis=1).round(2).to_string())


if __name__ == "__main__":
    main()
