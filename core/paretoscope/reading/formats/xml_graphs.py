"""GraphML and GEXF, streamed through expat.

Namespaces are ignored, because every program and version has its own; the stock readers refuse most of them.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any
from xml.parsers import expat

import numpy as np

from paretoscope.errors import InputError
from paretoscope.network.limits import LIMITS, check_limit
from paretoscope.reading.numbers import shown
from paretoscope.reading.options import FORMATS
from paretoscope.reading.raw import Collector, RawNetwork

Attributes = dict[str, str]
_EDGE_FIELDS = ("label", "kind", "start", "end", "timestamp")


def _boolean(text: str) -> bool:
    return bool(("false", "true", "0", "1").index(text.strip().lower()) % 2)


_TYPES: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(("int", "integer", "long", "short", "byte"), int),
    **dict.fromkeys(("float", "double", "bigdecimal"), float),
    "boolean": _boolean,
}


def _converted(text: str, kind: str) -> Any:
    """A value as its declared type or, where it is not of that type, as text."""
    if kind not in _TYPES:
        return text
    try:
        return _TYPES[kind](text)
    except ValueError:
        return text.strip() or None


class _Reader:
    """What both formats share: declared attributes with defaults, and nodes that may hold other nodes."""

    def __init__(self) -> None:
        self.collector = Collector()
        self.directed = False
        """Of an edge that does not say."""
        self.arcs = bytearray()
        self.has_ended = False
        self.notes: dict[str, None] = {}
        self.text: list[str] = []
        """The characters since the last start tag."""
        self.declared: dict[tuple[str, str], tuple[str, str]] = {}
        """The name and type of each attribute, by its owner ('node' or 'edge') and id."""
        self.defaults = self.collector.defaults
        self.declaring: list[tuple[str, str]] = []
        self.open: list[tuple[str, Attributes, dict[str, Any]]] = []

    def start(self, tag: str, attributes: Attributes) -> None:
        raise NotImplementedError

    def end(self, tag: str, text: str) -> None:
        if tag == "node" or tag == "edge":
            _, attributes, values = self.open.pop()
            if tag == "edge":
                self.collector.edge(attributes["source"], attributes["target"], values)
                own = attributes.get("directed") or attributes.get("type")
                self.arcs.append(self.directed if own is None else own in ("true", "1", "directed"))
                return
            if self.open and self.open[-1][0] == "node":
                values.setdefault("parent", self.open[-1][1]["id"])
            self.collector.node(attributes["id"], values)
        elif tag == "graph":
            self.has_ended = not self.open
        elif tag == "default":
            for owner, key in self.declaring:
                name, kind = self.declared[owner, key]
                self.defaults[owner][name] = _converted(text, kind)

    def begin(self, tag: str, attributes: Attributes) -> dict[str, Any]:
        values: dict[str, Any] = {}
        self.open.append((tag, attributes, values))
        return values

    def begin_graph(self, directed: bool) -> None:
        if self.has_ended and not self.open:
            raise InputError("A second graph begins in the file. Keep one graph in a file.")
        self.directed |= directed

    def declare(self, owners: list[str], key: str, name: str, kind: str) -> None:
        self.declaring = [(owner, key) for owner in owners if owner in self.defaults]
        self.declared.update(dict.fromkeys(self.declaring, (name, kind.lower())))
        check_limit(len(self.declared), "columns")

    def assign(self, key: str, text: str) -> str:
        owner, _, values = self.open[-1]
        name, kind = self.declared.get((owner, key), (key, "string"))
        values[name] = _converted(text, kind)
        return name


class _GraphML(_Reader):
    key: str | None = None
    """Of the data element that is open, while it holds plain text."""
    in_label = False

    def start(self, tag: str, attributes: Attributes) -> None:
        if self.in_label:  # yEd puts the label's style inside it, after the text.
            self.end("nodelabel", "".join(self.text))
        self.key, self.in_label = None, tag == "nodelabel"
        if tag == "data":
            self.key = attributes["key"]
        elif tag == "edge" or tag == "node":
            self.begin(tag, attributes)
        elif tag == "key":
            owner, key = attributes.get("for", "all"), attributes["id"]
            owners = ["node", "edge"] if owner == "all" else [owner]
            self.declare(owners, key, attributes.get("attr.name", key), attributes.get("attr.type", "string"))
        elif tag == "graph":
            self.begin_graph(attributes.get("edgedefault") == "directed")
        elif tag == "hyperedge":
            raise InputError("The file has hyperedges, which join more than two nodes and cannot be read.")
        elif tag == "geometry" and self.open:
            # yEd gives the top left corner, with y growing downwards.
            x, y, width, height = (
                _converted(attributes.get(name, "0"), "double") for name in ("x", "y", "width", "height")
            )
            if all(isinstance(number, float) for number in (x, y, width, height)):
                self.open[-1][2].setdefault("x", x + width / 2)
                self.open[-1][2].setdefault("y", -y - height / 2)

    def end(self, tag: str, text: str) -> None:
        if tag == "data":
            if self.key is not None and self.open and text:
                self.assign(self.key, text)
            self.key = None
        elif tag == "nodelabel":
            if self.in_label and self.open and text.strip():
                self.open[-1][2].setdefault("label", text.strip())
            self.in_label = False
        else:
            super().end(tag, text)


class _GEXF(_Reader):
    owner = "node"
    weights_in_time: list[float]

    def start(self, tag: str, attributes: Attributes) -> None:
        if tag == "edge" or tag == "node":
            values = self.begin(tag, attributes)
            if tag == "edge":
                if "weight" in attributes:
                    values["weight"] = _converted(attributes["weight"], "double")
                values.update({name: attributes[name] for name in _EDGE_FIELDS if attributes.get(name)})
                self.weights_in_time = []
                return
            if attributes.get("label", attributes["id"]) != attributes["id"]:
                values["label"] = attributes["label"]
            if "pid" in attributes:
                values["parent"] = attributes["pid"]
        elif tag == "attvalue" and self.open:
            name = self.assign(
                attributes["for" if "for" in attributes else "id"], attributes.get("value", "")
            )
            if self.open[-1][0] == "edge" and name.lower() == "weight":
                self._add_weight(name, self.open[-1][2])
        elif tag == "position" and self.open:
            for axis in "xy":
                self.open[-1][2].setdefault(axis, _converted(attributes.get(axis, ""), "double"))
        elif tag == "attributes":
            self.owner = attributes.get("class", "node").lower()
        elif tag == "attribute":
            key = attributes["id"]
            self.declare([self.owner], key, attributes.get("title", key), attributes.get("type", "string"))
        elif tag == "graph":
            self.begin_graph(attributes.get("defaultedgetype") == "directed")

    def _add_weight(self, name: str, values: dict[str, Any]) -> None:
        """It takes the place of a weight that holds for all time."""
        weight = _converted(str(values.pop(name)), "double")
        if isinstance(weight, float):
            self.weights_in_time.append(weight)
            weight = sum(self.weights_in_time)
        values["weight"] = weight
        if len(self.weights_in_time) > 1:
            self.notes["An edge with weights at several times weighs their sum."] = None


class _Stream:
    """Hands the elements of a document to the reader that its root calls for."""

    def __init__(self) -> None:
        self.root = ""
        self.reader = _Reader()
        self.depth = 0
        self.text = self.reader.text
        self.tags: dict[str, str] = {}

    def start(self, name: str, attributes: Attributes) -> None:
        tag = self.tags.get(name) or self._new_tag(name)
        self.depth += 1
        if self.depth > LIMITS["levels of nesting"]:
            check_limit(self.depth, "levels of nesting")
        self.reader.start(tag, attributes)
        self.text.clear()

    def end(self, name: str) -> None:
        self.depth -= 1
        self.reader.end(self.tags[name], "".join(self.text))

    def _new_tag(self, name: str) -> str:
        tag = self.tags[name] = name.rpartition(":")[2].lower()
        check_limit(len(self.tags), "columns")
        if not self.root:
            if tag not in ("graphml", "gexf"):
                raise InputError(f"This XML file begins with {shown(name)}. Only GraphML and GEXF are read.")
            self.root, self.reader = tag, _GraphML() if tag == "graphml" else _GEXF()
            self.reader.text = self.text
        return tag


def _refuse_declarations(name: str, system: str | None, public: str | None, has_subset: bool) -> None:
    if has_subset:
        raise InputError("The file declares XML entities or other rules in its DOCTYPE, which are not read.")


def read_markup(document: bytes | str) -> RawNetwork:
    stream, parser = _Stream(), expat.ParserCreate()
    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = _refuse_declarations
    parser.StartElementHandler, parser.EndElementHandler = stream.start, stream.end
    parser.CharacterDataHandler = stream.text.append
    try:
        parser.Parse(document, True)
    except InputError:
        raise
    except KeyError as error:
        raise InputError(
            f"In line {parser.CurrentLineNumber}, an element has no {error.args[0]!r}."
        ) from None
    except (expat.ExpatError, LookupError, ValueError) as error:  # The last two for an unknown encoding.
        raise InputError(
            f"The XML is damaged or cut short, or not in the encoding it declares: {error}."
        ) from None
    reader, arcs = stream.reader, np.array(stream.reader.arcs, bool)
    raw = reader.collector.finish(FORMATS[stream.root], bool(arcs.any()))
    return replace(raw, arcs=arcs).noting(*reader.notes)
