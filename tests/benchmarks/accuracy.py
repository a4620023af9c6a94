"""Mean AMI with the known groups, beside the peers: python -m tests.benchmarks.accuracy [FOLDER ...]"""

import argparse
from pathlib import Path

import pandas as pd

import paretoscope as ps
from tests.benchmarks import suites


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", help="each holds NAME.edges and NAME.labels")
    parser.add_argument("--suites", nargs="*", choices=suites.LFR_SUITES, default=suites.LFR_SUITES)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--detectors", nargs="+", choices=suites.DETECTORS, default=suites.DETECTORS)
    arguments = parser.parse_args()

    def scores(network, seed):
        graph, truth = suites.to_networkx(network), suites.planted(network)
        found = {name: suites.run_detector(name, graph, seed) for name in arguments.detectors}
        row = {name: suites.ami_of_partition(each, truth) for name, each in found.items()}
        row["best level"] = max(
            suites.ami(each.labels, truth) for each in ps.detect(network, seed=seed).levels
        )
        return pd.Series(row)

    table = {}
    for suite in arguments.suites:
        networks = suites.lfr_suite(suite, arguments.seeds)
        table[suite] = pd.DataFrame(scores(each, 0) for each in networks).mean()
    for folder in arguments.folders:
        real = {
            network.name: pd.DataFrame(scores(network, seed) for seed in arguments.seeds).mean()
            for network in suites.labelled_networks(folder)
        }
        table |= {f"all of {Path(folder).name}": pd.DataFrame(real).mean(axis=1)} | real
    print(pd.DataFrame(table).T.round(3).to_string())


if __name__ == "__main__":
    main()
