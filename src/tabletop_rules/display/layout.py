"""The zones of a view, and all that text and pictures read from them alike."""

import enum
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import groupby
from typing import Any, Final, TypeGuard

from tabletop_rules._speed.exact import exactly_cached
from tabletop_rules.components.cards import Card, Unseen
from tabletop_rules.components.grids import COLUMNS, Cell, Grid
from tabletop_rules.components.piles import Pile, Place
from tabletop_rules.components.standard_deck import as_shown
from tabletop_rules.components.tokens import Purse
from tabletop_rules.description.action_table import ActionTable, Declared
from tabletop_rules.description.fields import Fields
from tabletop_rules.description.whole import die_faces
from tabletop_rules.errors import PluginError, quote
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.base import Rules
from tabletop_rules.rules.drawing import ANSI_CODES, Face, Styled, Zone
from tabletop_rules.rules.events import Event
from tabletop_rules.rules.views import View
from tabletop_rules.rules.visibility import HIDDEN, Shows
from tabletop_rules.shapes.places import with_places
from tabletop_rules.shapes.tree import Kind, class_shape
from tabletop_rules.shapes.values import is_bare_record, seats_marked
from tabletop_rules.text import SeatNumber, Text, Verbatim

LONGEST_FAN: Final = 13
HAND: Final = Text("Hand")
_MANY: Final = 10
"""In a game with this many copies of a card, equal cards are counted."""
_MARKS: Final = "XO#@%&+*=$"
_COLOURS: Final = ("red", "yellow", "blue", "green", "purple", "orange", "cyan", "pink")


class Conventions:
    """How one loaded game is drawn, in text and in pictures, whatever the position."""

    def __init__(self, rules: Rules[Any], fields: Fields, moves: ActionTable) -> None:
        self._rules, self._fields, self._moves = rules, fields, moves
        self._die_faces = frozenset(die_faces(rules))

    @cached_property
    def marks_seats(self) -> bool:
        """Whether a cell may hold a seat, so that each seat must show its mark."""
        grids = [s for f in self._fields for s in f.shape.walk() if s.kind is Kind.GRID]
        return any(each.kind is Kind.SEAT for grid in grids for each in grid.entry.options)

    @cached_property
    def tiles(self) -> frozenset[Card]:
        """The cards that are painted as tiles."""
        return frozenset([c for c in self._rules.deck().kinds if self._rules.paint(c).tile])

    @cached_property
    def notes(self) -> dict[Card, str]:
        """The cards that are painted with a note, in the deck's order."""
        return {c: note for c in self._rules.deck().kinds if (note := self._rules.paint(c).note)}

    def columns(self, grid: Grid[Any]) -> Sequence[str]:
        """Letters if a move names a cell. Any other move, such as ``drop 4``, has a number."""
        return COLUMNS[: grid.width] if self._names_cells else [*map(str, range(1, grid.width + 1))]

    def stacks(self, place: Place[Any]) -> list[tuple[Card, int]] | None:
        """Its cards as stacks of equal ones, if they are all known and are better shown so."""
        cards = place.cards
        are_tiles = bool(self.tiles) and self.tiles.issuperset(cards)
        if not (cards and (are_tiles or self._has_many)) or Unseen in map(type, cards):
            return None
        if are_tiles or not isinstance(place, Pile):
            return [*Counter(as_shown(place, self._rules.deck())).items()]
        runs = [(card, len([*run])) for card, run in groupby(cards)]
        return runs if 2 * len(runs) <= len(cards) else None

    def is_drawn(self, value: object) -> bool:
        """Whether a value has cards, tokens or dice, and so is more than words."""
        if isinstance(value, Grid) or not isinstance(value, tuple | list):
            return isinstance(value, Card | Face | Place | Purse | Grid)
        return self.is_roll(value) or any(map(self.is_drawn, value))

    def is_roll(self, row: Sequence[object]) -> bool:
        """Whether these are faces of the game's dice."""
        return bool(row) and all(type(each) is str and each in self._die_faces for each in row)

    def die_style(self, face: str) -> str:
        """A die has the colour of the card with its name."""
        twins = [card for card in self._rules.deck().kinds if card.name == face]
        return self._rules.paint(twins[0]).style if twins else "bold"

    @cached_property
    def _has_many(self) -> bool:
        return max(Counter(self._rules.deck()).values(), default=0) >= _MANY

    @cached_property
    def _names_cells(self) -> bool:
        return any(Cell in map(type, arguments(each)) for each in self._moves.positions)


