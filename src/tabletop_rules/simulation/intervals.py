"""Confidence intervals, from sums that are exact and so the same in whatever order they grew."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from statistics import NormalDist, stdev
from typing import Final, NamedTuple, TypeAlias

CONFIDENCE: Final = 0.95

Number: TypeAlias = int | float | Fraction
Interval: TypeAlias = tuple[float, float]

TOO_FEW: Final = "too few games"
NEVER_VARIED: Final = "never varied"

_MOST_TERMS: Final = 500
# The Poisson means at which one, two or three wins or more have a chance of 5%.
_FEW_WINS: Final = (0.0, 0.0513, 0.3554, 0.8177)


class Moments(NamedTuple):
    """How many values there were, their sum, the sum of their squares, and their extremes."""

    size: int = 0
    total: Fraction = Fraction(0)
    squares: Fraction = Fraction(0)
    least: float = math.inf
    most: float = -math.inf
    only_bools: bool = True

    @classmethod
    def of(cls, values: Sequence[Number]) -> "Moments":
        """The moments of one value or more."""
        ratios = [value.as_integer_ratio() for value in values]
        unit = math.lcm(*{below for _, below in ratios})
        whole = [above * (unit // below) for above, below in ratios]
        return cls(
            len(whole),
            Fraction(sum(whole), unit),
            Fraction(sum([each * each for each in whole]), unit * unit),
            min(whole) / unit,
            max(whole) / unit,
            all(type(value) is bool for value in values),
        )

    def merged(self, other: "Moments") -> "Moments":
        """The moments of the values of both."""
        return Moments(
            self.size + other.size,
            self.total + other.total,
            self.squares + other.squares,
            min(self.least, other.least),
            max(self.most, other.most),
            self.only_bools and other.only_bools,
        )

    @property
    def mean(self) -> float:
        """The mean of the values."""
        return float(self.total / self.size)

    @property
    def variance(self) -> float:
        """The sample variance, or 0 for one value."""
        return float((self.squares - self.total**2 / self.size) / max(1, self.size - 1))


class Bounds(NamedTuple):
    """An interval, or the reason why there is none."""

    interval: Interval | None
    reason: str | None = None


class Scale(NamedTuple):
    """What is known of a measure before any game is played."""

    least: float = -math.inf
    most: float = math.inf
    swings: bool = False
    """Whether it is all or nothing, like a win, so that any game may reach either end."""


ANY_NUMBER: Final = Scale()


def of_mean(values: Moments, scale: Scale = ANY_NUMBER) -> Bounds:
    """The interval for the mean of a measure. Unseen values may lie twice as far as rare ones."""
    below, above = _outliers(values)
    if scale.swings:
        distances = values.mean - scale.least, scale.most - values.mean
    else:
        distances = 2 * below, 2 * above
    return _bounds(values, distances, (scale.least, scale.most), CONFIDENCE)


def of_difference(
    old: Moments, new: Moments, pairs: Moments, scale: Scale, confidence: float
) -> Bounds:
    """The interval for the mean of ``pairs``, which holds ``new`` less ``old`` for each pair.

    A small change leaves most pairs alike, and turns a few into two quite different games. Those
    few may not have come up yet, so it allows for pairs as far apart as unrelated games are.
    """
    most, apart = scale.most - scale.least, math.sqrt(old.variance + new.variance + pairs.mean**2)
    below, above = _outliers(pairs)
    if scale.swings:
        distances = most + pairs.mean, most - pairs.mean
    else:
        distances = max(apart, below), max(apart, above)
    return _bounds(pairs, distances, (-most, most), confidence)


def across_runs(
    bounds: Bounds,
    mean: float,
    sides: Sequence[Sequence[float]],
    scale: Scale,
    confidence: float = CONFIDENCE,
) -> Bounds:
    """An interval, widened to allow for the luck of training. It is as it was with no training.

    ``sides`` has the mean of each run: for one set of rules, or for both of a difference. Each run
    is one observation for Student's interval, however many games it played.
    """
    if bounds.interval is None or not any(sides):
        return bounds
    if min(map(len, sides)) < 2:
        return Bounds(None, TOO_FEW)
    error = math.sqrt(sum([stdev(side) ** 2 / len(side) for side in sides]))
    margin = error * student(confidence, sum([len(side) - 1 for side in sides]))
    # So a difference is beyond noise only if every run has found it.
    gaps = [new - old for old, new in zip(*sides, strict=False)] if sides[1:] else []
    ends = [*bounds.interval, mean - margin, mean + margin, *gaps]
    least, most = (scale.least - scale.most, scale.most - scale.least) if gaps else scale[:2]
    return Bounds((max(min(ends), min(least, mean)), min(max(ends), max(most, mean))))


def _outliers(values: Moments) -> Interval:
    """How far the least and the most lie from the mean, as far as they are rare.

    A value that makes all the variance by itself counts in full, and one that makes a quarter of it
    counts half. So this fades once the games have shown the whole spread.
    """
    mean, spread = values.mean, math.sqrt(values.variance * (values.size - 1)) or math.inf
    return (mean - values.least) ** 2 / spread, (values.most - mean) ** 2 / spread


def _bounds(values: Moments, distances: Interval, limits: Interval, confidence: float) -> Bounds:
    if values.size < 2:
        return Bounds(None, TOO_FEW)
    if not any(distances):  # a rare game may differ, and nothing says by how much
        return Bounds(None, NEVER_VARIED)
    weight = student(confidence, values.size - 1) ** 2 / values.size
    mean, variance = values.mean, values.variance
    below, above = [_margin(variance, distance, weight) for distance in distances]
    least, most = min(mean, limits[0]), max(mean, limits[1])  # a limit may have been rounded
    return Bounds((max(mean - below, least), min(mean + above, most)))


def _margin(variance: float, distance: float, weight: float) -> float:
    """How far the true mean may lie on one side, if unseen values lie at this distance.

    Moving the mean by ``m`` takes a share ``m / distance`` of such values, which changes the
    variance too. This solves for the ``m`` that is ``t`` standard errors under that variance. For
    values of 0 and 1 that is Wilson's interval. It is never less than Student's margin.
    """
    students = math.sqrt(weight * variance)
    if distance <= students:
        return students
    pull = weight * (distance - variance / distance)
    root = math.sqrt(pull**2 + 4 * (1 + weight) * weight * variance)
    return max(students, (pull + root) / (2 + 2 * weight))


def wilson(rate: float, games: int) -> Interval:
    """Wilson's score interval for a rate, widened where there are very few wins or losses.

    A split win lies between 0 and 1, which can only lower the variance. So can rotation. The
    interval then errs on the wide side.
    """
    return _lowest_rate(rate, games), 1 - _lowest_rate(1 - rate, games)


def _lowest_rate(rate: float, games: int) -> float:
    weight = normal(CONFIDENCE) ** 2 / games
    margin = math.sqrt(weight * rate * (1 - rate) + weight**2 / 4)
    lowest, wins = (rate + weight / 2 - margin) / (1 + weight), int(round(rate * games, 6))
    # Wilson's own bound makes too much of a lucky win, and then holds only 84 times in 100.
    is_rare = wins < len(_FEW_WINS) and rate < 0.5
    return max(0.0, min(lowest, _FEW_WINS[wins] / games) if is_rare else lowest)


@lru_cache(maxsize=256)
def student(confidence: float, freedom: int) -> float:
    """The ``t`` within which Student's distribution lies, either side of 0, with this chance."""
    # The standard library has only the normal distribution. SciPy would add over 200 MB to an
    # installation of 30, and 0.2 seconds and 30 MB of memory to each run.
    if freedom > _MOST_TERMS:
        # Fisher's expansion in 1 / freedom. The next term is below 1e-6 here.
        z = normal(confidence)
        return z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)
    low, high = 0.0, math.pi / 2
    for _ in range(50):
        angle = (low + high) / 2
        low, high = (angle, high) if _within(angle, freedom) < confidence else (low, angle)
    return math.sqrt(freedom) * math.tan(low)


def _within(angle: float, freedom: int) -> float:
    """The chance that ``|t| < sqrt(freedom) * tan(angle)``, which is a finite series."""
    odd, cosine = freedom % 2, math.cos(angle)
    total, term = 0.0, cosine**odd
    for power in range(odd, freedom - 1, 2):
        total += term
        term *= cosine * cosine * (power + 1) / (power + 2)
    total *= math.sin(angle)
    return (angle + total) * 2 / math.pi if odd else total


def normal(confidence: float) -> float:
    """The same as :func:`student` for the normal distribution."""
    return NormalDist().inv_cdf((1 + confidence) / 2)
