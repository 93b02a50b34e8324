"""Workers on a Dask cluster."""

import importlib
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import Any, Final

import attrs

from tabletop_rules.extras import needs_extra
from tabletop_rules.simulation.faults import SimulationError
from tabletop_rules.simulation.workers import Workers

PATIENCE_SECONDS: Final = 30.0
_CONNECT_SECONDS: Final = 10
_LEAST_WIDTH: Final = 4


@contextmanager
def cluster(address: str, jobs: int | None) -> Iterator[Workers]:
    """The workers of the scheduler at an address. Leaving withdraws the tasks that remain."""
    with needs_extra("dask"):
        # By name, since its calls are not annotated and a strict type check refuses them.
        distributed = importlib.import_module("distributed")
    try:
        # A client that fails on the address itself then takes 20 seconds to close.
        distributed.comm.resolve_address(address)
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SimulationError(f"no Dask scheduler answers at {address!r}: {error}") from error
    with client:
        yield dask_workers(client.get_executor(), jobs)


def is_dask(executor: object) -> bool:
    """Whether this came from a Dask client's ``get_executor``."""
    return type(executor).__module__.startswith("distributed.") and hasattr(executor, "_client")


def dask_workers(executor: Any, jobs: int | None) -> Workers:
    """The workers behind a Dask client's executor."""
    watched = _Watched(executor._client, executor._kwargs)
    return Workers(watched, jobs or max(_LEAST_WIDTH, watched.threads()), watched.check)


@attrs.define
class _Watched(Executor):
    """Stands in for Dask's executor, whose futures never finish if fetching a result fails."""

    client: Any
    options: Mapping[str, object]
    last_seen: float = attrs.Factory(time.monotonic)

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        return self.client.submit(fn, *args, **kwargs, **{**self.options, "pure": False})

    def check(self) -> None:
        """Dask gives a dead worker's tasks to another, but waits for ever if none is left."""
        if self.threads():
            self.last_seen = time.monotonic()
        elif time.monotonic() - self.last_seen > PATIENCE_SECONDS:
            raise SimulationError(
                f"the Dask cluster has had no workers for {PATIENCE_SECONDS:g} seconds: "
                "start some, and run the simulation again"
            )

    def threads(self) -> int:
        try:
            return sum(self.client.nthreads().values())
        except Exception as error:
            raise SimulationError(f"the Dask scheduler was lost: {error}") from error
