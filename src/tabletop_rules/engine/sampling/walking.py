"""Deals that are too many to count: one is found, and then changed a fixed number of times.

Each change is as likely as the one that undoes it, and any deal can be reached from any other. So
the result tends to uniform, and it fits however few changes are made.
"""

from collections.abc import Callable, Sequence
from typing import Final

_SWEEPS: Final = 24
_SPOTS_FOR_A_RING: Final = 10


def first_deal(takes: Sequence[Sequence[int]]) -> list[int] | int:
    """A different card for each spot, from those that it takes. Or else a spot that gets none."""
    holders: dict[int, int] = {}
    deal = [-1] * len(takes)
    for start in sorted(range(len(takes)), key=lambda spot: len(takes[spot])):
        # Look for a free card. A spot whose card is wanted looks for another in turn.
        wanted_by: dict[int, int] = {}
        queue, card = [start], -1
        for spot in queue:
            new = [each for each in takes[spot] if each not in wanted_by]
            wanted_by |= dict.fromkeys(new, spot)
            if (card := next((each for each in new if each not in holders), -1)) >= 0:
                break
            queue += [holders[each] for each in new]
        else:
            return start
        while card >= 0:
            holders[card] = spot = wanted_by[card]
            deal[spot], card = card, deal[spot]
    return deal


class Walk:
    """Changes a deal in which each card has a spot."""

    def __init__(self, takes: Sequence[Sequence[int]], first: Sequence[int]) -> None:
        self._takes, self._first = takes, first
        sets = {id(cards): frozenset(cards) for cards in takes}
        self._accepts = [sets[id(cards)] for cards in takes]

    def deal(self, random: Callable[[], float]) -> list[int]:
        """A card for each spot."""
        deal, accepts = [*self._first], self._accepts
        holders = sorted(range(len(deal)), key=deal.__getitem__)
        for _ in range(_SWEEPS):
            for spot, cards in enumerate(self._takes):
                own, card = deal[spot], cards[int(random() * len(cards))]
                if own in accepts[other := holders[card]]:
                    deal[spot], deal[other], holders[card], holders[own] = card, own, spot, other
            # A fixed number of turns could leave a lone ring where it began.
            for _ in range(int(random() * 2) + len(deal) // _SPOTS_FOR_A_RING):
                self._turn_a_ring(deal, holders, random)
        return deal

    def _turn_a_ring(
        self, deal: list[int], holders: list[int], random: Callable[[], float]
    ) -> None:
        """Each spot asks for another card, until they form a ring. Swaps alone can be stuck."""
        spot, wants = int(random() * len(deal)), dict[int, int]()
        while spot not in wants:
            cards = self._takes[spot]
            card = cards[int(random() * (len(cards) - 1))]
            wants[spot] = card = cards[-1] if card == deal[spot] else card
            spot = holders[card]
        while (card := wants.pop(spot, -1)) >= 0:
            deal[spot], holders[card], spot = card, spot, holders[card]
