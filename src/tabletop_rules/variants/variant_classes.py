"""Reads a variant's class as the same changes that the function form lists."""

import copy
from collections.abc import Iterator, Mapping
from types import FunctionType
from typing import Any

from tabletop_rules.errors import PluginError, unknown
from tabletop_rules.rules.base import Rules
from tabletop_rules.rules.class_bodies import (
    DEFINITION,
    INHERITED,
    Definition,
    clash,
    definition_of,
    inherited_mark,
    is_variant_class,
    latest,
    marked,
    open_rules,
)
from tabletop_rules.rules.decorators import Rule, RuleRef
from tabletop_rules.rules.settings import Setting
from tabletop_rules.variants.changes import Change, NewValue, Refinement, Replacement
from tabletop_rules.variants.super_calls import reached_by_super

_ARGUMENTS = (
    *("name", "game", "summary", "piece", "decisions", "events"),
    *("before", "after", "requires", "conflicts", "revision", "zero_sum", "intends"),
)


def game_class(cls: type) -> type[Rules[Any]]:
    """The rules that a variant's class changes: the nearest base that names a game, if one does."""
    bases = [c for c in cls.__mro__[1:] if issubclass(c, Rules) and not is_variant_class(c)]
    return next((base for base in bases if isinstance(vars(base).get("name"), str)), bases[0])


def declare(cls: type, arguments: Mapping[str, Any]) -> None:
    """Mark a class as a variant, and undo what was done to it as a subclass of a game."""
    shared = open_rules(latest(game_class(cls)))
    for name, written in definition_of(cls).overrides.items():
        if written is INHERITED:
            delattr(cls, name)
        elif not _is_own_rule(inherited_mark(cls, name)):
            setattr(cls, name, written)
    for name, value in vars(cls).items():
        if isinstance(value, Rule) and (value._verb or name not in shared):
            # No rule of a game has a dot in its name, so `later` finds this one.
            value._name = value._name if _is_own_rule(value) else f"{arguments['name']}.{name}"
        elif name in shared and isinstance(value, FunctionType):
            vars(value)["later"] = RuleRef(cls, name).later
    setattr(cls, DEFINITION, Definition(cls, {}, arguments))


def _is_own_rule(value: object) -> bool:
    return isinstance(value, Rule) and "." in value._name


def bodies(cls: type) -> list[dict[str, Any]]:
    """What is written in a variant's class and in its bases other than the game, furthest first."""
    of_the_game = game_class(cls).__mro__
    written = [
        {**vars(each), **definition_of(each).overrides}
        for each in reversed(cls.__mro__)
        if each not in of_the_game
    ]
    return [
        {
            name: value
            for name, value in body.items()
            if not name.startswith("__") and name != DEFINITION and value is not INHERITED
        }
        for body in written
    ]


def own_parts(cls: type) -> dict[str, Any]:
    """The variant's settings, actions and helpers: all but its overrides of the game."""
    game = latest(game_class(cls))
    shared = {**open_rules(game), **marked(game, Setting)}
    own: dict[str, Any] = {}
    for body in bodies(cls):
        for name, value in body.items():
            is_new = isinstance(value, Setting) or (isinstance(value, Rule) and value._verb)
            if isinstance(own.get(name), Setting) and not is_new:
                continue  # another default for it
            if is_new or name in own or name not in shared:
                own[name] = value
    return own


def read(cls: type) -> tuple[list[Change], dict[str, Setting[Any]]]:
    """The changes that a variant's class makes, in the order written, and its settings."""
    own = own_parts(cls)
    written = {name: value for body in bodies(cls) for name, value in body.items()}
    for name in open_rules(Rules):
        if name in written and (problem := clash(name, written[name])):
            raise _fault(cls, name, problem)
    changes = [
        change
        for name, value in written.items()
        for change in (_own(cls, name, value, own[name]) if name in own else _shared(cls, name))
    ]
    settings = {name: each for name, each in own.items() if isinstance(each, Setting)}
    return changes, {each._option or name: each for name, each in settings.items()}


def _own(cls: type, name: str, value: object, declared: object) -> Iterator[Change]:
    if isinstance(declared, Setting):
        if value is not declared:
            yield NewValue(declared, value)
    elif isinstance(value, Rule):
        if value._verb:
            action = copy.copy(value)
            action._written_in = cls
            yield action
    elif not (name.startswith("_") or name.isupper() or isinstance(value, type)):
        raise _fault(cls, name, _why_not_open(latest(game_class(cls)), name, value))


def _why_not_open(game: type, name: str, value: object) -> str:
    if name in _ARGUMENTS and not callable(value):
        return f"is not set in the class: pass it to @variant as {name}="
    if hasattr(game, name):
        return f"is not open to variants in {game.__name__}: `tabletop rules` lists what is"
    if callable(value) or hasattr(value, "__get__"):
        problem = unknown("rule", name, open_rules(game))
        return f"overrides an {problem}. A helper's name starts with _, and a move needs @action"
    problem = unknown("setting", name, marked(game, Setting))
    return f"sets an {problem}. Declare a new one with setting(), and a constant in capitals"


def _shared(cls: type, name: str) -> Iterator[Change]:
    game = latest(game_class(cls))
    defining = [body for body in bodies(cls) if name in body]
    value, old = defining[-1][name], marked(game, object)[name]
    if isinstance(old, Setting):
        if hasattr(value, "__get__"):
            raise _fault(cls, name, f"is a setting: give it a value, as in {name} = ...")
        yield NewValue(old, value)
        return
    function = value._function if isinstance(value, Rule) else value
    if not callable(function) or isinstance(function, staticmethod):
        raise _fault(cls, name, "is a rule: override it with a method that takes self")
    if isinstance(value, Rule) and value._cached and isinstance(old, Rule) and not old._cached:
        raise _fault(cls, name, "is not cached in the game: cache a helper of your own instead")
    helpers = own_parts(cls)
    wraps = all(reached_by_super(name, helpers | body) for body in defining)
    yield (Refinement if wraps else Replacement)(RuleRef(game, name), function, cls)


def _fault(cls: type, name: str, text: str) -> PluginError:
    variant = (definition_of(cls).variant or {})["name"]
    return PluginError(f"variant {variant!r}: {cls.__name__}.{name} {text}")
