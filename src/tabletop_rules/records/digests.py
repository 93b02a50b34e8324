"""A digest of what happened in one move, by which a record notices that the rules were edited.

Records hold these, so the method must never change. ``docs/reference/records.md`` defines it.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from typing import Any, Final

import attrs

from tabletop_rules.assembly.fields import Field
from tabletop_rules.components.chance import Chance
from tabletop_rules.components.dice import Die
from tabletop_rules.components.piles import Hand, Pile, Place
from tabletop_rules.engine.game import Game, internals
from tabletop_rules.records.plays import Play
from tabletop_rules.rules.state import State

LENGTH: Final = 8

_as_json = json.JSONEncoder(separators=(",", ":")).encode


def of_deal(game: Game, chance: Chance, dealt: State) -> str:
    """The digest of setting up with this chance."""
    listener: Any = _Listener(chance, [])
    internals(game).referee.start(listener)
    return _digest(game, None, dealt, None, listener.faces)


def of_move(game: Game, before: State, play: Play, after: State) -> str:
    """The digest of a move."""
    listener = _Listener(before.chance, [])
    if after.chance is not before.chance or after.over:  # the last move need not store its chance
        play.applied(game, before.evolve(chance=listener))
    return _digest(game, before, after, play.sender(game, before), listener.faces)


@attrs.frozen(eq=False)
class _Listener:
    """Stands in for a chance while a move is made again, since no state need keep a roll."""

    _chance: Chance
    faces: list[str]

    def shuffle(self, cards: Iterable[Any], **how: Any) -> "tuple[Pile[Any], _Listener]":
        pile, chance = self._chance.shuffle(cards, **how)
        return pile, _Listener(chance, self.faces)

    def roll(self, dice: Sequence[Die], **how: Any) -> "tuple[tuple[str, ...], _Listener]":
        faces, chance = self._chance.roll(dice, **how)
        self.faces.extend([face.casefold() for face in faces])
        return faces, _Listener(chance, self.faces)


def _digest(
    game: Game, before: State | None, after: State, seat: int | None, faces: list[str]
) -> str:
    changes = [_changes(field, before, after) for field in internals(game).layout.card_fields]
    # The fields are sorted by what happened in them, so that their names and order do not count.
    facts = [
        seat,
        sorted(map(int, game.movers(after))),
        [str(score) for score in game.scores(after)],
        sorted(map(int, game.winners(after))),
        faces,
        sorted(filter(None, changes)),
    ]
    return sha256(_as_json(facts).encode()).hexdigest()[:LENGTH]


def _changes(
    field: Field, before: State | None, after: State
) -> list[tuple[tuple[int, ...], str, str]]:
    """Each pile or hand of a field that has changed: its indices, and its cards then and now."""
    old, new = () if before is None else field.read(before), field.read(after)
    if old is new:
        return []
    then, now = dict(_places(old)), dict(_places(new))
    changed = [at for at in sorted(then.keys() | now.keys()) if then.get(at) is not now.get(at)]
    named = [(at, _names(then.get(at)), _names(now.get(at))) for at in changed]
    return [each for each in named if each[1] != each[2]]


def _places(value: Any, at: tuple[int, ...] = ()) -> Iterator[tuple[tuple[int, ...], Place[Any]]]:
    if isinstance(value, Place):
        yield at, value
    else:
        for index, entry in enumerate(value):
            yield from _places(entry, (*at, index))


def _names(place: Place[Any] | None) -> str:
    names = [card.name.casefold() for card in place.cards] if place else []
    return " ".join(sorted(names) if isinstance(place, Hand) else names)
