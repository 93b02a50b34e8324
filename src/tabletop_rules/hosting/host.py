"""The calls that a server makes."""

import secrets
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Final, Self

from tabletop_rules.engine.game import Game, check_game
from tabletop_rules.errors import (
    IllegalAction,
    RecordError,
    SetupError,
    as_whole_number,
    quote,
    wrong_type,
)
from tabletop_rules.hosting import refusals
from tabletop_rules.hosting.bots import hosted_bot
from tabletop_rules.hosting.directory import Directory
from tabletop_rules.hosting.names import checked_name
from tabletop_rules.hosting.saved import Seat
from tabletop_rules.hosting.scheduling import Scheduler, Threads
from tabletop_rules.hosting.services import Limits, Services, is_positive, refusing
from tabletop_rules.hosting.stores import MemoryStore, Store
from tabletop_rules.hosting.table import Table
from tabletop_rules.hosting.updates import Player, Update
from tabletop_rules.registry.discovery import catalog, listed_plugins, usual_bot
from tabletop_rules.rules.actions import Action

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
        game: Game,
        seats: Sequence[str | None] | None = None,
        *,
        clock: float | None = None,
        stand_in: str | None = None,
    ) -> str:
        """Open a table, and return its invitation. Play starts when no seat is free.

        Args:
            game: the game. If it uses anything that is not installed, the host needs that too.
            seats: for each seat a bot's name, or ``None`` to keep it free. By default all are free.
            clock: the seconds that a person has for a move. One who takes longer is away.
            stand_in: the bot that fills free seats and plays for people who are away. By default
                it is the game's ``heuristic``, or else ``random``.

        Raises:
            SetupError: for a game, a list of seats or a bot's name that does not fit.
        """
        check_game(game)
        seats = [None] * game.players if seats is None else seats
        if isinstance(seats, str) or not isinstance(seats, Sequence) or len(seats) != game.players:
            raise SetupError(
                f"seats lists a bot's name or None for each of {game.players}, not {quote(seats)}"
            )
        if clock is not None and not is_positive(clock):
            raise IllegalAction(refusals.BAD_CLOCK)
        if stand_in is None:
            stand_in = usual_bot(catalog(plugins=self._services.plugins), game.name)
        for name in (stand_in, *seats):
            if name is not None:
                hosted_bot(name, game, self._services)
        table = Table.new(game, tuple([Seat(bot=name) for name in seats]), stand_in, clock)
        try:
            Table.of(table.saved, self._services.plugins)
        except RecordError as error:
            raise SetupError(f"this host could not load the table again: {error}") from error
        invitation = secrets.token_urlsafe(_SECRET_BYTES)
        self._tables.add(invitation, table)
        return invitation

    def join(self, invitation: str, name: str, *, seat: int | None = None) -> str:
        """Give a person this free seat, or the first, and return their token."""
        live = self._tables.find(invitation)
        name = checked_name(name, self._services.limits.name_length)
        token = f"{invitation.partition('.')[0]}.{secrets.token_urlsafe(_SECRET_BYTES)}"
        live.saved.reader(invitation)
        live.change(lambda table: table.joined(name, token, seat))
        live.arrive(live.saved.reader(token))
        return token

    def start(self, token: str) -> None:
        """Start now, with bots in the free seats. Anyone who has a seat may ask."""
        self._change(token, lambda table, seat: table.filled())

    def update(self, token: str, cursor: int = 0) -> Update:
        """The table as this token may know it, with the frames after ``cursor``.

        0 gives the present game from its deal. Pass each update's cursor to the next call, and
        each frame comes exactly once. At a table in use, this does not wait for the store.
        """
        live = self._tables.find(token)
        live.arrive(live.saved.reader(token))
        status = live.status
        table, story = status.table, status.table.story
        seat = table.saved.reader(token)
        with refusing(refusals.RULES_EDITED, live.key):
            frames = table.frames(seat, cursor, self._services.plugins)
        return Update(
            game=table.game,
            seat=seat,
            invitation=token.partition(".")[0],
            players=tuple([Player(each.name, each.bot) for each in table.saved.seats]),
            frames=tuple(frames),
            view=story.seen[seat].view if table.has_started else None,
            cursor=table.cursor(seat),
            position=story.position(seat) if table.has_started else 0,
            game_number=story.number,
            time_left=status.time_left(self._services.scheduler.now()) if status.is_timed else None,
            problem=status.problem,
        )

    def watch(self, token: str, callback: Callable[[], object]) -> Callable[[], None]:
        """Have ``callback()`` called when this token has a new update. Returns what stops that.

        It is called on the thread that made the change, so keep it short. Calls may overlap.
        It is also called when the table expires or the host closes: :meth:`update` then refuses.
        Watch first and then take an update, so that nothing falls between the two.

        A seat that is watched counts as someone at the table, so stop when its person disconnects.
        """
        live = self._tables.find(token)
        return live.watch(live.status.table.saved.reader(token), callback)

    def play(self, token: str, action: Action | str, *, at: int) -> None:
        """Make a move that was chosen at ``update.position``. A person who was away is back.

        A move for any other position is refused as ``stale``. A seat keeps its position while
        others answer the same ``Together`` or pass in the same ``Window``.
        """
        self._change(token, lambda table, seat: table.played(seat, action, at).returned(seat))

    def leave(self, token: str, *, seat: int | None = None) -> None:
        """Let a bot play this seat. Before the start, give up the seat and its token instead.

        With ``seat``, it is done for another person at the token's table, who has gone. Take that
        from what the server knows, never from a request.
        """

        def step(table: Table, own: int) -> Table:
            gone = own if seat is None else as_whole_number(seat)
            if gone not in [at for at, each in enumerate(table.saved.seats) if each.name]:
                raise IllegalAction(refusals.NOBODY_THERE)
            return table.left(gone or 0)

        self._change(token, step)

    def come_back(self, token: str) -> None:
        """Take the seat back from its bot, after :meth:`leave` or running out of time."""
        self._change(token, Table.returned)

    def rematch(self, token: str) -> None:
        """Once the game is over, deal another at the same table. Tokens and cursors go on working.

        Anyone who has a seat may ask. While a rematch is being played, this does nothing.
        """
        self._change(token, lambda table, seat: table.rematched())

    def record(self, token: str) -> str:
        """The record of the last game that was finished here. Its ``meta`` has the ``names``.

        A table that no longer opens, because its rules were edited, gives it too.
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
        if self._threads:
            self._threads.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _change(self, token: str, step: Callable[[Table, int], Table]) -> None:
        live = self._tables.find(token)
        with suppress(IllegalAction):  # another host may have seated this token since
            live.arrive(live.saved.reader(token))
        live.change(lambda table: step(table, table.seat(token)))
