"""Full disks, signals and code pages, met by a real process."""

import os
import signal
import subprocess
import sys
import time

import networkx as nx
import numpy as np
import pandas as pd
import psutil
import pytest

import paretoscope as ps
from paretoscope.network.build import build_network
from paretoscope.writing.exports import check_export
from paretoscope_explorer.cli import main

pytestmark = pytest.mark.skipif(os.name != "posix", reason="They use signals and limits on files.")
MAIN = "from paretoscope_explorer.cli import main; raise SystemExit(main())"
KERNEL = """
from paretoscope.runtime.jit import kernel
from paretoscope.runtime.numba_internals import is_cached

@kernel
def double(x):
    return 2 * x

is_cached(double)
print(double(21), sum(double.stats.cache_hits.values()))
"""


def on_a_disk_of(size):
    """Code after which no file can grow beyond so many bytes."""
    return f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({size}, {size}))\n"


def python(*words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **variables):
    command, environment = [sys.executable, "-B", *words], os.environ | variables
    return subprocess.run(command, stdout=stdout, stderr=stderr, env=environment, timeout=300)


def until(condition):
    deadline = time.monotonic() + 120
    while not (outcome := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return outcome


@pytest.fixture(scope="module", autouse=True)
def compiled():
    """A process on a full disk keeps nothing that it compiles, so each would start anew."""
    ps.detect(nx.ring_of_cliques(20, 5))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    nx.write_edgelist(nx.ring_of_cliques(20, 5), "ring.txt", data=False)
    (tmp_path / "runs.csv").write_text("algorithm,value\nα,1\nα,2\nβ,3\nβ,4\n", "utf-8")
    return tmp_path


@pytest.mark.parametrize(
    ("words", "unbuffered"), [(["detect", "ring.txt"], "1"), (["compare", "runs.csv"], "")]
)
def test_output_that_does_not_fit_the_disk_is_an_error(folder, words, unbuffered):
    with (folder / "out").open("wb") as out:
        run = python("-c", on_a_disk_of(100) + MAIN, *words, stdout=out, PYTHONUNBUFFERED=unbuffered)
    assert run.returncode == 2
    assert run.stderr.splitlines()[-1] == b"paretoscope: The output is incomplete: File too large."
    assert b"Traceback" not in run.stderr


def test_a_log_that_does_not_fit_the_disk_costs_no_result(folder):
    with (folder / "log").open("wb") as log:
        run = python("-c", on_a_disk_of(10) + MAIN, "detect", "ring.txt", stderr=log)
    assert (run.returncode, len(run.stdout.splitlines())) == (0, 101)


def test_redirected_output_is_utf8_under_any_code_page():
    run = python("-c", MAIN, "compare", "runs.csv", PYTHONIOENCODING="cp1252")
    assert "β ranks first" in run.stdout.decode()


def test_kernels_work_whatever_has_become_of_their_cache(folder):
    (script := folder / "script.py").write_text(on_a_disk_of("int(__import__('sys').argv[1])") + KERNEL)

    def answer_and_hits(disk=10**9, cache="cache"):
        only_there = {"NUMBA_CACHE_DIR": cache, "NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator"}
        run = python(script, str(disk), **only_there)
        assert not run.stderr
        return run.stdout.split()

    assert answer_and_hits(cache="ring.txt/no folder can be made here") == [b"42", b"0"]
    assert answer_and_hits(disk=1000) == [b"42", b"0"]
    assert answer_and_hits() == [b"42", b"0"]
    for pattern in ("*.nbc", "*.nbi"):
        os.truncate(next((folder / "cache").rglob(pattern)), 30)
        assert answer_and_hits() == [b"42", b"0"]
    assert answer_and_hits() == [b"42", b"1"]


def test_the_compile_helper_ends_with_its_parent(folder):
    environment = os.environ | {"NUMBA_CACHE_DIR": "cache", "NUMBA_NUM_THREADS": "2"}
    with psutil.Popen([sys.executable, "-c", MAIN, "detect", "ring.txt"], env=environment) as parent:
        [helper] = until(lambda: [each for each in parent.children() if "exercise" in str(each.cmdline())])
        parent.terminate()
    compiled = set(folder.rglob("*.nbc"))

    def is_gone():
        try:
            return helper.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    until(is_gone)
    assert set(folder.rglob("*.nbc")) == compiled


def test_a_terminated_study_writes_its_tables(folder):
    words = ["study", "ring.txt", "--contestants", "leiden,infomap", "--seeds", "40000", "--workers", "1"]
    command = [sys.executable, "-c", MAIN, *words, "--out", "out"]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as study:
        journal = folder / "out" / "study.sqlite"
        until(lambda: journal.exists() and b"trace" in journal.read_bytes())
        study.terminate()
        assert "The same command resumes" in study.communicate(timeout=120)[1]
    assert study.returncode == 128 + signal.SIGTERM
    assert len(pd.read_csv("out/runs.csv")) == len(pd.read_csv("out/traces.csv")) > 0


def test_an_impossible_export_is_found_before_the_search(folder, capsys):
    (folder / "odd.csv").write_text(f"source,target\na\x01b,c\nc,{'d' * 40_000}\n")
    for out, cause in (("a.gexf", "control character"), ("a.xlsx", "too long")):
        assert main(["detect", "odd.csv", "--out", "a.csv", "--out", out]) == 2
        told = capsys.readouterr().err
        assert f"Cannot write {out}" in told and cause in told and "Generation" not in told

    large = build_network(range(1450), *np.triu_indices(1450, 1))
    check_export(large, "a.xlsx", "memberships")
    for what in (None, "edges"):
        with pytest.raises(ps.InputError, match="Edges is too large"):
            check_export(large, "a.xlsx", what)


def test_an_output_that_fails_costs_none_of_the_others(folder):
    words = ["detect", "ring.txt", "--out", "a.graphml", "--export", "front", "front.csv"]
    run = python("-c", on_a_disk_of(20_000) + MAIN, *words)
    assert run.returncode == 2
    assert run.stderr.splitlines()[-1] == b"paretoscope: Cannot write a.graphml: File too large."
    assert sorted(path.name for path in folder.iterdir()) == ["front.csv", "ring.txt", "runs.csv"]
