"""Keeps the disk and plugins' code off the event loop."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from queue import SimpleQueue
from typing import Final, TypeVar

from tabletop_rules.hosting.services import Job

T = TypeVar("T")

_AT_ONCE: Final = 16
"""More calls would share a write to the disk, but would fight for the interpreter."""
_SLOW_SECONDS: Final = 0.5


class Pool:
    """Threads for calls that may never return. Those would use up an executor, and stop Ctrl-C."""

    def __init__(self) -> None:
        self._places = asyncio.Semaphore(_AT_ONCE)
        self._idle: list[SimpleQueue[Job]] = []
        self._held: dict[int, list[Job]] = {}

    async def run(self, work: Callable[..., T], *arguments: object) -> T:
        """The result of ``work(*arguments)``. A slow call gives its place to the next."""
        loop = asyncio.get_running_loop()
        future: asyncio.Future[T] = loop.create_future()

        def job() -> None:
            held = self._held[threading.get_ident()] = []
            try:
                end: Job = partial(future.set_result, work(*arguments))
            except Exception as error:
                end = partial(future.set_exception, error)
            del self._held[threading.get_ident()]
            self.post(loop, *held, lambda: future.done() or end())

        await self._places.acquire()
        with ExitStack() as place:
            place.callback(self._places.release)
            place.callback(loop.call_later(_SLOW_SECONDS, place.close).cancel)
            self.start(job)
            return await future

    def start(self, job: Job) -> None:
        """Have a job done at once. Call it from the loop."""
        if self._idle:
            self._idle.pop().put(job)
        else:
            threading.Thread(target=self._work, args=(job,), daemon=True).start()

    def post(self, loop: asyncio.AbstractEventLoop, *jobs: Job) -> None:
        """Have the loop do these. Waking it is slow, so those from one call go when that ends."""
        if (held := self._held.get(threading.get_ident())) is not None:
            held += jobs
        else:
            with suppress(RuntimeError):  # the loop has ended
                loop.call_soon_threadsafe(lambda: [job() for job in jobs])

    def _work(self, job: Job) -> None:
        inbox = SimpleQueue[Job]()
        job()
        while len(self._idle) < _AT_ONCE:
            self._idle.append(inbox)
            inbox.get()()
