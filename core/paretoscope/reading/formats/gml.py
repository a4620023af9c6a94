"""GML. networkx refuses repeated edges and missing labels, and igraph drops coordinates."""

import html
import re
from dataclasses import replace
from typing import Any

from paretoscope.errors import InputError
from paretoscope.network.limits import check_limit
from paretoscope.reading.numbers import shown
from paretoscope.reading.options import FORMATS
from paretoscope.reading.raw import Collector, RawNetwork, named_by_labels

_TOKEN = re.compile(
    r"""(?P<key>[^\s\[\]"\#]++) \s*+ (?: (?P<open>\[) | "(?P<text>[^"]*+)" | (?P<bare>[^\s\[\]"]++) )
      | (?P<close>\]) | (?P<comment>\#.*) | (?P<stray>\S+)""",
    re.X,
)
_ENTITY = re.compile(r"&#?\w{1,12};")
_STRUCTURE = {"id", "label", "source", "target", "directed", "x", "y"}


def read_gml(text: str) -> RawNetwork:
    collector, directed, graphs = Collector(), False, 0
    path: list[str] = []
    values: dict[str, Any] = {}
    numbered, multigraph = True, False

    def fail(token: re.Match[str], problem: str) -> InputError:
        return InputError(f"In line {text.count(chr(10), 0, token.start()) + 1} of the GML file, {problem}.")

    for token in _TOKEN.finditer(text):
        kind = token.lastgroup
        if kind == "bare" or kind == "text":
            key, value = token["key"], token[kind]
            if (lower := key.lower()) in _STRUCTURE:
                key = lower
            if len(path) == 2 or (path[2:] == ["graphics"] and key in ("x", "y")):
                if kind == "text":
                    values[key] = unescaped(value)
                else:
                    is_end = key == "id" or (path[1] == "edge" and key in ("source", "target"))
                    values[key] = value if is_end or key == "label" else _number(value)
            elif len(path) == 1 and key == "directed":
                directed = value == "1"
            elif len(path) == 1 and key == "multigraph":
                multigraph = value == "1"
        elif kind == "open":
            path.append(token["key"].lower())
            if len(path) == 2:
                values = {}
            elif len(path) > 2:
                check_limit(len(path), "levels of nesting")
            elif path == ["graph"] and (graphs := graphs + 1) > 1:
                raise fail(token, "a second graph begins. Keep one graph in a file")
        elif kind == "close":
            if not path:
                raise fail(token, "a ] closes nothing")
            try:
                if path == ["graph", "edge"]:
                    collector.edge(values.pop("source"), values.pop("target"), values)
                elif path == ["graph", "node"]:
                    numbered &= values["id"].isdigit()
                    collector.node(values.pop("id"), values)
            except KeyError as error:
                raise fail(token, f"the {path[1]} has no {error.args[0]}") from None
            path.pop()
        elif kind == "stray":
            raise fail(token, f"{shown(token[0])} is not a name followed by a value")
    if path:
        raise InputError("The GML file ends before its brackets are closed. It may have been cut short.")
    raw = replace(collector.finish(FORMATS["gml"], directed), multigraph=multigraph)
    return named_by_labels(raw) if numbered else raw


def unescaped(text: str) -> str:
    """With entities such as &#34; as their characters. An ampersand on its own stays."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def _number(text: str) -> int | float | str:
    try:
        return int(text) if text.lstrip("+-").isdigit() else float(text)
    except ValueError:
        return text
