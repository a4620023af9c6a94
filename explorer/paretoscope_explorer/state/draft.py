"""An uploaded file with the user's choices about it, and what they give. It touches no state."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from paretoscope import reading
from paretoscope.errors import InputError
from paretoscope.network.network import Network
from paretoscope.reading import ParseOptions, RawNetwork, Upload

_NODE_TABLE = re.compile("node|label|attribute|vertices|group|communit", re.I)


@dataclass(frozen=True)
class Draft:
    file: Upload
    nodes: Upload | None = None
    options: ParseOptions = field(default_factory=ParseOptions)
    weight: str | bool | None = None
    drop_negative: bool = False
    largest_component: bool = False

    raw: RawNetwork | None = None
    """Kept, so that only a change of `options` parses the file again."""
    network: Network | None = None
    error: str = ""

    def reparsed(self, **options: Any) -> "Draft":
        """With other options for parsing. Whatever named a column of the old table is forgotten."""
        options = {"columns": None} | options
        return replace(self, options=replace(self.options, **options), weight=None, raw=None)

    def evaluated(self) -> "Draft":
        """With the network, or else the reason why there is none."""
        raw = self.raw
        try:
            raw = raw or reading.parse(self.file, self.options)
            network = reading.finish(
                raw if self.nodes is None else reading.with_nodes(raw, self.nodes, self.options.encoding),
                weight=self.weight,
                drop_negative=self.drop_negative,
                largest_component=self.largest_component,
            )
        except InputError as error:
            return replace(self, raw=raw, network=None, error=str(error))
        return replace(self, raw=raw, network=network, error="")

    @property
    def needs_a_look(self) -> bool:
        """Whether reading failed, or made a choice in a table that the user may want otherwise."""
        if self.network is None or self.raw is None:
            return True
        report = self.network.report
        guessed_weights = (report.weight or "").startswith("column ") or (
            report.unused_columns and not report.weight
        )
        return self.raw.table is not None and bool(self.raw.report.notes or guessed_weights)


def draft_of(files: list[Upload]) -> Draft:
    """One file, or a network and its node table, told apart by their names."""
    if len(files) == 1:
        return Draft(files[0])
    tables = [file for file in files if _NODE_TABLE.search(file.name) and "edge" not in file.name.lower()]
    if len(files) != 2 or len(tables) != 1:
        raise InputError("Open one network at a time. Its node table can be added in the next step.")
    return Draft(next(file for file in files if file is not tables[0]), tables[0])
