"""Which column of a table of runs plays which part."""

import re
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from paretoscope.comparison.measures import stated, usually_higher, words
from paretoscope.errors import InputError, Options
from paretoscope.reading.numbers import is_number, shown
from paretoscope.text import listed

HEADINGS = {
    "algorithm": ("algorithm", "method", "optimiser", "optimizer", "solver", "algo", "alg"),
    "problem": (
        *("problem", "network", "function", "instance", "dataset", "benchmark"),
        *("testproblem", "testfunction", "benchmarkfunction"),
    ),
    "run": ("run", "seed", "trial", "repeat", "repetition", "replicate", "execution"),
    "value": ("value", "indicatorvalue", "metricvalue"),
    "step": ("step", "evaluations", "generation", "iteration"),
}
"""The names under which each column is looked for, in order, as `stem` spells them."""
KEYS = ("algorithm", "problem", "run")
"""The parts that several columns can play together, as a function and its dimension do."""
INDICATORS = ("indicator", "metric", "measure")
_OF_A_STUDY = {"ami", "modularity", "seconds", "communities"}
_SAMPLE_CELLS = 200


@dataclass(frozen=True)
class Columns:
    roles: Mapping[str, tuple[Hashable, ...]]
    """The headings that play each part of `HEADINGS`."""
    where: Mapping[Hashable, Any] = field(default_factory=dict)
    """Only rows with these cells are used."""
    unused: tuple[Hashable, ...] = ()
    ignored: tuple[Hashable, ...] = ()
    """Those of the unused that are known not to matter."""

    def __str__(self) -> str:
        return " ".join(f"{part}: {text}." for part, text in self.lines())

    def lines(self) -> list[tuple[str, str]]:
        parts = {role.capitalize(): headings for role, headings in self.roles.items()}
        parts["Only rows where"] = tuple(f"{heading} is {cell}" for heading, cell in self.where.items())
        parts["Not used"] = self.unused
        return [(part, listed(headings)) for part, headings in parts.items() if headings]

    @property
    def keys(self) -> list[Hashable]:
        return [heading for role in KEYS for heading in self.roles[role]]

    @property
    def states_direction(self) -> bool:
        return any(stated(heading)[1] is not None for heading in self.roles["value"])

    def role_of(self, heading: Hashable) -> str | None:
        return next((role for role, headings in self.roles.items() if heading in headings), None)

    def giving(self, heading: Hashable, role: str | None) -> Options:
        """The options that give one column another part, or none, and leave the rest as they are."""
        options: dict[str, Any] = {}
        if (old := self.role_of(heading)) is not None:
            options[old] = _option([each for each in self.roles[old] if each != heading])
        if role is None:
            return options | {"ignore": _option(list(dict.fromkeys([*self.ignored, heading])))}
        others = [each for each in self.roles[role] if each != heading and role in KEYS]
        return options | {role: _option([*others, heading])}


def _option(headings: list[Hashable]) -> object:
    return headings if len(headings) > 1 else headings[0] if headings else False


def stem(heading: object) -> str:
    """`Run ID`, `run_no` and `run (0-29)` are all `run`."""
    if stated(heading)[1] is not None:
        return "value"
    joined = "".join(words(re.sub(r"(?s)\s*[(\[].*[)\]]\s*$", "", str(heading))))
    return re.sub(r"(?<=...)(id|name|no|nr|number|index)$", "", joined)


def is_heading(cell: object, role: str | None = None) -> bool:
    return any(stem(cell) in names for each, names in HEADINGS.items() if role in (None, each))


def names_indicators(heading: object, cells: pd.Series) -> bool:
    """Whether a column says what the value of each row measures."""
    levels = cells.dropna().unique()[:_SAMPLE_CELLS]
    known = sum(usually_higher(level) is not None for level in levels)
    return stem(heading) in INDICATORS or known > max(1, len(levels) / 2)


