"""From runs and the viewer's choices to all that the tab shows. It is made in the background."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import cycle

from bokeh.models import Plot

from paretoscope.comparison import assign_columns, compare
from paretoscope.comparison.doubts import value_columns
from paretoscope.comparison.duel import Duel
from paretoscope.comparison.files import RunsFile
from paretoscope.comparison.measures import stated
from paretoscope.comparison.ranking import Comparison
from paretoscope.drawing.algorithms import mixing_plot, quantile_plot
from paretoscope.drawing.colours import PALETTE
from paretoscope.errors import Options
from paretoscope.studies.results import ACCURACIES, MEASURES, Results, accuracy_by_mixing
from paretoscope.writing.rankings import comparison_bytes
from paretoscope_explorer.plots.statistics import on_page


@dataclass(frozen=True)
class Question:
    """What to rank."""

    runs: Results | RunsFile
    options: Options = field(default_factory=dict)
    """Those of `compare`. A study takes only `value`, which is a key of `MEASURES`."""

    def measures(self) -> dict[Hashable, str]:
        """The choices for `value`, with their names."""
        if isinstance(self.runs, RunsFile):
            table = self.runs.sheet(self.options.get("sheet")).text
            return {each: stated(each)[0] for each in value_columns(*assign_columns(table, self.options))}
        scored = any(problem.groups for problem in self.runs.problems)
        return {
            key: name[0].upper() + name[1:]
            for key, name in MEASURES.items()
            if scored or key not in ACCURACIES
        }

    def answer(self) -> Comparison:
        if isinstance(self.runs, RunsFile):
            return compare(self.runs, **self.options)
        wanted = self.options.get("value")
        return self.runs.compare(wanted if wanted in self.measures() else None)


@dataclass(frozen=True)
class Focus:
    """What to plot. Names that the runs do not have are ignored."""

    convergence: bool = False
    actor: Hashable = None
    competitor: Hashable = None
    """None, beside an actor, for all of them."""
    problem: Hashable = None


@dataclass(frozen=True, eq=False)
class Findings:
    question: Question
    measures: Mapping[Hashable, str]
    quality: Comparison
    comparison: Comparison
    """The aspect in focus."""
    focus: Focus
    """With every choice made."""
    duels: list[Duel]
    colours: Mapping[Hashable, str]
    agreement: str
    quantiles: Plot
    mixing: Plot | None

    @property
    def measure(self) -> Hashable:
        return self.quality.columns.roles["value"][0]

    @property
    def caveat(self) -> str:
        if isinstance(self.question.runs, Results) and self.measure == "modularity":
            return "Modularity is not accuracy: it favours the algorithms that maximise it."
        return ""

    def workbook(self) -> bytes:
        """The rankings and duels, and the runs. Uploading it gives the same comparison again."""
        if isinstance(results := self.question.runs, Results):
            tables = {"Traces": results.traces, "Runs": results.runs, "Failures": results.failures}
            return comparison_bytes(self.quality, tables)
        return comparison_bytes(self.quality)


def find(question: Question, focus: Focus, known: Findings | None, roster: list[str], dark: bool) -> Findings:
    """`known` spares ranking the same runs again. The `roster` keeps colours steady from study to study."""
    quality = known.quality if known is not None and known.question == question else question.answer()
    comparison = quality.aspects[-1 if focus.convergence else 0]
    focus = _settle(focus, comparison)
    duels = comparison.one_to_many(focus.actor, focus.problem, competitor=focus.competitor)
    runs = question.runs
    names = roster + quality.runs.algorithms if isinstance(runs, Results) else quality.runs.algorithms
    colours = dict(zip(dict.fromkeys(names), cycle(PALETTE)))
    mixing = None
    if isinstance(runs, Results) and runs.runs["mixing"].notna().any():
        measure = str(quality.columns.roles["value"][0])
        measure = measure if measure in ACCURACIES else "ami"
        curves = partial(mixing_plot, accuracy_by_mixing(runs.runs, measure), colours, MEASURES[measure])
        mixing = on_page("Accuracy against mixing", curves(), dark, lambda frame: curves(frame.size))
    quantity = f"{comparison.runs.effort} needed" if focus.convergence else comparison.runs.measure
    draw = partial(quantile_plot, duels, colours, quantity)
    quantiles = on_page("Quantile-quantile plot", draw(dark=dark), dark, lambda frame: draw(frame.size))
    agreement = comparison.agreement_sentence
    return Findings(
        question,
        question.measures(),
        quality,
        comparison,
        focus,
        duels,
        colours,
        agreement,
        quantiles,
        mixing,
    )


def _settle(focus: Focus, comparison: Comparison) -> Focus:
    actor, competitor = focus.actor, focus.competitor
    duels = comparison.one_to_many(actor) if actor in comparison.ranking else []
    duels = [duel for duel in duels if competitor in (None, duel.competitor)]
    if not duels:
        # The leader against its nearest rival that leaves something to see.
        duels = comparison.one_to_many(actor := comparison.ranking[0])
        competitor = next((duel for duel in duels if duel.dominance.outcome != "tie"), duels[0]).competitor
    problems = {duel.problem for duel in duels if competitor in (None, duel.competitor)}
    problem = focus.problem if focus.problem in problems else None
    return Focus(comparison.aspect == "convergence", actor, competitor, problem)
