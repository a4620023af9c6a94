"""Accuracy, time and peak memory beside the peers: python -m tests.benchmarks.speed [--nodes 1000 10000]"""

import argparse
import multiprocessing
import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import networkx as nx
import pandas as pd

import paretoscope as ps
from paretoscope.examples.lfr import lfr
from tests.benchmarks import suites


def timed(function, repeats):
    """The median seconds, and the last outcome."""
    seconds = []
    for seed in range(repeats):
        start = time.perf_counter()
        outcome = function(seed)
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds), outcome


def measure(detector, network):
    """Run in a process of its own, so that the peak memory is this detector's. Compiling is left out."""
    suites.run_detector(detector, nx.ring_of_cliques(20, 6), 0)
    graph = suites.to_networkx(network)
    repeats = 15 if network.n_nodes <= 2000 else 3 if network.n_nodes <= 20_000 else 1
    seconds, partition = timed(lambda seed: suites.run_detector(detector, graph, seed), repeats)
    # Linux's count; `getrusage` would include the parent's peak.
    peak = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
    return {"AMI": suites.ami_of_partition(partition, suites.planted(network)), "s": seconds, "MB": peak}


def published_search(seed):
    import pymocd

    graph = suites.to_networkx(lfr(1000, 0.3, seed=seed))
    peer, _ = timed(lambda _: pymocd.moga_net(graph, pop_size=200, num_gens=200), 3)
    print(f"pymocd moga_net, 200 x 200, 1,000 nodes: {peer:.2f} s")
    ps.detect(graph, "paper", generations=1)
    for name, run in {
        "the same budget": lambda seed: list(ps.evolve(graph, "paper", seed=seed)),
        "with its null search and the verdict": lambda seed: ps.detect(graph, "paper", seed=seed),
    }.items():
        seconds, _ = timed(run, 3)
        print(f"paper preset, {name}: {seconds:.2f} s, {peer / seconds:.1f}x")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, nargs="+", default=[1000, 10_000, 100_000])
    parser.add_argument("--mixing", type=float, nargs="+", default=[0.3, 0.7])
    parser.add_argument("--detectors", nargs="+", choices=suites.DETECTORS, default=suites.DETECTORS)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    published_search(arguments.seed)
    rows = {}
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        for n_nodes in arguments.nodes:
            for mixing in arguments.mixing:
                network = lfr(n_nodes, mixing, seed=arguments.seed)
                for detector in arguments.detectors:
                    row = rows[n_nodes, mixing, detector] = pool.submit(measure, detector, network).result()
                    figures = f"AMI {row['AMI']:.3f} {row['s']:8.3f} s {row['MB']:6.0f} MB"
                    print(f"{n_nodes:>9,} nodes, mixing {mixing:<4} {detector:<12} {figures}", flush=True)
    seconds = pd.DataFrame(rows).loc["s"].unstack()
    if {"paretoscope", "rimpso"} <= set(seconds):
        ratios = seconds["rimpso"] / seconds["paretoscope"]
        print(f"Times sooner than rimpso:\n{ratios.round(1).to_string()}")
        print(f"Geometric mean: {statistics.geometric_mean(ratios):.1f}")


if __name__ == "__main__":
    main()
