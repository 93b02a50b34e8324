"""Tells apart values that Python holds equal: ``1``, ``1.0`` and ``True``, however nested."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, Final, TypeVar, cast

import attrs

from tabletop_rules._speed.accelerator import in_front_of
from tabletop_rules.errors import wrong_type

F = TypeVar("F", bound=Callable[..., Any])
C = TypeVar("C", bound=type)

_SIMPLE: Final = {str, int, bool, float, type(None)}
"""Classes whose instances have no parts to look at."""
_UNIQUE: Final = set[type]()
"""Those of them, as they are met, whose instances equal only themselves, as cards do."""


def simple(cls: C) -> C:
    """Mark a class whose equal instances are alike in every part, so that none is looked at."""
    _SIMPLE.add(cls)
    return cls


def types_in(value: Any) -> object:
    """The class of a value and of all its parts. Equal values are alike if these are equal too."""
    cls: Any = type(value)
    if cls in _SIMPLE:
        return cls
    if cls.__hash__ is object.__hash__:
        _UNIQUE.add(cls)
        return simple(cls)
    if isinstance(value, tuple | list):
        return cls, *map(types_in, value)
    if isinstance(value, frozenset):
        return cls, frozenset(zip(value, map(types_in, value), strict=True))
    names = _compared(cls)
    return (cls, *[types_in(getattr(value, name)) for name in names]) if names else cls


@lru_cache(maxsize=512)
def _compared(cls: Any) -> list[str]:
    if attrs.has(cls):
        return [field.name for field in attrs.fields(cls) if field.eq and not field.eq_key]
    if not hasattr(cls, "__dataclass_fields__"):
        return []
    import dataclasses

    return [field.name for field in dataclasses.fields(cls) if field.compare]


class _Lookalikes(list[tuple[object, Any]]):
    """For arguments that are all equal: the types of the parts of each, with its result."""


def exactly_cached(
    function: F, most: int, expected: str, uncached: Callable[..., Any] | None = None
) -> F:
    """``lru_cache``, but arguments of other types never share a result.

    ``typed=True`` looks only at the arguments themselves, and to look inside them on every call is
    slow. So only those whose parts could be mistaken get a second look-up.

    ``expected`` begins the error for an argument that cannot be hashed, unless ``uncached`` gives
    a result for such arguments.
    """

    @lru_cache(most, typed=True)
    def by_value(*args: Any, **named: Any) -> Any:
        for arg in (*args, *named.values()) if named else args:
            is_cards = type(arg) is tuple and _UNIQUE.issuperset(map(type, arg))
            if not (is_cards or type(arg) in _SIMPLE or _is_unmistakable(arg)):
                return _Lookalikes()
        return function(*args, **named)

    @wraps(function, updated=())
    def cached(*args: Any, **named: Any) -> Any:
        try:
            found = by_value(*args, **named) if named else by_value(*args)
        except TypeError:
            if uncached and (result := uncached(*args, **named)):
                return result
            _check_hashable(expected, *args, *named.values())
            raise
        if type(found) is not _Lookalikes:
            return found
        parts: list[object] = []
        for arg in (*args, *named.values()) if named else args:
            parts += arg if type(arg) is tuple else (arg,)
        types: list[Any] = [*map(type, parts)]
        if not _SIMPLE.issuperset(types):
            types = [*map(types_in, parts)]
        for theirs, result in found:
            if theirs == types:
                return result
        result = function(*args, **named)
        found.append((types, result))
        return result

    vars(cached)["cache_clear"] = by_value.cache_clear
    return in_front_of(cast(F, cached), most, function)


def _is_unmistakable(value: object) -> bool:
    """Whether it has no parts, or only such as cards, which equal nothing but themselves."""
    types = types_in(value)
    return _UNIQUE.issuperset(map(type, value)) if type(value) is tuple else types is type(value)


def _check_hashable(expected: str, *args: object) -> None:
    for arg in args:
        try:
            hash(arg)
        except TypeError:
            raise wrong_type(expected, arg) from None
