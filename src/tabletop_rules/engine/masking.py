"""The one place where a state is filtered for a seat."""

from collections.abc import Callable
from typing import Any

from tabletop_rules._speed.memo import Memo
from tabletop_rules.assembly.fields import Field, Layout, with_values
from tabletop_rules.components.cards import Card, Deck, Unseen
from tabletop_rules.components.knowledge import Known, bit_of, tidy
from tabletop_rules.components.piles import Hand, Pile, Place, hand_of, pile_of
from tabletop_rules.rules.groups import Together
from tabletop_rules.rules.state import State
from tabletop_rules.rules.visibility import HIDDEN, Shows, is_owner

BLANK = Unseen()

Mask = Callable[[Any, int | None, State], Any]
"""From the value of a field, a seat and the state, to what that seat sees of the value."""


def face_down(deck: Deck[Any]) -> dict[Card, Card]:
    """How each card looks with its back showing. Empty where backs are alike, and tell nothing."""
    if len({card.back for card in deck.kinds}) < 2:
        return {}
    # An empty back means "hidden" in a view, so beside other backs it needs a name.
    return {card: Unseen(back=card.back or "plain") for card in deck.kinds}


class Masker:
    """Turns a state into the table of a view. Each field gets a mask made for it at load."""

    def __init__(self, layout: Layout, deck: Deck[Any], hides_answers: bool) -> None:
        self._hides_answers = hides_answers
        backs = face_down(deck)
        fields = [f for f in layout.fields if f.holds_cards or f.visibility.shows]
        masks = [(field, _mask(field, backs)) for field in fields]
        self._of_state = [(field.name, mask) for field, mask in masks if field.piece is None]
        self._of_pieces = [(field, mask) for field, mask in masks if field.piece is not None]

    def table(self, state: State, seat: int | None) -> State:
        """The state with all that this seat may not know taken out."""
        changes: dict[str, Any] = {"chance": HIDDEN, "_game": ""}
        for name, mask in self._of_state:
            changes[name] = mask(getattr(state, name), seat, state)
        if self._hides_answers and state.agenda and isinstance(head := state.agenda[0], Together):
            changes["agenda"] = (head._seen_by(seat), *state.agenda[1:])
        if self._of_pieces:
            values = [(f, mask(f.read(state), seat, state)) for f, mask in self._of_pieces]
            changes |= with_values(state, values)
        return state._unchecked(**changes)


def _mask(field: Field, backs: dict[Card, Card]) -> Mask:
    show, hide, sees = _shower(field), _hider(field, backs), field.visibility.sees
    if sees is None:
        return hide if field.visibility.shows else show

    def whole(value: Any, seat: int | None, state: State) -> Any:
        return (show if sees(state, seat) else hide)(value, seat, state)

    def each(value: Any, seat: int | None, state: State) -> Any:
        entries, owner = [], 0
        for entry in value:
            visible = seat == owner if sees is is_owner else sees(state, seat, owner)
            entries.append((show if visible else hide)(entry, seat, state))
            owner += 1  # noqa: SIM113 - enumerate is slower
        return tuple(entries)

    return each if field.visibility.per_seat else whole


def _shower(field: Field) -> Mask:
    def show(value: Any, seat: int | None, state: State) -> Any:
        if isinstance(value, Place):
            return value._with_knowledge(_own_marks(value, seat)) if value._known else value
        return tuple([show(entry, seat, state) for entry in _entries(field, value)])

    return show if field.holds_cards else lambda value, seat, state: value


def _hider(field: Field, backs: dict[Card, Card]) -> Mask:
    shows = field.visibility.shows
    if shows is Shows.NOTHING or not field.holds_cards:
        return lambda value, seat, state: HIDDEN
    all_blank, all_backs = shows is Shows.COUNT or not backs, shows is Shows.BACKS

    def hide(value: Any, seat: int | None, state: State) -> Any:
        if not isinstance(value, Place):
            return tuple([hide(entry, seat, state) for entry in _entries(field, value)])
        cards, known = value.cards, value._known and _own_marks(value, seat)
        if all_blank and not known:
            return _blanks[type(value), len(cards)]
        in_hand = isinstance(value, Hand)
        faces = () if all_blank else cards if all_backs else () if in_hand else cards[:1]
        seen = tuple([backs.get(card, BLANK) for card in faces])
        seen += (BLANK,) * (len(cards) - len(seen))
        if known:
            seen = tuple([f if k else b for f, b, k in zip(cards, seen, known, strict=True)])
        # A hand is sorted again, or its order would hint at the faces.
        return hand_of(seen, known) if in_hand else pile_of(seen, known)

    return hide


@Memo
def _blanks(key: tuple[type, int]) -> Place[Any]:
    cls, size = key
    return (Hand if issubclass(cls, Hand) else Pile)([BLANK] * size)


def _own_marks(place: Place[Any], seat: int | None) -> Known:
    """What other seats know is their secret, so only this seat's marks stay."""
    bit = bit_of(seat)
    shares = [share for share in place._shares if share.bit == bit]
    return tidy([mark & bit for mark in place._known], shares)


def _entries(field: Field, value: object) -> tuple[Any, ...]:
    if not isinstance(value, tuple):
        raise field.fault(f"must hold piles or hands, not a {type(value).__name__}")
    return value
