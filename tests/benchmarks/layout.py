"""How well and how fast the layout shows planted groups, and whether it invents any in noise.

python -m tests.benchmarks.layout [--nodes 1000 10000 100000] [--seed 11] [--libraries]
python -m tests.benchmarks.layout --shapes [star path ...] [--nodes 10000 100000]
"""

import argparse
import time

import numpy as np
from scipy.spatial import KDTree

from paretoscope.choosing.rewiring import null_network
from paretoscope.examples.lfr import lfr
from paretoscope.layout import positions
from tests.benchmarks.shapes import SHAPES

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


def libraries():
    """These need `pip install openTSNE fa2 s_gd2`."""
    import s_gd2
    from fa2 import ForceAtlas2
    from openTSNE import TSNE, affinity

    def adjacency(network):
        return network.to_igraph().get_adjacency_sparse().astype(float)

    def tsne(network):
        steps = TSNE(early_exaggeration_iter=100, n_iter=150, initialization="spectral", random_state=0)
        return np.array(steps.fit(affinities=affinity.PrecomputedAffinities(adjacency(network))))

    atlas = ForceAtlas2(linLogMode=True, verbose=False, seed=0)
    return {
        "openTSNE": tsne,
        "fa2": lambda network: np.array(atlas.forceatlas2(adjacency(network), iterations=200)),
        "s_gd2": lambda network: s_gd2.layout_sparse(network.sources.tolist(), network.targets.tolist(), 50),
        "igraph fr": lambda network: np.array(network.to_igraph().layout("fr").coords),
        "igraph drl": lambda network: np.array(network.to_igraph().layout("drl").coords),
    }


def time_shapes(names, sizes, seed):
    print(f"| Seconds (processor) | {' | '.join(f'{size:,} nodes' for size in sizes)} | Growth |")
    print("|---" * (len(sizes) + 2) + "|")
    for name in names:
        times = []
        for size in sizes:
            network = SHAPES[name](np.arange(size), np.random.default_rng(seed))
            assert network.graph.n_edges  # Made once for every stage, so not the layout's cost.
            times.append(timed(positions, network)[1:])
        cells = " | ".join(f"{wall:.2f} ({processor:.2f})" for wall, processor in times)
        print(
            f"| {name} | {cells} | {'{:.1f}x ({:.1f}x)'.format(*np.divide(times[-1], times[0]))} |",
            flush=True,
        )


def timed(layout, network):
    """The positions, and the seconds by the clock and by the processor."""
    wall, processor = time.perf_counter(), time.process_time()
    return layout(network), time.perf_counter() - wall, time.process_time() - processor


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, nargs="+")
    parser.add_argument("--seed", type=int, default=11)
    parser.add_argument("--libraries", action="store_true", help="add their layouts, up to 10,000 nodes")
    parser.add_argument("--shapes", nargs="*", choices=SHAPES, help="time these shapes instead, or all")
    arguments = parser.parse_args()
    positions(lfr(200, sizes=(20, 60)))  # Compiles.
    if arguments.shapes is not None:
        time_shapes(arguments.shapes or SHAPES, arguments.nodes or [10_000, 100_000], arguments.seed)
        return
    layouts = {"paretoscope": positions} | (libraries() if arguments.libraries else {})
    print("| Layout | Nodes | Seconds | Processor | Purity on LFR | Clumping on LFR | Clumping on noise |")
    print("|---" * 7 + "|")
    for n_nodes in arguments.nodes or [1000, 10_000, 100_000]:
        network = lfr(n_nodes, 0.3, seed=arguments.seed)
        noise = null_network(network, "degrees", arguments.seed)
        for name, layout in layouts.items():
            if layout is positions or n_nodes <= 10_000:
                points, *seconds = timed(layout, network)
                figures = *seconds, purity(points, network.known_groups["group"]), clumping(points)
                cells = " | ".join(f"{figure:.2f}" for figure in (*figures, clumping(layout(noise))))
                print(f"| {name} | {n_nodes:,} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
