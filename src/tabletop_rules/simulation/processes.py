"""Worker processes that end when the simulation does, however it ends."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Final

from tabletop_rules.errors import TabletopError
from tabletop_rules.simulation.parcel import Batch, Parcel, play_batch
from tabletop_rules.simulation.workers import Workers

_POLL_SECONDS: Final = 0.2
_SAFE_PATH: Final = "PYTHONSAFEPATH"

_parcel: Parcel
"""In a worker, the one plan that it was started for."""


@contextmanager
def processes(parcel: Parcel, jobs: int) -> Iterator[Workers]:
    """This many processes. After an error or Ctrl-C they are killed, whatever they are doing."""
    from loky import ProcessPoolExecutor

    # loky starts Python with -m, so a json.py in the current folder would hide the real one.
    extra = {} if os.environ.get(_SAFE_PATH) else {_SAFE_PATH: "1"}
    arguments = (parcel, os.getpid(), extra)
    pool = ProcessPoolExecutor(
        jobs, context=_context(parcel), initializer=_begin, initargs=arguments, env=extra
    )
    try:
        yield Workers(lambda numbers: pool.submit(_play, numbers), jobs)
    except BaseException:
        pool.shutdown(kill_workers=True)
        raise
    pool.shutdown()


def _context(parcel: Parcel) -> Any:
    """How to start them. A fork pickles nothing, and loky's way does not run the script again."""
    from loky.backend import get_context

    chosen = multiprocessing.get_start_method(allow_none=True)
    if (chosen or multiprocessing.get_all_start_methods()[0]) == "fork":
        return multiprocessing.get_context("fork")
    if isinstance(parcel.sealed, TabletopError):
        raise parcel.sealed
    return get_context("loky_init_main" if isinstance(parcel.sealed, bytes) else "loky")


def _begin(parcel: Parcel, parent: int, extra: Iterable[str]) -> None:
    global _parcel
    _parcel = parcel
    for name in extra:  # or the programs that a bot starts would inherit it
        os.environ.pop(name, None)
    # Ctrl-C reaches the whole process group, and only the parent should answer it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()


def _play(numbers: range) -> Batch | TabletopError:
    return play_batch(_parcel, numbers)


def _exit_with(parent: int) -> None:
    if os.name == "posix":
        while os.getppid() == parent:  # loky gives a worker nothing to wait on here
            time.sleep(_POLL_SECONDS)
    elif process := multiprocessing.parent_process():
        process.join()
    os._exit(1)
