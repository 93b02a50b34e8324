"""Counts the cards that a view does not show, and deals cards in their place."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice, repeat
from typing import Any

from tabletop_rules._speed.accelerator import accelerated
from tabletop_rules.components.cards import Card, Unseen
from tabletop_rules.components.piles import Hand, Place, hand_of, pile_of
from tabletop_rules.components.pools import Pool, Tracked
from tabletop_rules.engine.masking import BLANK
from tabletop_rules.shapes.places import places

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
