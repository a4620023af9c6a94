"""Guided search against the published operators on all 55 pairs: python -m tests.benchmarks.pairs"""

import argparse
from collections import deque
from itertools import combinations

import numpy as np
import pandas as pd

import paretoscope as ps
from paretoscope.examples.lfr import lfr
from paretoscope.objectives.table import OBJECTIVES, signs
from paretoscope.search import pareto
from paretoscope.search.solution import values_of


def hypervolume_ratio(network, pair, seed):
    """Guided over published at 200 x 200, on the same objectives and up to one corner beyond both fronts."""
    fronts = []
    for operators in ("guided", "locus"):
        last = deque(ps.evolve(network, objectives=pair, operators=operators, seed=seed), maxlen=1)[0]
        fronts.append(values_of(last.front) * signs(last.settings.objectives))
    corner = pareto.reference_point(np.concatenate(fronts))
    return pareto.hypervolume(fronts[0], corner) / pareto.hypervolume(fronts[1], corner)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mixing", type=float, nargs="+", default=[0.3, 0.6])
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    for mixing in arguments.mixing:
        network = lfr(1000, mixing, seed=arguments.seed)
        pairs = combinations(OBJECTIVES, 2)
        ratios = pd.Series({pair: hypervolume_ratio(network, pair, arguments.seed) for pair in pairs}).round(
            9
        )
        counts = f"{(ratios > 1).sum()} higher, {(ratios == 1).sum()} equal, {(ratios < 1).sum()} lower"
        print(f"Mixing {mixing}: {counts}. The lowest unequal ratios:")
        print(ratios[ratios != 1].nsmallest(3).round(2).to_string())


if __name__ == "__main__":
    main()
