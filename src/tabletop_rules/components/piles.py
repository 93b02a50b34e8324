"""The places where cards lie: a pile has an order, a hand has none."""

from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import Any, Generic, Self, TypeVar

import attrs

from tabletop_rules.components.cards import C
from tabletop_rules.components.knowledge import Known, bits, in_hand_order, spelt_out, tidy
from tabletop_rules.errors import SetupError

P = TypeVar("P", bound="Place[Any]")

by_order = attrgetter("_order")


@attrs.frozen(init=False, repr=False, weakref_slot=False)
class Place(Generic[C]):
    """What a pile and a hand have in common."""

    cards: tuple[C, ...]
    """The cards: top first in a pile, sorted by name in a hand."""
    _known: Known

    def __init__(self, cards: Iterable[C] = ()) -> None:
        _set_cards(self, tuple(cards))
        _set_known(self, ())

    def __len__(self) -> int:
        return len(self.cards)

    def __iter__(self) -> Iterator[C]:
        return iter(self.cards)

    def __contains__(self, card: object) -> bool:
        return card in self.cards

    def __str__(self) -> str:
        return " ".join(map(str, self.cards))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self})"

    @property
    def kinds(self) -> tuple[C, ...]:
        """Each different card once."""
        return tuple(dict.fromkeys(self.cards))

    def shown_to(self, *seats: int | None) -> Self:
        """The same cards, now known to these seats (``None``: the spectators).

        A seat goes on knowing a card until it is shuffled or may have left unseen. Its views
        show the card, and its samples leave it where it is.
        """
        known = [mark | bits(seats) for mark in spelt_out(self._known, len(self.cards))]
        return make(type(self), self.cards, tidy(known))

    def _marks(self) -> Known:
        return spelt_out(self._known, len(self.cards))

    def _missing(self, card: C) -> SetupError:
        return SetupError(f"there is no {card} in this {type(self).__name__.lower()} to remove")


_new = object.__new__
_set_cards = vars(Place)["cards"].__set__
_set_known = vars(Place)["_known"].__set__


def make(cls: type[P], cards: tuple[Any, ...], known: Known = ()) -> P:
    """Build a place from cards that are already in its order."""
    place = _new(cls)
    _set_cards(place, cards)
    _set_known(place, known)
    return place


class Pile(Place[C]):
    """Cards in order, top first.

    >>> from tabletop_rules import Card
    >>> drawn, rest = Pile(map(Card, "abc")).take(1)
    >>> drawn.top, rest
    (Card('a'), Pile(b c))
    """

    __slots__ = ()

    @property
    def top(self) -> C:
        """The top card."""
        try:
            return self.cards[0]
        except IndexError:
            raise SetupError("an empty pile has no top card") from None

    def add(self, cards: C | Place[C]) -> "Pile[C]":
        """This pile with a card, or a whole pile or hand, on top. Who knew them still does."""
        if not isinstance(cards, Place):
            return make(Pile, (cards,) + self.cards, self._known and (0,) + self._known)
        known = (cards._known or self._known) and cards._marks() + self._marks()
        return make(Pile, cards.cards + self.cards, known)

    def remove(self, card: C, *, seen_by: Iterable[int | None] | None = None) -> "Pile[C]":
        """This pile less the topmost copy of a card.

        If only some seats see which card leaves, name them: the rest lose track of the pile.
        """
        if card not in self.cards:
            raise self._missing(card)
        at = self.cards.index(card)
        watching = -1 if seen_by is None else bits(seen_by)
        known = tidy([mark & watching for mark in self._known[:at] + self._known[at + 1 :]])
        return make(Pile, self.cards[:at] + self.cards[at + 1 :], known)

    def take(self, count: int) -> "tuple[Pile[C], Pile[C]]":
        """The top ``count`` cards, and the rest."""
        cards, known = self.cards, self._known
        if not 0 <= count <= len(cards):
            raise SetupError(f"cannot take {count} cards from a pile of {len(cards)}")
        return (
            make(Pile, cards[:count], known and tidy(known[:count])),
            make(Pile, cards[count:], known and tidy(known[count:])),
        )

    def deal(self, seats: int, size: int) -> "tuple[tuple[Hand[C], ...], Pile[C]]":
        """A hand of ``size`` cards for each seat, one whole hand after another, and the rest."""
        cards, known, dealt = self.cards, self._known, seats * size
        if seats < 0 or size < 0 or dealt > len(cards):
            raise SetupError(f"cannot deal {seats} hands of {size} from {len(cards)} cards")
        hands = []
        for seat in range(seats):
            at = seat * size
            hands.append(hand_of(cards[at : at + size], known and known[at : at + size]))
        return tuple(hands), make(Pile, cards[dealt:], known and tidy(known[dealt:]))


class Hand(Place[C]):
    """Cards with no order: two hands with the same cards are equal.

    >>> from tabletop_rules import Card
    >>> Hand(map(Card, "ba")).add(Card("a"))
    Hand(a a b)
    """

    __slots__ = ()

    def __init__(self, cards: Iterable[C] = ()) -> None:
        super().__init__(sorted(cards, key=by_order))

    def add(self, cards: C | Place[C]) -> "Hand[C]":
        """This hand with a card, or a whole pile or hand, added. Who knew them still does."""
        if not isinstance(cards, Place):
            return hand_of(self.cards + (cards,), self._known and self._known + (0,))
        known = (cards._known or self._known) and self._marks() + cards._marks()
        return hand_of(self.cards + cards.cards, known)

    def remove(self, card: C, *, seen_by: Iterable[int | None] | None = None) -> "Hand[C]":
        """This hand less one copy of a card.

        If only some seats see which card leaves, name them: the rest can no longer be sure
        of one copy of each card they knew.
        """
        cards, known = self.cards, self._known
        try:
            at = cards.index(card)
        except ValueError:
            raise self._missing(card) from None
        left = cards[:at] + cards[at + 1 :]
        if not known:
            return make(Hand, left)
        watching = -1 if seen_by is None else bits(seen_by)
        marks = [
            mark & watching if cards.index(cards[i]) == i else mark for i, mark in enumerate(known)
        ]
        return hand_of(left, tuple(marks[:at] + marks[at + 1 :]))


def hand_of(cards: tuple[C, ...], known: Known) -> Hand[C]:
    """Build a hand from cards in any order."""
    if known:
        return make(Hand, *in_hand_order(cards, known))
    return make(Hand, tuple(sorted(cards, key=by_order)))
