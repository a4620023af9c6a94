"""Ranking randomised algorithms by regression-line dominance (after Biswas and Biswas 2017)."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

import pandas as pd

from paretoscope.comparison.columns import Columns, find_columns, rows_where
from paretoscope.comparison.doubts import check_sure, find_measure, with_value
from paretoscope.comparison.files import RunsFile, RunsSheet
from paretoscope.comparison.measures import direction, usually_higher
from paretoscope.comparison.ranking import Comparison
from paretoscope.comparison.runs import BadRows, group_runs
from paretoscope.errors import InputError, Options
from paretoscope.reading.options import Upload

Column = str | int
SomeColumns = Column | Sequence[Column] | Literal[False] | None


def compare(
    runs: pd.DataFrame | str | os.PathLike[str] | Upload | RunsFile,
    higher_is_better: bool | None = None,
    *,
    algorithm: SomeColumns = None,
    problem: SomeColumns = None,
    run: SomeColumns = None,
    value: Column | None = None,
    step: Column | Literal[False] | None = None,
    where: Mapping[Any, Any] | None = None,
    ignore: SomeColumns = None,
    skip_bad_rows: bool = False,
    sheet: str | None = None,
    decimal: str | None = None,
) -> Comparison:
    """Rank the algorithms in a table with the columns algorithm, problem, run, value and, optionally, step.

    A table that could be understood in several ways raises InputError, whose `readings` give the options.
    A column is named by its heading or its number from 1. False means that no column plays that part.

    Args:
        runs: A data frame, or a CSV or xlsx file. With steps, a run's result is its value at its last step.
        higher_is_better: By default it is, unless the measure is named as a cost, such as 'error'.
        algorithm: The column with the algorithms' names, or several that make them up together.
        problem: Likewise for the problems, as in ["function", "dimension"].
        run: Likewise for the runs.
        value: The column with the values.
        step: The column with the effort spent so far.
        where: Use only the rows with these cells, as in {"indicator": "HV"}.
        ignore: Columns that do not matter, even if they split the rows.
        skip_bad_rows: Leave out and count the rows that would be errors.
        sheet: The sheet of a workbook.
        decimal: '.' or ',', for a file that could be read either way.

    >>> runs = pd.DataFrame({"algorithm": list("aabb"), "run": [1, 2, 1, 2], "value": [3, 4, 5, 6]})
    >>> compare(runs, higher_is_better=True).ranking
    ['b', 'a']
    """
    options = dict(locals())
    if isinstance(runs, str | os.PathLike | Upload):
        runs = RunsFile(runs)
    if not isinstance(runs, pd.DataFrame | RunsFile):
        raise InputError(f"Give the runs as a pandas table or a path, not as {type(runs).__name__}.")
    source = runs.sheet(sheet) if isinstance(runs, RunsFile) else runs
    bad_rows = BadRows(skip_bad_rows)
    table = source.regular_rows(bad_rows) if isinstance(source, RunsSheet) else source
    table, columns = assign_columns(table, options)
    check_sure(table, columns)
    measure, higher = find_measure(table, columns, options)
    if isinstance(source, RunsSheet):
        table = source.typed(table, columns, decimal, bad_rows)
    grouped = group_runs(table, columns, measure, higher, bad_rows)
    if usually_higher(measure) == (not higher):
        grouped = replace(grouped, notes=(*grouped.notes, f"For {measure}, usually {direction(not higher)}."))
    return Comparison(grouped)


def assign_columns(table: pd.DataFrame, options: Options) -> tuple[pd.DataFrame, Columns]:
    """The rows to use and the part of each column, as far as the options of `compare` and the table tell."""
    if not table.columns.is_unique:
        twice = table.columns[table.columns.duplicated()][0]
        raise InputError(f"The table has two columns named {twice!r}. Rename one.")
    columns = find_columns(table, options)
    table = rows_where(table, columns.where)
    return table, columns if options.get("value") is False else with_value(table, columns)
