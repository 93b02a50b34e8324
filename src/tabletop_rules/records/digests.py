"""A digest of what happened in one move, by which a record notices that the rules were edited.

Records hold these, so the method must never change. ``docs/reference/records.md`` defines it.
"""

import json
from collections.abc import Iterable, Sequence
from hashlib import sha256
from typing import Any, Final, TypeAlias

import attrs

from tabletop_rules.components.chance import Chance
from tabletop_rules.components.dice import Die
from tabletop_rules.components.piles import Hand, Pile, Place
from tabletop_rules.engine.game import Game, description_of, referee_of
from tabletop_rules.records.plays import Play
from tabletop_rules.rules.state import State
from tabletop_rules.shapes.places import Path, located

_LENGTH: Final = 8

_Change: TypeAlias = tuple[Path, str, str]
"""The indices of a pile or a hand in its field, and its cards before and after."""

_as_json = json.JSONEncoder(separators=(",", ":")).encode


def of_deal(game: Game, chance: Chance, dealt: State) -> str:
    """The digest of setting up with this chance."""
    listener: Any = _Listener(chance, [])
    referee_of(game).start(listener)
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
    fields = description_of(game).fields.card_fields
    values = [(None if before is None else each.read(before), each.read(after)) for each in fields]
    changes = [_changes(old, new) for old, new in values if old is not new]
    # The fields are sorted by what happened in them, so that their names and order do not count.
    facts = [
        seat,
        sorted(map(int, game.movers(after))),
        [str(score) for score in game.scores(after)],
        sorted(map(int, game.winners(after))),
        faces,
        sorted(filter(None, changes)),
    ]
    return sha256(_as_json(facts).encode()).hexdigest()[:_LENGTH]


def _changes(old: Any, new: Any) -> list[_Change]:
    """The piles and hands that differ in two values of a field. ``None`` has no cards."""
    then, now = dict(located(old)), dict(located(new))
    pairs = [(path, then.get(path), now.get(path)) for path in sorted(then | now)]
    named = [(path, _names(one), _names(other)) for path, one, other in pairs if one is not other]
    return [change for change in named if change[1] != change[2]]


def _names(place: Place[Any] | None) -> str:
    names = "" if place is None else " ".join([card.name for card in place.cards]).casefold()
    return " ".join(sorted(names.split())) if isinstance(place, Hand) else names
