"""The time, and the threads on which bots and clocks run."""

import sched
import threading
import time
from collections.abc import Callable
from contextlib import suppress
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
        self._jobs, self._changed = sched.scheduler(), threading.Event()
        self._is_closed = False
        threading.Thread(target=self._keep_time, name="tabletop-timer", daemon=True).start()

    def now(self) -> float:
        """The seconds since 1970."""
        return self._epoch + time.monotonic()

    def call_later(self, seconds: float, job: Job) -> Job:
        """As :meth:`Scheduler.call_later`."""
        entry = self._jobs.enter(seconds, 0, self._start, (job,))
        self._changed.set()

        def cancel() -> None:
            with suppress(ValueError):  # it has started
                self._jobs.cancel(entry)

        return cancel

    def close(self) -> None:
        """Start no more jobs."""
        self._is_closed = True
        self._changed.set()

    def _keep_time(self) -> None:
        while not self._is_closed:
            self._changed.wait(min(self._jobs.run(blocking=False) or 3600, 3600))
            self._changed.clear()

    def _start(self, job: Job) -> None:
        try:
            if not self._is_closed:
                threading.Thread(target=job, name="tabletop-job", daemon=True).start()
        except RuntimeError:  # the system has no thread to spare
            self.call_later(1, job)
