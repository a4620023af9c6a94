"""The answer as a pandas table and as a networkx graph."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from paretoscope import presenting
from paretoscope.network.attributes import distinct_names
from paretoscope.network.network import Network
from paretoscope.partitions.forms import AnyPartition
from paretoscope.result import Result
from paretoscope.writing import frames
from paretoscope.writing.view import view_of

if TYPE_CHECKING:
    import networkx


@presenting.node_table.register
def node_table(result: Result, pick: AnyPartition) -> pd.DataFrame:
    view = view_of(result, pick)
    table, levels = frames.findings(view, drawn=False), frames.level_table(view)
    if view.selected.id == result.recommendation.solution.id:
        table = table.join(levels[["supported", "runner_up", "runner_up_chance"]])
    table = table.join(levels.filter(like="level_"))
    table = _with_attributes(table, result.network)
    return table.set_axis(pd.Index(result.network.ids, name="node", tupleize_cols=False))


@presenting.to_networkx.register(Result)
def to_networkx(result: Result, pick: AnyPartition) -> "networkx.Graph":
    import networkx as nx

    network = result.network
    found = frames.findings(view_of(result, pick), drawn=False)
    table = _with_attributes(found, network)
    values = dict(zip(network.ids.tolist(), _without_gaps(table), strict=True))
    records = network.records
    directed, ends = bool(records.arcs.any()), np.column_stack([records.sources, records.targets])
    repeats = pd.DataFrame(ends if directed else np.sort(ends)).duplicated().any()
    kinds = (nx.DiGraph, nx.MultiDiGraph) if directed else (nx.Graph, nx.MultiGraph)
    graph = kinds[int(repeats)](name=network.name)
    graph.add_nodes_from(node for node in network.origin.order or () if node in values)
    graph.add_nodes_from(values.items())
    columns = records.columns
    if records.weights is not None:
        columns = frames.edge_values(network)
        if (own_name := network.report.weight) and own_name not in columns:
            columns[own_name] = columns["weight"]
    graph.add_edges_from(zip(*network.ids[ends.T], _without_gaps(columns), strict=True))
    return graph


def _with_attributes(found: pd.DataFrame, network: Network) -> pd.DataFrame:
    """A namesake of a finding becomes `original_NAME`, as in the exported partition."""
    own = network.attributes
    clashing = [name for name in own if name in found]
    renamed = distinct_names((f"original_{name}" for name in clashing), own.columns)
    return found.join(own.rename(columns=dict(zip(clashing, renamed, strict=True))))


def _without_gaps(table: pd.DataFrame) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = [{} for _ in range(len(table))]
    for name, column in table.items():
        given = column.dropna()
        for row, value in zip(given.index.tolist(), given.tolist(), strict=True):
            rows[row][name] = value
    return rows
