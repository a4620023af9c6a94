"""Guided operators: each individual carries a resolution, at which its children are repaired."""

import numpy as np

from paretoscope.arrays import Floats, Integers, Labels
from paretoscope.graph import Graph
from paretoscope.locus import random_partitions
from paretoscope.moves import make_child


class GuidedOperators:
    generations: int | None = None
    front_room = 4
    keeps_duplicates = False
    batch = 1

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self.population = int(np.clip(160_000 // graph.n_edges, 16, 40))

    def start(self, places: Floats, seeds: Integers) -> tuple[Floats, Labels]:
        finest = np.log(self._graph.n_nodes**2 / (2 * self._graph.n_edges))
        genes = np.column_stack([-1.5 + places * (finest + 1.5), np.ones(len(places))])
        return genes, random_partitions(self._graph, seeds, multiscale=True)

    def pair(
        self, genes: np.ndarray, winners: Integers, generation: int, rng: np.random.Generator
    ) -> Integers:
        mothers = winners[:, 0] if generation else np.arange(len(winners)) % len(genes)
        gaps = np.abs(genes[mothers, :1] - genes[:, 0]) + rng.exponential(0.3, (len(mothers), len(genes)))
        return np.column_stack([mothers, gaps.argmin(axis=1)])

    def breed(
        self, genes: np.ndarray, labels: list[Labels], couples: Integers, seeds: Integers
    ) -> tuple[Floats, Labels]:
        (mother, father), graph = couples[0], self._graph
        resolution = genes[mother, 0] + np.random.default_rng(seeds[0]).normal(0, 0.25)
        price = np.exp(resolution) / (2 * graph.n_edges)
        child = make_child(
            graph, graph.strengths, price, labels[mother], labels[father], genes[mother, 1] > 0, seeds[0]
        )
        return np.array([[resolution, 0.0]]), child[None]
