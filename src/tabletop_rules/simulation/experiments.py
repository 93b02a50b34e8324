"""The four calls, ``simulate``, ``compare``, ``sweep`` and ``tournament``, and their arguments.

Each makes a ``Plan``, has workers play it in batches, and makes its result from the sums.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from typing import Any, Final, TypedDict, Unpack

import attrs

from tabletop_rules.components.chance import Seed, seed_text
from tabletop_rules.engine.game import Game, check_game, description_of
from tabletop_rules.errors import SetupError, as_whole_number, quote
from tabletop_rules.registry.discovery import listed_plugins
from tabletop_rules.registry.loading import Named
from tabletop_rules.registry.offers import Bot, Choose
from tabletop_rules.rules.base import Rules
from tabletop_rules.simulation.measures import Measures, is_reserved
from tabletop_rules.simulation.plan import TRAINEE, Plan, Played, Setup
from tabletop_rules.simulation.results.comparison import Comparison, comparison_of
from tabletop_rules.simulation.results.report import Report, report_of
from tabletop_rules.simulation.results.sweep import Sweep, sweep_of
from tabletop_rules.simulation.results.tournament import Tournament, tournament_of
from tabletop_rules.simulation.rows import Row
from tabletop_rules.simulation.seating import Seating
from tabletop_rules.simulation.sweeping import setups_of, shown_measures
from tabletop_rules.simulation.workers import play_batches


class Arguments(TypedDict, total=False):
    """The keyword arguments of every experiment."""

    games: int
    """How many to play: 1,000. A multiple of the seats gives every bot every seat equally often."""
    seed: Seed
    """By default one is drawn, which the result gives."""
    move_limit: int
    """A game that is not over after this many moves counts as unfinished: 10,000."""
    jobs: int | None
    """How many processes to start, or how many workers of an executor to keep busy."""
    executor: Executor | None
    """Plays the games, and is not shut down. A Dask client will do too."""
    scheduler: str | None
    """The address of a Dask scheduler, whose workers play the games."""
    plugins: Iterable[object]
    """Plugins that are not installed, in which to look for names."""
    progress: Callable[[int], object] | None
    """Called now and then with the number of games played so far."""
    rows: bool | Callable[[Row], object]
    """Whether to keep a flat dict for each game. A function is called with each instead."""
    measures: Measures | None
    """Your own, by name: functions of a finished :class:`~tabletop_rules.Match`."""
    events: bool
    """Whether to count the events, as by default. Games are quicker without."""
    train: str | int | None
    """Trains the bots listed as ``"trained"``: for ``"60s"``, or for a number of decisions."""
    runs: int
    """How often to train for each set of rules: 3, and at least 2."""
    training_progress: Callable[[int, int], object] | None
    """Called with how many training runs are done, and how many there are."""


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


_KINDS: Final[dict[str, tuple[Any, str]]] = {
    "progress": (Callable | None, "a function of the games played"),
    "training_progress": (Callable | None, "a function of two numbers"),
    "rows": (Callable | bool, "True, False or a function of a row"),
    "events": (bool, "True or False"),
}


def _entrants(bots: Any) -> tuple[str | Bot, ...]:
    if isinstance(bots, str) or not isinstance(bots, Iterable):
        raise SetupError(f"bots is a list, such as ['random', 'random'], not {quote(bots)}")
    return tuple([bot if isinstance(bot, str | Bot) else _as_bot(bot) for bot in bots])


def _as_bot(function: Any) -> Bot:
    if not callable(function):
        raise SetupError(f"a bot is a name, a Bot or a function, not {quote(function)}")
    return Bot(getattr(function, "__name__", type(function).__name__), function)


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


def _budget(train: object) -> dict[str, Any]:
    """The keyword argument for ``learning.train``. It is empty if there is to be no training."""
    if re.fullmatch(r"[0-9]{0,6}\.?[0-9]{1,6}s", text := str(train)) and float(text[:-1]):
        return {"seconds": float(text[:-1])}
    if re.fullmatch(r"[1-9][0-9]{3,11}", text):  # a small number was meant as seconds
        return {"decisions": int(text)}
    if train is None:
        return {}
    raise SetupError(f"train is a time, as in 60s, or 1000 decisions or more, not {quote(train)}")


@attrs.define
class Experiment:
    """The bots and the :class:`Arguments`, checked."""

    bots: tuple[str | Bot, ...] = attrs.field(converter=_entrants)
    games: int = 1000
    seed: str = attrs.field(default=None, converter=seed_text)
    move_limit: int = 10_000
    jobs: int | None = None
    executor: Any = None
    scheduler: Any = None
    plugins: tuple[object, ...] = attrs.field(default=(), converter=listed_plugins)
    progress: Any = None
    rows: Any = False
    measures: Measures = attrs.field(default=None, converter=_measures)
    events: bool = True
    train: dict[str, Any] = attrs.field(default=None, converter=_budget)
    runs: int = 3
    training_progress: Any = None

    def __attrs_post_init__(self) -> None:
        for name, least in {"games": 1, "move_limit": 1, "jobs": 1, "runs": 2}.items():
            number = as_whole_number(value := getattr(self, name))
            if (number or 0) < least and (name != "jobs" or value is not None):
                raise SetupError(f"{name} is a whole number from {least}, not {quote(value)}")
            setattr(self, name, number)
        for name, (kind, wanted) in _KINDS.items():
            if not isinstance(value := getattr(self, name), kind):
                raise SetupError(f"{name} is {wanted}, not {quote(value)}")
        if (address := self.scheduler) is not None and self.executor is not None:
            raise SetupError("give an executor or a scheduler, not both")
        if address is not None and not (isinstance(address, str) and address.strip()):
            raise SetupError(f"a scheduler is an address, tcp://HOST:PORT, not {quote(address)}")
        if self.train:
            if TRAINEE.name not in self.bots:
                raise SetupError("train needs a seat whose bot is listed as 'trained'")
            self.bots = tuple([TRAINEE if bot == TRAINEE.name else bot for bot in self.bots])

    def play(self, setups: Sequence[Setup], is_paired: bool = False) -> tuple[Plan, Played]:
        """Train for these set-ups if that is asked for, and play all their games."""
        kept = self.measures, self.events, self.rows is not False, is_paired, self.train
        plan = Plan(tuple(setups), self.seed, self.move_limit, *kept)
        plan = self._trained(plan) if self.train else plan
        total = plan.play(range(0))
        keep = self.rows if callable(self.rows) else total.rows.append

        def take(batch: Played) -> None:
            for tally, part in zip(total.tallies, batch.tallies, strict=True):
                tally.merge(part)
            for row in batch.rows:
                keep(row)
            if self.progress:
                self.progress(total.tallies[0].games)

        play_batches(plan, self.games, self.jobs, self.executor, self.scheduler, take)
        return plan, total

    def _trained(self, plan: Plan) -> Plan:
        if self.games < (least := self.runs * max([each.game.players for each in plan.setups])):
            raise SetupError(f"{self.runs} runs of training need {least} games or more")
        count, policies = self.runs * len(plan.setups), list[bytes]()

        def take(batch: Played) -> None:
            policies.extend([row["policy"] for row in batch.rows])
            if self.training_progress:
                self.training_progress(len(policies), count)

        take(plan.play(range(0)))
        play_batches(plan, count, self.jobs, self.executor, self.scheduler, take)
        step = len(plan.setups)
        setups = [attrs.evolve(plan.setups[at], policies=policies[at::step]) for at in range(step)]
        return attrs.evolve(plan, setups=tuple(setups))
