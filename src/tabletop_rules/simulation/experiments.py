"""The two calls, ``simulate`` and ``compare``, and the checks of their arguments."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, Final

from tabletop_rules.components.chance import Seed, seed_text
from tabletop_rules.engine.game import Game, check_game
from tabletop_rules.errors import SetupError, as_whole_number, quote
from tabletop_rules.registry.bot import Bot, Choose
from tabletop_rules.registry.discovery import listed_plugins
from tabletop_rules.simulation.cluster import cluster, dask_workers, is_dask
from tabletop_rules.simulation.comparison import Comparison, comparison_of
from tabletop_rules.simulation.plan import Plan
from tabletop_rules.simulation.processes import processes
from tabletop_rules.simulation.report import Report, report_of
from tabletop_rules.simulation.tally import Tally
from tabletop_rules.simulation.workers import Here, Workers

GAMES: Final = 1000
MOVE_LIMIT: Final = 10_000
_ASSUMED_WIDTH: Final = 16


def simulate(
    game: Game,
    bots: Iterable[str | Bot | Choose],
    *,
    games: int = GAMES,
    seed: Seed = None,
    move_limit: int = MOVE_LIMIT,
    jobs: int | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
    plugins: Iterable[object] = (),
    progress: Callable[[int], object] | None = None,
) -> Report:
    """Play many games between bots, and report who wins.

    Each game has its own deal, and moves every bot on by one seat. One seed gives one report,
    wherever the games are played, as long as the bots use no clock and keep no state.

    Args:
        game: a game from :func:`~tabletop_rules.load`.
        bots: one for each seat: a name, a :class:`~tabletop_rules.Bot`, or a function
            ``(game, view, random)``.
        games: how many to play. A multiple of the seats gives every bot every seat equally often.
        seed: ``None`` draws one, which the report gives.
        move_limit: a game that is not over after this many moves counts as unfinished.
        jobs: how many processes to start. By default the games are played in this one. With an
            executor or a scheduler, it says how many workers to keep busy.
        executor: plays the games instead. It is not shut down.
        scheduler: the address of a Dask scheduler, whose workers play the games instead.
        plugins: plugins that are not installed, in which to look for the bots' names.
        progress: called now and then with the number of games played so far.

    Raises:
        BotError: if a bot raises or chooses an illegal move.
        SimulationError: if the rules raise, or the workers are lost.
        PluginError: if a plugin or a bot cannot be sent to a worker or loaded there.
        SetupError: for an argument that does not fit.
    """
    plan = _plan((game,), bots, plugins, seed, move_limit)
    (tally,) = _run(plan, games, jobs, executor, scheduler, progress)
    return report_of(plan, 0, tally)


def compare(
    base: Game,
    changed: Game,
    bots: Iterable[str | Bot | Choose],
    *,
    games: int = GAMES,
    seed: Seed = None,
    move_limit: int = MOVE_LIMIT,
    jobs: int | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
    plugins: Iterable[object] = (),
    progress: Callable[[int], object] | None = None,
) -> Comparison:
    """Play a game without and with a change, and report which differences are beyond noise.

    The two are played in pairs, with the same seed and the same bots in the same seats.
    ``games`` and ``progress`` count pairs. The other arguments and the errors are those of
    :func:`simulate`.
    """
    plan = _plan((base, changed), bots, plugins, seed, move_limit)
    return comparison_of(plan, *_run(plan, games, jobs, executor, scheduler, progress))


def _plan(
    sides: tuple[Game, ...], bots: Any, plugins: Iterable[object], seed: Seed, move_limit: int
) -> Plan:
    for game in sides:
        check_game(game)
    if isinstance(bots, str) or not isinstance(bots, Iterable):
        raise SetupError(f"bots is a list with one for each seat, not {quote(bots)}")
    entrants = tuple([_entrant(bot) for bot in bots])
    for game in sides:
        if len(entrants) != game.players:
            raise SetupError(
                f"{game.name} was loaded with players={game.players}, so it needs one bot for "
                f"each seat, not {len(entrants)} in all"
            )
    limit = _count("move_limit", move_limit)
    return Plan(sides, entrants, listed_plugins(plugins), seed_text(seed), limit)


def _entrant(bot: Any) -> str | Bot:
    if isinstance(bot, str | Bot):
        return bot
    if not callable(bot):
        raise SetupError(f"a bot is a name, a Bot or a function, not {quote(bot)}")
    return Bot(getattr(bot, "__name__", type(bot).__name__), bot)


def _count(name: str, value: Any) -> int:
    if (number := as_whole_number(value)) is not None and number > 0:
        return number
    raise SetupError(f"{name} is a whole number from 1, not {quote(value)}")


def _run(
    plan: Plan,
    games: int,
    jobs: int | None,
    executor: Executor | None,
    scheduler: str | None,
    progress: Callable[[int], object] | None,
) -> list[Tally]:
    games = _count("games", games)
    jobs = None if jobs is None else min(games, _count("jobs", jobs))
    if progress is not None and not callable(progress):
        raise SetupError(f"progress is a function of the games played, not {quote(progress)}")
    with _workers(jobs, executor, scheduler) as workers:
        return workers.play(plan, games, progress or (lambda played: None))


def _workers(
    jobs: int | None, executor: Executor | None, scheduler: str | None
) -> AbstractContextManager[Workers]:
    if scheduler is not None:
        if executor is not None:
            raise SetupError("give an executor or a scheduler, not both")
        if not isinstance(scheduler, str) or not scheduler.strip():
            raise SetupError(f"a scheduler is an address, tcp://HOST:PORT, not {quote(scheduler)}")
        return cluster(scheduler, jobs)
    if executor is not None:
        return _borrowed(executor, jobs)
    return processes(jobs) if jobs and jobs > 1 else nullcontext(Workers(Here(), 1))


@contextmanager
def _borrowed(executor: Executor, jobs: int | None) -> Iterator[Workers]:
    if not isinstance(executor, Executor):
        hint = ": pass its get_executor()" if hasattr(executor, "get_executor") else ""
        raise SetupError(f"expected a concurrent.futures.Executor, not {quote(executor)}{hint}")
    if is_dask(executor):
        workers = dask_workers(executor, jobs)
    else:
        workers = Workers(executor, jobs or getattr(executor, "_max_workers", _ASSUMED_WIDTH))
    try:
        yield workers
    finally:
        workers.cancel()
