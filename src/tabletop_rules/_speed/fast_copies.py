"""A fast way to copy a frozen attrs instance with changes.

``attrs.evolve`` inspects the class on each call. Here each class gets functions written for its
fields, which fill in a draft.
"""

from collections.abc import Callable
from functools import lru_cache, update_wrapper
from types import MethodType
from typing import Any, Self, TypeVar, cast

import attrs

from tabletop_rules._speed.drafts import CACHED_HASH, caches_hash, drafts

F = TypeVar("F", bound=Callable[..., Any])

_first_uses: dict[str, "_FirstUse"] = {}


class _FirstUse:
    """Stands for a method until a class first uses it, since only then are its fields known.

    It is not a function, which IPython's ``%autoreload`` would try to patch the compiled one with.
    """

    def __init__(self, method: Callable[..., Any], parameters: dict[str, str]) -> None:
        self.__func__, self._parameters = method, tuple(parameters.items())
        update_wrapper(self, method)

    def __get__(self, instance: object, cls: type) -> Any:
        if instance is None:
            return self
        quick, name = _quick(cls, self.__func__, self._parameters), self.__func__.__name__
        if vars(cls).get(name) is self:  # not where it was reached by super()
            setattr(cls, name, quick)
        return MethodType(quick, instance)

    def __call__(self, instance: object, /, *args: Any, **kwargs: Any) -> Any:
        return self.__get__(instance, type(instance))(*args, **kwargs)


def compiled(**parameters: str) -> Callable[[F], F]:
    """Mark a method that only copies, with each parameter's field. With none, it takes them all."""

    def mark(method: F) -> F:
        _first_uses[method.__name__] = _FirstUse(method, parameters)
        return cast(F, _first_uses[method.__name__])

    return mark


class Evolving:
    """Gives frozen attrs classes their ``evolve`` method."""

    __slots__ = ()

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        # What was compiled for a base class would leave out the new fields.
        for name, first_use in _first_uses.items():
            if getattr(getattr(cls, name, None), "__wrapped__", None) is first_use.__func__:
                setattr(cls, name, first_use)

    @compiled()
    def evolve(self, **changes: Any) -> Self:
        """A copy with these fields changed, as ``attrs.evolve`` gives but several times faster."""
        aliases = {field.name: field.alias for field in attrs.fields(cast(Any, type(self)))}
        named = {aliases.get(name, name): value for name, value in changes.items()}
        return cast(Self, attrs.evolve(cast(Any, self), **named))

    @compiled()
    def _unchecked(self, **changes: Any) -> Self:
        """The same without validators, which would refuse the stand-ins of a view."""
        raise NotImplementedError


def copier(cls: type, *fields: str) -> Callable[..., Any]:
    """A function ``(instance, *values)`` that does what ``evolve`` does for these fields."""
    if _has_checks(cls):
        return lambda old, *values: old.evolve(**dict(zip(fields, values, strict=True)))
    return _compile(cls, {f"value{at}": field for at, field in enumerate(fields)})


@lru_cache(maxsize=512)
def _quick(
    cls: type, method: Callable[..., Any], parameters: tuple[tuple[str, str], ...]
) -> Callable[..., Any]:
    if _has_checks(cls) and method.__name__ != "_unchecked":
        quick = update_wrapper(lambda *args, **kwargs: method(*args, **kwargs), method)
    else:
        quick = update_wrapper(_compile(cls, dict(parameters)), method)
    quick.__qualname__ = f"{cls.__name__}.{method.__name__}"  # for the error on a misspelt field
    return quick


def _has_checks(cls: Any) -> bool:
    return hasattr(cls, "__attrs_post_init__") or any(
        f.converter or f.validator or not (f.init or f.default is None) for f in attrs.fields(cls)
    )


def _compile(cls: Any, parameters: dict[str, str]) -> Callable[..., Any]:
    fields = attrs.fields(cls)
    values = {
        f.name: f"self.{f.name}" if f.init or f.default is not None else "None" for f in fields
    }
    if parameters:
        signature = ", ".join(parameters)
        values |= {field: parameter for parameter, field in parameters.items()}
    else:
        # A field goes by its name, and by its alias: `secret` for `_secret`.
        names = {f.name: f.name for f in fields if f.init}
        names |= {f.alias: f.name for f in fields if f.init and f.alias not in names}
        signature = ", ".join([f"{name}=..." for name in names])
        for name, field in names.items():
            values[field] = f"{name} if {name} is not ... else {values[field]}"
    if caches_hash(cls):
        values[CACHED_HASH] = "None"
    source = [
        f"def copy(self, {signature}):",
        "    _copy = _draft()",
        *[f"    _copy.{name} = {value}" for name, value in values.items()],
        "    _copy.__class__ = _cls",
        "    return _copy",
    ]
    scope: dict[str, Any] = {"_cls": cls, "_draft": drafts(cls)}
    exec(compile("\n".join(source), f"<copy of {cls.__name__}>", "exec"), scope)
    return cast(Callable[..., Any], scope["copy"])
