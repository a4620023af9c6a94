"""Reading and writing through `paretoscope detect`."""

import io
import shlex

import networkx as nx
import pandas as pd
import pytest

import paretoscope as ps
from paretoscope.writing.command import command_caveat, repeat_command
from paretoscope.writing.html_report import report_bytes
from paretoscope.writing.view import view_of
from paretoscope_explorer.cli import main


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ties = nx.karate_club_graph().edges(data="weight")
    rows = [f"{weight},5|n{u}|n{v}" for u, v, weight in ties] + ["1|=x|Zoë", "-1|n0|n9"]
    (tmp_path / "my 'ties'.txt").write_text("\n".join(["calls|who|whom", *rows]), "utf-8")
    (tmp_path / "teams.csv").write_text("id,community\nn0,old\n")
    (tmp_path / "pair.csv").write_text("=x,Zoë\n", "utf-8")
    return tmp_path


def test_the_command_in_the_report_repeats_the_run(capsys):
    reading = {
        "weight": "calls",
        "columns": ("who", "whom"),
        "delimiter": "|",
        "decimal": ",",
        "header": True,
    }
    network = ps.read(
        "my 'ties'.txt", nodes="teams.csv", drop_negative=True, largest_component=True, **reading
    )
    result = ps.detect(
        network, "paper", objectives=["O8", "O10"], population=12, generations=3, seed=5, null_model="degrees"
    )
    view = view_of(result, "max-min")
    assert main(shlex.split(repeat_command(view))[1:]) == 0
    printed = capsys.readouterr()
    table = pd.read_csv(io.StringIO(printed.out), index_col="node")
    assert table["community"].to_dict() == view.selected.partition
    assert table.loc["n0", "original_community"] == "old"
    assert "1 dropped for negative weight" in printed.err


def test_the_command_gives_whatever_is_selected_or_says_that_it_cannot(capsys):
    result = ps.detect(ps.read("my 'ties'.txt", weight=False), "paper", population=20, generations=8)
    named = set()
    for pick in ("infomap", "leiden", *result.levels, *result.front[:3]):
        view = view_of(result, pick)
        words = shlex.split(repeat_command(view))
        assert (main(words[1:]), command_caveat(view)) == (0, "")
        table = pd.read_csv(io.StringIO(capsys.readouterr().out), index_col="node")
        assert table["community"].tolist() == list(view.selected.partition.values())
        named.add(words[-1].partition("_")[0])
    assert {"infomap", "point"} <= named
    assert view_of(result, "level_1").selected is result.levels[0]
    early = view_of(result, result.history[0].population[-1])
    assert "--pick" not in repeat_command(early)
    assert b"No command gives the partition selected here" in report_bytes(early)


def test_a_question_offers_flags_that_answer_it(folder, capsys):
    (folder / "class.csv").write_text("name,friend1,friend2\nAsh,Bo,Cy\nBo,Ash,Di\nEd,Ash,Bo\n")
    assert main(["detect", "class.csv"]) == 2
    flags = capsys.readouterr().err.splitlines()[1].rpartition(": ")[2]
    assert flags == "--format adjlist --header"
    assert main(["detect", "class.csv", *flags.split(), "--no-count-repeats", "--no-groups"]) == 0
    assert len(capsys.readouterr().out.splitlines()) == 6


def test_standard_output_is_spreadsheet_safe_csv(capsys):
    assert main(["detect", "pair.csv", "--no-weight", "--no-header"]) == 0
    assert capsys.readouterr().out.splitlines() == ["node,community,confidence", "'=x,0,1.0", "Zoë,0,1.0"]


def test_several_outputs(folder, capsys):
    assert (
        main(
            ["detect", "pair.csv", "--out", "a.gexf", "--out", "a.paretoscope", "--export", "front", "f.csv"]
        )
        == 0
    )
    assert capsys.readouterr().out == ""
    assert ps.read("a.gexf").n_edges == ps.load_run("a.paretoscope").network.n_edges == 1
    assert pd.read_csv("f.csv")["communities"].tolist() == [1]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--out", "./pair.csv"], "is an input"),
        (["--nodes", "teams.csv", "--out", "teams.csv"], "is an input"),
        (["--out", "a.csv", "--export", "front", "a.csv"], "its own name"),
        (["--out", "a.doc"], "End its name"),
        (["--pick", "level"], "no pick 'level'"),
        (["--weight", "size"], "no weight column 'size'"),
    ],
)
def test_mistakes_show_before_the_search(words, message, capsys):
    assert main(["detect", "pair.csv", *words]) == 2
    printed = capsys.readouterr()
    assert message in printed.err and "Generation" not in printed.err
