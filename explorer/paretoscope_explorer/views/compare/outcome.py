"""The right side of the tab: the ranking, the dominance matrix and the plots."""

from collections import Counter
from functools import partial

import panel as pn
from markupsafe import Markup

from paretoscope.text import listed, percent
from paretoscope_explorer.components.html import Html, macros
from paretoscope_explorer.components.transfers import Downloads
from paretoscope_explorer.runtime.jobs import LARGE, once
from paretoscope_explorer.views.compare.contest import Contest
from paretoscope_explorer.views.compare.findings import Findings
from paretoscope_explorer.views.compare.setup import answering

MOST_IN_MATRIX = 20
_ALL = "all"


def outcome(contest: Contest) -> dict[str, object]:
    """The parts, by their slots in the tab's template."""
    shown: Findings | None = None
    downloads = Downloads()

    def act(name: str, value: str) -> None:
        if shown is None:
            return
        algorithms = shown.quality.runs.algorithms
        if name == "measure":
            contest.ask(measure=list(shown.question.measures())[int(value)], higher_is_better=None)
        elif name == "aspect":
            contest.look(convergence=value == "convergence")
        elif name == "problem":
            contest.look(problem=None if value == _ALL else list(shown.quality.runs.samples)[int(value)])
        elif name == "duel":
            actor, *rivals = (algorithms[int(place)] for place in value.split(":"))
            contest.look(actor=actor, competitor=rivals[0] if rivals else None)
        elif name == "download":
            send = partial(downloads.send, "comparison.xlsx")
            contest.state.jobs.start("compare-download", once(shown.workbook), send, lane=LARGE)
        elif name == "sweep":
            contest.change_plan(sweep=True)
            contest.start()

    texts = {
        name: Html("", answering(contest, act))
        for name in ("choices", "ranking", "matrix", "plot_bar", "verdict", "sweep", "empty")
    }
    plots = {name: pn.pane.Bokeh(sizing_mode="stretch_both", margin=0) for name in ("quantiles", "mixing")}

    def redraw() -> None:
        nonlocal shown
        if contest.findings is None:
            filled = _empty(contest)
        elif contest.findings is not shown:
            filled = _filled(contest.findings)
        else:
            return
        shown = contest.findings
        for name, view in texts.items():
            view.show(filled.get(name, ""))
        for name, pane in plots.items():
            # The browser keeps a replaced figure for a while, and names must be unique there.
            for model in [] if pane.object is None else pane.object.references():
                model.name = None
            pane.object = getattr(shown, name, None)
        frame.show(
            macros("compare").results(
                shown is not None, shown is not None and shown.mixing is not None, contest.uploading
            )
        )

    # A pane gets a new model with each figure, and a slot needs one that lasts.
    places = {name: pn.Column(pane, sizing_mode="stretch_both", margin=0) for name, pane in plots.items()}
    frame = Html(macros("compare").results(False, False, False), **texts, **places)
    contest.on_change(redraw)
    return {"results": frame, "downloads": downloads}


def _empty(contest: Contest) -> dict[str, Markup]:
    return {"empty": macros("compare").empty(contest.uploading, contest.busy)}


def _filled(findings: Findings) -> dict[str, Markup]:
    pieces, comparison, focus = macros("compare"), findings.comparison, findings.focus
    measures = findings.question.measures()
    chosen = list(measures).index(findings.question.chosen_measure())
    places = {name: place for place, name in enumerate(findings.quality.runs.algorithms)}
    numbers = {problem: number for number, problem in enumerate(comparison.runs.samples)}
    shared = dict.fromkeys(
        duel.problem for duel in comparison.one_to_many(focus.actor, competitor=focus.competitor)
    )
    problems = {_ALL: f"All {len(shared):,}, shifted"} | {numbers[problem]: problem for problem in shared}
    return {
        "choices": pieces.choices(findings.quality, focus, dict(enumerate(measures.values())), chosen),
        "ranking": pieces.ranking(findings, comparison.table.to_dict("index"), places, percent),
        "matrix": pieces.matrix(findings, _matrix_rows(findings), places, percent),
        "plot_bar": pieces.plot_bar(focus, problems, numbers.get(focus.problem, _ALL)),
        "verdict": pieces.verdict(*_verdict(findings)),
        "sweep": pieces.sweep(findings.mixing is not None),
    }


def _matrix_rows(findings: Findings) -> dict[object, dict[object, tuple[float, bool] | None]]:
    """For each pair, the row's share and whether Wilcoxon's test bears it out on most problems."""
    comparison = findings.comparison
    names = comparison.ranking[:MOST_IN_MATRIX]
    shares = comparison.matrix.to_dict("index")

    def cell(name: object, rival: object) -> tuple[float, bool] | None:
        if not (duels := comparison.one_to_many(name, competitor=rival)):
            return None
        ahead = "actor" if shares[name][rival] > 0.5 else "competitor"
        return shares[name][rival], 2 * sum(duel.wilcoxon.outcome == ahead for duel in duels) > len(duels)

    return {name: {rival: cell(name, rival) for rival in names} for name in names}


def _verdict(findings: Findings) -> tuple[str, str]:
    """What dominance says of the duels in the plot, and what Wilcoxon's test says."""
    duels = findings.duels
    if len(duels) == 1:
        return duels[0].dominance_sentence, duels[0].test_sentence
    found = Counter(duel.dominance.outcome for duel in duels)
    tested = Counter(duel.wilcoxon.outcome for duel in duels)
    words = {
        "actor": "dominates in",
        "competitor": "is dominated in",
        "partial": "has partial dominance in",
        "tie": "is tied in",
    }
    counts = listed([f"{word} {found[key]:,}" for key, word in words.items() if found[key]])  # type: ignore[index]
    return (
        f"Of {len(duels):,} duels, {duels[0].actor} {counts}.",
        f"Wilcoxon's test finds it better in {tested['actor']:,} and worse in {tested['competitor']:,}. "
        "Each duel is shifted and scaled to run from 0 to 1.",
    )
