"""Graphs, matrices and tables that other libraries hold in memory."""

import sys
from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from paretoscope.errors import InputError
from paretoscope.network.attributes import distinct_names
from paretoscope.network.import_report import ImportReport
from paretoscope.network.limits import check_limit
from paretoscope.network.network import Network
from paretoscope.reading import vocabulary
from paretoscope.reading.numbers import shown
from paretoscope.reading.options import ParseOptions
from paretoscope.reading.raw import Collector, EdgeColumn, RawNetwork, edge_values
from paretoscope.reading.tables.edge_list import PREVIEW_ROWS
from paretoscope.reading.tables.matrix import matrix_network


def read_object(source: Any, options: ParseOptions) -> RawNetwork:
    if isinstance(source, Network):
        return _from_network(source)
    if _is_instance(source, "networkx", "Graph"):
        return _from_networkx(source)
    if _is_instance(source, "igraph", "Graph"):
        return _from_igraph(source)
    if _is_instance(source, "scipy.sparse", "sparray") or _is_instance(source, "scipy.sparse", "spmatrix"):
        return _from_matrix(source, "SciPy matrix")
    if isinstance(source, np.ndarray) and source.ndim == 2:
        if options.format != "edges" and (source.shape[0] == source.shape[1] or source.shape[1] > 3):
            return _from_matrix(source, "NumPy matrix")
        source = pd.DataFrame(source)
    if isinstance(source, list | tuple) and all(isinstance(edge, list | tuple) for edge in source):
        return _from_edge_table(pd.DataFrame(list(source), dtype=object), options)
    if isinstance(source, pd.DataFrame):
        square = len(source) == source.shape[1] and set(source.index) == set(source.columns)
        unnamed = isinstance(source.columns, pd.RangeIndex) and len(source) <= 3
        if options.format == "matrix" or (square and options.format is None and not unnamed):
            if not square:
                raise InputError("The rows and columns of an adjacency table must have the same names.")
            return _from_matrix(
                source[source.index].fillna(0).to_numpy(), "pandas matrix", source.index.tolist()
            )
        return _from_edge_table(source, options)
    raise InputError(
        f"Cannot read a network from a {type(source).__name__}. Give a path, a networkx or igraph graph, "
        "a SciPy or NumPy matrix, or a pandas table of edges."
    )


def _is_instance(source: object, module: str, name: str) -> bool:
    """Test without importing: a library that is not loaded made no object."""
    return module in sys.modules and isinstance(source, getattr(sys.modules[module], name))


def _from_network(network: Network) -> RawNetwork:
    weights = network.weights
    columns: dict[str, EdgeColumn] = {} if weights is None else {"weight": lambda: weights}
    report = ImportReport(network.report.format, weight=next(iter(columns), None), directed=False)
    raw = RawNetwork(network.ids.tolist(), network.sources, network.targets, report, columns)
    return replace(raw, attributes=network.attributes, name=network.name, origin=network.origin)


def _from_networkx(graph: Any) -> RawNetwork:
    collector = Collector()
    for node, values in graph.nodes(data=True):
        if isinstance(position := values.get("pos"), tuple | list | np.ndarray) and len(position) == 2:
            values = {"x": position[0], "y": position[1], **values}
            del values["pos"]
        collector.node(node, values)
    for source, target, values in graph.edges(data=True):
        collector.edge(source, target, values)
    return replace(collector.finish("networkx graph", graph.is_directed()), name=str(graph.name) or "network")


def _from_igraph(graph: Any) -> RawNetwork:
    table = pd.DataFrame({name: pd.Series(graph.vs[name], dtype=object) for name in graph.vs.attributes()})
    ids: list[Hashable] = list(range(graph.vcount()))
    for column in ("_nx_name", "name"):
        if column in table and table[column].notna().all() and table[column].is_unique:
            ids = table.pop(column).tolist()
            break
    ends = np.array(graph.get_edgelist(), np.int32).reshape(-1, 2)
    columns = {
        name: partial(edge_values, pd.Series(graph.es[name], dtype=object)) for name in graph.es.attributes()
    }
    report = ImportReport(
        "igraph graph", weight=vocabulary.weight_column(columns), directed=graph.is_directed()
    )
    return RawNetwork(
        ids, ends[:, 0], ends[:, 1], report, columns, table if table.size else None, n_listed=len(ids)
    )


def _from_matrix(matrix: Any, format_name: str, ids: list[Hashable] | None = None) -> RawNetwork:
    from scipy.sparse import coo_array

    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InputError(f"An adjacency matrix must be square, but this one has the shape {matrix.shape}.")
    check_limit(matrix.shape[0], "nodes")
    try:
        if matrix.dtype.kind == "c":
            raise TypeError
        entries = coo_array(matrix.astype(float))
    except (TypeError, ValueError):
        raise InputError("An adjacency matrix must hold real numbers.") from None
    entries.sum_duplicates()
    entries.eliminate_zeros()
    ids = ids or list(range(matrix.shape[0]))
    return matrix_network(ids, entries.row, entries.col, entries.data, ImportReport(format_name))


def _from_edge_table(table: pd.DataFrame, options: ParseOptions) -> RawNetwork:
    if table.shape[1] < 2 or not len(table):
        raise InputError("No usable edges: a table of edges needs two columns and at least one row.")
    unnamed = isinstance(table.columns, pd.RangeIndex)
    names = distinct_names(f"column {name + 1}" if unnamed else str(name) for name in table.columns)
    table = table.set_axis(names, axis=1)
    ends = [vocabulary.choose_column(column, names) for column in options.columns or ()]
    first, second = ends or vocabulary.ends_by_name(names) or (0, 1)
    both = pd.concat([_ids(table[names[first]]), _ids(table[names[second]])], ignore_index=True)
    codes, ids = pd.factorize(both)
    sources, targets = codes.reshape(2, -1)
    complete = (sources >= 0) & (targets >= 0)
    empty = int(((sources < 0) & (targets < 0)).sum())
    others = [name for at, name in enumerate(names) if at not in (first, second)]
    report = ImportReport(
        "pandas edge table",
        columns=(names[first], names[second]),
        weight=others[0] if unnamed and len(others) == 1 else vocabulary.weight_column(others),
        lone_rows=int((~complete).sum()) - empty,
        skipped_rows=empty,
    )
    edges = table[complete]
    return RawNetwork(
        ids.tolist(),
        sources[complete],
        targets[complete],
        report,
        {name: partial(edge_values, edges[name]) for name in others},
        place=lambda edge: f"the row with index {shown(edges.index[edge])}",
        default_weight=None,
        table=table.head(PREVIEW_ROWS),
    )


def _ids(column: pd.Series) -> pd.Series:
    """A gap turns a column of whole numbers into floats; node 7 must not become 7.0."""
    if column.dtype.kind == "f" and (column.dropna() % 1 == 0).all() and column.abs().max() < 2**53:
        return column.astype("Int64")
    return column
