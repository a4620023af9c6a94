"""Accuracy, time and peak memory beside the peers.

python -m tests.benchmarks.speed [published] [plm] [shapes] [peers] [--nodes 1000 10000]
"""

import argparse
import multiprocessing
import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import product
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd

import paretoscope as ps
from paretoscope.examples.lfr import lfr
from tests.benchmarks import suites
from tests.benchmarks.shapes import SHAPES


def timed(function, repeats):
    """The median seconds, and the last outcome."""
    seconds = []
    for seed in range(repeats):
        start = time.perf_counter()
        outcome = function(seed)
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds), outcome


def peak_mb():
    """Linux's count; `getrusage` would include the parent's peak."""
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def in_new_process(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def beside_plm(name, network):
    """Both start from their own graph, already read, and take turns. The memory is that of our first turn."""
    import networkit

    ps.detect(ps.example("les-miserables"))
    ends = network.sources.astype(np.uint64), network.targets.astype(np.uint64)
    weights = np.ones(network.n_edges) if network.weights is None else network.weights.copy()
    ours, theirs, graph = [], [], None
    for seed in range(3 if network.n_edges > 2e6 else 7):
        start = time.perf_counter()
        labels = ps.detect(replace(network), seed=seed).recommendation.solution.labels  # Nothing is cached.
        ours.append(time.perf_counter() - start)
        if graph is None:
            peak = peak_mb()
            graph = networkit.GraphFromCoo((weights, ends), network.n_linked, network.weights is not None)
        start = time.perf_counter()
        found = networkit.community.PLM(graph).run().getPartition()
        theirs.append(time.perf_counter() - start)
        time.sleep(0.1)  # Its threads spin for a while.
    ours, theirs = statistics.median(ours), statistics.median(theirs)
    line = f"{name:<36}{network.n_edges:>11,} edges {ours:7.3f} s, PLM {theirs:6.3f} s: {ours / theirs:5.1f}x"
    if "group" in network.attributes:
        amis = [suites.ami(each, suites.planted(network)) for each in (labels, np.array(found.getVector()))]
        line += ", AMI {:.3f} against {:.3f}".format(*amis)
    print(f"{line}, {peak:.0f} MB", flush=True)


def measure(detector, network):
    """Run in a process of its own, so that the peak memory is this detector's. Compiling is left out."""
    suites.run_detector(detector, nx.ring_of_cliques(20, 6), 0)
    graph = suites.to_networkx(network)
    repeats = 15 if network.n_nodes <= 2000 else 3 if network.n_nodes <= 20_000 else 1
    seconds, partition = timed(lambda seed: suites.run_detector(detector, graph, seed), repeats)
    return {"AMI": suites.ami_of_partition(partition, suites.planted(network)), "s": seconds, "MB": peak_mb()}


def published_search(seed):
    import pymocd

    graph = suites.to_networkx(lfr(1000, 0.3, seed=seed))
    ps.detect(graph, "paper", generations=1)
    runs = {
        "pymocd moga_net, 200 x 200": lambda _: pymocd.moga_net(graph, pop_size=200, num_gens=200),
        "paper preset, the same budget": lambda turn: list(ps.evolve(graph, "paper", seed=turn)),
        "with its null search and the verdict": lambda turn: ps.detect(graph, "paper", seed=turn),
    }
    seconds = {name: [] for name in runs}
    for turn, name in product(range(9), runs):
        start = time.perf_counter()
        runs[name](turn)
        seconds[name].append(time.perf_counter() - start)
    medians = pd.DataFrame(seconds).median()
    for name, median in medians.items():
        print(f"{name}: {median:.2f} s, {medians.iloc[0] / median:.1f}x")


def beside_peers(networks, detectors):
    rows = {}
    for network in networks:
        for detector in detectors:
            row = rows[network.name, detector] = in_new_process(measure, detector, network)
            figures = f"AMI {row['AMI']:.3f} {row['s']:8.3f} s {row['MB']:6.0f} MB"
            print(f"{network.name:<36}{detector:<12} {figures}", flush=True)
    seconds = pd.DataFrame(rows).loc["s"].unstack()
    if {"paretoscope", "rimpso"} <= set(seconds):
        ratios = seconds["rimpso"] / seconds["paretoscope"]
        print(f"Times sooner than rimpso:\n{ratios.round(1).to_string()}")
        print(f"Geometric mean: {statistics.geometric_mean(ratios):.1f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["published", "plm", "shapes", "peers"])
    parser.add_argument("--nodes", type=int, nargs="+", default=[1000, 10_000, 100_000])
    parser.add_argument("--mixing", type=float, nargs="+", default=[0.3, 0.7])
    parser.add_argument("--detectors", nargs="+", choices=suites.DETECTORS, default=suites.DETECTORS)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()

    def planted():
        for n_nodes in arguments.nodes:
            yield from (lfr(n_nodes, mixing, seed=arguments.seed) for mixing in arguments.mixing)

    if "published" in arguments.parts:
        published_search(arguments.seed)
    for network in planted() if "plm" in arguments.parts else ():
        in_new_process(beside_plm, network.name, network)
    for name, make in SHAPES.items() if "shapes" in arguments.parts else ():
        network = make(np.arange(arguments.nodes[-1]), np.random.default_rng(arguments.seed))
        in_new_process(beside_plm, name, network)
    if "peers" in arguments.parts:
        beside_peers(planted(), arguments.detectors)


if __name__ == "__main__":
    main()
