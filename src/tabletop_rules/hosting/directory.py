"""All the tables of a host: it finds them, counts them, resumes them and deletes the old ones."""

import threading
from contextlib import suppress
from functools import partial

import attrs

from tabletop_rules.errors import IllegalAction, RecordError
from tabletop_rules.hosting import refusals
from tabletop_rules.hosting.live import LiveTable
from tabletop_rules.hosting.saved import Saved, digest
from tabletop_rules.hosting.services import Services, refusing
from tabletop_rules.hosting.table import Table


class Directory:
    """The store's tables. Each is loaded once, and then stays in memory until it expires."""

    def __init__(self, services: Services) -> None:
        self._services, self._store = services, services.store
        self._live: dict[str, LiveTable] = {}
        self._opening: dict[str, bool] = {}
        self._lock = threading.Lock()
        self._adding = threading.Lock()
        self._is_closed = False
        self._cancel_sweep = services.scheduler.call_later(0, self._sweep)

    def add(self, invitation: str, table: Table) -> None:
        """Store a new table, if there is room."""
        key = digest(invitation)
        with self._adding, refusing(refusals.STORE_FAILED, key):
            live = self._entry(key)
            try:
                if len(list(self._store.keys())) >= self._services.limits.tables:
                    raise IllegalAction(refusals.TOO_MANY_TABLES)
                live.create(table)
            except BaseException:
                self._forget(key)
                raise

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
        with self._adding, self._lock:
            self._is_closed = True
            self._cancel_sweep()
            tables, self._live = self._live, {}
        for live in tables.values():
            live.end(refusals.CLOSED)

    def _entry(self, key: str) -> LiveTable:
        with self._lock:
            if self._is_closed:
                raise IllegalAction(refusals.CLOSED)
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
        with self._adding, suppress(IllegalAction), refusing(refusals.STORE_FAILED, "list"):
            if self._is_closed:
                return
            interval = min(3600, self._services.limits.idle_seconds / 10)
            again = partial(self._sweep, interval)
            self._cancel_sweep = self._services.scheduler.call_later(interval, again)
            keys = list(self._store.keys())
        for key in keys:
            with suppress(IllegalAction), refusing(refusals.STORE_FAILED, key):
                self._visit(key, seconds)

    def _visit(self, key: str, seconds: float) -> None:
        with self._adding:
            text = None if self._is_closed else self._store.get(key)
        if text is None:
            return
        try:
            saved = Saved.loads(text)
        except RecordError:
            return  # it may be a later version's, so it stays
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
        with self._adding:
            is_done = not self._is_closed and self._store.swap(key, text, new)
        if is_done and new is None:
            del self._opening[key]
            self._forget(key)

    def _opens(self, key: str, saved: Saved) -> bool:
        """Whether the rules still fit a table. It is not kept in memory for this."""
        if key not in self._opening:
            self._opening[key] = False
            with suppress(RecordError):
                Table.of(saved, self._services.plugins)
                self._opening[key] = True
        return self._opening[key]
