"""The order of poker hands."""

from collections import Counter
from collections.abc import Iterable
from itertools import combinations

from tabletop_rules import PlayingCard

ACE_TO_FIVE = [14, 5, 4, 3, 2]
Strength = tuple[list[int], list[int]]


def strength(cards: Iterable[PlayingCard]) -> Strength:
    """A key that sorts hands by the best five of their cards, the strongest last."""
    return max(map(_strength_of_five, combinations(cards, 5)))


def _strength_of_five(cards: tuple[PlayingCard, ...]) -> Strength:
    counts = Counter(card.value for card in cards)
    values = sorted(counts, key=lambda value: (counts[value], value), reverse=True)
    # The sizes of the groups already sort the rest: [4, 1] > [3, 2] > [3, 1, 1] > [2, 2, 1].
    shape = [counts[value] for value in values]
    if values == ACE_TO_FIVE:
        values = [5, 4, 3, 2, 1]
    is_straight = len(values) == 5 and values[0] - values[4] == 4
    is_flush = len({card.suit for card in cards}) == 1
    if is_straight and is_flush:
        shape = [5]
    elif is_straight or is_flush:  # between three of a kind and a full house
        shape = [3, 1, 3] if is_flush else [3, 1, 2]
    return shape, values
