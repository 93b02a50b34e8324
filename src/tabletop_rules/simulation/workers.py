"""Deals a plan's games out in batches: to this thread, to processes, to an executor or to Dask."""

import faulthandler
import importlib
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property, lru_cache, partial
from typing import Any, Final, TypeAlias, cast

from tabletop_rules.errors import PluginError, SetupError, TabletopError, quote
from tabletop_rules.extras import needs_extra
from tabletop_rules.registry.pickling import Copy
from tabletop_rules.simulation.audit import Audit
from tabletop_rules.simulation.plan import Plan, Played
from tabletop_rules.simulation.playing import SimulationError

_BATCH_SECONDS: Final = 0.25
_BATCHES_AHEAD: Final = 4
_LEAST_WIDTH: Final = 8
_TRACED: Final = 16
_POLL_SECONDS: Final = 0.5
_ORPHAN_SECONDS: Final = 0.2
_CONNECT_SECONDS: Final = 10
_PATIENCE_SECONDS: Final = 30.0
_SAFE_PATH: Final = "PYTHONSAFEPATH"

_Submit: TypeAlias = Callable[[range], Future[Any]]
"""Has the games with these numbers played. It is all that differs between kinds of worker."""

_parcel: "Parcel"
"""In a process of ``jobs``, the one plan that it was started for."""


