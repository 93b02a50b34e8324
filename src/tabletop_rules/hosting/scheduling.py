"""The time, and the threads on which bots and clocks run."""

import heapq
import itertools
import threading
import time
from collections.abc import Callable
from typing import Protocol, TypeAlias

Job: TypeAlias = Callable[[], object]


class Scheduler(Protocol):
    """All that a :class:`Host` knows of time and threads. A test gives one that it runs by hand."""

    def now(self) -> float:
        """The seconds since 1970."""

    def call_later(self, seconds: float, job: Callable[[], object]) -> Callable[[], object]:
        """Have ``job`` called after so many seconds, and return a function that cancels that.

        Neither may call the job itself, or wait for it. A job may block, even for ever.
        """


class Threads:
    """One thread keeps time, and each job gets another. In a pool, hung bots would use them up."""

    def __init__(self) -> None:
        self._epoch = time.time() - time.monotonic()  # so that setting the date ends no turn
        self._numbers = itertools.count()
        self._times: list[tuple[float, int]] = []
        self._jobs: dict[int, Job] = {}
        self._changed = threading.Condition()
        self._is_closed = False
        threading.Thread(target=self._keep_time, name="tabletop-timer", daemon=True).start()

    def now(self) -> float:
        """The seconds since 1970."""
        return self._epoch + time.monotonic()

    def call_later(self, seconds: float, job: Job) -> Job:
        """As :meth:`Scheduler.call_later`."""
        with self._changed:
            number = next(self._numbers)
            self._jobs[number] = job
            if len(self._times) > 2 * len(self._jobs) + 100:
                self._times = sorted([each for each in self._times if each[1] in self._jobs])
            heapq.heappush(self._times, (self.now() + seconds, number))
            if self._times[0][1] == number:
                self._changed.notify()
        return lambda: self._cancel(number)

    def close(self) -> None:
        """Start no more jobs."""
        with self._changed:
            self._is_closed = True
            self._changed.notify()

    def _cancel(self, number: int) -> None:
        with self._changed:
            self._jobs.pop(number, None)

    def _keep_time(self) -> None:
        while job := self._next_due():
            try:
                threading.Thread(target=job, name="tabletop-job", daemon=True).start()
            except RuntimeError:  # the system has no thread to spare
                self.call_later(1, job)

    def _next_due(self) -> Job | None:
        with self._changed:
            while not self._is_closed:
                wait = self._times[0][0] - self.now() if self._times else threading.TIMEOUT_MAX
                if wait > 0:
                    self._changed.wait(min(wait, 3600))
                elif job := self._jobs.pop(heapq.heappop(self._times)[1], None):
                    return job
        return None
