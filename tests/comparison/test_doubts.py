"""A table of runs is read rightly, or raises a question whose readings work."""

import io
import shlex
from itertools import product

import numpy as np
import pandas as pd
import pytest

from paretoscope import InputError, Upload, compare
from paretoscope.writing.rankings import comparison_bytes
from paretoscope.writing.tables import xlsx_bytes
from paretoscope_explorer.cli import main

# The slow starter ends best, so counting every iteration as a run reverses the ranking.
CURVES = {"slow": [90, 80, 70, 1], "quick": [9, 8, 7, 6]}
TRACES = pd.DataFrame(
    [
        (name, function, run, step, scale * error + run / 10)
        for (name, curve), (function, scale), run in product(
            CURVES.items(), [("f1", 1), ("f2", 50)], range(4)
        )
        for step, error in enumerate(curve, 1)
    ],
    columns=["algorithm", "function", "run_id", "iteration", "error"],
)
JMETAL = pd.DataFrame(
    [
        (name, "ZDT1", indicator, run, (1 - gap if indicator == "HV" else gap) + run / 1000)
        for (name, gap), indicator, run in product(
            [("good", 0.1), ("bad", 0.4)], ["HV", "IGD", "EP"], range(5)
        )
    ],
    columns=["Algorithm", "Problem", "IndicatorName", "ExecutionId", "IndicatorValue"],
)


def as_file(table):
    return Upload("runs.csv", table.to_csv(index=False).encode())


def question(runs, **options):
    with pytest.raises(InputError) as raised:
        compare(runs, **options)
    return {reading.meaning: reading.options for reading in raised.value.readings}


both_ways = pytest.mark.parametrize("given", [as_file, pd.DataFrame])


@both_ways
@pytest.mark.parametrize("problem", ["function", "test function", "Problem Name"])
def test_iterations_are_steps_and_functions_are_problems(given, problem):
    found = compare(given(TRACES.rename(columns={"function": problem}).assign(host="a")))
    assert (found.ranking, found.problems) == (["slow", "quick"], ["f1", "f2"])
    assert found.explanation.startswith("slow ranks first on error (lower is better)")
    assert "least iteration to reach low levels of error" in found.convergence.explanation
    assert str(found.columns) == (
        f"Algorithm: algorithm. Problem: {problem}. Run: run_id. "
        "Value: error. Step: iteration. Not used: host."
    )


@both_ways
@pytest.mark.parametrize(
    "unknown", [["function"], ["run_id"], ["iteration"], ["function", "run_id", "iteration"]]
)
def test_columns_under_unknown_names_are_asked_about_and_can_be_assigned(given, unknown):
    runs = given(TRACES.rename(columns={name: name[::-1] for name in unknown}))
    assert question(runs, value="error")
    found = compare(runs, problem=2, run=3, step=4)
    pd.testing.assert_frame_equal(
        found.all_duels().drop(columns="measure"), compare(TRACES).all_duels().drop(columns="measure")
    )


@both_ways
def test_iterations_with_no_run_column_are_not_taken_for_runs(given):
    runs = given(TRACES.query("run_id == 0").drop(columns="run_id"))
    meaning, options = next(iter(question(runs).items()))
    assert meaning == "Each is a step of one run"
    assert compare(runs, **options).ranking == ["slow", "quick"]


@both_ways
@pytest.mark.parametrize("runs", [JMETAL, JMETAL.drop(columns="ExecutionId")])
def test_indicators_are_never_pooled(given, runs):
    readings = question(given(runs))
    assert list(readings) == ["HV, higher is better", "IGD, lower is better", "EP, lower is better"]
    for meaning, options in readings.items():
        found = compare(given(runs), **options)
        assert (found.label, found.ranking) == (meaning, ["good", "bad"])
    assert compare(given(runs[runs.IndicatorName == "IGD"])).ranking == ["good", "bad"]


def test_a_direction_that_no_name_tells_is_asked_for():
    assert list(question(JMETAL.replace("EP", "R7")))[2:] == ["R7, higher is better", "R7, lower is better"]
    for runs in (
        JMETAL.replace("EP", "R7").query("IndicatorName == 'R7'"),
        TRACES.rename(columns={"error": "fitness"}),
        TRACES.rename(columns={"error": "value"}).assign(stopped_by="time"),
    ):
        assert list(question(runs)) == ["Higher is better", "Lower is better"]
    assert list(question(TRACES.assign(fitness=1.5))) == [
        "error, lower is better",
        "fitness, higher is better",
        "fitness, lower is better",
    ]
    assert compare(TRACES, True).notes == ["For error, usually lower is better."]


