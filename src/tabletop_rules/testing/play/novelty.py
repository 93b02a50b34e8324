"""Picks the moves that get the costly checks: those unlike the moves that have had them."""

from collections import Counter
from collections.abc import Hashable, Iterator
from typing import Any

import attrs

from tabletop_rules.components.cards import Card
from tabletop_rules.components.piles import Place
from tabletop_rules.components.tokens import Purse
from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.testing.play.moves import Move

_EVERY_SO_OFTEN = 200
_FREE_AT_FIRST = 100
_ONE_MORE_EVERY = 50


class Novelty:
    """Remembers the situations that have been examined."""

    def __init__(self, times: int) -> None:
        """Each situation is examined this many times."""
        self._examined = 0
        self._times = times
        self._moves = 0
        self._seen: Counter[Hashable] = Counter()

    def wants(self, move: Move) -> bool:
        """Whether to examine this move. If so, its situations count as seen."""
        self._moves += 1
        # In a game with thousands of actions nearly every move is new.
        if self._examined > _FREE_AT_FIRST * self._times + self._moves // _ONE_MORE_EVERY:
            return False
        situations, details = set(_situations(move)), list(_details(move))
        rarest = min([self._seen[each] for each in (*situations, *details)])
        if rarest >= self._times and self._moves % _EVERY_SO_OFTEN:
            return False
        # There are many details and most make no difference, so each gets half the visits.
        self._seen.update([*situations, *details, *details])
        self._examined += 1
        return True


def _situations(move: Move) -> Iterator[Hashable]:
    game, state, events = move.game, move.state, move.step.all_events
    verb = move.plays[-1].action.verb if move.plays else None
    yield verb, frozenset(map(type, events)), tuple(map(type, state.agenda[:1]))
    yield frozenset([each.verb for each in game.legal_actions(state)])
    for trait in traits(game, state):
        yield verb, trait


def _details(move: Move) -> Iterator[Hashable]:
    yield move.plays[-1:]
    yield id(move.game), tuple([play.action.verb for play in move.plays[-1:]])
    for event in move.step.all_events:
        for value in attrs.astuple(event, recurse=False):
            if isinstance(value, Card):
                yield event.kind, value


def traits(game: Game, state: Any) -> set[Hashable]:
    """What a position is like, field by field: whether a pile is empty, or a flag is set."""
    return {
        (at, _roughly(field.read(state))) for at, field in enumerate(description_of(game).fields)
    }


def _roughly(value: Any) -> Hashable:
    if isinstance(value, Place) and value._known:
        return "known", min(len(value), 2)
    if isinstance(value, Place | Purse | frozenset):
        return min(len(value), 2)
    if isinstance(value, tuple):
        return frozenset(map(_roughly, value))
    return bool(value) if isinstance(value, int) else value is None
