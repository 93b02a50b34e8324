"""The bots of one table: when each thinks, when it moves, and what happens if it fails.

Each bot thinks by itself, and its move is held back until a time that does not depend on its
cards. So play never waits for a bot that is thinking about a move out of turn.
"""

import math
from collections.abc import Callable
from random import Random, SystemRandom
from typing import Any, Protocol

import attrs

from tabletop_rules.bots.pacing import Pace, think_anyway
from tabletop_rules.bots.search import Ismcts
from tabletop_rules.engine.asking import declines, question
from tabletop_rules.engine.game import Game
from tabletop_rules.errors import IllegalAction, PluginError, Refusal, SetupError, quote
from tabletop_rules.hosting import refusals
from tabletop_rules.hosting.scheduling import Job
from tabletop_rules.hosting.services import RETRY_SECONDS, Services, log
from tabletop_rules.hosting.table import Table
from tabletop_rules.records.match import Match
from tabletop_rules.registry.loading import load_bot
from tabletop_rules.registry.offers import Bot
from tabletop_rules.rules.actions import Action


def hosted_bot(name: str, game: Game, services: Services) -> Bot:
    """The bot of this name, if its budget is within the limits."""
    if not isinstance(name, str):
        raise SetupError(f"expected the name of a bot, not {quote(name)}")
    bot, limits = load_bot(name, game, plugins=services.plugins), services.limits
    if not isinstance(bot.choose, Ismcts):
        return bot
    budget, most = bot.choose.budget, (limits.search_iterations, limits.search_seconds)
    if most[0] < budget.iterations < math.inf or most[1] < budget.seconds < math.inf:
        raise IllegalAction(refusals.bot_budget(*most))
    return attrs.evolve(bot, choose=Ismcts(attrs.evolve(budget, cpu_cutoff=limits.search_seconds)))


class Changeable(Protocol):
    """What bots need of their table."""

    key: str

    def change(self, step: Callable[[Table], Table]) -> None:
        """Make and store a change."""

    def report(self, problem: Refusal) -> None:
        """Tell the players of a fault."""


@attrs.define(eq=False, repr=False)
class _Turn:
    """One bot's choice in one position."""

    seat: int
    bot: str
    position: int
    match: Match
    is_awaited: bool
    since: float
    failures: int = 0


class Bots:
    """Plays each seat of a table that has a bot."""

    def __init__(self, table: Changeable, services: Services) -> None:
        self._table, self._services, self._scheduler = table, services, services.scheduler
        self._turns: dict[int, _Turn] = {}
        self._loaded: dict[str, Bot] = {}
        self._failed: set[tuple[int, str]] = set()
        self._pace = Pace()

    def follow(self, table: Table, since: float, is_attended: bool) -> None:
        """Set each bot thinking that has a new choice. All last saw a change at ``since``.

        A bot plays for a person only while somebody is at the table.
        """
        story, turns = table.story, {}
        seats = [pair for pair in enumerate(table.saved.seats) if pair[1].bot and table.has_started]
        SystemRandom().shuffle(seats)  # so that no seat wins every race
        for seat, player in seats:
            view, position = story.seen[seat].view, story.position(seat)
            if player.bot and view.legal_actions and (is_attended or not player.name):
                turn = self._turns.get(seat)
                if turn is None or turn.position != position:
                    is_awaited = seat in view.movers
                    began = since if is_awaited else self._scheduler.now()
                    turn = _Turn(seat, player.bot, position, story.match, is_awaited, began)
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

    def _later(self, seconds: float, job: Callable[..., None], turn: _Turn, *more: Any) -> Job:
        return self._scheduler.call_later(max(0, seconds), lambda: job(turn, *more))

    def _think(self, turn: _Turn) -> None:
        if not self._is_wanted(turn):
            return
        if (turn.seat, turn.bot) in self._failed:
            self._guess(turn)
            return
        patience, began = self._services.limits.bot_seconds, self._scheduler.now()
        cancel = self._later(patience, self._fail, turn, TimeoutError(f"over {patience} seconds"))
        try:
            action = self._choice(turn)
        except (Exception, SystemExit) as error:
            self._fail(turn, error)
        else:
            if (turn.seat, turn.bot) not in self._failed:
                self._hold(turn, action, self._scheduler.now() - began)
        finally:
            cancel()

    def _choice(self, turn: _Turn) -> Action | None:
        game, state = turn.match.game, turn.match.state
        if turn.bot not in self._loaded:
            self._loaded[turn.bot] = hosted_bot(turn.bot, game, self._services)
        view = question(game, state, turn.seat)
        action = self._loaded[turn.bot](game, view, Random())
        think_anyway(self._loaded[turn.bot], game, state, turn.seat)
        if declines(view, action):
            return None
        if refusal := game.explain(state, action, seat=turn.seat):
            raise PluginError(f"it chose {quote(action)}, which is refused: {refusal}")
        return action

    def _fail(self, turn: _Turn, error: BaseException) -> None:
        log.error("table %.8s: the bot %r failed", self._table.key, turn.bot, exc_info=error)
        self._failed.add((turn.seat, turn.bot))
        self._guess(turn)

    def _guess(self, turn: _Turn) -> None:
        # To report a failure out of turn would tell everyone that the seat had such a move.
        if turn.is_awaited and self._is_wanted(turn):
            self._table.report(refusals.BOT_FAILED)
            legal = turn.match.game.legal_actions(turn.match.state, seat=turn.seat)
            self._hold(turn, Random().choice(legal), 0)

    def _hold(self, turn: _Turn, action: Action | None, took: float) -> None:
        pause = self._services.pause
        if turn.is_awaited:
            pause = max(pause, self._pace.seconds(turn.bot, took))
        else:
            pause *= Random().uniform(0.6, 0.9)  # before the next bot, but a person can be first
        if action is not None:
            self._later(turn.since + pause - self._scheduler.now(), self._move, turn, action)

    def _move(self, turn: _Turn, action: Action) -> None:
        def step(table: Table) -> Table:
            is_wanted = self._is_wanted(turn)
            return table.played(turn.seat, action, turn.position) if is_wanted else table

        try:
            if self._is_wanted(turn):
                self._table.change(step)
        except IllegalAction as error:
            if turn.is_awaited and self._is_wanted(turn):
                is_store = error.refusal is refusals.STORE_FAILED
                self._table.report(error.refusal if is_store else refusals.RULES_FAILED)
                self._later(RETRY_SECONDS * 2 ** min(turn.failures, 6), self._think, turn)
                turn.failures += 1
