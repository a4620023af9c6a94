import networkx as nx
import pandas as pd
import pytest

from paretoscope_explorer.cli import main

RUNS = "algorithm,problem,run,step,value\n" + "".join(
    f"{name},p,{run},{step},{value + run}\n"
    for name, values in (("=hare\x1b[2J", [90, 20, 20]), ("tortoise", [90, 80, 10]))
    for run in range(8)
    for step, value in enumerate(values, 1)
)


def test_compare_ranks_quality_and_convergence(tmp_path, capsys):
    (runs := tmp_path / "runs.csv").write_text(RUNS)
    out = tmp_path / "duels.csv"
    assert main(["compare", str(runs), "--lower-is-better", "--actor", "tortoise", "--out", str(out)]) == 0
    text = capsys.readouterr().out
    assert "value, lower is better" in text
    assert "tortoise ranks first on value" in text
    assert "=hare [2J ranks first on convergence" in text
    assert "p: tortoise dominates =hare [2J" in text
    assert pd.read_csv(out)[["aspect", "actor"]].to_numpy().tolist() == [
        ["quality", "tortoise"],
        ["convergence", "'=hare\x1b[2J"],
    ]

    assert main(["compare", str(runs), "--out", str(runs)]) == 2
    assert runs.read_text() == RUNS


def test_study_writes_tables_that_compare_reads_and_runs_nothing_twice(tmp_path, capsys):
    nx.write_gml(nx.karate_club_graph(), network := tmp_path / "karate.gml")
    words = ["study", str(network), "--lfr", "0.2", "--lfr-nodes", "100", "--contestants", "nsga-net,info"]
    words += ["--seeds", "3", "--workers", "1", "--out", str(tmp_path / "out")]
    assert main(words) == 0
    first, runs = capsys.readouterr(), (tmp_path / "out" / "runs.csv").read_text()
    assert "Quality: AMI" in first.out
    assert "12 of 12 runs finished" in first.err

    assert main(words) == 0
    assert capsys.readouterr().out == first.out
    assert (tmp_path / "out" / "runs.csv").read_text() == runs  # A second run would have taken another time.

    assert main(["compare", str(tmp_path / "out" / "traces.csv")]) == 0
    assert capsys.readouterr().out.replace("ami", "AMI") == first.out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "Give network files"),
        (["gone.csv"], "gone.csv"),
        (["edges.csv", "--contestants", "magic"], "no contestant 'magic'"),
        (["edges.csv", "--measure", "ami"], "needs known groups"),
        (["edges.csv", "--workers", "0"], "workers must be"),
        (["edges.csv", "--out", "."], "not a study's"),
        (["--lfr", "0.3", "--lfr-nodes", "4000", "--contestants", "girvan-newman"], "--allow-slow"),
    ],
)
def test_study_refuses_before_it_writes(tmp_path, monkeypatch, capsys, words, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "edges.csv").write_text("from,to\na,b\nb,c\n")
    (tmp_path / "runs.csv").write_text("mine")
    assert main(["study", *words]) == 2
    assert message in capsys.readouterr().err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["edges.csv", "runs.csv"]
    assert (tmp_path / "runs.csv").read_text() == "mine"


def test_a_smaller_study_sets_the_earlier_tables_aside(tmp_path, capsys):
    nx.write_gml(nx.karate_club_graph(), network := tmp_path / "karate.gml")
    words = [
        "study",
        str(network),
        "--contestants",
        "leiden,gn-fast",
        "--out",
        str(tmp_path),
        "--workers",
        "1",
    ]
    for seeds in "2312":
        assert main([*words, "--seeds", seeds]) == 0
    assert capsys.readouterr().err.count("are now in") == 1
    assert len(pd.read_csv(tmp_path / "runs.csv")) == 4
    assert len(pd.read_csv(tmp_path / "earlier-1" / "runs.csv")) == 6
