"""The bots of one table: when each thinks, when it moves, and what happens if it fails.

Each bot thinks by itself, and its move is held back until a time that does not depend on its
cards. So play never waits for a bot that is thinking about a move out of turn.
"""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from random import Random, SystemRandom
from typing import TypeVar

import attrs

from tabletop_rules.bots.pacing import Pace, hurried, think_anyway
from tabletop_rules.bots.search import Ismcts
from tabletop_rules.engine.asking import declines, question
from tabletop_rules.engine.game import Game
from tabletop_rules.errors import IllegalAction, PluginError, Refusal, SetupError, quote
from tabletop_rules.hosting import refusals
from tabletop_rules.hosting.services import RETRY_SECONDS, Limits, Services, log
from tabletop_rules.hosting.table import Table
from tabletop_rules.hosting.watchdog import Call
from tabletop_rules.records.match import Match
from tabletop_rules.registry.discovery import catalog
from tabletop_rules.registry.loading import load_bot, policy_file
from tabletop_rules.registry.offers import Bot
from tabletop_rules.registry.pickling import packed, unpacked
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.open_moves import random_move
from tabletop_rules.rules.state import State

T = TypeVar("T")
Change = Callable[[Callable[[Table], Table]], None]
Report = Callable[[Refusal], None]


def hosted_bot(name: str, game: Game, plugins: Iterable[object], limits: Limits) -> Bot:
    """The bot of this name, if its budget is within the limits."""
    if not isinstance(name, str):
        raise SetupError(f"expected the name of a bot, not {quote(name)}")
    plugins = tuple(plugins)
    if policy_file(name, catalog(plugins=plugins), game.name) is not None:
        raise SetupError(
            "a table reads no file that a bot's name gives: its host must offer the trained bot"
        )
    bot = load_bot(name, game, plugins=plugins)
    if not isinstance(bot.choose, Ismcts):
        return hurried(bot)
    budget, most = bot.choose.budget, (limits.search_iterations, limits.search_seconds)
    if most[0] < budget.iterations < math.inf or most[1] < budget.seconds < math.inf:
        raise IllegalAction(refusals.bot_budget(*most))
    budget = attrs.evolve(budget, cpu_cutoff=limits.search_seconds)
    return attrs.evolve(bot, choose=attrs.evolve(bot.choose, budget=budget))


def _choice(bot: Bot, game: Game, state: State, seat: int) -> str | None:
    view = question(game, state, seat)
    action = bot(game, view, Random())
    think_anyway(bot, game, state, seat)
    if declines(view, action):
        return None
    if refusal := game.explain(state, action, seat=seat):
        raise PluginError(f"it chose {quote(action)}, which is refused: {refusal}")
    return str(action)


def _choice_by_name(
    name: str, parcels: list[object], limits: Limits, game: Game, state: State, seat: int
) -> str | None:
    return _choice(hosted_bot(name, game, map(unpacked, parcels), limits), game, state, seat)


@attrs.define(eq=False, repr=False)
class _Turn:
    """One bot's choice in one position."""

    seat: int
    bot: str
    position: int
    match: Match
    legal: Sequence[Action]
    is_stand_in: bool
    is_awaited: bool
    since: float
    failures: int = 0
    has_failed: bool = False


