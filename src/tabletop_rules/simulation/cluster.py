"""Workers on a Dask cluster."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Final

import attrs

from tabletop_rules.simulation.faults import SimulationError, extra
from tabletop_rules.simulation.workers import Workers

PATIENCE_SECONDS: Final = 30.0
_CONNECT_SECONDS: Final = 10
_LEAST_WIDTH: Final = 4


@contextmanager
def cluster(address: str, jobs: int | None) -> Iterator[Workers]:
    """The workers of the scheduler at an address. Leaving withdraws the tasks that remain."""
    distributed = extra("distributed", "dask", "a scheduler")
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SimulationError(f"no Dask scheduler answers at {address!r}: {error}") from error
    with client:
        yield dask_workers(client.get_executor(pure=False), jobs)


def is_dask(executor: object) -> bool:
    """Whether this came from a Dask client's ``get_executor``."""
    return type(executor).__module__.startswith("distributed.") and hasattr(executor, "_client")


def dask_workers(executor: Any, jobs: int | None) -> Workers:
    """The workers behind a Dask client's executor."""
    client = executor._client
    width = jobs or max(_LEAST_WIDTH, _threads(client))
    return Workers(executor, width, _Watch(client).check)


@attrs.define
class _Watch:
    """Dask gives a dead worker's tasks to another, but waits for ever if none is left."""

    client: Any
    last_seen: float = attrs.Factory(time.monotonic)

    def check(self) -> None:
        if _threads(self.client):
            self.last_seen = time.monotonic()
        elif time.monotonic() - self.last_seen > PATIENCE_SECONDS:
            raise SimulationError(
                f"the Dask cluster has had no workers for {PATIENCE_SECONDS:g} seconds: "
                "start some, and run the simulation again"
            )


def _threads(client: Any) -> int:
    try:
        return sum(client.nthreads().values())
    except Exception as error:
        raise SimulationError(f"the Dask scheduler was lost: {error}") from error
