"""A cached rule. All its callers share a result, so none may use that up or change it."""

import enum
from collections import Counter
from collections.abc import Callable, Iterator, MappingView
from contextlib import suppress
from functools import lru_cache, wraps
from itertools import islice
from operator import is_
from types import MappingProxyType
from typing import Any, Final, NoReturn

import attrs

from tabletop_rules._speed.accelerator import REMEMBERED, remembered
from tabletop_rules._speed.exact import exactly_cached
from tabletop_rules.components.cards import Card, Deck
from tabletop_rules.components.piles import Place
from tabletop_rules.components.tokens import Purse, Token
from tabletop_rules.errors import PluginError
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.settings import FixedDict
from tabletop_rules.shapes.tree import class_shape, signature
from tabletop_rules.shapes.values import with_fields

_LONGEST: Final = 1_000_000
_FIXED: Final = (
    *(int, str, float, type(None), enum.Enum),
    *(Card, Action, Place, Deck, Purse, Token, FixedDict),
)
_MET: Final = set[type]()
"""The classes among those that have been met, since a set is quicker to ask than ``isinstance``."""


def cached_rule(call: Callable[..., Any], name: str) -> Callable[..., Any]:
    """A rule that remembers its results, in a form that cannot be changed."""

    @wraps(call)
    def worked_out(*args: Any, **named: Any) -> Any:
        result = call(*args, **named)
        return result if type(result) in _MET else _fixed(result, name)

    with suppress(ValueError):  # from a method that lacks `self`, as a call of it will say
        if not signature(call).parameters:  # so there are none to tell apart
            return remembered(worked_out)
    return exactly_cached(worked_out, REMEMBERED, f"the cached rule {name} takes hashable values")


def _refuse(self: object, *args: object, **named: object) -> NoReturn:
    raise PluginError("the result of a cached rule is shared, and cannot be changed: copy() it")


class _FixedList(list[Any]):
    """Unlike a tuple, it still equals a list, and can be added to one."""

    __slots__ = ()
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse
    append = extend = insert = remove = pop = clear = sort = reverse = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (self.copy(),)


class _FixedCounter(Counter[Any]):
    __setitem__ = __delitem__ = __iadd__ = __isub__ = __ior__ = __iand__ = _refuse
    update = subtract = pop = popitem = setdefault = clear = _refuse

    def __init__(self, counts: Counter[Any]) -> None:
        dict.update(self, counts)

    def copy(self) -> Any:
        return Counter(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return Counter, (dict(self),)


def _fixed(value: Any, rule: str) -> Any:
    cls: Any = type(value)
    if cls in _MET:
        return value
    # The usual results come first, since a rule that takes a whole hand often misses its cache.
    if (cls is MappingProxyType and _MET.issuperset(map(type, value.values()))) or (
        isinstance(value, tuple) and _MET.issuperset(map(type, value))
    ):
        return value
    if (fields := _frozen_fields(cls)) is not None:
        return _with_fixed_fields(value, fields, rule)
    if issubclass(cls, _FIXED):
        _MET.add(cls)
        return value
    if isinstance(value, tuple | frozenset) or cls is set:
        parts = [_fixed(part, rule) for part in value]
        if cls is not set and all(map(is_, parts, value)):
            return value
        return frozenset(parts) if cls is set else getattr(cls, "_make", cls)(parts)
    if cls in (list, _FixedList):
        return _FixedList([_fixed(part, rule) for part in value])
    if cls in (Counter, _FixedCounter):
        return _FixedCounter(value)
    if cls in (dict, MappingProxyType):
        entries = {key: _fixed(part, rule) for key, part in value.items()}
        is_fixed = cls is not dict and all(map(is_, entries.values(), value.values()))
        return value if is_fixed else MappingProxyType(entries)
    if isinstance(value, Iterator | MappingView):
        parts = list(islice(value, _LONGEST + 1))  # type: ignore[arg-type]
        if len(parts) > _LONGEST:
            raise PluginError(f"the cached rule {rule} gives over {_LONGEST:,} items: give fewer")
        return _fixed(tuple(parts), rule)
    # By Python's own convention, what is hashed by its value never changes.
    if cls.__hash__ not in (None, object.__hash__) or cls is object or callable(value):
        return value
    raise PluginError(
        f"the cached rule {rule} gives a {cls.__name__}, which one caller could change for all: "
        "give a tuple, a list, a set, a dict or an @attrs.frozen class, or drop cached=True"
    )


@lru_cache(maxsize=512)
def _frozen_fields(cls: Any) -> list[str] | None:
    """The fields of a frozen attrs class or dataclass, unless it is known to hold nothing loose."""
    is_frozen = (
        attrs.has(cls) and cls.__setattr__ is Token.__setattr__  # which all frozen classes share
    ) or getattr(getattr(cls, "__dataclass_params__", None), "frozen", False)
    return list(class_shape(cls).fields) if is_frozen and not issubclass(cls, _FIXED) else None


def _with_fixed_fields(value: Any, fields: list[str], rule: str) -> Any:
    changes = {}
    for name in fields:
        old = getattr(value, name, None)
        if type(old) not in _MET and (new := _fixed(old, rule)) is not old:
            changes[name] = new
    return with_fields(value, changes) if changes else value
