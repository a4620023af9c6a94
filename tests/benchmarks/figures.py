"""What the reruns of the two papers share: small figures for the docs, and the agreement table."""

import io

import pandas as pd
from matplotlib.figure import Figure
from PIL import Image

from paretoscope.drawing.colours import PALETTE


def save(figure, path):
    """With a palette, a plot takes a third of the bytes."""
    drawn = io.BytesIO()
    figure.savefig(drawn, dpi=110)
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.open(drawn).convert("RGB").quantize(256, dither=Image.Dither.NONE).save(path, optimize=True)


def plain(axes):
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#e6e8ec", linewidth=0.6)
    axes.set_axisbelow(True)
    axes.tick_params(labelsize=8)


def print_agreement(comparison):
    duels = comparison.duels
    winners = duels["dominance"].isin(["actor", "competitor"])
    dominance = duels["dominance"].mask(winners, "complete")
    # Where the line crosses, the test is read against the side with the larger share.
    ahead = duels["dominance"].where(
        winners, (duels["share"] >= 0.5).map({True: "actor", False: "competitor"})
    )
    test = pd.Series("for the other side", duels.index).mask(duels["wilcoxon"] == ahead, "for the same side")
    test = test.mask(duels["wilcoxon"] == "neither", "not significant")
    print(f"\n{comparison.label}: agreement in {duels['agree'].sum()} of {len(duels)}")
    print(pd.crosstab(dominance, test.rename("Wilcoxon")).to_string())


def draw_one_to_many(comparison, path):
    """The first of the ranking against each other one, with every problem shifted into one plot."""
    actor, *rivals = comparison.ranking
    figure = Figure((3.1 * len(rivals), 3.3), layout="constrained")
    colours = {"actor": PALETTE[0], "competitor": PALETTE[1], "partial": "#8590a2", "tie": "#8590a2"}
    better, worse = ((0.97, 0.03), (0.03, 0.93))[:: 1 if comparison.higher_is_better else -1]
    for axes, rival in zip(figure.subplots(1, len(rivals), sharey=True), rivals, strict=True):
        plain(axes)
        axes.axline((0, 0), slope=1, color="black", linewidth=0.8, linestyle="--")
        for duel in comparison.one_to_many(actor, competitor=rival):
            found = duel.dominance.shifted()
            axes.plot(found.line.x, found.line.y, color=colours[duel.dominance.outcome], linewidth=1)
            axes.plot(found.x, found.y, ".", color=colours[duel.dominance.outcome], markersize=2)
        for name, (x, y), colour in ((actor, better, "actor"), (rival, worse, "competitor")):
            place = {"ha": "right" if x > 0.5 else "left", "transform": axes.transAxes}
            axes.text(x, y, f"{name} better", color=colours[colour], weight="bold", size=9, **place)
        axes.set(xlim=(-0.1, 1.1), ylim=(-0.1, 1.15), xlabel=f"{actor}, shifted", ylabel=f"{rival}, shifted")
    save(figure, path)
