"""Whether two games of one recipe are the same game. An edited plugin keeps its recipe."""

from collections.abc import Mapping
from functools import partial
from types import CellType, FunctionType, MethodType
from typing import Any

import attrs

from tabletop_rules.components.cards import Deck
from tabletop_rules.description.action_table import ActionTable
from tabletop_rules.description.fields import Fields
from tabletop_rules.rules.agenda import Decision
from tabletop_rules.rules.decorators import Rule
from tabletop_rules.rules.groups import members
from tabletop_rules.rules.state import State
from tabletop_rules.variants.stacking import Stack


def same_rules(one: Stack, other: Stack) -> bool:
    """Whether two stacks hold the same classes and functions."""
    return _same(one, other, set())


def _same(one: Any, other: Any, compared: set[tuple[int, int]]) -> bool:
    if one is other or (id(one), id(other)) in compared:
        return True
    if type(one) is not type(other):
        return False
    ours, theirs = _parts(one), _parts(other)
    if ours is None or theirs is None:
        return (one == other) is True
    inside = compared | {(id(one), id(other))}
    return len(ours) == len(theirs) and all(
        _same(a, b, inside) for a, b in zip(ours, theirs, strict=True)
    )


def _parts(value: Any) -> list[object] | None:
    """What a value is made of, if a hook may make it afresh each time that it is asked.

    A function made twice by one ``def`` or ``lambda`` has one code object. Reloading makes another.
    """
    if isinstance(value, FunctionType):
        held = [value.__defaults__, value.__kwdefaults__, value.__closure__]
        return [id(value.__code__), id(value.__globals__), *held]
    if isinstance(value, CellType):
        return [] if value == CellType() else [value.cell_contents]
    if isinstance(value, MethodType):
        return [value.__func__, value.__self__]
    if isinstance(value, partial):
        return [value.func, value.args, value.keywords]
    if isinstance(value, Rule):
        return [vars(value)]
    if isinstance(value, Mapping):
        return [*value, *value.values()]
    if attrs.has(type(value)):
        return [getattr(value, field.name, None) for field in attrs.fields(type(value))]
    return [*value] if isinstance(value, tuple | list) else None


def foreign_part(
    state: State, empty: State, fields: Fields, moves: ActionTable, deck: Deck[Any]
) -> str | None:
    """The first class or card of a state, or of a view's table, that is not this game's."""
    for holder, ours in zip((state, *state._pieces), (empty, *empty._pieces), strict=False):
        if type(holder) is not type(ours):
            return f"class {type(holder).__name__}"
    if len(state._pieces) != len(empty._pieces):
        return "set of pieces"
    for entry in [each for listed in state.agenda for each in (listed, *members(listed))]:
        if isinstance(entry, Decision) and type(entry) not in moves.decisions:
            return f"class {type(entry).__name__}"
    named = {card.name: card for card in deck.kinds}
    return next((f"card {c}" for c in fields.cards(state) if named.get(c.name, c) != c), None)
