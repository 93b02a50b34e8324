"""Information-set Monte Carlo tree search.

In a card game the luck of the sample swamps the difference between two moves. So the moves at
the root are not left to a bandit rule: each is tried on the same samples, with the same chance to
come, and they are compared sample by sample. The worse ones drop out as the budget goes.
"""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from random import Random
from statistics import fmean
from typing import Any, Final, TypeAlias

import attrs

from tabletop_rules.bots.budget import Budget, Meter
from tabletop_rules.bots.proofs import Prover
from tabletop_rules.bots.tree import Result, Tree, back_up
from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import SetupError
from tabletop_rules.registry.discovery import catalog, usual_bot
from tabletop_rules.registry.loading import load_bot
from tabletop_rules.registry.offers import Bot
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.open_moves import a_few
from tabletop_rules.rules.sides import is_draw, wins
from tabletop_rules.rules.views import View

# No move is dropped as worse than the guide's before this many samples and this much budget.
_FEWEST_SAMPLES: Final = 8
_LEAST_USED: Final = 0.1
# In standard errors: how far behind the guide's move is hopeless, and how far ahead is enough.
_HOPELESS: Final = 2.0
_CONVINCING: Final = 0.9
_SWINGS_LEFT: Final = 2
"""A lead of this many usual swings makes a side ``e`` times as likely to win as a rival."""

_OfSide: TypeAlias = Callable[[list[float]], float]
"""A side's points, from its seats'. The default ``winners`` goes by the best seat."""


@attrs.frozen
class Ismcts:
    """The search as a bot, with its budget."""

    budget: Budget
    guide: Bot | None = None
    """A trained policy, in place of the game's ``heuristic``."""

    def __call__(self, game: Game, view: View[Any], random: Random) -> Action:
        if view.seat is None or not view.legal_actions:
            raise SetupError("a bot needs the view of a seat that is to move")
        if len(view.legal_actions) == 1:
            return view.legal_actions[0]
        guide = self.guide or _guide(game, game.rules)
        return _Search(game, view, random, self.budget, guide).best()


@attrs.define
class _Candidate:
    """A move at the root, with what it has gained over the guide's move, sample by sample."""

    action: Action
    count: int = 0
    total: float = 0.0
    squares: float = 0.0
    points: float = 0.0

    @property
    def merit(self) -> tuple[float, float]:
        """Its rewards, and then its own scores."""
        return self.total, self.points

    def add(self, gain: float, points: float) -> None:
        self.points += points
        self.count += 1
        self.total += gain
        self.squares += gain * gain

    def bound(self, errors: float) -> float:
        """Its mean gain, plus this many standard errors."""
        if self.count < 2:
            return math.copysign(math.inf, errors)
        mean = self.total / self.count
        return mean + errors * math.sqrt(max(0, self.squares / self.count - mean**2) / self.count)


class _Search:
    def __init__(
        self, game: Game, view: View[Any], random: Random, budget: Budget, guide: Bot | None
    ) -> None:
        self._game, self._view, self._seat = game, view, view.seat or 0
        self._random, self._meter = random, Meter(budget)
        self._tree = Tree(game, view, guide, self._meter)
        is_usual = not any(map(description_of(game).stack.defines, ("winners", "payoffs")))
        self._judge = Judge(view.scores, game.rules.low_score_wins, max if is_usual else fmean)
        suggested = self._tree.suggestion(view, random)
        actions = dict.fromkeys([*a_few(view.legal_actions, random), *filter(None, [suggested])])
        worth = Prover(game, view, random, Meter(budget.for_proofs)).worth_trying([*actions])
        self._suggested = suggested if suggested in worth else None
        others = [each for each in worth if each is not self._suggested]
        self._candidates = [_Candidate(action) for action in random.sample(others, len(others))]
        self._entered = len(others)

    def best(self) -> Action:
        """The guide's move unless another has proved better. With no guide, the best so far."""
        while len(self._candidates) > (self._suggested is None) and self._try_all():
            self._drop_worse()
        if self._suggested is None:
            return max(self._candidates, key=lambda each: each.merit).action
        # The more moves were tried, the more the best of them owes to luck.
        doubt = _CONVINCING + math.sqrt(math.log(self._entered or 1) / 2)
        proven = [each for each in self._candidates if each.bound(-doubt) > 0]
        return max(proven, key=lambda each: each.merit).action if proven else self._suggested

    def _try_all(self) -> bool:
        """Try each move on one new sample. False if the budget ran out."""
        seed = self._random.getrandbits(64)
        state, results = self._game.sample(self._view, seed), list[Result]()
        baseline = [self._suggested] if self._suggested else []
        for action in [*baseline, *[each.action for each in self._candidates]]:
            tried = len(results) - len(baseline)
            if tried > 1 and not self._candidates[0].count and self._meter.used > 0.5:
                del self._candidates[tried:]  # there are more moves than the budget can try
                break
            result = (
                None if self._meter.spent() else self._tree.iterate(state, action, Random(seed))
            )
            if result is None:
                return False
            self._meter.iterations += 1
            results.append(result)
        self._learn(results)
        return True

    def _learn(self, results: list[Result]) -> None:
        rewards = self._judge.rewards(results)
        for result, by_seat in zip(results, rewards, strict=True):
            back_up(result, by_seat)
        own = [by_seat[self._seat] for by_seat in rewards]
        baseline = own.pop(0) if self._suggested else 0
        tried = results[bool(self._suggested) :]
        for candidate, reward, result in zip(self._candidates, own, tried, strict=True):
            candidate.add(reward - baseline, self._judge.points(result, self._seat))

    def _drop_worse(self) -> None:
        """Halve the field at even steps through the budget, down to the last two moves."""
        used, candidates = self._meter.used, self._candidates
        kept = max(2, math.ceil(self._entered ** (1 - used)))
        candidates = sorted(candidates, key=lambda each: each.merit, reverse=True)[:kept]
        if self._suggested and used > _LEAST_USED and candidates[0].count >= _FEWEST_SAMPLES:
            candidates = [each for each in candidates if each.bound(_HOPELESS) >= 0]
        self._candidates = candidates


@lru_cache(maxsize=16)
def _guide(game: Game, rules: object) -> Bot | None:
    """The game's own ``heuristic``. Equal games may have other plugins, so ``rules`` is the key."""
    name = usual_bot(catalog(plugins=description_of(game).origin.plugins), game.name)
    return None if name == "random" else load_bot(name, game)


class Judge:
    """Turns results into rewards from 0 to 1, on scales that it learns from them."""

    def __init__(self, scores: Sequence[int], low_score_wins: bool, of_side: _OfSide = max) -> None:
        self._scores, self._of_side = scores, of_side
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
            gains = _by_side(result, changes, fmean)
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
        points = _by_side(result, [self._sign * score for score in result.scores], self._of_side)
        best = max(points)
        weights = [math.exp((each - best) / scale) for each in points]
        total = sum(weights)
        shares = {s: w / total for side, w in zip(result.sides, weights, strict=True) for s in side}
        return [shares[seat] for seat in range(len(shares))]


def _by_side(result: Result, values: Sequence[float], of_side: _OfSide) -> list[float]:
    if len(result.sides) == len(values):
        return [values[seat] for (seat,) in result.sides]
    return [of_side([values[seat] for seat in side]) for side in result.sides]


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
