"""Opening the user's own file: the upload, the preview with its report, and saved runs."""

from collections.abc import Iterable
from functools import partial
from typing import Any, Literal

from markupsafe import Markup
from panel.viewable import Viewable, Viewer

from paretoscope.reading import Upload
from paretoscope.reading.options import DELIMITERS, FORMATS
from paretoscope.writing.saved_runs import is_saved_run, load_run
from paretoscope_explorer.components.events import StaleEvent, item_at
from paretoscope_explorer.components.html import Html, macros
from paretoscope_explorer.components.transfers import FilePicker
from paretoscope_explorer.runtime.jobs import LARGE, once
from paretoscope_explorer.state import State, watched
from paretoscope_explorer.state.draft import Draft, draft_of
from paretoscope_explorer.views.base import Section

PREVIEW_COLUMNS = 200
PARSING: dict[str, tuple[str, dict[Any, str]]] = {
    "format": ("Format or shape", {key: name[0].upper() + name[1:] for key, name in FORMATS.items()}),
    "header": ("First row", {True: "Column names", False: "Data"}),
    "count_repeats": ("Repeated edges", {True: "Add up", False: "Count once"}),
    "directed": ("Direction in exports", {True: "Directed", False: "Undirected"}),
    "delimiter": ("Delimiter", {mark: name.capitalize() for name, mark in DELIMITERS.items()}),
    "decimal": ("Decimal mark", {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}),
    "encoding": (
        "Encoding",
        {
            "utf-8": "UTF-8",
            "utf-16-le": "UTF-16",
            "cp1252": "Western European",
            "cp1250": "Central European",
            "cp1251": "Cyrillic",
            "cp1253": "Greek",
            "cp1254": "Turkish",
            "mac-roman": "Old Macintosh",
            "gb18030": "Chinese",
            "cp932": "Japanese",
            "cp949": "Korean",
        },
    ),
}
"""For each option of `read` with fixed choices, its label and a name for each choice."""