@pytest.mark.parametrize("seed", range(40))
def test_an_unused_factor_is_asked_about_and_further_results_are_not(seed):
    rng = np.random.default_rng(seed)
    levels = [[10, 30], ["small", "medium", "large"], [0.1, 0.5]][seed % 3]
    rows = product("abc", "pq", levels, range(rng.integers(8, 20)))
    runs = pd.DataFrame(rows, columns=["algorithm", "problem", "setting", "run"])
    runs["value"], runs["seconds"] = rng.random((2, len(runs)))
    runs["evaluations"], runs["log"] = rng.integers(10**6, size=len(runs)), [f"{n}.txt" for n in runs.index]
    runs = runs.drop(index=rng.choice(runs.index, 2))
    if seed % 4 == 1:
        runs = runs.drop(columns="run")
    elif seed % 4 == 2:
        runs["run"] = runs.groupby("algorithm").cumcount()
    given = as_file if seed % 5 else pd.DataFrame
    readings = question(given(runs))
    found = {meaning: compare(given(runs), **options) for meaning, options in readings.items()}
    assert len(found["Each is a problem of its own"].problems) == 2 * len(levels)
    assert f"a, setting {levels[0]}" in found["Each is a variant of the algorithm"].ranking
    assert len(compare(given(runs[runs.setting == levels[0]])).problems) == 2


BAD = "algorithm,run,value\na,1,1\na,2,high\na,3,2\nb,1,3\n,2,9\nb,1,0\nb,3,inf\nb,4,0,5\nb,5,\nb,6,4\n"


def test_bad_rows_can_be_skipped_and_are_counted():
    runs = Upload("runs.csv", BAD.encode())
    [options] = question(runs).values()
    found = compare(runs, **options)
    assert found.notes == ["Left out: 1 row with no value.", "Skipped: 5 bad rows, such as line 9."]
    duel = found.one_to_one("a", "b").dominance
    assert (duel.x.tolist(), duel.y.tolist()) == ([1, 2], [3, 4])


def test_many_repeats_are_not_offered_for_skipping():
    runs = JMETAL.drop(columns="IndicatorName")
    assert question(runs, skip_bad_rows=True) == {"Each row is a run of its own": {"run": False}}


def test_a_run_that_ends_on_infinity_is_skipped_whole():
    runs = TRACES.assign(error=TRACES.error.mask(TRACES.index == 3, np.inf))
    assert compare(runs, skip_bad_rows=True).one_to_one("slow", "quick", "f1").counts == (3, 4)


def test_several_sheets_of_runs_are_a_question():
    book = Upload("runs.xlsx", xlsx_bytes({"Pilot": TRACES.replace("slow", "old"), "Final": TRACES}))
    assert compare(book, **question(book)["The sheet Final"]).ranking == ["slow", "quick"]


@pytest.mark.parametrize(
    ("runs", "options"),
    [
        (TRACES, {}),
        (TRACES, {"higher_is_better": True}),
        (JMETAL, {"where": {"IndicatorName": "IGD"}}),
        (JMETAL[["Algorithm", "IndicatorValue"]], {"higher_is_better": False}),
    ],
)
def test_a_written_workbook_states_its_measure_and_ranks_alike(runs, options):
    first = compare(runs, **options)
    book = comparison_bytes(first)
    assert set(pd.read_excel(io.BytesIO(book), engine="openpyxl")["measure"]) == {first.label}
    again = compare(Upload("comparison.xlsx", book))
    pd.testing.assert_frame_equal(again.all_duels(), first.all_duels())


def test_a_workbook_of_rankings_alone_is_not_ranked():
    book = xlsx_bytes({"Ranking by quality": compare(TRACES).table.reset_index()})
    with pytest.raises(InputError, match="not their runs"):
        compare(Upload("comparison.xlsx", book))


@pytest.mark.parametrize(
    "text",
    [
        as_file(JMETAL).data.decode(),
        as_file(
            JMETAL.rename(columns={"IndicatorName": "my size"}).replace({"HV": "S", "IGD": "M", "EP": "L"})
        ).data.decode(),
        BAD,
    ],
)
def test_every_reading_can_be_typed_on_the_command_line(tmp_path, capsys, text):
    (path := tmp_path / "runs.csv").write_text(text)
    assert main(["compare", str(path)]) == 2
    lines = capsys.readouterr().err.splitlines()[1:]
    for line, options in zip(lines, question(path).values(), strict=True):
        assert main(["compare", str(path), *shlex.split(line.rpartition(": ")[2])]) == 0
        printed, expected = capsys.readouterr(), compare(path, **options)
        assert expected.explanation in printed.out and str(expected.columns) in printed.err
