"""Which communities stand out from chance, one by one."""

import numpy as np
from scipy.special import gammaln, kl_div, rel_entr

from paretoscope.arrays import Floats, Labels
from paretoscope.choosing import budgets
from paretoscope.choosing.blockmodel import Blocks, count_blocks
from paretoscope.choosing.fitting import lenient_costs
from paretoscope.network.graph import Graph


def tightness(graph: Graph, labels: Labels, odds: float = 1.0) -> Floats:
    """For each community, how unlikely a given set of nodes is to be as tight, over how many such sets exist.

    Both are in nats. Above 1, the chance that a random network has any such set is below 1 in `odds`.
    """
    links = count_blocks(graph.unweighted, labels)
    choices = _choices(graph, links, odds)
    surprise = _surprise(graph.unweighted, links, choices)
    if len(graph.weights):
        # However huge, weights can tell no more than that the inner edges are the heaviest of all.
        most = surprise + _log_choices(graph.n_edges, links.inners / 2)
        surprise = _surprise(graph, count_blocks(graph, labels), choices).clip(surprise, most)
    # A community of nearly all the nodes is only what the others leave over.
    return np.where(links.sizes > budgets.MOST_COMMUNITY_SHARE * graph.n_nodes, 0, surprise / choices)


def tightness_by_ranks(graph: Graph, labels: Labels, odds: float) -> Floats:
    """The same with only the order of the weights, so that no tail of theirs can pass for a community."""
    links = count_blocks(graph.unweighted, labels)
    choices = _choices(graph, links, odds)
    heavier = len(graph.weights) - np.searchsorted(np.sort(graph.weights), graph.weights)
    # Under shuffled weights each of these is an exponential draw, and Chernoff's bound holds for their sum.
    rarities = count_blocks(graph._replace(weights=np.log(len(heavier) / heavier)), labels).inners / 2
    edges = links.inners / 2
    return (
        _surprise(graph.unweighted, links, choices) + kl_div(edges, np.maximum(rarities, edges))
    ) / choices


def _choices(graph: Graph, links: Blocks, odds: float) -> Floats:
    return np.maximum(_log_choices(graph.n_nodes, links.sizes) + np.log(odds), 1)


def _log_choices(total: int, chosen: Floats) -> Floats:
    return gammaln(total + 1) - gammaln(chosen + 1) - gammaln(total - chosen + 1)


def _surprise(graph: Graph, blocks: Blocks, choices: Floats) -> Floats:
    """In nats, how unlikely each community's inner, leaving and other edges are, given the degrees."""
    _, volumes, inners = blocks
    evidence = lenient_costs(graph).evidence

    def among(totals: Floats | float) -> Floats:
        share, inside = volumes / totals, inners / totals
        found = np.array([inside, 2 * (share - inside), 1 - 2 * share + inside]).clip(0)
        expected = np.array([share**2, 2 * share * (1 - share), (1 - share) ** 2]).clip(1e-300)
        return np.where(inside > share**2, evidence * totals / 2 * rel_entr(found, expected).sum(axis=0), 0)

    # A far tighter community keeps its edges to itself, and it is no credit to the others that they miss it.
    ratios = among(volumes.sum()).clip(0) / choices
    order = np.argsort(-ratios)
    tighter = np.searchsorted(-ratios[order], -budgets.FAR_TIGHTER * ratios)
    return among(volumes.sum() - np.append(0, inners[order].cumsum())[tighter])
