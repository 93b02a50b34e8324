"""What the tables of one host share."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

import attrs

from tabletop_rules.errors import IllegalAction, RecordError, Refusal
from tabletop_rules.hosting.limits import Limits
from tabletop_rules.hosting.scheduling import Scheduler
from tabletop_rules.hosting.stores import Store

log: Final = logging.getLogger("tabletop_rules.hosting")

RETRY_SECONDS: Final = 5


@attrs.frozen
class Services:
    """The arguments of the host."""

    store: Store
    scheduler: Scheduler
    plugins: tuple[object, ...]
    pause: float
    limits: Limits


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
