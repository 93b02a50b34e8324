"""All that is kept of the games played: sums, whose size does not grow with their number."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import TypeAlias

import attrs

from tabletop_rules.simulation.intervals import Exact, Moments
from tabletop_rules.simulation.playing import Outcome

Measure: TypeAlias = tuple[str, int]
"""What is measured, and the bot or the seat that it is measured for (0 for the whole game)."""


@attrs.define
class Tally:
    """The sums of each measure over some games."""

    players: int
    sums: defaultdict[Measure, Moments] = attrs.Factory(lambda: defaultdict(Moments))
    lengths: Counter[int] = attrs.Factory(Counter)
    unfinished: int = 0
    verbs: set[str] = attrs.Factory(set)

    def add(self, measured: dict[Measure, Exact]) -> None:
        """Take in the measures of one game."""
        sums = self.sums
        for measure, value in measured.items():
            sums[measure].add(value)

    def count(self, outcome: Outcome) -> None:
        """Take in one game's length, whether it ended, and the kinds of move made in it."""
        self.lengths[outcome.length] += 1
        self.unfinished += not outcome.finished
        self.verbs |= outcome.verbs

    def merge(self, other: "Tally") -> None:
        """Take in all the games of another."""
        for measure, moments in other.sums.items():
            self.sums[measure].merge(moments)
        self.lengths.update(other.lengths)
        self.unfinished += other.unfinished
        self.verbs |= other.verbs

    def moments(self, what: str, index: int = 0) -> Moments:
        """The sums of one measure, in moves, points or wins."""
        return self.sums[what, index].per(_unit(self.players))


def measures(
    outcome: Outcome, seats: Sequence[int], teams: Sequence[Sequence[int]]
) -> dict[Measure, Exact]:
    """What one game counts for, given each bot's seat and the groups of bots that are alike."""
    players = len(seats)
    unit, winners = _unit(players), set(outcome.winners)
    wins = [unit // len(winners) if seat in winners else 0 for seat in range(players)]
    points = [s if type(s) is int else Fraction(float(s)) for s in outcome.scores]
    fair_share = sum(wins) // players
    measured: dict[Measure, Exact] = {
        ("length", 0): unit * outcome.length,
        ("score", 0): unit // players * sum(points),
        ("first_seat", 0): wins[0] - fair_share,
    }
    for bot, seat in enumerate(seats):
        measured["bot wins", bot] = measured["seat wins", seat] = wins[seat]
        measured["bot score", bot] = measured["seat score", seat] = unit * points[seat]
    for team in teams:
        won = sum([wins[seats[bot]] for bot in team])
        measured["edge", team[0]] = won // len(team) - fair_share
    return measured


@cache
def _unit(players: int) -> int:
    # Measures count in so small a part of a win that a split win, averaged over any number of
    # seats, is still a whole number.
    return math.lcm(*range(1, players + 1)) ** 2
