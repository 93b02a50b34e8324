"""Who is connected. A bot takes over for someone who is gone while others wait."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Final, NamedTuple

from tabletop_rules.errors import IllegalAction, Refusal
from tabletop_rules.hosting import Host, Update
from tabletop_rules.web.threads import Pool

CROWDED: Final = Refusal("crowded", "too many browsers are connected")

_MOST_AT_A_TABLE: Final = 50
_LOOKS: Final = 20
"""How often a table is looked at within the patience."""


class Visitor(NamedTuple):
    """A connection."""

    name: str | None
    """The person's. Unlike a seat, it stays the same at a rematch."""
    token: str
    refresh: Callable[[], None]


class Room:
    """The connections to one table."""

    def __init__(self, update: Update, pool: Pool) -> None:
        self.latest, self._pool = update, pool
        self.there: list[Visitor] = []
        self.missed: dict[str, float] = {}
        """Since when each person has had no connection. A reload is too short to count."""

    def miss(self, missed: dict[str, float]) -> None:
        """Set :attr:`missed`, and have everyone told of a change."""
        if missed != self.missed:
            self.missed = missed
            for visitor in self.there:
                self._pool.start(visitor.refresh)

    async def watch(self, host: Host, patience: float) -> None:
        """Hand each seat to a bot once it has been missed for long enough."""
        gone: list[str] = []
        while True:
            await asyncio.sleep(patience / _LOOKS)
            now, update = time.monotonic(), self.latest
            tokens = {each.name: each.token for each in self.there if each.name}
            seats = {each.name: seat for seat, each in enumerate(update.players) if each.name}
            before, gone = gone, [name for name in seats if tokens and name not in tokens]
            self.miss({name: self.missed.get(name, now) for name in gone if name in before})
            for name, since in self.missed.items():
                is_expected = not update.players[seats[name]].bot or seats[name] in update.timed_out
                # Before the start a seat is kept, since its owner may be off sending the link.
                if update.view and is_expected and now - since >= patience:
                    with suppress(IllegalAction):
                        leave = partial(host.leave, min(tokens.values()), seat=seats[name])
                        await self._pool.run(leave)
                    break  # that may have begun a rematch, with other seats


class Presence:
    """The rooms of the tables that anyone is connected to."""

    def __init__(self, host: Host, patience: float, pool: Pool) -> None:
        self._host, self._patience, self._pool = host, patience, pool
        self._rooms: dict[str, tuple[Room, asyncio.Task[None]]] = {}

    @contextmanager
    def visit(self, update: Update, token: str, refresh: Callable[[], None]) -> Iterator[Room]:
        """Count a connection for as long as it lasts. It is refreshed when someone is missed."""
        if update.invitation not in self._rooms:
            new = Room(update, self._pool)
            watch = asyncio.create_task(new.watch(self._host, self._patience))
            self._rooms[update.invitation] = new, watch
        room, watch = self._rooms[update.invitation]
        name = None if update.seat is None else update.players[update.seat].name
        # Spectators cannot keep a player out.
        if len(room.there) >= _MOST_AT_A_TABLE and name in [None, *[v.name for v in room.there]]:
            raise IllegalAction(CROWDED)
        room.miss({each: since for each, since in room.missed.items() if each != name})
        room.there.append(visitor := Visitor(name, token, refresh))
        try:
            yield room
        finally:
            room.there.remove(visitor)
            if not room.there:
                watch.cancel()
                del self._rooms[update.invitation]
