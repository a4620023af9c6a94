"""The second paper's first use: four of pymoo's optimisers on the 25 CEC 2005 functions.

python -m tests.benchmarks.cec2005 --out FOLDER
"""

import argparse
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from tqdm import tqdm

from paretoscope.comparison import compare
from paretoscope.runtime.workers import run_locally
from paretoscope.studies.journal import Journal
from paretoscope_explorer.cli.compare import report
from tests.benchmarks.figures import draw_one_to_many, print_agreement

OPTIMISERS = ("PSO", "DE", "GA", "ES")
POPULATION = 20


def make_optimiser(name):
    """pymoo's defaults, but for one population size."""
    from pymoo.algorithms.soo.nonconvex import de, es, ga, pso

    if name == "ES":
        return es.ES(n_offsprings=POPULATION)
    return {"PSO": pso.PSO, "DE": de.DE, "GA": ga.GA}[name](pop_size=POPULATION)


def optimise(name, number, seed, dimensions, budget):
    """The lowest error so far, at each evaluation that lowered it and at the last of the budget."""
    from opfunu.cec_based import cec2005
    from pymoo.optimize import minimize
    from pymoo.problems.functional import FunctionalProblem

    # opfunu draws part of F8's optimum, and the noise of the noisy functions, from NumPy's global generator.
    np.random.seed(0)  # noqa: NPY002
    function = getattr(cec2005, f"F{number}2005")(ndim=dimensions)
    np.random.seed(seed)  # noqa: NPY002
    errors = []

    def error(point):
        errors.append(function.evaluate(point) - function.f_global)
        return errors[-1]

    problem = FunctionalProblem(dimensions, error, xl=function.lb, xu=function.ub)
    minimize(problem, make_optimiser(name), ("n_eval", budget), seed=seed)
    best = np.minimum.accumulate(errors[:budget])
    steps = np.union1d(np.flatnonzero(np.diff(best, prepend=np.inf)), [len(best) - 1])
    return {"step": (steps + 1).tolist(), "value": best[steps].tolist()}


def gather_runs(arguments):
    plans = {
        repr(plan): plan
        for seed in range(arguments.seeds)
        for number in range(1, 26)
        for name in OPTIMISERS
        for plan in [(name, number, seed, arguments.dimensions, arguments.evaluations)]
    }
    journal = Journal(arguments.out / "cec2005.sqlite")
    finished = journal.find(plans)
    tasks = {key: partial(optimise, *plan) for key, plan in plans.items() if key not in finished}
    with tqdm(total=len(plans), initial=len(finished), unit="run", disable=None) as bar:
        for batch in run_locally(tasks, arguments.workers):
            for key, record, error in batch:
                if error:
                    raise SystemExit(f"{key}: {error}")
                journal.add(key, record)
                bar.update()
    return pd.concat(
        pd.DataFrame(record).assign(algorithm=plans[key][0], problem=f"F{plans[key][1]}", run=plans[key][2])
        for key, record in journal.find(plans).items()
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True, help="keeps the runs; a second call resumes")
    parser.add_argument("--images", type=Path, help="a folder for the figure")
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--dimensions", type=int, default=10, choices=(10, 30, 50))
    parser.add_argument("--evaluations", type=int, default=1000)
    parser.add_argument("--workers", type=int)
    arguments = parser.parse_args()
    runs = gather_runs(arguments)
    runs.to_csv(arguments.out / "cec2005.csv", index=False)
    comparison = compare(runs.rename(columns={"value": "error", "step": "evaluations"}), False, value="error")
    print(report(comparison))
    for aspect in comparison.aspects:
        print_agreement(aspect)
    if arguments.images:
        draw_one_to_many(comparison, arguments.images / "cec2005.png")


if __name__ == "__main__":
    main()
