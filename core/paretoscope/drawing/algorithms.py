"""The comparison of algorithms: Q-Q plots of duels, and accuracy against mixing."""

from collections.abc import Hashable, Mapping, Sequence

import numpy as np
import pandas as pd

from paretoscope.comparison.dominance import Dominance
from paretoscope.comparison.duel import Duel
from paretoscope.drawing.elements import Plot, overlay
from paretoscope.drawing.frame import USUAL_SIZE, Frame, Size, polylines, xy
from paretoscope.drawing.styles import MUTED, blend, ink
from paretoscope.text import shortened

MOST_POINTS = 20_000
MOST_LINES = 500
MOST_IN_LEGEND = 14
_LONGEST_NAME, _LONGEST_IN_LEGEND = 44, 24


def quantile_plot(
    duels: Sequence[Duel],
    colours: Mapping[Hashable, str],
    quantity: str,
    size: Size = USUAL_SIZE,
    dark: bool = False,
) -> Plot:
    """One actor's Q-Q plots with their lines. Several are shifted, each to fill the unit square."""
    duels = duels[:: -(-len(duels) // MOST_LINES)]
    actor, rivals = duels[0].actor, list(dict.fromkeys(duel.competitor for duel in duels))
    shifted = len(duels) > 1
    shown = [duel.dominance.shifted() if shifted else duel.dominance for duel in duels]
    ends = np.concatenate(
        [(*each.x[[0, -1]], *each.y[[0, -1]], *each.line.x, *each.line.y) for each in shown]
    )
    margin = 0.2 * np.ptp(ends) or 0.05 * abs(ends[0]) or 0.05
    low, high = ends.min() - margin, ends.max() + margin
    rival = str(rivals[0]) if len(rivals) == 1 else "Competitor"
    # Below y = x the actor's value is the larger one.
    sides = [(str(actor), colours[actor]), (rival, colours[rivals[0]] if len(rivals) == 1 else MUTED)]
    below, above = sides if duels[0].dominance.higher_is_better else sides[::-1]

    def hue(duel: Duel) -> str:
        winner = {"actor": actor, "competitor": duel.competitor}.get(duel.dominance.outcome)
        if len(rivals) > 1:
            return colours[duel.competitor]
        return colours[winner] if shifted and winner is not None else MUTED

    points = pd.concat(
        _points(duel, each, MOST_POINTS // len(duels), colours, None if len(duels) == 1 else hue(duel))
        for duel, each in zip(duels, shown, strict=True)
    )
    unit = f"{quantity}, shifted" if shifted else quantity
    across, up = (f"{shortened(name, _LONGEST_NAME)}: {unit}" for name in (actor, rival))
    frame = Frame(np.full(2, low), np.full(2, high), size, (across, up))
    corners = np.array([(high, low), (low, high)])
    crossings = [each.line.crossing for each in shown if each.outcome == "partial" and len(duels) == 1]
    layers = {
        "regions": polylines(
            [np.array([frame.start, frame.end, each]) for each in corners], colour=[below[1], above[1]]
        ),
        "diagonal": xy(np.array([frame.start, frame.end])),
        "trends": polylines(
            [np.column_stack([each.line.x, each.line.y]) for each in shown],
            colour=[hue(duel) for duel in duels],
            width=[2 if len(duels) < 10 else 1.2] * len(duels),
        ),
        "crossings": xy(np.array([(at, at) for at in crossings if at is not None])),
        "quantiles": dict(points),
        "captions": xy(
            corners + np.array([(-10, 17), (10, -17)]) / frame.scale,
            text=[f"{shortened(name, _LONGEST_NAME)} is better" for name, _ in (below, above)],
            colour=[blend(colour, ink(dark), 1 / 3) for _, colour in (below, above)],
            align=["right", "left"],
        ),
    }
    return overlay(layers, frame, key=_key(rivals if len(rivals) > 1 else [], colours))


def mixing_plot(
    curves: pd.DataFrame, colours: Mapping[Hashable, str], quantity: str, size: Size = USUAL_SIZE
) -> Plot:
    """Each algorithm's mean against the mixing, in a band from its lowest run to its highest."""
    groups = dict(list(curves.groupby("algorithm", sort=False)))
    hues = [colours[name] for name in groups]
    means, lows, highs = (
        [each[["mixing", column]].to_numpy() for each in groups.values()]
        for column in ("mean", "lowest", "highest")
    )
    bands = [np.vstack([low, high[::-1]]) for low, high in zip(lows, highs, strict=True)]
    layers = {
        "regions": polylines(bands, colour=hues),
        "trends": polylines(means, colour=hues, width=[2] * len(hues)),
        "mixing curves": xy(
            curves[["mixing", "mean"]].to_numpy(),
            colour=curves["algorithm"].map(colours),
            algorithm=curves["algorithm"],
        ),
    }
    axes = "Mixing: the share of edges that leave a community", quantity
    frame = Frame.around(np.vstack(bands), axes, 0.05, size)
    return overlay(layers, frame, legend="right", key=_key(list(groups), colours))


def _key(names: Sequence[Hashable], colours: Mapping[Hashable, str]) -> list[tuple[str, str]]:
    return [(shortened(name, _LONGEST_IN_LEGEND), colours[name]) for name in names[:MOST_IN_LEGEND]]


def _points(
    duel: Duel, shown: Dominance, most: int, colours: Mapping[Hashable, str], colour: str | None
) -> pd.DataFrame:
    """Equal points become one, with an area that grows with the quantiles that it stands for."""
    found = duel.dominance
    firsts = np.flatnonzero((np.diff(found.x, prepend=np.nan) != 0) | (np.diff(found.y, prepend=np.nan) != 0))
    firsts = firsts[:: -(-len(firsts) // most)]
    weights, sides = np.add.reduceat(found.weights, firsts), found.sides[firsts]
    return pd.DataFrame(
        {
            "x": shown.x[firsts],
            "y": shown.y[firsts],
            "colour": colour or np.array([MUTED, colours[duel.actor], colours[duel.competitor]])[sides],
            "size": (6 + 16 * np.sqrt(weights)) * (0.6 if colour else 1),
            "against": str(duel.competitor),
            "on": str(duel.problem),
            "values": [
                f"{x:.5g} against {y:.5g}" for x, y in zip(found.x[firsts], found.y[firsts], strict=True)
            ],
            "better": np.array(["Tied", str(duel.actor), str(duel.competitor)], object)[sides],
            "weight": [f"{100 * weight:.3g}% of the quantiles" for weight in weights],
        }
    )
