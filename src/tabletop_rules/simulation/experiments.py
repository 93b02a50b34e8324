"""The four calls, ``simulate``, ``compare``, ``sweep`` and ``tournament``, and their arguments.

Each makes a ``Plan``, has workers play it in batches, and makes its result from the sums.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from typing import Any, Final

from tabletop_rules.components.chance import Seed, seed_text
from tabletop_rules.engine.game import Game, check_game, description_of
from tabletop_rules.errors import SetupError, as_whole_number, quote
from tabletop_rules.registry.discovery import listed_plugins
from tabletop_rules.registry.loading import Named
from tabletop_rules.registry.offers import Bot, Choose
from tabletop_rules.rules.base import Rules
from tabletop_rules.simulation.measures import Measures, is_reserved
from tabletop_rules.simulation.plan import Plan, Played, Setup
from tabletop_rules.simulation.results.comparison import Comparison, comparison_of
from tabletop_rules.simulation.results.report import Report, report_of
from tabletop_rules.simulation.results.sweep import Sweep, sweep_of
from tabletop_rules.simulation.results.tournament import Tournament, tournament_of
from tabletop_rules.simulation.rows import Row
from tabletop_rules.simulation.seating import Seating
from tabletop_rules.simulation.sweeping import setups_of, shown_measures
from tabletop_rules.simulation.workers import play_batches

GAMES: Final = 1000
MOVE_LIMIT: Final = 10_000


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
    rows: bool | Callable[[Row], object] = False,
    measures: Measures | None = None,
    events: bool = True,
) -> Report:
    """Play many games between bots, and report who wins.

    Each game has its own deal, and the bots change seats between games. Those listed for the seats
    of one side stay partners. One seed gives one report, wherever the games are played, as long as
    the bots use no clock and keep no state.

    Args:
        game: a game from :func:`~tabletop_rules.load`.
        bots: one for each seat: a name, a :class:`~tabletop_rules.Bot`, or a function
            ``(game, view, random)``.
        games: how many to play. A multiple of the seats gives every bot every seat equally often.
        seed: ``None`` draws one, which the report gives.
        move_limit: a game that is not over after this many moves counts as unfinished.
        jobs: how many processes to start. By default the games are played in this one. With an
            executor or a scheduler, it says how many workers to keep busy.
        executor: plays the games instead, and is not shut down. A Dask client will do too.
        scheduler: the address of a Dask scheduler, whose workers play the games instead.
        plugins: plugins that are not installed, in which to look for the bots' names.
        progress: called now and then with the number of games played so far.
        rows: whether to keep a flat dict for each game, as ``rows``. Give a function instead, and
            it is called with each row in order, and none is kept.
        measures: your own, by name. Each is given a finished :class:`~tabletop_rules.Match`, and
            returns a number, true or false for a rate, or ``None`` to leave that game out.
        events: whether to count the events. Games are quicker without.

    Raises:
        BotError: if a bot raises or chooses an illegal move.
        SimulationError: if the rules or a measure raise, or the workers are lost, or play
            otherwise than this process does.
        PluginError: if a plugin, a bot or a measure cannot be sent to a worker or loaded there.
        SetupError: for an argument that does not fit.
    """
    setup = _setup(game, _entrants(bots), listed_plugins(plugins), {})
    plan = _plan([setup], seed, move_limit, rows, measures, events)
    return report_of(plan, _run(plan, games, jobs, executor, scheduler, progress, rows), 0)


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
    rows: bool | Callable[[Row], object] = False,
    measures: Measures | None = None,
    events: bool = True,
) -> Comparison:
    """Play a game without and with a change, and report which differences are beyond noise.

    The two are played in pairs, with the same seed. The bots have the same seats too, unless the
    change alters the sides. ``games`` and ``progress`` count pairs. The other arguments and the
    errors are those of :func:`simulate`.
    """
    sides, seated, offered = {"base": base, "changed": changed}, _entrants(bots), list[object]()
    for game in sides.values():
        check_game(game)
        offered += description_of(game).origin.plugins
    everywhere = (*listed_plugins(plugins), *offered)
    setups = [_setup(game, seated, everywhere, {"side": side}) for side, game in sides.items()]
    plan = _plan(setups, seed, move_limit, rows, measures, events, is_paired=True)
    return comparison_of(plan, _run(plan, games, jobs, executor, scheduler, progress, rows))


def sweep(
    game: str | type[Rules[Any]],
    bots: Iterable[str | Bot | Choose],
    *,
    players: int | Iterable[int] | None = None,
    variants: Iterable[Named | Iterable[Named]] = ((),),
    options: Mapping[str, Iterable[object]] | None = None,
    show: Iterable[str] | None = None,
    games: int = GAMES,
    seed: Seed = None,
    move_limit: int = MOVE_LIMIT,
    jobs: int | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
    plugins: Iterable[object] = (),
    progress: Callable[[int], object] | None = None,
    rows: bool | Callable[[Row], object] = False,
    measures: Measures | None = None,
    events: bool = True,
) -> Sweep:
    """Play every combination of some numbers of seats, variants and option values.

    All the set-ups play the same seeds. ``games`` and ``progress`` count the games of one. A
    set-up that does not load is listed in the result, unless none loads: then the first one's
    error is raised. The other arguments and errors are those of :func:`simulate`.

    Args:
        game: its name or its class, as for :func:`~tabletop_rules.load`.
        bots: they fill the seats in order, and the last one fills all that remain.
        players: the numbers of seats to try. By default, one for each bot.
        variants: the variants to try. An entry may be a list of several, or ``[]`` for none.
        options: for each option, the values to try.
        show: the names of the measures for the table and the plot. By default they are the length,
            the score, the first seat's advantage, the first bot's edge and your own.
        plugins: plugins that are not installed, in which to look for all names.
    """
    seated, offered = _entrants(bots), listed_plugins(plugins)
    setups, skipped = setups_of(game, seated, players, variants, options, offered)
    plan = _plan(setups, seed, move_limit, rows, measures, events)
    shown = shown_measures(plan, show)
    played = _run(plan, games, jobs, executor, scheduler, progress, rows)
    return sweep_of(plan, played, skipped, shown)


def tournament(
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
    rows: bool | Callable[[Row], object] = False,
) -> Tournament:
    """Play several bots against each other, and rate them.

    There may be more bots than seats, or fewer. Each needs a name of its own. If ``games`` is a
    multiple of the bots, every bot has every seat equally often. Where the sides are fixed or
    dealt, one bot plays all the seats of a side. The other arguments and the errors are those of
    :func:`simulate`.
    """
    check_game(game)
    listed = _entrants(bots)
    seating = Seating.of_tournament(game, len(listed))
    setup = Setup(game, listed, listed_plugins(plugins), seating=seating)
    names = [bot.name for bot in setup.bots]
    if len(names) < 2:
        raise SetupError(f"a tournament needs two bots or more, not {len(names)}")
    if twice := [name for name in names if names.count(name) > 1]:
        raise SetupError(
            f"two bots are called {twice[0]!r}: list each once, and name a function with "
            "Bot(name, function)"
        )
    if (number := as_whole_number(games)) is not None and number < len(names):
        raise SetupError(f"{len(names)} bots need {len(names)} games or more, not {number}")
    plan = _plan([setup], seed, move_limit, rows, None, events=False)
    return tournament_of(plan, _run(plan, games, jobs, executor, scheduler, progress, rows))


def _run(
    plan: Plan,
    games: int,
    jobs: int | None,
    executor: Executor | None,
    scheduler: str | None,
    progress: Callable[[int], object] | None,
    rows: bool | Callable[[Row], object],
) -> Played:
    """Play all the games of a plan, and add the batches up."""
    games = _count("games", games)
    jobs = None if jobs is None else min(games, _count("jobs", jobs))
    if progress is not None and not callable(progress):
        raise SetupError(f"progress is a function of the games played, not {quote(progress)}")
    if scheduler is not None and executor is not None:
        raise SetupError("give an executor or a scheduler, not both")
    if scheduler is not None and not (isinstance(scheduler, str) and scheduler.strip()):
        raise SetupError(f"a scheduler is an address, tcp://HOST:PORT, not {quote(scheduler)}")
    total = plan.play(range(0))
    keep = rows if callable(rows) else total.rows.append

    def take(batch: Played) -> None:
        for tally, part in zip(total.tallies, batch.tallies, strict=True):
            tally.merge(part)
        for row in batch.rows:
            keep(row)
        if progress is not None:
            progress(total.tallies[0].games)

    play_batches(plan, games, jobs, executor, scheduler, take)
    return total


def _setup(
    game: Game, bots: tuple[str | Bot, ...], plugins: tuple[object, ...], label: Row
) -> Setup:
    check_game(game)
    if len(bots) != game.players:
        raise SetupError(
            f"{game.name} was loaded with players={game.players}, so it needs one bot for "
            f"each seat, not {len(bots)} in all"
        )
    return Setup(game, bots, plugins, label)


def _plan(
    setups: Sequence[Setup],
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
        tuple(setups), seed_text(seed), limit, checked, events, rows is not False, is_paired
    )


def _entrants(bots: Any) -> tuple[str | Bot, ...]:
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
