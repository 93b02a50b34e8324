"""Plays some of the workers' games again, to check that they play as the caller does."""

import gc
import math
import random
import sys
import time
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial
from typing import Any, Final, TypeAlias

from tabletop_rules.engine.game import Game
from tabletop_rules.registry.offers import Bot
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.groups import PASS
from tabletop_rules.rules.views import View
from tabletop_rules.simulation.measures import of_caller
from tabletop_rules.simulation.plan import Plan, Trace
from tabletop_rules.simulation.playing import Outcome, SimulationError, deal_seed, generator, play
from tabletop_rules.simulation.titles import title

# The rules, each bot and each measure get this much time at once, and this share of the run's.
_FIRST_SECONDS: Final = 0.5
_SHARE: Final = 0.02
# How long to look for a second answer from something that has disagreed with a worker.
_REPEATS: Final = 200
_REPEAT_SECONDS: Final = 1.0

_OUTSIDE: Final = frozenset({"time", "socket", "_socket", "select", "_io"})
_ADVICE: Final = (
    "Workers import each module afresh, so they miss a value that was changed there while running. "
    "Make that value a setting or an argument, or use one job"
)

Trial: TypeAlias = Callable[[Callable[[], bool]], object]
"""Gives what differs from the worker's game, or ``None``. Its argument says when to give up."""


class Audit:
    """Raises :class:`SimulationError` on seeing that a worker differs from this process."""

    def __init__(self, plan: Plan) -> None:
        self._plan, self._start = plan, time.perf_counter()
        self._spent: defaultdict[Hashable, float] = defaultdict(float)

    def check(self, traces: Sequence[Trace]) -> None:
        """Look at as many of these games as there is time for."""
        for trace in traces:
            if self._time_left(trace.setup) > 0:
                self._check_game(trace)

    def _check_game(self, trace: Trace) -> None:
        plan, setup = self._plan, self._plan.setups[trace.setup]
        start = time.perf_counter()
        outcome = _played_again(plan, trace)
        self._spent[trace.setup] += (time.perf_counter() - start) * len(plan.setups)
        if outcome is None:
            if _is_repeatable(lambda _: not _played_again(plan, trace)):
                raise self._refusal("the rules give another result", trace)
            self._spent[trace.setup] = math.inf
            return
        for seat, at in enumerate(trace.seated):
            bot, first = setup.bots_in(trace.number)[at], setup.entrants.index(setup.entrants[at])
            if self._differs(("bot", first), partial(_other_move, bot, outcome, seat)):
                raise self._refusal(f"the bot {bot.name!r} makes another move", trace)
        for name in plan.measures if outcome.state.over else ():
            if self._differs(name, partial(_other_value, plan, name, outcome, trace)):
                raise self._refusal(f"the measure {name!r} gives another value", trace)

    def _differs(self, key: Hashable, trial: Trial) -> bool:
        """Whether a bot or a measure disagrees with a worker, though never with itself."""
        if (left := self._time_left(key)) <= 0:
            return False
        start = time.perf_counter()
        with suppress(Exception, SystemExit):  # it may need what only the workers have
            if trial(lambda: time.perf_counter() > start + left) is None:
                self._spent[key] += time.perf_counter() - start
                return False
            if _is_repeatable(trial):
                return True
        self._spent[key] = math.inf
        return False

    def _time_left(self, key: Hashable) -> float:
        return _FIRST_SECONDS + _SHARE * (time.perf_counter() - self._start) - self._spent[key]

    def _refusal(self, deed: str, trace: Trace) -> SimulationError:
        game = title(self._plan.setups[trace.setup].game)
        return SimulationError(
            f"{deed} in a worker than here, in game {trace.number} of {game}. {_ADVICE}. "
            "If the code depends on the order of a set, sort that"
        )


def _played_again(plan: Plan, trace: Trace) -> Outcome | None:
    """The game of a worker's moves, if they lead to the same result here."""
    setup, seed = plan.setups[trace.setup], deal_seed(plan.seed, trace.number)
    moves = deque(trace.moves)

    def follow(game: Game, view: View[Any], random: object) -> Any:
        return moves.popleft()[0] if moves[0][1] == view.seat else PASS

    with suppress(SimulationError):
        bots = [Bot("worker", follow)] * len(trace.seated)
        outcome = play(setup.game, bots, seed, plan.move_limit, events=plan.events, views=True)
        if setup.facts(outcome, trace.seated) == trace.facts:
            return outcome
    return None


def _other_move(
    bot: Bot, outcome: Outcome, seat: int, is_enough: Callable[[], bool]
) -> tuple[int, Action] | None:
    """The first answer of a bot that is not the worker's, and which of its answers that is."""
    game, own = outcome.game, generator(outcome.seed, seat)
    for at, (view, theirs) in enumerate([each for each in outcome.asked if each[0].seat == seat]):
        ours = str(bot.choose(game, view, own))
        if ours != str(theirs) and str(move := game.parse_action(ours)) != str(theirs):
            return at, move
        if is_enough():
            break
    return None


def _other_value(
    plan: Plan, name: str, outcome: Outcome, trace: Trace, is_enough: object
) -> list[object] | None:
    """A measure's value, if it is not the worker's. Machines may round the last digits apart."""
    theirs = trace.measured.get(name)
    ours = of_caller({name: plan.measures[name]}, outcome, trace.number).get(name)
    is_close = ours is not None and theirs is not None and math.isclose(ours, theirs, abs_tol=1e-12)
    return None if ours == theirs or is_close else [ours]


def _is_repeatable(trial: Trial) -> bool:
    """Whether it keeps finding one difference, and asks no clock, network or dice of its own.

    Repeating is not enough: a search for a fixed time often agrees with itself on one machine.
    """
    if sys.getprofile():  # a profiler is at work, so there is no watching it
        return False
    outside, collects = list[object](), gc.isenabled()

    def watch(frame: object, event: str, called: Any) -> None:
        if event == "c_call" and _is_outside(called):
            outside.append(called)

    gc.disable()  # a collection may run anyone's code
    sys.setprofile(watch)
    try:
        first = trial(lambda: bool(outside))
    finally:
        sys.setprofile(None)
        if collects:
            gc.enable()
    deadline = time.perf_counter() + _REPEAT_SECONDS
    for _ in range(_REPEATS):
        if outside or not first or trial(lambda: False) != first:
            return False
        if time.perf_counter() > deadline:
            break
    return True


def _is_outside(called: Any) -> bool:
    holder, name = getattr(called, "__self__", None), called.__name__
    return (
        (getattr(called, "__module__", None) or type(holder).__module__) in _OUTSIDE
        or holder is getattr(random.random, "__self__", None)
        or (holder is datetime and name in ("now", "utcnow", "today"))
        or name in ("urandom", "getpid")
    )
