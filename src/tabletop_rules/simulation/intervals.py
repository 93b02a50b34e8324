"""Confidence intervals, from sums that are exact and so the same in whatever order they grew."""

import math
from fractions import Fraction
from statistics import NormalDist
from typing import Final, TypeAlias

import attrs

CONFIDENCE: Final = 0.95

Exact: TypeAlias = int | Fraction
Interval: TypeAlias = tuple[float, float]

_MOST_TERMS: Final = 500


@attrs.define
class Moments:
    """How many values there were, their sum, and the sum of their squares."""

    count: int = 0
    total: Exact = 0
    squares: Exact = 0

    def add(self, value: Exact) -> None:
        """Take in one value."""
        self.count += 1
        self.total += value
        self.squares += value * value

    def merge(self, other: "Moments") -> None:
        """Take in all the values of another."""
        self.count += other.count
        self.total += other.total
        self.squares += other.squares

    def per(self, unit: int) -> "Moments":
        """The moments of the same values, each divided by ``unit``."""
        return Moments(self.count, Fraction(self.total, unit), Fraction(self.squares, unit * unit))

    @property
    def mean(self) -> float:
        """The mean of the values."""
        return float(Fraction(self.total, self.count))

    def interval(self, confidence: float = CONFIDENCE) -> Interval | None:
        """Student's interval for the mean. One value gives none."""
        if self.count < 2:
            return None
        variance = (self.squares - Fraction(self.total**2, self.count)) / (self.count - 1)
        margin = student(confidence, self.count - 1) * math.sqrt(variance / self.count)
        return self.mean - margin, self.mean + margin


def wilson(rate: float, games: int) -> Interval:
    """Wilson's score interval for a rate.

    A split win lies between 0 and 1, which can only lower the variance. So can rotation. The
    interval then errs on the wide side.
    """
    weight = _normal(CONFIDENCE) ** 2 / games
    centre = (rate + weight / 2) / (1 + weight)
    margin = math.sqrt(weight * rate * (1 - rate) + weight**2 / 4) / (1 + weight)
    return 0.0 if rate == 0 else centre - margin, 1.0 if rate == 1 else centre + margin


def student(confidence: float, freedom: int) -> float:
    """The ``t`` within which Student's distribution lies, either side of 0, with this chance."""
    if freedom > _MOST_TERMS:
        # Fisher's expansion in 1 / freedom. The next term is below 1e-6 here.
        z = _normal(confidence)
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


def _normal(confidence: float) -> float:
    return NormalDist().inv_cdf((1 + confidence) / 2)
