"""A table in play: it stores each change, runs the clock and the bots, and tells its watchers."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Final

import attrs

from tabletop_rules.errors import IllegalAction, Refusal
from tabletop_rules.hosting import refusals
from tabletop_rules.hosting.bots import Bots
from tabletop_rules.hosting.saved import Saved
from tabletop_rules.hosting.scheduling import Job
from tabletop_rules.hosting.services import RETRY_SECONDS, Services, log, refusing
from tabletop_rules.hosting.table import Table

_ATTEMPTS: Final = 5


@attrs.frozen(eq=False, repr=False)
class Status:
    """A table, with what is not stored: after a restart the clock begins again, and so do bots."""

    table: Table
    since: float
    """When spectators last saw the position or the seats change."""
    deadline: float
    """It counts only while :attr:`is_timed`."""
    problem: Refusal | None = None

    @property
    def is_timed(self) -> bool:
        """Whether the clock is running."""
        return bool(self.table.saved.clock and self.table.awaited_people)

    def then(self, table: Table, now: float) -> "Status":
        """The status after a change. Its times follow only what a spectator can see."""
        old = self.table
        is_new = table.story.position(None) != old.story.position(None) or not old.has_started
        restarts = is_new or (self.deadline <= now and not self.is_timed)
        is_public = table.cursor(None) != old.cursor(None)
        return Status(
            table,
            now if is_new or table.saved.seats != old.saved.seats else self.since,
            now + (table.saved.clock or 0) if restarts else self.deadline,
            None if is_public and self.problem is not refusals.BOT_FAILED else self.problem,
        )

    def shown_to(self, reader: int | None) -> tuple[object, ...]:
        """What differs if this reader's update would."""
        return self.table.cursor(reader), self.table.saved.seats, self.problem


class LiveTable:
    """Changes wait for each other and for the store. Readers of :attr:`status` do not."""

    def __init__(self, key: str, services: Services) -> None:
        self.key, self._services, self._scheduler = key, services, services.scheduler
        self._lock = threading.Lock()
        self._text: str | None = None
        self._status: Status | Refusal | None = None
        self._watchers: dict[object, tuple[int | None, Job]] = {}
        self._bots = Bots(self, services)
        self._stop_clock: Job = lambda: None

    @property
    def status(self) -> Status:
        """The table now. The first to ask for it loads it."""
        if self._status is None:
            with self._changing():
                self._refresh()
        return self._usable()

    def create(self, table: Table) -> None:
        """Store a new table."""
        with self._changing():
            if not self._commit(table):
                raise IllegalAction(refusals.STORE_FAILED)

    def change(self, step: Callable[[Table], Table]) -> None:
        """Store what ``step`` makes of the table. It is called again if another host was first."""
        with self._changing():
            for _ in range(_ATTEMPTS):
                # Only a swap shows that the table in memory is the stored one. Without one, look.
                try:
                    with refusing(refusals.RULES_FAILED, self.key):
                        new = step(old := self._usable().table)
                except IllegalAction:
                    if self._refresh():
                        continue
                    raise
                if new is not old and self._commit(new):
                    return
                if not self._refresh() and new is old:
                    return
            raise IllegalAction(refusals.STORE_FAILED)

    def report(self, problem: Refusal) -> None:
        """Tell the players of a fault."""
        with self._changing():
            if isinstance(self._status, Status):
                self._status = attrs.evolve(self._status, problem=problem)

    def watch(self, reader: int | None, callback: Job) -> Callable[[], None]:
        """Add a watcher, and return the function that removes it."""
        entry = object()
        self._watchers[entry] = reader, callback

        def stop() -> None:
            self._watchers.pop(entry, None)

        return stop

    def end(self, reason: Refusal) -> None:
        """Stop the bots and the clock, and refuse every call from now on."""
        with self._changing():
            self._halt(reason)

    def _usable(self) -> Status:
        status = self._status
        if not isinstance(status, Status):
            raise IllegalAction(status or refusals.UNKNOWN_TOKEN)
        return status

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """Hold the lock. Watchers are called once it is free, so that they can use the table."""
        self._lock.acquire()
        before = self._status
        try:
            yield
        finally:
            after = self._status
            self._lock.release()
            if after is not before:
                self._tell(before, after)

    def _tell(self, *statuses: Status | Refusal | None) -> None:
        for reader, callback in self._watchers.copy().values():
            old, new = [s.shown_to(reader) if isinstance(s, Status) else s for s in statuses]
            try:
                if old != new:
                    callback()
            except Exception:
                log.exception("table %.8s: a watcher failed", self.key)

    def _refresh(self) -> bool:
        """Load the store's text if it is not the one in memory, and say whether it was new."""
        if self._status is refusals.CLOSED:
            return False
        with refusing(refusals.STORE_FAILED, self.key):
            text = self._services.store.get(self.key)
        if text == self._text:
            return False
        self._text = text
        try:
            if text is None:
                raise IllegalAction(refusals.UNKNOWN_TOKEN)
            with refusing(refusals.UNREADABLE, self.key):
                table = Table.of(Saved.loads(text), self._services.plugins)
        except IllegalAction as error:
            self._halt(error.refusal)
        else:
            self._adopt(table)
        return True

    def _commit(self, table: Table) -> bool:
        saved = attrs.evolve(table.saved, changed=self._scheduler.now())
        text = saved.dumps()
        with refusing(refusals.STORE_FAILED, self.key):
            if not self._services.store.swap(self.key, self._text, text):
                return False
        self._text = text
        self._adopt(Table(saved, table.story))
        return True

    def _adopt(self, table: Table) -> None:
        old, now = self._status, self._scheduler.now()
        first = Status(table, now, now + (table.saved.clock or 0))
        self._status = status = old.then(table, now) if isinstance(old, Status) else first
        self._bots.follow(table, status.since)
        self._stop_clock()
        if status.is_timed:
            self._set_clock(status.deadline, status.deadline - now)

    def _halt(self, reason: Refusal) -> None:
        self._status = reason
        self._bots.stop()
        self._stop_clock()

    def _set_clock(self, deadline: float, seconds: float) -> None:
        def step(table: Table) -> Table:
            is_due = self._usable().deadline == deadline
            return table.left(*table.awaited_people) if is_due else table

        def run_out() -> None:
            try:
                self.change(step)
            except IllegalAction as error:
                if error.refusal is refusals.STORE_FAILED:
                    self.report(error.refusal)
                    self._scheduler.call_later(RETRY_SECONDS, run_out)

        self._stop_clock = self._scheduler.call_later(max(0, seconds), run_out)
