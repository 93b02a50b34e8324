"""How much a host lets its users ask for."""

from typing import Any

import attrs

from tabletop_rules.errors import SetupError, quote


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
    """The number of tables in the store, finished ones included."""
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
