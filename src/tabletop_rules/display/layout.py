"""The zones of a view, and all that text and pictures read from them alike."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any, Final

from tabletop_rules.components.cards import Card, Unseen
from tabletop_rules.components.piles import Pile, Place
from tabletop_rules.components.tokens import Purse
from tabletop_rules.description.fields import Fields
from tabletop_rules.errors import PluginError, quote
from tabletop_rules.rules.base import Rules
from tabletop_rules.rules.drawing import Face, Zone
from tabletop_rules.rules.events import Event
from tabletop_rules.rules.views import View
from tabletop_rules.rules.visibility import HIDDEN
from tabletop_rules.shapes.tree import class_shape
from tabletop_rules.shapes.values import is_bare_record, seats_marked
from tabletop_rules.text import SeatNumber, Text, Verbatim

LONGEST_FAN: Final = 13
_HAND: Final = Text("Hand")


def usual_zones(fields: Callable[[], Fields], view: View[Any]) -> Iterator[Zone]:
    """A zone for each field of the table and of the pieces, or one for each seat of it."""
    players = len(view.scores)
    bare = {action.verb: action for action in view.legal_actions if not action.args}
    for field in fields():
        name, piece = field.name, field.piece
        value = field.read(view.table)
        value = value if field.holds_cards else seats_marked(value, field.shape)
        if isinstance(value, SeatNumber) and 0 <= value < players:
            yield Zone(name, True, seat=int(value), _piece=piece)
        elif field.by_seat and isinstance(value, tuple) and len(value) == players:
            is_held = field.visibility.sees is not None
            for seat, entry in enumerate(value):
                shown = entry.cards if _is_spread(entry, is_held) else entry
                yield Zone(name, shown, seat=seat, _piece=piece)
        else:  # the move `draw` goes with a `draw_pile`
            move = bare.get(name.partition("_")[0]) if isinstance(value, Pile) else None
            yield Zone(name, value, move=move, _piece=piece)


def _is_spread(value: object, is_held: bool) -> bool:
    """Whether a seat's pile is a hand that is kept in order, or a few cards laid out face up."""
    return isinstance(value, Pile) and (
        is_held or (len(value) <= LONGEST_FAN and not any(type(card) is Unseen for card in value))
    )


def zones_of(rules: Rules[Any], view: View[Any], events: Sequence[Event] = ()) -> list[Zone]:
    """What the rule ``layout`` gives, checked."""
    given = rules.layout(view, tuple(events))
    zones: list[Any] = [given] if given is None else list(given)
    for zone in zones:
        if not isinstance(zone, Zone) or zone.seat not in (None, *rules.seats):
            raise PluginError(
                f"layout of {rules.name} must give Zone objects, each at a seat of this game or "
                f"in the centre, not {quote(zone)}"
            )
    return zones


def is_bare(zone: Zone) -> bool:
    """Whether nothing lies there. An empty pile in the centre stays, so that nothing shifts."""
    value = zone.value
    if isinstance(value, Place):
        return not value and zone.seat is not None
    if isinstance(value, tuple | list | frozenset | Purse | str):
        return not len(value)
    return value is None or value is False or value is HIDDEN


def field_label(name: str) -> str:
    """What a field is called for a player."""
    return name.replace("_", " ").capitalize()


def label_of(zone: Zone) -> str:
    """What a zone is called."""
    if zone.label is not None:
        return as_given(zone.label)
    return _HAND if zone.name == "hands" and zone.seat is not None else _label(zone.name)


def as_given(words: str) -> str:
    """A game's words as a value of a text. Only a ``Text`` is translated."""
    return Verbatim(words) if type(words) is str else words


@lru_cache(maxsize=1024)
def _label(name: str) -> Text:
    return Text("{label}", label=field_label(name))


def worded(value: Any) -> str:
    """A value that is not drawn, as text that can still get names and a language."""
    if isinstance(value, bool):
        return Text("yes") if value else Text("no")
    if value is None or value is HIDDEN or value in ((), [], frozenset()):
        return Verbatim("?" if value is HIDDEN else "–")
    if is_bare_record(value):
        names = class_shape(value.__class__).fields
        value = {_label(name): worded(getattr(value, name)) for name in names}
    if not isinstance(value, tuple | list):
        return Text("{value:,}", value=value)
    if any(isinstance(each, tuple | frozenset) or is_bare_record(each) for each in value):
        gap = " · "
    else:
        gap = ", " if any(isinstance(each, SeatNumber) for each in value) else " "
    words = list(map(worded, value))
    return Text(
        "{all}", all=[Text("{word}" + gap.rstrip(), word=each) for each in words[:-1]] + words[-1:]
    )


def is_drawn(value: object, die_faces: frozenset[str]) -> bool:
    """Whether a value has cards, tokens or dice, and so is more than words."""
    if not isinstance(value, tuple | list):
        return isinstance(value, Card | Face | Place | Purse)
    is_roll = bool(value) and all(type(each) is str and each in die_faces for each in value)
    return is_roll or any(is_drawn(each, die_faces) for each in value)


def die_style(rules: Rules[Any], face: str) -> str:
    """A die has the colour of the card with its name."""
    twins = [card for card in rules.deck().kinds if card.name == face]
    return rules.paint(twins[0]).style if twins else "bold"
