"""Mean AMI with the known groups, beside the peers: python -m tests.benchmarks.accuracy [LABELLED_FOLDER]"""

import argparse

import pandas as pd

from tests.benchmarks import suites


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", help="holds NAME.edges and NAME.labels")
    parser.add_argument("--suites", nargs="*", choices=suites.LFR_SUITES, default=suites.LFR_SUITES)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--detectors", nargs="+", choices=suites.DETECTORS, default=suites.DETECTORS)
    arguments = parser.parse_args()

    def scores(network, seed):
        graph, truth = suites.to_networkx(network), suites.planted(network)
        found = {name: suites.run_detector(name, graph, seed) for name in arguments.detectors}
        return pd.Series({name: suites.ami_of_partition(each, truth) for name, each in found.items()})

    table = {}
    for suite in arguments.suites:
        table[suite] = pd.DataFrame(
            scores(each, 0) for each in suites.lfr_suite(suite, arguments.seeds)
        ).mean()
    if arguments.folder:
        real = {
            network.name: pd.DataFrame(scores(network, seed) for seed in arguments.seeds).mean()
            for network in suites.labelled_networks(arguments.folder)
        }
        table |= {"labelled": pd.DataFrame(real).mean(axis=1)} | real
    print(pd.DataFrame(table).T.round(3).to_string())


if __name__ == "__main__":
    main()
