"""Who knows which card of a pile or a hand.

Knowledge is one set of bits for each card, a bit for each seat that knows it. It is the
empty tuple while nobody knows anything, which is the usual case and costs nothing. What
seats know of a shuffle that they have watched goes along with it: see ``pools``.
"""

from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import itemgetter

from tabletop_rules._speed.accelerator import accelerated
from tabletop_rules.components.cards import C
from tabletop_rules.components.pools import Share, between, shares_of, tracked
from tabletop_rules.errors import SetupError, quote

Known = tuple[int, ...]


def bit_of(seat: int | None) -> int:
    """The bit of a seat. ``None`` is the spectators."""
    return 1 if seat is None else 2 << seat


@accelerated
def bits(seats: Iterable[int | None]) -> int:
    """The bits of the seats that a caller listed."""
    if not isinstance(seats, Iterable):
        raise SetupError(f"expected a list of seats, not {quote(seats)}")
    found = 0
    for seat in seats:
        if seat is not None and (type(seat) is not int or seat < 0):
            raise SetupError(f"a seat is a whole number from 0, or None, not {quote(seat)}")
        found |= bit_of(seat)
    return found


def seats_in(marks: int) -> list[int | None]:
    """The seats that these bits stand for."""
    return [seat for seat in (None, *range(marks.bit_length())) if marks & bit_of(seat)]


def tidy(known: Iterable[int], shares: Sequence[Share] = ()) -> Known:
    """The one spelling of this knowledge, so that equal states compare equal."""
    marks = tuple(known)
    if shares:
        return tracked(marks, shares)
    return marks if any(marks) else ()


def part_of(known: Known, start: int, end: int, *, is_rest: bool = False) -> Known:
    """What is known of some cards of a pile. The pile's last part ``is_rest``."""
    shares = shares_of(known)
    return tidy(known[start:end], shares and between(shares, start, end, is_rest=is_rest))


def spelt_out(known: Known, size: int) -> Known:
    """One entry for each card, also where nobody knows anything."""
    return known or (0,) * size


def in_hand_order(cards: Sequence[C], known: Known) -> tuple[tuple[C, ...], Known]:
    """Sort a hand, and move each seat's marks to the first copies of a card.

    A seat knows "at least two 3s", never which 3s. So the first copy is the one that leaves
    when a 3 is played, and no mark can betray whether the hand holds a further one.
    """
    pairs = sorted(zip(cards, known, strict=True), key=lambda pair: pair[0]._order)
    marks: list[int] = []
    for _, copies in groupby(pairs, key=itemgetter(0)):
        packed: list[int] = []
        for _, mark in copies:
            for index, earlier in enumerate(packed):
                packed[index], mark = earlier | mark, earlier & mark
            packed.append(mark)
        marks += packed
    return tuple([card for card, _ in pairs]), tidy(marks, shares_of(known))
