"""A digest of what happened in one move, by which a record notices that the rules were edited.

Records hold these, so the method must never change. ``docs/reference/records.md`` defines it.
"""

import json
from hashlib import sha256
from typing import Any, Final, TypeAlias

from tabletop_rules.components.chance import Chance
from tabletop_rules.components.piles import Hand, Place
from tabletop_rules.engine.game import Game, description_of, referee_of
from tabletop_rules.records.draws import Draw, NotingChance
from tabletop_rules.records.plays import Play
from tabletop_rules.rules.state import State
from tabletop_rules.shapes.places import Path, located

_LENGTH: Final = 8

_Change: TypeAlias = tuple[Path, str, str]
"""The indices of a pile or a hand in its field, and its cards before and after."""

_as_json = json.JSONEncoder(separators=(",", ":")).encode


def of_deal(game: Game, chance: Chance, dealt: State) -> str:
    """The digest of setting up with this chance."""
    draws = list[Draw]()
    noting: Any = NotingChance(chance, draws)
    referee_of(game).start(noting)
    return _digest(game, None, dealt, None, draws)


def of_move(game: Game, before: State, play: Play, after: State) -> str:
    """The digest of a move."""
    draws = list[Draw]()
    if after.chance is not before.chance or after.over:  # the last move need not store its chance
        play.applied(game, before.evolve(chance=NotingChance(before.chance, draws)))
    return _digest(game, before, after, play.sender(game, before), draws)


def _digest(
    game: Game, before: State | None, after: State, seat: int | None, draws: list[Draw]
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
        [face.casefold() for draw in draws if draw.is_roll for face in draw.result],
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
