"""The one place where a state is filtered for a seat."""

from collections.abc import Callable
from itertools import compress
from operator import not_
from sys import intern
from typing import Any, NamedTuple

from tabletop_rules._speed.accelerator import remembered
from tabletop_rules.components.cards import Card, Deck, Unseen
from tabletop_rules.components.marks import Known, bit_of, spelt_out, tidy, watchers
from tabletop_rules.components.piles import (
    Hand,
    Pile,
    Place,
    by_order,
    hand_of,
    pile_of,
    sorted_hand,
)
from tabletop_rules.description.fields import Field, with_values
from tabletop_rules.description.whole import Description
from tabletop_rules.engine.trail import Tracker
from tabletop_rules.rules.groups import Together
from tabletop_rules.rules.state import State, awaited
from tabletop_rules.rules.visibility import HIDDEN, Shows, is_owner
from tabletop_rules.shapes.places import places, with_places

BLANK = Unseen()

Mask = Callable[[Any, int | None, State], Any]
"""From the value of a field, a seat and the state, to what that seat sees of the value."""


def face_down(deck: Deck[Any]) -> dict[Card, Card]:
    """How each card looks with its back showing. Empty where backs are alike, and tell nothing."""
    if len({card.back for card in deck.kinds}) < 2:
        return {}
    # An empty back means "hidden" in a view, so beside other backs it needs a name.
    return {card: Unseen(back=card.back or "plain") for card in deck.kinds}


# The accelerator masks the usual fields itself, and c/views.h repeats these numbers.
_NOBODY, _OWNER, _EVERYONE = range(3)
_BACKS_SHOWN = {Shows.COUNT: 0, Shows.TOP_BACK: 1, Shows.BACKS: 2}


class FieldMask(NamedTuple):
    """The mask of one field of the state, and the same as data."""

    name: str
    mask: Mask
    seers: int | None
    """Who sees the faces. ``None`` if it takes the mask to tell."""
    backs_shown: int
    backs: dict[Card, Card]


class Masker:
    """Turns a state into the table of a view. Each field gets a mask made for it at load."""

    __slots__ = ("_hides_answers", "_of_pieces", "_of_state", "_only_state", "_secret", "_tracker")

    def __init__(self, described: Description, tracker: Tracker) -> None:
        self._hides_answers = Together in described.decisions
        backs = face_down(described.rules.deck())
        masked = [f for f in described.fields if f.holds_cards or f.visibility.shows]
        self._of_state = tuple([_field_mask(f, backs) for f in masked if f.piece is None])
        self._of_pieces = [(f, _mask(f, backs)) for f in masked if f.piece is not None]
        is_usual = all(each.seers is not None for each in self._of_state)
        self._only_state = is_usual and not (self._hides_answers or self._of_pieces)
        self._tracker = tracker
        held = zip(described.fields.card_fields, tracker.locations.readers, strict=True)
        self._secret = [read for field, read in held if field.visibility.shows]

    def table(self, state: State, seat: int | None) -> State:
        """The state with all that this seat may not know taken out."""
        changes: dict[str, Any] = {"chance": HIDDEN, "_game": "", "_trail": None}
        if self._has_lost_sight(state, seat):
            changes["_trail"] = self._tracker.of_view(state, seat)
        for name, mask, _, _, _ in self._of_state:
            changes[name] = mask(getattr(state, name), seat, state)
        if self._hides_answers and isinstance(head := awaited(state), Together):
            changes["agenda"] = (head._seen_by(seat), *state.agenda[1:])
        if self._of_pieces:
            values = [(f, mask(f.read(state), seat, state)) for f, mask in self._of_pieces]
            changes |= with_values(state, values)
        return state._unchecked(**changes)

    def _has_lost_sight(self, state: State, seat: int | None) -> bool:
        """Whether it has a trail, or has watched a shuffle that no call has yet moved a card of."""
        seats = state._trail.link.seats if state._trail else 0
        for read in self._secret:
            value = read(state)
            for place in value if type(value) is tuple else (value,):
                if getattr(place, "_known", True):  # it has marks, or further places
                    seats |= watchers([mark for each in places(place) for mark in each._known])
        return bool(seats and seats & bit_of(seat))


