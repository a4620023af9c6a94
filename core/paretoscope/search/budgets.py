"""How much work the search does, and when it stops. Rates that a kernel reads stand beside that kernel."""

from typing import NamedTuple


class Budget(NamedTuple):
    """A count that shrinks as the network grows: as many passes as `edge_visits` pays for, within bounds."""

    edge_visits: int
    fewest: int
    most: int

    def of(self, n_edges: int) -> int:
        return min(max(self.edge_visits // n_edges, self.fewest), self.most)


SHORT_CUT_EDGES = 200_000
"""Above this, people would feel the wait, and the stages take their short cuts."""
MAX_POPULATION_LABELS = 120_000_000
"""Population times nodes, over all the searches of a run. Each takes up to about 50 bytes."""
HISTORY_BYTES = 256 * 2**20
REUSED_BYTES = 30 * 2**20

# As published.
LOCUS_POPULATION = LOCUS_GENERATIONS = 200
LOCUS_BATCH = 104
"""About half a population, and both halves suit the lanes in which partitions are scored."""

# Small networks get a richer front and a longer search, which take no noticeable time there.
POPULATION, FOLDING_POPULATION = Budget(100_000, 12, 40), Budget(100_000, 24, 40)
PATIENCE, FOLDING_PATIENCE = Budget(10_000, 2, 16), Budget(10_000, 4, 16)
BATCH = Budget(30_000, 1, 20)
LINE = 6
"""On a large network this many of the first children are made one from another, fine to coarse."""
CLIMBS = Budget(400_000, 1, 2)
"""Iterations of Leiden that one child of each generation spends on the point of highest modularity."""
UNPOLISHED_CHILDREN = 24
"""Of the children beyond this many, half polish the end of highest modularity."""
FIRST_SWEEPS, LINE_SWEEPS, SWEEPS = 4.0, 2.0, Budget(2 * SHORT_CUT_EDGES, 1, 2)
"""For a child built from singletons, from the child before it, and from two parents."""
SETTLED_GAIN = 0.02
"""A front has settled when its hypervolume gains less than this within the patience."""
SETTLING_GENERATIONS = Budget(400_000, 1, 44)
"""The most, beyond the patience. On a large network, later ones only fill in the fine end of the front."""

# The Pearson study.
SAMPLES = Budget(20_000_000, 20, 100)
REPEATS = Budget(200_000_000, 3, 20)
SAMPLE_BATCHES = 10
INDEPENDENT_BELOW = 0.3
"""Two objectives count as independent while |r| is below this."""
