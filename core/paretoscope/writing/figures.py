"""The plots of the Explore tab, drawn for a paper."""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from paretoscope.arrays import Floats
from paretoscope.choosing.picks import PICKS, max_min
from paretoscope.drawing.colours import differing_nodes
from paretoscope.drawing.plane import axis_labels, edge_sample, null_points, points_of
from paretoscope.objectives.table import OBJECTIVES
from paretoscope.search.solution import Solution
from paretoscope.text import counted
from paretoscope.writing.canvas import new_axes, new_figure
from paretoscope.writing.view import View

INK, FRONT, NULL, MAX_MIN, RECOMMENDED = "#1b2333", "#0072b2", "#8590a2", "#d55e00", "#009e73"
VECTOR_MARKS = 20_000
"""More edges or nodes than this become an image inside an SVG or PDF, which would otherwise not open."""
NUMBERED_COMMUNITIES = 60


def heatmap(view: View) -> Figure:
    matrix = view.correlations.matrix
    objectives, values = [OBJECTIVES[key] for key in matrix], matrix.to_numpy()
    figure = new_figure(7.0, 5.0)
    axes = figure.add_subplot(aspect="equal")
    edges = np.arange(len(values) + 1) - 0.5
    colours = colormaps["RdBu"].with_extremes(bad="#eceef2")
    mesh = axes.pcolormesh(
        edges, edges, values, cmap=colours, vmin=-1, vmax=1, edgecolor="white", linewidth=0.5
    )
    for (row, column), r in np.ndenumerate(values):
        text = "–" if np.isnan(r) else f"{r:z.2f}".replace("-", "−")
        axes.text(column, row, text, ha="center", va="center", size=7, color="white" if abs(r) > 0.6 else INK)
    axes.set_xticks(range(len(values)), [objective.code for objective in objectives])
    axes.set_yticks(range(len(values)), [f"{objective.name} ({objective.code})" for objective in objectives])
    axes.invert_yaxis()
    axes.tick_params(length=0, labelsize=9)
    axes.spines[:].set_visible(False)
    if np.isnan(values).any():
        axes.set_xlabel("–  undefined: the objective is constant", size=8)
    bar = figure.colorbar(mesh, shrink=0.8, ticks=[-1, -0.5, 0, 0.5, 1])
    bar.set_label("Pearson's r, all turned to “lower is better”", size=9)
    bar.ax.tick_params(labelsize=9)
    return figure


def scatter(view: View) -> Figure:
    """The random partitions behind one r: that of the run's first two objectives, as far as it has them."""
    chosen = [objective.key for objective in view.result.settings.objectives if objective.key in OBJECTIVES]
    x, y = list(dict.fromkeys([*chosen, "modularity", "internal_density"]))[:2]
    figure, axes = new_axes(OBJECTIVES[x].axis_label, OBJECTIVES[y].axis_label)
    samples, r = view.correlations.samples, view.correlations.matrix.loc[x, y]
    axes.scatter(samples[x], samples[y], s=7, color=FRONT, alpha=0.35, linewidths=0)
    # Worse is right and up, as on the page, so that the slope has the sign of r.
    axes.xaxis.set_inverted(OBJECTIVES[x].higher_is_better)
    axes.yaxis.set_inverted(OBJECTIVES[y].higher_is_better)
    relation = "r is undefined" if np.isnan(r) else f"r = {r:.2f} with both turned to “lower is better”"
    axes.set_title(f"{counted(len(samples), 'random partition')}; {relation}".replace("-", "−"), size=9)
    return figure


def front(view: View) -> Figure:
    result, snapshot = view.result, view.snapshot
    figure, axes = new_axes(*axis_labels(result.settings), height=4.4)
    _scatter(
        axes, points_of(snapshot.population), s=10, color=FRONT, alpha=0.2, linewidths=0, label="Population"
    )
    points = points_of(snapshot.front)
    joined = "-" if len(result.settings.objectives) == 2 else ""
    label = f"Front, generation {snapshot.generation}"
    axes.plot(*points[points[:, 0].argsort()].T, f"o{joined}", color=FRONT, ms=4, lw=1, label=label)
    choice = max_min(snapshot.front, result.null_fronts, result.settings)
    if len(nulls := null_points(result)):
        _scatter(axes, nulls, s=12, color=NULL, marker="x", linewidths=0.8, label="Fronts of random networks")
        ends = np.array([choice.solution.values[:2], choice.nearest_null[:2]])
        axes.plot(*ends.T, "--", color=MAX_MIN, lw=1)
    marks = [(choice.solution, "Max-Min", "D", MAX_MIN, 60), (view.selected, "Selected", "o", INK, 190)]
    if snapshot is result.history[-1]:
        marks[1:1] = [
            (result.picks["recommended"], PICKS["recommended"], "*", RECOMMENDED, 150),
            (result.picks["max-modularity"], PICKS["max-modularity"], "^", FRONT, 70),
        ]
    for solution, name, marker, colour, size in marks:
        style = {"facecolors": "none", "edgecolors": colour, "linewidths": 1.3, "zorder": 3}
        _scatter(axes, points_of([solution]), s=size, marker=marker, label=name, **style)
    figure.legend(loc="outside lower center", ncols=3, frameon=False, fontsize=8, markerscale=0.8)
    return figure


