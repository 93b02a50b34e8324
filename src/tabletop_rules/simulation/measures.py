"""The measures: what each game counts for, and how that is worded."""

import math
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import groupby, pairwise
from numbers import Integral, Real
from typing import Any, Final, NamedTuple, TypeAlias, cast

from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import described, quote
from tabletop_rules.records.match import Match
from tabletop_rules.rules.events import GameOver
from tabletop_rules.rules.sides import Sides, wins
from tabletop_rules.simulation.intervals import ANY_NUMBER, Number, Scale
from tabletop_rules.simulation.playing import (
    Outcome,
    SimulationError,
    match_of,
    rules_fault,
    with_record,
)
from tabletop_rules.simulation.titles import title

Measures: TypeAlias = Mapping[str, Callable[[Match], float | None]]
"""A caller's own measures, by name."""

Values: TypeAlias = dict[str, Number]
"""What one game counts for. A measure that does not apply to it is left out."""

MOVES: Final = "moves:"
EVENTS: Final = "events:"
COUNTS: Final = (MOVES, EVENTS)
"""How the names of counts start. A game that leaves one out counts as 0."""

_LARGEST: Final = 1e100  # so that a variance fits in a float
_FROM_ZERO: Final = Scale(0)
_YES_OR_NO: Final = Scale(0, 1, swings=True)


class Kind(NamedTuple):
    """How a measure is worded, and what values it can take."""

    label: str
    scale: Scale = ANY_NUMBER
    is_rate: bool = False
    is_custom: bool = False


OF_PLAY: Final = {
    "forced": Kind("forced moves", Scale(0, 1), is_rate=True),
    "choices": Kind("choices per move", Scale(1)),
    "lead_changes": Kind("lead changes", _FROM_ZERO),
    "comeback": Kind("half-way leader loses", _YES_OR_NO, is_rate=True),
    "margin": Kind("winning margin"),
}
_OF_THE_END: Final = {"length": Kind("game length", _FROM_ZERO), "score": Kind("mean score")}
_ADVANTAGES: Final = {
    "advantage_0": "first-seat advantage",
    "edge": "better bot's edge",
    "first_bot_edge": "first bot's edge",
}


def built_in(name: str, *games: Game) -> Kind:
    """The kind of a measure that is not the caller's, in these games of one size."""
    if name.startswith(COUNTS):
        noun, _, which = name.partition(":")
        return Kind(f"{which} {noun}", _FROM_ZERO)
    if kind := (_OF_THE_END | OF_PLAY).get(name):
        return kind
    label = _ADVANTAGES.get(name, f"seat {name.rpartition('_')[2]} advantage")
    players, has_teams = games[0].players, any(description_of(game).has_teams for game in games)
    most = (players - 1) / players  # a seat that wins alone, or with teams one that loses alone
    return Kind(label, Scale(-most if has_teams else -1 / players, most, swings=True), is_rate=True)


def custom(name: str, only_bools: bool) -> Kind:
    """The kind of a caller's measure. One that gives only true or false is a rate."""
    return Kind(name, _YES_OR_NO if only_bools else ANY_NUMBER, only_bools, is_custom=True)


def is_reserved(name: str) -> bool:
    """Whether rows or comparisons depend on this name. A caller's may displace any other."""
    facts = "game|seed|side|setup|players|variants|finished|winners|actions|length|score"
    families = r"(bot|score|win|advantage)_\d+|(first_bot_)?edge|(moves|events|edge|option):.*"
    return bool(re.fullmatch(f"{facts}|{families}", name, re.DOTALL))


def points(outcome: Outcome) -> list[Number]:
    """The final scores, as numbers that add up exactly."""
    return [each if type(each) is int else Fraction(float(each)) for each in outcome.standings[-1]]


def shares(outcome: Outcome) -> Sequence[Number]:
    """Each seat's share of the win."""
    return _shares(_sides(outcome), outcome.winners)[0]


