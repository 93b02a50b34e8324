"""Picks the moves that get the costly checks: those unlike the moves that have had them."""

from collections import Counter
from collections.abc import Hashable, Iterator
from typing import Any

import attrs

from tabletop_rules.components.cards import Card
from tabletop_rules.components.piles import Place
from tabletop_rules.components.tokens import Purse
from tabletop_rules.testing.moves import Move

_EVERY_SO_OFTEN = 200
_FREE_AT_FIRST = 100
_ONE_MORE_EVERY = 50


class Novelty:
    """Remembers the situations that have been examined."""

    def __init__(self, times: int) -> None:
        """Each situation is examined this many times."""
        self.examined = 0
        self._times = times
        self._moves = 0
        self._seen: Counter[Hashable] = Counter()

    def wants(self, move: Move) -> bool:
        """Whether to examine this move. If so, its situations count as seen."""
        self._moves += 1
        # In a game with thousands of actions nearly every move is new.
        if self.examined > _FREE_AT_FIRST * self._times + self._moves // _ONE_MORE_EVERY:
            return False
        situations = set(_situations(move))
        rarest = min([self._seen[situation] for situation in situations])
        if rarest >= self._times and self._moves % _EVERY_SO_OFTEN:
            return False
        self._seen.update(situations)
        self.examined += 1
        return True


def _situations(move: Move) -> Iterator[Hashable]:
    game, state, events = move.game, move.state, move.step.all_events
    action = move.actions[-1] if move.actions else None
    verb = action.verb if action else None
    yield action
    yield verb, game.players
    yield verb, frozenset(map(type, events)), tuple(map(type, state.agenda[:1]))
    yield frozenset([each.verb for each in game.legal_actions(state)])
    for index, field in enumerate(game._layout.fields):
        yield verb, index, _roughly(field.read(state))
    for event in events:
        for value in attrs.astuple(event, recurse=False):
            if isinstance(value, Card):
                yield event.kind, value


def _roughly(value: Any) -> Hashable:
    if isinstance(value, Place | Purse | frozenset):
        return min(len(value), 2)
    if isinstance(value, tuple):
        return frozenset(map(_roughly, value))
    return bool(value) if isinstance(value, int) else value is None
