"""What is to be played, in a form that travels to other processes."""

import pickle
import time
import traceback
from functools import lru_cache
from typing import Any, NamedTuple

import attrs

from tabletop_rules.engine.game import Game, internals
from tabletop_rules.errors import PluginError, TabletopError
from tabletop_rules.registry.bot import Bot
from tabletop_rules.registry.loading import load_bot
from tabletop_rules.registry.travel import packed, unpacked
from tabletop_rules.simulation.playing import deal_seed, play
from tabletop_rules.simulation.tally import Tally, measures


@attrs.frozen
class Plan:
    """One game to simulate, or two to compare, and who plays."""

    sides: tuple[Game, ...]
    entrants: tuple[str | Bot, ...]
    """The bots as they were asked for. A name travels even where what it stands for cannot."""
    plugins: tuple[object, ...]
    seed: str
    move_limit: int
    bots: tuple[tuple[Bot, ...], ...] = attrs.field(init=False)
    """The bots of each side."""

    @bots.default
    def _load_bots(self) -> tuple[tuple[Bot, ...], ...]:
        plugins = (
            *self.plugins,
            *[p for game in self.sides for p in internals(game).origin.plugins],
        )
        return tuple(
            tuple(
                load_bot(each, game, plugins=plugins) if isinstance(each, str) else each
                for each in self.entrants
            )
            for game in self.sides
        )

    @property
    def alike(self) -> list[list[int]]:
        """The bots' positions in the list, grouped where one bot is listed more than once."""
        firsts = [self.entrants.index(each) for each in self.entrants]
        return [[i for i, first in enumerate(firsts) if first == f] for f in sorted(set(firsts))]

    def empty_tallies(self) -> list[Tally]:
        """One for each side and, if there are two, one for the differences between pairs."""
        return [Tally(len(self.entrants)) for _ in range(2 * len(self.sides) - 1)]

    def play(self, numbers: range) -> list[Tally]:
        """Play the games with these numbers. Each game moves every bot on by one seat."""
        tallies, alike, players = self.empty_tallies(), self.alike, len(self.entrants)
        for number in numbers:
            seed, measured = deal_seed(self.seed, number), []
            seats = [(bot + number) % players for bot in range(players)]
            for game, bots, tally in zip(self.sides, self.bots, tallies, strict=False):
                seated = [bots[(seat - number) % players] for seat in range(players)]
                outcome = play(game, seated, seed, self.move_limit)
                measured.append(measures(outcome, seats, alike))
                tally.add(measured[-1])
                tally.count(outcome)
            if len(measured) == 2:
                tallies[-1].add({key: measured[1][key] - old for key, old in measured[0].items()})
        return tallies


class Batch(NamedTuple):
    """Some games, played."""

    tallies: list[Tally]
    seconds: float


class Parcel:
    """A plan on its way to a worker.

    An executor that fails to pickle or unpickle a task tends to break as a whole, and to lose
    the reason. A parcel always pickles, and what is wrong is raised when it is opened. Within
    one process it is never pickled, so threads can run bots that could not travel.
    """

    def __init__(self, content: Plan | bytes | PluginError) -> None:
        self._content = content
        self._sealed: bytes | PluginError | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        content = self._content
        self._sealed = self._sealed or (_sealed(content) if isinstance(content, Plan) else content)
        return Parcel, (self._sealed,)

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
        return Batch(plan.play(numbers), time.perf_counter() - start)
    except TabletopError as fault:
        if fault.__cause__:
            fault.add_note("".join(traceback.format_exception(fault.__cause__)).rstrip())
        fault.__cause__ = fault.__context__ = None
        return fault.with_traceback(None)


def _sealed(plan: Plan) -> bytes | PluginError:
    try:
        entrants = [each if isinstance(each, str) else _packed_bot(each) for each in plan.entrants]
        plugins = [packed(plugin) for plugin in plan.plugins]
        return pickle.dumps((plan.sides, entrants, plugins, plan.seed, plan.move_limit))
    except PluginError as error:
        return PluginError(f"{error}. Or use one job, which needs no other process")


def _packed_bot(bot: Bot) -> object:
    try:
        return packed(bot)
    except PluginError:
        raise PluginError(
            f"the bot {bot.name!r} has no import path, so it cannot be sent to a worker: define "
            "it at the top level of a module"
        ) from None


@lru_cache(maxsize=4)
def _unsealed(data: bytes) -> Plan:
    try:
        sides, entrants, plugins, seed, move_limit = pickle.loads(data)
        entrants, plugins = tuple(map(unpacked, entrants)), tuple(map(unpacked, plugins))
        return Plan(sides, entrants, plugins, seed, move_limit)
    except Exception as error:
        raise PluginError(
            f"a worker could not load the game or its bots: {error}. Every worker needs the same "
            "plugins, installed or importable from a module of their own"
        ) from error