@lru_cache(maxsize=1024)
def _shares(sides: Sides, winners: tuple[int, ...]) -> tuple[list[Number], Values]:
    # A side's win counts in full for each of its seats. Sides that tie split it.
    won: list[Number] = [Fraction(1, n) if n > 1 else n for n in wins(sides, winners)]
    return won, {f"advantage_{seat}": each - mean(won) for seat, each in enumerate(won)}


def mean(values: Sequence[Any]) -> Number:
    """The exact mean of whole numbers and fractions."""
    return values[0] if len(values) == 1 else Fraction(sum(values), len(values))


def of_game(outcome: Outcome) -> Values:
    """The built-in measures of one game."""
    length, choices, sides = len(outcome.moves), outcome.choices, _sides(outcome)
    _, advantages = _shares(sides, outcome.winners)
    values: Values = {"length": length, "score": mean(points(outcome)), **advantages}
    if length:
        values |= {"forced": choices.count(1) / length, "choices": sum(choices) / length}
    if len(sides) > 1:
        values |= _of_the_race(outcome, sides)
    verbs = Counter([move.verb for move, _ in outcome.moves])
    kinds = Counter([event.kind for event in outcome.events if type(event) is not GameOver])
    values |= {MOVES + verb: count for verb, count in verbs.items()}
    return values | {EVENTS + kind: count for kind, count in kinds.items()}


def _sides(outcome: Outcome) -> Sides:
    return outcome.sides or outcome.game.teams(outcome.state)


def _of_the_race(outcome: Outcome, sides: Sides) -> Values:
    sign, standings = -1 if outcome.game.rules.low_score_wins else 1, outcome.standings

    def merits(scores: Sequence[int]) -> list[float]:
        if outcome.sides is None:
            return [sign * float(each) for each in scores]
        return [sign * math.fsum([scores[seat] for seat in side]) / len(side) for side in sides]

    def leader(scores: Sequence[int]) -> int | None:
        try:
            best = max(each := merits(scores))
        except (LookupError, TypeError, ValueError):  # only the final scores must make sense
            return None
        return each.index(best) if each.count(best) == 1 else None

    leaders = [side for scores, _ in groupby(standings) if (side := leader(scores)) is not None]
    values: Values = {"lead_changes": sum([old != new for old, new in pairwise(leaders)])}
    won = [at for at, side in enumerate(sides) if not set(side).isdisjoint(outcome.winners)]
    if won and (half_way := leader(standings[len(outcome.moves) // 2])) is not None:
        values["comeback"] = half_way not in won
    if won:
        final = merits(standings[-1])
        values["margin"] = 0.0 if won[1:] else final.pop(won[0]) - max(final)
    return values


def of_caller(measures: Measures, outcome: Outcome, number: int) -> Values:
    """The caller's measures of one finished game."""
    game, seed, moves = outcome.game, outcome.seed, outcome.moves

    def fault(deed: str) -> SimulationError:
        where = f"game {number} of {title(game)}, with the seed '{seed}'"
        error = SimulationError(f"the measure {name!r} {deed} in {where}")
        return with_record(error, game, seed, moves)

    try:
        match, values = match_of(game, seed, moves), {}
    except Exception as error:
        raise rules_fault(error, "when its moves were made again", game, seed, moves) from error
    for name, measure in measures.items():
        try:
            given = measure(match)
        except (Exception, SystemExit) as error:
            raise fault(f"raised {described(error)}") from error
        if (value := _number(given)) is not None:
            values[name] = value
        elif given is not None:
            raise fault(f"gave {quote(given)}, not a finite number or None,")
    return values


def _number(value: Any) -> Number | None:
    if getattr(value, "shape", None) == () and hasattr(value, "item"):  # one of NumPy's
        value = value.item()
    if type(value) is bool:
        return value
    if not isinstance(value, Real) or not -_LARGEST < cast(float, value) < _LARGEST:
        return None
    return int(value) if isinstance(value, Integral) else float(value)
