"""Comparisons in plain sentences. Names appear as given: whoever shows a sentence escapes it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from paretoscope.report import counted

if TYPE_CHECKING:
    from paretoscope.comparison.ranking import Comparison, Duel

_MOST_LISTED = 8


def listed(names: Sequence[object]) -> str:
    """A, B and C."""
    words = [str(name) for name in names[:_MOST_LISTED]]
    if len(names) > _MOST_LISTED:
        words.append(f"{len(names) - _MOST_LISTED:,} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def percent(share: float) -> str:
    """Never rounds to all or nothing what is not."""
    return f"{share if round(share, 12) in (0, 1) else min(max(share, 0.01), 0.99):.0%}"


def dominance_sentence(duel: "Duel") -> str:
    found = duel.dominance
    better, tied, worse = found.shares
    if found.outcome == "tie":
        return f"{duel.actor} and {duel.competitor} are tied at every quantile."
    if found.outcome == "partial":
        line = found.line
        shares = (
            f"Partial dominance: {duel.actor} is better at {percent(better)} of the quantiles "
            f"and {duel.competitor} at {percent(worse)}."
        )
        if line.crossing is None:
            return shares
        above = duel.actor if line.sides[1] > 0 else duel.competitor
        return (
            f"{shares} The line crosses at {line.crossing:.4g}, at {abs(line.angle):.0f}°; "
            f"above that it favours {above}."
        )
    winner, loser = duel.actor, duel.competitor
    if found.outcome == "competitor":
        winner, loser, better, worse = loser, winner, worse, better
    if not tied and not worse:
        return f"{winner} dominates {loser}: it is better at every quantile."
    parts = [f"{word} at {percent(share)}" for word, share in (("tied", tied), ("worse", worse)) if share]
    return f"{winner} dominates {loser}: {listed([f'better at {percent(better)} of the quantiles', *parts])}."


def test_sentence(duel: "Duel") -> str:
    test = duel.wilcoxon
    if test.outcome == "neither":
        finding = "finds no significant difference"
    elif duel.agrees:
        finding = "agrees"
    else:
        finding = f"favours {duel.actor if test.outcome == 'actor' else duel.competitor}"
    one, other = duel.counts
    runs = f"{counted(one, 'run')} each" if one == other else f"{one:,} and {other:,} runs"
    p = "p < 0.001" if test.p < 0.001 else f"p = {test.p:.2g}"
    return f"Wilcoxon's {test.test} test {finding} ({p}, {runs})."


def ranking_sentence(comparison: "Comparison") -> str:
    scores, ranking = comparison.scores, comparison.ranking
    leaders = [name for name in ranking if scores.loc[name] == scores.iloc[0]]
    aspect = comparison.runs.measure if comparison.aspect == "quality" else "convergence"
    problems = len(comparison.problems)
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


def agreement_sentence(comparison: "Comparison") -> str:
    agree = comparison.duels["agree"]
    if comparison.too_few_runs and (comparison.duels["wilcoxon"] == "neither").all():
        return "There are too few runs for Wilcoxon's test to find any difference."
    return f"Wilcoxon's test agrees with dominance in {agree.sum():,} of {counted(len(agree), 'duel')}."
