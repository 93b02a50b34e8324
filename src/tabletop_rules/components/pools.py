"""What a seat knows from having seen which cards went into a shuffle.

Those cards are a *pool*. Each pile or hand that they reach keeps a *share* for each such seat, with
only what that seat has seen. So no share tells which of two equal cards has left a hand. A share
that is lost, as when a rule builds a new pile, leaves the seat knowing less, and nothing false.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from tabletop_rules.components.cards import Card


class Pool(NamedTuple):
    """One shuffle, and its cards in sorted order."""

    stream: str
    number: int
    cards: tuple[Card, ...]


class Share(NamedTuple):
    """The part of a pool that has come to one pile or hand, as one seat knows it."""

    pool: Pool
    bit: int
    """The bit of that seat."""
    seen: tuple[Card, ...] = ()
    """The cards that the seat saw come out of the pool. They may be anywhere by now."""
    at: tuple[int, ...] = ()
    """The positions in a pile that hold a card of the pool."""
    drawn: int = 0
    """How many came into a hand unseen."""
    sure: int = 0
    """How many of those must still be in it."""
    left: tuple[Card, ...] = ()
    """The cards that have left the hand since, and may have been among them."""


class Tracked(tuple[int, ...]):
    """The marks of a pile or a hand that has shares too. A slice of it has none."""

    shares: tuple[Share, ...]

    def __bool__(self) -> bool:
        return True

    def __eq__(self, other: object) -> bool:
        return type(other) is Tracked and (*self, self.shares) == (*other, other.shares)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash((*self, self.shares))


def shares_of(known: tuple[int, ...]) -> tuple[Share, ...]:
    """The shares among the marks of a pile or a hand."""
    return known.shares if type(known) is Tracked else ()


def tracked(marks: tuple[int, ...], shares: Iterable[Share]) -> tuple[int, ...]:
    """A mark for each card with these shares, in the one spelling that both have."""
    merged: dict[tuple[Pool, int], Share] = {}
    for share in shares:
        if old := merged.get(key := (share.pool, share.bit)):
            parts: Iterator[tuple[Any, Any]] = zip(old[2:], share[2:], strict=True)
            share = Share(*key, *[one + other for one, other in parts])
        if share.seen or share.at or share.drawn:
            merged[key] = share._replace(seen=_sorted(share.seen), left=_sorted(share.left))
    if not merged:
        return marks if any(marks) else ()
    known = Tracked(marks)
    known.shares = tuple(sorted(merged.values(), key=lambda each: (each.pool[:2], each.bit)))
    return known


def _sorted(cards: tuple[Card, ...]) -> tuple[Card, ...]:
    return tuple(sorted(cards, key=lambda card: card._order))


def between(shares: Iterable[Share], start: int, end: int, *, is_rest: bool) -> list[Share]:
    """The shares of a part of a pile. What has been seen stays with the rest."""
    return [
        Share(pool, bit, seen * is_rest, tuple([n - start for n in at if start <= n < end]))
        for pool, bit, seen, at, *_ in shares
    ]


def lowered(shares: Iterable[Share], depth: int) -> list[Share]:
    """The shares of a pile once it is covered, or of a hand once it is laid on one."""
    return [
        Share(pool, bit, seen, tuple([each + depth for each in at]))
        for pool, bit, seen, at, *_ in shares
    ]


def turned_over(
    shares: Iterable[Share], cards: Sequence[Card], marks: Sequence[int]
) -> list[Share]:
    """The shares of a pile whose cards are seen by the seats in their marks."""
    return [
        share._replace(
            seen=(*share.seen, *[cards[each] for each in share.at if marks[each] & share.bit]),
            at=tuple([each for each in share.at if not marks[each] & share.bit]),
        )
        for share in shares
    ]


def picked_up(shares: Iterable[Share], cards: Sequence[Card], marks: Sequence[int]) -> list[Share]:
    """The shares of a pile, or of a hand, once its cards are in a hand."""
    return [
        share._replace(at=(), drawn=share.drawn + len(share.at), sure=share.sure + len(share.at))
        for share in turned_over(shares, cards, marks)
    ]


def out_of_pile(
    shares: Iterable[Share], shown: tuple[Card, ...], at: int, watching: int
) -> Iterator[Share]:
    """The shares of a pile once the card at a position has left it, and is ``shown`` or not."""
    for share in shares:
        if not share.bit & watching:
            yield Share(share.pool, share.bit, share.seen)
            continue
        rest = tuple([each - (each > at) for each in share.at if each != at])
        yield Share(share.pool, share.bit, share.seen + shown * (at in share.at), rest)


def out_of_hand(shares: Iterable[Share], card: Card, size: int, watching: int) -> Iterator[Share]:
    """The shares of a hand of this size once a card has left it."""
    for share in shares:
        sure = max(0, share.sure - 1)
        if not share.bit & watching:
            yield share._replace(drawn=sure, sure=sure, left=())
        elif share.sure == size:
            yield share._replace(seen=(*share.seen, card), drawn=share.drawn - 1, sure=sure)
        elif share.drawn and card in share.pool.cards:
            yield share._replace(sure=sure, left=(*share.left, card))
        else:
            yield share
