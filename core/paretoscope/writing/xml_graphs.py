"""GraphML and GEXF, written straight from the arrays: networkx would need a kilobyte for each edge."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from xml.sax.saxutils import escape

import pandas as pd

from paretoscope.errors import InputError
from paretoscope.network.network import Network

_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'
_GEXF = "http://www.gexf.net/1.2draft"
_ESCAPES = {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_TYPES = {"b": "boolean", "i": "long", "u": "long", "f": "double"}


def graphml_bytes(network: Network, attributes: pd.DataFrame) -> bytes:
    def lines() -> Iterator[str]:
        yield _DECLARATION
        yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
        for at, (name, kind) in enumerate(_declarations(attributes)):
            yield f'  <key id="d{at}" for="node" attr.name="{name}" attr.type="{kind}"/>'
        if network.weights is not None:
            yield '  <key id="weight" for="edge" attr.name="weight" attr.type="double"/>'
        yield '  <graph edgedefault="undirected">'
        for node, values in zip(ids, _values(attributes, '<data key="d{}">{}</data>'), strict=True):
            yield f'    <node id="{node}">{values}</node>'
        for source, target, weight in _edges(network, ids):
            ending = "/>" if weight is None else f'><data key="weight">{weight!r}</data></edge>'
            yield f'    <edge source="{source}" target="{target}"{ending}'
        yield "  </graph>\n</graphml>"

    ids = _ids(network)
    return _encoded(lines())


def gexf_bytes(network: Network, attributes: pd.DataFrame, drawing: pd.DataFrame) -> bytes:
    """GEXF 1.2, the newest version that every reader takes. `drawing` has the columns x, y and color."""

    def lines() -> Iterator[str]:
        yield _DECLARATION
        yield f'<gexf xmlns="{_GEXF}" xmlns:viz="{_GEXF}/viz" version="1.2">'
        yield "  <meta><creator>Paretoscope</creator></meta>"
        yield '  <graph defaultedgetype="undirected" mode="static">'
        yield '    <attributes class="node" mode="static">'
        for at, (name, kind) in enumerate(_declarations(attributes)):
            yield f'      <attribute id="{at}" title="{name}" type="{kind}"/>'
        yield "    </attributes>\n    <nodes>"
        # On reading, a label would fill the gaps of an attribute of that name.
        has_gaps = "label" in attributes and attributes["label"].hasnans
        labels = ids if has_gaps else map(_text, network.given_names)
        rows = _values(attributes, '<attvalue for="{}" value="{}"/>')
        looks = drawing[["x", "y", "color"]].itertuples(index=False)
        for node, label, values, (x, y, colour) in zip(ids, labels, rows, looks, strict=True):
            red, green, blue = bytes.fromhex(colour[1:])
            yield (
                f'      <node id="{node}" label="{label}"><attvalues>{values}</attvalues>'
                f'<viz:color r="{red}" g="{green}" b="{blue}"/><viz:position x="{x}" y="{y}" z="0"/></node>'
            )
        yield "    </nodes>\n    <edges>"
        for at, (source, target, weight) in enumerate(_edges(network, ids)):
            ending = "/>" if weight is None else f' weight="{weight!r}"/>'
            yield f'      <edge id="{at}" source="{source}" target="{target}"{ending}'
        yield "    </edges>\n  </graph>\n</gexf>"

    ids = _ids(network)
    return _encoded(lines())


def _text(value: object) -> str:
    text = str(value).lower() if isinstance(value, bool) else str(value)
    if _FORBIDDEN.search(text):
        raise InputError(f"XML cannot hold the control character in {text[:60]!r}. Export as CSV or xlsx.")
    return escape(text, _ESCAPES)


def _ids(network: Network) -> list[str]:
    ids = [_text(str(node)) for node in network.ids]
    if len(set(ids)) < len(ids):
        raise InputError("Two nodes, such as 7 and '7', have the same id when written as text. Rename one.")
    return ids


def _declarations(attributes: pd.DataFrame) -> list[tuple[str, str]]:
    return [(_text(name), _TYPES.get(column.dtype.kind, "string")) for name, column in attributes.items()]


def _values(attributes: pd.DataFrame, element: str) -> Iterator[str]:
    for row in attributes.astype(object).where(attributes.notna(), None).itertuples(index=False, name=None):
        yield "".join(element.format(at, _text(value)) for at, value in enumerate(row) if value is not None)


def _edges(network: Network, ids: list[str]) -> Iterator[tuple[str, str, float | None]]:
    for start in range(0, network.n_edges, 100_000):
        part = slice(start, start + 100_000)
        sources, targets = network.sources[part].tolist(), network.targets[part].tolist()
        weights = [None] * len(sources) if network.weights is None else network.weights[part].tolist()
        yield from zip(map(ids.__getitem__, sources), map(ids.__getitem__, targets), weights, strict=True)


def _encoded(lines: Iterable[str]) -> bytes:
    stream, lines = io.BytesIO(), iter(lines)
    while batch := list(islice(lines, 10_000)):
        stream.write("\n".join([*batch, ""]).encode())
    return stream.getvalue()
