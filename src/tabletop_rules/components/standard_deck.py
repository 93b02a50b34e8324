"""The 52 cards of the French pack, and its jokers."""

from collections.abc import Sequence
from itertools import product
from typing import Any, Final

import attrs

from tabletop_rules.components.cards import Card, Deck
from tabletop_rules.components.piles import Hand, Place
from tabletop_rules.errors import SetupError, as_whole_number, quote

_RANKS: Final = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "j", "q", "k", "a")
_SUITS: Final = ("clubs", "diamonds", "hearts", "spades")
_JOKERS: Final = ("black-joker", "red-joker")
_VALUES: Final = {rank: value for value, rank in enumerate((*_RANKS, "joker"), 2)}


@attrs.frozen(repr=False)
class PlayingCard(Card):
    """A card of :func:`standard_deck`, named as in ``2c``, ``10d``, ``qs`` or ``red-joker``.

    A :class:`Hand` sorts them by value and then by suit, but is shown in the order of the deck.
    """

    rank: str
    """``"2"`` to ``"10"``, ``"j"``, ``"q"``, ``"k"``, ``"a"`` or ``"joker"``."""
    suit: str
    """``"clubs"``, ``"diamonds"``, ``"hearts"`` or ``"spades"``. A joker's is empty."""

    def __attrs_post_init__(self) -> None:
        object.__setattr__(self, "_order", f"{self.value:09} {self._order}")

    @property
    def value(self) -> int:
        """The rank as a number, aces high: 2 to 14, 15 for a joker, and 0 for any other rank."""
        return _VALUES.get(self.rank, 0)


def standard_deck(*, jokers: int = 0, by_suit: bool = False) -> Deck[PlayingCard]:
    """The 52 cards from ``2c`` to ``as``, rank by rank, and then the jokers, half of them red.

    With ``by_suit`` the same cards come suit by suit, as players hold them in a trick-taking game.

    >>> deck = standard_deck(jokers=2)
    >>> len(deck), deck.card("qs").suit, deck.card("qs").value
    (54, 'spades', 12)
    >>> len(standard_deck().where(lambda card: card.value >= 7))
    32
    """
    count = as_whole_number(jokers)
    if count is None or count < 0:
        raise SetupError(f"jokers is a whole number from 0, not {quote(jokers)}")
    black, red = [PlayingCard(name, "joker", "") for name in _JOKERS]
    pairs = [pair[::-1] for pair in product(_SUITS, _RANKS)] if by_suit else product(_RANKS, _SUITS)
    cards = {PlayingCard(rank + suit[0], rank, suit): 1 for rank, suit in pairs}
    return Deck(cards | {black: count - count // 2, red: count // 2})


def as_shown(place: Place[Any], deck: Deck[Any]) -> Sequence[Card]:
    """The cards of a place as players see them: a hand of playing cards in the deck's order."""
    if not isinstance(place, Hand) or not any(isinstance(card, PlayingCard) for card in place):
        return place.cards
    positions = {card: at for at, card in enumerate(deck.kinds)}
    return sorted(place, key=lambda card: positions.get(card, len(positions)))