def play_batches(
    plan: Plan,
    games: int,
    jobs: int | None,
    executor: Any,
    scheduler: str | None,
    take: Callable[[Played], None],
) -> None:
    """Play the games on the workers that the arguments name, and give each batch to ``take``.

    Batches are sized by the clock, which is safe because tallies are exact. They are taken back
    in order, so the fault that is raised is that of the earliest game.
    """
    parcel, audit, pending = Parcel(plan), Audit(plan), deque[tuple[range, Future[Any]]]()
    ahead, watch, jobs = _BATCHES_AHEAD, None, jobs and min(games, jobs)
    with ExitStack() as stack:
        if scheduler is not None:
            executor = stack.enter_context(_dask_client(scheduler))  # leaving withdraws its tasks
        elif executor is not None:
            stack.callback(_withdraw, pending)

        submit: _Submit
        if _is_dask_client(executor):
            submit = partial(executor.submit, _play_batch, parcel, pure=False)
            watch = _dask_watch(executor)
        elif isinstance(executor, Executor):
            submit = partial(cast(Any, executor.submit), _play_batch, parcel)
        elif executor is not None:
            raise SetupError(
                f"expected a concurrent.futures.Executor or a Dask client, not {quote(executor)}"
            )
        elif jobs and jobs > 1:
            submit = stack.enter_context(_processes(parcel, jobs))
        else:
            submit, jobs, ahead = partial(_play_here, parcel), 1, 1

        sent, size, seconds, start = 0, 1, 1e-9, time.perf_counter()
        while sent < games or pending:
            busy = round(seconds / (time.perf_counter() - start + _POLL_SECONDS))
            window = ahead * (jobs or max(_LEAST_WIDTH, busy))
            with _failure_explained():
                while sent < games and len(pending) < window:
                    # Batches shrink towards the end, so that the workers finish together.
                    numbers = range(sent, sent + max(1, min(size, (games - sent) // window)))
                    pending.append((numbers, submit(numbers)))
                    sent = numbers.stop
                batch = _result(pending[0][1], watch)
            numbers, _ = pending.popleft()
            seconds += batch.seconds
            size = min(4 * len(numbers), int(_BATCH_SECONDS * numbers.stop / seconds))
            audit.check(batch.traces)
            take(batch)


def _result(future: Future[Any], watch: Callable[[], None] | None) -> Played:
    """Wait for a batch. ``watch`` raises if the wait can never end."""
    while True:
        with suppress(TimeoutError):
            future.exception(_POLL_SECONDS)
            break
        if watch:
            watch()
    result: Played | TabletopError = future.result()
    if isinstance(result, TabletopError):
        raise result
    return result


def _withdraw(pending: Iterable[tuple[range, Future[Any]]]) -> None:
    for _, future in pending:
        with suppress(Exception):  # a lost cluster must not hide the error that says so
            future.cancel()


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


class Parcel:
    """A plan that always pickles. What is wrong with it is raised when it is opened.

    An executor that fails to pickle or unpickle a task tends to break as a whole, and to lose
    the reason. Within one process it is never pickled, so threads can run any bot.
    """

    def __init__(self, content: Plan | Copy | bytes | PluginError) -> None:
        self._content = content

    def __reduce__(self) -> tuple[Any, ...]:
        return Parcel, (self.sealed,)

    @cached_property
    def sealed(self) -> Copy | bytes | PluginError:
        """A copy with all its code or, failing that, a pickle that needs the main script."""
        if not isinstance(plan := self._content, Plan):
            return plan
        try:
            return Copy.of(plan)
        except Exception as error:
            with suppress(Exception):
                return pickle.dumps(plan)
            return PluginError(f"{_blamed(plan, error)}. Or use one job, which needs no pickle")

    @property
    def is_copy(self) -> bool:
        """Whether it has been pickled, so that a worker loads the plan for itself."""
        return not isinstance(self._content, Plan)

    def open(self) -> Plan:
        """The plan, with its games and bots loaded in this process."""
        if isinstance(self._content, PluginError):
            raise self._content
        return self._content if isinstance(self._content, Plan) else _unsealed(self._content)


def _blamed(plan: Plan, error: Exception) -> str:
    bots = [bot for setup in plan.setups for bot in setup.entrants if not isinstance(bot, str)]
    suspects: dict[str, object] = {f"the bot {bot.name!r}": bot for bot in bots}
    suspects |= {f"the measure {name!r}": each for name, each in plan.measures.items()}
    for name, suspect in suspects.items():
        try:
            Copy.of(suspect)
        except Exception as cause:
            return (
                f"{name} uses something that cannot be sent to a worker ({cause}): make that "
                "inside the function, or move both to a module"
            )
    return str(error)


@lru_cache(maxsize=4)
def _unsealed(sealed: Copy | bytes) -> Plan:
    try:
        plan: Plan = sealed.open() if isinstance(sealed, Copy) else pickle.loads(sealed)
    except Exception as error:
        raise PluginError(
            f"a worker could not load the game, its bots or its measures: {error}. Every worker "
            "needs the same Python, and the plugins and modules that they import"
        ) from error
    return plan


def _play_batch(parcel: Parcel, numbers: range) -> Played | TabletopError:
    """A worker's task. A fault is returned, since its cause may not survive being pickled."""
    try:
        return parcel.open().play(numbers, _TRACED if parcel.is_copy else 0)
    except TabletopError as fault:
        if fault.__cause__:
            fault.add_note("".join(traceback.format_exception(fault.__cause__)).rstrip())
        fault.__cause__ = fault.__context__ = None
        return fault.with_traceback(None)


def _play_here(parcel: Parcel, numbers: range) -> Future[Any]:
    future: Future[Any] = Future()
    future.set_result(_play_batch(parcel, numbers))
    return future


@contextmanager
def _processes(parcel: Parcel, jobs: int) -> Iterator[_Submit]:
    """This many processes. After an error or Ctrl-C they are killed, whatever they are doing."""
    from loky import ProcessPoolExecutor

    # loky starts Python with -m, so a json.py in the current folder would hide the real one.
    extra = {} if os.environ.get(_SAFE_PATH) else {_SAFE_PATH: "1"}
    arguments = (parcel, os.getpid(), extra)
    pool = ProcessPoolExecutor(
        jobs, context=_context(parcel), initializer=_begin, initargs=arguments, env=extra
    )
    try:
        yield partial(pool.submit, _play_own)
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
    # Or loky would, on sys.stderr, which a notebook or redirect_stderr leaves with no descriptor.
    faulthandler.enable(2)
    # Ctrl-C reaches the whole process group, and only the parent should answer it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()


def _play_own(numbers: range) -> Played | TabletopError:
    return _play_batch(_parcel, numbers)


def _exit_with(parent: int) -> None:
    if os.name == "posix":
        while os.getppid() == parent:  # loky gives a worker nothing to wait on here
            time.sleep(_ORPHAN_SECONDS)
    elif process := multiprocessing.parent_process():
        process.join()
    os._exit(1)


def _is_dask_client(value: object) -> bool:
    return isinstance(value, getattr(sys.modules.get("distributed"), "Client", ()))


def _dask_client(address: str) -> Any:
    with needs_extra("dask"):
        # By name, since its calls are not annotated and a strict type check refuses them.
        distributed = importlib.import_module("distributed")
    try:
        # A client that fails on the address itself then takes 20 seconds to close.
        distributed.comm.resolve_address(address)
        return distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SimulationError(f"no Dask scheduler answers at {address!r}: {error}") from error


def _dask_watch(client: Any) -> Callable[[], None]:
    """Dask gives a dead worker's tasks to another, but waits for ever if none is left."""
    last_seen = time.monotonic()

    def watch() -> None:
        nonlocal last_seen
        try:
            threads = sum(client.nthreads().values())
        except Exception as error:
            raise SimulationError(f"the Dask scheduler was lost: {error}") from error
        if threads:
            last_seen = time.monotonic()
        elif time.monotonic() - last_seen > _PATIENCE_SECONDS:
            raise SimulationError(
                f"the Dask cluster has had no workers for {_PATIENCE_SECONDS:g} seconds: "
                "start some, and run the simulation again"
            )

    return watch
