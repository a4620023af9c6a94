"""A few lines and a still picture, which need no script and so stay in a saved notebook."""

import base64
import io
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from importlib.resources import files

import jinja2
import numpy as np

from paretoscope.comparison.ranking import Comparison
from paretoscope.display.plots import positions_of
from paretoscope.drawing.algorithms import quantile_plot
from paretoscope.drawing.colours import PALETTE, colour_communities
from paretoscope.drawing.elements import PIXELS_PER_INCH, Plot, holoviews_lock, overlay
from paretoscope.drawing.frame import Frame, xy
from paretoscope.drawing.front import front_plot
from paretoscope.drawing.network import NodeColours, degrees_of, network_plot
from paretoscope.drawing.paper import paper_figure
from paretoscope.drawing.styles import ACCENT
from paretoscope.network.network import Network
from paretoscope.presenting import summary
from paretoscope.result import Result
from paretoscope.text import counted, listed, percent, shortened
from paretoscope.writing.exports import PLOTS
from paretoscope.writing.view import view_of

MOST_DRAWN_NODES, MOST_DRAWN_EDGES = 2_000, 20_000
"""Beyond these a layout would keep the cell waiting, and a small drawing would show little."""
MOST_RANKED = 8
_LONGEST_TEXT = 300
_SHARPNESS = 1.5


@summary.register
def network_summary(network: Network) -> str:
    facts = [line for line in network.report.lines() if line[0] in ("Weights", "Not used", "Note")]
    if network.n_components > 1 or network.n_linked < network.n_nodes:
        facts += [line for line in network.report.lines() if line[0] in ("Nodes", "Components")]
    if attributes := list(network.attributes):
        facts.append(("Attributes", listed(attributes)))
    pictures = (
        {"The network": _plain_drawing(network)} if _is_small(network) else {"Degrees": _degrees(network)}
    )
    return _card(network.name, _size(network), facts, pictures)


@summary.register
def result_summary(result: Result) -> str:
    network, view = result.network, view_of(result)
    sizes = np.bincount(view.selected.labels)
    levels = (f"{level.n_communities:,} ({level.stability:.2f})" for level in result.levels)
    facts = [
        ("Network", _size(network)),
        ("Community sizes", listed([f"{size:,}" for size in sizes])),
        ("Levels (stability)", ", ".join(levels).replace(" (nan)", "")),
        ("Mean confidence", percent(float(view.confidence.mean()))),
        ("Front", f"{counted(len(result.front), 'point')}, from seed {result.settings.seed}"),
    ]
    pictures = {}
    if _is_small(network):
        pictures["The communities"] = PLOTS["network"](replace(view, given_positions=positions_of(network)))
    pictures["The Pareto front"] = front_plot(result)
    return _card(network.name, str(result.verdict), facts, pictures)


@summary.register
def comparison_summary(comparison: Comparison) -> str:
    ranked = comparison.table[:MOST_RANKED]
    facts = [
        (f"{place}. {name}", f"{percent(score)} of the quantiles")
        for name, place, score in zip(ranked.index, ranked["place"], ranked["score"], strict=True)
    ]
    if more := len(comparison.table) - len(ranked):
        facts.append(("…", f"{more:,} more in .table"))
    facts += [("Note", note) for note in comparison.notes]
    duels = comparison.one_to_many(comparison.ranking[0])
    duels = [duel for duel in duels if duel.competitor == duels[0].competitor]
    colours = dict(zip((duels[0].actor, duels[0].competitor), PALETTE, strict=False))
    quantity = comparison.runs.measure if comparison.aspect == "quality" else str(comparison.runs.effort)
    pictures = {"The first against its closest rival": quantile_plot(duels, colours, quantity)}
    return _card("Comparison", comparison.explanation, facts, pictures)


def _size(network: Network) -> str:
    return f"{counted(network.n_nodes, 'node')}, {counted(network.n_edges, 'edge')}"


def _is_small(network: Network) -> bool:
    return network.n_nodes <= MOST_DRAWN_NODES and network.n_edges <= MOST_DRAWN_EDGES


def _plain_drawing(network: Network) -> Plot:
    """Coloured by the known groups, if there are any."""
    if (name := next(iter(network.known_groups), None)) is None:
        rgba, title = np.full(network.n_nodes, int(ACCENT[1:] + "ff", 16), np.uint32), ""
    else:
        rgba = colour_communities(network.known_groups[name]).rgba(network.n_nodes)
        title = f"Coloured by {shortened(name, 40)}"
    return network_plot(network, positions_of(network), NodeColours(rgba), title=title)


def _degrees(network: Network) -> Plot:
    points = np.log10(np.column_stack(np.unique(degrees_of(network)[: network.n_linked], return_counts=True)))
    return overlay({"samples": xy(points)}, Frame.around(points, ("Degree (log10)", "Nodes (log10)"), 0.05))


def _card(title: str, lead: str, facts: Sequence[tuple[str, str]], pictures: Mapping[str, Plot]) -> str:
    return _template().render(
        title=title,
        lead=lead,
        facts=[[shortened(text, _LONGEST_TEXT) for text in fact] for fact in facts],
        pictures={name: _png(plot) for name, plot in pictures.items()},
    )


def _png(plot: Plot) -> str:
    stream = io.BytesIO()
    with holoviews_lock:
        paper_figure(plot).savefig(
            stream, format="png", dpi=_SHARPNESS * PIXELS_PER_INCH, bbox_inches="tight"
        )
    return base64.b64encode(stream.getvalue()).decode()


@cache
def _template() -> jinja2.Template:
    return jinja2.Template(files(__package__).joinpath("summary.html").read_text("utf-8"), autoescape=True)
