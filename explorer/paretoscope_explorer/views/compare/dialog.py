"""The dialog in which an uploaded table's columns get their parts. It replaces nothing until accepted."""

from typing import Literal

from paretoscope.comparison.columns import HEADINGS
from paretoscope.errors import Options
from paretoscope_explorer.components.events import StaleEvent, item_at
from paretoscope_explorer.components.html import macros
from paretoscope_explorer.views.compare.contest import ContestView
from paretoscope_explorer.views.compare.upload import RunsDraft

MOST_COLUMNS = 60
_ROLES = {"": "Not used"} | {role: role.capitalize() for role in HEADINGS}


class RunsDialog(ContestView):
    @property
    def _draft(self) -> RunsDraft:
        if self.contest.draft is None:
            raise StaleEvent
        return self.contest.draft

    def _change(self, options: Options) -> None:
        self.contest.revise(lambda draft: draft.changed(options))

    def on_reading(self, place: int) -> None:
        error = self._draft.error
        self._change(item_at(error.readings if error else (), place).options)

    def on_role(self, place: int, role: str) -> None:
        draft = self._draft
        if draft.rows is not None and draft.columns is not None and role in _ROLES:
            heading = item_at(draft.rows.columns, place)
            self.contest.revise(lambda latest: latest.assigning(heading, role or None))

    def on_sheet(self, place: int) -> None:
        if (file := self._draft.file) is not None:
            self._change({"sheet": item_at(file.sheet_names, place)})

    def on_decimal(self, mark: Literal["", ".", ","]) -> None:
        self._change({"decimal": mark or None})

    def on_skip(self) -> None:
        self._change({"skip_bad_rows": not self._draft.options.get("skip_bad_rows")})

    def on_all_rows(self) -> None:
        self._change({"where": None, "higher_is_better": self.contest.draft_direction})

    def on_direction(self, direction: Literal["higher", "lower"]) -> None:
        self.contest.draft_direction = direction == "higher"
        self._change({"higher_is_better": direction == "higher"})

    def on_accept(self) -> None:
        if not self.contest.reading:
            self.contest.accept(self._draft)

    def on_cancel(self) -> None:
        self.contest.cancel()

    def redraw(self) -> None:
        if not self.contest.reading:  # A menu would jump back until its choice had been answered.
            super().redraw()

    def render(self) -> str:
        if (draft := self.contest.draft) is None:
            return ""
        headings, rows = [], []
        if draft.rows is not None:
            shown = draft.rows.iloc[:, :MOST_COLUMNS].fillna("")
            headings, rows = list(shown.columns), shown.to_numpy().tolist()
        sheets = dict(enumerate(draft.file.sheet_names if draft.file else ()))
        return macros("compare").dialog(draft, headings, rows, _ROLES, sheets)
