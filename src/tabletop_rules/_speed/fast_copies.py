"""Fast ways to make a frozen attrs instance, and to copy one with changes.

A frozen ``__init__`` sets each field through a function call. A draft is an instance of a writable
twin of the class: plain assignments fill it in, and setting its ``__class__`` freezes it.

``attrs.evolve`` inspects the class on each call. Here each class gets functions written for its
fields, which fill in a draft.
"""

from collections.abc import Callable
from functools import lru_cache, update_wrapper
from sys import intern
from types import MethodType
from typing import Any, Final, Self, TypeVar, cast

import attrs

from tabletop_rules._speed.accelerator import accelerated

F = TypeVar("F", bound=Callable[..., Any])

CACHED_HASH: Final = "_attrs_cached_hash"
"""Where attrs keeps a hash under ``cache_hash=True``. Its ``__init__`` sets that to ``None``."""


def caches_hash(cls: type) -> bool:
    """Whether an instance that is made without ``__init__`` needs :data:`CACHED_HASH` set."""
    return CACHED_HASH in getattr(getattr(cls.__hash__, "__code__", None), "co_names", ())


@lru_cache(maxsize=512)
def drafts(cls: type) -> Callable[[], Any]:
    """The writable twin of a frozen class. Calling it gives a draft with no field set."""
    writable = {
        "__slots__": (),
        "__init__": object.__init__,
        "__setattr__": object.__setattr__,
        "__delattr__": object.__delattr__,
    }
    return type(f"{cls.__name__}Draft", (cls,), writable)


_first_uses: dict[str, Any] = {}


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

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        cls: type = type(args[0]) if args else object
        is_ours = issubclass(cls, Evolving)
        quick = _quick(cls, self.__func__, self._parameters) if is_ours else self.__func__
        return quick(*args, **kwargs)


def compiled(**parameters: str) -> Callable[[F], F]:
    """Mark a method that only copies, with each parameter's field. With none, it takes them all."""

    def mark(method: F) -> F:
        _first_uses[method.__name__] = accelerated(_FirstUse(method, parameters))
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

    def evolve(old: Any, *values: object, **named: object) -> Any:
        return old.evolve(**dict(zip(fields, (*values, *named.values()), strict=True)))

    parameters = {f"value{at}": field for at, field in enumerate(fields)}
    return evolve if _has_checks(cls) else _compile(cls, parameters, evolve)


def copied_fields(cls: Any) -> tuple[tuple[str, ...], tuple[str, ...]] | None:
    """For the accelerator: the slots that a copy takes over, and those that it sets to ``None``.

    ``None`` for a class with any say of its own in how it is copied or read.
    """
    if not issubclass(cls, Evolving) or not attrs.has(cls) or _has_checks(cls):
        return None
    usual = {"__getattribute__": object.__getattribute__, **_first_uses}
    if any(getattr(cls, name, method) is not method for name, method in usual.items()):
        return None
    fields = attrs.fields(cls)
    cleared = [f.name for f in fields if not f.init] + [CACHED_HASH] * caches_hash(cls)
    return tuple([intern(f.name) for f in fields if f.init]), tuple(cleared)


@lru_cache(maxsize=512)
def _quick(
    cls: type, method: Callable[..., Any], parameters: tuple[tuple[str, str], ...]
) -> Callable[..., Any]:
    def unforeseen(instance: Any, /, **given: object) -> Any:
        """A misspelt field, or a subclass's instance, as ``super().evolve()`` brings."""
        if type(instance) is not cls:
            return _first_uses[method.__name__](instance, **given)
        wrong = next(name for name in given if name not in _names(cls))
        raise TypeError(f"{cls.__name__}.evolve() got an unexpected keyword argument {wrong!r}")

    if _has_checks(cls) and method.__name__ != "_unchecked":
        return update_wrapper(lambda *args, **kwargs: method(*args, **kwargs), method)
    return update_wrapper(_compile(cls, dict(parameters), unforeseen), method)


def _has_checks(cls: Any) -> bool:
    return hasattr(cls, "__attrs_post_init__") or any(
        f.converter or f.validator or not (f.init or f.default is None) for f in attrs.fields(cls)
    )


def _names(cls: Any) -> dict[str, str]:
    """A field goes by its name, and by its alias: ``secret`` for ``_secret``."""
    fields = [field for field in attrs.fields(cls) if field.init]
    names = {f.name: f.name for f in fields}
    return names | {f.alias: f.name for f in fields if f.alias not in names}


def _compile(
    cls: Any, parameters: dict[str, str], otherwise: Callable[..., Any]
) -> Callable[..., Any]:
    """The fields' names become parameters, so all its other names have a prefix."""
    fields = attrs.fields(cls)
    values = {
        f.name: f"self.{f.name}" if f.init or f.default is not None else "None" for f in fields
    }
    if parameters:
        signature, is_unusual = ", ".join(parameters), ""
        given = ", ".join([f"{name}={name}" for name in parameters])
        values |= {field: parameter for parameter, field in parameters.items()}
    else:
        names = _names(cls)
        signature = ", ".join([*[f"{name}=..." for name in names], "**_tr_others"])
        is_unusual = "_tr_others or "
        given = f"**_tr_given({', '.join(f'{name}={name}' for name in names)}), **_tr_others"
        for name, field in names.items():
            values[field] = f"{name} if {name} is not ... else {values[field]}"
    if caches_hash(cls):
        values[CACHED_HASH] = "None"
    source = [
        f"def copy(self, {signature}):",
        f"    if {is_unusual}self.__class__ is not _tr_cls:",
        f"        return _tr_otherwise(self, {given})",
        "    _tr_copy = _tr_draft()",
        *[f"    _tr_copy.{name} = {value}" for name, value in values.items()],
        "    _tr_copy.__class__ = _tr_cls",
        "    return _tr_copy",
    ]
    scope: dict[str, Any] = {
        "_tr_cls": cls,
        "_tr_draft": drafts(cls),
        "_tr_otherwise": otherwise,
        "_tr_given": _given,
    }
    exec(compile("\n".join(source), f"<copy of {cls.__name__}>", "exec"), scope)
    return cast(Callable[..., Any], scope["copy"])


def _given(**values: object) -> dict[str, object]:
    return {name: value for name, value in values.items() if value is not ...}