def _field_mask(field: Field, backs: dict[Card, Card]) -> FieldMask:
    shows, sees = field.visibility.shows, field.visibility.sees
    seers = None
    if (
        field.holds_cards
        and shows not in (Shows.NOTHING, Shows.TOP)
        and (sees is None or sees is is_owner)
    ):
        seers = _OWNER if sees else _NOBODY if shows else _EVERYONE
    shown = _BACKS_SHOWN.get(shows, 0) if backs and shows else 0
    return FieldMask(intern(field.name), _mask(field, backs), seers, shown, backs)


def _mask(field: Field, backs: dict[Card, Card]) -> Mask:
    show, hide, sees = _shower(field), _hider(field, backs), field.visibility.sees
    if sees is None:
        return hide if field.visibility.shows else show

    def whole(value: Any, seat: int | None, state: State) -> Any:
        return (show if sees(state, seat) else hide)(value, seat, state)

    def each(value: Any, seat: int | None, state: State) -> Any:
        entries = []
        for owner, entry in enumerate(value):
            visible = seat == owner if sees is is_owner else sees(state, seat, owner)
            entries.append((show if visible else hide)(entry, seat, state))
        return tuple(entries)

    def hands(value: Any, seat: int | None, state: State) -> Any:
        """What ``each`` gives for hands with no backs to show, in half the time."""
        entries = [*value]
        for owner, entry in enumerate(value):
            if type(entry) is not Hand or entry._known:
                entries[owner] = (show if seat == owner else hide)(entry, seat, state)
            elif seat != owner:
                entries[owner] = blanks(Hand, len(entry.cards))
        return tuple(entries)

    if sees is is_owner and field.holds_cards and not backs:
        return hands
    return each if field.visibility.per_seat else whole


def _shower(field: Field) -> Mask:
    def show(value: Any, seat: int | None, state: object = None) -> Any:
        if isinstance(value, Place):
            return value._with_knowledge(_own_marks(value, seat)) if value._known else value
        return with_places(value, show, seat, field.fault)

    return show if field.holds_cards else lambda value, seat, state: value


def _hider(field: Field, backs: dict[Card, Card]) -> Mask:
    shows = field.visibility.shows
    if shows is Shows.NOTHING or not field.holds_cards:
        return lambda value, seat, state: HIDDEN
    all_blank, all_backs = shows in (Shows.COUNT, Shows.TOP) or not backs, shows is Shows.BACKS
    shows_top = shows is Shows.TOP

    def hide(value: Any, seat: int | None, state: object = None) -> Any:
        if not isinstance(value, Place):
            return with_places(value, hide, seat, field.fault)
        cards, known = value.cards, value._known and _own_marks(value, seat)
        if shows_top and cards:
            known = (bit_of(seat), *spelt_out(known, len(cards))[1:])
        if all_blank and not known:
            return blanks(type(value), len(cards))
        in_hand = isinstance(value, Hand)
        faces = () if all_blank else cards if all_backs else () if in_hand else cards[:1]
        seen = tuple([backs.get(card, BLANK) for card in faces])
        seen += (BLANK,) * (len(cards) - len(seen))
        # A hand is sorted again, or its order would hint at the faces.
        if not known:
            return hand_of(seen, ()) if in_hand else pile_of(seen, ())
        if in_hand:
            gaps = sorted(compress(seen, map(not_, known)), key=by_order)
            marks = (*filter(None, known), *[0] * len(gaps))
            return sorted_hand((*compress(cards, known), *gaps), marks)
        return pile_of(tuple([cards[at] if known[at] else b for at, b in enumerate(seen)]), known)

    return hide


@remembered
def blanks(cls: type, size: int) -> Place[Any]:
    """A pile or a hand of which only the size shows."""
    return (Hand if issubclass(cls, Hand) else Pile)([BLANK] * size)


def _own_marks(place: Place[Any], seat: int | None) -> Known:
    """What other seats know is their secret, so only this seat's marks stay."""
    bit = bit_of(seat)
    return tidy([mark & bit for mark in place._marks()])
