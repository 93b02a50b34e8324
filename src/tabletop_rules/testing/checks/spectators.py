"""A spectator sees no more than each seat does, or a player could cheat by watching."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import attrs

from tabletop_rules.components.cards import Unseen
from tabletop_rules.components.piles import Place
from tabletop_rules.engine.game import description_of
from tabletop_rules.rules.visibility import HIDDEN
from tabletop_rules.testing.errors import Note
from tabletop_rules.testing.play.moves import Move

_FORGOTTEN = (
    ". If the seat has seen those cards, move them with move_cards or rotate_cards, "
    "so that it remembers them"
)


def spectator_sees_least(move: Move) -> Iterator[Note]:
    """Compare the spectator's fields and events with each seat's."""
    game, state = move.game, move.state
    if state.over:
        return
    watched = game.view(state, None).table
    secret = [field for field in description_of(game).fields if field.visibility.shows]
    for seat in range(game.players):
        table = game.view(state, seat).table
        for field in secret:
            if _shows_more(ours := field.read(watched), theirs := field.read(table)):
                text = f"a spectator sees {field.name} as {ours!r}, and seat {seat} as {theirs!r}"
                yield Note(f"spectator:{field.name}", text + _FORGOTTEN * field.holds_cards)
    for event in move.step.all_events:
        heard = event.as_seen_by(None)
        for seat in range(game.players) if heard is not None else ():
            if _tells_more(heard, event.as_seen_by(seat)):
                text = f"a spectator is told {str(heard)!r}, and seat {seat} is told less"
                yield Note(f"spectator:{event.kind}", text)


def _shows_more(ours: Any, theirs: Any) -> bool:
    if ours is HIDDEN or theirs is HIDDEN:
        return ours is not HIDDEN
    if isinstance(ours, Place):
        return any(type(card) is not Unseen for card in Counter(ours) - Counter(theirs))
    return isinstance(ours, tuple) and any(map(_shows_more, ours, theirs))


def _tells_more(ours: Any, theirs: Any) -> bool:
    if type(theirs) is not type(ours):
        return theirs is None
    values = zip(*[attrs.astuple(each, recurse=False) for each in (ours, theirs)], strict=True)
    return any(one is not None and other is None for one, other in values)
