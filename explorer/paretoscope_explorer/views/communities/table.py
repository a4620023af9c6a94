"""The sortable table, and the choice of the partition that it describes."""

from functools import partial

import numpy as np
import pandas as pd

from paretoscope.communities.profile import Profile
from paretoscope.drawing.front import communities
from paretoscope.drawing.levels import named_levels
from paretoscope.writing.names import file_stem
from paretoscope.writing.tables import csv_bytes
from paretoscope_explorer.components.html import Html, macros
from paretoscope_explorer.components.transfers import Downloads
from paretoscope_explorer.plots.shading import value_text
from paretoscope_explorer.runtime.jobs import once
from paretoscope_explorer.state import watched
from paretoscope_explorer.views.communities.inspection import Inspection, InspectionSection, InspectionView

PAGE = 50
HIGH_FIRST = ("size", "density", "supported", "share")
"""The other columns sort upwards at the first click."""


class PartitionChoice(InspectionView):
    watches = ("peers", "result", "max_min", "selected")
    asked: str = watched("")
    """Several names often stand for one partition."""

    def on_step(self, steps: int) -> None:
        self.state.playback.select_neighbour(steps)

    def on_partition(self, name: str) -> None:
        if solution := self.state.workspace.named_partitions.get(name):
            self.asked = name
            self.state.playback.select(solution)

    def render(self) -> str:
        named, solution = self.state.workspace.named_partitions, self.inspection.solution
        names = self.state.workspace.names_of(self.state.playback.selected)
        chosen = self.asked if self.asked in names else next(iter(names), "")
        options = ({} if names else {"": "Selected point"}) | {name: name for name in named}
        options |= {
            name: f"{name}: {communities(each)}"
            for name, each in named_levels(self.state.playback.levels).items()
        }
        return macros("communities").partition(solution, options, chosen)


class Table(InspectionSection):
    watches = ("result",)

    def __init__(self, inspection: Inspection) -> None:
        super().__init__(inspection)
        self._sort, self._descending, self._page = "size", True, 0
        self._frame = pd.DataFrame()
        self._made_from: tuple[Profile | None, str | None] = None, None
        self._revealed: int | None = None
        self._rows, self._pager = Html("", self.handle), Html("", self.handle)
        self._downloads = Downloads()
        self.parts = {"table": self._rows, "pager": self._pager, "downloads": self._downloads}

    def on_sort(self, column: str) -> None:
        self._descending = not self._descending if column == self._sort else column in HIGH_FIRST
        self._sort, self._page = column, 0
        self.ask_for_redraw()

    def on_page(self, steps: int) -> None:
        self._page += steps
        self.ask_for_redraw()

    def on_csv(self) -> None:
        profile, attribute = self._made_from
        if profile is not None:
            order, given = self._sorted().index, self.state.workspace.given_names
            steps = once(lambda: csv_bytes(profile.table(attribute, given).loc[order]))
            send = partial(self._downloads.send, f"{file_stem(profile.network.name)}-communities.csv")
            self.state.jobs.start("export communities", steps, send)

    def _sorted(self) -> pd.DataFrame:
        """Hubs and bridges go by the name of the first."""
        profile, keys = self._made_from[0], self._frame[self._sort]
        if profile is not None and self._sort in ("hub", "bridge"):
            keys = pd.Series(profile.network.names[keys]).where(keys >= 0)
        return self._frame.loc[keys.sort_values(ascending=not self._descending, kind="stable").index]

    def redraw(self) -> None:
        inspection, pieces = self.inspection, macros("communities")
        profile, attribute = inspection.profile, inspection.attribute
        if profile is None:
            self._rows.show(pieces.waiting())
            self._pager.show("")
            return
        if self._made_from != (profile, attribute):
            self._made_from, self._frame = (profile, attribute), profile.figures(attribute)
        names = inspection.names
        self._frame["name"], named = names.texts, bool(names.given)
        if self._sort not in self._frame or (self._sort == "name" and not named):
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
                colours=inspection.colouring.of_communities,
                attribute=attribute,
                named=named,
                value_text=value_text,
                sort=self._sort,
                descending=self._descending,
                focus=inspection.community,
                reveal=reveal,
            )
        )
        self._pager.show(pieces.pager(first, min(first + PAGE, len(rows)), len(rows)))
