"""What an action's arguments are, going by the parameters of the method that performs it."""

from collections.abc import Hashable, Iterable
from itertools import product
from math import prod
from typing import Any, Final, NamedTuple

import attrs

from tabletop_rules.errors import PluginError
from tabletop_rules.rules.actions import Unlisted
from tabletop_rules.rules.base import Rules
from tabletop_rules.rules.decorators import Verb
from tabletop_rules.rules.sentences import check_names
from tabletop_rules.shapes.tree import UNANNOTATED, Kind, Shape, parameter_shape, signature

_MOST_LISTED: Final = 2_000
"""Listing this many actions takes some 40 ms."""


class Parameter(NamedTuple):
    """One argument of an action or, if it ``repeats``, all the rest."""

    name: str
    shape: Shape
    repeats: bool
    is_optional: bool


def parameters_of(owner: str, verb: Verb) -> list[Parameter]:
    """Those after the rules, the state and any seat. Refuses a label that names another."""
    written = signature(verb.function).parameters.values()
    positional = [each for each in written if each.kind <= each.VAR_POSITIONAL]
    for seat in positional[2:3] if verb.takes_seat else ():
        if parameter_shape(verb.function, seat).kind in (Kind.CARD, Kind.CELL, Kind.TEXT):
            raise PluginError(
                f"{owner}: the action {verb.word!r} is given a seat after the state: add the "
                f"parameter seat before {seat.name}"
            )
    found = [
        Parameter(
            each.name,
            parameter_shape(verb.function, each),
            each.kind is each.VAR_POSITIONAL,
            each.default is not each.empty,
        )
        for each in positional[2 + verb.takes_seat :]
    ]
    try:
        check_names(verb.label or "", {each.name: each.shape for each in found}, "argument")
    except ValueError as error:
        raise PluginError(f"{owner}: the label of {verb.word!r} is wrong: {error}") from None
    return found


def facts_taken(owner: str, method: Any, decision: Any) -> tuple[str, ...]:
    """The facts of a decision that one of its methods names."""
    facts = attrs.fields_dict(decision)
    named = [p for p in signature(method).parameters.values() if p.kind is p.KEYWORD_ONLY]
    if strays := [p.name for p in named if p.name not in facts and p.default is p.empty]:
        raise PluginError(
            f"{owner}: {method.__name__} takes {strays[0]}, which is no fact of the decision "
            f"{decision.__name__}: make it a keyword-only parameter of {decision.__name__} too"
        )
    return tuple([each.name for each in named if each.name in facts])


def choices_of(
    owner: str, verb: Verb, parameters: list[Parameter], rules: Rules[Any]
) -> Iterable[Hashable]:
    """What its ``choices`` give, or else its annotations. An ``Unlisted`` stands for many."""
    if verb.choices is not None:
        given = verb.choices(rules) if callable(verb.choices) else verb.choices
        return [given] if isinstance(given, Unlisted) else given
    needed = [
        each
        for each in parameters
        if not (each.is_optional or (each.repeats and each.shape is UNANNOTATED))
    ]
    kinds = [_kind(each, rules, f"{owner}: the action {verb.word!r}") for each in needed]
    if any(each.repeats for each in needed):
        return [Unlisted(*kinds[:-1]) if kinds[1:] else (), Unlisted(*kinds, ...)]
    values = [_values(kind, rules) for kind in kinds]
    if not all(isinstance(each, list) for each in values) or (
        len(values) > 1 and (verb.any_order or prod(map(len, values)) > _MOST_LISTED)
    ):
        return [Unlisted(*kinds)]
    return product(*values)


def _kind(parameter: Parameter, rules: Rules[Any], context: str) -> Any:
    """A kind of ``Unlisted`` for what a parameter takes."""
    kinds = [_of_shape(each, rules) for each in parameter.shape.options]
    if len(kinds) == 1 and kinds[0] is not None:
        return kinds[0]
    values = [_values(kind, rules) for kind in kinds]
    if all(isinstance(each, list) for each in values):
        return [value for each in values for value in each]
    if (
        any(each.kind is Kind.CELL for each in parameter.shape.options)
        and not rules._tabletop_cells()
    ):
        raise PluginError(
            f"{context} takes {parameter.name}, a Cell, but the empty table has no grid: give a "
            "field one as its first value, as in public(Grid(7, 6, None)), or give choices="
        )
    problem = "has no annotation" if parameter.shape is UNANNOTATED else "could be anything"
    if parameter.shape.unread:
        problem = f"has an annotation that its module cannot read ({parameter.shape.unread})"
    raise PluginError(
        f"{context} takes {parameter.name}, which {problem}: annotate it with a class of card, "
        "tr.Seat, tr.Cell, an enum, a Literal, int or str, or give choices=. For any number of "
        f"them, write *{parameter.name}"
    )


def _of_shape(shape: Shape, rules: Rules[Any]) -> Any:
    match shape.kind:
        case Kind.CARD:
            return shape.cls
        case Kind.WHOLE | Kind.TEXT if shape.cls in (int, str):
            return shape.cls
        case Kind.SEAT:
            return rules.seats
        case Kind.CELL:
            return list(rules._tabletop_cells()) or None
        case Kind.CHOICE:
            return list(shape.choices)
        case Kind.BOOL:
            return [False, True]
    return None


def _values(kind: Any, rules: Rules[Any]) -> Any:
    """All the values of a kind, or the kind itself if they have no end."""
    if kind in (int, str, None):
        return kind
    if isinstance(kind, type):
        return [card for card in rules.deck().kinds if isinstance(card, kind)]
    return list(kind)
