"""What a study has found so far, as tables."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from paretoscope.comparison.columns import Columns
from paretoscope.comparison.ranking import Comparison
from paretoscope.comparison.runs import BadRows, group_runs
from paretoscope.errors import InputError
from paretoscope.studies.contestants import Contestant
from paretoscope.studies.problems import Problem
from paretoscope.studies.trial import TRACE_COLUMNS, Record
from paretoscope.text import counted, listed

MEASURES = {"ami": "AMI", "nmi": "NMI", "ari": "ARI", "modularity": "modularity", "seconds": "time"}
ACCURACIES = ("ami", "nmi", "ari")
"""The measures that need known groups."""
EFFORTS = ("seconds", "evaluations")
_KEYS = ["algorithm", "problem", "run"]


class Trial(NamedTuple):
    """One run that a study plans."""

    contestant: Contestant
    problem: Problem
    seed: int

    @property
    def names(self) -> tuple[str, str, int]:
        return self.contestant.name, self.problem.name, self.seed


@dataclass(frozen=True, eq=False, repr=False)
class Results:
    finished: Sequence[tuple[Trial, Record]]
    failed: Sequence[tuple[Trial, str]]
    problems: Sequence[Problem]
    planned: int

    def __repr__(self) -> str:
        failed = f", {len(self.failed):,} failed" if self.failed else ""
        return f"{len(self.finished):,} of {counted(self.planned, 'run')} finished{failed}"

    @property
    def ended(self) -> int:
        return len(self.finished) + len(self.failed)

    @property
    def comparable(self) -> bool:
        """Whether two contestants have finished a run on the same network."""
        pairs = {trial.names[:2] for trial, _ in self.finished}
        return len(pairs) > len({problem for _, problem in pairs})

    @cached_property
    def runs(self) -> pd.DataFrame:
        """A row for each finished run: its scores, time, budget, and what it was scored against."""
        rows = [
            (*run.names, *record["trace"][-1], run.problem.mixing, run.problem.groups, run.contestant.budget)
            for run, record in self.finished
        ]
        table = pd.DataFrame(rows, columns=[*_KEYS, *TRACE_COLUMNS, "mixing", "groups", "budget"])
        return _typed(table).astype({"mixing": float})

    @cached_property
    def traces(self) -> pd.DataFrame:
        """A row for each recorded step of each finished run."""
        rows = [(*trial.names, *step) for trial, record in self.finished for step in record["trace"]]
        return _typed(pd.DataFrame(rows, columns=[*_KEYS, *TRACE_COLUMNS]))

    @cached_property
    def failures(self) -> pd.DataFrame:
        return pd.DataFrame(
            [(*trial.names, error) for trial, error in self.failed], columns=[*_KEYS, "error"]
        )

    def compare(self, measure: str | None = None, effort: str = "seconds") -> Comparison:
        """Rank the contestants on one of `MEASURES`, and their convergence on one of `EFFORTS`.

        Only the genetic algorithms and INFO count evaluations, so that effort leaves the others out.
        """
        measure = check_measure(measure, self.problems)
        if effort not in EFFORTS:
            raise InputError(f"There is no effort {effort!r}. Choose {' or '.join(EFFORTS)}.")
        name, step = MEASURES[measure], None if measure == "seconds" else effort
        if step is None:
            table = self.runs[[*_KEYS, measure]]
        else:
            table = self.traces[[*_KEYS, step, measure]].drop_duplicates([*_KEYS, step], keep="last").dropna()
        roles = {key: (key,) for key in _KEYS} | {
            "value": (measure,),
            "step": () if step is None else (step,),
        }
        runs = group_runs(table, Columns(roles), name, measure != "seconds", BadRows())
        notes = [f"Left out: {counted(len(self.failed), 'failed run')}."] * bool(self.failed)
        if uncounted := sorted(set(self.runs["algorithm"]) - set(table["algorithm"])):
            notes.append(f"Left out, for want of {step} or of {name}: {listed(uncounted)}.")
        if unknown := [each for each in self.problems if not each.groups and measure in ACCURACIES]:
            notes.append(f"Left out: {counted(len(unknown), 'network')} with no known groups.")
        return Comparison(replace(runs, notes=tuple(notes)))


def check_measure(measure: str | None, problems: Sequence[Problem]) -> str:
    """A key of `MEASURES`. The default is AMI where every network has known groups, else modularity."""
    if measure is None:
        return "ami" if all(problem.groups for problem in problems) else "modularity"
    if (key := measure.lower()) not in MEASURES:
        raise InputError(f"There is no measure {measure!r}. Choose from {', '.join(MEASURES)}.")
    if key in ACCURACIES and not any(problem.groups for problem in problems):
        raise InputError(f"{MEASURES[key]} needs known groups, and no network has any. Use modularity.")
    return key


def accuracy_by_mixing(runs: pd.DataFrame, measure: str) -> pd.DataFrame:
    """For each algorithm and mixing of an LFR sweep, the `mean`, `lowest` and `highest` of a measure."""
    grouped = runs.groupby(["algorithm", "mixing"], sort=False)[measure]
    curves = grouped.agg(mean="mean", lowest="min", highest="max").reset_index()
    return curves.sort_values("mixing", kind="stable")


def _typed(table: pd.DataFrame) -> pd.DataFrame:
    return table.astype(dict.fromkeys(TRACE_COLUMNS, float) | {"evaluations": "Int64", "communities": int})
