"""All the tables of a host: it finds them, counts them, resumes them and deletes the old ones."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

import attrs

from tabletop_rules.errors import IllegalAction, RecordError
from tabletop_rules.hosting import refusals
from tabletop_rules.hosting.live import LiveTable
from tabletop_rules.hosting.saved import Saved, digest
from tabletop_rules.hosting.services import Services, refusing
from tabletop_rules.hosting.table import Table
from tabletop_rules.hosting.watchdog import Overdue, limited


class Directory:
    """The store's tables. Each is loaded once, and then stays in memory until it expires."""

    def __init__(self, services: Services) -> None:
        self._services, self._store = services, services.store
        self._live: dict[str, LiveTable] = {}
        self._opening: dict[str, bool] = {}
        self._spare: Iterator[tuple[str, str, Saved]] = iter(())
        self._lock = threading.RLock()
        self._is_closed = False
        self._cancel_sweep = services.scheduler.call_later(0, self._sweep)

    def add(self, invitation: str, table: Table) -> None:
        """Store a new table, if there is room or room can be made."""
        key = digest(invitation)
        with refusing(refusals.STORE_FAILED, key):
            while not self._added(key, table):
                self._make_room()

    def remove(self, token: str) -> None:
        """Delete a table for its opener, even one that no longer opens."""
        key = self.find(token).key
        with refusing(refusals.STORE_FAILED, key):
            while text := self._store.get(key):
                with refusing(refusals.UNREADABLE, key):
                    saved = Saved.loads(text)
                if saved.reader(token) != saved.opener:
                    raise IllegalAction(refusals.NOT_OPENER)
                self._swap(key, text, None)

    def find(self, token: object) -> LiveTable:
        """The table of an invitation, or of a token, which begins with its invitation."""
        if self._is_closed:
            raise IllegalAction(refusals.CLOSED)
        if not isinstance(token, str):
            raise IllegalAction(refusals.UNKNOWN_TOKEN)
        key = digest(token.partition(".")[0])
        if live := self._live.get(key):
            return live
        with refusing(refusals.STORE_FAILED, key):
            if self._store.get(key) is None:
                raise IllegalAction(refusals.UNKNOWN_TOKEN)
        return self._entry(key)

    def close(self) -> None:
        """Wait for the changes under way, and make no more."""
        with self._lock:
            self._is_closed = True
            self._cancel_sweep()
            tables, self._live = self._live, {}
        for live in tables.values():
            live.end(refusals.CLOSED)

    @contextmanager
    def _while_open(self) -> Iterator[None]:
        """Hold the lock, so that the host cannot close meanwhile, and its store after it."""
        with self._lock:
            if self._is_closed:
                raise IllegalAction(refusals.CLOSED)
            yield

    def _added(self, key: str, table: Table) -> bool:
        with self._while_open():
            if len([*self._store.keys()]) >= self._services.limits.tables:
                return False
            try:
                self._entry(key).create(table)
            except BaseException:
                self._forget(key)
                raise
            return True

    def _make_room(self) -> None:
        """Delete the oldest table that has no game under way, and that nobody is watching."""
        if self._delete_a_spare():
            return
        # Reading every table is slow, so the list is kept. One that changes since is passed over.
        keys = self._store.keys()
        stored = [(key, *found) for key in keys if (found := self._read(key))]
        spare = [each for each in stored if each[2].over or not each[2].has_started]
        self._spare = iter(sorted(spare, key=lambda each: each[2].changed))
        if not self._delete_a_spare():
            raise IllegalAction(refusals.TOO_MANY_TABLES)

    def _delete_a_spare(self) -> bool:
        for key, text, saved in self._spare:
            is_watched = (live := self._live.get(key)) and live.has_watchers
            if not is_watched and self._opens(key, saved) and self._swap(key, text, None):
                return True
        return False

    def _read(self, key: str) -> tuple[str, Saved] | None:
        with self._while_open():
            text = self._store.get(key)
        try:
            return None if text is None else (text, Saved.loads(text))
        except RecordError:
            return None  # it may be a later version's, so it stays

    def _swap(self, key: str, old: str, new: str | None) -> bool:
        with self._while_open():
            is_done = self._store.swap(key, old, new)
        if is_done and new is None:
            self._opening.pop(key, None)
            self._forget(key)
        return is_done

    def _entry(self, key: str) -> LiveTable:
        with self._while_open():
            if key not in self._live:
                self._live[key] = LiveTable(key, self._services)
            return self._live[key]

    def _forget(self, key: str) -> None:
        with self._lock:
            live = self._live.pop(key, None)
        if live:
            live.end(refusals.UNKNOWN_TOKEN)

    def _sweep(self, seconds: float = 0) -> None:
        """Visit each table. The host has been running for ``seconds`` since it last did."""
        keys: list[str] = []
        with suppress(IllegalAction), self._while_open(), refusing(refusals.STORE_FAILED, "list"):
            interval = min(3600, self._services.limits.idle_seconds / 10)
            again = partial(self._sweep, interval)
            self._cancel_sweep = self._services.scheduler.call_later(interval, again)
            keys = list(self._store.keys())
        for key in keys:
            with suppress(IllegalAction), refusing(refusals.STORE_FAILED, key):
                self._visit(key, seconds)

    def _visit(self, key: str, seconds: float) -> None:
        if (found := self._read(key)) is None:
            return
        text, saved = found
        if seconds:
            self._age(key, text, saved, seconds)
        elif not saved.over:
            _ = self._entry(key).status  # which sets its bots going

    def _age(self, key: str, text: str, saved: Saved, seconds: float) -> None:
        """Count seconds in which people could have come back, and delete a table that expires."""
        unchanged = self._services.scheduler.now() - saved.changed
        if unchanged < seconds or not self._opens(key, saved):
            return
        aged = attrs.evolve(saved, idle=min(saved.idle + seconds, unchanged))
        new = aged.dumps() if aged.idle < self._services.limits.idle_seconds else None
        self._swap(key, text, new)

    def _opens(self, key: str, saved: Saved) -> bool:
        """Whether the rules still fit a table. It is not kept in memory for this."""
        if key not in self._opening:
            self._opening[key] = False
            with suppress(RecordError, Overdue):
                replay = partial(Table.of, saved, self._services.plugins)
                limited(replay, self._services.limits.rule_seconds)
                self._opening[key] = True
        return self._opening.get(key, False)
