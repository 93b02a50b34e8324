"""The scale of what a result is worth to each seat: as a game declares it, or as search learns."""

import math
from collections.abc import Sequence
from numbers import Real
from typing import Final

from tabletop_rules.bots.tree import Result
from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import PluginError, quote
from tabletop_rules.rules.sides import is_draw, wins
from tabletop_rules.variants.changes import Refinement, Replacement

_SWINGS_LEFT: Final = 2
"""A lead of this many usual swings makes a side ``e`` times as likely to win as a rival."""
_ROUNDING: Final = 1e-9


def declared_bounds(game: Game) -> tuple[float, float] | None:
    """What the rule ``payoff_bounds`` gives, unless a variant has changed the payoffs alone."""
    for variant in description_of(game).stack.variants:
        changed = {c.rule._name for c in variant.changes if isinstance(c, Refinement | Replacement)}
        if "payoffs" in changed and "payoff_bounds" not in changed:
            return None
    match game.rules.payoff_bounds():
        case None:
            return None
        case [Real() as low, Real() as high] if -math.inf < float(low) <= float(high) < math.inf:
            return float(low), float(high)
        case other:
            raise PluginError(
                f"the rule payoff_bounds of {game} gave {quote(other)}: it must give None, or the "
                "least and the greatest payoff as two finite numbers"
            )


def beyond_bounds(payoffs: Sequence[float], bounds: tuple[float, float] | None) -> str | None:
    """What is wrong, if a payoff lies outside the declared bounds."""
    low, high = bounds or (-math.inf, math.inf)
    if all(low - _slack(payoffs) <= each <= high + _slack(payoffs) for each in payoffs):
        return None
    return (
        f"the payoffs are {payoffs}, but payoff_bounds gives {low:g} to {high:g}: widen the "
        "bounds, in the variant that makes this possible if there is one"
    )


def off_zero(payoffs: Sequence[float]) -> str | None:
    """What is wrong, if payoffs that are declared zero-sum are not."""
    if abs(total := math.fsum(payoffs)) <= _slack(payoffs):
        return None
    return f"the payoffs {payoffs} sum to {total:g}, but zero_sum is declared"


def _slack(payoffs: Sequence[float]) -> float:
    return _ROUNDING * max([1, *map(abs, payoffs)])


class Judge:
    """Turns results into rewards from 0 to 1, on scales that it learns from them."""

    def __init__(self, scores: Sequence[int], low_score_wins: bool) -> None:
        self._scores = scores
        self._sign = -1 if low_score_wins else 1
        self._squares, self._count = 0.0, 0
        self._points, self._payoffs = [[_Range() for _ in scores] for _ in range(2)]

    def points(self, result: Result, seat: int) -> float:
        """A seat's score, so that more is better."""
        return self._sign * result.scores[seat]

    def rewards(self, results: Sequence[Result]) -> list[list[float]]:
        """For each result, a reward for each seat. All are judged on one scale."""
        for result in results:
            changes = [new - old for new, old in zip(result.scores, self._scores, strict=True)]
            gains = _by_side(result, changes)
            self._squares += (max(gains) - min(gains)) ** 2
            if not self._squares:  # once the sides have parted, these are never read
                for seat, seen in enumerate(self._points):
                    seen.add(self.points(result, seat))
            for seen, payoff in zip(self._payoffs, result.payoffs or (), strict=False):
                seen.add(payoff)
        self._count += len(results)
        return [self._reward(result) for result in results]

    def _reward(self, result: Result) -> list[float]:
        standing = self._standing(result)
        if result.payoffs is not None:
            return [
                seen.place(payoff) if seen.width else fallback
                for seen, payoff, fallback in zip(
                    self._payoffs, result.payoffs, standing, strict=True
                )
            ]
        if result.winners is None:
            return standing
        # The margin still counts once the game is over: it tells moves apart in fewer samples.
        shared = wins(result.sides, result.winners)
        if is_draw(result.sides, shared):  # it pays the same whether all have won or none
            shared = [len(result.sides)] * len(shared)
        return [(each + (n and 1 / n)) / 2 for each, n in zip(standing, shared, strict=True)]

    def _standing(self, result: Result) -> list[float]:
        """Each seat's chance of winning by the scores. If sides never part, how good its own is."""
        if not self._squares and any(seen.width for seen in self._points):
            return [seen.place(self.points(result, at)) for at, seen in enumerate(self._points)]
        scale = _SWINGS_LEFT * math.sqrt(self._squares / self._count) or 1
        points = _by_side(result, [self._sign * score for score in result.scores])
        best = max(points)
        weights = [math.exp((each - best) / scale) for each in points]
        total = sum(weights)
        shares = {s: w / total for side, w in zip(result.sides, weights, strict=True) for s in side}
        return [shares[seat] for seat in range(len(shares))]


def _by_side(result: Result, values: Sequence[float]) -> list[float]:
    if len(result.sides) == len(values):
        return [values[seat] for (seat,) in result.sides]
    return [sum([values[seat] for seat in side]) / len(side) for side in result.sides]


class _Range:
    """The least and the greatest of some numbers."""

    def __init__(self) -> None:
        self._low, self._high = math.inf, -math.inf

    def add(self, value: float) -> None:
        self._low, self._high = min(self._low, value), max(self._high, value)

    @property
    def width(self) -> float:
        return max(0, self._high - self._low)

    def place(self, value: float) -> float:
        return (value - self._low) / self.width if self.width else 0.5
