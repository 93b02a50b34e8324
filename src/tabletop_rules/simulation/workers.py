"""Deals the games out to workers in batches, and adds up what comes back."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from contextlib import contextmanager, suppress
from typing import Any, Final

import attrs

from tabletop_rules.errors import TabletopError
from tabletop_rules.simulation.faults import SimulationError
from tabletop_rules.simulation.plan import Batch, Parcel, Plan, play_batch
from tabletop_rules.simulation.tally import Tally

_BATCH_SECONDS: Final = 0.25
_BATCHES_AHEAD: Final = 4
_POLL_SECONDS: Final = 0.5


class Here(Executor):
    """Runs each task at once, in the caller's thread."""

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(fn(*args, **kwargs))
        return future


@attrs.define
class Workers:
    """An executor, and what is known about it."""

    executor: Executor
    width: int
    """How many tasks it runs at once."""
    check: Callable[[], None] = lambda: None
    """Called while waiting. It raises if the wait can never end."""
    _pending: deque[tuple[range, Future[Batch | TabletopError]]] = attrs.Factory(deque)

    def play(self, plan: Plan, games: int, progress: Callable[[int], object]) -> list[Tally]:
        """Play all the games of a plan.

        Batches are sized by the clock, which is safe because tallies are exact. They are taken
        back in order, so the fault that is raised is that of the earliest game.
        """
        parcel, totals = Parcel(plan), plan.empty_tallies()
        window = 1 if isinstance(self.executor, Here) else _BATCHES_AHEAD * self.width
        sent, size, seconds = 0, 1, 1e-9
        while sent < games or self._pending:
            while sent < games and len(self._pending) < window:
                # Batches shrink towards the end, so that the workers finish together.
                numbers = range(sent, sent + max(1, min(size, (games - sent) // window)))
                with _failure_explained():
                    future = self.executor.submit(play_batch, parcel, numbers)
                self._pending.append((numbers, future))
                sent = numbers.stop
            numbers, batch = self._next_batch()
            for total, tally in zip(totals, batch.tallies, strict=True):
                total.merge(tally)
            seconds += batch.seconds
            size = min(4 * len(numbers), int(_BATCH_SECONDS * numbers.stop / seconds))
            progress(numbers.stop)
        return totals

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
            "out of memory, or a bot may have ended its process. A script that starts workers "
            'must do so under `if __name__ == "__main__":`'
        ) from error
    except CancelledError as error:
        raise SimulationError(f"some of the games were cancelled. {error}".strip()) from error
    except Exception as error:
        raise SimulationError(f"the workers failed: {type(error).__name__}: {error}") from error
