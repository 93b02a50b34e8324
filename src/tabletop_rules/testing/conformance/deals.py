"""Which deals are possible for a seat. The sampler alone says so."""

from collections import defaultdict
from collections.abc import Mapping
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

from tabletop_rules.components.cards import Card
from tabletop_rules.components.marks import bit_of
from tabletop_rules.components.piles import Hand
from tabletop_rules.description.fields import Field
from tabletop_rules.engine.game import Game, description_of, sampler_of
from tabletop_rules.engine.sampling.dealing import first_deal
from tabletop_rules.engine.sampling.gaps import in_words
from tabletop_rules.engine.whereabouts import bits_in
from tabletop_rules.rules.views import Spot, View
from tabletop_rules.testing.conformance.moves import Broken, who

_MOST_TRIES = 1_000


class Gap(NamedTuple):
    """A card that a seat does not see."""

    card: Card
    at: int
    """Its position in its pile or hand, or in the result of a shuffle."""
    location: Any = None
    hand: object = None
    """The location again, if it is a hand."""
    takes: int = 1
    """A bit for each of the unseen cards that a sample may put here."""
    bit: int = 1
    """That of this card, or 0 if it was not settled which copy it is."""


def resampled(game: Game) -> list[Field]:
    """The secret fields that hold no cards, to which a resampler gives values."""
    return [field for field in description_of(game).fields if field.visibility.resample]


def gaps_of(game: Game, view: View[Any], state: Any) -> list[Gap]:
    """The unseen cards of the true state, which the seat's samples must be able to deal."""
    if not isinstance(found := _matched(game, view, state), str):
        return found
    if isinstance(fault := _matched(game, view, state, follows=False), str):
        raise Broken(
            f"may_lie tells {who(view.seat)} that {fault}, where it is: rule out only what is "
            "certain, and forget it when the cards change",
            check="samples",
        )
    raise Broken(
        f"{who(view.seat)} concludes from what it saw that {found}, where it is: move cards with "
        "move_cards and shuffle_cards, and not by hand",
        check="samples",
    )


def is_dealt(game: Game, view: View[Any], state: Any) -> bool:
    """Whether samples of a view can have the cards of a state that shows the same ones."""
    found = _matched(game, view, state)
    return not isinstance(found, str) and all(gap.bit for gap in found)


def _matched(game: Game, view: View[Any], state: Any, *, follows: bool = True) -> list[Gap] | str:
    """Each unseen card as a copy that its spot takes. Or else, in words, one that fits nowhere."""
    sampler, copies = sampler_of(game), defaultdict[Card, int](int)
    unseen, holdings = sampler.holdings(view, follows=follows)
    for number, card in enumerate(unseen):
        copies[card] |= 1 << number
    gaps, spots, reach = list[Gap](), list[Spot](), []
    for holding in holdings:
        location, takes = sampler.tracker.locations[holding.address], holding.takes
        place = location.read(state)
        faces, cards = location.faces(state, place, bit_of(view.seat)), place.cards
        hidden = [at for at, face in enumerate(faces) if face is None]
        hand = location if isinstance(place, Hand) else None
        order: list[int] | int = [*range(len(takes))]
        if hand and len(set(takes)) > 1:  # its cards may fit in any order
            fitting = [[n for n, t in enumerate(takes) if t & copies[cards[at]]] for at in hidden]
            order = first_deal(fitting)
        if isinstance(order, int):
            return f"the {cards[hidden[order]]} cannot be at {in_words(holding.spots[0])}"
        spots += map(holding.spots.__getitem__, order)
        for at, number in zip(hidden, order, strict=True):
            gaps.append(Gap(cards[at], at, location, hand, takes[number], 0))
            reach.append(reduce(or_, takes) if hand else takes[number])
    if settled := _settled(gaps, copies):
        return settled
    # Another order of some hand may yet fit.
    deal = first_deal([bits_in(r & copies[gap.card]) for r, gap in zip(reach, gaps, strict=True)])
    if isinstance(deal, int):
        return f"the {gaps[deal].card} cannot be at {in_words(spots[deal])}"
    return _settled(_reordered(gaps, reach, copies), copies) or gaps


def _settled(gaps: list[Gap], copies: Mapping[Card, int]) -> list[Gap]:
    """The gaps with a different copy for each, or none of them."""
    deal = first_deal([bits_in(gap.takes & copies[gap.card]) for gap in gaps])
    if isinstance(deal, int):
        return []
    return [gap._replace(bit=bit) for gap, bit in zip(gaps, deal, strict=True)]


def _reordered(gaps: list[Gap], reach: list[int], copies: Mapping[Card, int]) -> list[Gap]:
    """The gaps with the spots of each hand in an order that fits, or none if it finds no order.

    ``reach`` has what any spot of a gap's hand takes. Cards get their spots one by one.
    """
    hands = {gap.hand for gap, takes in zip(gaps, reach, strict=True) if gap.takes != takes}
    loose = [at for at, gap in enumerate(gaps) if gap.hand in hands]
    stack = [(reach, loose, [(gaps[at].hand, gaps[at].takes) for at in loose])]
    for _ in range(_MOST_TRIES):
        if not stack:
            break
        given, waiting, free = stack.pop()
        if not waiting:
            return [gap._replace(takes=takes) for gap, takes in zip(gaps, given, strict=True)]
        card, hand = gaps[at := waiting[0]].card, gaps[at].hand
        for spot in dict.fromkeys([spot for spot in free if spot[0] is hand]):
            tried, left = [*given[:at], spot[1], *given[at + 1 :]], [*free]
            left.remove(spot)
            rivals = [t for t, gap in zip(tried, gaps, strict=True) if gap.card is card]
            rest = [copies[gaps[each].card] for each in waiting[1:] if gaps[each].hand is hand]
            for_copies = [bits_in(takes & copies[card]) for takes in rivals]
            for_spots = [[n for n, (h, t) in enumerate(left) if h is hand and t & c] for c in rest]
            if not any(isinstance(first_deal(each), int) for each in (for_copies, for_spots)):
                stack.append((tried, waiting[1:], left))
    return []
