"""Where tables are kept."""

import os
import sqlite3
import threading
from collections.abc import Iterable
from concurrent.futures import Future
from contextlib import ExitStack, closing, suppress
from typing import Final, NamedTuple, Protocol

from tabletop_rules.errors import SetupError, wrong_type

_APPLICATION_ID: Final = int.from_bytes(b"TTop")
_VERSION: Final = 1


class Store(Protocol):
    """Text by key, with compare-and-set. It is called from many threads.

    The text holds seeds, so it is as secret as the cards. It holds no invitation and no token.
    """

    def keys(self) -> Iterable[str]:
        """Every key that has a text."""

    def get(self, key: str) -> str | None:
        """The text of a key, or ``None`` if it has none."""

    def swap(self, key: str, old: str | None, new: str | None) -> bool:
        """In one step, replace ``old`` with ``new``. ``None`` is no text: it creates or deletes.

        Return ``True`` once the change is safe, and ``False`` if the text was not ``old``.
        """


class MemoryStore:
    """A :class:`Store` that lasts as long as the process."""

    def __init__(self) -> None:
        self._texts: dict[str, str] = {}
        self._lock = threading.Lock()

    def keys(self) -> list[str]:
        """As :meth:`Store.keys`."""
        with self._lock:
            return list(self._texts)

    def get(self, key: str) -> str | None:
        """As :meth:`Store.get`."""
        return self._texts.get(key)

    def swap(self, key: str, old: str | None, new: str | None) -> bool:
        """As :meth:`Store.swap`."""
        with self._lock:
            if self._texts.get(key) != old:
                return False
            if new is None:
                self._texts.pop(key, None)
            else:
                self._texts[key] = new
            return True


class _Swap(NamedTuple):
    sql: str
    values: list[str]
    result: Future[bool]


class SQLiteStore:
    """A :class:`Store` in a file of its own. Each change is on disk before ``swap`` returns.

    It creates the file, which only its owner can read. It raises ``SetupError``, and changes
    nothing, if the file is another program's or a later version's, or another store has it open.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        if not isinstance(path, str | os.PathLike):
            raise wrong_type("expected the path of a file", path)
        # One connection: SQLite has one writer at a time, and makes others poll and then fail.
        self._lock = threading.Lock()
        self._written = threading.Condition()
        self._waiting: list[_Swap] = []
        self._is_writing = False
        try:
            with ExitStack() as opened:
                real = os.path.realpath(path)
                self._db = opened.enter_context(closing(_connected(real)))
                _claim(self._db, real)
                _keep_others_out(opened.enter_context(closing(_connected(f"{real}-lock"))))
                self._db.execute("PRAGMA journal_mode = WAL")
                self._db.execute("PRAGMA synchronous = FULL")
                self._db.execute("PRAGMA fullfsync = ON")  # which macOS needs, and others ignore
                self._opened = opened.pop_all()
        except (OSError, ValueError, sqlite3.Error) as error:
            cause = getattr(error, "strerror", None) or error
            raise SetupError(f"cannot keep tables in {os.fspath(path)}: {cause}") from error

    def keys(self) -> list[str]:
        """As :meth:`Store.keys`."""
        with self._lock:
            return [key for (key,) in self._db.execute("SELECT key FROM tables")]

    def get(self, key: str) -> str | None:
        """As :meth:`Store.get`."""
        with self._lock:
            rows = self._db.execute("SELECT text FROM tables WHERE key = ?", [key]).fetchall()
        return rows[0][0] if rows else None

    def swap(self, key: str, old: str | None, new: str | None) -> bool:
        """As :meth:`Store.swap`."""
        if old is None and new is None:
            return self.get(key) is None
        # Not by name: sqlite3 gives up the interpreter for each name, and must wait to get it back.
        if old is None:
            change = "INSERT OR IGNORE INTO tables (text, key) VALUES (?, ?)"
        elif new is None:
            change = "DELETE FROM tables WHERE key = ? AND text = ?"
        else:
            change = "UPDATE tables SET text = ? WHERE key = ? AND text = ?"
        mine = _Swap(change, [each for each in (new, key, old) if each is not None], Future())
        # Waiting for the disk is the slow part. So one thread writes for all that have come since.
        with self._written:
            self._waiting.append(mine)
            self._written.wait_for(lambda: mine.result.done() or not self._is_writing)
            if mine.result.done():
                return mine.result.result()
            swaps, self._waiting, self._is_writing = self._waiting, [], True
        try:
            self._write(swaps)
        finally:
            with self._written:
                self._is_writing = False
                self._written.notify_all()
        return mine.result.result()

    def close(self) -> None:
        """Close the file. Close its :class:`Host` first."""
        with self._lock:
            self._opened.close()

    def _write(self, swaps: list[_Swap]) -> None:
        try:
            with self._lock, self._db:
                counts = [self._db.execute(each.sql, each.values).rowcount for each in swaps]
        except BaseException as error:
            for each in swaps:
                each.result.set_exception(error)
        else:
            for each, count in zip(swaps, counts, strict=True):
                each.result.set_result(count == 1)


def _connected(path: str) -> sqlite3.Connection:
    with suppress(FileExistsError):
        os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    if not os.path.isfile(path):
        raise ValueError("it is not an ordinary file")
    return sqlite3.connect(path, isolation_level="IMMEDIATE", check_same_thread=False)


def _keep_others_out(lock: sqlite3.Connection) -> None:
    """Lock an empty database, until it is closed or the process dies. Backups need the real one."""
    try:
        lock.executescript("PRAGMA busy_timeout = 0; PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        raise ValueError("another server is using it") from None


def _claim(db: sqlite3.Connection, path: str) -> None:
    """Set up an empty database, and refuse any other that is not in this format."""
    db.execute("BEGIN IMMEDIATE")
    marks = "SELECT *, (SELECT count(*) FROM sqlite_master)"
    marks += " FROM pragma_application_id, pragma_user_version"
    owner, version, contents = db.execute(marks).fetchone()
    if not (owner or version or contents):
        os.chmod(path, 0o600)
        db.execute("CREATE TABLE tables (key TEXT PRIMARY KEY, text TEXT NOT NULL)")
        db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
        db.execute(f"PRAGMA user_version = {_VERSION}")
    elif owner != _APPLICATION_ID:
        raise ValueError("it is another program's database")
    elif version != _VERSION:
        raise ValueError(
            f"it has format {version}, but this version of tabletop_rules reads format "
            f"{_VERSION}: upgrade it"
        )
    db.execute("COMMIT")
