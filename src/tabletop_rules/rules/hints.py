"""Reads annotations: through ``Annotated``, type variables, ``NewType`` and ``type`` statements."""

import inspect
import sys
import types
import typing
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any, Final, NamedTuple

import attrs

from tabletop_rules.text import SeatNumber

DEEPEST: Final = 8
"""How far to follow the arguments of an annotation, since it may hold itself."""
_MOST_ALIASES: Final = 50


class Hint(NamedTuple):
    """An annotation without the names that it goes by."""

    origin: Any
    """Its class, or a form such as ``Union``."""
    args: tuple[Any, ...]
    marks: tuple[object, ...]
    """What ``Annotated`` has added."""
    scope: Mapping[Any, "Hint"]
    """What the type variables in ``args`` stand for."""

    @property
    def is_union(self) -> bool:
        """Whether it is a choice among its arguments."""
        return self.origin in (typing.Union, types.UnionType)

    def entries(self) -> list["Hint"]:
        """The types among its arguments."""
        if self.origin is typing.Literal:
            return []
        return [resolved(arg, self.scope) for arg in self.args if arg is not ...]

    def bound(self) -> dict[Any, "Hint"]:
        """What the type variables of a generic class stand for."""
        return dict(zip(getattr(self.origin, "__parameters__", ()), self.entries(), strict=False))


def resolved(hint: Any, scope: Mapping[Any, Hint] | None = None) -> Hint:
    """What an annotation comes to. An alias that is only itself is ``Any``."""
    if isinstance(hint, Hint):
        return hint
    scope, marks = scope or {}, tuple[object, ...]()
    for _ in range(_MOST_ALIASES):
        origin, args = typing.get_origin(hint) or hint, typing.get_args(hint)
        if origin is typing.Annotated:
            hint, marks = args[0], marks + args[1:]
        elif isinstance(hint, typing.TypeVar):
            if hint in scope:
                return scope[hint]._replace(marks=marks + scope[hint].marks)
            hint = hint.__bound__ or Any
        elif isinstance(hint, typing.NewType):
            hint = hint.__supertype__
        elif hasattr(origin, "__value__"):  # from a `type` statement
            given = [resolved(arg, scope) for arg in args]
            hint, scope = origin.__value__, dict(zip(origin.__type_params__, given, strict=False))
        elif hint is SeatNumber:
            hint = int
        elif hint is tuple:
            hint = tuple[Any, ...]
        else:
            return Hint(type(None) if hint is None else origin, args, marks, scope)
    return Hint(Any, (), marks, {})


@lru_cache(maxsize=256)
def class_hints(cls: Any) -> dict[str, Any]:
    """The annotations of a class and its bases. Raises ``NameError`` for one that is not found."""
    return typing.get_type_hints(cls, include_extras=True)


@lru_cache(maxsize=1024)
def member_hints(cls: Any) -> dict[str, Hint]:
    """What each field and property of an attrs class holds, where its annotation can be read."""
    found = {}
    for base in reversed(cls.__mro__):
        own = attrs.fields(base) if "__attrs_attrs__" in vars(base) else ()
        holders: dict[str, Any] = {
            each.name: types.SimpleNamespace(__annotations__={"return": each.type or Any})
            for each in own
            if not each.inherited
        }
        holders |= {name: p.fget for name, p in vars(base).items() if isinstance(p, property)}
        scope = getattr(sys.modules.get(base.__module__), "__dict__", {})
        for name, holder in holders.items():
            found[name] = resolved(Any)
            with suppress(Exception):  # it may name what only a type checker has
                hints = typing.get_type_hints(holder, scope, include_extras=True)
                found[name] = resolved(hints["return"])
    return found


def signature(function: Callable[..., Any]) -> inspect.Signature:
    """A function's parameters. Its annotations may name what exists only for a type checker."""
    if sys.version_info >= (3, 14):
        from annotationlib import Format

        return inspect.signature(function, annotation_format=Format.FORWARDREF)
    return inspect.signature(function)
