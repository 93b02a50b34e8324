"""The places where cards lie: a pile has an order, a hand has none."""

from bisect import insort
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from operator import and_, attrgetter, index
from typing import Any, Generic, Self

import attrs

from tabletop_rules._speed.accelerator import accelerated
from tabletop_rules._speed.exact import simple
from tabletop_rules._speed.fast_copies import drafts
from tabletop_rules.components.cards import C, Card, listed_cards
from tabletop_rules.components.marks import (
    Known,
    Watched,
    bits,
    in_hand_order,
    is_one_shuffle,
    knowers,
    spelt_out,
    tidy,
)
from tabletop_rules.errors import SetupError, as_whole_number, quote, wrong_type

by_order = attrgetter("_order")


@attrs.frozen(init=False, repr=False, weakref_slot=False)
class Place(Generic[C]):
    """What a pile and a hand have in common."""

    cards: tuple[C, ...]
    """The cards: top first in a pile, sorted in a hand."""
    _known: Known

    @accelerated
    def __init__(self, cards: Iterable[C] = ()) -> None:
        object.__setattr__(self, "cards", listed_cards(cards))
        object.__setattr__(self, "_known", ())

    def __hash__(self) -> int:
        return hash((self.cards, self._known))

    def __len__(self) -> int:
        return len(self.cards)

    def __bool__(self) -> bool:
        return True if self.cards else False  # noqa: SIM210 - a call of bool is slower

    def __iter__(self) -> Iterator[C]:
        return iter(self.cards)

    def __contains__(self, card: object) -> bool:
        if card in self.cards:
            return True
        if isinstance(card, str):
            raise SetupError(f"look for a card, such as deck.card({quote(card)}), not for its name")
        return False

    def __str__(self) -> str:
        return " ".join(map(str, self.cards))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self})"

    @property
    @accelerated
    def kinds(self) -> tuple[C, ...]:
        """Each different card once."""
        return tuple(dict.fromkeys(self.cards))

    @accelerated
    def count(self, card: C) -> int:
        """How many copies of a card lie here."""
        return self.cards.count(card) if card in self else 0

    def shown_to(self, *seats: int | None) -> Self:
        """The same cards, now known to these seats (``None``: the spectators).

        A seat remembers a card until it is shuffled or may have left unseen. Its views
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

    def _marks(self) -> tuple[int, ...]:
        """For each card, the bits of the seats that know it."""
        if not self._known:
            return (0,) * len(self.cards)
        if Watched not in map(type, self._known):
            return self._known  # type: ignore[return-value]
        return tuple([mark if isinstance(mark, int) else 0 for mark in self._known])

    def _less(self, card: C, watching: int) -> Self:
        """As ``remove``, given the bits of the seats that see which card leaves."""
        raise NotImplementedError

    def _missing(self, card: object) -> SetupError:
        if not isinstance(card, Card):
            return SetupError(f"remove takes a card, such as deck.card(name), not {quote(card)}")
        return SetupError(f"there is no {card} in this {type(self).__name__.lower()} to remove")


@simple
class Pile(Place[C]):
    """Cards in order, top first.

    >>> from tabletop_rules import Card
    >>> drawn, rest = Pile(map(Card, "abc")).take(1)
    >>> drawn.top, rest
    (Card('a'), Pile(b c))
    """

    __slots__ = ()

    @property
    @accelerated
    def top(self) -> C:
        """The top card."""
        try:
            return self.cards[0]
        except IndexError:
            raise SetupError("an empty pile has no top card") from None

    def __getitem__(self, position: int) -> C:
        """The card at a position, from 0 at the top. ``-1`` is the bottom card."""
        if not -len(self.cards) <= _position(position) < len(self.cards):
            raise _NoSuchPosition(f"a pile of {len(self.cards)} has no position {position}")
        return self.cards[position]

    @accelerated
    def add(self, cards: C | Iterable[C]) -> "Pile[C]":
        """This pile with a card or several on top. Seats keep what they knew of an added pile."""
        if not self._known and isinstance(cards, Card):
            return pile_of((cards,) + self.cards, ())
        if not isinstance(cards, Place):
            cards = Pile([cards] if isinstance(cards, Card) else cards)
        added: Place[C] = cards
        marks = spelt_out(added._known, len(added))
        if isinstance(added, Hand) and len({*added._known}) > 1:
            # Where one known card lies among sorted ones would hint at the others.
            marks = (reduce(and_, added._marks()),) * len(marks)
        return pile_of(added.cards + self.cards, tidy(marks + spelt_out(self._known, len(self))))

    @accelerated
    def remove(self, card: C, *, seen_by: Iterable[int | None] | None = ()) -> "Pile[C]":
        """This pile less the topmost copy of a card.

        Name the seats that see which card leaves: the rest lose track of the pile.
        """
        return self._less(card, bits(() if seen_by is None else seen_by))

    def _less(self, card: C, watching: int) -> "Pile[C]":
        if card not in self.cards:
            raise self._missing(card)
        at = self.cards.index(card)
        marks: Sequence[int | Watched] = self._known
        if marks and not is_one_shuffle(self._known):
            marks = [mark & watching for mark in self._marks()]
        return pile_of(
            self.cards[:at] + self.cards[at + 1 :], tidy([*marks[:at], *marks[at + 1 :]])
        )

    @accelerated
    def take(self, count: int, *, at: int = 0) -> "tuple[Pile[C], Pile[C]]":
        """``count`` cards from the top, or from the position ``at`` down, and the rest."""
        cards, known = self.cards, self._known
        if type(count) is not int:
            count = _count(count)
        if at:
            if not -len(cards) <= _position(at) <= len(cards):
                raise _NoSuchPosition(f"a pile of {len(cards)} has no position {at}")
            above, below = self.take(at + len(cards) if at < 0 else at)
            taken, below = below.take(count)
            return taken, below.add(above)
        if not 0 <= count <= len(cards):
            raise SetupError(f"cannot take {count} cards from a pile of {len(cards)}")
        return (
            pile_of(cards[:count], known and tidy(known[:count])),
            pile_of(cards[count:], known and tidy(known[count:])),
        )

    @accelerated
    def deal(self, seats: int, size: int) -> "tuple[tuple[Hand[C], ...], Pile[C]]":
        """A hand of ``size`` cards for each seat, one whole hand after another, and the rest."""
        seats, size = _count(seats), _count(size)
        cards, known, dealt = self.cards, self._known, seats * size
        if seats < 0 or size < 0 or dealt > len(cards):
            raise SetupError(f"cannot deal {seats} hands of {size} from {len(cards)} cards")
        hands, end = [], 0
        for _ in range(seats):
            start, end = end, end + size
            hands.append(hand_of(cards[start:end], known and tidy(known[start:end])))
        rest = pile_of(cards[dealt:], known and tidy(known[dealt:]))
        return tuple(hands), rest


@simple
class Hand(Place[C]):
    """Cards with no order: two hands with the same cards are equal.

    >>> from tabletop_rules import Card
    >>> Hand(map(Card, "ba")).add(Card("a"))
    Hand(a a b)
    """

    __slots__ = ()

    @accelerated
    def __init__(self, cards: Iterable[C] = ()) -> None:
        given = [*cards] if isinstance(cards, set | frozenset) else cards
        super().__init__(sorted(listed_cards(given), key=by_order))

    @accelerated
    def add(self, cards: C | Iterable[C]) -> "Hand[C]":
        """This hand with a card or several added. Seats keep what they knew of an added pile."""
        if not self._known and isinstance(cards, Card):
            held = [*self.cards]
            insort(held, cards, key=by_order)
            return sorted_hand(tuple(held), ())
        if not isinstance(cards, Place):
            cards = Hand([cards] if isinstance(cards, Card) else cards)
        if not (cards._known or self._known):
            return hand_of(self.cards + cards.cards, ())
        known = spelt_out(self._known, len(self)) + spelt_out(cards._known, len(cards))
        return hand_of(self.cards + cards.cards, known)

    def shown_to(self, *seats: int | None, only: C | Iterable[C] | None = None) -> Self:
        """The same cards, now known to these seats (``None``: the spectators).

        With ``only``, they are shown that card or those cards, and no more of the hand.
        """
        if only is None:
            return super().shown_to(*seats)
        shown = Counter([only] if isinstance(only, Card) else listed_cards(only))
        bit, marks = bits(seats), [*self._marks()]
        for card, copies in shown.items():
            if self.count(card) < copies:
                raise SetupError(f"this hand has no {'further ' * (card in self)}{card} to show")
            first = self.cards.index(card)
            marks[first : first + copies] = [mark | bit for mark in marks[first : first + copies]]
        return self._with_knowledge(tidy(marks))

    @accelerated
    def remove(
        self, card: C | Iterable[C], *, seen_by: Iterable[int | None] | None = ()
    ) -> "Hand[C]":
        """This hand less one copy of a card, or of each of several.

        Name the seats that see which card leaves: the rest can no longer be sure of one copy of
        each card that they knew.
        """
        if not isinstance(card, Card):
            return self._without(card, seen_by)
        return self._less(card, 0 if seen_by in (None, ()) else bits(seen_by))

    def _less(self, card: C, watching: int) -> "Hand[C]":
        cards = self.cards
        try:
            at = cards.index(card)
        except ValueError:
            raise self._missing(card) from None
        left = cards[:at] + cards[at + 1 :]
        if not self._known or is_one_shuffle(self._known):
            return sorted_hand(left, self._known[1:])
        marks = [*self._marks()]
        if not knowers(marks) & ~watching:
            return sorted_hand(left, tidy(marks[:at] + marks[at + 1 :]))
        for first in map(cards.index, self.kinds):
            marks[first] &= watching
        return hand_of(left, tidy(marks[:at] + marks[at + 1 :]))

    def _without(self, cards: Any, seen_by: Iterable[int | None] | None) -> "Hand[C]":
        if isinstance(cards, str) or not isinstance(cards, Iterable):
            raise self._missing(cards)
        hand, seats = self, tuple(seen_by) if isinstance(seen_by, Iterator) else seen_by
        for card in Hand(cards):
            hand = hand.remove(card, seen_by=seats)
        return hand


class _NoSuchPosition(SetupError, IndexError):
    pass


def _count(given: Any) -> int:
    try:
        return index(given)
    except TypeError:
        raise wrong_type("a number of cards or hands is a whole number", given) from None


def _position(given: object) -> int:
    if (position := as_whole_number(given)) is None:
        raise SetupError(f"a position is a whole number, not {quote(given)}: take gives several")
    return position


_pile_draft = drafts(Pile)
_hand_draft = drafts(Hand)


@accelerated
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


@accelerated
def hand_of(cards: tuple[C, ...], known: Known) -> Hand[C]:
    """Build a hand from cards in any order."""
    if known:
        return sorted_hand(*in_hand_order(cards, known))
    ordered = [*cards]
    ordered.sort(key=by_order)
    return sorted_hand(tuple(ordered), known)
