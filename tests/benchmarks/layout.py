"""How well and how fast the layout shows planted groups, and whether it invents any in noise.

python -m tests.benchmarks.layout [--nodes 1000 10000 100000] [--seed 11] [--igraph]
"""

import argparse
import time

import numpy as np
from scipy.spatial import KDTree

from paretoscope.choosing.rewiring import null_network
from paretoscope.examples.lfr import lfr
from paretoscope.layout import positions

NEIGHBOURS = 10


def purity(points, groups):
    """The share of each node's ten nearest drawn neighbours that are in its group."""
    nearest = KDTree(points).query(points, NEIGHBOURS + 1)[1][:, 1:]
    return (groups[nearest] == groups[:, None]).mean()


def clumping(points):
    """How much nearer a node's ten nearest neighbours are than those of the spots between nodes.

    The spots are midpoints of random pairs of nodes. An even spread gives 1 or a little less; clumps with
    gaps between them give more.
    """
    tree = KDTree(points)
    spots = points[np.random.default_rng(0).integers(len(points), size=(2, 5000))].mean(axis=0)
    return tree.query(spots, NEIGHBOURS)[0].mean() / tree.query(points, NEIGHBOURS + 1)[0][:, 1:].mean()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, nargs="+", default=[1000, 10_000, 100_000])
    parser.add_argument("--seed", type=int, default=11)
    parser.add_argument("--igraph", action="store_true", help="add igraph's layouts, up to 10,000 nodes")
    arguments = parser.parse_args()
    layouts = {"paretoscope": positions}
    if arguments.igraph:
        for name in ("fr", "drl"):
            layouts[f"igraph {name}"] = lambda net, name=name: np.array(net.to_igraph().layout(name).coords)
    positions(lfr(200, sizes=(20, 60)))  # Compiles.
    print("| Layout | Nodes | Processor seconds | Purity on LFR | Clumping on LFR | Clumping on noise |")
    print("|---|---|---|---|---|---|")
    for n_nodes in arguments.nodes:
        network = lfr(n_nodes, 0.3, seed=arguments.seed)
        noise = null_network(network, "degrees", arguments.seed)
        for name, layout in layouts.items():
            if layout is positions or n_nodes <= 10_000:
                start = time.process_time()
                points = layout(network)
                seconds = time.process_time() - start
                figures = seconds, purity(points, network.known_groups["group"]), clumping(points)
                cells = " | ".join(f"{figure:.2f}" for figure in (*figures, clumping(layout(noise))))
                print(f"| {name} | {n_nodes:,} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
