"""The unseen cards of a view: how many, where each lies, and what may lie there."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial, reduce
from itertools import chain, islice, repeat
from operator import and_, or_
from typing import Any, NamedTuple

from tabletop_rules._speed.accelerator import accelerated
from tabletop_rules.components.cards import Card, Unseen
from tabletop_rules.components.grids import Cell
from tabletop_rules.components.piles import Hand, Pile, Place, hand_of, pile_of
from tabletop_rules.description.fields import Field, Fields
from tabletop_rules.engine.masking import BLANK
from tabletop_rules.engine.whereabouts import Address, Whereabouts, bits_in, without
from tabletop_rules.rules.views import Spot, View
from tabletop_rules.rules.visibility import HIDDEN
from tabletop_rules.shapes.places import Path, as_written, located, places

Supply = dict[Card, Iterator[Card]]
"""The cards to deal in place of each kind of unseen card."""

Tally = tuple[list[Card], dict[Card, int]]
"""The cards that a view does not show, and how many look how."""


@accelerated
def tally(counts: dict[Card, int], values: Sequence[Any]) -> Tally | None:
    """Take the cards in these fields from the deck's. ``None`` if it lacks one of them."""
    left = counts.copy()
    gaps: dict[Card, int] = {}
    for place in places(*values):
        cards = place.cards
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
    return list(chain.from_iterable(map(repeat, left, left.values()))), gaps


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


class Holding(NamedTuple):
    """A pile or a hand of a view, with what may lie in place of each of its unseen cards."""

    address: Address
    spots: list[Spot]
    takes: list[int]
    """For each spot, a bit for each of the view's unseen cards that it takes."""


class Limits:
    """Works out where the unseen cards of one view may lie."""

    def __init__(self, view: View[Any], unseen: Sequence[Card], copies: Mapping[Card, int]) -> None:
        self._view, self.cards = view, [*unseen]
        self._of_kind = dict.fromkeys(unseen, 0)
        for at, card in enumerate(unseen):
            self._of_kind[card] |= 1 << at
        self._copies = copies

    def holdings(
        self,
        fields: Fields,
        admitted: Mapping[int, frozenset[Card]],
        backs: Mapping[Card, Card],
        may_lie: MayLie | None,
        known: Whereabouts | None,
    ) -> list[Holding]:
        """Each place that can be secret, in the order of ``admitted``, which has their kinds."""
        view, spare = self._view, len(self.cards)
        found: list[tuple[Place[Any], Holding]] = []
        for number, kinds in admitted.items():
            field, usual = fields.card_fields[number], self._only(kinds.__contains__)
            for path, value in _seen(field, view):
                place = Pile([BLANK] * spare) if value is HIDDEN else value
                spots, takes = _spots(fields, field, path, place), []
                for spot in spots:
                    look, allowed = place.cards[spot.index], usual
                    if look is not BLANK:
                        allowed &= self._only(lambda card: backs[card] is look)  # noqa: B023
                    if may_lie:
                        allowed &= self._only(partial(may_lie, view, spot), allowed)
                    takes.append(allowed)
                spare -= len(spots)
                found.append((place, Holding((number, *path), spots, takes)))
        if known:
            self._follow(found, known.copy())
        return [holding for _, holding in found]

    def _only(self, test: Callable[[Card], object], among: int = -1) -> int:
        return sum([bits for card, bits in self._of_kind.items() if bits & among and test(card)])

    def _follow(self, found: list[tuple[Place[Any], Holding]], known: Whereabouts) -> None:
        """Limit each spot to the copies that the seat's whereabouts allow there."""
        rows = []
        for place, (address, spots, takes) in found:
            row = known.rows.get(address, ())
            if isinstance(place, Hand):
                row = without(row, place.cards)
                # Where the gaps of a hand differ, nothing says which entry belongs to which.
                row = known.mixed(row) if len(set(takes)) > 1 else row
            elif len(row) == len(place):
                row = tuple([row[spot.index] for spot in spots])
            rows.append(list(map(known.set_of, row)))
        # The copies in use, and the view's unseen cards, are both in the order of the deck's kinds.
        used = reduce(or_, [each for row in rows for each in row], 0)
        numbered: dict[int, int] = {}
        for card, bits in self._of_kind.items():
            numbered |= zip(bits_in(used & self._copies[card]), bits_in(bits), strict=False)
        renumbered = cache(lambda copies: sum([numbered.get(bit, 0) for bit in bits_in(copies)]))
        for row_sets, (_, holding) in zip(rows, found, strict=True):
            if len(row_sets) == len(holding.takes):
                holding.takes[:] = map(and_, holding.takes, map(renumbered, row_sets))


def _spots(fields: Fields, field: Field, path: tuple[int, ...], place: Place[Any]) -> list[Spot]:
    named = (field.name,) if field.piece is None else (fields.pieces[field.piece], field.name)
    written = as_written(field.read(fields.first), path) if field.has_grid else path
    where = (*named, *written) if path or named[1:] else field.name
    seat = path[0] if path and field.by_seat else None
    unseen = [index for index, look in enumerate(place.cards) if type(look) is Unseen]
    return [Spot(field.name, seat, index, where) for index in unseen]


def _seen(field: Field, view: View[Any]) -> Iterable[tuple[Path, Any]]:
    value = field.read(view.table)
    return [((), HIDDEN)] if value is HIDDEN else located(value)


def in_words(spot: Spot) -> str:
    """``"index 2 of hands[1]"``."""
    path = [each for each in spot.place if isinstance(each, int | Cell)]
    return f"index {spot.index} of {spot.field}{''.join([f'[{at}]' for at in path])}"
