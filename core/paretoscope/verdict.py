"""Whether a network has more community structure than chance gives."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr

from paretoscope.jit import parallel_map
from paretoscope.moves import make_child
from paretoscope.network import Network
from paretoscope.nulls import null_network
from paretoscope.objectives import OBJECTIVES, evaluate


@dataclass(frozen=True)
class Evidence:
    """The modularity that one quick search finds in the network, and in random ones with its degrees."""

    modularity: float
    null_modularities: tuple[float, ...]
    p_value: float

    @property
    def has_communities(self) -> bool:
        return self.p_value < 0.01


@dataclass(frozen=True)
class Verdict:
    """Whether to trust a partition. It prints as one sentence."""

    has_communities: bool
    sentence: str
    evidence: Evidence

    def __str__(self) -> str:
        return self.sentence


def gather_evidence(network: Network, seed: int) -> Evidence:
    """Test the network against null networks at equal effort. The objectives of a run play no part."""

    def probe(index: int) -> float:
        subject = null_network(network, "degrees", seed + index) if index else network
        graph = subject.graph
        start = np.zeros(graph.n_nodes, np.int32)
        labels = make_child(graph, graph.strengths, 0.5 / graph.n_edges, start, start, True, seed + index)
        return float(evaluate(subject, labels[None], [OBJECTIVES["modularity"]], "sum")[0, 0])

    found, *nulls = parallel_map(probe, range(7))
    score = (found - np.mean(nulls)) / (np.std(nulls, ddof=1) * 1.08 + 1e-9)
    return Evidence(found, tuple(nulls), float(stdtr(5, -score)))


def give_verdict(evidence: Evidence, labels: np.ndarray) -> Verdict:
    """Put the evidence into words, for the partition with these labels."""
    if evidence.has_communities:
        sentence = f"{labels.max() + 1} communities, stronger than in random networks with the same degrees."
    else:
        sentence = "No evidence of communities: random networks with the same degrees divide just as well."
    return Verdict(evidence.has_communities, sentence, evidence)
