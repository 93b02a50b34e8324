"""Exactly uniform deals, by counting the ways in which each card can be placed.

Spots that take the same cards form a group. The cards are placed one by one, and all that the rest
of the deal depends on is how much room each group has left. A deal is then drawn backwards.
"""

from bisect import bisect
from collections.abc import Callable, Sequence
from itertools import accumulate
from operator import mul
from typing import Final

MOST_STEPS: Final = 100_000
"""Some 40 ms of counting. What a seat knows of a pack of 52 takes a small part of that."""

_Choice = tuple[list[float], list[tuple[int, int]]]
"""The thresholds of a random number, and for each outcome a group and the room before it."""


class Counts:
    """The room of all groups is one number, with a digit for each."""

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
