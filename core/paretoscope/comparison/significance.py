"""Wilcoxon's tests, from SciPy, as a check beside dominance."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from paretoscope.arrays import Floats, Integers
from paretoscope.comparison.dominance import ROUNDING

ALPHA = 0.05
_MOST_ENUMERATED = 13  # Up to here SciPy counts all sign patterns when differences are tied or zero.
_MOST_COUNTED = 800  # The smaller sample times both: 20 runs against 20, or 8 against 92.


@dataclass(frozen=True)
class Wilcoxon:
    """A two-sided test of an actor against a competitor."""

    test: str
    """"signed-rank" for runs that pair up, else "rank-sum"."""
    leaning: int
    """1 if the ranks favour the actor, -1 if the competitor, 0 if neither."""
    raw_p: float
    p: float
    """After Holm's correction for all pairs of algorithms on the same problem."""

    @property
    def outcome(self) -> str:
        """Who is significantly better: "actor", "competitor" or "neither"."""
        return ("neither", "actor", "competitor")[self.leaning if self.p <= ALPHA else 0]

    def mirrored(self) -> "Wilcoxon":
        return replace(self, leaning=-self.leaning)


def wilcoxon(actor: Floats, competitor: Floats, paired: bool, higher_is_better: bool) -> Wilcoxon:
    """The signed-rank test if the values pair up by position, and otherwise the rank-sum test."""
    pooled = _merge_rounding(np.concatenate([actor, competitor]))
    actor, competitor = np.split(pooled if higher_is_better else -pooled, [len(actor)])
    excess, p = _signed_rank(actor - competitor) if paired else _rank_sum(actor, competitor)
    return Wilcoxon("signed-rank" if paired else "rank-sum", int(np.sign(excess)), p, p)


def least_p(one: int, other: int, paired: bool) -> float:
    """The smallest p that so many runs can give, when one algorithm wins them all."""
    return 2.0 ** (1 - one) if paired else 2 / math.comb(min(one, 50) + min(other, 50), min(one, 50))


def holm(tests: Sequence[Wilcoxon]) -> list[Wilcoxon]:
    """Holm's (1979) step-down correction of one family of tests."""
    raw = np.array([test.raw_p for test in tests])
    order = np.argsort(raw)
    corrected = np.empty(len(raw))
    corrected[order] = np.maximum.accumulate(raw[order] * np.arange(len(raw), 0, -1)).clip(max=1)
    return [replace(test, p=p) for test, p in zip(tests, corrected.tolist(), strict=True)]


def _merge_rounding(values: Floats) -> Floats:
    """Make equal the values that dominance counts as tied."""
    distinct, positions = np.unique(values, return_inverse=True)
    starts = np.diff(distinct, prepend=-np.inf) > ROUNDING * np.abs(distinct)
    return distinct[starts][np.cumsum(starts)[positions] - 1]


def _signed_rank(differences: Floats) -> tuple[float, float]:
    from scipy import stats

    nonzero = differences[differences != 0]
    if len(nonzero) < 2:
        return float(nonzero.sum()), 1.0
    # 0.3 - 0.2 and 0.2 - 0.1 must share a rank, or a change of unit would change p.
    ranks = np.sign(nonzero) * stats.rankdata(_merge_rounding(np.abs(nonzero)))
    if len(ranks) <= _MOST_ENUMERATED and len(np.unique(np.abs(ranks))) < len(ranks):
        # What stats.wilcoxon does here, but a hundred times sooner for ranking only once.
        found = stats.permutation_test((ranks,), np.sum, permutation_type="samples", vectorized=True)
    else:
        found = stats.wilcoxon(ranks)
    return float(ranks.sum()), float(found.pvalue)


def _rank_sum(actor: Floats, competitor: Floats) -> tuple[float, float]:
    from scipy import stats

    pooled = np.concatenate([actor, competitor])
    if np.ptp(pooled) == 0:
        return 0.0, 1.0
    found = stats.mannwhitneyu(actor, competitor)
    excess = float(found.statistic - len(actor) * len(competitor) / 2)
    fewer, total = min(len(actor), len(competitor)), len(pooled)
    if len(np.unique(pooled)) < total and fewer * total <= _MOST_COUNTED:
        ranks = stats.rankdata(np.concatenate(sorted([actor, competitor], key=len)))
        return excess, _exact_rank_sum((2 * ranks).astype(int), fewer)
    return excess, max(float(found.pvalue), 2 / math.comb(total, fewer))


def _exact_rank_sum(ranks: Integers, size: int) -> float:
    """Twice the share of all choices of `size` ranks whose sum is as extreme as that of the first ones.

    With ties SciPy has only the normal approximation, which calls three runs against three significant, or a
    permutation test, which lists every choice. This counts them by their sums.
    """
    ways = np.zeros((size + 1, size * ranks.max() + 1))
    ways[0, 0] = 1
    for rank in ranks:
        ways[1:, rank:] += ways[:-1, :-rank].copy()
    sums, seen = ways[size], ranks[:size].sum()
    return min(1.0, float(2 * min(sums[: seen + 1].sum(), sums[seen:].sum()) / sums.sum()))
