"""One object for each value, so that comparing and hashing cards and actions runs at C speed."""

import inspect
import threading
import weakref
from collections.abc import Callable, Iterable
from functools import lru_cache
from operator import attrgetter
from types import MethodType
from typing import Any, Self, cast

import attrs

from tabletop_rules._speed.exact import types_in
from tabletop_rules._speed.fast_copies import CACHED_HASH, caches_hash

_living: weakref.WeakValueDictionary[object, Any] = weakref.WeakValueDictionary()
_lock = threading.RLock()


def _all_compared(fields: Iterable[Any]) -> bool:
    return all(field.eq and field.eq_key is None for field in fields)


class Interning(type):
    """Makes equal instances of an attrs class the same object, and compares them by identity.

    Fields that are equal but of other types, as ``1`` and ``True`` are, make another instance.
    A class with an ``eq=`` on a field is left as attrs made it, since its equal instances differ.
    """

    def __new__(mcs, name: str, bases: tuple[type, ...], body: dict[str, Any]) -> "Interning":
        # attrs rebuilds a slotted class through its metaclass, with the methods it generated.
        is_shared = _all_compared(body.get("__attrs_attrs__", ()))
        slow = ("__eq__", "__ne__", "__hash__") if is_shared else ()
        return super().__new__(mcs, name, bases, {k: v for k, v in body.items() if k not in slow})

    def __call__(cls, *args: Any, **kwargs: Any) -> Any:
        return _intern(super().__call__(*args, **kwargs))

    @property
    def __signature__(cls) -> inspect.Signature:
        # Or `help` would show that of __call__ above.
        return inspect.signature(MethodType(cast(Any, cls).__init__, cls))


class Interned(metaclass=Interning):
    """The base of frozen attrs classes whose instances are shared, also through pickling."""

    __slots__ = ("__weakref__",)

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (type(self), _values(self))

    def __deepcopy__(self, memo: object) -> Self:
        return self


def _values(instance: Any) -> tuple[object, ...]:
    return tuple([getattr(instance, field.name) for field in attrs.fields(type(instance))])


@lru_cache(maxsize=512)
def _key_reader(cls: Any) -> Callable[[Any], object] | None:
    fields = attrs.fields(cls)
    return attrgetter("__class__", *[f.name for f in fields]) if _all_compared(fields) else None


def _intern(instance: Any) -> Any:
    if (read := _key_reader(instance.__class__)) is None:
        return instance
    key = read(instance)
    with _lock:
        return _living.setdefault((key, types_in(key)), instance)


def _restore(cls: Any, values: tuple[object, ...]) -> Any:
    instance = object.__new__(cls)
    for field, value in zip(attrs.fields(cls), values, strict=True):
        object.__setattr__(instance, field.name, value)
    if caches_hash(cls):
        object.__setattr__(instance, CACHED_HASH, None)
    return _intern(instance)
