"""Stops a plugin's code that does not return."""

import ctypes
import threading
import time
from collections.abc import Callable
from typing import Final, TypeVar

T = TypeVar("T")

_TICK_SECONDS: Final = 0.1
_QUIET_TICKS: Final = 50
"""The thread ends after so many with no call. Even a busy host has none at most ticks."""

_lock = threading.Lock()
_timed: dict["Call", tuple[float, Callable[[], object]]] = {}
_watchdog: threading.Thread | None = None


class Overdue(Exception):
    """The code was stopped. Its traceback shows where."""


class _Stop(BaseException):
    """Passes through the plugin's own ``except Exception``."""


class Call:
    """A call that another thread can stop.

    Python code stops at once. Code that waits, as for a lock, stops only when it wakes. So do not
    wait for the call: act when you stop it.
    """

    _thread: int | None = None

    def run(self, work: Callable[[], T]) -> T:
        """The result of ``work()``. Raises :class:`Overdue` if it is stopped."""
        try:
            try:
                self._thread = threading.get_ident()
                return work()
            finally:
                with _lock:
                    self._thread = None
                    _timed.pop(self, None)
        except _Stop as stop:
            raise Overdue("it did not return in time").with_traceback(stop.__traceback__) from None
        except SystemExit as error:
            raise RuntimeError("a plugin tried to end the program") from error

    def stop(self) -> None:
        """Raise an exception in the call, if it is still running."""
        with _lock:
            thread, self._thread = self._thread, None
            if thread is not None:
                raising = ctypes.c_ulong(thread), ctypes.py_object(_Stop)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(*raising)


def limited(
    work: Callable[[], T], seconds: float, overdue: Callable[[], object] = lambda: None
) -> T:
    """The result of ``work()``. After ``seconds`` it is stopped, and ``overdue`` is called."""
    global _watchdog
    call = Call()
    with _lock:
        _timed[call] = seconds, overdue
        if not (_watchdog and _watchdog.is_alive()):
            _watchdog = threading.Thread(target=_watch, name="tabletop-watchdog", daemon=True)
            _watchdog.start()
    return call.run(work)


def _watch() -> None:
    # Calls that run at once share the interpreter, so each is charged its share of a tick. By the
    # clock, a rush after a restart or a machine that wakes from sleep would close sound tables.
    global _watchdog
    quiet = 0
    while True:
        time.sleep(_TICK_SECONDS)
        with _lock:
            if (quiet := 0 if _timed else quiet + 1) > _QUIET_TICKS:
                _watchdog = None
                return
            for call, (seconds, overdue) in _timed.items():
                _timed[call] = seconds - _TICK_SECONDS / len(_timed), overdue
            late = {call: _timed.pop(call)[1] for call in [*_timed] if _timed[call][0] < 0}
        for call, overdue in late.items():
            call.stop()
            threading.Thread(target=overdue, name="tabletop-job", daemon=True).start()
