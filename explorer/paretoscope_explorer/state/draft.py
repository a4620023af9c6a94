"""An uploaded file with the user's choices about it, and what they give. It touches no state."""

from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple

from paretoscope import reading
from paretoscope.errors import InputError, Options, Reading
from paretoscope.network.network import Network
from paretoscope.reading import ParseOptions, RawNetwork, Upload
from paretoscope.reading.files import is_node_table_name
from paretoscope.reading.tables.shapes import TableError

_PARSING = {each.name for each in fields(ParseOptions)}


class Question(NamedTuple):
    problem: str
    readings: tuple[Reading, ...]


@dataclass(frozen=True)
class Draft:
    file: Upload
    nodes: Upload | None = None
    choices: Options = field(default_factory=dict)
    """The options of `read` that the user has set."""
    questions: tuple[Question, ...] = ()
    """Those answered stay, so that another answer can be tried."""

    raw: RawNetwork | None = None
    """Kept, so that only a choice about parsing parses the file again."""
    first_rows: list[list[str]] = field(default_factory=list)
    node_columns: tuple[str, ...] = ()
    attributes: tuple[str, ...] = ()
    network: Network | None = None
    error: str = ""

    def choosing(self, **changes: Any) -> "Draft":
        """With other options, of which None means automatic. A changed table forgets its old columns."""
        choices, raw = dict(self.choices), self.raw
        if changed := {name for name in _PARSING & changes.keys() if changes[name] != choices.get(name)}:
            raw = None
            if changed - {"skip_bad_rows", "decimal"}:
                choices["weight"] = None
            if changed & {"format", "header", "delimiter", "sheet", "encoding"} and self._names_columns(
                changed
            ):
                choices["columns"] = None
        choices = {name: value for name, value in (choices | changes).items() if value is not None}
        return replace(self, choices=choices, raw=raw, network=None, error="")

    def _names_columns(self, changed: set[str]) -> bool:
        """Columns chosen by number outlast a change of header."""
        return changed != {"header"} or any(isinstance(each, str) for each in self.choices.get("columns", ()))

    def with_nodes(self, nodes: Upload | None) -> "Draft":
        return replace(self.choosing(node_key=None, label=None, groups=None), nodes=nodes)

    def answering(self, place: int, answer: Reading) -> "Draft":
        """The answers to later questions depended on the old one, and go with it."""
        asked = {
            name: None for each in self.questions[place:] for _, options in each.readings for name in options
        }
        return replace(self.choosing(**asked | dict(answer.options)), questions=self.questions[: place + 1])

    def follows(self, answer: Reading) -> bool:
        return all(self.choices.get(name) == value for name, value in answer.options.items())

    def evaluated(self) -> "Draft":
        """With the network, or else a question or the reason why there is none."""
        answered = tuple(each for each in self.questions if any(map(self.follows, each.readings)))
        draft, choices = replace(self, questions=answered, network=None, error=""), dict(self.choices)
        options = ParseOptions(**{name: choices.pop(name) for name in _PARSING & choices.keys()})
        try:
            raw = self.raw or reading.parse(self.file, options)
            draft = replace(draft, raw=raw, first_rows=raw.first_rows)
            raw = reading.with_nodes(raw, self.nodes, options.encoding, choices.pop("node_key", None))
            attributes = () if raw.attributes is None else tuple(map(str, raw.attributes))
            draft = replace(draft, node_columns=raw.node_columns, attributes=attributes)
            return replace(draft, network=reading.finish(raw, **choices))
        except InputError as error:
            if isinstance(error, TableError):
                draft = replace(draft, first_rows=error.first_rows)
            if error.readings:
                return replace(draft, questions=(*answered, Question(error.problem, error.readings)))
            return replace(draft, error=error.problem)

    @property
    def is_asking(self) -> bool:
        return bool(self.questions) and not any(map(self.follows, self.questions[-1].readings))


def draft_of(files: list[Upload]) -> Draft:
    """One file, or a network and its node table, told apart by their names."""
    if len(files) == 1:
        return Draft(files[0])
    tables = [file for file in files if is_node_table_name(file.name)]
    if len(files) != 2 or len(tables) != 1:
        raise InputError("Open one network at a time. Its node table can be added in the next step.")
    return Draft(next(file for file in files if file is not tables[0]), tables[0])
