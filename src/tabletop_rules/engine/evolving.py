"""A fast way to copy a frozen attrs instance with changes.

``attrs.evolve`` inspects the class on each call. Here each class gets a function written for its
fields, which fills in a draft.
"""

from collections.abc import Callable
from typing import Any, Self

import attrs

from tabletop_rules.components.drafts import drafts


class Evolving:
    """Gives frozen attrs classes their ``evolve`` method."""

    __slots__ = ()

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        # The fields are not known until attrs has run, so each class compiles on first use.
        cls.evolve = Evolving.evolve  # type: ignore[method-assign]

    def evolve(self, **changes: Any) -> Self:
        """A copy with these fields changed, as ``attrs.evolve`` gives but several times faster."""
        cls = type(self)
        cls.evolve = _compile(cls)  # type: ignore[method-assign]
        return self.evolve(**changes)


def _compile(cls: Any) -> Callable[..., Any]:
    fields = attrs.fields(cls)
    if hasattr(cls, "__attrs_post_init__") or any(f.converter or f.validator for f in fields):
        return attrs.evolve
    given = [field.name for field in fields if field.init]
    reset = {field.name: field.default for field in fields if not field.init}
    if any(value is not None for value in reset.values()):
        return attrs.evolve
    source = [
        f"def evolve(self, {', '.join(f'{name}=_same' for name in given)}):",
        "    _copy = _draft()",
        *[f"    _copy.{name} = self.{name} if {name} is _same else {name}" for name in given],
        *[f"    _copy.{name} = None" for name in reset],
        "    _copy.__class__ = _cls",
        "    return _copy",
    ]
    scope: dict[str, Any] = {
        "_same": object(),
        "_cls": cls,
        "_draft": drafts(cls),
    }
    exec(compile("\n".join(source), f"<{cls.__name__}.evolve>", "exec"), scope)
    evolve: Callable[..., Any] = scope["evolve"]
    evolve.__qualname__ = f"{cls.__name__}.evolve"
    evolve.__doc__ = Evolving.evolve.__doc__
    return evolve