def holds_numbers(cells: pd.Series) -> bool:
    sample = cells.dropna().head(_SAMPLE_CELLS)
    return 2 * sum(is_number(str(cell)) for cell in sample) >= len(sample) > 0


def find_columns(table: pd.DataFrame, options: Options) -> Columns:
    """By the options of `compare`, and else by the headings. A part may be left with no column."""
    chosen = {role: _named(table, options[role]) for role in HEADINGS if options.get(role) is not None}
    where = {_one(table, name): cell for name, cell in (options.get("where") or {}).items()}
    taken = [heading for headings in chosen.values() for heading in headings]
    if twice := [heading for heading in taken if taken.count(heading) > 1]:
        raise InputError(f"The column {twice[0]} can play only one part.")
    if several := [role for role, headings in chosen.items() if len(headings) > 1 and role not in KEYS]:
        raise InputError(f"Choose one column for the {several[0]}.")
    ignored = _named(table, options.get("ignore") or False)
    free = [heading for heading in table.columns if heading not in (*taken, *ignored)]
    usual, by_stem = dict(HEADINGS), {stem(heading): heading for heading in table.columns}
    if is_a_study := by_stem.keys() >= _OF_A_STUDY:
        has_groups = table[by_stem["ami"]].notna().all(axis=None)
        usual |= {"value": ("value", "ami" if has_groups else "modularity"), "step": ("step", "seconds")}
    roles = {role: chosen[role] if role in chosen else _first(table, free, usual[role]) for role in usual}
    columns = Columns(roles, where)
    # With one row for each run, a column such as 'evaluations' reports what the run spent.
    may_be_spent = "step" not in chosen and roles["step"] and stem(roles["step"][0]) != "step"
    if may_be_spent and not (roles["run"] and rows_where(table, where).duplicated(columns.keys).any()):
        roles["step"] = ()
    unused = tuple(each for each in table.columns if columns.role_of(each) is None and each not in where)
    return replace(
        columns, unused=unused, ignored=tuple(each for each in unused if is_a_study or each in ignored)
    )


def rows_where(table: pd.DataFrame, where: Mapping[Hashable, Any]) -> pd.DataFrame:
    for heading, wanted in where.items():
        cells = table[heading]
        found = (cells.isin([wanted]) | (cells.astype("str") == str(wanted))).to_numpy()
        if not found.any():
            raise InputError(
                f"No row has {shown(wanted)} for {heading}, only {listed(cells.dropna().unique().tolist())}."
            )
        table = table[found]
    return table


def _first(table: pd.DataFrame, free: list[Hashable], names: tuple[str, ...]) -> tuple[Hashable, ...]:
    """A heading that is just the name goes before one such as `run_id`."""
    stems = {heading: stem(heading) for heading in free}
    for spellings in ({heading: _plain(heading) for heading in free}, stems):
        for name in names:
            if found := [heading for heading, spelling in spellings.items() if spelling == name]:
                return (_one(table, _plain(found[0])),)
    return ()


def _plain(heading: object) -> str:
    return str(heading).strip().casefold()


def _named(table: pd.DataFrame, names: Any) -> tuple[Hashable, ...]:
    """The headings for an option: one name, several, or False for none."""
    if names is False:
        return ()
    return tuple(_one(table, name) for name in (names if isinstance(names, list | tuple) else [names]))


def _one(table: pd.DataFrame, name: object) -> Hashable:
    """By its heading, in any case, or by its number from 1."""
    headings = list(table.columns)
    found = [each for each in headings if _plain(each) == _plain(name)]
    if len(found) > 1:
        raise InputError(f"The table has two columns named {_plain(name)!r}. Rename one.")
    if not found and str(name).isdecimal() and 1 <= int(str(name)) <= len(headings):
        return headings[int(str(name)) - 1]
    if not found:
        raise InputError(f"The table has no column {shown(name)}, only {listed(headings)}.")
    return found[0]
