"""What is written in the class of a game or a variant: its rules, its settings, its overrides."""

import copy
import inspect
from collections.abc import Mapping
from typing import Any, Final, TypeVar

import attrs

from tabletop_rules.rules.decorators import Rule
from tabletop_rules.rules.settings import Setting

T = TypeVar("T")

DEFINITION: Final = "_tabletop_definition"
INHERITED: Final = object()

LATE_RULES: Final = {
    "out_of_turn": 2,
    "teams": 1,
    "payoffs": 1,
    "payoff_bounds": 0,
    "may_lie": 3,
    "how_to_play": 0,
    "layout": 2,
}
"""Rules of the core whose names a game may already use, with how many arguments each takes."""
_SEATS: Final = ("seat", "player")


@attrs.frozen(eq=False)
class Definition:
    """What each subclass of ``Rules`` remembers of its ``class`` statement."""

    cls: type
    overrides: Mapping[str, object]
    """What :func:`keep_marks` has marked, as it was written: ``INHERITED`` if in a base class."""
    variant: Mapping[str, Any] | None = None
    """The arguments of ``@variant``."""


def definition_of(cls: type) -> Definition:
    """The class's own, never an inherited one."""
    found: Definition = vars(cls).get(DEFINITION) or Definition(cls, {})
    return found


def is_variant_class(item: object) -> bool:
    """Whether this is a class with ``@variant``."""
    return isinstance(item, type) and definition_of(item).variant is not None


def latest(cls: type[T]) -> type[T]:
    """The class itself or, after IPython's ``%autoreload``, the one that has taken its place.

    That copies each attribute of a new class onto the old one, which leaves the old one's rules
    unusable, and its definition pointing to the new one.
    """
    return definition_of(cls).cls


def keep_marks(cls: type) -> None:
    """An override stays open to variants, and keeps what its mark said, repeated or not."""
    overrides = {}
    for name, new in marked(cls, object).items():
        old = inherited_mark(cls, name)
        if old is not None and old is not new and not _is_unrelated(name, old, new):
            overrides[name] = vars(cls).get(name, INHERITED)
            setattr(cls, name, _override(old, new))
    setattr(cls, DEFINITION, Definition(cls, overrides))


def own_names(cls: type) -> frozenset[str]:
    """Those of ``LATE_RULES`` that mean something else in this game."""
    written = marked(cls, object)
    return frozenset([name for name in LATE_RULES if not _fits(name, written[name])])


def _is_unrelated(name: str, old: object, new: object) -> bool:
    return name in LATE_RULES and _fits(name, old) and not _fits(name, new)


def _fits(name: str, value: object) -> bool:
    """Whether this is a method that takes what the core's rule does."""
    function = value._function if isinstance(value, Rule) else value
    if not inspect.isfunction(function) or (isinstance(value, Rule) and value._verb):
        return False
    code = inspect.unwrap(function).__code__
    if code.co_argcount != 1 + LATE_RULES[name]:
        return False
    if not LATE_RULES[name]:
        return True
    first, *others = [each.strip("_") for each in code.co_varnames[1 : code.co_argcount]]
    if name == "layout":
        return others[0] == "events" or (first in ("view", "") and others[0] not in _SEATS)
    if name == "may_lie":
        return others[0] == "spot" or (first in ("view", "v", "") and others[0] not in _SEATS)
    return first in ("state", "table", "")


def inherited_mark(cls: type, name: str) -> Rule[..., Any] | Setting[Any] | None:
    """The nearest rule or setting of this name among the class's bases."""
    found = [vars(base).get(name) for base in cls.__mro__[1:]]
    return next((each for each in found if isinstance(each, Rule | Setting)), None)


def _override(old: Rule[..., Any] | Setting[Any], new: object) -> object:
    if isinstance(old, Setting):
        return new if isinstance(new, Setting) else old._with_default(new)
    if not (inspect.isfunction(new) or isinstance(new, Rule)):
        return new
    rule = copy.copy(new) if isinstance(new, Rule) else Rule(new)
    rule._name = old._name
    rule._cached = rule._cached or old._cached
    rule._verb = rule._verb or old._verb
    rule.__doc__ = rule.__doc__ or old.__doc__
    return rule


def marked(cls: type, kind: type[T]) -> dict[str, T]:
    """The rules or the settings of a class: inherited ones first, each in the order written."""
    found: dict[str, object] = {}
    for base in reversed(cls.__mro__):
        found.update(vars(base))
    return {name: value for name, value in found.items() if isinstance(value, kind)}


def open_rules(cls: type) -> dict[str, Rule[..., Any]]:
    """The rules that variants may change: not those marked only to have their results cached."""
    return {name: rule for name, rule in marked(cls, Rule).items() if not name.startswith("_")}