class Bots:
    """Plays each seat of a table that has a bot. ``change`` and ``report`` are the table's."""

    def __init__(self, key: str, services: Services, change: Change, report: Report) -> None:
        self._key, self._change, self._report = key, change, report
        self._services, self._scheduler = services, services.scheduler
        self._turns: dict[int, _Turn] = {}
        self._loaded: dict[str, Bot] = {}
        self._failed: set[tuple[int, str]] = set()
        self._pace = Pace()
        self._can_send = True

    def follow(self, table: Table, bots: dict[int, str], since: float) -> None:
        """Set each of these bots thinking that has a new choice. All saw a change at ``since``."""
        story, turns = table.story, {}
        # In any order, so that no seat wins every race.
        for seat, bot in SystemRandom().sample([*bots.items()], len(bots)) if bots else ():
            view, position = story.seen[seat].view, story.position(seat)
            if legal := view.legal_actions:
                turn = self._turns.get(seat)
                if turn is None or turn.position != position:
                    is_awaited, is_person = seat in view.movers, bool(table.saved.seats[seat].name)
                    began = since if is_awaited else self._scheduler.now()
                    turn = _Turn(
                        seat, bot, position, story.match, legal, is_person, is_awaited, began
                    )
                turns[seat] = turn
        earlier, self._turns = self._turns, turns
        for turn in turns.values():
            if turn is not earlier.get(turn.seat):
                self._later(0, self._think, turn)

    def stop(self) -> None:
        """Drop the choices that are being made."""
        self._turns = {}

    def _is_wanted(self, turn: _Turn) -> bool:
        return self._turns.get(turn.seat) is turn

    def _later(self, seconds: float, job: Callable[..., None], *arguments: object) -> None:
        self._scheduler.call_later(max(0, seconds), partial(job, *arguments))

    def _think(self, turn: _Turn) -> None:
        if not self._is_wanted(turn):
            return
        if (turn.seat, turn.bot) in self._failed:
            self._guess(turn)
            return
        try:
            action, took = self._thought(turn)
        except Exception as error:
            self._fail(turn, error)
        else:
            if (turn.seat, turn.bot) not in self._failed:
                self._hold(turn, action, took)

    def _thought(self, turn: _Turn) -> tuple[str | None, float]:
        """The bot's move, and the time that it took."""
        services, now, name = self._services, self._scheduler.now, turn.bot
        asked = turn.match.game, turn.match.state, turn.seat
        if name not in self._loaded:
            load = partial(hosted_bot, name, turn.match.game, services.plugins, services.limits)
            self._loaded[name] = self._on_this_thread(turn, load)
        bot, began = self._loaded[name], now()
        if self._can_send and services.workers.are_for(bot.name):
            parcels = [*map(packed, services.plugins)]
            job = partial(_choice_by_name, name, parcels, services.limits, *asked)
            with services.workers.one() as worker:
                if not self._is_wanted(turn):
                    return None, 0
                answer = worker.run(job, services.limits.bot_seconds)
            if not isinstance(answer, str):
                turn.since += now() - began - answer[1]  # the wait is no part of the bot's pace
                return answer
            log.warning("table %.8s: %r cannot use a worker: %s", self._key, name, answer)
            self._can_send = False  # if the fault is the bot's own, it now raises here
        began, used = now(), time.thread_time()
        action = self._on_this_thread(turn, partial(_choice, bot, *asked))
        services.workers.charge(bot.name, time.thread_time() - used)
        return action, now() - began

    def _on_this_thread(self, turn: _Turn, work: Callable[[], T]) -> T:
        def give_up() -> None:
            self._fail(turn, TimeoutError(f"over {patience} seconds"))
            call.stop()

        call, patience = Call(), self._services.limits.bot_seconds
        cancel = self._scheduler.call_later(patience, give_up)
        try:
            return call.run(work)
        finally:
            cancel()

    def _fail(self, turn: _Turn, error: Exception) -> None:
        if not (turn.has_failed or self._services.workers.is_closed):
            turn.has_failed = True
            log.error("table %.8s: the bot %r failed", self._key, turn.bot, exc_info=error)
            self._failed.add((turn.seat, turn.bot))
            self._guess(turn)

    def _guess(self, turn: _Turn) -> None:
        # To report a failure out of turn would tell everyone that the seat had such a move.
        if turn.is_awaited and self._is_wanted(turn):
            self._report(refusals.BOT_FAILED)
            self._hold(turn, random_move(turn.legal, Random()), 0)

    def _hold(self, turn: _Turn, action: Action | str | None, took: float) -> None:
        pause = self._services.pause
        if turn.is_awaited:
            pause = max(pause, self._pace.seconds(turn.bot, took))
        else:
            pause *= Random().uniform(0.6, 0.9)  # before the next bot, but a person can be first
        if action is not None:
            self._later(turn.since + pause - self._scheduler.now(), self._move, turn, action)

    def _move(self, turn: _Turn, action: Action | str) -> None:
        def step(table: Table) -> Table:
            if not self._is_wanted(turn):
                return table
            return table.played(turn.seat, action, turn.position, by_stand_in=turn.is_stand_in)

        try:
            if self._is_wanted(turn):
                self._change(step)
        except IllegalAction as error:
            if turn.is_awaited and self._is_wanted(turn):
                is_store = error.refusal is refusals.STORE_FAILED
                self._report(error.refusal if is_store else refusals.RULES_FAILED)
                self._later(RETRY_SECONDS * 2 ** min(turn.failures, 6), self._think, turn)
                turn.failures += 1
