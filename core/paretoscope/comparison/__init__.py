"""Ranking randomised algorithms by regression-line dominance (after Biswas and Biswas 2017)."""

import os

import pandas as pd

from paretoscope.comparison.columns import COSTS, find_columns, spelling
from paretoscope.comparison.files import RunsFile
from paretoscope.comparison.ranking import Comparison
from paretoscope.comparison.runs import group_runs
from paretoscope.errors import InputError
from paretoscope.reading.options import Upload


def compare(
    runs: pd.DataFrame | str | os.PathLike[str] | Upload | RunsFile,
    higher_is_better: bool | None = None,
    *,
    value: str | None = None,
    step: str | None = None,
    decimal: str | None = None,
) -> Comparison:
    """Rank the algorithms in a table with the columns algorithm, problem, run, value and, optionally, step.

    Args:
        runs: A data frame, or a CSV or xlsx file. With steps, a run's result is its value at its last step.
        higher_is_better: By default it is, unless the value column is named as a cost, such as 'error'.
        value: The column with the values, if it has another name.
        step: The column with the effort spent so far, if it has another name.
        decimal: '.' or ',', for a file that could be read either way.

    >>> runs = pd.DataFrame({"algorithm": list("aabb"), "run": [1, 2, 1, 2], "value": [3, 4, 5, 6]})
    >>> compare(runs, higher_is_better=True).ranking
    ['b', 'a']
    """
    if isinstance(runs, str | os.PathLike | Upload):
        runs = RunsFile(runs, decimal)
    if not isinstance(runs, pd.DataFrame | RunsFile):
        raise InputError(f"Give the runs as a pandas table or a path, not as {type(runs).__name__}.")
    table = runs.text if isinstance(runs, RunsFile) else runs
    columns = find_columns(table, value, step)
    if isinstance(runs, RunsFile):
        numeric = [columns[role] for role in ("value", "step") if role in columns]
        named = [columns[role] for role in ("algorithm", "problem") if role in columns]
        table = table.assign(**{name: runs.names(name) for name in named})
        table = table.assign(**{name: runs.numbers(name) for name in numeric})
    if higher_is_better is None:
        higher_is_better = spelling(columns["value"]) not in COSTS
    return Comparison(group_runs(table, columns, higher_is_better))
