"""An uploaded table of runs before it is ranked: a preview, the part of each column, and any question."""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, field, replace

import pandas as pd

from paretoscope.comparison import assign_columns, compare
from paretoscope.comparison.columns import Columns
from paretoscope.comparison.files import RunsFile
from paretoscope.comparison.ranking import Comparison
from paretoscope.errors import InputError, Options
from paretoscope.reading import Upload

PREVIEW_ROWS = 6


@dataclass(frozen=True, eq=False)
class RunsDraft:
    name: str
    file: RunsFile | None = None
    options: Options = field(default_factory=dict)
    """Those of `compare`."""
    rows: pd.DataFrame | None = None
    """The first few."""
    columns: Columns | None = None
    comparison: Comparison | None = None
    error: InputError | None = None

    def changed(self, changes: Options) -> "RunsDraft":
        """Read with other options. Those of one sheet mean nothing on another."""
        if self.file is None:
            return self
        kept = ("higher_is_better",) if "sheet" in changes else self.options
        options = {name: given for name, given in self.options.items() if name in kept} | dict(changes)
        draft = RunsDraft(self.name, self.file, options)
        with suppress(InputError):  # `compare` says why.
            text = self.file.sheet(options.get("sheet")).text
            draft = replace(draft, rows=text.head(PREVIEW_ROWS))
            rows, columns = assign_columns(text, options)
            draft = replace(draft, rows=rows.head(PREVIEW_ROWS), columns=columns)
        try:
            return replace(draft, comparison=compare(self.file, **options))
        except InputError as error:
            return replace(draft, error=InputError(error.problem, error.readings))  # Without its frames.

    def assigning(self, heading: Hashable, role: str | None) -> "RunsDraft":
        """Give a column a part. The other parts stay as they are shown."""
        if self.columns is None:
            return self
        shown = {each: list(headings) for each, headings in self.columns.roles.items() if headings}
        return self.changed(shown | dict(self.columns.giving(heading, role)))

    @property
    def sheet(self) -> str | None:
        with suppress(InputError):
            return None if self.file is None else self.file.sheet_name(self.options.get("sheet"))
        return None


def read_draft(upload: Upload, higher_is_better: bool | None) -> RunsDraft:
    """The direction that the user chose earlier holds, unless this file states its own."""
    try:
        file = RunsFile(upload)
    except InputError as error:
        return RunsDraft(upload.name, error=InputError(error.problem))
    draft = RunsDraft(upload.name, file).changed({})
    if higher_is_better is None or (draft.columns and draft.columns.states_direction):
        return draft
    return draft.changed({"higher_is_better": higher_is_better})
