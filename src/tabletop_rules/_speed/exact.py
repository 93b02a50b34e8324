"""Tells apart values that Python holds equal: ``1``, ``1.0`` and ``True``, however nested."""

from collections.abc import Callable
from functools import lru_cache, partial, update_wrapper
from typing import Any, Final, TypeVar, cast

import attrs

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


def exactly_cached(function: F, most: int) -> F:
    """``lru_cache``, but arguments of other types never share a result.

    ``typed=True`` looks only at the arguments themselves, and to look inside them on every call is
    slow. So that starts with the first call whose arguments have parts which could be mistaken.
    """

    @lru_cache(most)
    def by_types(types: object, /, *args: Any, **named: Any) -> Any:
        return function(*args, **named)

    def careful(*args: Any, **named: Any) -> Any:
        types: list[type] = []
        for arg in args:
            if type(arg) is tuple:
                types += map(type, arg)
            else:
                types.append(type(arg))
        if named or not _SIMPLE.issuperset(types):
            return by_types(types_in((*args, *named.values())), *args, **named)
        return by_types(tuple(types), *args)

    @lru_cache(most, typed=True)
    def quick(*args: Any, **named: Any) -> Any:
        for arg in (*args, *named.values()) if named else args:
            is_cards = type(arg) is tuple and _UNIQUE.issuperset(map(type, arg))
            if not (is_cards or type(arg) in _SIMPLE or _is_unmistakable(arg)):
                # A partial costs no frame, and this points it elsewhere for all who hold it.
                cached.__setstate__((careful, (), {}, vars(cached)))
                return careful(*args, **named)
        return function(*args, **named)

    def cache_clear() -> None:
        quick.cache_clear()
        by_types.cache_clear()

    cached: Any = update_wrapper(partial(quick), function, updated=())
    cached.cache_clear = cache_clear
    return cast(F, cached)


def _is_unmistakable(value: object) -> bool:
    """Whether it has no parts, or only such as cards, which equal nothing but themselves."""
    types = types_in(value)
    return _UNIQUE.issuperset(map(type, value)) if type(value) is tuple else types is type(value)
