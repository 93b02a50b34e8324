"""Who plays with whom, and what a finished game is worth."""

import math
from collections.abc import Iterable, Sequence
from numbers import Real
from typing import Any, TypeAlias

from tabletop_rules.errors import PluginError, as_whole_number, quote

Sides: TypeAlias = tuple[tuple[int, ...], ...]


def checked_sides(given: Any, players: int, game: str) -> Sides:
    """What the rule ``teams`` gave, as tuples."""
    try:
        sides = tuple([tuple(sorted(map(_seat, side))) for side in given])
    except TypeError:
        sides = None
    if sides is None:
        problem = "it must give tuples of seats, as in ((0, 2), (1, 3))"
    elif not all(sides):
        problem = "leave out the empty side"
    elif missing := set(range(players)).difference(*sides):
        problem = f"seat {min(missing)} is on no side, so give it one, of its own if need be"
    elif sum(map(len, sides)) != players:
        problem = f"each seat from 0 to {players - 1} must be on exactly one side"
    else:
        return sides
    raise PluginError(f"the rule teams of {game} gave {quote(given)}: {problem}")


def _seat(value: object) -> int:
    if (seat := as_whole_number(value)) is None:
        raise TypeError
    return seat


def checked_payoffs(given: Any, players: int, game: str) -> tuple[float, ...]:
    """What the rule ``payoffs`` gave, as floats."""
    values = [*given] if isinstance(given, Iterable) and not isinstance(given, dict | set) else []
    if len(values) != players or not all(isinstance(v, Real) and math.isfinite(v) for v in values):
        raise PluginError(
            f"the rule payoffs of {game} gave {quote(given)}: it must give {players} finite "
            "numbers, one for each seat"
        )
    return tuple(map(float, values))


def wins(sides: Sides, winners: Sequence[int]) -> list[int]:
    """For each seat, how many sides its own shares the win among, or 0 if it has not won."""
    winning = [side for side in sides if not set(side).isdisjoint(winners)]
    seats = {seat for side in winning for seat in side}
    return [len(winning) * (seat in seats) for seat in range(sum(map(len, sides)))]


def is_draw(sides: Sides, shared: Sequence[int]) -> bool:
    """Whether there are several sides, and by these :func:`wins` all have won or none has."""
    return len(sides) > 1 and max(shared) in (0, len(sides))


def usual_payoffs(sides: Sides, winners: Sequence[int]) -> tuple[float, ...]:
    """The winning sides share 1 and the others -1. Each seat gets its side's share in full."""
    shared = wins(sides, winners)
    if is_draw(sides, shared):
        return (0.0,) * len(shared)
    return tuple([1 / each if each else -1 / (len(sides) - max(shared)) for each in shared])
