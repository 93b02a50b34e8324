"""Deals unseen cards to spots that do not all take every card."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from tabletop_rules.components.cards import Card
from tabletop_rules.components.chance import shuffled
from tabletop_rules.engine.sampling.counting import Counts
from tabletop_rules.engine.sampling.walking import Walk, first_deal


class NoDeal(Exception):
    """No deal fits. Its argument is the number of a spot that would get no card."""


class Dealer:
    """Made once for a view. Each deal then takes a bounded time, and is uniform or about so."""

    def __init__(self, cards: Sequence[Card], takes: Sequence[tuple[int, ...]]) -> None:
        """``takes`` has, for each spot, the indices of the cards that may lie there."""
        groups = {each: number for number, each in enumerate(dict.fromkeys(takes))}
        self._cards, self._groups = cards, [groups[each] for each in takes]
        options: list[list[int]] = [[] for _ in cards]
        for accepted, group in groups.items():
            for card in accepted:
                options[card].append(group)
        # With like cards side by side, few groups are partly filled at a time.
        ordered = sorted(zip(options, range(len(cards)), strict=True))
        # The largest set of like cards needs no counting: it takes the spots that are left.
        usual = [*Counter(map(tuple, options)).most_common(1)[0][0]]
        bound = [(where, cards[at]) for where, at in ordered if where != usual]
        self._others = [cards[at] for where, at in ordered if where == usual]
        self._bound, self._sizes = [card for _, card in bound], [0] * len(groups)
        for group in self._groups:
            self._sizes[group] += 1
        counts = Counts(self._sizes, [where for where, _ in bound])
        self._method: Counts | Walk = counts
        if not counts.count(len(self._others), usual):
            if isinstance(first := first_deal(takes), int):
                raise NoDeal(first)
            self._method = Walk(takes, first)

    def deal(self, seed: str) -> list[Card]:
        """A card for each spot."""
        random = Random(seed.encode("utf-8", "surrogatepass")).random
        if isinstance(self._method, Walk):
            return [self._cards[card] for card in self._method.deal(random)]
        spots: list[list[int]] = [[] for _ in self._sizes]
        for spot in shuffled([*range(len(self._groups))], seed, "sample", 1):
            spots[self._groups[spot]].append(spot)
        deal = [*self._cards]
        for card, group in zip(self._bound, self._method.groups(random), strict=True):
            deal[spots[group].pop()] = card
        rest = [spot for group in spots for spot in group]
        for spot, card in zip(rest, shuffled(self._others, seed, "sample", 0), strict=True):
            deal[spot] = card
        return deal
