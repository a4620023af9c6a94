"""One-to-one, one-to-many and many-to-many comparison of the algorithms in a table of runs."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd

from paretoscope.arrays import Floats
from paretoscope.comparison.columns import Columns
from paretoscope.comparison.convergence import efforts
from paretoscope.comparison.dominance import dominance
from paretoscope.comparison.duel import Duel, Name
from paretoscope.comparison.measures import direction
from paretoscope.comparison.runs import Runs
from paretoscope.comparison.significance import ALPHA, Wilcoxon, holm, least_p, wilcoxon
from paretoscope.errors import InputError
from paretoscope.presenting import Summarised
from paretoscope.text import counted, listed, percent


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Summarised):
    """Algorithms compared by the quality of their results, or by how soon they converge."""

    runs: Runs
    aspect: str = "quality"
    _tests: dict[Name, dict[tuple[Name, Name], Wilcoxon]] = field(default_factory=dict, init=False)

    def __repr__(self) -> str:
        return self.explanation

    @property
    def higher_is_better(self) -> bool:
        """Of the values compared. For convergence they are efforts, and less is better."""
        return self.runs.higher_is_better and self.aspect == "quality"

    @property
    def problems(self) -> list[Name]:
        """Those on which at least two algorithms ran."""
        return [problem for problem, samples in self.runs.samples.items() if len(samples) > 1]

    @cached_property
    def convergence(self) -> "Comparison":
        """The same comparison, on the effort needed to reach common quality levels."""
        if not self.runs.has_steps:
            raise InputError("Convergence needs a 'step' column, with a row for each step of a run.")
        return Comparison(self.runs, "convergence")

    @property
    def aspects(self) -> list["Comparison"]:
        """This comparison, and that of convergence where the table has steps."""
        return [self, self.convergence] if self.runs.has_steps and self.aspect == "quality" else [self]

    @property
    def label(self) -> str:
        """What is compared, and which way is better."""
        if self.aspect == "convergence":
            return f"{self.runs.effort} to reach common {self._goal}, lower is better"
        return self.runs.label

    @property
    def _goal(self) -> str:
        return f"{'high' if self.runs.higher_is_better else 'low'} levels of {self.runs.measure}"

    @property
    def columns(self) -> Columns:
        """Which columns of the table were used for what, and which were not."""
        return self.runs.columns

    def one_to_one(self, actor: Name, competitor: Name, problem: Name = None) -> Duel:
        """Two algorithms on one problem, which may be left out if they share only one."""
        if problem is None and len(duels := self.one_to_many(actor, competitor=competitor)) == 1:
            return duels[0]
        if (actor, competitor, problem) not in self._duels:
            shared = [duel.problem for duel in self.one_to_many(actor, competitor=competitor)]
            advice = f"Choose a problem from {listed(shared)}." if shared else "They share none."
            raise InputError(f"{actor!r} and {competitor!r} need a problem that both ran on. {advice}")
        return self._duels[actor, competitor, problem]

    def one_to_many(self, actor: Name, problem: Name = None, *, competitor: Name = None) -> list[Duel]:
        """An algorithm's duels with all others on all problems, or only on one, or only with one."""
        for name in [actor] if competitor is None else [actor, competitor]:
            if name not in self.ranking:
                raise InputError(f"There is no algorithm {name!r}. Choose from {listed(self.ranking)}.")
        if problem is not None and problem not in self.problems:
            raise InputError(f"There is no problem {problem!r}. Choose from {listed(self.problems)}.")
        return [
            self._duels[actor, rival, each]
            for rival in (self.ranking if competitor is None else [competitor])
            for each in (self.problems if problem is None else [problem])
            if (actor, rival, each) in self._duels
        ]

    @cached_property
    def matrix(self) -> pd.DataFrame:
        """The row's share of the quantiles against the column, averaged over the problems both ran on."""
        return self._shares.loc[self.ranking, self.ranking]

    @cached_property
    def scores(self) -> pd.Series:
        """Each algorithm's mean share against the others, best first. A half is par."""
        scores = self._shares.mean(axis=1).round(12).rename("score")
        return scores.loc[sorted(scores.index, key=lambda name: (-scores.loc[name], str(name)))]

    @cached_property
    def ranking(self) -> list[Name]:
        """The names, best first. Equal scores share a place in `table`, and stand here in order of name."""
        return self.scores.index.tolist()

    @cached_property
    def table(self) -> pd.DataFrame:
        """The ranking, with each algorithm's duels counted by outcome."""
        outcomes = {"actor": "dominates", "partial": "partial", "tie": "tied", "competitor": "dominated"}
        table = pd.DataFrame({"place": self.scores.rank(method="min", ascending=False).astype(int)})
        table["score"] = self.scores
        totals = Counter((duel.actor, str(duel.dominance.outcome)) for duel in self._duels.values())
        for outcome, column in outcomes.items():
            table[column] = [totals[name, outcome] for name in self.ranking]
        return table.rename_axis("algorithm")

    @cached_property
    def duels(self) -> pd.DataFrame:
        """A row for each pair and problem, with the better ranked as the actor."""
        return pd.DataFrame(
            {
                "problem": duel.problem,
                "actor": duel.actor,
                "competitor": duel.competitor,
                "dominance": duel.dominance.outcome,
                "share": duel.dominance.share,
                "line_share": duel.dominance.line.share,
                "crossing": duel.dominance.line.crossing if duel.dominance.outcome == "partial" else None,
                "angle": duel.dominance.line.angle,
                "test": duel.wilcoxon.test,
                "p": duel.wilcoxon.p,
                "wilcoxon": duel.wilcoxon.outcome,
                "agree": duel.agrees,
            }
            for problem in self.problems
            for pair in combinations(self.ranking, 2)
            if (duel := self._duels.get((*pair, problem))) is not None
        ).astype({"crossing": float})

    @property
    def too_few_runs(self) -> bool:
        """Whether no test could be significant, however far apart the algorithms were."""
        for samples in self.runs.samples.values():
            pairs = list(combinations(samples.values(), 2))
            for one, other in pairs:
                if len(pairs) * least_p(len(one.values), len(other.values), one.pairs_with(other)) <= ALPHA:
                    return False
        return True

    def all_duels(self) -> pd.DataFrame:
        """The `duels` of every aspect in one table."""
        tables = {each.aspect: each.duels.assign(measure=each.label) for each in self.aspects}
        return pd.concat(tables, names=["aspect"]).reset_index(level=0).reset_index(drop=True)

    @property
    def explanation(self) -> str:
        """Who ranks first and why, in plain words."""
        scores, ranking = self.scores, self.ranking
        leaders = [name for name in ranking if scores.loc[name] == scores.iloc[0]]
        aspect = f"{self.runs.measure} ({direction(self.higher_is_better)})"
        if self.aspect == "convergence":
            aspect = f"convergence (least {self.runs.effort} to reach {self._goal})"
        problems = len(self.problems)
        where = f" over {problems:,} problems" if problems > 1 else ""
        if len(leaders) == len(ranking):
            return f"No algorithm ranks above another on {aspect}{where}."
        share = f"{percent(scores.iloc[0])} of the quantiles against the others{where}"
        second = scores.iloc[len(leaders)]
        followers = [name for name in ranking if scores.loc[name] == second]
        runner_up = f"{listed(followers)} follow{'s' * (len(followers) == 1)} with {percent(second)}."
        if len(leaders) > 1:
            return f"{listed(leaders)} share first place on {aspect}: each takes {share}. {runner_up}"
        return f"{leaders[0]} ranks first on {aspect}: it takes {share}. {runner_up}"

    @property
    def agreement_sentence(self) -> str:
        agree = self.duels["agree"]
        if self.too_few_runs and (self.duels["wilcoxon"] == "neither").all():
            return "There are too few runs for Wilcoxon's test to find any difference."
        return f"Wilcoxon's test agrees with dominance in {agree.sum():,} of {counted(len(agree), 'duel')}."

    @cached_property
    def notes(self) -> list[str]:
        """What was left out, or compared on less than the rest."""
        notes = list(self.runs.notes)
        if unranked := [name for name in self.runs.algorithms if name not in self.ranking]:
            notes.append(f"Not ranked, for want of a problem shared with another: {listed(unranked)}.")
        entrants = [self.runs.samples[problem] for problem in self.problems]
        if patchy := [name for name in self.ranking if any(name not in each for each in entrants)]:
            notes.append(f"Judged on only some of the problems: {listed(patchy)}.")
        return notes

    @cached_property
    def _values(self) -> dict[Name, dict[tuple[Name, Name], tuple[Floats, Floats]]]:
        """By problem and pair, the two samples to compare."""
        return {
            problem: {
                (name, rival): (one.values, other.values)
                if self.aspect == "quality"
                else efforts(one.traces, other.traces)
                for (name, one), (rival, other) in combinations(samples.items(), 2)
            }
            for problem, samples in self.runs.samples.items()
        }

    @cached_property
    def _duels(self) -> dict[tuple[Name, Name, Name], Duel]:
        duels = {}
        for problem, pairs in self._values.items():
            for (name, rival), (one, other) in pairs.items():
                found, counts = dominance(one, other, self.higher_is_better), (len(one), len(other))
                duels[name, rival, problem] = Duel(name, rival, problem, found, counts, self._tests_on)
                duels[rival, name, problem] = Duel(
                    rival, name, problem, found.mirrored(), counts[::-1], self._tests_on
                )
        return duels

    @cached_property
    def _shares(self) -> pd.DataFrame:
        names = list(dict.fromkeys(name for name, _, _ in self._duels))
        position = {name: row for row, name in enumerate(names)}
        totals, counts = np.zeros((2, len(names), len(names)))
        for (name, rival, _), duel in self._duels.items():
            totals[position[name], position[rival]] += duel.dominance.share
            counts[position[name], position[rival]] += 1
        return pd.DataFrame(totals / np.where(counts, counts, np.nan), names, names)

    def _tests_on(self, problem: Name) -> dict[tuple[Name, Name], Wilcoxon]:
        """Made when first asked for: a ranking does not need them, or SciPy's statistics."""
        if problem not in self._tests:
            samples, pairs = self.runs.samples[problem], self._values[problem]
            family = holm(
                [
                    wilcoxon(*values, samples[name].pairs_with(samples[rival]), self.higher_is_better)
                    for (name, rival), values in pairs.items()
                ]
            )
            tests = dict(zip(pairs, family, strict=True))
            self._tests[problem] = tests | {pair[::-1]: test.mirrored() for pair, test in tests.items()}
        return self._tests[problem]
