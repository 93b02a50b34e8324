"""Seats, and values that a table keeps for each of them."""

import enum
from functools import lru_cache
from typing import (
    Annotated,
    Any,
    Final,
    TypeAlias,
    TypeVar,
)

import attrs

from tabletop_rules._speed.accelerator import accelerated
from tabletop_rules.errors import SetupError, as_whole_number, quote, wrong_type
from tabletop_rules.rules import visibility
from tabletop_rules.rules.hints import class_hints, resolved

T = TypeVar("T")

SEAT_MARK: Final = "seat"
SEATS_MARK: Final = "seats"
PER_SEAT_MARK: Final = "per seat"

Seat: TypeAlias = Annotated[int, SEAT_MARK]
"""An ``int`` that names a seat. Tensors use the mark to count from the observer."""

PerSeat: TypeAlias = Annotated[tuple[T, ...], PER_SEAT_MARK]
"""A tuple with one entry for each seat. Tensors use the mark to put the observer first."""


class SeatNumber(int):
    """A seat in a text, which shows as its bare number unless the player has a name."""


@lru_cache(maxsize=1024)
def marks_of(cls: Any, name: str) -> tuple[object, ...]:
    """Whether a field is annotated as a seat, or as several, or goes by seat."""
    hint = resolved(class_hints(cls).get(name))
    options = hint.entries() if hint.is_union else []
    marks = [mark for each in (hint, *options) for mark in each.marks]
    if hint.origin in (tuple, frozenset) and any(SEAT_MARK in e.marks for e in hint.entries()[:1]):
        marks.append(SEATS_MARK)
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
