"""What the tables of one host share: its limits, its store, its scheduler and its log."""

import logging
import sched
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Final, Protocol, TypeAlias

import attrs

from tabletop_rules.errors import IllegalAction, RecordError, Refusal, SetupError, quote
from tabletop_rules.hosting.stores import Store
from tabletop_rules.hosting.workers import Workers

Job: TypeAlias = Callable[[], object]

log: Final = logging.getLogger("tabletop_rules.hosting")

RETRY_SECONDS: Final = 5


def is_positive(value: object) -> bool:
    """Whether this is a number above zero, and small enough to add to a time."""
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 < value < 1e100


@attrs.frozen(kw_only=True)
class Limits:
    """The limits of a :class:`Host`. Each is a finite number above zero."""

    tables: int = 1000
    """The number of tables in the store, in all. Finished and unstarted ones make room for more."""
    idle_seconds: float = 7 * 24 * 3600
    """A table is deleted after so long with no change, counting only time in which it was open."""
    name_length: int = 24
    """The characters in a person's name."""
    search_iterations: int = 10_000
    """The largest budget such as ``ismcts:500``."""
    search_seconds: float = 5
    """The largest budget such as ``ismcts:2s``. Any search stops after this much processor time."""
    bot_seconds: float = 30
    """A bot that takes longer over one move has failed."""
    rule_seconds: float = 10
    """A table is closed if its game's code takes longer over a move, a deal or a replay."""

    def __attrs_post_init__(self) -> None:
        for name, value in attrs.asdict(self, recurse=False).items():
            if not is_positive(value):
                raise SetupError(f"the limit {name} is a number above zero, not {quote(value)}")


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


@attrs.frozen
class Services:
    """The arguments of the host, and its workers."""

    store: Store
    scheduler: Scheduler
    plugins: tuple[object, ...]
    pause: float
    limits: Limits
    workers: Workers = attrs.field(factory=Workers)


@contextmanager
def refusing(refusal: Refusal, key: str) -> Iterator[None]:
    """Raise a refusal in place of a fault. Its details may be secret, so log them."""
    try:
        yield
    except IllegalAction:
        raise
    except RecordError as error:  # which says all that there is to say
        log.error("table %.8s: %s: %s", key, refusal, error)
        raise IllegalAction(refusal) from None
    except Exception:
        log.exception("table %.8s: %s", key, refusal)
        raise IllegalAction(refusal) from None
