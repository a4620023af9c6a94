"""The table that compares the selected partition with the Max-Min choice."""

import math
import time
from collections.abc import Sequence
from typing import NamedTuple

from paretoscope.objectives.table import OBJECTIVES, score_labels
from paretoscope.partitions.agreement import Agreement, agreement
from paretoscope.search.solution import Solution
from paretoscope.settings import Settings
from paretoscope_explorer.components.html import Html, macros
from paretoscope_explorer.runtime.jobs import QUICK, once
from paretoscope_explorer.state import State

_JOB = "side by side"


class Row(NamedTuple):
    name: str
    code: str
    tip: str
    searched: bool
    cells: list[str]
    better: int | None
    """Which column is better, if they differ."""


def build(state: State) -> Html:
    known: str | None = None
    resume = 0.0

    def choose(action: str) -> None:
        nonlocal known
        known = action.partition(":")[2]
        ask()

    def redraw() -> None:
        nonlocal resume
        if state.selected is None:
            state.jobs.stop(_JOB)
            view.show(macros("explore_partitions").table(_rows([], state.settings), [], None, None, {}, []))
        elif not state.animating or time.monotonic() > resume:
            resume = time.monotonic() + 0.5
            pair = [state.selected, *([state.max_min.solution] if state.max_min else [])]
            state.jobs.start(_JOB, once(_table, pair, state.settings, known), view.show, lane=QUICK)

    view = Html("", choose)
    ask = state.on(redraw, "selected", "max_min", "playing", tab="Explore")
    return view


def _table(pair: Sequence[Solution], settings: Settings, known: str | None) -> str:
    network = pair[0].network
    names = {name: name for name in network.known_groups}
    known = known if known in names else next(iter(names), None)
    against_known: list[Agreement] = []
    if known is not None:
        groups = network.known_groups[known][: network.n_linked]
        if (labelled := groups >= 0).any():
            against_known = [agreement(each.labels[labelled], groups[labelled]) for each in pair]
    mutual = agreement(pair[0].labels, pair[1].labels) if len(pair) == 2 else None
    counts = [f"{each.n_communities:,}" for each in pair]
    return macros("explore_partitions").table(
        _rows(pair, settings), counts, mutual, known, names, against_known
    )


def _rows(pair: Sequence[Solution], settings: Settings) -> list[Row]:
    scores = [score_labels(each.network, each.labels, settings.combine) for each in pair]
    rows = []
    for key, objective in OBJECTIVES.items():
        values = [each[key] for each in scores]
        cells = [_in_print(value) for value in values]
        better = None if len(set(cells)) < 2 else int((values[1] - values[0]) * objective.sign < 0)
        tip = f"{objective.axis_label}. {objective.meaning}"
        rows.append(Row(objective.name, objective.code, tip, objective in settings.objectives, cells, better))
    return sorted(rows, key=lambda row: not row.searched)


def _in_print(value: float) -> str:
    """Three decimals for the usual shares, and about four figures otherwise."""
    size = math.floor(math.log10(abs(value))) if value else 0
    decimals = 3 if -2 <= size <= 0 else min(max(3 - size if size > 0 else 1 - size, 0), 7)
    return f"{value:z,.{decimals}f}".replace("-", "−")
