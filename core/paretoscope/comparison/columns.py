"""Which column of a table of runs plays which part."""

from collections.abc import Hashable
from typing import Any

import pandas as pd

from paretoscope.errors import InputError
from paretoscope.text import listed

HEADINGS = {
    "algorithm": ("algorithm", "method", "optimiser", "optimizer", "solver"),
    "problem": ("problem", "network", "function", "instance", "dataset", "benchmark"),
    "run": ("run", "seed", "trial", "repeat"),
    "value": ("value",),
    "step": ("step", "evaluations", "generation", "iteration"),
}
"""The names under which each column is looked for, in order and in any case."""
COSTS = ("seconds", "time", "runtime", "error", "loss", "cost")
"""Value columns for which lower is better unless the user says otherwise."""
_OF_A_STUDY = {"ami", "modularity", "seconds", "communities"}


def spelling(heading: object) -> str:
    return str(heading).strip().casefold()


def is_heading(cell: str, role: str | None = None) -> bool:
    return any(spelling(cell) in names for each, names in HEADINGS.items() if role in (None, each))


def find_columns(table: pd.DataFrame, value: str | None = None, step: str | None = None) -> dict[str, Any]:
    """The heading for each role of `HEADINGS` that the table has. Only algorithm and value must exist."""
    spellings = [spelling(heading) for heading in table.columns]
    usual = dict(HEADINGS)
    if set(spellings) >= _OF_A_STUDY:
        has_groups = table.iloc[:, spellings.index("ami")].notna().all()
        usual |= {"value": ("value", "ami" if has_groups else "modularity"), "step": ("step", "seconds")}
    chosen = {role: spelling(name) for role, name in (("value", value), ("step", step)) if name is not None}
    columns: dict[str, Hashable] = {}
    for role, names in usual.items():
        wanted = [chosen[role]] if role in chosen else [name for name in names if name not in chosen.values()]
        name = next((name for name in wanted if name in spellings), None)
        if name is None and (role in chosen or role in ("algorithm", "value")):
            raise InputError(
                f"The table has no column {chosen.get(role, role)!r}, only {listed(list(table.columns))}. "
                "It needs algorithm, problem, run and value, and step to compare convergence."
                + " Or say which column holds the values."
                * (role == "value")
            )
        if name is not None:
            if spellings.count(name) > 1:
                raise InputError(f"The table has two columns named {name!r}. Rename one.")
            columns[role] = table.columns[spellings.index(name)]
    if "step" in columns and "step" not in chosen and spelling(columns["step"]) != "step":
        # With one row for each run, a column such as 'evaluations' reports what the run spent.
        keys = [columns[role] for role in ("algorithm", "problem", "run") if role in columns]
        if "run" not in columns or not table.duplicated(keys).any():
            del columns["step"]
    return columns
