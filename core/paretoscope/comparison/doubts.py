"""Whether a table of runs can be understood in only one way. If not, the user is asked."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

import pandas as pd

from paretoscope.comparison.columns import (
    INDICATORS,
    Columns,
    holds_numbers,
    is_heading,
    names_indicators,
    stem,
)
from paretoscope.comparison.measures import direction, stated, usually_higher
from paretoscope.errors import InputError, Options, Reading
from paretoscope.text import listed

MOST_READINGS = 12
_MOST_LEVELS_OFFERED = 3
_FEW_LEVELS = 6
_EVEN = 0.75
"""Groups are even when the smallest has this share of the largest's rows, which allows for failed runs."""


def with_value(table: pd.DataFrame, columns: Columns) -> Columns:
    """If no heading names the value, it is the one column of numbers that is left."""
    if (
        columns.roles["value"]
        or len(found := value_columns(table, columns)) != 1
        or found[0] in columns.ignored
    ):
        return columns
    unused = tuple(heading for heading in columns.unused if heading != found[0])
    return replace(columns, roles={**columns.roles, "value": (found[0],)}, unused=unused)


def value_columns(table: pd.DataFrame, columns: Columns) -> list[Hashable]:
    """Those that could be compared: the value, and other numbers that play no part."""
    spare = [each for each in columns.unused if not is_heading(each) and holds_numbers(table[each])]
    return [each for each in table.columns if each in (*columns.roles["value"], *spare)]


def check_sure(table: pd.DataFrame, columns: Columns) -> None:
    """Raise InputError, with the possible readings, unless every part is played and no column overlooked."""
    texts = [each for each in columns.unused if not holds_numbers(table[each])][:MOST_READINGS]
    for role, readings in (
        ("algorithm", [Reading(f"The algorithm is in {each}", {"algorithm": each}) for each in texts]),
        ("value", _measure_readings({each: {"value": each} for each in value_columns(table, columns)})),
    ):
        if not columns.roles[role]:
            raise InputError(
                f"The table has no column {role!r}, only {listed(list(table.columns))}. "
                "It needs algorithm, problem, run and value, and step to compare convergence.",
                readings,
            )
    runs = _Design(table, columns)
    suspects = [each for each in columns.unused if each not in columns.ignored and runs.is_split_by(each)]
    for heading in suspects:
        if names_indicators(heading, table[heading]):
            levels = table[heading].dropna().unique().tolist()
            raise InputError(
                f"The column {heading} names several indicators, {listed(levels)}, which cannot be pooled. "
                "Which is to be compared?",
                _measure_readings({each: {"where": {**columns.where, heading: each}} for each in levels}),
            )
    for heading in suspects:
        levels = table[heading].dropna().unique().tolist()
        raise InputError(
            f"The column {heading} is not used, but it splits an algorithm's rows into {listed(levels)}. "
            "What is it?",
            list(runs.readings(heading, levels)),
        )


def find_measure(table: pd.DataFrame, columns: Columns, options: Options) -> tuple[str, bool]:
    """The name of what is compared, and whether higher is better."""
    [name] = columns.roles["value"]
    is_plain = is_heading(name, "value") and stated(name)[1] is None
    higher = usually_higher(name)
    if higher is None and (is_plain or options.get("value") is not None):
        higher = True
    for heading in (*columns.where, *columns.unused) if is_plain else ():
        if len(levels := table[heading].dropna().unique()) != 1:
            continue
        if stem(heading) in INDICATORS:
            name, higher = levels[0], usually_higher(levels[0])
            break
        if usually_higher(levels[0]) is not None and heading not in columns.ignored:
            # 'IGD' may name the measure, but 'time' may as well name what ended the runs.
            name = levels[0] if heading in columns.where else name
            higher = usually_higher(levels[0]) or None
    measure = stated(name)[0]
    for way in (options.get("higher_is_better"), higher):
        if way is not None:
            return measure, bool(way)
    raise InputError(
        f"Which way is {measure} better?",
        [Reading(direction(way).capitalize(), {"higher_is_better": way}) for way in (True, False)],
    )


def _measure_readings(choices: Mapping[Any, Options]) -> list[Reading]:
    """Each measure with its direction, or with both if its name tells none."""
    return [
        Reading(f"{stated(name)[0]}, {direction(higher)}", {**options, "higher_is_better": higher})
        for name, options in islice(choices.items(), MOST_READINGS)
        for higher in (True, False)
        if usually_higher(name) in (None, higher)
    ]


