"""One round of the published operators on a tiny network."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from paretoscope.arrays import Indices, Labels
from paretoscope.examples.constructed import tiny_network
from paretoscope.partitions.numbering import by_size
from paretoscope.runtime import rng
from paretoscope.search import locus


def decoded(genes: Indices) -> Labels:
    return by_size(locus.decode(genes[None])[0])


@dataclass(frozen=True, eq=False)
class Family:
    """Two parents, and the seeds from which their child follows."""

    parents: Indices
    crossover_seed: int = 0
    mutation_seed: int = 0

    @classmethod
    def drawn(cls, seed: int) -> "Family":
        """The first random family with something to see: four different partitions, none of them trivial."""
        generator = np.random.default_rng(seed)
        while True:
            seeds = rng.draw_seeds(generator, 4)
            family = cls(
                locus.random_genotypes(tiny_network().graph, seeds[:2], 0.0), *(seeds[2:] // 2).tolist()
            )
            partitions = {tuple(decoded(genes)) for genes in family.genotypes}
            if len(partitions) == 4 and all(map(any, partitions)):
                return family

    @property
    def genotypes(self) -> list[Indices]:
        return [*self.parents, self.child, self.mutant]

    @property
    def child(self) -> Indices:
        return self._crossed(self.parents)

    @property
    def from_second(self) -> NDArray[np.bool_]:
        """Which genes the child took from the second parent, found by crossing zeros with ones."""
        return self._crossed(np.indices(self.parents.shape, np.uint32)[0]).astype(bool)

    @property
    def mutant(self) -> Indices:
        """The child after a mutation. One that draws the same neighbour shows nothing, and is repeated."""
        child, genes, state = self.child, self.child, rng.seeded(self.mutation_seed)
        while np.array_equal(genes, child):
            locus.mutate(tiny_network().graph, genes, state)
        return genes

    def turned(self, parent: int, node: int) -> "Family":
        """With one parent's gene pointing at the node's next neighbour."""
        indptr, indices, _, _ = tiny_network().graph
        neighbours = indices[indptr[node] : indptr[node + 1]].tolist()
        parents = self.parents.copy()
        parents[parent, node] = neighbours[(neighbours.index(parents[parent, node]) + 1) % len(neighbours)]
        return replace(self, parents=parents)

    def _crossed(self, parents: Indices) -> Indices:
        genes = parents[0].copy()
        locus.cross(genes, parents[1], rng.seeded(self.crossover_seed))
        return genes
