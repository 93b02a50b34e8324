"""A fast way to copy a frozen attrs instance with changes.

``attrs.evolve`` inspects the class on each call. Here each class gets functions written for its
fields, which fill in a draft.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, Self, TypeVar, cast

import attrs

from tabletop_rules._speed.drafts import drafts

F = TypeVar("F", bound=Callable[..., Any])

_first_uses: dict[str, Callable[..., Any]] = {}


def compiled(**parameters: str) -> Callable[[F], F]:
    """Mark a method that only copies, with each parameter's field. With none, it takes them all.

    The fields are not known until attrs has run, so each class compiles it on first use.
    """

    def mark(method: F) -> F:
        @wraps(method)
        def first_use(self: Any, /, *args: Any, **kwargs: Any) -> Any:
            checked = _has_checks(type(self)) and method.__name__ != "_unchecked"
            quick = method if checked else wraps(method)(_compile(type(self), parameters))
            if quick is not method:  # a misspelt field is then reported under the class's name
                quick.__qualname__ = f"{type(self).__name__}.{method.__name__}"
            setattr(type(self), method.__name__, quick)
            return quick(self, *args, **kwargs)

        _first_uses[method.__name__] = first_use
        return cast(F, first_use)

    return mark


class Evolving:
    """Gives frozen attrs classes their ``evolve`` method."""

    __slots__ = ()

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        # What was compiled for a base class would leave out the new fields.
        for name, first_use in _first_uses.items():
            if hasattr(getattr(cls, name, None), "__wrapped__"):
                setattr(cls, name, first_use)

    @compiled()
    def evolve(self, **changes: Any) -> Self:
        """A copy with these fields changed, as ``attrs.evolve`` gives but several times faster."""
        return cast(Self, attrs.evolve(cast(Any, self), **changes))

    @compiled()
    def _unchecked(self, **changes: Any) -> Self:
        """The same without validators, which would refuse the stand-ins of a view."""
        raise NotImplementedError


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
        given = [f.name for f in fields if f.init]
        signature = ", ".join([f"{name}=..." for name in given])
        values |= {name: f"{name} if {name} is not ... else self.{name}" for name in given}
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
