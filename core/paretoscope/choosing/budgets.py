"""The work and the thresholds behind an answer. Those that a kernel reads stand beside that kernel."""

from paretoscope.search.budgets import Budget

# Null networks and their fronts.
SWAPPED_SHARE = 0.9
FREE_SWAPS, MOST_SWAPS_AN_EDGE = 5_000, 10
NULL_FRONTS = Budget(10_000, 3, 8)
NULL_CHILDREN = Budget(80_000, 6, 192)
NULL_POPULATION = 24

# The recommendation.
ENTROPY_SHARE = 0.9
LENIENT_ENTROPY_SHARE = 0.6
"""Near the limit of detection, no front point pays for the whole entropy of its labels."""
TRIANGLE_SURCHARGE = 5.0
"""Friends of friends make dense spots that are no communities, so labels cost more where triangles abound."""
MOST_ENTROPY_SHARE = 1.2
LEAST_MODULARITY_SHARE = 0.6
"""Under heavy costs, one giant and a crumb fit best. An answer must keep this much of the top modularity."""
EASING = 0.85
LEAST_JUDGING_ENTROPY = 0.7
"""However much is in doubt, the chains are judged with this share of the entropy."""
FINER_START = 1.5
"""Sampling dissolves surplus communities but cannot make new ones, so one chain starts this much finer."""

# Refining it.
ROUND_SWEEPS = 12
MOST_ROUNDS = 20
PATIENCE = 3
GAIN_PER_NODE = 0.002
VOTING_SWEEPS = 64
NO_DOUBT = 0.002
LEAST_CHARGE = 0.2
CHARGE_DECAY = 7
SHORT_CHAINS, SHORT_SWEEPS = 6, 4

# The verdict.
SIGNIFICANCE = 0.01
LEAST_EXCESS = 1.02
"""On a large network, even a generator's quirk is significant; so the excess must be this big too."""
CLEAR_EXCESS = 1.15
FAR_EXCESS = 1.25
PROBE_SWEEPS = 4
HOPELESS_EXCESS = 1.01
MISSED_SHARE = 1 / 3
"""An answer with less than this share of the probe's modularity misses the communities."""
FIRST_PROBES = Budget(15_000, 3, 39)
CLOSE_PROBES, LARGE_CLOSE_PROBES, LARGE_EDGES = 19, 7, 200_000
