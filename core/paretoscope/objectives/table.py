"""The table of objectives, which feeds the search, menus, tooltips and exports."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from paretoscope.arrays import Floats, Labels
from paretoscope.errors import InputError
from paretoscope.network.network import Network
from paretoscope.objectives import kernels

ObjectiveFunction = Callable[[Network, Labels], float]
"""Scores the labels of a network's linked nodes; `network.sources` and `network.targets` index them."""


@dataclass(frozen=True)
class Objective:
    """A measure of a partition: a column of the kernels, or the user's own function."""

    key: str
    name: str = ""
    higher_is_better: bool = False
    meaning: str = ""
    formula: str = ""
    """For one community S of n_S nodes, m_S inner edges and c_S leaving edges, or for the whole partition."""
    optimum: str = ""
    """What the objective drifts to when it is optimised alone."""
    code: str = ""
    """The paper's name, O1 to O11."""
    column: int | None = None
    function: ObjectiveFunction | None = None

    @property
    def sign(self) -> float:
        """Turns a value to "lower is better", and back."""
        return -1.0 if self.higher_is_better else 1.0

    @property
    def axis_label(self) -> str:
        code = f" ({self.code})" if self.code else ""
        return f"{self.name or self.key}{code}, {'higher' if self.higher_is_better else 'lower'} is better"


_NO_CUT = "One community holding everything: no edge leaves it, so it scores 0."

# fmt: off
OBJECTIVES: dict[str, Objective] = {objective.key: objective for objective in (
    Objective("conductance", "Conductance", False, "The share of a community's edge ends that lead outside.",
              "c_S / (2 m_S + c_S)", _NO_CUT, "O1", kernels.CONDUCTANCE),
    Objective("expansion", "Expansion", False, "Edges that leave a community, for each of its nodes.",
              "c_S / n_S", _NO_CUT, "O2", kernels.EXPANSION),
    Objective("cut_ratio", "Cut ratio", False, "The share of all possible leaving edges that exist.",
              "c_S / (n_S (n − n_S))", _NO_CUT, "O3", kernels.CUT_RATIO),
    Objective("normalized_cut", "Normalized cut", False, "The cut, seen from both of its sides.",
              "c_S / (2 m_S + c_S) + c_S / (2 (m − m_S) + c_S)", _NO_CUT, "O4", kernels.NORMALIZED_CUT),
    Objective("max_odf", "Maximum ODF", False, "The least loyal node's share of edges that leave.",
              "max of 1 − in(u) / d(u)", _NO_CUT, "O5", kernels.MAX_ODF),
    Objective("average_odf", "Average ODF", False, "The average node's share of edges that leave.",
              "mean of 1 − in(u) / d(u)", _NO_CUT, "O6", kernels.AVERAGE_ODF),
    Objective("flake_odf", "Flake ODF", False, "The share of nodes with more edges outside than inside.",
              "share of nodes with in(u) < d(u) / 2", _NO_CUT, "O7", kernels.FLAKE_ODF),
    Objective("modularity", "Modularity", True, "Inner edges beyond what the degrees alone would give.",
              "Σ m_S / m − ((2 m_S + c_S) / 2m)²",
              "None that is trivial, but it can merge communities of fewer than about √(m/2) edges.",
              "O8", kernels.MODULARITY),
    Objective("description_length", "Description length", False,
              "Bits needed to send the partition, and then the network given the partition.",
              "n log k + k (k + 1) / 2 log m + Σ log C(C(n_S, 2), m_S) + Σ log C(n_S n_T, m_ST)",
              "One community, unless the structure pays for its own description.",
              "O9", kernels.DESCRIPTION_LENGTH),
    Objective("community_score", "Community score", True, "Rewards communities that are dense and large.",
              "Σ 2 m_S × mean of (in(u) / n_S)²", "None that is trivial, but it favours small, dense cores.",
              "O10", kernels.COMMUNITY_SCORE),
    Objective("internal_density", "Internal density", False,
              "The share of a community's possible inner edges that are missing. "
              "With weights, an edge fills its pair once it weighs the mean over all pairs.",
              "1 − m_S / C(n_S, 2)",
              "Tiny cliques, such as linked pairs: no inner edge is missing. A lone node scores worst.",
              "O11", kernels.INTERNAL_DENSITY),
)}
# fmt: on

COMMUNITY_FITNESS = Objective(
    "community_fitness",
    "Community fitness",
    higher_is_better=True,
    meaning="MOGA-Net's second objective.",
    formula="Σ in(u) / d(u)",
    column=kernels.COMMUNITY_FITNESS,
)

_NODE_TERMS = {
    kernels.MAX_ODF,
    kernels.AVERAGE_ODF,
    kernels.FLAKE_ODF,
    kernels.COMMUNITY_SCORE,
    kernels.COMMUNITY_FITNESS,
}


def find_objective(wanted: str | Objective | ObjectiveFunction) -> Objective:
    """An objective by key, name or code. A plain function becomes one for which lower is better."""
    if isinstance(wanted, Objective):
        return wanted
    if callable(wanted):
        key = getattr(wanted, "__name__", type(wanted).__name__)
        return Objective(key, key, function=wanted)
    spelling = str(wanted).strip().lower().replace("-", "_").replace(" ", "_")
    for objective in (*OBJECTIVES.values(), COMMUNITY_FITNESS):
        names = objective.key, objective.code.lower(), objective.name.lower().replace(" ", "_")
        if spelling and spelling in names:
            return objective
    raise InputError(f"There is no objective {wanted!r}. Choose from {', '.join(OBJECTIVES)}, or O1 to O11.")


def signs(objectives: Sequence[Objective]) -> Floats:
    """Multiply values by this to make lower better in every column."""
    return np.array([objective.sign for objective in objectives])


def evaluate(network: Network, rows: Labels, objectives: Sequence[Objective], combine: str) -> Floats:
    """A row of values for each row of labels."""
    columns = [objective.column for objective in objectives]
    scores = kernels.score_rows(
        network.graph,
        rows,
        combine == "mean",
        not _NODE_TERMS.isdisjoint(columns),
        kernels.DESCRIPTION_LENGTH in columns,
    )
    values = scores[:, [column or 0 for column in columns]]
    for position, objective in enumerate(objectives):
        if objective.function is not None:
            values[:, position] = [objective.function(network, labels.copy()) for labels in rows]
            if not np.isfinite(values[:, position]).all():
                raise InputError(f"The objective {objective.key!r} must return a finite number.")
    return values


def score_labels(network: Network, labels: Labels, combine: str) -> dict[str, float]:
    """All eleven objectives of one partition of the linked nodes."""
    values = evaluate(network, np.array([labels], np.int32), list(OBJECTIVES.values()), combine)
    return dict(zip(OBJECTIVES, values[0].tolist(), strict=True))
