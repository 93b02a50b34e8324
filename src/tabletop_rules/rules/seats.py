"""Seats, and values that a table keeps for each of them."""

import copy
import enum
from functools import lru_cache, reduce
from operator import is_
from typing import TYPE_CHECKING, Annotated, Any, Final, TypeAlias, TypeVar

import attrs

from tabletop_rules._speed.accelerator import accelerated
from tabletop_rules._speed.interning import Interned
from tabletop_rules.components.piles import Place
from tabletop_rules.errors import SetupError, as_whole_number, quote, wrong_type
from tabletop_rules.rules import visibility
from tabletop_rules.rules.hints import Hint, class_hints, member_hints, resolved
from tabletop_rules.text import SeatNumber

T = TypeVar("T")

SEAT_MARK: Final = "seat"
PER_SEAT_MARK: Final = "per seat"

if TYPE_CHECKING:
    _Number: TypeAlias = int
else:  # so that a call of Seat marks its number
    _Number = SeatNumber

Seat: TypeAlias = Annotated[_Number, SEAT_MARK]
"""An ``int`` that names a seat. Sentences give it the player's name, and tensors count it from the
observer. A value of a :class:`Text` has no annotation, so there write ``Seat(number)``."""

PerSeat: TypeAlias = Annotated[tuple[T, ...], PER_SEAT_MARK]
"""A tuple with one entry for each seat. Tensors use the mark to put the observer first."""


def seats_marked(value: Any, hint: Hint) -> Any:
    """The value with a ``SeatNumber`` wherever it, or a part of it, is annotated as a seat."""
    if SEAT_MARK in hint.marks and type(value) is int:
        return SeatNumber(value)
    if hint.is_union:
        return reduce(seats_marked, hint.entries(), value)
    if type(value) in (tuple, frozenset, list) and (entries := hint.entries()):
        hints = entries if len(entries) == len(value) else entries[:1] * len(value)
        parts = list(map(seats_marked, value, hints))
        return value if all(map(is_, parts, value)) else type(value)(parts)
    return with_seats_marked(value) if attrs.has(type(value)) else value


def with_seats_marked(holder: Any) -> Any:
    """An attrs instance whose seats are marked, so that all that is read from it has the marks."""
    if isinstance(holder, Interned | Place):
        return holder
    marked, hints = holder, member_hints(holder.__class__)
    for field in attrs.fields(type(holder)):
        old = getattr(holder, field.name, None)
        if (new := seats_marked(old, hints[field.name])) is not old:
            marked = copy.copy(holder) if marked is holder else marked
            object.__setattr__(marked, field.name, new)
    return marked


@lru_cache(maxsize=1024)
def marks_of(cls: Any, name: str) -> tuple[object, ...]:
    """Whether a field is annotated as a seat, or goes by seat."""
    hint = resolved(class_hints(cls).get(name))
    options = hint.entries() if hint.is_union else []
    marks = [mark for each in (hint, *options) for mark in each.marks]
    declared = attrs.fields_dict(cls)[name].metadata.get(visibility.KEY)
    return (*marks, PER_SEAT_MARK) if declared and declared.per_seat else tuple(marks)


class Mover(enum.Enum):
    """The type of :data:`MOVER`."""

    MOVER = "MOVER"

    def __repr__(self) -> str:
        return "MOVER"


MOVER: Final = Mover.MOVER
"""The default for ``seat``: whoever is to move."""


@accelerated
def put(items: tuple[T, ...], index: int, value: T) -> tuple[T, ...]:
    """A tuple with one entry changed.

    >>> put((0, 0, 0), 1, 5)
    (0, 5, 0)
    """
    try:
        changed = [*items]
    except TypeError:
        raise wrong_type("put takes a tuple first", items) from None
    try:
        changed[index] = value
    except TypeError:
        raise wrong_type("put takes a whole number as the index", index) from None
    return tuple(changed)


def checked_seat(seat: Any, players: int) -> int | None:
    """A seat of this table as a plain ``int``, or ``None`` for a spectator."""
    if seat is None:
        return None
    if (number := as_whole_number(seat)) is not None and 0 <= number < players:
        return number
    raise SetupError(f"there is no seat {quote(seat)}: the seats are 0 to {players - 1}")
