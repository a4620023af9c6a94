import json
import os
import sqlite3
import subprocess
import sys
import textwrap
from contextlib import closing

import networkx as nx
import pandas as pd
import psutil
import pytest

import paretoscope as ps
from paretoscope.comparison import compare
from paretoscope.runtime.tasks import CRASHED
from paretoscope.studies.contestants import gacd
from paretoscope.studies.problems import lfr_sweep
from paretoscope.studies.results import accuracy_by_mixing
from paretoscope.studies.study import Study

KARATE = nx.karate_club_graph()


def by_parity():
    """A local function, which can reach a worker only by value."""

    def parity(network, seed):
        return {node: (node + seed) // 17 % 2 for node in network.ids}

    return parity


def varied_study():
    networks = [KARATE, *lfr_sweep([0.1, 0.5], 100)]
    return Study(
        networks, ["nsga-net", gacd(population=10, generations=5), "leiden", "gn-fast", by_parity()], 3
    )


@pytest.fixture(scope="module")
def local():
    return varied_study().run(workers=2, progress=False)


def test_a_study_records_every_run(local):
    runs = local.runs
    assert len(runs) == len(runs.groupby(["algorithm", "problem", "run"])) == 5 * 3 * 3
    assert runs[["ami", "nmi", "ari", "modularity", "seconds", "budget"]].notna().all(axis=None)
    assert set(runs["groups"]) == {"club", "group"}
    leiden = accuracy_by_mixing(runs, "ami").query("algorithm == 'Leiden'")
    assert leiden["mixing"].tolist() == [0.1, 0.5]
    assert leiden["mean"].iloc[0] == 1 > leiden["highest"].iloc[1]


def test_results_can_be_compared_on_any_measure(local):
    assert set(local.compare("modularity").ranking[:3]) == {"NSGA-Net O8+O11", "Leiden", "GN Fast"}
    assert len(local.compare().convergence.ranking) == 5
    assert len(local.compare(effort="evaluations").convergence.ranking) == 2
    assert not local.compare("seconds").higher_is_better
    for table in (local.runs, local.traces):
        pd.testing.assert_frame_equal(compare(table).table, local.compare("ami").table)


def test_a_dask_cluster_gives_identical_results(local):
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        remote = varied_study().run(scheduler=cluster.scheduler_address, progress=False)
        failing = Study(KARATE, ["leiden", lambda network, seed: 1 / seed], 1)
        assert failing.run(scheduler=cluster.scheduler_address).failures["error"].str.contains(
            "ZeroDiv"
        ).tolist() == [True]

        def hog(network, seed):
            """It would end Dask's own process, as it would starve it by holding the GIL."""
            if seed:
                os._exit(9)
            raise RuntimeError(os.getppid())

        [dask_worker] = (nanny.pid for nanny in cluster.workers.values())
        errors = Study(KARATE, hog, 2).run(scheduler=cluster.scheduler_address).failures["error"]
        assert errors.tolist() == [f"RuntimeError: {dask_worker}", CRASHED]
    pd.testing.assert_frame_equal(
        remote.traces.drop(columns="seconds"), local.traces.drop(columns="seconds"), check_exact=True
    )


def test_a_failed_or_crashed_run_loses_no_other(capsys):
    def flaky(network, seed):
        if seed == 1:
            raise RuntimeError("out of luck")
        if seed == 2:
            os._exit(9)
        return [0] * network.n_linked

    results = Study(KARATE, [flaky, "leiden"], 4).run(workers=1)
    assert results.failures["run"].tolist() == [1, 2]
    assert results.failures["error"].str.contains("out of luck|process died").all()
    assert len(results.runs) == 6
    assert "Left out: 2 failed runs." in results.compare().notes
    assert "flaky failed on" in capsys.readouterr().err


def test_closing_kills_the_work_and_a_new_study_resumes(tmp_path):
    log, gate = tmp_path / "calls", tmp_path / "gate"

    def gated(network, seed):
        with log.open("a") as file:
            file.write(f"{seed} {os.getpid()}\n")
        while seed == 2 and not gate.exists():
            pass
        return [0] * network.n_linked

    def calls():
        return [[int(word) for word in line.split()] for line in log.read_text().splitlines()]

    with closing(Study(KARATE, gated, 4, folder=tmp_path).stream(workers=1)) as stream:
        next(results for results in stream if len(results.finished) == 2 and len(calls()) == 3)
    assert not psutil.pid_exists(calls()[-1][1])

    gate.touch()
    resumed = Study({"renamed": KARATE}, gated, 4, folder=tmp_path)
    assert len(resumed.results.runs) == 2
    assert resumed.run(workers=1, progress=False).runs["run"].tolist() == [0, 1, 2, 3]
    assert [seed for seed, _ in calls()] == [0, 1, 2, 2, 3]

    changed = KARATE.copy()
    changed.remove_edge(0, 1)
    assert Study(changed, gated, 4, folder=tmp_path).results.runs.empty


def test_an_unguarded_script_works_and_its_death_ends_the_workers(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        textwrap.dedent("""
            import os
            import networkx as nx
            from paretoscope.studies.study import Study

            def mine(network, seed):
                if seed == 1:
                    graph = __import__("igraph").Graph.Erdos_Renyi(3000, m=30000)
                    print(os.getpid(), flush=True)
                    graph.community_edge_betweenness()
                return [0] * network.n_linked

            study = Study(nx.karate_club_graph(), mine, 2, folder="runs")
            print(len(study.results.runs), flush=True)
            if study.results.runs.empty:
                for results in study.stream(workers=1):
                    if results.finished:
                        print("kept", flush=True)
        """)
    )
    command = [sys.executable, script]
    with subprocess.Popen(
        command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as parent:
        try:
            assert parent.stdout.readline() == "0\n"
            seen = set()
            while len(seen) < 2:
                seen.add(parent.stdout.readline().strip())
                assert "" not in seen
        finally:
            parent.kill()
        # The worker shares the pipe, so its end is the worker's too.
        parent.communicate(timeout=60)
    assert subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout == "1\n"


def test_damaged_records_are_made_again_and_the_rest_are_kept(tmp_path, capsys):
    row = [0.1, None, 0.5, 0.5, 0.5, 0.4, 3]
    shapes = [[], [row[1:]], [[*row[:-1], None]], [["soon", *row[1:]]], [[-1.0, *row[1:]]], 7]
    damage = ['{"trace": [[0.', b"\xff\x00", None, "[]", *(json.dumps({"trace": each}) for each in shapes)]
    before = Study(KARATE, "leiden", 12, folder=tmp_path).run(workers=1).runs
    with closing(sqlite3.connect(tmp_path / "study.sqlite")) as database, database:
        database.executemany("UPDATE runs SET record = ?2 WHERE rowid = ?1", enumerate(damage, 1))
    after = Study(KARATE, "leiden", 12, folder=tmp_path).run(workers=1).runs
    assert "Making again 10 runs" in capsys.readouterr().err
    pd.testing.assert_frame_equal(after.drop(columns="seconds"), before.drop(columns="seconds"))
    pd.testing.assert_frame_equal(after.tail(2), before.tail(2))

    (tmp_path / "study.sqlite").write_bytes(b"no database" * 100)
    with pytest.raises(ps.InputError, match="not a database"):
        Study(KARATE, "leiden", 12, folder=tmp_path).run()


def test_hours_of_work_are_announced_before_anything_starts(tmp_path):
    study = Study(
        nx.gnm_random_graph(3000, 30_000, seed=0), ["leiden", "girvan-newman"], folder=tmp_path / "out"
    )
    assert [warning.split()[0] for warning in study.warnings()] == ["Girvan-Newman"]
    with pytest.raises(ps.InputError, match=r"Girvan-Newman would run for about \d+ hours.*allow_slow"):
        study.run()
    assert not (tmp_path / "out").exists()


def test_networks_without_known_groups_are_compared_on_modularity():
    results = Study([nx.path_graph(9), nx.cycle_graph(9)], ["leiden", "gn-fast"], 2).run(1, progress=False)
    assert results.compare().runs.measure == "modularity"
    assert len(results.compare().problems) == 2
    with pytest.raises(ps.InputError, match="AMI needs known groups"):
        results.compare("ami")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"contestants": []}, "at least one"),
        ({"contestants": ["leiden", "leiden"]}, "Two contestants"),
        ({"seeds": 0}, "seeds must be"),
        ({"seeds": [0.5]}, "seeds must be"),
        ({"seeds": 10**12}, "too large"),
        ({"groups": "team"}, "Choose from club"),
    ],
)
def test_bad_studies_are_refused(options, message):
    with pytest.raises(ps.InputError, match=message):
        Study(KARATE, **options)


def test_a_folder_that_cannot_hold_runs_is_refused_before_the_first(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(ps.InputError, match="cannot be kept"):
        Study(KARATE, folder=tmp_path / "file").run()


def test_exit_does_not_wait_for_a_run_under_way():
    script = """
        from concurrent.futures import wait
        from paretoscope.runtime.workers import Worker
        worker = Worker()
        wait([worker.submit(int)])
        worker.submit(__import__("signal").pause)
    """
    subprocess.run([sys.executable, "-c", textwrap.dedent(script)], check=True, timeout=120)
