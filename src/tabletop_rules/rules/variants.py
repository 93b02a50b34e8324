"""Variants, and the changes that they are made of."""

from collections.abc import Callable, Iterable, Mapping
from types import MappingProxyType
from typing import Any, Concatenate, ParamSpec, TypeAlias, TypeVar, overload

import attrs

from tabletop_rules.errors import PluginError, quote
from tabletop_rules.rules import visibility
from tabletop_rules.rules.agenda import Decision
from tabletop_rules.rules.decorators import Rule, RuleRef
from tabletop_rules.rules.events import Event
from tabletop_rules.rules.settings import Setting
from tabletop_rules.rules.state import Piece

P = ParamSpec("P")
R = TypeVar("R")
T = TypeVar("T")


@attrs.frozen
class Refinement:
    """A function that wraps a rule."""

    rule: RuleRef[Any, ..., Any]
    function: Callable[..., Any]


@attrs.frozen
class Replacement:
    """A function that stands in for a rule."""

    rule: RuleRef[Any, ..., Any]
    function: Callable[..., Any]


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


Change: TypeAlias = Refinement | Replacement | NewValue | Redeclaration | Rule[..., Any]
"""What :func:`refine`, :func:`replace`, :func:`redeclare` and :func:`action` give."""

_NO_VALUE: Any = object()


def refine(
    rule: RuleRef[R, P, T], /
) -> Callable[[Callable[Concatenate[R, Callable[P, T], P], T]], Change]:
    """Wrap a rule. The function takes the rules, the rule as it was, and the rule's arguments.

    Refinements of one rule stack, so prefer this to :func:`replace`.
    """
    if isinstance(rule, Setting):
        raise PluginError(f"{rule._name} is a setting: use replace(setting, value), not refine")
    _check_open(rule)
    return lambda function: Refinement(rule, function)


@overload
def replace(target: Setting[T], value: T, /) -> Change: ...
@overload
def replace(target: RuleRef[R, P, T], value: Callable[Concatenate[R, P], T], /) -> Change: ...
@overload
def replace(target: RuleRef[R, P, T], /) -> Callable[[Callable[Concatenate[R, P], T]], Change]: ...
def replace(target: Any, value: Any = _NO_VALUE, /) -> Any:
    """Give a setting another default, or a rule another body (also as a decorator).

    The body takes the rules and the rule's arguments. Two variants that replace one thing
    differently cannot be loaded together.
    """
    if isinstance(target, Setting):
        if value is _NO_VALUE:
            raise PluginError(f"{target._name} is a setting: write replace(setting, value)")
        return NewValue(target, value)
    _check_open(target)
    if value is _NO_VALUE:
        return lambda function: Replacement(target, function)
    return Replacement(target, value)


def redeclare(field: str, declaration: Any, /) -> Change:
    """Change who sees a field of the game's state: ``redeclare("hands", public())``."""
    declared = getattr(declaration, "metadata", {}).get(visibility.KEY)
    if declared is None:
        raise PluginError(f"redeclare takes a declaration such as public(): {quote(declaration)}")
    return Redeclaration(field, declared)


def _check_open(target: object) -> None:
    if not isinstance(target, RuleRef):
        name = getattr(target, "__qualname__", None) or quote(target)
        raise PluginError(f"{name} is not open to variants: name a @rule on the game's class")


def _listed(items: Iterable[T]) -> tuple[T, ...]:
    if isinstance(items, str) or not isinstance(items, Iterable):
        raise PluginError(f"a Variant takes a list here, not {quote(items)}: add brackets")
    return tuple(items)


def _names(items: Iterable[str]) -> tuple[str, ...]:
    names = _listed(items)
    for name in names:
        if not isinstance(name, str) or ":" in name:
            raise PluginError(f"a Variant refers to another by name alone, not as {quote(name)}")
    return names


def _changes(items: Iterable[Change]) -> tuple[Change, ...]:
    return _listed(items)


def _decisions(items: Iterable[type[Decision[Any, Any]]]) -> tuple[type[Decision[Any, Any]], ...]:
    return _listed(items)


def _events(items: Iterable[type[Event]]) -> tuple[type[Event], ...]:
    return _listed(items)


def _settings(items: Mapping[str, Setting[Any]]) -> Mapping[str, Setting[Any]]:
    if not isinstance(items, Mapping) or not all(isinstance(s, Setting) for s in items.values()):
        raise PluginError(f"a Variant's settings map names to setting(...), unlike {quote(items)}")
    for name in items:
        if not isinstance(name, str) or not name.replace("-", "_").isidentifier():
            raise PluginError(f"a Variant's setting needs a name of one word, not {quote(name)}")
    return MappingProxyType(dict(items))


@attrs.frozen(eq=False, repr=False)
class Variant:
    """A house rule or an expansion: only what it changes about one game.

    Args:
        name: lower-case words joined by hyphens.
        game: the name of the game that it changes.
        summary: one line for ``tabletop list``.
        changes: its refinements, replacements, redeclarations and actions.
        settings: its own options by name. Callers spell them ``"variant.name"``, and its
            functions read them with :meth:`Rules.option`.
        piece: the class of its own part of the state.
        decisions: the classes of the decisions that it schedules.
        events: the classes of the events that it emits.
        before: variants whose refinements wrap this one's, if they are loaded too.
        after: variants whose refinements this one's wrap, if they are loaded too.
        requires: variants that must be loaded with it.
        conflicts: variants that must not be.
        revision: raise it when the same seed and moves would give another game. Offer the old
            variant too, and records made with it go on opening.
    """

    name: str
    game: str = attrs.field(kw_only=True)
    summary: str = attrs.field(default="", kw_only=True)
    changes: tuple[Change, ...] = attrs.field(default=(), kw_only=True, converter=_changes)
    settings: Mapping[str, Setting[Any]] = attrs.field(
        factory=dict, kw_only=True, converter=_settings
    )
    piece: type[Piece] | None = attrs.field(default=None, kw_only=True)
    decisions: tuple[type[Decision[Any, Any]], ...] = attrs.field(
        default=(), kw_only=True, converter=_decisions
    )
    events: tuple[type[Event], ...] = attrs.field(default=(), kw_only=True, converter=_events)
    before: tuple[str, ...] = attrs.field(default=(), kw_only=True, converter=_names)
    after: tuple[str, ...] = attrs.field(default=(), kw_only=True, converter=_names)
    requires: tuple[str, ...] = attrs.field(default=(), kw_only=True, converter=_names)
    conflicts: tuple[str, ...] = attrs.field(default=(), kw_only=True, converter=_names)
    revision: int = attrs.field(default=1, kw_only=True)

    def __repr__(self) -> str:
        return f"Variant({self.name!r}, game={self.game!r})"
