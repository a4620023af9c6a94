"""The sortable table, and the choice of the partition that it describes."""

from functools import partial

import numpy as np
import pandas as pd

from paretoscope.communities.profile import Profile
from paretoscope.writing.names import file_stem
from paretoscope.writing.tables import csv_bytes
from paretoscope_explorer.components.html import Html, macros
from paretoscope_explorer.components.transfers import Downloads
from paretoscope_explorer.plots.shading import value_text
from paretoscope_explorer.runtime.jobs import once
from paretoscope_explorer.views.communities.inspection import Inspection

PAGE = 50
HIGH_FIRST = ("size", "density", "share")
"""The other columns sort upwards at the first click."""


def partition_choice(inspection: Inspection) -> Html:
    state, asked = inspection.state, ""

    def act(action: str) -> None:
        nonlocal asked
        name, _, value = action.partition(":")
        if name == "step":
            state.select_neighbour(int(value))
        elif value in inspection.named_partitions:
            asked = value  # Several names often stand for one partition.
            state.select(inspection.named_partitions[value])

    def redraw() -> None:
        named, solution = inspection.named_partitions, inspection.solution
        names = [name for name, each in named.items() if solution is not None and each.id == solution.id]
        chosen = asked if asked in names else next(iter(names), "")
        options = ({} if names else {"": "Selected point"}) | {name: name for name in named}
        view.show(macros("communities").partition(solution, options, chosen))

    view = Html("", act)
    inspection.on(redraw, "references", "result", "max_min")
    return view


class Table:
    def __init__(self, inspection: Inspection) -> None:
        self._inspection = inspection
        self._sort, self._descending, self._page = "size", True, 0
        self._frame = pd.DataFrame()
        self._made_from: tuple[Profile | None, str | None] = None, None
        self._revealed: int | None = None
        self._rows, self._pager = Html("", self._act), Html("", self._act)
        self._downloads = Downloads()
        self.parts = {"table": self._rows, "pager": self._pager, "downloads": self._downloads}
        self._redraw = inspection.on(self._draw, "result")

    def _act(self, action: str) -> None:
        name, _, value = action.partition(":")
        if name == "sort":
            self._descending = not self._descending if value == self._sort else value in HIGH_FIRST
            self._sort, self._page = value, 0
        elif name == "page":
            self._page += int(value)
        elif name == "csv":
            self._export()
        else:
            self._inspection.act(action)
        self._redraw()

    def _export(self) -> None:
        profile, attribute = self._made_from
        if profile is not None:
            order = self._sorted().index
            steps = once(lambda: csv_bytes(profile.table(attribute).loc[order]))
            send = partial(self._downloads.send, f"{file_stem(profile.network.name)}-communities.csv")
            self._inspection.state.jobs.start("export communities", steps, send)

    def _sorted(self) -> pd.DataFrame:
        """Hubs and bridges go by the name of the first."""
        profile, keys = self._made_from[0], self._frame[self._sort]
        if profile is not None and self._sort in ("hub", "bridge"):
            keys = pd.Series(profile.network.names[keys]).where(keys >= 0)
        return self._frame.loc[keys.sort_values(ascending=not self._descending, kind="stable").index]

    def _draw(self) -> None:
        inspection, pieces = self._inspection, macros("communities")
        profile, attribute = inspection.profile, inspection.attribute
        if profile is None or inspection.solution is None:
            self._rows.show(pieces.waiting())
            self._pager.show("")
            return
        if self._made_from != (profile, attribute):
            self._made_from, self._frame = (profile, attribute), profile.figures(attribute)
        if self._sort not in self._frame:
            self._sort, self._descending = "size", True
        rows = self._sorted()
        reveal = inspection.community is not None and inspection.community != self._revealed
        if reveal:
            self._page = rows.index.get_loc(inspection.community) // PAGE
        self._revealed = inspection.community
        self._page = int(np.clip(self._page, 0, (len(rows) - 1) // PAGE))
        first = self._page * PAGE
        self._rows.show(
            pieces.table(
                rows=rows[first : first + PAGE].itertuples(),
                profile=profile,
                colours=inspection.state.colouring(inspection.solution).of_communities,
                attribute=attribute,
                value_text=value_text,
                sort=self._sort,
                descending=self._descending,
                focus=inspection.community,
                reveal=reveal,
            )
        )
        self._pager.show(pieces.pager(first, min(first + PAGE, len(rows)), len(rows)))
