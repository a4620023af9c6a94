"""The effort that runs need to reach common quality levels."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from paretoscope.arrays import Floats
from paretoscope.comparison.dominance import ROUNDING

LEVELS = 10


class Trace(NamedTuple):
    """The best value of a run so far at each of its steps, turned so that higher is better."""

    steps: Floats
    best: Floats


def common_levels(one: Sequence[Trace], other: Sequence[Trace]) -> Floats:
    """Quality levels on the way that both algorithms typically go: up to the worse of their median results.

    They are spread evenly over the ranks of the values recorded on that way, so that a change of unit, or
    errors that shrink by orders of magnitude, cannot crowd them at one end.
    """
    start, goal = (min(_median(traces, end) for traces in (one, other)) for end in (0, -1))
    values = np.unique(np.concatenate([trace.best for trace in (*one, *other)]))
    on_the_way = values[(values > start) & (values <= goal)]
    if not len(on_the_way):
        return np.array([goal])
    return on_the_way[(np.arange(1, LEVELS + 1) * len(on_the_way) - 1) // LEVELS]


def efforts(one: Sequence[Trace], other: Sequence[Trace]) -> tuple[Floats, Floats]:
    """For each run of two algorithms, the mean step at which it first reached the common levels.

    A level that a run never reached costs twice the longest run of either.
    """
    levels = common_levels(one, other)
    levels = levels - ROUNDING * np.abs(levels)
    never = 2 * max(trace.steps[-1] for trace in (*one, *other)) or 1.0

    def effort(trace: Trace) -> float:
        return np.append(trace.steps, never)[np.searchsorted(trace.best, levels)].mean()

    return np.array([effort(trace) for trace in one]), np.array([effort(trace) for trace in other])


def _median(traces: Sequence[Trace], position: int) -> float:
    """The lower median, which is a value that some run had."""
    return sorted(trace.best[position] for trace in traces)[(len(traces) - 1) // 2]
