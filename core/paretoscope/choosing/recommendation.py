"""The recommended answer: the front point that a block model fits best, refined under that model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from paretoscope.arrays import Floats
from paretoscope.choosing import budgets
from paretoscope.choosing.blockmodel import Blocks, Costs, count_blocks, fit, unexplained_triangles
from paretoscope.choosing.picks import max_modularity
from paretoscope.choosing.refinement import Refined, confidence_in, discounted, refine
from paretoscope.network.graph import Graph, graph_from_edges
from paretoscope.network.network import Network
from paretoscope.runtime.threads import parallel_map
from paretoscope.search.moves import connected_pieces
from paretoscope.search.solution import Solution, make_solution
from paretoscope.settings import Settings


@dataclass(frozen=True, eq=False)
class Recommendation:
    """A refined front point, with how sure the model is of it."""

    solution: Solution
    """After refinement, so it may lie a little off the front."""
    origin: Solution
    """The front point that it was refined from."""
    confidence: Floats
    """For each linked node, the chance that it belongs where it is."""

    @property
    def community_confidence(self) -> Floats:
        """For each community of linked nodes, the mean over its nodes."""
        labels = self.solution.labels
        return np.bincount(labels, self.confidence) / np.bincount(labels)


def recommend(front: Sequence[Solution], settings: Settings) -> Recommendation:
    """Refine the best-fitting front point and a finer one, and keep whichever then fits best."""
    network, seed = front[0].network, settings.seed
    graph, lenient = _model(network)
    blocks = dict(
        zip(front, parallel_map(lambda point: count_blocks(graph, point.labels), front), strict=True)
    )
    floor = max(budgets.LEAST_MODULARITY_SHARE * max(each.modularity for each in blocks.values()), 1e-9)

    def unrefined(point: Solution) -> Recommendation:
        return Recommendation(point, point, confidence_in(graph, point.labels, lenient, seed))

    if all(each.modularity < floor for each in blocks.values()):
        return unrefined(max_modularity(front, settings))
    plausible, eased = _best_point(blocks, lenient, floor)
    triangles = unexplained_triangles(graph, plausible.labels, blocks[plausible], seed)
    best, costs = _best_point(blocks, _strict(eased, triangles), floor)
    wanted = budgets.FINER_START * plausible.n_communities
    origins = best, min(front, key=lambda point: abs(np.log(point.n_communities / wanted)))
    chains = parallel_map(lambda i: refine(graph, origins[i].labels, costs, 2 * seed + i), range(2))
    winner = _best_chain(graph, chains, blocks[best], costs, floor)
    if winner is None:
        return unrefined(best)
    solution = make_solution(network, connected_pieces(graph, chains[winner].labels), settings)
    origin = next((point for point in front if point.id == solution.id), origins[winner])
    return Recommendation(solution, origin, chains[winner].confidence)


def confidence_of(solution: Solution, seed: int = 0) -> Floats:
    """For each linked node of any partition, the chance that it belongs where it is."""
    graph, costs = _model(solution.network)
    return confidence_in(graph, solution.labels, costs, seed)


def _model(network: Network) -> tuple[Graph, Costs]:
    """The graph as the block model sees it, and lenient costs for it."""
    graph, mean_square = network.graph, 1.0
    if network.weights is not None and len(graph.weights):
        # The model counts edges; square roots keep a few huge weights from drowning out all the rest.
        graph = graph_from_edges(graph.n_nodes, network.sources, network.targets, np.sqrt(network.weights))
        mean_square = float(np.mean(graph.weights**2)) if len(graph.weights) else 1.0
    density = 2 * graph.n_edges / (graph.n_nodes * (graph.n_nodes - 1))
    # The variance of a pair's weight over its mean, which is 1 for Poisson counts.
    dispersion = max(mean_square - density, 0.02)
    fullness = (1 - density) / mean_square
    return graph, Costs(
        1 / dispersion, fullness, budgets.LENIENT_ENTROPY_SHARE, float(np.log(graph.n_edges)) / 2
    )


def _best_point(blocks: dict[Solution, Blocks], costs: Costs, floor: float) -> tuple[Solution, Costs]:
    """The best-fitting point above the modularity floor, with costs eased until no coarser one beats it."""
    eligible = [point for point in blocks if blocks[point].modularity >= floor]
    for _ in range(10):
        best = max(eligible, key=lambda point: fit(blocks[point], costs))
        coarser = (each for point, each in blocks.items() if 1 < point.n_communities < best.n_communities)
        if all(fit(each, costs) <= fit(blocks[best], costs) for each in coarser):
            break
        costs = costs._replace(
            entropy=budgets.EASING * costs.entropy, community=budgets.EASING * costs.community
        )
    return best, costs


def _strict(lenient: Costs, triangles: float) -> Costs:
    share = min(
        budgets.ENTROPY_SHARE * (1 + budgets.TRIANGLE_SURCHARGE * triangles), budgets.MOST_ENTROPY_SHARE
    )
    return lenient._replace(entropy=lenient.entropy * share / budgets.LENIENT_ENTROPY_SHARE)


def _best_chain(graph: Graph, chains: list[Refined], start: Blocks, costs: Costs, floor: float) -> int | None:
    """Which of two chains ended on the better fit; None if the point that they started from fits better."""
    doubt = min(chain.doubt for chain in chains)
    entropy = max(discounted(costs, doubt).entropy, min(costs.entropy, budgets.LEAST_JUDGING_ENTROPY))
    costs = costs._replace(entropy=entropy)
    outcomes = [count_blocks(graph, chain.labels) for chain in chains]
    fits = [fit(outcome, costs) if outcome.modularity >= floor else -np.inf for outcome in outcomes]
    winner = int(fits[1] > fits[0] + 1e-6)
    # Where nodes are in doubt, the likeliest labels fit a little worse than a local optimum does.
    return None if fits[winner] + doubt * graph.n_nodes / 2 < fit(start, costs) - 1e-6 else winner
