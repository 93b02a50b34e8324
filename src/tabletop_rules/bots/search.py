"""Information-set Monte Carlo tree search.

In a card game the luck of the sample swamps the difference between two moves. So the moves at
the root are not left to a bandit rule: each is tried on the same samples, with the same chance to
come, and they are compared sample by sample. The worse ones drop out as the budget goes.
"""

import math
from functools import lru_cache
from random import Random
from typing import Any, Final

import attrs

from tabletop_rules.bots.budget import Budget, Meter
from tabletop_rules.bots.rewards import Judge
from tabletop_rules.bots.tree import Result, Tree, back_up
from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import SetupError
from tabletop_rules.registry.discovery import catalog, usual_bot
from tabletop_rules.registry.loading import load_bot
from tabletop_rules.registry.offers import Bot
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.views import View

# No move is dropped as worse than the guide's before this many samples and this much budget.
_FEWEST_SAMPLES: Final = 8
_LEAST_USED: Final = 0.1
# In standard errors: how far behind the guide's move is hopeless, and how far ahead is enough.
_HOPELESS: Final = 2.0
_CONVINCING: Final = 0.9


@attrs.frozen
class Ismcts:
    """The search as a bot, with its budget."""

    budget: Budget

    def __call__(self, game: Game, view: View[Any], random: Random) -> Action:
        if view.seat is None or not view.legal_actions:
            raise SetupError("a bot needs the view of a seat that is to move")
        if len(view.legal_actions) == 1:
            return view.legal_actions[0]
        return _Search(game, view, view.seat, random, Meter(self.budget)).best()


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
        self, game: Game, view: View[Any], seat: int, random: Random, meter: Meter
    ) -> None:
        self._game, self._view, self._seat = game, view, seat
        self._random, self._meter = random, meter
        self._tree = Tree(game, view, _guide(game, game.rules), meter)
        self._judge = Judge(view.scores, game.rules.low_score_wins)
        self._suggested = self._tree.suggestion(view, random)
        others = [action for action in view.legal_actions if action is not self._suggested]
        self._candidates = [_Candidate(action) for action in random.sample(others, len(others))]
        self._entered = len(others)

    def best(self) -> Action:
        """The guide's move unless another has proved better. With no guide, the best so far."""
        while self._candidates and self._try_all():
            self._drop_worse()
        if self._suggested is None:
            return max(self._candidates, key=lambda each: each.merit).action
        # The more moves were tried, the more the best of them owes to luck.
        doubt = _CONVINCING + math.sqrt(math.log(self._entered) / 2)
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
