"""GraphML and GEXF, written straight from the arrays: networkx would need a kilobyte for each edge."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from xml.sax.saxutils import escape

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from paretoscope.errors import InputError
from paretoscope.network.network import Network
from paretoscope.writing.frames import edge_values

_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'
_GEXF = "http://www.gexf.net/1.2draft"
_ESCAPES = {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_BATCH = 100_000
_KINDS = ("undirected", "directed")
_ATTVALUE = '<attvalue for="{}" value="{}"/>'
_TYPES = {"b": "boolean", "i": "long", "u": "long", "f": "double"}


def graphml_bytes(network: Network, attributes: pd.DataFrame) -> bytes:
    def lines() -> Iterator[str]:
        yield _DECLARATION
        yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
        for at, (name, kind) in enumerate(_declarations(attributes)):
            yield f'  <key id="d{at}" for="node" attr.name="{name}" attr.type="{kind}"/>'
        for at, (name, kind) in enumerate(_declarations(columns)):
            yield f'  <key id="e{at}" for="edge" attr.name="{name}" attr.type="{kind}"/>'
        yield f'  <graph edgedefault="{_KINDS[directed]}">'
        for node, values in zip(ids, _values(attributes, '<data key="d{}">{}</data>'), strict=True):
            yield f'    <node id="{node}">{values}</node>'
        rows = _values(columns, '<data key="e{}">{}</data>')
        for (source, target, _, is_arc), values in zip(_edges(network, ids, arcs), rows, strict=True):
            own = "" if is_arc == directed else f' directed="{_text(is_arc)}"'
            yield f'    <edge source="{source}" target="{target}"{own}' + (
                f">{values}</edge>" if values else "/>"
            )
        yield "  </graph>\n</graphml>"

    ids, arcs, columns = _ids(network), _arcs(network), edge_values(network)
    directed = bool(arcs.all())
    return _encoded(lines())


def gexf_bytes(network: Network, attributes: pd.DataFrame, drawing: pd.DataFrame) -> bytes:
    """GEXF 1.2, the newest version that every reader takes. `drawing` has the columns x, y and color."""

    def lines() -> Iterator[str]:
        yield _DECLARATION
        yield f'<gexf xmlns="{_GEXF}" xmlns:viz="{_GEXF}/viz" version="1.2">'
        yield "  <meta><creator>Paretoscope</creator></meta>"
        yield f'  <graph defaultedgetype="{_KINDS[directed]}" mode="static">'
        for owner, table in (("node", attributes), ("edge", columns)):
            yield f'    <attributes class="{owner}" mode="static">'
            for at, (name, kind) in enumerate(_declarations(table)):
                yield f'      <attribute id="{at}" title="{name}" type="{kind}"/>'
            yield "    </attributes>"
        yield "    <nodes>"
        # On reading, a label would fill the gaps of an attribute of that name.
        has_gaps = "label" in attributes and attributes["label"].hasnans
        labels = ids if has_gaps else map(_text, network.given_names)
        rows = _values(attributes, _ATTVALUE)
        looks = drawing[["x", "y", "color"]].itertuples(index=False)
        for node, label, values, (x, y, colour) in zip(ids, labels, rows, looks, strict=True):
            red, green, blue = bytes.fromhex(colour[1:])
            yield (
                f'      <node id="{node}" label="{label}"><attvalues>{values}</attvalues>'
                f'<viz:color r="{red}" g="{green}" b="{blue}"/><viz:position x="{x}" y="{y}" z="0"/></node>'
            )
        yield "    </nodes>\n    <edges>"
        edges = zip(_edges(network, ids, arcs), _values(columns, _ATTVALUE), strict=True)
        for at, ((source, target, weight, is_arc), values) in enumerate(edges):
            own = "" if is_arc == directed else f' type="{_KINDS[is_arc]}"'
            own += "" if weight is None else f' weight="{weight!r}"'
            ending = f"><attvalues>{values}</attvalues></edge>" if values else "/>"
            yield f'      <edge id="{at}" source="{source}" target="{target}"{own}{ending}'
        yield "    </edges>\n  </graph>\n</gexf>"

    ids, arcs, columns = _ids(network), _arcs(network), edge_values(network)
    directed = bool(arcs.all())
    if network.records.weights is not None:
        columns = columns.drop(columns="weight")  # GEXF has a place of its own for it.
    return _encoded(lines())


def _text(value: object) -> str:
    if type(value) is float:
        return repr(value)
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
    for start in range(0, len(attributes), _BATCH):
        part = attributes.iloc[start : start + _BATCH]
        for row in part.astype(object).where(part.notna(), None).to_numpy().tolist():
            yield "".join(
                [element.format(at, _text(value)) for at, value in enumerate(row) if value is not None]
            )


def _arcs(network: Network) -> NDArray[np.bool_]:
    """A table need not say that it is directed: some pairs, and not all, come in both directions."""
    records, report = network.records, network.report
    if report.directed is not None or report.mirrored or not report.repeats:
        return records.arcs
    sources, targets = records.sources.astype(np.int64), records.targets.astype(np.int64)
    return np.full(len(records), np.isin(sources << 32 | targets, targets << 32 | sources).any())


def _edges(
    network: Network, ids: list[str], arcs: NDArray[np.bool_]
) -> Iterator[tuple[str, str, float | None, bool]]:
    records = network.records
    for start in range(0, len(records), _BATCH):
        part = slice(start, start + _BATCH)
        ends = (map(ids.__getitem__, end[part].tolist()) for end in (records.sources, records.targets))
        weights = [None] * len(arcs[part]) if records.weights is None else records.weights[part].tolist()
        yield from zip(*ends, weights, arcs[part].tolist(), strict=True)


def _encoded(lines: Iterable[str]) -> bytes:
    stream, lines = io.BytesIO(), iter(lines)
    while batch := list(islice(lines, 10_000)):
        stream.write("\n".join([*batch, ""]).encode())
    return stream.getvalue()