class Importer(Section, Viewer):
    """A file that is surely read opens at once. Otherwise the preview asks, and nothing is replaced yet."""

    watches = ("workspace",)
    draft: Draft | None = watched()
    """What the preview shows."""
    set_aside: Draft | None = watched()
    """Choices that were neither applied nor cancelled when the preview was closed."""
    unfolded: bool = watched(False)
    advanced: bool = watched(False)

    def __init__(self, state: State) -> None:
        super().__init__(state)
        hint = "A table, GML, GraphML, GEXF, Pajek, JSON or saved run. Or drop it on the page."
        picker = FilePicker(
            self._received, state.complain, label="Open a file", hint=hint, multiple=True, droppable=True
        )
        node_picker = FilePicker(self._received_nodes, state.complain, label="Choose a file")
        self._dialog = Html(macros("importing").parked(), self.handle, nodes=node_picker)
        self._bar = Html(macros("importing").bar(), picker=picker, dialog=self._dialog)

    def __panel__(self) -> Viewable:
        return self._bar

    def on_unfold(self) -> None:
        self.draft, self.unfolded = self.state.workspace.draft, True

    def on_advanced(self) -> None:
        self.advanced = not self.advanced

    def on_resume(self) -> None:
        if self.set_aside is not None:
            self._preview(self.set_aside)
            self.set_aside, self.unfolded = None, True

    def on_open(self) -> None:
        self._open()
        self.on_cancel()

    def on_close(self) -> None:
        """Escape or a stray click must not undo the user's work, as Cancel does."""
        draft = self.draft
        if self.unfolded and draft and (draft.nodes or draft.choices) and not self._is_open(draft):
            self.set_aside = draft
        self.on_cancel()

    def on_cancel(self) -> None:
        self.state.jobs.stop("preview")
        self.draft, self.unfolded = None, False

    def on_answer(self, question: int, place: int) -> None:
        answer = item_at(item_at(self._shown.questions, question).readings, place)
        self._preview(self._shown.answering(question, answer))

    def on_flag(self, name: Literal["drop_negative", "largest_component", "skip_bad_rows"]) -> None:
        self._preview(self._shown.choosing(**{name: None if self._shown.choices.get(name) else True}))

    def on_attribute(self, option: Literal["label", "groups"], place: int | None) -> None:
        self._preview(self._shown.choosing(**{option: _choice(_attributes(self._shown), place) or False}))

    def on_node_key(self, place: int | None) -> None:
        key = _choice(self._shown.node_columns, place)
        self._preview(self._shown.choosing(node_key=key, label=None, groups=None))

    def on_weight(self, place: int | None) -> None:
        self._preview(self._shown.choosing(weight=_choice(_weights(self._shown), place) or False))

    def on_end(self, end: Literal["source", "target"], place: int) -> None:
        column = item_at(_columns(self._shown), place)
        assert self._shown.raw is not None
        source, target = self._shown.raw.report.columns
        # Choosing the other end's column swaps the two.
        if end == "source":
            ends = column, source if column == target else target
        else:
            ends = target if column == source else source, column
        self._preview(self._shown.choosing(columns=ends))

    def on_parsing(self, option: str, place: int | None) -> None:
        if option in PARSING:
            self._preview(self._shown.choosing(**{option: _choice(PARSING[option][1], place)}))

    def on_sheet(self, place: int | None) -> None:
        if self._shown.raw is not None:
            self._preview(self._shown.choosing(sheet=_choice(self._shown.raw.sheets, place)))

    def on_no_nodes(self) -> None:
        self._preview(self._shown.with_nodes(None))

    @property
    def _shown(self) -> Draft:
        if self.draft is None:
            raise StaleEvent
        return self.draft

    def _received(self, files: list[Upload]) -> None:
        jobs, self.state.message = self.state.jobs, ""
        self.on_close()
        if is_saved_run(files[0]):
            jobs.start("open", once(load_run, files[0]), self.state.reopen, lane=LARGE)
        else:
            jobs.start("open", once(lambda: draft_of(files).evaluated()), self._first_read, lane=LARGE)

    def _first_read(self, draft: Draft) -> None:
        self.draft, self.unfolded, self.advanced = draft, draft.network is None, bool(draft.error)
        self._open()

    def _open(self) -> None:
        draft = self.draft
        if draft and draft.network is not None and not self._is_open(draft):
            self.state.open(draft.network, draft=draft)

    def _is_open(self, draft: Draft) -> bool:
        return draft.network is not None and draft.network is self.state.workspace.network

    def _received_nodes(self, files: list[Upload]) -> None:
        if self.draft is not None:
            self._preview(self.draft.with_nodes(files[0]))

    def _preview(self, draft: Draft) -> None:
        self.draft = draft.choosing()
        self.state.jobs.start("preview", once(draft.evaluated), partial(setattr, self, "draft"), lane=LARGE)

    def redraw(self) -> None:
        network, draft, pieces = self.state.workspace.network, self.draft, macros("importing")
        content = pieces.summary(network) if network and self.state.workspace.built_in is None else Markup()
        if self.set_aside is not None:
            content += pieces.resume(self.set_aside)
        content = pieces.buttons(content)
        if self.unfolded and draft is not None:
            menus = _columns(draft), _weights(draft), _attributes(draft)
            content += pieces.preview(draft, *menus, PARSING, self.advanced, self._is_open(draft))
        elif self.unfolded and network is not None:
            content += pieces.report_only(network)
        self._dialog.show(content + pieces.parked())


def _columns(draft: Draft) -> list[str]:
    return [] if draft.raw is None or draft.raw.table is None else list(draft.raw.table)[:PREVIEW_COLUMNS]


def _weights(draft: Draft) -> list[str]:
    return [] if draft.raw is None else list(draft.raw.edge_columns)[:PREVIEW_COLUMNS]


def _attributes(draft: Draft) -> tuple[str, ...]:
    return draft.attributes[:PREVIEW_COLUMNS]


def _choice(choices: Iterable[Any], place: int | None) -> Any:
    """A menu's blank stands for "automatic" or "none"."""
    return None if place is None else item_at(choices, place)
