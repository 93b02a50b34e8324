"""Who has seen which card of a pile or a hand, and has not lost sight of it since.

Each card has a mark, with a bit for each seat whose views show it. The marks of a place are the
empty tuple while nobody knows anything, which is the usual case and costs nothing. Where a card
may be once it is out of sight is in ``engine/whereabouts.py``.
"""

from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from tabletop_rules.components.cards import C, Card
from tabletop_rules.errors import SetupError, quote


class Watched(NamedTuple):
    """The mark of each card of a shuffle that some seats watched, until the engine has read it."""

    stream: str
    number: int
    cards: tuple[Card, ...]
    """All that went in, sorted."""
    seats: int


Known = tuple[int | Watched, ...]


def bit_of(seat: int | None) -> int:
    """The bit of a seat. ``None`` is the spectators."""
    return 1 if seat is None else 2 << seat


def bits(seats: Iterable[int | None]) -> int:
    """The bits of the seats that a caller listed."""
    if not isinstance(seats, Iterable):
        raise SetupError(f"expected a list of seats, not {quote(seats)}")
    found = 0
    for seat in seats:
        if seat is not None and (not isinstance(seat, int) or isinstance(seat, bool) or seat < 0):
            raise SetupError(f"a seat is a whole number from 0, or None, not {quote(seat)}")
        found |= bit_of(seat)
    return found


def seats_in(marks: int) -> list[int | None]:
    """The seats that these bits stand for."""
    return [seat for seat in (None, *range(marks.bit_length())) if marks & bit_of(seat)]


def tidy(known: Iterable[int | Watched]) -> Known:
    """The one spelling of these marks, so that equal states compare equal."""
    marks = tuple(known)
    return marks if any(marks) else ()


def spelt_out(known: Known, size: int) -> Known:
    """One mark for each card, also where nobody knows anything."""
    return known or (0,) * size


def watchers(known: Iterable[int | Watched]) -> int:
    """The bits of the seats that watched a shuffle which any of these cards came out of."""
    found = 0
    for mark in {*known}:
        if type(mark) is Watched:
            found |= mark.seats
    return found


def is_one_shuffle(known: Known) -> bool:
    """Whether all these cards came out of one watched shuffle. So do any that stay."""
    return type(known[0]) is Watched and known.count(known[0]) == len(known)


def knowers(known: Iterable[int | Watched]) -> int:
    """The bits of the seats that know anything of any of these cards."""
    found = 0
    for mark in {*known}:
        found |= mark if isinstance(mark, int) else mark.seats
    return found


def in_hand_order(cards: Sequence[C], known: Known) -> tuple[tuple[C, ...], Known]:
    """Sort a hand, and move each seat's marks to the first copies of a card.

    A seat knows "at least two 3s", never which 3s. So the first copy is the one that leaves
    when a 3 is played, and no mark can betray whether the hand holds a further one.
    """
    pairs = sorted(zip(cards, known, strict=True), key=lambda pair: pair[0]._order)
    if len(set(cards)) == len(cards):
        return tuple([card for card, _ in pairs]), tidy([mark for _, mark in pairs])
    marks: list[int | Watched] = []
    for _, copies in groupby(pairs, key=itemgetter(0)):
        packed: list[int] = []
        watched: list[Watched] = []
        for _, mark in copies:
            if isinstance(mark, Watched):
                watched.append(mark)
                continue
            for index, earlier in enumerate(packed):
                packed[index], mark = earlier | mark, earlier & mark
            packed.append(mark)
        marks += [*packed, *sorted(watched, key=itemgetter(0, 1))]
    return tuple([card for card, _ in pairs]), tidy(marks)
