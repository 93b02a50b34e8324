"""All that is kept of the games played: sums, whose size does not grow with their number."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import TypeAlias

import attrs

from tabletop_rules.rules import sides
from tabletop_rules.simulation.intervals import Exact, Moments
from tabletop_rules.simulation.playing import Outcome

Measure: TypeAlias = tuple[str, int | tuple[int, ...]]
"""What is measured, and the bot, seat or side that it is measured for (0 for the whole game)."""


@attrs.define
class Tally:
    """The sums of each measure over some games."""

    players: int
    sums: defaultdict[Measure, Moments] = attrs.Factory(lambda: defaultdict(Moments))
    lengths: Counter[int] = attrs.Factory(Counter)
    unfinished: int = 0
    verbs: set[str] = attrs.Factory(set)
    sides: set[tuple[int, ...]] = attrs.Factory(set)
    """Every side that some game had."""

    def add(self, measured: dict[Measure, Exact]) -> None:
        """Take in the measures of one game."""
        sums = self.sums
        for measure, value in measured.items():
            sums[measure].add(value)

    def count(self, outcome: Outcome) -> None:
        """Take in one game's length, whether it ended, its kinds of move, and its sides."""
        self.lengths[outcome.length] += 1
        self.unfinished += not outcome.finished
        self.verbs |= outcome.verbs
        if outcome.sides is None:
            return
        self.sides.update(outcome.sides)
        won, points = _wins(outcome), _points(outcome)
        for side in outcome.sides:
            self.sums["side wins", side].add(won[side[0]])
            total = sum([points[seat] for seat in side])
            self.sums["side score", side].add(_unit(self.players) // len(side) * total)

    def merge(self, other: "Tally") -> None:
        """Take in all the games of another."""
        for measure, moments in other.sums.items():
            self.sums[measure].merge(moments)
        self.lengths.update(other.lengths)
        self.unfinished += other.unfinished
        self.verbs |= other.verbs
        self.sides |= other.sides

    def moments(self, what: str, index: int | tuple[int, ...] = 0) -> Moments:
        """The sums of one measure, in moves, points or wins."""
        return self.sums[what, index].per(_unit(self.players))


def measures(
    outcome: Outcome, seats: Sequence[int], alike: Sequence[Sequence[int]]
) -> dict[Measure, Exact]:
    """What one game counts for, given each bot's seat and the groups of bots that are alike."""
    players = len(seats)
    unit, wins, points = _unit(players), _wins(outcome), _points(outcome)
    fair_share = sum(wins) // players
    measured: dict[Measure, Exact] = {
        ("length", 0): unit * outcome.length,
        ("score", 0): unit // players * sum(points),
        ("first_seat", 0): wins[0] - fair_share,
    }
    for bot, seat in enumerate(seats):
        measured["bot wins", bot] = measured["seat wins", seat] = wins[seat]
        measured["bot score", bot] = measured["seat score", seat] = unit * points[seat]
    for group in alike:
        won = sum([wins[seats[bot]] for bot in group])
        measured["edge", group[0]] = won // len(group) - fair_share
    return measured


def _wins(outcome: Outcome) -> list[int]:
    """A side's win counts in full for each of its seats. Sides that tie split it."""
    unit, winners = _unit(len(outcome.scores)), set(outcome.winners)
    if outcome.sides is None:
        return [unit // len(winners) if at in winners else 0 for at in range(len(outcome.scores))]
    return [among and unit // among for among in sides.wins(outcome.sides, outcome.winners)]


def _points(outcome: Outcome) -> list[Exact]:
    return [each if type(each) is int else Fraction(float(each)) for each in outcome.scores]


@cache
def _unit(players: int) -> int:
    # Measures count in so small a part of a win that a split win, averaged over any number of
    # seats, is still a whole number.
    return math.lcm(*range(1, players + 1)) ** 2
