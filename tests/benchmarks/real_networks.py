"""The second paper's second use: four community algorithms ranked on ten real networks.

python -m tests.benchmarks.real_networks DATA --out FOLDER
"""

import argparse
from pathlib import Path

import paretoscope as ps
from paretoscope.studies.problems import Problem, make_problem
from paretoscope.studies.study import Study
from paretoscope_explorer.cli.compare import report
from tests.benchmarks.figures import print_agreement

CONTESTANTS = ("nsga-net", "info", "leiden", "infomap")
LABELLED = ("karate", "dolphins", "polbooks", "football", "email-eu-core", "polblogs", "cora")
UNLABELLED = {"lesmis": "igraph_lesmis.net", "jazz": "jazz.net", "celegans": "celegans.gexf"}


def load(data):
    for name in LABELLED:
        stem = data / "labelled" / name
        yield make_problem(ps.read(f"{stem}.edges", nodes=f"{stem}.labels", weight=False), name, "group")
    for name, file in UNLABELLED.items():
        yield Problem(name, ps.read(data / "formats" / file, weight=False))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds labelled/ and formats/")
    parser.add_argument("--out", type=Path, required=True, help="keeps the runs; a second call resumes")
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--workers", type=int)
    arguments = parser.parse_args()
    results = Study(load(arguments.data), CONTESTANTS, arguments.seeds, folder=arguments.out).run(
        arguments.workers
    )
    for measure in ("modularity", "ami"):
        means = results.runs.pivot_table(measure, "problem", "algorithm", sort=False)
        print(f"\nMean {measure}\n{means.round(3).to_string()}\n")
        comparison = ps.compare(
            results.runs[["algorithm", "problem", "run", measure]].dropna(), value=measure
        )
        print(report(comparison))
        print_agreement(comparison)


if __name__ == "__main__":
    main()
