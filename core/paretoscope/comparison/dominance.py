"""Point dominance, the regression line and shifting, for two samples (after Biswas and Biswas 2017)."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from paretoscope.arrays import Floats
from paretoscope.errors import InputError

Outcome = Literal["actor", "competitor", "partial", "tie"]

ROUNDING = 1e-13
"""Two values are tied when they differ by less than this share of their size."""
_FLAT = 1e-9  # A fitted gap below this share of the largest gap is rounding noise.


@dataclass(frozen=True)
class Line:
    """The regression line over the observed range, from its low end to its high end."""

    x: tuple[float, float]
    y: tuple[float, float]
    sides: tuple[int, int]
    """At each end, 1 on the actor's side of y = x, -1 on the competitor's and 0 on it."""
    angle: float
    """Degrees from y = x: -45 is level (a constant competitor), 45 is upright (a constant actor)."""
    share: float
    """How much of its length lies on the actor's side. A line along y = x has a half."""
    crossing: float | None
    """Where it crosses y = x, if it does so within the range."""


@dataclass(frozen=True, eq=False)
class Dominance:
    """The quantile-quantile plot of an actor (x) against a competitor (y)."""

    x: Floats
    y: Floats
    weights: Floats
    """The share of the quantiles for which each point stands."""
    sides: NDArray[np.int8]
    """Point dominance: 1 where the actor's value is better, -1 where the competitor's is, 0 for a tie."""
    higher_is_better: bool

    @cached_property
    def shares(self) -> tuple[float, float, float]:
        """The shares of the quantiles at which the actor is better, neither is, and the competitor is."""
        better, tied, worse = (float(self.weights[self.sides == side].sum()) for side in (1, 0, -1))
        total = better + tied + worse
        return better / total, tied / total, worse / total

    @property
    def share(self) -> float:
        """The actor's share of the quantiles, with ties split evenly. Rankings are made from this."""
        return self.shares[0] + self.shares[1] / 2

    @cached_property
    def line(self) -> Line:
        """Least squares, with errors measured across y = x: the gap y - x on the midpoint (x + y) / 2.

        Unlike y on x, this is the same line whichever sample is the actor, and exists for constant samples.
        """
        middles, gaps = self.x / 2 + self.y / 2, self.y / 2 - self.x / 2
        span, mean_gap = middles[-1] - middles[0], self.weights @ gaps
        ends = np.full(2, mean_gap)
        slope = 0.0
        if span > ROUNDING * max(np.abs(self.x).max(), np.abs(self.y).max()):
            along = (middles - middles[0]) / span
            along -= self.weights @ along
            rise = (self.weights * along) @ (gaps - mean_gap) / (self.weights @ along**2)
            ends += rise * along[[0, -1]]
            slope = rise / span
        ends[np.abs(ends) <= _FLAT * np.abs(gaps).max()] = 0
        low, high = (np.sign(ends) * (-1 if self.higher_is_better else 1)).astype(int).tolist()
        crossing, share = None, (1 + np.sign(low + high)) / 2
        if low * high < 0:
            below = ends[0] / (ends[0] - ends[1])
            crossing, share = float(middles[0] + below * span), below if low > 0 else 1 - below
        x, y = (tuple((middles[[0, -1]] + sign * ends).tolist()) for sign in (-1, 1))
        return Line(x, y, (low, high), math.degrees(math.atan(slope)), float(share), crossing)

    @cached_property
    def outcome(self) -> Outcome:
        """Who dominates completely; "partial" if the line crosses y = x; "tie" if it lies along it.

        An outlier can tilt the line across y = x where no point is. Points that all agree are not overruled,
        and a line cannot give complete dominance to the side that has fewer of them.
        """
        better, _, worse = self.shares
        if not better or not worse:
            return "actor" if better else "competitor" if worse else "tie"
        lead = round(better - worse, 12)
        if self.line.share == 1 and lead > 0:
            return "actor"
        return "competitor" if self.line.share == 0 and lead < 0 else "partial"

    def mirrored(self) -> "Dominance":
        """The same plot with actor and competitor swapped."""
        return replace(self, x=self.y, y=self.x, sides=-self.sides)

    def shifted(self) -> "Dominance":
        """Slide the plot along y = x and scale both axes alike, which keeps every point on its side.

        The plot then fills the unit square, so that different problems can share one.
        """
        low, high = min(self.x[0], self.y[0]), max(self.x[-1], self.y[-1])
        origin, unit = (low, high - low) if high > low else (low - 0.5, 1.0)
        return replace(self, x=(self.x - origin) / unit, y=(self.y - origin) / unit)


def dominance(actor: ArrayLike, competitor: ArrayLike, higher_is_better: bool = True) -> Dominance:
    """Pair the quantiles of two samples, which may differ in size.

    >>> found = dominance([3, 5, 4], [2, 6, 1])
    >>> found.sides.tolist(), found.outcome
    ([1, 1, -1], 'partial')
    """
    one, other = (np.sort(np.asarray(sample, float).ravel()) for sample in (actor, competitor))
    if not (len(one) and len(other) and np.isfinite(one).all() and np.isfinite(other).all()):
        raise InputError("Each sample needs at least one value, and every value must be a finite number.")
    # Each quantile function is a staircase. Between any two steps of either, both are level: that is a point.
    whole = len(one) * len(other)
    starts = np.union1d(np.arange(len(one)) * len(other), np.arange(len(other)) * len(one))
    x, y = one[starts // len(other)], other[starts // len(one)]
    tied = np.abs(x / 2 - y / 2) <= ROUNDING / 2 * np.maximum(np.abs(x), np.abs(y))
    x, y = (np.where(tied, np.minimum(x, y), values) for values in (x, y))
    sides = np.where(tied, 0, np.where((x > y) == higher_is_better, 1, -1)).astype(np.int8)
    return Dominance(x, y, np.diff(starts, append=whole) / whole, sides, higher_is_better)
