"""Workers on a Dask cluster."""

import importlib
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Final

import attrs

from tabletop_rules.extras import needs_extra
from tabletop_rules.simulation.faults import SimulationError
from tabletop_rules.simulation.parcel import Parcel, play_batch
from tabletop_rules.simulation.workers import Workers

PATIENCE_SECONDS: Final = 30.0
_CONNECT_SECONDS: Final = 10


@contextmanager
def cluster(parcel: Parcel, address: str, jobs: int | None) -> Iterator[Workers]:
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
        yield dask_workers(parcel, client, jobs)


def is_client(value: object) -> bool:
    """Whether this is a Dask client."""
    return isinstance(value, getattr(sys.modules.get("distributed"), "Client", ()))


def dask_workers(parcel: Parcel, client: Any, jobs: int | None) -> Workers:
    """The workers of a Dask client."""
    return Workers(
        lambda numbers: client.submit(play_batch, parcel, numbers, pure=False),
        jobs,
        _Watch(client).check,
    )


@attrs.define
class _Watch:
    client: Any
    last_seen: float = attrs.Factory(time.monotonic)

    def check(self) -> None:
        """Dask gives a dead worker's tasks to another, but waits for ever if none is left."""
        try:
            threads = sum(self.client.nthreads().values())
        except Exception as error:
            raise SimulationError(f"the Dask scheduler was lost: {error}") from error
        if threads:
            self.last_seen = time.monotonic()
        elif time.monotonic() - self.last_seen > PATIENCE_SECONDS:
            raise SimulationError(
                f"the Dask cluster has had no workers for {PATIENCE_SECONDS:g} seconds: "
                "start some, and run the simulation again"
            )
