"""Whether a network has more community structure than chance gives."""

from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from paretoscope.arrays import Labels
from paretoscope.choosing import budgets
from paretoscope.choosing.blockmodel import count_blocks
from paretoscope.choosing.nulls import null_network
from paretoscope.network.network import Network
from paretoscope.runtime.threads import parallel_map
from paretoscope.search.moves import louvain
from paretoscope.text import counted


@dataclass(frozen=True)
class Evidence:
    """The modularity that one quick search finds in the network, and in random ones with its degrees."""

    modularity: float
    null_modularities: tuple[float, ...]
    p_value: float
    weights_ignored: bool = False
    """The links alone gave the evidence, where the weighted network did not."""

    def exceeds_nulls_by(self, factor: float) -> bool:
        return self.modularity > factor * float(np.mean(self.null_modularities)) + 1e-9

    @property
    def has_communities(self) -> bool:
        beats_all = self.modularity > max(self.null_modularities) + 1e-9
        return (
            beats_all and self.p_value < budgets.SIGNIFICANCE and self.exceeds_nulls_by(budgets.LEAST_EXCESS)
        )


class Finding(StrEnum):
    BACKED = "backed"
    """The network has communities, and the answer shows them."""
    MISSED = "missed"
    """It has, but the answer does not."""
    NONE = "none"


@dataclass(frozen=True)
class Verdict:
    """Whether to trust a partition. It prints as one sentence."""

    kind: Finding
    sentence: str
    evidence: Evidence

    def __str__(self) -> str:
        return self.sentence

    @property
    def has_communities(self) -> bool:
        return self.kind != Finding.NONE


def gather_evidence(network: Network, seed: int) -> Evidence:
    """Test the network against null networks at equal effort. The objectives of a run play no part."""
    evidence = _test(network, seed)
    if evidence.has_communities or not len(network.graph.weights):
        return evidence
    # Shuffling very uneven weights builds tight little groups, which can outscore real communities.
    by_links = _test(replace(network, weights=None), seed)
    return replace(by_links, weights_ignored=True) if by_links.has_communities else evidence


def give_verdict(evidence: Evidence, network: Network, labels: Labels) -> Verdict:
    """Put the evidence into words, for the partition with these labels."""
    if not evidence.has_communities:
        sentence = "No evidence of communities: random networks with the same degrees divide about as well."
        return Verdict(Finding.NONE, sentence, evidence)
    graph = replace(network, weights=None).graph if evidence.weights_ignored else network.graph
    if count_blocks(graph, labels).modularity < evidence.modularity * budgets.MISSED_SHARE:
        advice = "ignoring the weights" if evidence.weights_ignored else "other objectives or a longer search"
        sentence = f"The network has communities, but this answer misses them: try {advice}."
        return Verdict(Finding.MISSED, sentence, evidence)
    lone = network.n_nodes - network.n_linked
    found = f"{labels.max() + 1:,} communities" + (f" and {counted(lone, 'isolated node')}" if lone else "")
    strength = "far stronger" if evidence.exceeds_nulls_by(budgets.FAR_EXCESS) else "stronger"
    basis = ", judged by the links without their weights" if evidence.weights_ignored else ""
    return Verdict(
        Finding.BACKED, f"{found}, {strength} than in random networks with the same degrees{basis}.", evidence
    )


def _test(network: Network, seed: int) -> Evidence:
    """Start with a few null networks, and add more only if the case is close."""
    few = budgets.FIRST_PROBES.of(network.n_edges)
    many = max(
        few, budgets.CLOSE_PROBES if network.n_edges < budgets.LARGE_EDGES else budgets.LARGE_CLOSE_PROBES
    )
    seeds = np.random.default_rng([seed, 3]).integers(2**53, size=many + 1).tolist()

    def probe(index: int) -> float:
        graph = (null_network(network, "degrees", seeds[index]) if index else network).graph
        return count_blocks(graph, louvain(graph, 1.0, budgets.PROBE_SWEEPS, seeds[index])).modularity

    found, *nulls = parallel_map(probe, range(few + 1))
    evidence = _weigh(found, nulls)
    clear = evidence.has_communities and evidence.exceeds_nulls_by(budgets.CLEAR_EXCESS)
    if clear or not evidence.exceeds_nulls_by(budgets.HOPELESS_EXCESS):
        return evidence
    return _weigh(found, nulls + parallel_map(probe, range(few + 1, many + 1)))


def _weigh(found: float, nulls: list[float]) -> Evidence:
    """A one-sided t-test of whether `found` could be one more draw like the nulls."""
    from scipy.special import stdtr

    spread = np.std(nulls, ddof=1) * np.sqrt(1 + 1 / len(nulls)) + 1e-9
    return Evidence(found, tuple(nulls), float(stdtr(len(nulls) - 1, (np.mean(nulls) - found) / spread)))
