"""One timed and scored run, as a worker makes it."""

import math
import time
from collections import deque
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from paretoscope.arrays import Labels
from paretoscope.errors import InputError
from paretoscope.network.build import build_network
from paretoscope.network.network import Network
from paretoscope.objectives.table import OBJECTIVES, evaluate
from paretoscope.partitions.agreement import agreement
from paretoscope.studies.contestants import Contestant
from paretoscope.studies.problems import Problem
from paretoscope.studies.solvers import Step

Record = dict[str, Any]
TRACE_COLUMNS = ("seconds", "evaluations", "ami", "nmi", "ari", "modularity", "communities")
TRACE_GROWTH = 1.15
"""A trace holds each of the first steps, then ever fewer, and the last."""
_rehearsed: set[str] = set()


def run_trial(contestant: Contestant, problem: Problem, seed: int) -> Record:
    """The trace of a run, as rows of `TRACE_COLUMNS`. The clock stands still while answers are scored."""
    rehearse(contestant)
    problem.network.graph  # noqa: B018  Built now, for every contestant alike.

    def row(seconds: float, step: Step) -> list[float | None]:
        return [seconds, step.evaluations, *_scores(problem, step.labels())]

    trace, last = [], None
    seconds, due = 0.0, 0.0
    started = time.perf_counter()
    for number, step in enumerate(contestant.solve(problem.network, seed)):
        seconds += time.perf_counter() - started
        last = seconds, step
        if number >= due:
            trace.append(row(*last))
            due, last = number * TRACE_GROWTH, None
        started = time.perf_counter()
    if last is not None:
        trace.append(row(*last))
    if not trace:
        raise InputError("The contestant gave no partition.")
    return {"trace": trace}


def is_whole(record: object) -> bool:
    """Whether a record that was kept on disk is one that `run_trial` could have made."""

    def is_row(row: object) -> bool:
        match row:
            case [float(seconds), int() | None, *accuracies, float(modularity), int(communities)]:
                scored = all(isinstance(each, float) and math.isfinite(each) for each in accuracies)
                return (
                    len(row) == len(TRACE_COLUMNS)
                    and (scored or all(each is None for each in accuracies))
                    and math.isfinite(seconds + modularity)
                    and seconds >= 0
                    and 0 < communities < 2**31
                )
        return False

    trace = record.get("trace") if isinstance(record, dict) else None
    return isinstance(trace, list) and bool(trace) and all(map(is_row, trace))


def rehearse(*contestants: Contestant) -> None:
    """Load the code of some contestants, once in each process."""
    for each in contestants:
        if each.rehearse is not None and each.identity not in _rehearsed:
            problem = Problem("", _two_triangles(), "side")
            _scores(problem, deque(each.rehearse(problem.network, 0), maxlen=1)[0].labels())
            _rehearsed.add(each.identity)


def _scores(problem: Problem, labels: Labels) -> list[float | None]:
    modularity = evaluate(problem.network, np.array([labels]), [OBJECTIVES["modularity"]], "sum")[0, 0]
    truth = problem.truth
    accuracy = [None] * 3 if truth is None else agreement(labels[truth >= 0], truth[truth >= 0])
    # Rounded, so that equal partitions tie however their communities are numbered, and no noise stands for 0.
    scores = [None if score is None else round(float(score), 12) + 0.0 for score in (*accuracy, modularity)]
    return [*scores, int(labels.max()) + 1]


@cache
def _two_triangles() -> Network:
    return build_network(
        range(6),
        np.array([0, 0, 1, 2, 3, 3, 4]),
        np.array([1, 2, 2, 3, 4, 5, 5]),
        attributes=pd.DataFrame({"side": list("llrrrr")}),
    )
