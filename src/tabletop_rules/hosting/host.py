"""The calls that a server makes."""

import secrets
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import Final, Self, TypeVar

from tabletop_rules.engine.game import Game, check_game
from tabletop_rules.errors import IllegalAction, RecordError, SetupError, quote, wrong_type
from tabletop_rules.hosting import refusals
from tabletop_rules.hosting.bots import hosted_bot
from tabletop_rules.hosting.directory import Directory
from tabletop_rules.hosting.names import checked_name
from tabletop_rules.hosting.services import (
    Limits,
    Scheduler,
    Services,
    Threads,
    is_positive,
    refusing,
)
from tabletop_rules.hosting.stores import MemoryStore, Store
from tabletop_rules.hosting.table import Table
from tabletop_rules.hosting.updates import Update
from tabletop_rules.hosting.watchdog import Overdue, limited
from tabletop_rules.records.match import Match
from tabletop_rules.registry.discovery import catalog, listed_plugins, usual_bot
from tabletop_rules.rules.actions import Action

T = TypeVar("T")

_SECRET_BYTES: Final = 16


class Host:
    """Runs tables for people and bots. Any thread may call it, and ``with`` closes it.

    A table has one secret invitation, and each person at it a secret token. Both are safe in a
    URL. Where a call takes a ``token``, the invitation stands for a spectator.

    A change is in the store before its call returns. A call that is refused raises
    :class:`~tabletop_rules.IllegalAction`, whose ``refusal`` can be shown to the player. The
    details of an internal error go only to the logger ``tabletop_rules.hosting``.

    Args:
        store: where the tables are kept: by default, in memory. Those that it already has resume.
        plugins: the games, variants and bots that are not installed, as ``tr.load`` takes them.
        pause: the seconds that a bot's move takes, so that people can follow and can move out of
            turn. A bot that thinks for longer takes as long over its forced moves too.
        limits: by default, ``Limits()``.
        scheduler: by default, real time and threads of its own.
    """

    def __init__(
        self,
        store: Store | None = None,
        *,
        plugins: Iterable[object] = (),
        pause: float = 1.0,
        limits: Limits | None = None,
        scheduler: Scheduler | None = None,
    ) -> None:
        if pause != 0 and not is_positive(pause):
            raise SetupError(f"pause is a number of seconds, not {quote(pause)}")
        if store is not None and not hasattr(store, "swap"):
            raise SetupError(f"expected a store, such as SQLiteStore(path), not {quote(store)}")
        if not isinstance(limits, Limits | None):
            raise wrong_type("limits is a Limits, such as Limits(tables=100)", limits)
        if scheduler is not None and not hasattr(scheduler, "call_later"):
            raise wrong_type("expected a scheduler, with now and call_later", scheduler)
        store, passed = MemoryStore() if store is None else store, listed_plugins(plugins)
        self._threads = None
        if scheduler is None:
            scheduler = self._threads = Threads()
        self._services = Services(store, scheduler, passed, pause, limits or Limits())
        self._tables = Directory(self._services)

    def open(
        self,
        game: Game | Match,
        seats: Sequence[str | None] | None = None,
        *,
        clock: float | None = None,
        stand_in: str | None = None,
        rotate: bool = False,
    ) -> str:
        """Open a table, and return its invitation. Play starts when no seat is free.

        The first person to join is its opener.

        Args:
            game: the game, or a match to play on from. Everyone is then told that the deal was
                chosen. If it uses anything that is not installed, the host needs that too.
            seats: for each seat a bot's name, or ``None`` to keep it free. By default all are free.
            clock: the seconds that a person has for a move. One who takes longer is away.
            stand_in: the bot that fills free seats and plays for people who are away. By default
                it is the game's ``heuristic``, or else ``random``.
            rotate: whether to draw the seating when play starts, and to move it round at each
                rematch. Partners stay partners.

        Raises:
            SetupError: for a game, a list of seats or a bot's name that does not fit.
        """
        start, game = game, game.game if isinstance(game, Match) else game
        plugins, limits = self._services.plugins, self._services.limits
        check_game(game)
        if isinstance(start, Match) and game.is_over(start.state):
            raise SetupError("that game is over: choose an earlier position, such as its deal")
        seats = [None] * game.players if seats is None else seats
        if isinstance(seats, str) or not isinstance(seats, Sequence) or len(seats) != game.players:
            raise SetupError(
                f"seats lists a bot's name or None for each of {game.players}, not {quote(seats)}"
            )
        if clock is not None and not is_positive(clock):
            raise IllegalAction(refusals.BAD_CLOCK)
        if stand_in is None:
            stand_in = usual_bot(catalog(plugins=plugins), game.name)
        for name in (stand_in, *seats):
            if name is not None:
                limited(partial(hosted_bot, name, game, plugins, limits), limits.bot_seconds)
        with refusing(refusals.RULES_FAILED, "to open"):
            deal = partial(Table.new, start, seats, stand_in, clock, rotate)
            table = limited(deal, limits.rule_seconds)
        try:
            limited(partial(Table.of, table.saved, plugins), limits.rule_seconds)
        except (RecordError, Overdue) as error:
            raise SetupError(f"this host could not load the table again: {error}") from error
        invitation = secrets.token_urlsafe(_SECRET_BYTES)
        self._tables.add(invitation, table)
        return invitation

    def join(self, invitation: str, name: str, *, seat: int | None = None) -> str:
        """Give a person this free seat, or the first, and return their token."""
        live, token = self._tables.find(invitation), _token_at(invitation)
        name = checked_name(name, self._services.limits.name_length)
        live.saved.reader(invitation)
        live.change(lambda table: table.joined(name, token, seat))
        live.arrive(token)
        return token

    def start(self, token: str) -> None:
        """As the opener, start now, with bots in the free seats.

        After the opener's :meth:`rematch`, it deals now, and bots play for those who are not ready.
        """
        self._change(token, Table.started)

    def update(self, token: str, cursor: int = 0) -> Update:
        """The table as this token may know it, with the frames after ``cursor``.

        0 gives the present game from its deal. Pass each update's cursor to the next call, and
        each frame comes exactly once. At a table in use, this does not wait for the store.
        """
        self._tables.find(token).arrive(token)
        return self._read(token, lambda: cursor, lambda update: update)

    def watch(self, token: str, callback: Callable[[], object]) -> Callable[[], None]:
        """Have ``callback()`` called when this token has a new update. Returns what stops that.

        It is called on the thread that made the change, so keep it short. Calls may overlap.
        It is also called when the table or the token ends: :meth:`update` then refuses.
        Watch first and then take an update, so that nothing falls between the two.

        A seat that is watched counts as someone at the table, so stop when its person disconnects.
        """
        return self._tables.find(token).watch(token, callback)

    def play(self, token: str, action: Action | str, *, at: int) -> None:
        """Make a move that was chosen at ``update.position``. A person who was away is back.

        A move for any other position is refused as ``stale``. A seat keeps its position while
        others answer the same ``Together`` or pass in the same ``Window``.
        """
        self._change(token, lambda table, seat: table.played(seat, action, at).returned(seat))

    def take_back(self, token: str, *, at: int | None = None) -> None:
        """Take back this seat's last move, and all the moves since.

        If the move showed a secret, used chance or was late, or someone has moved since, the other
        people must agree first: see ``update.takeback``. Pass ``update.position`` as ``at``, and a
        double click cannot take back two moves.
        """
        live = self._tables.find(token)
        self._change(token, lambda t, own: t.asked_back(own, at, live.status.earlier).returned(own))

    def answer(self, token: str, id: int, *, agrees: bool) -> None:
        """Answer the :class:`Takeback` with this id. Whoever asked withdraws it by not agreeing."""
        self._change(token, lambda table, seat: table.answered(seat, id, agrees))

    def leave(self, token: str, *, seat: int | None = None) -> None:
        """Let a bot play this seat. Before the start, give up the seat and its token instead.

        With ``seat``, it is done for another person at the token's table, who has gone. Take that
        from what the server knows, never from a request.
        """
        self._change(token, lambda t, own: t.left(own if seat is None else t.person(seat)))

    def come_back(self, token: str) -> None:
        """Take the seat back from its bot. That still makes a move whose time has run out."""
        self._change(token, Table.returned)

    def offer(self, token: str, *, seat: int | None = None) -> str:
        """A secret link to this token's seat, for :meth:`claim`. It replaces any earlier one.

        With ``seat``, the opener gets one to a lost seat: one whose person is away and not
        watching. Everyone is told, and the link is void if that person comes back.
        """
        live, link = self._tables.find(token), _token_at(token)

        def step(table: Table, own: int) -> Table:
            lost = own if seat is None else table.person(seat)
            return table.offered(own, lost, link, lost in live.watched(table.saved))

        self._change(token, step)
        return link

    def claim(self, link: str) -> str:
        """A new token for the seat of a link. The link and the old token no longer work."""
        live, token = self._tables.find(link), _token_at(link)
        live.change(lambda table: table.claimed(link, token))
        live.arrive(token)
        return token

    def rematch(self, token: str) -> None:
        """Once the game is over, ask for another. A person who was away is back.

        It is dealt when all have asked who have not left. Tokens and cursors go on working.
        """
        self._change(token, Table.readied)

    def remove(self, token: str) -> None:
        """As the opener, delete the table and its records. With no person, the invitation does."""
        self._tables.remove(token)

    def record(self, token: str) -> str:
        """The record of the last game that was finished here. Its ``meta`` has the ``names``.

        A table that no longer opens, because its rules were edited or hang, gives it too.
        """
        saved = self._tables.find(token).saved
        saved.reader(token)
        record = saved.record if saved.over else saved.previous
        if record is None:
            raise IllegalAction(refusals.NOT_OVER)
        return record

    def close(self) -> None:
        """Stop the bots and the clocks. The store stays open, for another host to go on with."""
        self._tables.close()
        self._services.workers.close()
        if self._threads:
            self._threads.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _change(self, token: str, step: Callable[[Table, int], Table]) -> None:
        live = self._tables.find(token)
        with suppress(IllegalAction):  # another host may have seated this token since
            live.arrive(token)
        live.change(lambda table: step(table, table.seat(token)))

    def _read(self, token: str, cursor: Callable[[], int], draw: Callable[[Update], T]) -> T:
        """What ``draw`` makes of an update. It runs as the table's rules do, one call at a time."""
        live, services = self._tables.find(token), self._services
        _ = live.status  # which loads it

        def read() -> T:
            return draw(live.status.update(token, cursor(), services))

        return live.run_rules(read, refusals.RULES_EDITED)


def _token_at(table: str) -> str:
    """A new secret, which begins with the invitation that ``table`` begins with."""
    return f"{table.partition('.')[0]}.{secrets.token_urlsafe(_SECRET_BYTES)}"
