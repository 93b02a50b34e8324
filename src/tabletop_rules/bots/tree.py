"""One iteration of the search: down the tree of information sets, then on to a result."""

import math
from collections.abc import Callable, Sequence
from random import Random
from typing import Any, Final, NamedTuple

from tabletop_rules.bots.budget import Meter
from tabletop_rules.engine.asking import declines, for_a_glance, questions
from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.registry.offers import Bot
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.events import RoundScored
from tabletop_rules.rules.open_moves import a_few, random_move
from tabletop_rules.rules.seats import MOVER
from tabletop_rules.rules.sides import Sides
from tabletop_rules.rules.state import State
from tabletop_rules.rules.views import View

HORIZON: Final = 300
"""The most moves in one iteration, since a game need not end."""
_LONG: Final = 30
_SHORT: Final = 8
"""Where random play lasts ``_LONG`` moves, it drowns the first. So it is cut off after these."""
_TRUST: Final = 0.9
"""The share of a node's exploration that goes to the move that the guide suggests."""


class Node:
    """An information set: all the states that give a seat that is asked one view.

    A node knows nothing that its seat does not, so a plan cannot depend on an unseen card.
    """

    __slots__ = ("actions", "rewards", "seat", "suggested", "visits")

    def __init__(self, seat: int, actions: Sequence[Action], suggested: Action | None) -> None:
        self.seat, self.actions, self.suggested = seat, actions, suggested
        self.visits = dict.fromkeys(actions, 0)
        self.rewards = dict.fromkeys(actions, 0.0)

    def select(self, random: Random) -> Action:
        """The move to explore, by the PUCT rule, with the suggested move as the prior."""
        total = sum(self.visits.values())
        if not total:
            return self.suggested or random.choice(self.actions)
        usual, root = sum(self.rewards.values()) / total, math.sqrt(total)
        trust = _TRUST if self.suggested else 0
        even = (1 - trust) / len(self.actions)

        def promise(action: Action) -> float:
            prior = even + trust * (action is self.suggested)
            return (usual + self.rewards[action] + prior * root) / (1 + self.visits[action])

        return max(self.actions, key=promise)


class Result(NamedTuple):
    """Where an iteration went, and how it ended."""

    path: list[tuple[Node, Action]]
    scores: tuple[int, ...]
    sides: Sides
    winners: tuple[int, ...] | None
    """``None`` if the game goes on."""
    payoffs: tuple[float, ...] | None
    """Those paid, or those that a trained guide expects. ``None`` if the rest is to judge by."""


class Tree:
    """The nodes of one search, for the seat that searches and for its rivals."""

    def __init__(self, game: Game, view: View[Any], guide: Bot | None, meter: Meter) -> None:
        self._game, self._seat, self._scores = game, view.seat, view.scores
        self._guide, self._meter = guide, meter
        self._nodes: list[Node] = []
        self._numbers: dict[View[Any], int] = {}
        self._is_out_of_turn = view.seat not in view.movers
        self._has_several = description_of(game).has_several
        self._has_payoffs = description_of(game).has_payoffs
        self._value: Callable[[View[Any]], float] | None = getattr(guide, "value", None)
        goes_by_scores = guide is None and not self._has_payoffs
        self._patience = _SHORT if self._value else _LONG if goes_by_scores else HORIZON
        self._path: list[tuple[Node, Action]] = []
        self._is_growing = True

    def iterate(self, state: State, action: Action, random: Random) -> Result | None:
        """Make a move, and play on until a round is scored. ``None`` if time runs out first.

        The tree grows as far as the first information set of the searching seat that is new.
        """
        game, seat, scores = self._game, self._seat, self._scores
        self._path, self._is_growing, has_several = [], True, self._has_several
        if action not in (legal := game.legal_actions(state, seat=seat)):
            # It is a pass out of turn, or its legality hangs on a secret.
            if legal and not self._is_out_of_turn:
                action = random_move(legal, random)
            else:
                seat, action = self._ask_round(state, 0, random, but=seat)
        for number in range(1, HORIZON + 1):
            if not self._meter.allows_move():
                return None
            before, state = state, game.apply(state, action, seat=seat if has_several else MOVER)
            if (mover := game.to_move(state)) is None:
                return self._result(state, game.scores(state))
            needs_view = not has_several and (self._is_growing or self._guide)
            view = game.view(state, mover) if needs_view else None
            self._meter.views += view is not None
            old, scores = scores, view.scores if view else game.scores(state)
            if scores != old and self._scores_a_round(before, action, seat):
                break
            if number >= self._patience and (self._value or scores != self._scores):
                self._patience = _SHORT
                break
            if has_several:
                seat, action = self._ask_round(state, number, random)
            elif view:
                seat, action = mover, self._choice(view, random)
            else:
                seat, action = mover, random_move(game.legal_actions(state), random)
        return self._result(state, scores)

    def _ask_round(
        self, state: State, number: int, random: Random, but: int | None = None
    ) -> tuple[int | None, Action]:
        """The next move where several seats may have one. Each chooses on its own view."""
        for view in questions(self._game, state, number):
            self._meter.views += 1
            if view.seat != but or view.seat in view.movers:
                action = self._choice(view, random)
                if not declines(view, action):
                    break
        return view.seat, action

    def _choice(self, view: View[Any], random: Random) -> Action:
        if not self._is_growing:
            return self.suggestion(view, random) or random_move(view.legal_actions, random)
        node, is_new = self._node(view, view.seat or 0, random)
        self._is_growing = not (is_new and view.seat == self._seat)
        action = node.select(random)
        self._path.append((node, action))
        return action

    def _result(self, state: State, scores: tuple[int, ...]) -> Result:
        game = self._game
        winners = game.winners(state) if state.over else None
        payoffs = game.payoffs(state) if state.over and (self._has_payoffs or self._value) else None
        if self._value and not state.over:
            self._meter.views += game.players
            payoffs = tuple(
                [self._value(game.view(for_a_glance(state), seat)) for seat in range(game.players)]
            )
        return Result(self._path, scores, game.teams(state), winners, payoffs)

    def suggestion(self, view: View[Any], random: Random) -> Action | None:
        """The guide's move, if there is a guide and its move is legal."""
        action = self._guide.choose(self._game, view, random) if self._guide else None
        return action if action in view.legal_actions else None

    def _node(self, view: View[Any], seat: int, random: Random) -> tuple[Node, bool]:
        number = self._numbers.setdefault(view, len(self._nodes))  # which hashes the view once
        if is_new := number == len(self._nodes):
            suggested, actions = self.suggestion(view, random), a_few(view.legal_actions, random)
            actions = [*actions, suggested] if suggested and suggested not in actions else actions
            self._nodes.append(Node(seat, actions, suggested))
        return self._nodes[number], is_new

    def _scores_a_round(self, state: State, action: Action, seat: int | None) -> bool:
        if self._has_payoffs:  # which only the end can tell
            return False
        # A fresh deal adds far more noise than knowledge. Events are slow, so they are asked
        # for only when the scores have moved.
        events = self._game.step(state, action, seat=seat).all_events
        return any(isinstance(event, RoundScored) for event in events)


def back_up(result: Result, rewards: Sequence[float]) -> None:
    """Credit each move on a path with the reward of the seat that made it."""
    for node, action in result.path:
        node.visits[action] += 1
        node.rewards[action] += rewards[node.seat]
