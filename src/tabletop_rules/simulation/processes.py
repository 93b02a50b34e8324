"""Worker processes that end when the simulation does, however it ends."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager

from tabletop_rules.simulation.workers import Workers


@contextmanager
def processes(jobs: int) -> Iterator[Workers]:
    """This many processes. After an error or Ctrl-C they are killed, whatever they are doing."""
    with ProcessPoolExecutor(jobs, initializer=_follow_parent) as pool:
        try:
            yield Workers(pool, jobs)
        except BaseException:
            # Before Python 3.14 there is no public way to stop a task that is running.
            for process in list(pool._processes.values()):
                process.kill()
            raise


def _follow_parent() -> None:
    # Ctrl-C reaches the whole process group, and only the parent should answer it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
