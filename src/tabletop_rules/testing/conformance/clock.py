"""The time that a search may take, and how far it has come."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic, process_time

_SECONDS, _FEWEST_SECONDS = 600, 60
_REPORT_EVERY = 0.1


class _Stop(BaseException):
    """It must pass the handlers that blame an exception on the game."""


class Clock:
    """Runs the stages of a search, each until its share of the time is up."""

    def __init__(
        self, seconds: float | None, effort: float, progress: Callable[[float], object] | None
    ) -> None:
        # The default limit is on the processor's time, so that a busy machine changes no result.
        self._now = process_time if seconds is None else monotonic
        self._seconds = seconds or max(_SECONDS * effort, _FEWEST_SECONDS)
        self._progress, self._start, self._reported = progress, self._now(), monotonic()
        self._from = self._until = self._done = 0.0
        self.cut_short: list[str] = []

    @contextmanager
    def stage(self, name: str, until: float) -> Iterator[None]:
        """A block that :func:`tick` ends once that fraction of the time is spent."""
        self._from, self._until, token = self._until, until, _running.set(self)
        try:
            yield
        except _Stop as stop:
            if stop.args:
                raise stop.args[0] from None
            self.cut_short.append(name)
        finally:
            _running.reset(token)
        self._done = until
        if self._progress:
            self._progress(until)

    def _tick(self, done: float) -> None:
        spent = (self._now() - self._start) / self._seconds
        if spent > self._until:
            raise _Stop
        self._done = max(self._done, spent, self._from + done * (self._until - self._from))
        if self._progress and (now := monotonic()) > self._reported + _REPORT_EVERY:
            self._reported = now
            try:
                self._progress(self._done)
            except Exception as error:
                raise _Stop(error) from None


_running = ContextVar[Clock | None]("clock", default=None)


def tick(done: float = 0.0) -> None:
    """Every long loop calls this, with the fraction of its stage that is done if it knows that."""
    if clock := _running.get():
        clock._tick(done)
