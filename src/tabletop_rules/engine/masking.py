"""The one place where a state is filtered for a seat."""

from typing import Any

from tabletop_rules.components.cards import Card, Deck, Unseen
from tabletop_rules.components.knowledge import Known, bit_of, tidy
from tabletop_rules.components.piles import Hand, Place, by_order, hand_of, pile_of
from tabletop_rules.engine.layout import Field, Layout, with_values
from tabletop_rules.engine.memo import Memo
from tabletop_rules.engine.state import State
from tabletop_rules.engine.visibility import HIDDEN, Shows, is_owner

BLANK = Unseen()

_BACKS, _COUNT, _NOTHING = Shows.BACKS, Shows.COUNT, Shows.NOTHING  # an enum is slow to read


def face_down(deck: Deck[Any]) -> dict[Card, Card]:
    """How each card looks with its back showing. Empty where backs are alike, and tell nothing."""
    if len({card.back for card in deck.kinds}) < 2:
        return {}
    # An empty back means "hidden" in a view, so beside other backs it needs a name.
    return {card: Unseen(back=card.back or "plain") for card in deck.kinds}


class Masker:
    """Turns a state into the table of a view."""

    def __init__(self, layout: Layout, deck: Deck[Any]) -> None:
        self._fields = [f for f in layout.fields if f.holds_cards or f.visibility.shows]
        self._face_down = face_down(deck)

    def table(self, state: State, seat: int | None) -> State:
        """The state with all that this seat may not know taken out."""
        bit, values = bit_of(seat), []
        for field in self._fields:
            value, declared = field.read(state), field.visibility
            sees = declared.sees
            if declared.per_seat and sees is not None:
                entries: list[Any] = []
                for entry in value:
                    owner = len(entries)
                    visible = seat == owner if sees is is_owner else sees(state, seat, owner)
                    entries.append((self._shown if visible else self._hidden)(field, entry, bit))
                values.append((field, tuple(entries)))
            elif declared.shows is None or (sees is not None and sees(state, seat)):
                values.append((field, self._shown(field, value, bit)))
            else:
                values.append((field, self._hidden(field, value, bit)))
        return state._unchecked(chance=HIDDEN, _game="", **with_values(state, values))

    def _shown(self, field: Field, value: Any, bit: int) -> Any:
        if isinstance(value, Place):
            return value._with_knowledge(_own_marks(value, bit)) if value._known else value
        if not field.holds_cards:
            return value
        return tuple([self._shown(field, entry, bit) for entry in _entries(field, value)])

    def _hidden(self, field: Field, value: Any, bit: int) -> Any:
        shows = field.visibility.shows
        if shows is _NOTHING or not field.holds_cards:
            return HIDDEN
        if not isinstance(value, Place):
            return tuple([self._hidden(field, entry, bit) for entry in _entries(field, value)])
        cards, in_hand = value.cards, isinstance(value, Hand)
        if not self._face_down or shows is _COUNT:
            showing: tuple[Card, ...] = ()
        else:
            faces = cards if shows is _BACKS else () if in_hand else cards[:1]
            showing = tuple([self._face_down.get(card, BLANK) for card in faces])
        if not value._known or not (known := _own_marks(value, bit)):
            showing = tuple(sorted(showing, key=by_order)) if in_hand and showing else showing
            return _looks[in_hand, showing, len(cards)]
        backs = _looks[False, showing, len(cards)].cards
        seen = tuple([f if k else b for f, b, k in zip(cards, backs, known, strict=True)])
        # A hand is sorted again, or its order would hint at the faces.
        return hand_of(seen, known) if in_hand else pile_of(seen, known)


@Memo
def _looks(key: tuple[bool, tuple[Card, ...], int]) -> Place[Any]:
    """A hand or a pile of a size, with these backs showing. Those that look alike are shared."""
    in_hand, showing, size = key
    backs = showing + (BLANK,) * (size - len(showing))
    return hand_of(backs, ()) if in_hand else pile_of(backs, ())


def _own_marks(place: Place[Any], bit: int) -> Known:
    """What other seats know is their secret, so only this seat's marks stay."""
    return tidy([mark & bit for mark in place._known])


def _entries(field: Field, value: object) -> tuple[Any, ...]:
    if not isinstance(value, tuple):
        raise field.fault(f"must hold piles or hands, not a {type(value).__name__}")
    return value
