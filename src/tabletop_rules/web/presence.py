"""Who is connected. A bot takes over for someone who is gone while others wait."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Final

from tabletop_rules.errors import IllegalAction, Refusal
from tabletop_rules.hosting import Host, Update

_MOST_AT_A_TABLE: Final = 50
_LOOKS: Final = 6
"""How often a table is looked at within the patience."""

_CROWDED: Final = Refusal("crowded", "too many browsers are at this table")


class Room:
    """The connections to one table."""

    def __init__(self, update: Update) -> None:
        self.latest = update
        self.there: list[tuple[int | None, str]] = []
        """The seat and the token of each."""

    async def watch(self, host: Host, patience: float) -> None:
        """Hand each seat to a bot once it has been missed for long enough."""
        since: dict[int, float] = {}
        while True:
            await asyncio.sleep(patience / _LOOKS)
            now, seated = time.monotonic(), {s: t for s, t in self.there if s is not None}
            # Before the start a seat is kept, since its owner may be off sending the link.
            players = self.latest.players if seated and self.latest.view else ()
            missed = [at for at, each in enumerate(players) if not each.bot and at not in seated]
            since = {seat: since.get(seat, now) for seat in missed}
            for seat in [seat for seat in missed if now - since[seat] >= patience]:
                with suppress(IllegalAction):
                    await asyncio.to_thread(host.leave, next(iter(seated.values())), seat=seat)


class Presence:
    """The rooms of the tables that anyone is connected to."""

    def __init__(self, host: Host, patience: float) -> None:
        self._host, self._patience = host, patience
        self._rooms: dict[str, tuple[Room, asyncio.Task[None]]] = {}

    @contextmanager
    def visit(self, update: Update, token: str) -> Iterator[Room]:
        """Count a connection for as long as it lasts."""
        if update.invitation not in self._rooms:
            new = Room(update)
            watch = asyncio.create_task(new.watch(self._host, self._patience))
            self._rooms[update.invitation] = new, watch
        (room, watch), visitor = self._rooms[update.invitation], (update.seat, token)
        # Spectators cannot keep a player out.
        if len(room.there) >= _MOST_AT_A_TABLE and (update.seat is None or visitor in room.there):
            raise IllegalAction(_CROWDED)
        room.there.append(visitor)
        try:
            yield room
        finally:
            room.there.remove(visitor)
            if not room.there:
                watch.cancel()
                del self._rooms[update.invitation]
