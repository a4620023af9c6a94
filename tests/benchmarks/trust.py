"""Verdict, confidence and picks against the truth: python -m tests.benchmarks.trust [LABELLED_FOLDER]"""

import argparse

import numpy as np
import pandas as pd

import paretoscope as ps
from paretoscope.examples.lfr import lfr
from tests.benchmarks import suites

OPTIMA = {"karate": 0.419790, "dolphins": 0.528519, "polbooks": 0.527237, "football": 0.604570}


def false_alarms(seed):
    alarms = pd.DataFrame(
        {"family": family, "false alarms": ps.detect(network).verdict.has_communities}
        for family, network in suites.random_networks(400, seed)
    )
    print(alarms.groupby("family").agg(["sum", "count"]).to_string())


def planted_networks(seeds):
    for mixing in (0.1, 0.3, 0.5, 0.6):
        networks = [
            lfr(1000, mixing, sizes=sizes, seed=seed)
            for sizes in (suites.LARGE, suites.SMALL)
            for seed in seeds
        ]
        results = [ps.detect(network, seed=seed) for seed, network in enumerate(networks)]
        missed = sum(not result.verdict.has_communities for result in results)
        worst = min(
            suites.ami(each.picks["max-min"].labels, suites.planted(each.network)) for each in results
        )
        print(f"LFR at mixing {mixing}: {missed} of {len(results)} missed; lowest AMI of Max-Min {worst:.3f}")


def calibration(suite, seeds):
    parts = []
    for network in suites.lfr_suite(suite, seeds):
        answer = ps.detect(network).recommendation
        right = suites.rightly_placed(answer.solution.labels, suites.planted(network))
        parts.append(pd.DataFrame({"confidence": answer.confidence, "right": right}))
    nodes = pd.concat(parts, ignore_index=True)
    bands = nodes.groupby(
        pd.cut(nodes["confidence"], [0, 0.3, 0.5, 0.7, 0.9, np.inf], right=False).rename(suite)
    )
    print(bands.mean().round(3).assign(nodes=bands.size()).to_string())


def real_networks(folder, seeds):
    for network in suites.labelled_networks(folder):
        results = [ps.detect(network, seed=seed) for seed in seeds]
        missed = sum(not result.verdict.has_communities for result in results)
        line = f"{network.name}: {missed} of {len(seeds)} missed"
        if network.name in OPTIMA:
            found = np.array([each.picks["max-modularity"].values[0] for each in results])
            line += f"; optimum reached {np.sum(found > OPTIMA[network.name] - 1e-6)} times"
        print(line)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", help="holds NAME.edges and NAME.labels")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    seeds = range(arguments.seed, arguments.seed + 20)
    false_alarms(arguments.seed)
    planted_networks(seeds)
    for suite in suites.LFR_SUITES:
        calibration(suite, seeds[:3])
    if arguments.folder:
        real_networks(arguments.folder, seeds)


if __name__ == "__main__":
    main()
