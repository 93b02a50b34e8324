"""Deals the games out to workers in batches."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Future
from contextlib import contextmanager, suppress
from typing import Any, Final

import attrs

from tabletop_rules.errors import TabletopError
from tabletop_rules.simulation.faults import SimulationError
from tabletop_rules.simulation.parcel import Batch, Parcel, play_batch
from tabletop_rules.simulation.plan import Played

_BATCH_SECONDS: Final = 0.25
_BATCHES_AHEAD: Final = 4
_POLL_SECONDS: Final = 0.5
_LEAST_WIDTH: Final = 8


@attrs.define
class Workers:
    """Whatever plays the batches, and what is known about it."""

    submit: Callable[[range], Future[Any]]
    """Has the games with these numbers played."""
    width: int | None
    """How many batches it plays at once. If that is not known, it is measured."""
    check: Callable[[], None] = lambda: None
    """Called while waiting. It raises if the wait can never end."""
    ahead: int = _BATCHES_AHEAD
    _pending: deque[tuple[range, Future[Batch | TabletopError]]] = attrs.Factory(deque)

    @classmethod
    def here(cls, parcel: Parcel) -> "Workers":
        """The caller's own thread."""

        def submit(numbers: range) -> Future[Any]:
            future: Future[Any] = Future()
            future.set_result(play_batch(parcel, numbers))
            return future

        return cls(submit, 1, ahead=1)

    def play(self, games: int) -> Iterator[tuple[int, Played]]:
        """Each batch in order, with the number of games played so far.

        Batches are sized by the clock, which is safe because tallies are exact. They are taken
        back in order, so the fault that is raised is that of the earliest game.
        """
        sent, size, seconds, start = 0, 1, 1e-9, time.perf_counter()
        while sent < games or self._pending:
            busy = round(seconds / (time.perf_counter() - start + _POLL_SECONDS))
            window = self.ahead * (self.width or max(_LEAST_WIDTH, busy))
            while sent < games and len(self._pending) < window:
                # Batches shrink towards the end, so that the workers finish together.
                numbers = range(sent, sent + max(1, min(size, (games - sent) // window)))
                with _failure_explained():
                    self._pending.append((numbers, self.submit(numbers)))
                sent = numbers.stop
            numbers, batch = self._next_batch()
            seconds += batch.seconds
            size = min(4 * len(numbers), int(_BATCH_SECONDS * numbers.stop / seconds))
            yield numbers.stop, batch.played

    def cancel(self) -> None:
        """Withdraw the batches that have not started."""
        for _, future in self._pending:
            with suppress(Exception):  # a lost cluster must not hide the error that says so
                future.cancel()

    def _next_batch(self) -> tuple[range, Batch]:
        numbers, future = self._pending[0]
        with _failure_explained():
            while not _done_soon(future):
                self.check()
            result = future.result()
        self._pending.popleft()
        if isinstance(result, TabletopError):
            raise result
        return numbers, result


def _done_soon(future: Future[Any]) -> bool:
    try:
        future.exception(_POLL_SECONDS)
    except TimeoutError:
        return False
    return True


@contextmanager
def _failure_explained() -> Iterator[None]:
    try:
        yield
    except TabletopError:
        raise
    except BrokenExecutor as error:
        raise SimulationError(
            "a worker died, so the simulation was stopped. It may have been killed or have run "
            "out of memory, or a bot may have ended its process. A script that its workers "
            'import must start them under `if __name__ == "__main__":`'
        ) from error
    except CancelledError as error:
        raise SimulationError(f"some of the games were cancelled. {error}".strip()) from error
    except Exception as error:
        raise SimulationError(f"the workers failed: {type(error).__name__}: {error}") from error
