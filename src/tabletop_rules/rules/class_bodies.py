"""What is written in a subclass of ``Rules``: its rules, its settings and its overrides."""

import copy
from collections.abc import Mapping
from types import MethodType
from typing import Any, Final, TypeVar, cast

import attrs

from tabletop_rules.rules.decorators import Rule, rule_in
from tabletop_rules.rules.settings import Setting

T = TypeVar("T")

DEFINITION: Final = "_tabletop_definition"
_BASE: Final = "tabletop_rules.rules.base"


@attrs.frozen(eq=False)
class Definition:
    """What each subclass of ``Rules`` remembers of its ``class`` statement."""

    cls: type
    order: tuple[str, ...] = ()
    """Its names in the order written. cloudpickle sorts those of a class that it copies."""
    overrides: Mapping[str, object] = attrs.Factory(dict)
    """What :func:`keep_marks` has marked in the body, as it was written."""
    borrowed: tuple[str, ...] = ()
    """The names that it has marked on this class, though they are written in a base."""


def definition_of(cls: type) -> Definition:
    """The class's own, never an inherited one."""
    found: Definition = vars(cls).get(DEFINITION) or Definition(cls)
    return found


def own_members(cls: type) -> dict[str, Any]:
    """``vars(cls)`` in the order written, on which action ids depend."""
    own = vars(cls)
    return {name: own[name] for name in definition_of(cls).order if name in own} | own


def latest(cls: type[T]) -> type[T]:
    """The class itself or, after IPython's ``%autoreload``, the one that has taken its place.

    That copies each attribute of a new class onto the old one, which leaves the old one's rules
    unusable, and its definition pointing to the new one.
    """
    return definition_of(cls).cls


def keep_marks(cls: type) -> None:
    """An override stays open to variants, and keeps what its mark said, repeated or not."""
    body, overrides = dict(vars(cls)), {}
    for name, new in marked(cls, object).items():
        old = inherited_mark(cls, name)
        if old is not None and old is not new:
            overrides[name] = new
            setattr(cls, name, _override(old, new))
    written = {name: new for name, new in overrides.items() if name in body}
    borrowed = tuple([name for name in overrides if name not in body])
    setattr(cls, DEFINITION, Definition(cls, tuple(vars(cls)), written, borrowed))
    lend_marks(cls)


def lend_marks(cls: type) -> None:
    """Give the functions of a class's rules ``later`` and ``ask``, with or without a mark."""
    for name, rule in rules_of(cls).items():
        owner = next(base for base in cls.__mro__ if name in vars(base))
        if owner is cls or rule_in(rule._function) is None:
            rule._lend(rule._function, owner)


def clash(name: str, value: object) -> str | None:
    """Why a member cannot be the core's rule of its name, if it is no method."""
    if isinstance(value, Setting):
        return (
            f"is a setting, but {name} is a rule of every game: rename it, and pass name={name!r}"
        )
    if isinstance(value, Rule) and value._verb:
        return f"is an action, but {name} is a rule of every game: rename the method, not its verb"
    if isinstance(value, Rule) and value._adds:
        return f"is part of a decision, but {name} is a rule of every game: rename the method"
    if not _is_method(value):
        return "is a rule: override it with a method that takes self, or give yours another name"
    return None


def _is_method(value: object) -> bool:
    """Whether it is given ``self`` first, as a function is, or a decorator's wrapper of one."""
    binds = callable(value) and hasattr(type(value), "__get__") and hasattr(value, "__name__")
    return isinstance(value, Rule) or (binds and not isinstance(value, staticmethod | MethodType))


def inherited_mark(cls: type, name: str) -> Rule[..., Any] | Setting[Any] | None:
    """The nearest rule or setting of this name among the class's bases."""
    found = [vars(base).get(name) for base in cls.__mro__[1:]]
    return next((each for each in found if isinstance(each, Rule | Setting)), None)


def _override(old: Rule[..., Any] | Setting[Any], new: Any) -> object:
    if isinstance(old, Setting):
        return new if isinstance(new, Setting) else attrs.evolve(old, default=new)
    if not _is_method(new):
        return new
    rule = copy.copy(new) if isinstance(new, Rule) else Rule(new, has_mark=False)
    rule._name = old._name
    rule._cached = rule._cached or old._cached
    if not rule._adds:
        rule._verb, rule._asks, rule._explains = old._verb, old._asks, old._explains
    rule.__doc__ = rule.__doc__ or old.__doc__
    return rule


def marked(cls: type, kind: type[T]) -> dict[str, T]:
    """The rules or the settings of a class: inherited ones first, each in the order written."""
    found: dict[str, object] = {}
    for base in reversed(cls.__mro__):
        found.update(own_members(base))
    return {name: value for name, value in found.items() if isinstance(value, kind)}


def rules_of(cls: type) -> dict[str, Rule[..., Any]]:
    """The methods that have a mark, and the other public ones, except the core's helpers."""
    rules = {}
    for name, value in marked(cls, object).items():
        if isinstance(value, Rule):
            rules[name] = value
        elif name[0] != "_" and _is_method(value):
            if getattr(value, "__module__", "") == _BASE and name not in ("others", "empty_table"):
                continue
            rules[name] = Rule(cast(Any, value), has_mark=False)
            rules[name]._name = name
    return rules


def open_rules(cls: type) -> dict[str, Rule[..., Any]]:
    """The rules that variants may change: not those marked only to have their results cached."""
    return {name: rule for name, rule in rules_of(cls).items() if not name.startswith("_")}
