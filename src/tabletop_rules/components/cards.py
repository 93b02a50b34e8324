"""Cards, and the deck that lists a game's cards."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Generic, NoReturn

import attrs

from tabletop_rules._speed.interning import Interned
from tabletop_rules.errors import SetupError, quote, unknown
from tabletop_rules.text import folded

if TYPE_CHECKING:
    from typing_extensions import TypeVar

    C = TypeVar("C", bound="Card", default="Card")
else:
    from typing import TypeVar

    C = TypeVar("C", bound="Card")


_MOST_CARDS = 100_000


def check_word(what: str, name: object) -> None:
    """Refuse a name that could not be typed as one word of a move or a script."""
    if not isinstance(name, str) or name.split() != [name]:
        raise SetupError(f"the name of a {what} is one word of text, not {quote(name)}")


@attrs.frozen(repr=False)
class Card(Interned):
    """A card with two sides: ``name`` is its face, ``back`` is what shows when it lies face down.

    Subclass it with ``@attrs.frozen`` to add what your rules read, such as a suit or a value.
    Copies of a card are equal, and are in fact one object.
    """

    name: str
    back: str = attrs.field(default="", kw_only=True)
    _order: str = attrs.field(init=False, repr=False)

    @_order.default
    def _natural_order(self) -> str:
        check_word("card", self.name)
        if not isinstance(self.back, str):
            raise SetupError(f"the back of a card is text, not {quote(self.back)}")
        padded = re.sub(r"[0-9]+", lambda digits: digits[0].zfill(9), self.name)
        return f"{padded} {self.name} {self.back}"

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        back = f", back={self.back!r}" if self.back else ""
        return f"{type(self).__name__}({self.name!r}{back})"


@attrs.frozen(repr=False)
class Unseen(Card):
    """The placeholder in a view for a card whose face the seat may not see.

    ``back`` is the back that shows, or empty where that is hidden too or all backs are alike.
    In a deck where only some cards name their back, that of the others shows as ``"plain"``.
    """

    name: str = attrs.field(default="?", init=False)
    _order: str = attrs.field(
        init=False, default=attrs.Factory(lambda self: f"\U0010ffff{self.back}", takes_self=True)
    )

    def __str__(self) -> str:
        return f"?{self.back}"

    def __repr__(self) -> str:
        return f"Unseen(back={self.back!r})" if self.back else "Unseen()"

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> NoReturn:
            raise AttributeError(f"this card is unseen, so it has no {name!r}, only a 'back'")


def listed_cards(cards: Iterable[C]) -> tuple[C, ...]:
    """Cards that a caller gave, checked, in an order that is the same in every run."""
    if isinstance(cards, set | frozenset):
        raise SetupError("a set of cards has no fixed order: give a list")
    if not isinstance(cards, Iterable):
        raise SetupError(f"expected a list of cards, not {quote(cards)}")
    listed = tuple(cards)
    for kind in set(map(type, listed)):
        if not issubclass(kind, Card):
            stray = next(card for card in listed if type(card) is kind)
            raise SetupError(f"expected cards, not {quote(stray)}")
    return listed


@attrs.frozen(init=False, repr=False)
class Deck(Generic[C]):
    """All the cards of a game, in a fixed order. Give the cards, or a count for each.

    >>> deck = Deck({Card("ace"): 2, Card("king"): 1})
    >>> len(deck), [card.name for card in deck.kinds]
    (3, ['ace', 'king'])
    """

    cards: tuple[C, ...]
    """Every card, copies included."""
    kinds: tuple[C, ...] = attrs.field(eq=False)
    """Each different card once."""

    def __init__(self, cards: Iterable[C] | Mapping[C, int] = ()) -> None:
        if isinstance(cards, Mapping):
            for card, count in cards.items():
                if type(count) is not int or count < 0:
                    raise SetupError(f"a deck cannot hold {quote(count)} copies of {card}")
            if (total := sum(cards.values())) > _MOST_CARDS:
                raise SetupError(f"a deck holds at most {_MOST_CARDS:,} cards, not {quote(total)}")
            cards = Counter(cards).elements()
        listed = listed_cards(cards)
        named: dict[str, C] = {}
        for card in listed:
            if type(card) is Unseen:
                raise SetupError("a deck cannot hold an unseen card")
            if named.setdefault(card.name.casefold(), card) != card:
                raise SetupError(f"two different cards are both named {card.name!r}")
        object.__setattr__(self, "cards", listed)
        object.__setattr__(self, "kinds", tuple(named.values()))

    def __len__(self) -> int:
        return len(self.cards)

    def __iter__(self) -> Iterator[C]:
        return iter(self.cards)

    def __repr__(self) -> str:
        return f"Deck({', '.join(f'{n} x {card}' for card, n in Counter(self.cards).items())})"

    def card(self, name: str) -> C:
        """The card with this name."""
        for card in self.kinds:
            if folded(card.name) == folded(str(name)):
                return card
        raise SetupError(unknown("card", name, map(str, self.kinds)))

    def add(self, *cards: C) -> "Deck[C]":
        """This deck with more cards."""
        return Deck(self.cards + cards)

    def remove(self, *cards: C) -> "Deck[C]":
        """This deck less one copy of each card given."""
        left = list(self.cards)
        for card in cards:
            if card not in left:
                raise SetupError(f"the deck has no {card} left to remove")
            left.remove(card)
        return Deck(left)

    def where(self, keep: Callable[[C], bool]) -> "Deck[C]":
        """The cards of this deck that pass a test."""
        return Deck(filter(keep, self.cards))
