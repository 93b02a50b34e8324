"""Checks the arguments that all experiments share, and plays a plan on the workers they name."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from tabletop_rules.components.chance import Seed, seed_text
from tabletop_rules.errors import SetupError, as_whole_number, quote
from tabletop_rules.registry.offers import Bot
from tabletop_rules.simulation.audit import Audit
from tabletop_rules.simulation.cluster import cluster, dask_workers, is_client
from tabletop_rules.simulation.measures import Measures, is_reserved
from tabletop_rules.simulation.parcel import Parcel, play_batch
from tabletop_rules.simulation.plan import Plan, Played, Table
from tabletop_rules.simulation.processes import processes
from tabletop_rules.simulation.rows import Row
from tabletop_rules.simulation.workers import Workers


def entrants(bots: Any) -> tuple[str | Bot, ...]:
    """The argument ``bots``, with each function as a :class:`Bot`."""
    if isinstance(bots, str) or not isinstance(bots, Iterable):
        raise SetupError(f"bots is a list, such as ['random', 'random'], not {quote(bots)}")
    return tuple([_entrant(bot) for bot in bots])


def _entrant(bot: Any) -> str | Bot:
    if isinstance(bot, str | Bot):
        return bot
    if not callable(bot):
        raise SetupError(f"a bot is a name, a Bot or a function, not {quote(bot)}")
    return Bot(getattr(bot, "__name__", type(bot).__name__), bot)


def plan_of(
    tables: Sequence[Table],
    seed: Seed,
    move_limit: int,
    rows: object,
    measures: Measures | None,
    events: bool,
    is_paired: bool = False,
) -> Plan:
    """The plan for these arguments, if they fit."""
    if not isinstance(rows, bool) and not callable(rows):
        raise SetupError(f"rows is True, False or a function of a row, not {quote(rows)}")
    if not isinstance(events, bool):
        raise SetupError(f"events is True or False, not {quote(events)}")
    limit, checked = _count("move_limit", move_limit), _measures(measures)
    return Plan(
        tuple(tables), seed_text(seed), limit, checked, events, rows is not False, is_paired
    )


def _measures(measures: Any) -> Measures:
    if not isinstance(measures, Mapping | None):
        raise SetupError(f"measures maps names to functions of a match; got {quote(measures)}")
    for name, measure in (measures or {}).items():
        if not isinstance(name, str) or not name.strip():
            raise SetupError(f"a measure's name is text, not {quote(name)}")
        if is_reserved(name):
            raise SetupError(f"the name {name!r} is taken by a column: give the measure another")
        if not callable(measure):
            raise SetupError(f"the measure {name!r} is a function of a match, not {quote(measure)}")
    return dict(measures or {})


def _count(name: str, value: Any) -> int:
    if (number := as_whole_number(value)) is not None and number > 0:
        return number
    raise SetupError(f"{name} is a whole number from 1, not {quote(value)}")


def run(
    plan: Plan,
    games: int,
    jobs: int | None,
    executor: Executor | None,
    scheduler: str | None,
    progress: Callable[[int], object] | None,
    rows: bool | Callable[[Row], object],
) -> Played:
    """Play all the games of a plan."""
    games = _count("games", games)
    jobs = None if jobs is None else min(games, _count("jobs", jobs))
    if progress is not None and not callable(progress):
        raise SetupError(f"progress is a function of the games played, not {quote(progress)}")
    total, audit = plan.play(range(0)), Audit(plan)
    take = rows if callable(rows) else total.rows.append
    with _workers(Parcel(plan), jobs, executor, scheduler) as workers:
        for played, batch in workers.play(games):
            audit.check(batch.traces)
            for tally, part in zip(total.tallies, batch.tallies, strict=True):
                tally.merge(part)
            for row in batch.rows:
                take(row)
            if progress is not None:
                progress(played)
    return total


def _workers(
    parcel: Parcel, jobs: int | None, executor: Executor | None, scheduler: str | None
) -> AbstractContextManager[Workers]:
    if scheduler is not None:
        if executor is not None:
            raise SetupError("give an executor or a scheduler, not both")
        if not isinstance(scheduler, str) or not scheduler.strip():
            raise SetupError(f"a scheduler is an address, tcp://HOST:PORT, not {quote(scheduler)}")
        return cluster(parcel, scheduler, jobs)
    if executor is not None:
        return _borrowed(parcel, executor, jobs)
    return processes(parcel, jobs) if jobs and jobs > 1 else nullcontext(Workers.here(parcel))


@contextmanager
def _borrowed(parcel: Parcel, executor: Executor, jobs: int | None) -> Iterator[Workers]:
    if is_client(executor):
        workers = dask_workers(parcel, executor, jobs)
    elif isinstance(executor, Executor):
        workers = Workers(lambda numbers: executor.submit(play_batch, parcel, numbers), jobs)
    else:
        raise SetupError(
            f"expected a concurrent.futures.Executor or a Dask client, not {quote(executor)}"
        )
    try:
        yield workers
    finally:
        workers.cancel()
