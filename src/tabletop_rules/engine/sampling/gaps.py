"""The unseen cards of a view: how many, where each lies, and what may lie there."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, repeat
from typing import Any, NamedTuple

from tabletop_rules._speed.accelerator import accelerated
from tabletop_rules.components.cards import Card, Unseen
from tabletop_rules.components.piles import Hand, Pile, Place, hand_of, pile_of
from tabletop_rules.components.pools import Pool, Tracked
from tabletop_rules.description.fields import Field, Fields
from tabletop_rules.engine.masking import BLANK
from tabletop_rules.rules.views import Spot, View
from tabletop_rules.rules.visibility import HIDDEN
from tabletop_rules.shapes.places import Path, located, places

Supply = dict[Card, Iterator[Card]]
"""The cards to deal in place of each kind of unseen card."""

Tally = tuple[list[Card], dict[Card, int], list[Pool]]
"""The cards that a view does not show, how many look how, and the pools that it knows."""


@accelerated
def tally(counts: dict[Card, int], values: Sequence[Any]) -> Tally | None:
    """Take the cards in these fields from the deck's. ``None`` if it lacks one of them."""
    left = counts.copy()
    gaps: dict[Card, int] = {}
    pools: list[Pool] = []
    for place in places(*values):
        cards = place.cards
        if type(place._known) is Tracked:
            pools += [share.pool for share in place._known.shares]
        if blanks := cards.count(BLANK) if cards and cards[-1] is BLANK else 0:
            gaps[BLANK] = gaps.get(BLANK, 0) + blanks
            cards = () if blanks == len(cards) else tuple([c for c in cards if c is not BLANK])
        for card in cards:
            if left.get(card):
                left[card] -= 1
            elif type(card) is Unseen:
                gaps[card] = gaps.get(card, 0) + 1
            else:
                return None
    return list(chain.from_iterable(map(repeat, left, left.values()))), gaps, pools


@accelerated
def filled(place: Place[Any], supply: Supply) -> Place[Any]:
    """A pile or a hand with cards from the supply in place of its unseen ones."""
    cards = place.cards
    if cards and cards[0] is BLANK and cards.count(BLANK) == len(cards):
        cards = tuple(islice(supply[BLANK], len(cards)))
    else:
        cards = tuple([next(supply[card]) if card in supply else card for card in cards])
    return hand_of(cards, place._known) if isinstance(place, Hand) else pile_of(cards, place._known)


MayLie = Callable[[View[Any], Spot, Card], object]


class Gap(NamedTuple):
    """One unseen card."""

    spot: Spot
    allowed: frozenset[Card]


class Holding(NamedTuple):
    """A pile or a hand of a view, with a gap for each of its unseen cards."""

    field: Field
    path: tuple[int, ...]
    place: Place[Any]
    gaps: list[Gap]


def holdings(
    view: View[Any],
    fields: Fields,
    dealt: Sequence[Field],
    unseen: Sequence[Card],
    backs: Mapping[Card, Card],
    may_lie: MayLie | None,
) -> Iterator[Holding]:
    """Each pile and hand in the dealt fields, of which one that is hidden whole comes last."""
    kinds, spare = tuple(dict.fromkeys(unseen)), len(unseen)
    for field in dealt:
        for path, value in _seen(field, view):
            place = Pile([BLANK] * spare) if value is HIDDEN else value
            gaps = []
            for spot in _spots(fields, field, path, place):
                look = place.cards[spot.index]
                cards = kinds if look is BLANK else [c for c in kinds if backs[c] is look]
                cards = [c for c in cards if may_lie(view, spot, c)] if may_lie else cards
                gaps.append(Gap(spot, frozenset(cards)))
            spare -= len(gaps)
            yield Holding(field, path, place, gaps)


def secret_places(
    fields: Fields, view: View[Any], state: Any
) -> Iterator[tuple[Place[Any], Place[Any], list[Spot]]]:
    """Each pile or hand that may be secret: in the view, in the state, and its unseen spots."""
    for field in fields:
        if field.holds_cards and field.visibility.shows:
            both = zip(_seen(field, view), places(field.read(state)), strict=True)
            for (path, value), true in both:
                seen = Pile([BLANK] * len(true)) if value is HIDDEN else value
                yield seen, true, _spots(fields, field, path, seen)


def _spots(fields: Fields, field: Field, path: tuple[int, ...], place: Place[Any]) -> list[Spot]:
    named = (field.name,) if field.piece is None else (fields.pieces[field.piece], field.name)
    where = (*named, *path) if path or named[1:] else field.name
    seat = path[0] if path and field.by_seat else None
    unseen = [index for index, look in enumerate(place.cards) if type(look) is Unseen]
    return [Spot(field.name, seat, index, where) for index in unseen]


def _seen(field: Field, view: View[Any]) -> Iterable[tuple[Path, Any]]:
    value = field.read(view.table)
    return [((), HIDDEN)] if value is HIDDEN else located(value)


def in_words(spot: Spot) -> str:
    """``"index 2 of hands[1]"``."""
    path = [each for each in spot.place if isinstance(each, int)]
    return f"index {spot.index} of {spot.field}{''.join([f'[{at}]' for at in path])}"
