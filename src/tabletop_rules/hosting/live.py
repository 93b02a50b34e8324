"""A table in play: it stores each change, runs the clock and the bots, and tells its watchers."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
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
    seconds: float
    """What was on the clock at ``running_since``. It counts only while :attr:`is_timed`."""
    running_since: float | None = None
    """``None`` while nobody is at the table: the clock then stands still."""
    problem: Refusal | None = None

    @property
    def is_attended(self) -> bool:
        """Whether someone who has a seat is at the table."""
        return self.running_since is not None

    @property
    def is_timed(self) -> bool:
        """Whether the clock is running."""
        return bool(self.is_attended and self.table.saved.clock and self.table.awaited_people)

    def time_left(self, now: float) -> float:
        """The seconds on the clock."""
        gone = 0 if self.running_since is None else now - self.running_since
        return max(0.0, self.seconds - gone)

    def deserted(self, now: float) -> "Status":
        """With nobody at the table."""
        return attrs.evolve(self, seconds=self.time_left(now), running_since=None)

    def then(self, table: Table, now: float) -> "Status":
        """The status after a change. Its times follow only what a spectator can see."""
        old = self.table
        is_new = table.story.position(None) != old.story.position(None) or not old.has_started
        restarts = is_new or not (self.time_left(now) or old.awaited_people)
        is_public = table.cursor(None) != old.cursor(None)
        return Status(
            table,
            now if is_new or table.saved.seats != old.saved.seats else self.since,
            (table.saved.clock or 0) if restarts else self.seconds,
            now if restarts and self.is_attended else self.running_since,
            None if is_public and self.problem is not refusals.BOT_FAILED else self.problem,
        )

    def shown_to(self, reader: int | None) -> tuple[object, ...]:
        """What differs if this reader's update would."""
        return self.table.cursor(reader), self.table.saved.seats, self.is_timed, self.problem


class LiveTable:
    """Changes wait for each other and for the store. Readers of :attr:`status` do not."""

    def __init__(self, key: str, services: Services) -> None:
        self.key, self._services, self._scheduler = key, services, services.scheduler
        self._lock = threading.Lock()
        self._text: str | None = None
        self._status: Status | Refusal | None = None
        self._watchers: dict[object, tuple[int | None, Job]] = {}
        self._has_emptied = False
        self._bots = Bots(self, services)
        self._stop_clock: Job = lambda: None

    @property
    def status(self) -> Status:
        """The table now. The first to ask for it loads it."""
        if self._status is None:
            with self._changing():
                self._refresh()
        return self._usable()

    @property
    def saved(self) -> Saved:
        """What is stored, even if the rules no longer fit it."""
        try:
            return self.status.table.saved
        except IllegalAction as error:
            if error.refusal is not refusals.RULES_EDITED:
                raise
            return Saved.loads(self._text or "")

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

    def arrive(self, reader: int | None) -> None:
        """Note a sign of life. One from a seat lets the clock and the stand-ins go on."""
        if reader is not None:
            self._has_emptied = False
            if not self.status.is_attended:
                self._attend()

    def watch(self, reader: int | None, callback: Job) -> Callable[[], None]:
        """Add a watcher, and return the function that removes it."""
        entry = object()
        self._watchers[entry] = reader, callback

        def stop() -> None:
            if self._watchers.pop(entry, None) and reader is not None and not self._is_watched():
                self._has_emptied = True
                self._scheduler.call_later(0, self._depart)  # so that this need not wait

        if reader is not None:
            self._attend()  # which waits for any departure that has not seen this watcher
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
                saved = Saved.loads(text)
            with refusing(refusals.RULES_EDITED, self.key):
                table = Table.of(saved, self._services.plugins)
        except IllegalAction as error:
            self._halt(error.refusal)
        else:
            self._adopt(table)
            if table.saved is not saved:  # at once, so that the next edit to its rules is noticed
                with suppress(IllegalAction):
                    self._commit(table)
        return True

    def _commit(self, table: Table) -> bool:
        saved = attrs.evolve(table.saved, changed=self._scheduler.now(), idle=0)
        text = saved.dumps()
        with refusing(refusals.STORE_FAILED, self.key):
            if not self._services.store.swap(self.key, self._text, text):
                return False
        self._text = text
        self._adopt(Table(saved, table.story))
        return True

    def _adopt(self, table: Table) -> None:
        old, now = self._status, self._scheduler.now()
        first = Status(table, now, table.saved.clock or 0)
        status = old.then(table, now) if isinstance(old, Status) else first
        # With no watcher to go by, people who are all away are taken to have gone.
        have_gone = all(seat.bot for seat in table.saved.seats) and not self._is_watched()
        self._run(status.deserted(now) if have_gone else status)

    def _is_watched(self) -> bool:
        return any(reader is not None for reader, _ in self._watchers.copy().values())

    def _attend(self) -> None:
        with self._changing():
            if isinstance(self._status, Status) and not self._status.is_attended:
                now = self._scheduler.now()
                self._run(attrs.evolve(self._status, since=now, running_since=now))

    def _depart(self) -> None:
        with self._changing():
            if isinstance(self._status, Status) and self._has_emptied and not self._is_watched():
                self._run(self._status.deserted(self._scheduler.now()))

    def _run(self, status: Status) -> None:
        self._status = status
        self._bots.follow(status.table, status.since, status.is_attended)
        self._stop_clock()
        if status.is_timed:
            self._set_clock(status)

    def _halt(self, reason: Refusal) -> None:
        self._status = reason
        self._bots.stop()
        self._stop_clock()

    def _set_clock(self, status: Status) -> None:
        def step(table: Table) -> Table:
            is_due = self._usable().running_since == status.running_since
            return table.left(*table.awaited_people) if is_due else table

        def run_out() -> None:
            try:
                self.change(step)
            except IllegalAction as error:
                if error.refusal is refusals.STORE_FAILED:
                    self.report(error.refusal)
                    self._scheduler.call_later(RETRY_SECONDS, run_out)

        self._stop_clock = self._scheduler.call_later(
            status.time_left(self._scheduler.now()), run_out
        )
