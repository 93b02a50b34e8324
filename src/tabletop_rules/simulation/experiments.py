"""The four calls, ``simulate``, ``compare``, ``sweep`` and ``tournament``.

Each makes a ``Plan``, has workers play it in batches, and makes its result from the sums.
"""

from collections.abc import Iterable, Mapping
from typing import Any, Unpack

from tabletop_rules.engine.game import Game, check_game, description_of
from tabletop_rules.errors import SetupError
from tabletop_rules.registry.loading import Named
from tabletop_rules.registry.offers import Bot, Choose
from tabletop_rules.rules.base import Rules
from tabletop_rules.simulation.plan import Setup
from tabletop_rules.simulation.results.comparison import Comparison, comparison_of
from tabletop_rules.simulation.results.report import Report, report_of
from tabletop_rules.simulation.results.sweep import Sweep, sweep_of
from tabletop_rules.simulation.results.tournament import Tournament, tournament_of
from tabletop_rules.simulation.running import Arguments, Experiment
from tabletop_rules.simulation.seating import Seating
from tabletop_rules.simulation.sweeping import setups_of, shown_measures


def simulate(
    game: Game, bots: Iterable[str | Bot | Choose], **arguments: Unpack[Arguments]
) -> Report:
    """Play many games between bots, and report who wins.

    Each game has its own deal, and the bots change seats between games. Those listed for the seats
    of one side stay partners. One seed gives one report, wherever the games are played, as long as
    the bots use no clock and keep no state.

    Args:
        bots: one for each seat: a name, a :class:`~tabletop_rules.Bot`, or a function
            ``(game, view, random)``.

    Raises:
        BotError: if a bot raises or chooses an illegal move.
        SimulationError: if the rules or a measure raise, or the workers are lost, or play
            otherwise than this process does.
        PluginError: if a plugin, a bot or a measure cannot be sent to a worker or loaded there.
        SetupError: for an argument that does not fit.
    """
    check_game(game)
    run = Experiment(bots, **arguments)
    return report_of(*run.play([Setup(game, run.bots, run.plugins)]), 0)


def compare(
    base: Game, changed: Game, bots: Iterable[str | Bot | Choose], **arguments: Unpack[Arguments]
) -> Comparison:
    """Play a game without and with a change, and report which differences are beyond noise.

    The two are played in pairs, with the same seed. The bots have the same seats too, unless the
    change alters the sides. ``games`` and ``progress`` count pairs. The rest is as in
    :func:`simulate`.
    """
    run, sides = Experiment(bots, **arguments), {"base": base, "changed": changed}
    plugins = run.plugins
    for game in sides.values():
        check_game(game)
        plugins += description_of(game).origin.plugins
    setups = [Setup(game, run.bots, plugins, {"side": side}) for side, game in sides.items()]
    return comparison_of(*run.play(setups, is_paired=True))


def sweep(
    game: str | type[Rules[Any]],
    bots: Iterable[str | Bot | Choose],
    *,
    players: int | Iterable[int] | None = None,
    variants: Iterable[Named | Iterable[Named]] = ((),),
    options: Mapping[str, Iterable[object]] | None = None,
    show: Iterable[str] | None = None,
    **arguments: Unpack[Arguments],
) -> Sweep:
    """Play every combination of some numbers of seats, variants and option values.

    All the set-ups play the same seeds. ``games`` and ``progress`` count the games of one. A
    set-up that does not load is listed in the result, unless none loads: then the first one's
    error is raised. The rest is as in :func:`simulate`.

    Args:
        game: its name or its class, as for :func:`~tabletop_rules.load`.
        bots: they fill the seats in order, and the last one fills all that remain.
        players: the numbers of seats to try. By default, one for each bot.
        variants: the variants to try. An entry may be a list of several, or ``[]`` for none.
        options: for each option, the values to try.
        show: the names of the measures for the table and the plot. By default they are the length,
            the score, the first seat's advantage, the first bot's edge and your own.
    """
    run = Experiment(bots, **arguments)
    setups, skipped = setups_of(game, run.bots, players, variants, options, run.plugins)
    shown = shown_measures(setups, run.measures, run.events, show)
    return sweep_of(*run.play(setups), skipped, shown)


def tournament(
    game: Game, bots: Iterable[str | Bot | Choose], **arguments: Unpack[Arguments]
) -> Tournament:
    """Play several bots against each other, and rate them.

    There may be more bots than seats, or fewer. Each needs a name of its own. If ``games`` is a
    multiple of the bots, every bot has every seat equally often. Where the sides are fixed or
    dealt, one bot plays all the seats of a side. It takes no ``measures``, ``events`` or ``train``.
    The rest is as in :func:`simulate`.
    """
    check_game(game)
    if refused := [name for name in ("measures", "events", "train") if name in arguments]:
        raise SetupError(f"a tournament takes no {refused[0]}")
    arguments["events"] = False
    run = Experiment(bots, **arguments)
    setup = Setup(game, run.bots, run.plugins, seating=Seating.of_tournament(game, len(run.bots)))
    names = [bot.name for bot in setup.bots]
    if len(names) < 2:
        raise SetupError(f"a tournament needs two bots or more, not {len(names)}")
    if twice := [name for name in names if names.count(name) > 1]:
        raise SetupError(
            f"two bots are called {twice[0]!r}: list each once, and name a function with "
            "Bot(name, function)"
        )
    if run.games < len(names):
        raise SetupError(f"{len(names)} bots need {len(names)} games or more, not {run.games}")
    return tournament_of(*run.play([setup]))
