"""Opening the user's own file: the upload, the preview with its report, and saved runs."""

from dataclasses import replace
from typing import Any

from markupsafe import Markup
from panel.viewable import Viewable

from paretoscope.errors import InputError
from paretoscope.reading import Upload
from paretoscope.reading.options import DELIMITERS, FORMATS
from paretoscope.writing.saved_runs import is_saved_run, load_run
from paretoscope_explorer.components.html import Html, macros
from paretoscope_explorer.components.transfers import FilePicker
from paretoscope_explorer.runtime.jobs import LARGE, once
from paretoscope_explorer.state import State
from paretoscope_explorer.state.draft import Draft, draft_of

PREVIEW_COLUMNS = 200
PARSING: dict[str, tuple[str, dict[Any, str]]] = {
    "format": ("Format", {key: name[0].upper() + name[1:] for key, name in FORMATS.items()}),
    "header": ("First row", {True: "Column names", False: "An edge"}),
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
"""For each option of `ParseOptions` with fixed choices, its label and a name for each choice."""


def build(state: State) -> Viewable:
    return _Importer(state).view


class _Importer:
    """A file that reads opens at once. The preview unfolds by itself only if there is something to decide."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._opened: Draft | None = None
        self._draft: Draft | None = None
        """What the preview shows."""
        self._unfolded = self._advanced = False
        hint = "An edge list, matrix, GML, GraphML, GEXF, Pajek, JSON or saved run. Or drop it on the page."
        picker = FilePicker(
            self._received, state.complain, label="Open a file", hint=hint, multiple=True, droppable=True
        )
        node_picker = FilePicker(self._received_nodes, state.complain, label="Choose a file")
        self._dialog = Html(macros("importing").parked(), self._act, nodes=node_picker)
        self.view = Html(macros("importing").bar(), picker=picker, dialog=self._dialog)
        state.on(self._redraw, "network", "built_in")

    def _received(self, files: list[Upload]) -> None:
        self._state.complain("")
        self._fold()
        if is_saved_run(files[0]):
            self._state.jobs.start("open", once(load_run, files[0]), self._state.reopen, lane=LARGE)
        else:
            self._state.jobs.start(
                "open", once(lambda: draft_of(files).evaluated()), self._first_read, lane=LARGE
            )

    def _first_read(self, draft: Draft) -> None:
        self._draft, self._unfolded, self._advanced = draft, draft.needs_a_look, draft.raw is None
        self._open()
        self._redraw()

    def _open(self) -> None:
        draft = self._draft
        if draft is not None and draft.network is not None and draft.network is not self._state.network:
            self._opened = draft
            self._state.open(draft.network)

    def _received_nodes(self, files: list[Upload]) -> None:
        if self._draft is not None:
            self._preview(replace(self._draft, nodes=files[0]))

    def _preview(self, draft: Draft) -> None:
        def evaluated(outcome: Draft) -> None:
            self._state.jobs.stop("preview")
            self._draft = outcome
            self._redraw()

        self._draft = replace(draft, network=None, error="")
        self._state.jobs.start("preview", once(draft.evaluated), evaluated, lane=LARGE)
        self._redraw()

    def _fold(self) -> None:
        self._state.jobs.stop("preview")
        self._draft, self._unfolded = None, False
        self._redraw()

    def _act(self, action: str) -> None:
        name, _, value = action.partition(":")
        if name == "unfold":
            self._draft, self._unfolded = self._opened, True
            self._redraw()
        elif name == "advanced":
            self._advanced = not self._advanced
            self._redraw()
        elif name in ("open", "close"):
            if name == "open":
                self._open()
            self._fold()
        elif self._draft is not None:
            try:
                self._preview(_changed(self._draft, name, value))
            except InputError as error:
                self._state.complain(str(error))

    def _redraw(self) -> None:
        state, draft = self._state, self._draft
        if self._opened is not None and self._opened.network is not state.network:
            self._opened = None  # Lets go of the file's bytes.
        pieces = macros("importing")
        content = pieces.summary(state.network) if state.network and state.built_in is None else Markup()
        if self._unfolded and draft is not None:
            is_open = draft.network is state.network
            content += pieces.preview(
                draft, _columns(draft), _weights(draft), PARSING, self._advanced, is_open
            )
        elif self._unfolded and state.network is not None:
            content += pieces.report_only(state.network)
        self._dialog.show(content + pieces.parked())


def _columns(draft: Draft) -> list[str]:
    return [] if draft.raw is None or draft.raw.table is None else list(draft.raw.table)[:PREVIEW_COLUMNS]


def _weights(draft: Draft) -> list[str]:
    return [] if draft.raw is None else list(draft.raw.edge_columns)[:PREVIEW_COLUMNS]


def _changed(draft: Draft, name: str, value: str) -> Draft:
    """Menus send the place of their choice, counted from 1, with 0 for "automatic" or "none"."""

    def chosen(choices: list) -> Any:
        return dict(enumerate(choices, 1)).get(int(value) if value.isdecimal() else 0)

    if name == "drop_negative":
        return replace(draft, drop_negative=not draft.drop_negative)
    if name == "largest_component":
        return replace(draft, largest_component=not draft.largest_component)
    if name == "weight":
        return replace(draft, weight=chosen(_weights(draft)) or False)
    if name in ("source", "target") and draft.raw is not None and (column := chosen(_columns(draft))):
        old = draft.raw.report.columns
        # Choosing the other end's column swaps the two.
        ends = (
            old[::-1]
            if column == old[name == "source"]
            else (column, old[1])
            if name == "source"
            else (old[0], column)
        )
        return draft.reparsed(columns=ends)
    if name in PARSING:
        return draft.reparsed(**{name: chosen(list(PARSING[name][1]))})
    if name == "sheet" and draft.raw is not None:
        return draft.reparsed(sheet=chosen(list(draft.raw.sheets)))
    return replace(draft, nodes=None) if name == "no-nodes" else draft
