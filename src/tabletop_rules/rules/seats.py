"""Seats, and values that a table keeps for each of them."""

import enum
from typing import TYPE_CHECKING, Annotated, Any, Final, TypeAlias, TypeVar

from tabletop_rules._speed.accelerator import accelerated
from tabletop_rules.components.grids import like
from tabletop_rules.errors import SetupError, as_whole_number, quote, wrong_type
from tabletop_rules.shapes.tree import PER_SEAT_MARK, SEAT_MARK
from tabletop_rules.text import SeatNumber

T = TypeVar("T")

if TYPE_CHECKING:
    _Number: TypeAlias = int
else:  # so that a call of Seat marks its number
    _Number = SeatNumber

Seat: TypeAlias = Annotated[_Number, SEAT_MARK]
"""An ``int`` that names a seat. Sentences give it the player's name, and tensors count it from the
observer. A value of a :class:`Text` has no annotation, so there write ``Seat(number)``."""

PerSeat: TypeAlias = Annotated[tuple[T, ...], PER_SEAT_MARK]
"""A tuple with one entry for each seat. Tensors use the mark to put the observer first."""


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
    return tuple(changed) if type(items) is tuple else like(items, changed)


def checked_seat(seat: Any, players: int) -> int | None:
    """A seat of this table as a plain ``int``, or ``None`` for a spectator."""
    if seat is None:
        return None
    if (number := as_whole_number(seat)) is not None and 0 <= number < players:
        return number
    raise SetupError(f"there is no seat {quote(seat)}: the seats are 0 to {players - 1}")