def hypervolume(view: View) -> Figure:
    history = view.result.history
    figure, axes = new_axes("Generation", "Hypervolume of the front", height=3.2)
    style = "o-" if len(history) <= 40 else "-"
    axes.plot(
        [each.generation for each in history],
        [each.hypervolume for each in history],
        style,
        color=FRONT,
        ms=3,
    )
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    return figure


def network(view: View) -> Figure:
    figure = new_figure(6.0, _height(view.positions, 6.0))
    _draw_network(figure.add_subplot(), view, view.selected, 1.0)
    return figure


def comparison(view: View) -> Figure:
    """The selected partition beside the Max-Min choice, with rings on the nodes that differ."""
    result = view.result
    choice = max_min(view.snapshot.front, result.null_fronts, result.settings).solution
    differing = np.flatnonzero(differing_nodes(view.selected.labels, choice.labels))
    figure = new_figure(9.0, _height(view.positions, 4.5) + 0.6)
    selected = next((PICKS[key] for key in view.picks_of(view.selected)), "Selected")
    for at, (name, solution) in enumerate([(selected, view.selected), ("Max-Min", choice)]):
        axes = figure.add_subplot(1, 2, at + 1)
        size = _draw_network(axes, view, solution, 0.6)
        rings = _scatter(axes, view.positions[differing], s=size * 2.2, facecolors="none", edgecolors=INK)
        rings.set(linewidth=min(0.7, size**0.5 / 6), zorder=3, rasterized=len(differing) > VECTOR_MARKS)
        count = solution.n_communities
        axes.set_title(f"{name}: {count:,} {'community' if count == 1 else 'communities'}", size=10)
    figure.supxlabel(f"Rings mark where the two differ: {counted(len(differing), 'node')}", size=9)
    return figure


def _scatter(axes: Axes, points: Floats, **style: Any) -> PathCollection:
    return axes.scatter(points[:, 0], points[:, 1], **style)


def _height(positions: Floats, width: float) -> float:
    across, down = np.ptp(positions, axis=0)
    return width * float(np.clip(down / max(across, 1e-9), 0.4, 1.3))


def _draw_network(axes: Axes, view: View, solution: Solution, scale: float) -> float:
    """Returns the area of a node, in square points."""
    positions, n_nodes = view.positions, view.network.n_nodes
    edges = edge_sample(view.network, 150_000)
    faintness = float(np.clip(12 / len(edges) ** 0.5, 0.04, 0.6))
    lines = LineCollection(positions[edges], colors=NULL, alpha=faintness, linewidths=0.5, zorder=1)  # type: ignore[arg-type]
    lines.set_rasterized(len(edges) > VECTOR_MARKS)
    axes.add_collection(lines)
    size = scale * float(np.clip(14_000 / n_nodes, 0.4, 70))
    colouring = view.colouring(solution)
    nodes = _scatter(axes, positions, s=size, c=colouring.of_nodes(n_nodes), edgecolors="white", zorder=2)
    nodes.set(linewidth=0.4 if size > 8 else 0, rasterized=n_nodes > VECTOR_MARKS)
    # Numbers tell communities apart in grey print, and where colours repeat.
    for community in range(min(solution.n_communities, NUMBERED_COMMUNITIES)):
        x, y = np.median(positions[: len(solution.labels)][solution.labels == community], axis=0)
        box = {
            "boxstyle": "round,pad=0.2",
            "fc": "white",
            "ec": colouring.of_communities[community],
            "alpha": 0.85,
        }
        axes.text(x, y, str(community), size=6, color=INK, ha="center", va="center", bbox=box, zorder=4)
    axes.set_aspect("equal")
    axes.margins(0.04)
    axes.set_axis_off()
    return size
