"""What the tables of one host share: its limits, its store, its scheduler and its log."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Final

import attrs

from tabletop_rules.errors import IllegalAction, RecordError, Refusal, SetupError, quote
from tabletop_rules.hosting.scheduling import Scheduler
from tabletop_rules.hosting.stores import Store
from tabletop_rules.hosting.workers import Workers

log: Final = logging.getLogger("tabletop_rules.hosting")

RETRY_SECONDS: Final = 5


def is_positive(value: object) -> bool:
    """Whether this is a number above zero, and small enough to add to a time."""
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 < value < 1e100


def _check(limits: object, field: "attrs.Attribute[Any]", value: object) -> None:
    if not is_positive(value):
        raise SetupError(f"the limit {field.name} is a number above zero, not {quote(value)}")


@attrs.frozen(kw_only=True)
class Limits:
    """The limits of a :class:`Host`. Each is a finite number above zero."""

    tables: int = attrs.field(default=1000, validator=_check)
    """The number of tables in the store, in all. Finished and unstarted ones make room for more."""
    idle_seconds: float = attrs.field(default=7 * 24 * 3600, validator=_check)
    """A table is deleted after so long with no change, counting only time in which it was open."""
    name_length: int = attrs.field(default=24, validator=_check)
    """The characters in a person's name."""
    search_iterations: int = attrs.field(default=10_000, validator=_check)
    """The largest budget such as ``ismcts:500``."""
    search_seconds: float = attrs.field(default=5, validator=_check)
    """The largest budget such as ``ismcts:2s``. Any search stops after this much processor time."""
    bot_seconds: float = attrs.field(default=30, validator=_check)
    """A bot that takes longer over one move has failed."""
    rule_seconds: float = attrs.field(default=10, validator=_check)
    """A table is closed if its game's code takes longer over a move, a deal or a replay."""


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
