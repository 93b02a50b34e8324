"""What the end of an iteration is worth to each seat, whatever a game's points mean."""

import math
from collections.abc import Sequence
from typing import Final

from tabletop_rules.bots.tree import Result

_SWINGS_LEFT: Final = 2
"""A lead of this many usual swings makes a seat ``e`` times as likely to win as a rival."""


class Judge:
    """Turns scores into chances of winning, on a scale that it learns from the results."""

    def __init__(self, scores: Sequence[int], low_score_wins: bool) -> None:
        self._scores = scores
        self._sign = -1 if low_score_wins else 1
        self._squares, self._count = 0.0, 0

    def rewards(self, results: Sequence[Result]) -> list[list[float]]:
        """For each result, a reward from 0 to 1 for each seat. All are judged on one scale."""
        for result in results:
            gains = [new - old for new, old in zip(result.scores, self._scores, strict=True)]
            self._squares += (max(gains) - min(gains)) ** 2
        self._count += len(results)
        scale = _SWINGS_LEFT * math.sqrt(self._squares / self._count) or 1
        return [self._shares(result, scale) for result in results]

    def _shares(self, result: Result, scale: float) -> list[float]:
        points = [self._sign * score for score in result.scores]
        best = max(points)
        weights = [math.exp((each - best) / scale) for each in points]
        total, winners = sum(weights), result.winners
        if winners is None:
            return [weight / total for weight in weights]
        # The margin still counts once the game is over: it tells moves apart in fewer samples.
        win = 1 / len(winners) if winners else 0
        return [
            (weight / total + win * (seat in winners)) / 2 for seat, weight in enumerate(weights)
        ]
