"""Deals unseen cards to spots that do not all take every card: by counting, or else by a walk."""

from bisect import bisect
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import accumulate, compress, count
from operator import mul
from random import Random
from typing import Final

from tabletop_rules.components.cards import Card
from tabletop_rules.components.chance import shuffled


class NoDeal(Exception):
    """No deal fits. Its argument is the number of a spot that would get no card."""


class Dealer:
    """Made once for a view. Each deal then takes a bounded time, and is uniform or about so."""

    def __init__(self, cards: Sequence[Card], takes: Sequence[int]) -> None:
        """``takes`` has, for each spot, a bit for each card that may lie there."""
        self._size, parts = len(takes), list[int]()
        alike: dict[int, list[int]] = {}
        for at, each in enumerate(takes):
            alike.setdefault(each, []).append(at)
        for each in alike:  # spots that compete for no card are dealt apart
            joined = [part for part in parts if part & each]
            parts = [*[part for part in parts if not part & each], each | sum(joined)]
        self._parts: list[tuple[list[int], list[Card], _Part | None]] = []
        for part in parts:
            sets = [each for each in alike if each & part or each == part]
            spots = sorted([at for each in sets for at in alike[each]])
            if part.bit_count() != len(spots):
                raise NoDeal(alike.get(0, spots)[-1])
            own, indices = [*compress(cards, _digits(part))], {}
            for each in sets if len(sets) > 1 else ():
                indices[each] = tuple(compress(count(), compress(_digits(each), _digits(part))))
            try:
                method = _Part(own, [indices[takes[at]] for at in spots]) if len(sets) > 1 else None
            except NoDeal as error:
                raise NoDeal(spots[error.args[0]]) from None
            self._parts.append((spots, own, method))

    def deal(self, seed: str) -> list[Card]:
        """A card for each spot."""
        deal: dict[int, Card] = {}
        for number, (spots, cards, method) in enumerate(self._parts):
            dealt = (
                method.deal(f"{seed}:{number}") if method else shuffled(cards, seed, "part", number)
            )
            deal.update(zip(spots, dealt, strict=True))
        return list(map(deal.__getitem__, range(self._size)))


def _digits(bits: int) -> bytes:
    """For each bit, lowest first, a byte that is zero unless it is set."""
    return f"{bits:b}".encode()[::-1].replace(b"0", b"\0")


class _Part:
    """Spots that compete for some cards, and do not all take the same."""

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


MOST_STEPS: Final = 10_000
"""Some 4 ms of counting. What a seat knows in Hearts or Hanabi takes a part of that."""

_Choice = tuple[list[float], list[tuple[int, int]]]
"""The thresholds of a random number, and for each outcome a group and the room before it."""


class Counts:
    """Exactly uniform deals, by counting the ways in which each card can be placed.

    Spots that take the same cards form a group. The cards are placed one by one, and all that the
    rest of the deal depends on is how much room each group has left. That is one number, with a
    digit for each group. A deal is then drawn backwards.
    """

    def __init__(self, sizes: Sequence[int], options: Sequence[Sequence[int]]) -> None:
        """``options`` has the groups that each card may go to. Other cards fill what is left."""
        self._options, self._bases = options, [size + 1 for size in sizes]
        self._units = [*accumulate(self._bases[:-1], mul, initial=1)]
        self._ways: list[dict[int, int]] = [{sum(map(mul, sizes, self._units)): 1}]
        self._choices: list[dict[int, _Choice]] = [{} for _ in options]

    def count(self, others: int, their_groups: Sequence[int]) -> bool:
        """Count, given the other cards. False if it takes too long, or finds no deal."""
        to_come = [others * (group in their_groups) for group in range(len(self._bases))]
        for groups in self._options:
            for group in groups:
                to_come[group] += 1
        steps = 0
        for groups in self._options:
            if (steps := steps + len(self._ways[-1]) * len(groups)) > MOST_STEPS:
                return False
            self._ways.append(self._after(groups, to_come))
            for group in groups:
                to_come[group] -= 1
        digits = list(zip(self._units, self._bases, to_come, strict=True))
        endings = {
            (0, room): ways
            for room, ways in self._ways[-1].items()
            if all(room // unit % base <= coming for unit, base, coming in digits)
        }
        self._last = _choice(endings)
        return bool(endings)

    def _after(self, groups: Sequence[int], to_come: Sequence[int]) -> dict[int, int]:
        digits = [(self._units[g], self._bases[g], to_come[g]) for g in groups]
        after: dict[int, int] = {}
        for room, ways in self._ways[-1].items():
            moves = []
            for unit, base, coming in digits:
                if (free := room // unit % base) >= coming:  # it needs each card that is to come
                    moves = [(unit, free)]
                    break
                if free:
                    moves.append((unit, free))
            for unit, free in moves:
                after[room - unit] = after.get(room - unit, 0) + ways * free
        return after

    def groups(self, random: Callable[[], float]) -> list[int]:
        """A group for each card."""
        thresholds, outcomes = self._last
        room, chosen = outcomes[bisect(thresholds, random())][1], []
        for card in range(len(self._options) - 1, -1, -1):
            thresholds, outcomes = self._choices[card].get(room) or self._before(card, room)
            group, room = outcomes[bisect(thresholds, random())]
            chosen.append(group)
        return chosen[::-1]

    def _before(self, card: int, room: int) -> _Choice:
        weights = {}
        for group in self._options[card]:
            unit, base = self._units[group], self._bases[group]
            free = room // unit % base + 1
            if free < base and (ways := self._ways[card].get(room + unit)):
                weights[group, room + unit] = ways * free
        choice = self._choices[card][room] = _choice(weights)
        return choice


def _choice(weights: dict[tuple[int, int], int]) -> _Choice:
    sums = [*accumulate(weights.values())]
    return [each / sums[-1] for each in sums[:-1]], [*weights]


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
    """For deals that are too many to count: one is found, and changed a fixed number of times.

    Each change is as likely as the one that undoes it, and any deal can be reached from any other.
    So the result tends to uniform, and it fits however few changes are made.
    """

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
