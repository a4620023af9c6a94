"""Figures 1 to 3 of Shi et al. (2011) under both presets, with the numbers behind each of the paper's claims.

python -m tests.benchmarks.first_paper --out FOLDER [--images docs/images]
"""

import argparse
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

import paretoscope as ps
from paretoscope.drawing.colours import PALETTE
from paretoscope.objectives.table import COMMUNITY_FITNESS, OBJECTIVES, evaluate, find_objective
from paretoscope.partitions.numbering import renumber
from paretoscope.search.locus import random_partitions
from paretoscope.settings import PRESETS, make_settings
from paretoscope.studies.contestants import gacd, moga_net, nsga_net
from paretoscope.studies.problems import lfr_sweep
from paretoscope.studies.results import accuracy_by_mixing
from paretoscope.studies.study import Study
from tests.benchmarks.figures import plain, save

PAIRS = {
    "O1+O2": "positive",
    "O8+O9": "positive",
    "O1+O8": "independent",
    "O4+O9": "independent",
    "O8+O11": "negative",
    "O10+O11": "negative",
}
CLAIMED = {
    "positive": ["O1 O2 O3 O4", "O5 O6 O7", "O8 O9 O10"],
    "independent": ["O1 O8", "O1 O10", "O4 O9"],
    "negative": ["O8 O11", "O10 O11"],
}
RECOMMENDED = "NSGA-Net, recommended"
FIGURE_3 = {"O8+O11": "NSGA-Net, Max-Min", "O8": "GACD"} | {
    name: name for name in ("MOGA-Net", "INFO", "GN Fast", "Girvan-Newman", RECOMMENDED)
}
FIRST_SEED = 7000
"""Apart from the seeds on which the search was tuned."""
MARKERS = "osD^vPX"


def contestants(preset, small):
    """Every pair uses Max-Min, as in the paper. Only small networks let Girvan-Newman take part."""
    pairs = ["O8+O11"] if small else PAIRS
    singles = dict.fromkeys(code for pair in pairs for code in pair.split("+"))
    return [
        *(nsga_net(pair.split("+"), preset, pick="max-min", name=pair) for pair in pairs),
        *(gacd(code, preset, name=code) for code in singles),
        moga_net(preset, name="MOGA-Net"),
        "info",
        "gn-fast",
        *["girvan-newman"] * small,
        *[nsga_net(name=RECOMMENDED)] * (preset == "best"),
    ]


def mean_correlations(problems, preset):
    codes = [objective.code for objective in OBJECTIVES.values()]
    matrices = [ps.correlations(problem.network, preset).to_numpy() for problem in problems]
    return pd.DataFrame(np.ma.masked_invalid(matrices).mean(axis=0).filled(np.nan), codes, codes)


def moga_correlation(problems, preset):
    """Between MOGA-Net's two objectives, the second of which is not among the eleven."""
    settings, found = make_settings(preset), []
    for problem in problems:
        rows = random_partitions(problem.network.graph, np.arange(1000), settings.sampling == "multiscale")
        renumber(rows)
        values = evaluate(problem.network, rows, [find_objective("O10"), COMMUNITY_FITNESS], settings.combine)
        found.append(np.corrcoef(values.T)[0, 1])
    return np.mean(found)


def figure_1(problems, presets, path):
    figure = Figure((5 * len(presets), 4.6), layout="constrained")
    for axes, preset in zip(figure.subplots(1, len(presets), squeeze=False)[0], presets, strict=True):
        matrix = mean_correlations(problems, preset)
        image = axes.imshow(matrix, cmap="RdBu_r", vmin=-1, vmax=1)
        axes.set_title(PRESETS[preset])
        axes.set_xticks(range(len(matrix)), matrix.columns, size=8)
        axes.set_yticks(range(len(matrix)), matrix.index, size=8)
        for (row, column), r in np.ndenumerate(matrix):
            colour = "white" if abs(r) > 0.6 else "black"
            axes.text(column, row, f"{r:.2f}", ha="center", va="center", size=6.5, color=colour)
        print(f"\nFigure 1, {preset}: Pearson's r")
        for relation, groups in CLAIMED.items():
            for group in groups:
                found = ", ".join(
                    f"{'-'.join(pair)} {matrix.loc[pair]:.2f}" for pair in combinations(group.split(), 2)
                )
                print(f"  claimed {relation}: {found}")
        print(f"  MOGA-Net's objectives: {moga_correlation(problems, preset):.2f}")
    figure.colorbar(image, ax=figure.axes, shrink=0.8, label="Pearson's r")
    save(figure, path)


