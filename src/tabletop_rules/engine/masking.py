"""The one place where a state is filtered for a seat."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from tabletop_rules.components.cards import Card, Deck, Unseen
from tabletop_rules.components.knowledge import bits, tidy
from tabletop_rules.components.piles import Hand, Pile, Place, hand_of, pile_of
from tabletop_rules.engine.layout import Field, Layout, with_values
from tabletop_rules.engine.state import State
from tabletop_rules.engine.visibility import HIDDEN, Shows

BLANK = Unseen()


def face_down(deck: Deck[Any]) -> dict[Card, Card]:
    """How each card looks with its back showing. Empty where backs are alike, and tell nothing."""
    if len({card.back for card in deck.kinds}) < 2:
        return {}
    # An empty back means "hidden" in a view, so beside other backs it needs a name.
    return {card: Unseen(back=card.back or "plain") for card in deck.kinds}


@lru_cache(maxsize=512)
def _blanks(in_hand: bool, size: int) -> Place[Any]:
    return Hand([BLANK] * size) if in_hand else Pile([BLANK] * size)


class Masker:
    """Turns a state into the table of a view."""

    def __init__(self, layout: Layout, deck: Deck[Any]) -> None:
        self._fields = [f for f in layout.fields if f.holds_cards or f.visibility.shows]
        self._face_down = face_down(deck)

    def table(self, state: State, seat: int | None) -> State:
        """The state with all that this seat may not know taken out."""
        bit = bits([seat])
        values = [(field, self._field(field, state, seat, bit)) for field in self._fields]
        return state.evolve(chance=HIDDEN, _game="", **with_values(state, values))

    def _field(self, field: Field, state: State, seat: int | None, bit: int) -> Any:
        value, sees = field.read(state), field.visibility.sees
        if sees is None:
            return self._value(field, value, field.visibility.shows is None, bit)
        if not field.visibility.per_seat:
            return self._value(field, value, sees(state, seat), bit)
        return tuple(
            [self._value(field, v, sees(state, seat, owner), bit) for owner, v in enumerate(value)]
        )

    def _value(self, field: Field, value: Any, visible: bool, bit: int) -> Any:
        shows = field.visibility.shows
        if not field.holds_cards or shows is Shows.NOTHING:
            return value if visible else HIDDEN
        if not isinstance(value, Place):
            if not isinstance(value, tuple):
                raise field.fault(f"must hold piles or hands, not a {type(value).__name__}")
            return tuple([self._value(field, entry, visible, bit) for entry in value])
        # What other seats know is their secret, so only this seat's marks stay.
        known = value._known and tidy([mark & bit for mark in value._known])
        if visible:
            return value._with_knowledge(known) if value._known else value
        if not known and (shows is Shows.COUNT or not self._face_down):
            return _blanks(isinstance(value, Hand), len(value.cards))
        cards = self._backs(value, shows)
        if known:
            cards = [f if k else b for f, b, k in zip(value.cards, cards, known, strict=True)]
        if isinstance(value, Hand):  # sorted again, or the order would hint at the faces
            return hand_of(tuple(cards), known)
        return pile_of(tuple(cards), known)

    def _backs(self, place: Place[Any], shows: Shows | None) -> Sequence[Card]:
        cards = place.cards
        on_top = shows is Shows.TOP_BACK and not isinstance(place, Hand)
        showing = cards if shows is Shows.BACKS else cards[:1] if on_top else ()
        backs = [self._face_down.get(card, BLANK) for card in showing]
        return backs + [BLANK] * (len(cards) - len(backs))
