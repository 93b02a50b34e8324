"""One iteration of the search: down the tree of information sets, then on to a result."""

import math
from collections.abc import Sequence
from random import Random
from typing import Any, Final, NamedTuple

from tabletop_rules.bots.budget import Meter
from tabletop_rules.engine.game import Game
from tabletop_rules.registry.bot import Bot
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.events import RoundScored
from tabletop_rules.rules.state import State
from tabletop_rules.rules.views import View

HORIZON: Final = 300
"""The most moves in one iteration, since a game need not end."""
_TRUST: Final = 0.9
"""The share of a node's exploration that goes to the move that the guide suggests."""


class Node:
    """An information set: all the states that give the seat to move one view.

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
    winners: tuple[int, ...] | None
    """``None`` if the game goes on."""


class Tree:
    """The nodes of one search, for the seat that searches and for its rivals."""

    def __init__(self, game: Game, view: View[Any], guide: Bot | None, meter: Meter) -> None:
        self._game, self._seat, self._scores = game, view.seat, view.scores
        self._guide, self._meter = guide, meter
        self._nodes: dict[View[Any], Node] = {}

    def iterate(self, state: State, action: Action, random: Random) -> Result | None:
        """Make a move, and play on until a round is scored. ``None`` if time runs out first.

        The tree grows as far as the first information set of the searching seat that is new.
        """
        game, scores, growing = self._game, self._scores, True
        path: list[tuple[Node, Action]] = []
        if action not in game.legal_actions(state):  # legality may hang on a secret
            action = random.choice(game.legal_actions(state))
        for _ in range(HORIZON):
            if not self._meter.allows_move():
                return None
            before, state = state, game.apply(state, action)
            seat = game.to_move(state)
            if seat is None:
                return Result(path, game.scores(state), game.winners(state))
            view = game.view(state, seat) if growing or self._guide else None
            self._meter.views += view is not None
            old, scores = scores, view.scores if view else game.scores(state)
            if scores != old and self._scores_a_round(before, action):
                break
            if view and growing:
                node, is_new = self._node(view, seat, random)
                growing = not (is_new and seat == self._seat)
                action = node.select(random)
                path.append((node, action))
            else:
                suggested = view and self.suggestion(view, random)
                action = suggested or random.choice(game.legal_actions(state))
        return Result(path, scores, None)

    def suggestion(self, view: View[Any], random: Random) -> Action | None:
        """The guide's move, if there is a guide and its move is legal."""
        action = self._guide.choose(self._game, view, random) if self._guide else None
        return action if action in view.legal_actions else None

    def _node(self, view: View[Any], seat: int, random: Random) -> tuple[Node, bool]:
        if node := self._nodes.get(view):
            return node, False
        node = self._nodes[view] = Node(seat, view.legal_actions, self.suggestion(view, random))
        return node, True

    def _scores_a_round(self, state: State, action: Action) -> bool:
        # A fresh deal adds far more noise than knowledge. Events are slow, so they are asked
        # for only when the scores have moved.
        events = self._game.step(state, action).all_events
        return any(isinstance(event, RoundScored) for event in events)


def back_up(result: Result, rewards: Sequence[float]) -> None:
    """Credit each move on a path with the reward of the seat that made it."""
    for node, action in result.path:
        node.visits[action] += 1
        node.rewards[action] += rewards[node.seat]
