"""A table of runs, checked and grouped into a sample for each algorithm and problem."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from paretoscope.arrays import Floats
from paretoscope.comparison.convergence import Trace
from paretoscope.errors import InputError
from paretoscope.text import counted, listed

MAX_ALGORITHMS = 100
MAX_DUELS = 50_000
_LARGEST = 1e300


@dataclass(frozen=True, eq=False)
class Sample:
    """The runs of one algorithm on one problem."""

    labels: tuple[int, ...] | None
    """Which runs they are, in an order common to all samples; None if the table does not say."""
    steps: list[Floats]
    histories: list[Floats]
    sign: float

    @cached_property
    def values(self) -> Floats:
        """Where each run ended."""
        return np.array([history[-1] for history in self.histories])

    @cached_property
    def traces(self) -> list[Trace]:
        return [
            Trace(steps, np.maximum.accumulate(self.sign * history))
            for steps, history in zip(self.steps, self.histories, strict=True)
        ]

    def pairs_with(self, other: "Sample") -> bool:
        return self.labels is not None and self.labels == other.labels


@dataclass(frozen=True, eq=False)
class Runs:
    """Make one with `group_runs`."""

    samples: Mapping[Hashable, Mapping[Hashable, Sample]]
    """By problem, then by algorithm."""
    algorithms: list[Hashable]
    higher_is_better: bool
    measure: str
    effort: str | None
    """The name of the step column."""
    notes: tuple[str, ...]

    @property
    def has_steps(self) -> bool:
        return self.effort is not None


def group_runs(table: pd.DataFrame, columns: Mapping[str, Hashable], higher_is_better: bool) -> Runs:
    """Check a table and sort its rows into runs. Messages name a row by the table's index."""
    rows = pd.DataFrame({role: table[column].array for role, column in columns.items()}, table.index)
    rows = rows[rows.notna().any(axis=1)]
    for role in rows.columns.intersection(["value", "step"]):
        rows[role] = _numbers(rows[role], columns[role])
    for role in rows.columns.drop("value"):
        _refuse(rows[role].isna() & rows["value"].notna(), f"has no {columns[role]}")
    everyone = rows["algorithm"].dropna().unique().tolist()
    blank = int(rows["value"].isna().sum())
    rows = rows[rows["value"].notna()]
    if "step" in rows:
        _refuse(~rows["step"].between(0, _LARGEST), f"needs a finite {columns['step']} of 0 or more")
    _check_size(rows)
    keys = rows.columns.drop("value").tolist()
    if "run" in rows or "step" in rows:
        advice = "Number the runs apart" + ("." if "step" in rows else ", or add a step column.")
        _refuse(rows.duplicated(keys), f"repeats the {listed(keys)} of an earlier row", advice)
    return Runs(
        _samples(rows, 1.0 if higher_is_better else -1.0),
        everyone,
        bool(higher_is_better),
        str(columns["value"]).strip(),
        str(columns["step"]).strip() if "step" in rows else None,
        (f"Left out: {counted(blank, 'row')} with no value.",) if blank else (),
    )


def _refuse(faulty: pd.Series, fault: str, advice: str = "") -> None:
    if faulty.any():
        where = f"{str(faulty.index.name or 'row').capitalize()} {faulty.index[faulty.to_numpy().argmax()]}"
        raise InputError(f"{where} {fault}. {advice}".strip())


def _numbers(cells: pd.Series, heading: Hashable) -> pd.Series:
    numbers = pd.to_numeric(cells, errors="coerce").astype(float)
    if (faulty := numbers.isna() & cells.notna()).any():
        _refuse(faulty, f"has {cells[faulty].iloc[0]!r} for {heading}, which is not a number")
    return numbers


def _check_size(rows: pd.DataFrame) -> None:
    if rows.empty:
        raise InputError("The table has no runs with a value.")
    if rows["algorithm"].nunique() > MAX_ALGORITHMS:
        raise InputError(f"The table has too many algorithms: the limit is {MAX_ALGORITHMS}.")
    problems = rows["problem"].to_numpy() if "problem" in rows else np.zeros(len(rows))
    entrants = rows["algorithm"].groupby(problems, sort=False).nunique()
    duels = (entrants * (entrants - 1) // 2).sum()
    if not duels:
        raise InputError("A comparison needs two algorithms with runs on the same problem.")
    if duels > MAX_DUELS:
        raise InputError(
            f"The table has too many pairs of algorithms times problems: the limit is {MAX_DUELS:,}."
        )


def _samples(rows: pd.DataFrame, sign: float) -> dict[Hashable, dict[Hashable, Sample]]:
    problems, problem_names = pd.factorize(
        rows["problem"] if "problem" in rows else pd.Series("all", rows.index)
    )
    algorithms, algorithm_names = pd.factorize(rows["algorithm"])
    steps = rows["step"].to_numpy() if "step" in rows else np.zeros(len(rows))
    if "run" in rows:
        runs = pd.factorize(rows["run"])[0]
    else:
        runs = np.zeros(len(rows), int) if "step" in rows else np.arange(len(rows))
    order = np.lexsort((steps, runs, algorithms, problems))
    keys = np.column_stack([problems, algorithms, runs])[order]
    steps, values = steps[order], rows["value"].iloc[order]
    changes = np.diff(keys, axis=0, append=-1) != 0
    last_of_run = changes.any(axis=1)
    _refuse(
        (values.abs() > _LARGEST) & last_of_run, "ends a run on an infinite value", "Give it a finite one."
    )
    bounds = np.flatnonzero(last_of_run) + 1
    run_steps, histories = np.split(steps, bounds), np.split(values.to_numpy(), bounds)
    run_keys = keys[last_of_run]
    samples: dict[Hashable, dict[Hashable, Sample]] = {problem: {} for problem in problem_names.tolist()}
    names = problem_names.tolist(), algorithm_names.tolist()
    first = 0
    for end in (np.flatnonzero(changes[last_of_run, :2].any(axis=1)) + 1).tolist():
        problem, algorithm, _ = run_keys[first]
        labels = tuple(run_keys[first:end, 2].tolist()) if "run" in rows else None
        sample = Sample(labels, run_steps[first:end], histories[first:end], sign)
        samples[names[0][problem]][names[1][algorithm]] = sample
        first = end
    return samples
