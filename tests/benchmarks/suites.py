"""The networks, peers and measures that the detection benchmarks share."""

from dataclasses import replace
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

import paretoscope as ps
from paretoscope.examples.lfr import lfr
from paretoscope.network.build import build_network
from paretoscope.partitions.agreement import agreement, overlaps
from paretoscope.partitions.peers import PEERS

LARGE, SMALL = (20, 100), (10, 50)
# Nodes, mean degree, community sizes, mixing.
LFR_SUITES = {
    "hard": [
        (1000, 20, LARGE, 0.6),
        (1000, 20, LARGE, 0.65),
        (1000, 20, SMALL, 0.7),
        (1000, 10, SMALL, 0.5),
        (5000, 20, LARGE, 0.7),
        (5000, 20, LARGE, 0.75),
        (5000, 20, SMALL, 0.75),
    ],
    "near the limit": [(1000, 20, LARGE, 0.7), (1000, 20, SMALL, 0.75), (1000, 10, SMALL, 0.6)],
}
DETECTORS = ["paretoscope", "rimpso", "hpmocd", *PEERS]


def lfr_suite(name, seeds):
    for n_nodes, degree, sizes, mixing in LFR_SUITES[name]:
        for seed in seeds:
            yield lfr(n_nodes, mixing, mean_degree=degree, sizes=sizes, seed=seed)


def labelled_networks(folder):
    """NAME.edges beside NAME.labels, whose line i is node i's group. A third column is a weight."""
    for path in sorted(Path(folder).glob("*.edges")):
        edges = np.loadtxt(path)
        weights = edges[:, 2] if edges.shape[1] > 2 else None
        groups = pd.DataFrame({"group": np.loadtxt(path.with_suffix(".labels"), int)})
        yield build_network(
            range(len(groups)), *edges[:, :2].T.astype(int), weights, attributes=groups, name=path.stem
        )


def random_networks(count, seed, sizes=(50, 5000)):
    """Networks with no communities: each family in turn, first plain and then with random weights."""
    rng = np.random.default_rng(seed)
    families = {
        "G(n, m)": lambda n, degree: nx.gnm_random_graph(n, n * degree // 2, seed=rng),
        "regular": lambda n, degree: nx.random_regular_graph(degree, n, seed=int(rng.integers(2**31))),
        "Chung-Lu": lambda n, degree: nx.expected_degree_graph(
            degree * (1 + rng.pareto(1.5, n)) / 3, seed=rng
        ),
        "Barabási-Albert": lambda n, degree: nx.barabasi_albert_graph(n, (degree + 1) // 2, seed=rng),
    }
    for index in range(count):
        family, make = list(families.items())[index % len(families)]
        network = ps.read(make(2 * int(np.exp(rng.uniform(*np.log(sizes))) / 2), int(rng.integers(3, 21))))
        if index // len(families) % 2:
            network = replace(network, weights=rng.lognormal(0, rng.uniform(0.2, 1.5), network.n_edges))
        yield family, network


def planted(network):
    return network.attributes["group"].to_numpy()[: network.n_linked]


def ami(labels, truth):
    return agreement(labels, truth).ami


def rightly_placed(labels, truth):
    """For each node, whether its community is the one paired with its group, one to one."""
    rows, columns, shared = overlaps(labels, truth)
    table = np.zeros((labels.max() + 1, truth.max() + 1))
    table[rows, columns] = shared
    paired = np.full(len(table), -1)
    rows, columns = linear_sum_assignment(table, maximize=True)
    paired[rows] = columns
    return paired[labels] == truth


def to_networkx(network):
    ends = network.sources.tolist(), network.targets.tolist()
    if network.weights is None:
        return nx.Graph(zip(*ends, strict=True))
    return nx.Graph(zip(*ends, ({"weight": each} for each in network.weights.tolist()), strict=True))


def run_detector(name, graph, seed):
    """A partition of a networkx graph. Every detector starts from the same object and uses its defaults."""
    if name == "paretoscope":
        return ps.detect(graph, seed=seed).partition
    if name in PEERS:
        network = ps.read(graph)
        return network.partition(PEERS[name](network, seed))
    import pymocd

    return getattr(pymocd, name)(graph)


def ami_of_partition(partition, truth):
    return ami(np.unique([partition[node] for node in range(len(truth))], return_inverse=True)[1], truth)


def hierarchy(seed, size=10, chances=(0.9, 0.2, 0.025, 0.002)):
    """4 groups of 4 of 4 teams. The attribute `group` is the team, and a fourth of it the next level."""
    team = np.arange(64 * size) // size
    one, other = np.triu_indices(len(team), 1)
    together = [team[one] // span == team[other] // span for span in (1, 4, 16)]
    linked = np.random.default_rng(seed).random(len(one)) < np.select(together, chances[:3], chances[3])
    return build_network(
        range(len(team)), one[linked], other[linked], attributes=pd.DataFrame({"group": team})
    )


def noise_with_clique(n_nodes, n_edges, clique, seed):
    """The clique's nodes come last."""
    graph = nx.disjoint_union(nx.gnm_random_graph(n_nodes, n_edges, seed=seed), nx.complete_graph(clique))
    graph.add_edge(0, n_nodes)
    return graph


def _correlated_noise(rng):
    correlations = np.corrcoef(rng.normal(size=(100, int(rng.integers(30, 300)))))
    return ps.read(nx.from_numpy_array(np.triu(correlations.clip(0), 1)))


def _projection(rng):
    people, groups, memberships = int(rng.integers(150, 600)), int(rng.integers(50, 200)), rng.uniform(2, 4)
    member = (rng.random((people, groups)) < memberships / groups).astype(float)
    return ps.read(nx.from_numpy_array(np.triu(member @ member.T, 1)), weight=bool(rng.integers(2)))


MODULAR_FOR_FREE = {
    "largest component of G(1000, 750)": lambda rng: ps.read(
        nx.gnm_random_graph(1000, 750, seed=rng), largest_component=True
    ),
    "random tree": lambda rng: ps.read(nx.random_labeled_tree(int(rng.integers(100, 2000)), seed=rng)),
    "correlated noise": _correlated_noise,
    "projected two-mode network": _projection,
}
"""Kinds of noise that divide better than a plain rewiring of them does."""
