"""The changes that a variant is made of, and the functions that write them."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Concatenate, ParamSpec, TypeAlias, TypeVar, overload

import attrs

from tabletop_rules.errors import PluginError, quote
from tabletop_rules.rules import visibility
from tabletop_rules.rules.decorators import Rule, RuleRef, rule_in
from tabletop_rules.rules.events import Event
from tabletop_rules.rules.settings import Setting

P = ParamSpec("P")
R = TypeVar("R")
T = TypeVar("T")


@attrs.frozen
class Override:
    """A function for an open rule."""

    rule: RuleRef[Any, ..., Any]
    function: Callable[..., Any]
    written_in: type | None = None
    """The variant's class, if the function is a method of it."""


@attrs.frozen
class Refinement(Override):
    """One that wraps the rule. It is given the rule as it was, or calls ``super()``."""


@attrs.frozen
class Replacement(Override):
    """One that stands in for the rule."""


@attrs.frozen
class NewValue:
    """Another default for a setting."""

    setting: Setting[Any]
    value: object


@attrs.frozen
class Redeclaration:
    """Another visibility for a field of the game's state."""

    field: str
    visibility: visibility.Visibility
    events: tuple[type[Event], ...] = ()


Change: TypeAlias = Refinement | Replacement | NewValue | Redeclaration | Rule[..., Any]
"""What :func:`refine`, :func:`replace`, :func:`redeclare` and :func:`action` give."""

_Open: TypeAlias = RuleRef[R, P, T] | Callable[Concatenate[R, P], T]
_NO_VALUE: Any = object()


def refine(
    rule: _Open[R, P, T], /
) -> Callable[[Callable[Concatenate[R, Callable[P, T], P], T]], Change]:
    """Wrap a rule. The function takes the rules, the rule as it was, and the rule's arguments.

    Refinements of one rule stack, so prefer this to :func:`replace`.
    """
    if isinstance(rule, Setting):
        raise PluginError(f"{rule._name} is a setting: use replace(setting, value), not refine")
    return partial(Refinement, _open_rule(rule))


@overload
def replace(target: Setting[T], value: T, /) -> Change: ...
@overload
def replace(target: _Open[R, P, T], value: Callable[Concatenate[R, P], T], /) -> Change: ...
@overload
def replace(target: _Open[R, P, T], /) -> Callable[[Callable[Concatenate[R, P], T]], Change]: ...
def replace(target: Any, value: Any = _NO_VALUE, /) -> Any:
    """Give a setting another default, or a rule another body (also as a decorator).

    The body takes the rules and the rule's arguments. Two variants that replace one thing
    differently cannot be loaded together.
    """
    if isinstance(target, Setting):
        if value is _NO_VALUE:
            raise PluginError(f"{target._name} is a setting: write replace(setting, value)")
        return NewValue(target, value)
    rule = _open_rule(target)
    return partial(Replacement, rule) if value is _NO_VALUE else Replacement(rule, value)


def redeclare(field: str, declaration: Any, /, *, events: Iterable[type[Event]] = ()) -> Change:
    """Change who sees a field of the game's state: ``redeclare("hands", public())``.

    Whoever sees a seat's entry of the field after a move is also told that seat's ``events``, such
    as :class:`Drew`, as the seat itself is.
    """
    declared = getattr(declaration, "metadata", {}).get(visibility.KEY)
    if declared is None:
        raise PluginError(f"redeclare takes a declaration such as public(): {quote(declaration)}")
    told = tuple(events) if isinstance(events, Iterable) else (None,)
    for cls in told:
        if not (
            isinstance(cls, type) and issubclass(cls, Event) and "seat" in attrs.fields_dict(cls)
        ):
            raise PluginError(
                f"redeclare takes a list of event classes that have a seat; got {quote(events)}"
            )
    return Redeclaration(field, declared, told)


def _open_rule(target: object) -> RuleRef[Any, ..., Any]:
    if (rule := rule_in(target)) is None:
        name = getattr(target, "__qualname__", None) or quote(target)
        raise PluginError(f"{name} is not open to variants: name a public method of the game")
    return rule
