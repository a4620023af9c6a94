"""From runs and the viewer's choices to all that the tab shows. It is made in the background."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import cycle

from bokeh.models import Plot

from paretoscope.comparison import compare
from paretoscope.comparison.duel import Duel
from paretoscope.comparison.files import RunsFile
from paretoscope.comparison.ranking import Comparison
from paretoscope.drawing.algorithms import mixing_plot, quantile_plot
from paretoscope.drawing.colours import PALETTE
from paretoscope.studies.results import ACCURACIES, MEASURES, Results, accuracy_by_mixing, check_measure
from paretoscope.writing.tables import xlsx_bytes
from paretoscope_explorer.plots.statistics import on_page


@dataclass(frozen=True)
class Question:
    """What to rank. None leaves the choice to the runs."""

    runs: Results | RunsFile
    measure: str | None = None
    """A key of `MEASURES`, or a column of the file."""
    higher_is_better: bool | None = None

    def measures(self) -> dict[str, str]:
        """The choices for `measure`, with their names."""
        if isinstance(self.runs, RunsFile):
            return {column: column for column in [*self.runs.value_columns, self.runs.likeliest_value()]}
        scored = any(problem.groups for problem in self.runs.problems)
        return {
            key: name[0].upper() + name[1:]
            for key, name in MEASURES.items()
            if scored or key not in ACCURACIES
        }

    def chosen_measure(self) -> str:
        if self.measure in self.measures():
            return self.measure
        if isinstance(self.runs, Results):
            return check_measure(None, self.runs.problems)
        return self.runs.likeliest_value()

    def answer(self) -> Comparison:
        if isinstance(self.runs, RunsFile):
            return compare(self.runs, self.higher_is_better, value=self.chosen_measure())
        return self.runs.compare(self.chosen_measure())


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
    def caveat(self) -> str:
        if isinstance(self.question.runs, Results) and self.question.chosen_measure() == "modularity":
            return "Modularity is not accuracy: it favours the algorithms that maximise it."
        return ""

    def workbook(self) -> bytes:
        """The rankings and duels, and a study's runs. Uploading it gives the same comparison again."""
        sheets = {f"Ranking by {each.aspect}": each.table.reset_index() for each in self.quality.aspects}
        sheets["Duels"] = self.quality.all_duels()
        if isinstance(results := self.question.runs, Results):
            sheets |= {"Traces": results.traces, "Runs": results.runs, "Failures": results.failures}
        return xlsx_bytes(sheets)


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
        measure = question.chosen_measure()
        measure = measure if measure in ACCURACIES else "ami"
        curves = partial(mixing_plot, accuracy_by_mixing(runs.runs, measure), colours, MEASURES[measure])
        mixing = on_page("Accuracy against mixing", curves(), dark, lambda frame: curves(frame.size))
    quantity = f"{comparison.runs.effort} needed" if focus.convergence else comparison.runs.measure
    draw = partial(quantile_plot, duels, colours, quantity)
    quantiles = on_page("Quantile-quantile plot", draw(dark=dark), dark, lambda frame: draw(frame.size))
    agreement = comparison.agreement_sentence
    return Findings(question, quality, comparison, focus, duels, colours, agreement, quantiles, mixing)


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
