"""Who sits where in each game, so that partners stay together and all get a turn at each seat."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from typing import Final, Self

import attrs

from tabletop_rules.bots import RANDOM
from tabletop_rules.description.whole import fixed_teams
from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import SetupError, listing
from tabletop_rules.rules.sides import Sides
from tabletop_rules.simulation.playing import SimulationError, play

_TRIALS: Final = 20
_TRIAL_MOVES: Final = 1000
_MIXED: Final = "the sides change from game to game, so different bots may have been partners"
_UNEVEN: Final = (
    "sides of different sizes cannot change places unless one bot plays each, "
    "so these figures do not tell skill from the luck of the seat"
)


@attrs.frozen
class Seating:
    """How a list of bots takes the seats."""

    sides: Sides | None
    """The seats that go together, or ``None`` if each deal says which do."""
    teams: Sides = ()
    """If one bot plays each side, the positions in the list that it has."""
    rated: int = 0
    """In a tournament, the number of bots."""
    is_fair: bool = True
    """Whether every bot gets a turn at every side."""
    remark: str = ""
    """What a reader of the figures must know about it, as a clause."""

    @classmethod
    def of_list(cls, game: Game, names: Sequence[str], alike: Sequence[Sequence[int]]) -> Self:
        """For a bot in each seat. ``alike`` groups the positions that hold the same one."""
        seen, are_dealt = _sides_of(game) if alike[1:] else ([_alone(game)], False)
        if seen[1:]:
            fitting = [teams for sides in seen if (teams := _teams(alike, sides))]
            if are_dealt and fitting and len({len(sides) for sides in seen}) == 1:
                return cls(None, fitting[0])
            return cls(_alone(game), remark=_MIXED)
        (sides,) = seen
        is_even = len({len(side) for side in sides}) == 1
        if all(any(set(side) <= set(group) for group in alike) for side in sides):
            return cls(sides, () if is_even else sides)
        if not is_even:
            return cls(sides, is_fair=False, remark=_UNEVEN)
        partners = ", against ".join(
            [listing([names[seat] for seat in side], "and") for side in sides]
        )
        return cls(sides, remark=f"the sides were {partners}" if sides[1:] else "")

    @classmethod
    def of_tournament(cls, game: Game, bots: int) -> Self:
        """For any number of bots. One plays a whole side, if the sides are known before play."""
        seen, are_dealt = _sides_of(game)
        if all(len(sides) == 1 for sides in seen):
            raise SetupError(f"{game} has only one side, so no bot can beat another: use simulate")
        if not seen[1:]:
            return cls(seen[0], rated=bots)
        return cls(None, rated=bots) if are_dealt else cls(_alone(game), rated=bots, remark=_MIXED)

    def seats(self, game: Game, number: int, seed: str) -> dict[int, Sequence[int]]:
        """The seats of each bot in one game, by its position in the list."""
        sides = self.sides or _dealt(game, seed)
        if self.rated:
            seated = round_robin(self.rated, sides, number)
            return {bot: [at for at, each in enumerate(seated) if each == bot] for bot in seated}
        if len(self.teams) == len(sides):
            turned = [sides[(at + number) % len(sides)] for at in range(len(sides))]
            return {bot: to for team, to in zip(self.teams, turned, strict=True) for bot in team}
        return {
            bot: [ring[(at + number) % len(ring)]]
            for ring in _rings(self.sides or _alone(game))
            for at, bot in enumerate(ring)
        }


def round_robin(bots: int, places: Sides, number: int) -> list[int]:
    """The bot in each seat of a tournament's game. The seats of one place get the same bot.

    Each run of ``bots`` games gives every bot every seat once. The runs go through all the ways
    to fill the other places, in long strides, so that a short tournament is well mixed too.
    """
    others = list(range(1, max(bots, len(places))))
    orders = math.perm(len(others), len(places) - 1)
    stride = next(each for each in count(orders * 618 // 1000) if math.gcd(each, orders) == 1)
    order, chosen = number // bots * stride % orders, [0]
    for _ in places[1:]:
        order, at = divmod(order, len(others))
        chosen.append(others.pop(at))
    slots = {seat: slot for place, slot in zip(places, chosen, strict=True) for seat in place}
    return [(slots[seat] + number) % bots for seat in sorted(slots)]


def _rings(sides: Sides) -> Iterator[list[int]]:
    """The seats of the sides of each size, in an order in which a step takes side to side."""
    for size in {len(side) for side in sides}:
        yield [side[at] for at in range(size) for side in sides if len(side) == size]


def _teams(alike: Sequence[Sequence[int]], sides: Sides) -> Sides:
    """The list cut into teams of one bot each, of the sizes of these sides. Empty if none fit."""
    left, teams = [list(group) for group in alike], []
    for size in sorted(map(len, sides), reverse=True):
        if len(group := max(left, key=len)) < size:
            return ()
        teams.append(tuple(group[:size]))
        del group[:size]
    return tuple(sorted(teams))


def _sides_of(game: Game) -> tuple[list[Sides], bool]:
    """The sides that games end with, and whether each has its own from the deal on.

    A rule that reads the state may give anything until the sides are settled, so games are played.
    """
    if not description_of(game).has_teams:
        return [_alone(game)], True
    if fixed := fixed_teams(game.rules):
        return [tuple(sorted(fixed))], True
    ends = {}
    for seed in map(str, range(_TRIALS)):
        with suppress(SimulationError):  # the real games report a fault, with their own seed
            outcome = play(game, [RANDOM] * game.players, seed, _TRIAL_MOVES, events=False)
            ends[seed] = tuple(sorted(outcome.sides or ()))
    are_dealt = all(_dealt(game, seed) == sides for seed, sides in ends.items())
    return sorted(set(ends.values())) or [_alone(game)], are_dealt


def _dealt(game: Game, seed: str) -> Sides:
    with suppress(Exception):  # the rule may have no answer yet
        return tuple(sorted(game.teams(game.start(seed))))
    return _alone(game)


def _alone(game: Game) -> Sides:
    return tuple(zip(range(game.players)))
