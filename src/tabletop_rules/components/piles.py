"""The places where cards lie: a pile has an order, a hand has none."""

from collections.abc import Iterable, Iterator
from functools import reduce
from operator import and_, attrgetter
from typing import Generic, Self

import attrs

from tabletop_rules._speed.drafts import drafts
from tabletop_rules.components.cards import C, Card, listed_cards
from tabletop_rules.components.knowledge import Known, bits, in_hand_order, spelt_out, tidy
from tabletop_rules.errors import SetupError, quote

by_order = attrgetter("_order")


@attrs.frozen(init=False, repr=False, weakref_slot=False)
class Place(Generic[C]):
    """What a pile and a hand have in common."""

    cards: tuple[C, ...]
    """The cards: top first in a pile, sorted by name in a hand."""
    _known: Known

    def __init__(self, cards: Iterable[C] = ()) -> None:
        object.__setattr__(self, "cards", listed_cards(cards))
        object.__setattr__(self, "_known", ())

    def __len__(self) -> int:
        return len(self.cards)

    def __iter__(self) -> Iterator[C]:
        return iter(self.cards)

    def __contains__(self, card: object) -> bool:
        if isinstance(card, str):
            raise SetupError(f"look for a card, such as deck.card({quote(card)}), not for its name")
        return card in self.cards

    def __str__(self) -> str:
        return " ".join(map(str, self.cards))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self})"

    @property
    def kinds(self) -> tuple[C, ...]:
        """Each different card once."""
        return tuple(dict.fromkeys(self.cards))

    def count(self, card: C) -> int:
        """How many copies of a card lie here."""
        return self.cards.count(card) if card in self else 0

    def shown_to(self, *seats: int | None) -> Self:
        """The same cards, now known to these seats (``None``: the spectators).

        A seat goes on knowing a card until it is shuffled or may have left unseen. Its views
        show the card, and its samples leave it where it is. For everyone, pass
        ``None, *rules.seats``.
        """
        shown = bits(seats)
        return self._with_knowledge(tidy([mark | shown for mark in self._marks()]))

    def _with_knowledge(self, known: Known) -> Self:
        place = object.__new__(type(self))
        object.__setattr__(place, "cards", self.cards)
        object.__setattr__(place, "_known", known)
        return place

    def _marks(self) -> Known:
        return spelt_out(self._known, len(self.cards))

    def _missing(self, card: C) -> SetupError:
        if not isinstance(card, Card):
            return SetupError(f"remove takes a card, such as deck.card(name), not {quote(card)}")
        return SetupError(f"there is no {card} in this {type(self).__name__.lower()} to remove")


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

    def add(self, cards: C | Iterable[C]) -> "Pile[C]":
        """This pile with a card or several on top. Who knew a pile's cards still does."""
        if isinstance(cards, Card):
            return pile_of((cards,) + self.cards, self._known and (0,) + self._known)
        added = cards if isinstance(cards, Place) else Pile(cards)
        marks = added._marks()
        if added._known and isinstance(added, Hand):
            # Where one known card lies among sorted ones would hint at the others.
            marks = (reduce(and_, marks),) * len(marks)
        return pile_of(added.cards + self.cards, tidy(marks + self._marks()))

    def remove(self, card: C, *, seen_by: Iterable[int | None] | None = None) -> "Pile[C]":
        """This pile less the topmost copy of a card.

        If only some seats see which card leaves, name them: the rest lose track of the pile.
        """
        if card not in self.cards:
            raise self._missing(card)
        at = self.cards.index(card)
        watching = -1 if seen_by is None else bits(seen_by)
        known = tidy([mark & watching for mark in self._known[:at] + self._known[at + 1 :]])
        return pile_of(self.cards[:at] + self.cards[at + 1 :], known)

    def take(self, count: int) -> "tuple[Pile[C], Pile[C]]":
        """The top ``count`` cards, and the rest."""
        cards, known = self.cards, self._known
        if not 0 <= count <= len(cards):
            raise SetupError(f"cannot take {count} cards from a pile of {len(cards)}")
        return (
            pile_of(cards[:count], known and tidy(known[:count])),
            pile_of(cards[count:], known and tidy(known[count:])),
        )

    def deal(self, seats: int, size: int) -> "tuple[tuple[Hand[C], ...], Pile[C]]":
        """A hand of ``size`` cards for each seat, one whole hand after another, and the rest."""
        cards, known, dealt = self.cards, self._known, seats * size
        if seats < 0 or size < 0 or dealt > len(cards):
            raise SetupError(f"cannot deal {seats} hands of {size} from {len(cards)} cards")
        hands, end = [], 0
        for _ in range(seats):
            start, end = end, end + size
            hands.append(hand_of(cards[start:end], known and known[start:end]))
        return tuple(hands), pile_of(cards[dealt:], known and tidy(known[dealt:]))


class Hand(Place[C]):
    """Cards with no order: two hands with the same cards are equal.

    >>> from tabletop_rules import Card
    >>> Hand(map(Card, "ba")).add(Card("a"))
    Hand(a a b)
    """

    __slots__ = ()

    def __init__(self, cards: Iterable[C] = ()) -> None:
        given = [*cards] if isinstance(cards, set | frozenset) else cards
        super().__init__(sorted(listed_cards(given), key=by_order))

    def add(self, cards: C | Iterable[C]) -> "Hand[C]":
        """This hand with a card or several added. Who knew a pile or a hand still does."""
        if isinstance(cards, Place):
            added, marks = cards.cards, cards._known
        else:
            added, marks = (cards,) if isinstance(cards, Card) else Hand(cards).cards, ()
        if marks or self._known or len(added) != 1:
            known = (marks or self._known) and self._marks() + spelt_out(marks, len(added))
            return hand_of(self.cards + added, known)
        held, order, at = [*self.cards], added[0]._order, 0
        for card in held:
            if card._order >= order:
                break
            at += 1
        held.insert(at, added[0])
        return sorted_hand(tuple(held), ())

    def remove(self, card: C, *, seen_by: Iterable[int | None] | None = None) -> "Hand[C]":
        """This hand less one copy of a card.

        If only some seats see which card leaves, name them: the rest can no longer be sure
        of one copy of each card they knew.
        """
        cards, known = self.cards, self._known
        left = [*cards]
        try:
            left.remove(card)
        except ValueError:
            raise self._missing(card) from None
        watching = -1 if seen_by is None else bits(seen_by)
        if not known:
            return sorted_hand(tuple(left), ())
        at = cards.index(card)
        marks = [
            mark & watching if cards.index(cards[i]) == i else mark for i, mark in enumerate(known)
        ]
        return hand_of(tuple(left), tuple(marks[:at] + marks[at + 1 :]))


_pile_draft = drafts(Pile)
_hand_draft = drafts(Hand)


def pile_of(cards: tuple[C, ...], known: Known) -> Pile[C]:
    """Build a pile."""
    pile = _pile_draft()
    pile.cards = cards
    pile._known = known
    pile.__class__ = Pile
    return pile  # type: ignore[no-any-return]


def sorted_hand(cards: tuple[C, ...], known: Known) -> Hand[C]:
    """Build a hand from cards that are already in its order."""
    hand = _hand_draft()
    hand.cards = cards
    hand._known = known
    hand.__class__ = Hand
    return hand  # type: ignore[no-any-return]


def hand_of(cards: tuple[C, ...], known: Known) -> Hand[C]:
    """Build a hand from cards in any order."""
    if known:
        return sorted_hand(*in_hand_order(cards, known))
    ordered = [*cards]
    ordered.sort(key=by_order)
    return sorted_hand(tuple(ordered), ())
