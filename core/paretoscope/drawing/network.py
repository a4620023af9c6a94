"""The network, with its nodes coloured and its communities numbered."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from paretoscope.arrays import Floats, Integers
from paretoscope.drawing.colours import SAFE_COLOURS, UNSUPPORTED_KEY, Colouring, differing_nodes
from paretoscope.drawing.elements import Plot, overlay, side_by_side
from paretoscope.drawing.frame import Columns, Frame, Layers, from_rows, segments, xy
from paretoscope.drawing.styles import ALPHA, STYLES, ink_on
from paretoscope.network.network import Network
from paretoscope.text import counted

MOST_EDGES = 150_000
"""More edges than this in view make an even haze, so a sample of them looks the same."""
RINGED_NODES, FEW_RINGS = 300, 40
MODE_MARKERS = np.array(["circle", "square"], object)
"""For the first and the second kind of node."""
FAINT = 0.16
MOST_NUMBERS = 40
LONGEST_CAPTION = 24
_FINER = 0.85
"""Paper resolves smaller nodes than a screen does."""


@dataclass(frozen=True, eq=False)
class NodeColours:
    """A 0xRRGGBBAA for each node, and the communities to number, if that is what the colours show."""

    rgba: NDArray[np.uint32]
    colouring: Colouring | None = None
    captions: Sequence[str] | None = None
    """For each community, a name in place of its number."""
    ringed: Integers = field(default_factory=lambda: np.empty(0, np.int64))

    def faded(self, opacity: Floats) -> "NodeColours":
        """`opacity` may omit the isolated nodes."""
        rgba = self.rgba.copy()
        rgba[: len(opacity)] = rgba[: len(opacity)] & 0xFFFFFF00 | (255 * opacity).astype(np.uint32)
        return replace(self, rgba=rgba)


def network_plot(
    network: Network,
    positions: Floats,
    colours: Colouring | NodeColours,
    frame: Frame | None = None,
    title: str = "",
) -> Plot:
    """The part of the network that is in the frame, by default all."""
    if isinstance(colours, Colouring):
        colours = NodeColours(colours.rgba(network.n_nodes), colours)
    frame = frame or _whole(positions, 576)
    sizes, in_view = node_sizes(network, positions, frame), frame.holds(positions)
    nodes, shown = np.flatnonzero(in_view), edges_in_view(in_view, network.sources, network.targets)
    rgba, ringed = colours.rgba[nodes], colours.ringed
    hexes = [f"#{colour:06x}" for colour in (rgba >> 8).tolist()]
    dots = replace(
        STYLES["nodes"], alpha=ALPHA, outline=STYLES["nodes"].outline if np.median(sizes) > 4 else None
    )
    looks = xy(positions[nodes], size=_FINER * sizes[nodes], colour=np.array(hexes), alpha=(rgba & 255) / 255)
    modes = network.second_mode[nodes]
    layers: Layers = {
        replace(STYLES["edges"], width=0.7): edge_lines(network, positions, shown),
        **{
            replace(dots, marker=marker): {name: values[modes == mode] for name, values in looks.items()}
            for mode, marker in enumerate(MODE_MARKERS)
        },
        "rings": rings(positions[ringed], sizes[ringed]),
        replace(STYLES["numbers"], size=9): numbers(colours, positions, nodes, sizes, frame),
    }
    return overlay(layers, frame, with_key(title, colours.colouring))


def with_key(title: str, colouring: Colouring | None) -> str:
    """A title that explains greyed communities, if there are any."""
    greyed = colouring is not None and colouring.greyed is not None
    return "\n".join(filter(None, [title, UNSUPPORTED_KEY if greyed else ""]))


def comparison_plot(network: Network, positions: Floats, pair: Sequence[tuple[str, Colouring]]) -> Plot:
    """Two partitions under their titles, with the nodes on which they differ brought out."""
    differ = differing_nodes(pair[0][1].labels, pair[1][1].labels)
    left, right = (NodeColours(colouring.rgba(network.n_nodes), colouring) for _, colouring in pair)
    if is_ringed(network, int(differ.sum())):
        left, right = (replace(each, ringed=np.flatnonzero(differ)) for each in (left, right))
        how = "Rings mark where the two differ"
    else:
        right = right.faded(np.where(differ, 1, FAINT))
        how = "On the right, only what differs is in full colour"
    frame = _whole(positions, 432)
    plots = [
        network_plot(network, positions, colours, frame, title)
        for colours, (title, _) in zip((left, right), pair, strict=True)
    ]
    return side_by_side(plots, f"{how}: {counted(int(differ.sum()), 'node')}")


def is_ringed(network: Network, n_marked: int) -> bool:
    """On a larger network, more than a few rings would bury the colours, so the other nodes fade instead."""
    return network.n_nodes <= RINGED_NODES or n_marked <= FEW_RINGS


def node_sizes(network: Network, positions: Floats, frame: Frame) -> Floats:
    """Diameters in pixels, which grow with the degree and with the zoom."""
    degrees = degrees_of(network)
    # The layout keeps nodes about this far apart.
    spacing = 0.46 * frame.scale[0] * max(np.ptp(positions, axis=0).max(), 1) / np.sqrt(network.n_nodes)
    return np.clip(spacing, 1, 13) * np.clip((degrees / degrees.mean()) ** 0.25, 0.7, 1.6)


def degrees_of(network: Network) -> Integers:
    return np.bincount(np.concatenate([network.sources, network.targets]), minlength=network.n_nodes)


def edges_in_view(
    in_view: np.ndarray, sources: np.ndarray, targets: np.ndarray, most: int = MOST_EDGES
) -> Integers:
    """Those with an end in view, since any that merely pass by would hide them; beyond `most`, a sample."""
    shown = np.flatnonzero(in_view[sources] | in_view[targets])
    return shown[:: max(-(-len(shown) // most), 1)]


def edge_lines(network: Network, positions: Floats, edges: Integers) -> Columns:
    """The more there are and the lighter they weigh, the fainter."""
    count = max(len(edges), 1)
    alphas = np.full(len(edges), np.clip(min(2.6 / count**0.33, 12 / count**0.5), 0.04, 0.7))
    if network.weights is not None:
        alphas = np.clip(alphas * np.sqrt(network.weights[edges] / network.weights.mean()), alphas / 2.5, 0.9)
    return segments(positions[network.sources[edges]], positions[network.targets[edges]], alpha=alphas)


def rings(points: Floats, sizes: Floats) -> Columns:
    return xy(points, size=np.maximum(sizes, 3) + 1.5)


def numbers(
    colours: NodeColours,
    positions: Floats,
    nodes: Integers,
    sizes: Floats,
    frame: Frame,
    crowd: float = np.inf,
) -> Columns:
    """Labels for the largest communities among these nodes, unless there are more than a `crowd` of them.

    Each is on a central node and clear of the rest. They tell communities apart without their colours.
    """
    names = "x", "y", "text", "colour", "ink"
    if (colouring := colours.colouring) is None:
        return from_rows(names, [])
    nodes = nodes[nodes < len(colouring.labels)]
    nodes = nodes[colouring.labels[nodes] >= 0]
    if (greyed := colouring.greyed) is not None and SAFE_COLOURS < greyed.sum() < len(greyed):
        nodes = nodes[~greyed[colouring.labels[nodes]]]  # So many would bury the supported ones.
    present, labels, counts = np.unique(colouring.labels[nodes], return_inverse=True, return_counts=True)
    if not 0 < len(present) <= crowd:
        return from_rows(names, [])
    points, scale = positions[nodes], frame.scale[0]
    middles = np.column_stack([np.bincount(labels, each) / counts for each in points.T])
    remoteness = np.hypot(*(points - middles[labels]).T) * scale - 6 * sizes[nodes]
    bearers = nodes[np.lexsort((remoteness, labels))[np.cumsum(counts) - counts]]
    hexes, rows = colouring.of_communities, []
    taken: list[tuple[float, float, float]] = []
    if len(present) > SAFE_COLOURS:  # Then lone nodes would crowd out the rest.
        counts = np.where(counts > 1, counts, 0)
    most = SAFE_COLOURS if greyed is not None and greyed.all() else MOST_NUMBERS
    for place in np.argsort(-counts, kind="stable")[: min(most, np.count_nonzero(counts))]:
        label, (x, y) = int(present[place]), positions[bearers[place]].tolist()
        text = colours.captions[label][:LONGEST_CAPTION] if colours.captions else colouring.number(label)
        half = (3.2 * len(text) + 4) / scale
        if all(abs(x - a) > half + h or abs(y - b) > 15 / scale for a, b, h in taken):
            taken.append((x, y, half))
            rows.append((x, y, text, hexes[label], ink_on(hexes[label])))
    return from_rows(names, rows)


def _whole(positions: Floats, width: int) -> Frame:
    across, up = np.ptp(positions, axis=0)
    return Frame.at_equal_aspect(positions, (width, round(width * np.clip(up / max(across, 1e-9), 0.4, 1.3))))
