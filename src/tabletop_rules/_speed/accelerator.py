"""The optional C accelerator, whose sources are in ``c``. Without it, all runs as it is written."""

import os
from collections.abc import Callable
from functools import lru_cache
from importlib import import_module
from typing import Any, Final, TypeVar, cast

from tabletop_rules._speed import sources

F = TypeVar("F", bound=Callable[..., Any])

REMEMBERED: Final = 4096


def _load() -> tuple[Any, str]:
    if sources.is_switched_off():
        return None, f"pure Python: {sources.SWITCH} is set"
    try:
        compiled = import_module("tabletop_rules._speed._compiled")
    except ModuleNotFoundError:
        return None, "pure Python: installed without the C accelerator"
    except ImportError as error:
        return None, f"pure Python: {error}"
    if os.path.isdir(sources.FOLDER) and sources.checksum() != compiled.CHECKSUM:
        return None, "pure Python: the C accelerator is out of date, so install again"
    return compiled, "with the C accelerator"


_compiled, STATUS = _load()


def accelerated(function: F) -> F:
    """Mark a function that has a twin in C, listed in ``c/module.c``. Change both together."""
    return (
        cast(F, _compiled.accelerated(function, function.__qualname__)) if _compiled else function
    )


def remembered(function: F, most: int = REMEMBERED) -> F:
    """``lru_cache``, with a quicker look-up in front of it where there is the accelerator.

    It is for a function that gives one result for equal arguments, such as ``1`` and ``True``.
    Any other needs ``exactly_cached``.
    """
    return in_front_of(cast(F, lru_cache(most)(function)), most)


def in_front_of(cached: F, most: int = REMEMBERED, uncached: F | None = None) -> F:
    """Give a function that has its own cache the quicker look-up, which tells all types apart.

    It calls ``uncached`` for the results that it can keep itself, so that none is kept twice.
    """
    return cast(F, _compiled.remembered(cached, uncached or cached, most)) if _compiled else cached


def connect(**parts: object) -> None:
    """Hand over what ``c/known.h`` lists. Until then, every call goes to the Python function.

    That stays so if they are not what the C was written for, and :data:`STATUS` then says why.
    """
    global STATUS
    try:
        if _compiled:
            _compiled.connect(parts)
    except ImportError as error:
        STATUS = f"pure Python: {error}"