class _Design:
    """How the rows fall into samples: those of one algorithm on one problem."""

    def __init__(self, table: pd.DataFrame, columns: Columns) -> None:
        self._columns, roles = columns, columns.roles
        self._table = table = table[table[roles["value"][0]].notna()].reset_index(drop=True)
        self._problem = self._numbered(*roles["problem"])
        self._sample = self._numbered(*roles["algorithm"], *roles["problem"])
        self._key = [*columns.keys, *roles["step"]]
        self._repeats = int(table.duplicated(self._key).sum()) if roles["run"] or roles["step"] else 0
        # With steps, what changes along a run is no division of the runs.
        is_followed = roles["step"] and not self._repeats
        self._run = self._numbered(*columns.keys) if is_followed else None

    def _numbered(self, *headings: Hashable) -> pd.Series:
        if not headings:
            return pd.Series(0, self._table.index)
        return self._table.groupby(list(headings), sort=False, dropna=False).ngroup()

    def is_split_by(self, heading: Hashable) -> bool:
        """Whether a column looks like a factor of the experiment, and not like a further result.

        A factor takes several levels within a sample, and its levels recur. If it is a number, it also tells
        apart rows that are otherwise the same, or divides samples evenly.
        """
        cells = self._table[heading]
        if not pd.api.types.is_numeric_dtype(cells):
            cells = cells.astype("str")  # Such as lists, which cannot be hashed.
        rows = pd.DataFrame(
            {"problem": self._problem, "sample": self._sample, "level": pd.factorize(cells)[0]}
        )
        if self._run is not None:
            if (rows["level"].groupby(self._run).nunique() > 1).any():
                return self._explains_the_steps(heading, rows["level"])
            rows = rows[~self._run.duplicated()]
        sizes = rows.groupby(["sample", "level"]).size().groupby("sample").agg(["min", "max", "size"])
        sizes = sizes[sizes["size"] > 1]
        if sizes.empty or cells.nunique() < 2:
            return False
        has_runs = bool(self._columns.roles["run"])
        if not has_runs and is_heading(heading, "step") and self._counts_up(cells):
            return True
        if rows.duplicated(["problem", "level"], keep=False).mean() < 0.5:
            return False
        if self._repeats:
            return self._repeats_with(cells) <= self._repeats / 2 or self._is_even(sizes[sizes["max"] > 1])
        if has_runs and (sizes["max"] == 1).all():  # Another name for the run, such as its seed or its date.
            return is_heading(heading, "problem") or names_indicators(heading, cells)
        return not holds_numbers(cells) or self._is_even(sizes)

    def _explains_the_steps(self, heading: Hashable, levels: pd.Series) -> bool:
        """A run's rows may be its results on a few problems, and 'evaluations' only what each one spent."""
        if stem(self._columns.roles["step"][0]) != "evaluations" or is_heading(heading, "step"):
            return False
        sizes = levels.groupby([self._run, levels]).size().groupby(level=0).agg(["min", "max", "size"])
        is_few = levels.nunique() <= _FEW_LEVELS or not holds_numbers(self._table[heading])
        return (
            is_few and levels.duplicated(keep=False).mean() > 0.5 and self._is_even(sizes[sizes["size"] > 1])
        )

    @staticmethod
    def _is_even(sizes: pd.DataFrame) -> bool:
        return bool((sizes["min"] >= _EVEN * sizes["max"]).mean() >= _EVEN)

    def _counts_up(self, cells: pd.Series) -> bool:
        changes = pd.to_numeric(cells, errors="coerce").groupby(self._sample).diff().dropna()
        return len(changes) > 3 and bool((changes > 0).mean() > 0.9)

    def _repeats_with(self, cells: pd.Series) -> int:
        return int(pd.concat([self._table[self._key], cells], axis=1).duplicated().sum())

    def readings(self, heading: Hashable, levels: list[object]) -> Iterator[Reading]:
        columns, roles = self._columns, self._columns.roles
        meanings = {
            "problem": "Each is a problem of its own",
            "algorithm": "Each is a variant of the algorithm",
            "run": "Each is a run" if not roles["run"] else "Each holds further runs",
        }
        if not roles["step"] and holds_numbers(self._table[heading]):
            meanings["step"] = "Each is a step of one run"
        tells_rows_apart = not self._table.duplicated([*self._key, heading]).any()
        for role in sorted(meanings, key=lambda role: not is_heading(heading, role)):
            if role in ("problem", "algorithm") or self._repeats or tells_rows_apart:
                yield Reading(meanings[role], columns.giving(heading, role))
        for level in levels if len(levels) <= _MOST_LEVELS_OFFERED else ():
            yield Reading(f"Compare only {level}", {"where": {**columns.where, heading: level}})
        if not self._repeats:
            yield Reading("It does not matter: pool the rows", columns.giving(heading, None))
