"""Guided operators: each individual carries a resolution, at which its children are repaired."""

import numpy as np

from paretoscope.arrays import Floats, Integers, Labels
from paretoscope.graph import Graph
from paretoscope.locus import random_partitions
from paretoscope.moves import offspring

# The columns of a row of genes. A child's plan has the same, and then its parents.
LOG_RESOLUTION, BY_SIZE, RANDOM, MOTHER, FATHER = range(5)

COARSEST = -1.5
NOISE = 0.3
KIND_FLIP_RATE = 0.15
FIRST_SWEEPS = 4.0
SWEEPS = 2.0


class GuidedOperators:
    """Overlay, dissolve and repair. NSGA-II decides which resolutions live on, so any objectives work."""

    generations: int | None = None
    front_room = 4
    keeps_duplicates = False

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        # Small networks get a richer front and a longer search, which take no noticeable time there.
        self.population = int(np.clip(100_000 // graph.n_edges, 12, 40))
        self.patience = int(np.clip(10_000 // graph.n_edges, 2, 12))
        self.batch = int(np.clip(30_000 // graph.n_edges, 1, 20))
        mean_strength = 2 * graph.n_edges / graph.n_nodes
        self._masses = np.stack([graph.strengths, np.full(graph.n_nodes, mean_strength)])
        # With equal masses, only cliques hold together at this resolution.
        self._finest = np.log(0.95 * graph.n_nodes / mean_strength)
        self._ceiling = self._finest + (np.log(graph.weights.max()) if len(graph.weights) else 0)
        self._singletons = np.arange(graph.n_nodes, dtype=np.int32)

    def start(self, places: Floats, seeds: Integers) -> tuple[Floats, Labels]:
        genes = np.ones((len(places), 3))
        genes[:, LOG_RESOLUTION] = np.interp(places, [0, 0.2, 1], [COARSEST, 0, max(self._finest, 0.5)])
        genes[:, BY_SIZE] = places > 0.4
        return genes, random_partitions(self._graph, seeds, multiscale=True)

    def plan(self, genes: Floats, winners: Integers, rng: np.random.Generator) -> Floats:
        count = len(winners)
        if genes[:, RANDOM].all():
            mothers = np.arange(count) % len(genes)
            resolutions, by_size = genes[mothers, LOG_RESOLUTION], genes[mothers, BY_SIZE]
        else:
            mothers = winners[:, 0].copy()
            mothers[:2] = np.arange(2) % len(genes)  # The ends of the front stand first.
            resolutions = genes[mothers, LOG_RESOLUTION] + rng.normal(0, NOISE, count)
            by_size = genes[mothers, BY_SIZE] != (rng.random(count) < KIND_FLIP_RATE)
        resolutions = np.minimum(resolutions, self._ceiling)
        plain = np.abs(resolutions) < NOISE
        resolutions[plain], by_size[plain] = 0, 0
        gaps = np.abs(resolutions[:, None] - genes[:, LOG_RESOLUTION]) + 10 * genes[:, RANDOM]
        gaps += rng.exponential(NOISE, gaps.shape)
        gaps[np.arange(count), mothers] += 1
        return np.column_stack([resolutions, by_size, genes[mothers, RANDOM], mothers, gaps.argmin(axis=1)])

    def breed(
        self, genes: Floats, labels: list[Labels], plans: Floats, seeds: Integers
    ) -> tuple[Floats, Labels]:
        parents = [
            (self._singletons,) * 2 if random else (labels[mother], labels[father])
            for random, mother, father in plans[:, RANDOM:].astype(int).tolist()
        ]
        children = offspring(
            self._graph,
            self._masses,
            plans[:, BY_SIZE].astype(np.int64),
            np.exp(plans[:, LOG_RESOLUTION]) / (2 * self._graph.n_edges),
            np.array(parents),
            np.where(plans[:, RANDOM], FIRST_SWEEPS, SWEEPS),
            seeds,
        )
        return plans[:, :MOTHER] * (1, 1, 0), children
