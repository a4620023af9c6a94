"""JSON: node-link (networkx, D3, sigma, vis.js, JSON Graph Format, VOSviewer), Cytoscape, lists of edges."""

import json
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from paretoscope.errors import InputError
from paretoscope.network.limits import check_limit
from paretoscope.reading.options import ParseOptions
from paretoscope.reading.raw import Collector, RawNetwork
from paretoscope.reading.vocabulary import ends_by_name

Record = dict[str, Any]
_WRAPPERS = ("data", "attributes", "metadata", "position")
_EXPECTED = "A JSON network has 'nodes' and 'links' or 'edges', or Cytoscape's 'elements'."


def read_json(text: str, options: ParseOptions) -> RawNetwork:
    check_limit(text.count("{") + text.count("["), "JSON objects and lists")
    check_limit(text.count(","), "attribute values")
    try:
        document = json.loads(text)
        if re.search(r"\\u[dD][89a-fA-F]", text):
            json.dumps(document, ensure_ascii=False).encode()  # Half a surrogate pair is no text.
        nodes, edges, directed, format_name = _parts(document)
    except RecursionError:
        raise InputError("The JSON file is nested too deeply to be a network.") from None
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"The JSON is damaged or cut short: {error}.") from None

    ends = _end_keys(edges[0], options) if edges else ("source", "target")
    try:
        pairs = [(_reference(edge.pop(ends[0])), _reference(edge.pop(ends[1]))) for edge in edges]
    except KeyError as error:
        raise InputError(f"An edge in the JSON file has no {error.args[0]!r}.") from None
    ids, resolve = _node_ids(nodes, pairs)
    collector = Collector()
    for node, values in zip(ids, nodes, strict=True):
        collector.node(node, values)
    for (source, target), values in zip(pairs, edges, strict=True):
        collector.edge(resolve(source), resolve(target), values)
    multigraph = isinstance(document, dict) and document.get("multigraph") is True
    return replace(collector.finish(format_name, directed), multigraph=multigraph)


def _parts(document: Any) -> tuple[list[Record], list[Record], bool | None, str]:
    if isinstance(document, list):
        is_cytoscape = all(isinstance(item, dict) and "data" in item for item in document)
        document = {"elements" if is_cytoscape else "edges": document}
    if not isinstance(document, dict):
        raise InputError(_EXPECTED)
    fields = {name.lower(): value for name, value in document.items()}
    directed = fields["directed"] if isinstance(fields.get("directed"), bool) else None
    if "elements" in fields:
        if isinstance(fields["elements"], dict):
            return *_parts(fields["elements"])[:2], directed, "Cytoscape JSON"
        elements = _records(fields["elements"], ())
        edges = [element for element in elements if "source" in element and "target" in element]
        nodes = [element for element in elements if not ("source" in element and "target" in element)]
        return nodes, edges, directed, "Cytoscape JSON"
    nodes = _records(
        next((fields[name] for name in ("nodes", "vertices", "items") if name in fields), []), ("id",)
    )
    if isinstance(adjacency := fields.get("adjacency"), list):
        edges = [
            {"source": node.get("id"), "target": edge.pop("id", None), **edge}
            for node, neighbours in zip(nodes, adjacency, strict=False)
            for edge in _records(neighbours, ("id",))
        ]
        return nodes, edges, directed, "adjacency JSON"
    for name in ("links", "edges"):
        if name in fields:
            return nodes, _records(fields[name], ("source", "target", "weight")), directed, "node-link JSON"
    graphs = fields.get("graphs", [fields.get("graph", fields.get("network"))])
    if isinstance(graphs, list) and len(graphs) == 1 and isinstance(graphs[0], dict):
        return _parts(graphs[0])
    raise InputError(f"No usable edges. {_EXPECTED}")


def _records(items: Any, positional: tuple[str, ...]) -> list[Record]:
    """Objects, lists or bare values as flat dictionaries."""
    if isinstance(items, dict):
        items = [{"id": name, **(item if isinstance(item, dict) else {})} for name, item in items.items()]
    if not isinstance(items, list):
        raise InputError(_EXPECTED)
    check_limit(len(items), "JSON objects and lists")
    records = []
    for item in items:
        if not isinstance(item, dict):
            item = dict(zip(positional, item if isinstance(item, list) else [item], strict=False))
        for wrapper in _WRAPPERS:
            if isinstance(item.get(wrapper), dict):
                item.update(item.pop(wrapper))
        records.append(item)
    return records


def _end_keys(edge: Record, options: ParseOptions) -> tuple[str, str]:
    if options.columns is not None:
        return str(options.columns[0]), str(options.columns[1])
    names = list(edge)
    first, second = ends_by_name(names) or (None, None)
    return ("source", "target") if first is None or second is None else (names[first], names[second])


def _reference(end: Any) -> Any:
    # D3 replaces the ends of a link with the node objects.
    end = end.get("id", end.get("index", end.get("name"))) if isinstance(end, dict) else end
    if end is None:
        raise InputError("An edge in the JSON file has an end that is null.")
    return end


def _node_ids(nodes: list[Record], pairs: list[tuple[Any, Any]]) -> tuple[list[str], Callable[[Any], str]]:
    """The id of each node, and how an edge's end turns into one: ends are ids, or places in the node list."""
    ends = {end if type(end) is int else str(end) for pair in pairs for end in pair}
    keys = [key for key in ("id", "key", "name", "label", "Id", "ID") if all(key in node for node in nodes)]
    distinct = [key for key in keys if len({str(node[key]) for node in nodes}) == len(nodes)]
    for key in keys:
        if set(map(str, ends)) <= {str(node[key]) for node in nodes}:
            return [str(node.pop(key)) for node in nodes], str
    if all(type(end) is int and 0 <= end < len(nodes) for end in ends) and not (
        keys and all(type(node[keys[0]]) is int for node in nodes)
    ):
        ids = [str(node.pop(distinct[0]) if distinct else place) for place, node in enumerate(nodes)]
        return ids, ids.__getitem__
    if not keys:
        raise InputError("The nodes in the JSON file have no 'id' or 'name' for the edges to refer to.")
    return [str(node.pop(keys[0])) for node in nodes], str
