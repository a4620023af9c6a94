"""The results of a run as data frames."""

import numpy as np
import pandas as pd

from paretoscope.communities.profile import Profile
from paretoscope.network.attributes import distinct_names
from paretoscope.network.network import Network
from paretoscope.objectives.table import OBJECTIVES, evaluate
from paretoscope.reading.vocabulary import DIRECTION_COLUMNS, weight_column
from paretoscope.search.solution import Solution, values_of
from paretoscope.writing.view import View

DRAWING_UNITS = 500
"""Gephi and Cytoscape draw a node about ten units wide, so positions span -500 to 500."""


def findings(view: View, drawn: bool = True) -> pd.DataFrame:
    """What the run says of each node: community and confidence, and with `drawn` position and colour."""
    network = view.network
    table = pd.DataFrame({"community": network.with_isolated(view.selected.labels)})
    isolated = np.ones(network.n_nodes - network.n_linked)
    table["confidence"] = np.concatenate([view.confidence, isolated]).round(6)
    if view.given_names:
        texts = pd.Series(view.community_names(view.selected).texts, dtype="str")
        table["community_name"] = table["community"].map(texts).fillna("")
    if drawn:
        table[["x", "y"]] = (view.positions * DRAWING_UNITS).round(3)
        table["color"] = view.colouring(view.selected).of_nodes(network.n_nodes)
    return table


def partition_table(view: View, drawn: bool = True) -> pd.DataFrame:
    """`node,community,...` and then the nodes' own attributes, where a namesake becomes `original_NAME`."""
    table = findings(view, drawn)
    table.insert(0, "node", pd.Series(view.network.ids, dtype=object))
    return pd.concat([table, _renamed(view.network.attributes, table, "original_")], axis=1)


def node_attributes(view: View) -> pd.DataFrame:
    """For a network file: the nodes' own attributes, beside which a namesake becomes `paretoscope_NAME`."""
    own = view.network.attributes
    return pd.concat([_renamed(findings(view), own, "paretoscope_"), own], axis=1)


def node_sheet(view: View) -> pd.DataFrame:
    table = node_attributes(view)
    table.insert(0, distinct_names(["node"], table.columns)[0], pd.Series(view.network.ids, dtype=object))
    return table


def edge_values(network: Network) -> pd.DataFrame:
    """For each of the network's records, the weight and the source's other columns."""
    records = network.records
    if records.weights is not None:
        weights = pd.DataFrame({"weight": records.weights})
        return pd.concat([weights, _renamed(records.columns, weights, "original_")], axis=1)
    # Under their own names, weights that were ignored would count when the export is read.
    ignored = [
        name
        for name, column in records.columns.items()
        if column.dtype.kind in "if" and weight_column([name])
    ]
    renamed = distinct_names((f"{name}_not_used" for name in ignored), records.columns)
    return records.columns.rename(columns=dict(zip(ignored, renamed, strict=True)))


def edge_table(network: Network) -> pd.DataFrame:
    """A row for each edge as the source gave it, and one with a single end for each isolated node."""
    records, lone = network.records, np.arange(network.n_linked, network.n_nodes)
    ids, second = np.append(network.ids, np.empty(1, object)), network.second_mode[lone]
    ends = {
        "source": (records.sources, np.where(second, -1, lone)),
        "target": (records.targets, np.where(second, lone, -1)),
    }
    table = pd.DataFrame(
        {name: pd.Series(ids[np.concatenate(nodes)], dtype=object) for name, nodes in ends.items()}
    )
    values = edge_values(network)
    if records.arcs.any():
        kinds = pd.Series(np.where(records.arcs, "Directed", "Undirected"), dtype="str")
        taken = {
            name.lower(): column.astype("str").str.capitalize()
            for name, column in values.items()
            if name.lower() in DIRECTION_COLUMNS
        }
        if not any(map(kinds.equals, taken.values())):
            name = next((name for name in DIRECTION_COLUMNS if name not in taken), DIRECTION_COLUMNS[0])
            values = _renamed(values, kinds.to_frame(name), "original_").assign(**{name: kinds})
    return pd.concat([table, _renamed(values, table, "original_")], axis=1)


def front_table(view: View) -> pd.DataFrame:
    """A row for each point of the front, with all eleven objectives and any of the user's own."""
    front = view.snapshot.front
    table = pd.DataFrame(
        {
            "point": np.arange(len(front)),
            "communities": [solution.n_communities for solution in front],
            "pick": [" ".join(view.picks_of(solution)) for solution in front],
        }
    )
    return pd.concat([table, objective_table(view, front)], axis=1)


def objective_table(view: View, solutions: tuple[Solution, ...]) -> pd.DataFrame:
    """The run's objectives first, then the rest of the eleven."""
    settings = view.result.settings
    keys = [objective.key for objective in settings.objectives]
    others = [objective for key, objective in OBJECTIVES.items() if key not in keys]
    values = values_of(solutions)
    if others:
        rows = np.array([solution.labels for solution in solutions])
        values = np.hstack([values, evaluate(view.network, rows, others, settings.combine)])
    return pd.DataFrame(values, columns=keys + [objective.key for objective in others])


def membership_table(view: View) -> pd.DataFrame:
    """A row for each node, with its community at each point of the front."""
    network, front = view.network, view.snapshot.front
    points = {f"point_{at}": network.with_isolated(solution.labels) for at, solution in enumerate(front)}
    return pd.DataFrame({"node": pd.Series(network.ids, dtype=object), **points})


def level_table(view: View) -> pd.DataFrame:
    """Each node's community at each level, coarse to fine, and then the doubts about the recommended one."""
    network, result = view.network, view.result
    table = pd.DataFrame({"node": pd.Series(network.ids, dtype=object)})
    for number, level in enumerate(result.levels, 1):
        table[f"level_{number}"] = network.with_isolated(level.labels)
    table["recommended"] = network.with_isolated(result.recommendation.solution.labels)
    table["supported"] = table["recommended"].map(result.supported)
    nodes, communities, chances = result.recommendation.runners_up
    table["runner_up"] = pd.Series(communities, nodes, "Int64")
    table["runner_up_chance"] = pd.Series(chances.round(6), nodes)
    return table


def communities_table(view: View) -> pd.DataFrame:
    """A row for each community of the selected partition, with its commonest known group."""
    supported = view.result.verdict.supports(view.selected)
    return Profile(view.network, view.selected.labels, view.confidence, supported).table(
        view.attribute, view.given_names
    )


def correlation_table(view: View) -> pd.DataFrame:
    return view.correlations.matrix.rename_axis("objective").reset_index()


def _renamed(table: pd.DataFrame, beside: pd.DataFrame, prefix: str) -> pd.DataFrame:
    taken = {name.casefold() for name in beside.columns}
    clashing = [name for name in table.columns if name.casefold() in taken]
    renamed = distinct_names((prefix + name for name in clashing), [*beside.columns, *table.columns])
    return table.rename(columns=dict(zip(clashing, renamed, strict=True)))
