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
from tabletop_rules.engine.whereabouts import Address, Whereabouts, copies_in, without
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
    place: Place[Any]
    takes: list[int]
    """For each spot, a bit for each of the view's unseen cards that it takes."""
    fields: Fields

    @property
    def gaps(self) -> list[int]:
        """The positions of its unseen cards."""
        return [index for index, look in enumerate(self.place.cards) if type(look) is Unseen]

    @property
    def spots(self) -> list[Spot]:
        """The same as a rule is told them."""
        fields, (number, *indices) = self.fields, self.address
        field, path = fields.card_fields[number], tuple(indices)
        named = (field.name,) if field.piece is None else (fields.pieces[field.piece], field.name)
        written = as_written(field.read(fields.first), path) if field.has_grid else path
        where = (*named, *written) if path or named[1:] else field.name
        seat = path[0] if path and field.by_seat else None
        return [Spot(field.name, seat, index, where) for index in self.gaps]


class Limits:
    """Works out where the unseen cards of one view may lie."""

    def __init__(self, view: View[Any], unseen: Sequence[Card], copies: Mapping[Card, int]) -> None:
        self._view, self.cards = view, [*unseen]
        self._of_kind, self._copies = copies_in(unseen), copies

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
        found: list[Holding] = []
        showing = cache(lambda look: self._only(lambda card: look in (BLANK, backs.get(card))))
        for number, kinds in admitted.items():
            field, usual = fields.card_fields[number], self._only(kinds.__contains__)
            for path, value in _seen(field, view):
                place = Pile([BLANK] * spare) if value is HIDDEN else value
                takes = [usual & showing(look) for look in place.cards if type(look) is Unseen]
                found.append(holding := Holding((number, *path), place, takes, fields))
                if may_lie and takes:
                    tests = [partial(may_lie, view, spot) for spot in holding.spots]
                    takes[:] = map(and_, takes, map(self._only, tests, takes))
                spare -= len(takes)
        if known:
            self._follow(found, known.copy())
        return found

    def _only(self, test: Callable[[Card], object], among: int = -1) -> int:
        return sum([bits for card, bits in self._of_kind.items() if bits & among and test(card)])

    def _follow(self, found: list[Holding], known: Whereabouts) -> None:
        """Limit each spot to the copies that the seat's whereabouts allow there."""
        rows = []
        for holding in found:
            address, place, takes, _ = holding
            row = known.rows.get(address, ())
            if isinstance(place, Hand):
                row = without(row, place.cards)
                # Where the gaps of a hand differ, nothing says which entry belongs to which.
                row = known.mixed(row) if len(set(takes)) > 1 else row
            elif len(takes) < len(row) == len(place):
                row = tuple(map(row.__getitem__, holding.gaps))
            rows.append([each if type(each) is int else known.set_of(each) for each in row])
        sets = set[int]().union(*rows)
        used = reduce(or_, sets, 0)
        renumbered = {copies: self._renumbered(copies, used) for copies in sets}
        for row_sets, holding in zip(rows, found, strict=True):
            if len(row_sets) == len(holding.takes):
                holding.takes[:] = map(and_, holding.takes, map(renumbered.__getitem__, row_sets))

    def _renumbered(self, copies: int, used: int) -> int:
        """A kind's copies that are in use stand for its unseen cards in the view, in order."""
        found = 0
        for card, bits in self._of_kind.items():
            if own := copies & (in_use := used & self._copies[card]):
                first = bits & -bits
                while own:  # each run of neighbouring copies
                    run = own & ~(own + (lowest := own & -own))
                    before, own = (in_use & lowest - 1).bit_count(), own ^ run
                    found |= run // lowest * first << before & bits
        return found


def _seen(field: Field, view: View[Any]) -> Iterable[tuple[Path, Any]]:
    value = field.read(view.table)
    return [((), HIDDEN)] if value is HIDDEN else located(value)


def in_words(spot: Spot) -> str:
    """``"index 2 of hands[1]"``."""
    path = [each for each in spot.place if isinstance(each, int | Cell)]
    return f"index {spot.index} of {spot.field}{''.join([f'[{at}]' for at in path])}"
