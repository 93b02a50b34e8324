"""Processes for bots that compute. On a thread, one would slow every table of its host."""

import faulthandler
import os
import pickle
import queue
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing import Pipe
from typing import Any, Final

_NICENESS: Final = 5
_SECONDS_A_MOVE: Final = 0.01
_MOST_EXCESS: Final = 0.2
"""A bot moves to the workers once it has used so much processor time beyond that allowance."""


class Worker:
    """One process, started when it is needed."""

    def __init__(self) -> None:
        self._process: Any = None
        self._lock = threading.Lock()
        self._is_closed = False

    def run(self, job: Callable[[], Any], seconds: float) -> tuple[Any, float] | str:
        """The job's result and its time. If it cannot be sent, or raises there, the traceback.

        Raises ``EOFError`` if the process ends, as it does when the job takes over ``seconds``.
        """
        import cloudpickle

        try:
            parcel = cloudpickle.dumps(job)
            self._start()
            self._pipe.send((parcel, seconds))
        except Exception:
            return traceback.format_exc()
        try:
            answer: tuple[Any, float] | str = self._pipe.recv()
        except (EOFError, OSError):
            self._process.join()
            raise EOFError(f"its process ended, or it took over {seconds} seconds") from None
        return answer

    def close(self) -> None:
        """Kill the process, whatever it is doing."""
        with self._lock:
            self._is_closed = True
            if self._process:
                self._process.terminate()
                self._process.join()

    def _start(self) -> None:
        from loky.backend import get_context  # which does not run the main script again

        with self._lock:
            if not (self._is_closed or (self._process and self._process.is_alive())):
                self._pipe, theirs = Pipe()
                # Without the safe path, a json.py in the current folder would hide the real one.
                process = get_context("loky").Process(
                    target=_serve, args=(theirs,), daemon=True, env={"PYTHONSAFEPATH": "1"}
                )
                with theirs:
                    process.start()
                self._process = process


class Workers:
    """A worker for each core."""

    def __init__(self) -> None:
        self._excess: dict[str, float] = {}
        self.is_closed = False
        self._all = [Worker() for _ in range(max(2, os.cpu_count() or 0))]
        self._free = queue.LifoQueue[Worker]()
        for worker in self._all:
            self._free.put(worker)

    def charge(self, bot: str, seconds: float) -> None:
        """Note the processor time of a move that a bot has made on a thread."""
        self._excess[bot] = max(0, self._excess.get(bot, 0) + seconds - _SECONDS_A_MOVE)

    def are_for(self, bot: str) -> bool:
        """Whether a bot is known to compute."""
        return bot.partition(":")[0] == "ismcts" or self._excess.get(bot, 0) > _MOST_EXCESS

    @contextmanager
    def one(self) -> Iterator[Worker]:
        """Wait for a worker that is free."""
        worker = self._free.get()
        try:
            yield worker
        finally:
            self._free.put(worker)

    def close(self) -> None:
        """Kill them all."""
        self.is_closed = True
        for worker in self._all:
            worker.close()


def _serve(pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the host's process to answer
    if sys.platform != "win32":
        os.nice(_NICENESS)
    with suppress(EOFError, OSError):  # the host has gone
        while True:
            parcel, seconds = pipe.recv()
            # It needs neither the interpreter nor the host, and prints where the job had got to.
            faulthandler.dump_traceback_later(min(seconds, 1e6), exit=True)
            try:
                job, began = pickle.loads(parcel), time.monotonic()
                answer: object = job(), time.monotonic() - began
            except Exception:
                answer = traceback.format_exc()
            faulthandler.cancel_dump_traceback_later()
            pipe.send(answer)