def draw_curves(axes, runs, names, title):
    plain(axes)
    curves = accuracy_by_mixing(runs, "nmi")
    for (algorithm, label), colour, marker in zip(names.items(), PALETTE, MARKERS, strict=False):
        curve = curves[curves["algorithm"] == algorithm]
        if len(curve):
            width = 2.2 if label.startswith("NSGA-Net") else 1.1
            style = {"color": colour, "marker": marker, "markersize": 4, "linewidth": width, "label": label}
            axes.plot(curve["mixing"], curve["mean"], **style)
            axes.fill_between(
                curve["mixing"], curve["lowest"], curve["highest"], color=colour, alpha=0.12, lw=0
            )
    axes.set_ylim(-0.03, 1.03)
    axes.set_title(title, size=10)


def standing(runs, name, rivals):
    """Mean scores, and at how many mixings a contestant's mean is above or below all of its rivals'."""
    for measure in ("nmi", "ami"):
        means = runs.pivot_table(measure, "mixing", "algorithm")
        above, below = (
            (means[name] > means[rivals].max(axis=1)).sum(),
            (means[name] < means[rivals].min(axis=1)).sum(),
        )
        scores = ", ".join(f"{each} {means[each].mean():.3f}" for each in (name, *rivals))
        print(f"  {measure.upper()}: {scores}; above all at {above}, below all at {below} of {len(means)}")


def figure_2(runs, preset, path):
    figure = Figure((10, 5.8), layout="constrained")
    grid = figure.subplots(2, 3, sharex=True, sharey=True)
    print(f"\nFigure 2, {preset}")
    for axes, (pair, relation) in zip(grid.T.flat, PAIRS.items(), strict=True):
        names = {pair: f"NSGA-Net {pair}"} | {code: f"{code} alone" for code in pair.split("+")}
        draw_curves(axes, runs, names, f"{pair}, claimed {relation}")
        axes.legend(fontsize=8, frameon=False)
        standing(runs, pair, pair.split("+"))
    print(
        f"  Mean communities: {runs.groupby('algorithm', sort=False)['communities'].mean().round().to_dict()}"
    )
    figure.suptitle(PRESETS[preset])
    figure.supxlabel("Mixing", size=10)
    figure.supylabel("NMI", size=10)
    save(figure, path)


def figure_3(runs, path):
    figure = Figure((10, 0.8 + 1.6 * len(runs)), layout="constrained")
    grid = figure.subplots(len(runs) // 2, 2, sharex=True, sharey=True)
    for axes, ((preset, nodes), table) in zip(grid.flat, runs.items(), strict=True):
        draw_curves(axes, table, FIGURE_3, f"{PRESETS[preset]}, {nodes:,} nodes")
        print(f"\nFigure 3, {preset}, {nodes} nodes")
        present = [name for name in FIGURE_3 if name in set(table["algorithm"])]
        for name in ["O8+O11", *[RECOMMENDED] * (preset == "best")]:
            standing(table, name, [each for each in present[1:] if each != RECOMMENDED])
    lines = {line.get_label(): line for axes in grid.flat for line in axes.lines}
    figure.legend(
        lines.values(), lines, loc="outside upper center", ncols=len(lines), fontsize=8, frameon=False
    )
    figure.supxlabel("Mixing", size=10)
    figure.supylabel("NMI", size=10)
    save(figure, path)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True, help="keeps the runs; a second call resumes")
    parser.add_argument("--images", type=Path, help="a folder for the figures (default: that of the runs)")
    parser.add_argument("--presets", nargs="+", choices=PRESETS, default=["paper", "best"])
    parser.add_argument("--networks", type=int, default=2, help="at each mixing")
    parser.add_argument("--nodes", type=int, default=1000)
    parser.add_argument("--small-nodes", type=int, default=250, help="for the panels with Girvan-Newman")
    parser.add_argument("--workers", type=int)
    arguments = parser.parse_args()
    images, sizes = arguments.images or arguments.out, (arguments.nodes, arguments.small_nodes)
    sweeps = {
        nodes: lfr_sweep(n_nodes=nodes, networks=arguments.networks, seed=FIRST_SEED) for nodes in sizes
    }
    middling = [problem for problem in sweeps[arguments.nodes] if problem.mixing == 0.3]
    figure_1(middling, arguments.presets, images / "paper-figure-1.png")
    runs = {}
    for preset in arguments.presets:
        for nodes, sweep in sweeps.items():
            study = Study(sweep, contestants(preset, nodes == arguments.small_nodes), 1, folder=arguments.out)
            results = study.run(arguments.workers, allow_slow=True)
            if results.failed:
                raise SystemExit(results.failures.to_string())
            runs[preset, nodes] = results.runs
            # A trace follows the front's point of highest modularity, and only its last step is the pick.
            steps = results.traces.query("algorithm == 'O8+O11'").groupby("problem")
            print(f"\n{preset}, {nodes} nodes: O8+O11 without Max-Min, NMI {steps['nmi'].nth(-2).mean():.3f}")
        figure_2(runs[preset, arguments.nodes], preset, images / f"paper-figure-2-{preset}.png")
    figure_3(runs, images / "paper-figure-3.png")


if __name__ == "__main__":
    main()