def seat_mark(seat: int) -> Styled:
    """What stands for a seat on a grid."""
    mark = _MARKS[seat] if 0 <= seat < len(_MARKS) else str(seat)
    return Styled(mark, _COLOURS[seat % len(_COLOURS)])


def word_style(value: object) -> str:
    """A cell's value that is named for a colour has it. Other enums get one for each member."""
    members = [*type(value)] if isinstance(value, enum.Enum) else [value]
    names = [str(getattr(each, "name", each)).lower() for each in members]
    if value not in members:  # several flags
        return "bold"
    at = members.index(value)
    if len(members) > 1 and ANSI_CODES.keys().isdisjoint(names):
        return _COLOURS[at % len(_COLOURS)]
    return names[at] if names[at] in ANSI_CODES else "bold"


def is_vacant(value: object) -> bool:
    """Whether a cell with this value is drawn empty."""
    is_empty = isinstance(value, Place | tuple | frozenset | str) and not len(value)
    return is_empty or value is None or value is False


def is_row_of_places(value: object) -> TypeGuard[Sequence[Place[Any]]]:
    """Whether it is a tuple of piles or hands, which are numbered from 1. A list is not."""
    return type(value) is tuple and bool(value) and all(isinstance(each, Place) for each in value)


def usual_zones(fields: Fields, view: View[Any]) -> Iterator[Zone]:
    """A zone for each field of the table and of the pieces, or one for each seat of it."""
    players = len(view.scores)
    bare = {action.verb: action for action in view.listed_moves if not action.args}
    for field in fields:
        name, piece = field.name, field.piece
        value = field.read(view.table)
        value = seats_marked(value, field.shape) if field.has_seats else value
        if field.visibility.shows is Shows.TOP:
            value = with_places(value, _covered, None, field.fault)
        if isinstance(value, SeatNumber) and 0 <= value < players:
            yield _zone(name, True, int(value), None, piece)
        elif field.by_seat and isinstance(value, tuple) and len(value) == players:
            is_held = field.visibility.sees is not None
            for seat, entry in enumerate(value):
                shown = entry.cards if _is_spread(entry, is_held) else entry
                yield _zone(name, shown, seat, None, piece)
        else:  # the move `draw` goes with a `draw_pile`
            move = bare.get(name.partition("_")[0]) if isinstance(value, Pile) else None
            yield _zone(name, value, None, move, piece)


def _new_zone(name: str, value: object, seat: int | None, move: Any, piece: int | None) -> Zone:
    return Zone(name, value, seat=seat, move=move, _piece=piece)


_zone = exactly_cached(_new_zone, 4096, "", _new_zone)  # most of a table is as it was


def _covered(pile: Pile[Any], _: None) -> Pile[Any]:
    """A view has the cards that its seat saw go in, but the table shows only the top one."""
    return Pile([*pile.cards[:1], *[Unseen()] * (len(pile) - 1)])


def arguments(declared: Declared) -> Sequence[object]:
    """The arguments of an action, or the fixed words that a form can take."""
    if isinstance(declared, Action):
        return declared.args
    return [kind.value(n) for kind in declared.kinds if kind.label == "WORD" for n in kind.numbers]


def _is_spread(value: object, is_held: bool) -> bool:
    """Whether a seat's pile is a hand that is kept in order, or a few cards laid out face up."""
    return isinstance(value, Pile) and (
        is_held or (len(value) <= LONGEST_FAN and not any(type(card) is Unseen for card in value))
    )


def zones_of(rules: Rules[Any], view: View[Any], events: Sequence[Event] = ()) -> list[Zone]:
    """What the rule ``layout`` gives, checked."""
    given = rules.layout(view, tuple(events))
    zones: list[Any] = [given] if given is None else list(given)
    seats = (None, *rules.seats)
    for zone in zones:
        if not isinstance(zone, Zone) or zone.seat not in seats:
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
    return HAND if zone.name == "hands" and zone.seat is not None else _label(zone.name)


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


def cards_drawn(value: object) -> Iterator[Card]:
    """The cards of a zone's value."""
    if isinstance(value, Card | Face):
        yield value.card if isinstance(value, Face) else value
    elif isinstance(value, Place | tuple | list):
        for each in value:
            yield from cards_drawn(each)
