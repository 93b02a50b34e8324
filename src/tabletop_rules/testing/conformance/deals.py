"""Which deals are possible for a seat. The sampler alone says so."""

from collections import defaultdict
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

from tabletop_rules.components.cards import Card
from tabletop_rules.components.marks import bit_of
from tabletop_rules.components.piles import Hand
from tabletop_rules.engine.game import Game, sampler_of
from tabletop_rules.engine.sampling.dealing import first_deal
from tabletop_rules.engine.sampling.gaps import in_words
from tabletop_rules.engine.whereabouts import bits_in
from tabletop_rules.rules.views import View
from tabletop_rules.testing.conformance.moves import Broken, who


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
    gaps, spots, reach = list[Gap](), [], []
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
        for at, number in zip(hidden, order, strict=True):
            gaps.append(Gap(cards[at], at, location, hand, takes[number], 0))
            spots.append(holding.spots[number])
            reach.append(reduce(or_, takes) if hand else takes[number])
    deal = first_deal([bits_in(gap.takes & copies[gap.card]) for gap in gaps])
    if not isinstance(deal, int):
        return [gap._replace(bit=bit) for gap, bit in zip(gaps, deal, strict=True)]
    # Another order of some hand may yet fit.
    deal = first_deal([bits_in(r & copies[gap.card]) for r, gap in zip(reach, gaps, strict=True)])
    if isinstance(deal, int):
        return f"the {gaps[deal].card} cannot be at {in_words(spots[deal])}"
    return gaps
