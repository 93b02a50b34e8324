"""The four calls: ``simulate``, ``compare``, ``sweep`` and ``tournament``."""

from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from typing import Any, Final

from tabletop_rules.components.chance import Seed
from tabletop_rules.engine.game import Game, check_game, description_of
from tabletop_rules.errors import SetupError, as_whole_number
from tabletop_rules.registry.discovery import listed_plugins
from tabletop_rules.registry.loading import Named
from tabletop_rules.registry.offers import Bot, Choose
from tabletop_rules.rules.base import Rules
from tabletop_rules.simulation.grid import grid_of
from tabletop_rules.simulation.measures import Measures
from tabletop_rules.simulation.plan import Table
from tabletop_rules.simulation.results.comparison import Comparison, comparison_of
from tabletop_rules.simulation.results.report import Report, report_of
from tabletop_rules.simulation.results.sweep import Sweep, shown_measures, sweep_of
from tabletop_rules.simulation.results.tournament import Tournament, tournament_of
from tabletop_rules.simulation.rows import Row
from tabletop_rules.simulation.running import entrants, plan_of, run
from tabletop_rules.simulation.seating import Seating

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
    table = _table(game, entrants(bots), listed_plugins(plugins), {})
    plan = plan_of([table], seed, move_limit, rows, measures, events)
    return report_of(plan, run(plan, games, jobs, executor, scheduler, progress, rows), 0)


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
    sides, seated, offered = {"base": base, "changed": changed}, entrants(bots), list[object]()
    for game in sides.values():
        check_game(game)
        offered += description_of(game).origin.plugins
    everywhere = (*listed_plugins(plugins), *offered)
    tables = [_table(game, seated, everywhere, {"side": side}) for side, game in sides.items()]
    plan = plan_of(tables, seed, move_limit, rows, measures, events, is_paired=True)
    return comparison_of(plan, run(plan, games, jobs, executor, scheduler, progress, rows))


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
    grid = grid_of(game, entrants(bots), players, variants, options, listed_plugins(plugins))
    plan = plan_of(grid.tables, seed, move_limit, rows, measures, events)
    shown = shown_measures(plan, show)
    played = run(plan, games, jobs, executor, scheduler, progress, rows)
    return sweep_of(plan, played, grid.skipped, shown)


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
    listed = entrants(bots)
    seating = Seating.of_tournament(game, len(listed))
    table = Table(game, listed, listed_plugins(plugins), seating=seating)
    names = [bot.name for bot in table.bots]
    if len(names) < 2:
        raise SetupError(f"a tournament needs two bots or more, not {len(names)}")
    if twice := [name for name in names if names.count(name) > 1]:
        raise SetupError(
            f"two bots are called {twice[0]!r}: list each once, and name a function with "
            "Bot(name, function)"
        )
    if (number := as_whole_number(games)) is not None and number < len(names):
        raise SetupError(f"{len(names)} bots need {len(names)} games or more, not {number}")
    plan = plan_of([table], seed, move_limit, rows, None, events=False)
    return tournament_of(plan, run(plan, games, jobs, executor, scheduler, progress, rows))


def _table(
    game: Game, bots: tuple[str | Bot, ...], plugins: tuple[object, ...], label: Row
) -> Table:
    check_game(game)
    if len(bots) != game.players:
        raise SetupError(
            f"{game.name} was loaded with players={game.players}, so it needs one bot for "
            f"each seat, not {len(bots)} in all"
        )
    return Table(game, bots, plugins, label)
