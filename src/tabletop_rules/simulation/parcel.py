"""A plan on its way to a worker, and the task that the worker runs."""

import pickle
import time
import traceback
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any, Final, NamedTuple

from tabletop_rules.errors import PluginError, TabletopError
from tabletop_rules.registry.pickling import Copy
from tabletop_rules.simulation.plan import Plan, Played

_TRACED: Final = 16


class Batch(NamedTuple):
    """What a worker sends back."""

    played: Played
    seconds: float


class Parcel:
    """A plan that always pickles. What is wrong with it is raised when it is opened.

    An executor that fails to pickle or unpickle a task tends to break as a whole, and to lose
    the reason. Within one process it is never pickled, so threads can run any bot.
    """

    def __init__(self, content: Plan | Copy | bytes | PluginError) -> None:
        self._content = content

    def __reduce__(self) -> tuple[Any, ...]:
        return Parcel, (self.sealed,)

    @cached_property
    def sealed(self) -> Copy | bytes | PluginError:
        """A copy with all its code or, failing that, a pickle that needs the main script."""
        if not isinstance(plan := self._content, Plan):
            return plan
        try:
            return Copy.of(plan)
        except Exception as error:
            with suppress(Exception):
                return pickle.dumps(plan)
            return PluginError(f"{_blamed(plan, error)}. Or use one job, which needs no pickle")

    @property
    def is_copy(self) -> bool:
        """Whether it has been pickled, so that a worker loads the plan for itself."""
        return not isinstance(self._content, Plan)

    def open(self) -> Plan:
        """The plan, with its games and bots loaded in this process."""
        if isinstance(self._content, PluginError):
            raise self._content
        return self._content if isinstance(self._content, Plan) else _unsealed(self._content)


def play_batch(parcel: Parcel, numbers: range) -> Batch | TabletopError:
    """A worker's task. A fault is returned, since its cause may not survive being pickled."""
    try:
        plan = parcel.open()
        start = time.perf_counter()
        played = plan.play(numbers, _TRACED if parcel.is_copy else 0)
        return Batch(played, time.perf_counter() - start)
    except TabletopError as fault:
        if fault.__cause__:
            fault.add_note("".join(traceback.format_exception(fault.__cause__)).rstrip())
        fault.__cause__ = fault.__context__ = None
        return fault.with_traceback(None)


def _blamed(plan: Plan, error: Exception) -> str:
    bots = [bot for table in plan.tables for bot in table.entrants if not isinstance(bot, str)]
    suspects: dict[str, object] = {f"the bot {bot.name!r}": bot for bot in bots}
    suspects |= {f"the measure {name!r}": each for name, each in plan.measures.items()}
    for name, suspect in suspects.items():
        try:
            Copy.of(suspect)
        except Exception as cause:
            return (
                f"{name} uses something that cannot be sent to a worker ({cause}): make that "
                "inside the function, or move both to a module"
            )
    return str(error)


@lru_cache(maxsize=4)
def _unsealed(sealed: Copy | bytes) -> Plan:
    try:
        plan: Plan = sealed.open() if isinstance(sealed, Copy) else pickle.loads(sealed)
    except Exception as error:
        raise PluginError(
            f"a worker could not load the game, its bots or its measures: {error}. Every worker "
            "needs the same Python, and the plugins and modules that they import"
        ) from error
    return plan
