"""Processor time for each step behind the Communities tab, on LFR networks with their planted groups.

python -m tests.benchmarks.communities [--nodes 1000 10000 100000]
"""

import argparse
import time

import numpy as np

from paretoscope.communities.alluvial import alluvial
from paretoscope.communities.bubbles import bubble_map
from paretoscope.communities.finding import NodeFinder
from paretoscope.communities.profile import Profile
from paretoscope.examples.lfr import lfr
from paretoscope.layout import positions
from paretoscope.partitions.numbering import by_size


def milliseconds(network):
    labels, points = by_size(network.known_groups["group"]), positions(network)
    draws = np.random.default_rng(0).integers(60, size=len(labels))
    columns = [labels // 8, labels // 2, labels, *(labels * parts + draws % parts for parts in (2, 5, 12))]
    profile = Profile(network, labels)
    steps = {
        "Table": profile.table,
        "Map": lambda: bubble_map(profile, points),
        "Alluvial": lambda: alluvial(columns, 2),
        "First search": lambda: NodeFinder(network).find("12"),
    }
    times = {"Nodes": network.n_nodes, "Communities": len(profile.sizes)}
    for name, step in steps.items():
        start = time.process_time()
        step()
        times[f"{name}, ms"] = round(1000 * (time.process_time() - start))
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, nargs="+", default=[1000, 10_000, 100_000])
    header = milliseconds(lfr(300))  # Also warms up.
    print("|", " | ".join(header), "|\n" + "|---" * len(header) + "|")
    for n_nodes in parser.parse_args().nodes:
        print("|", " | ".join(f"{each:,}" for each in milliseconds(lfr(n_nodes, seed=11)).values()), "|")


if __name__ == "__main__":
    main()
