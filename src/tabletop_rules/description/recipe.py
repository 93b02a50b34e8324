"""What a game was loaded from, and whether two are the same: an edited plugin keeps its recipe."""

import json
from collections.abc import Mapping
from functools import partial
from hashlib import blake2b
from types import CellType, FunctionType, MethodType
from typing import Any

import attrs

from tabletop_rules.rules.decorators import Rule
from tabletop_rules.shapes.values import plain
from tabletop_rules.variants.stacking import Stack


@attrs.frozen
class Source:
    """A game or a variant, with the distribution that offers it and the revision of its rules."""

    name: str
    distribution: str
    revision: int


@attrs.frozen
class Recipe:
    """The identity of a loaded game."""

    game: Source
    players: int
    variants: tuple[Source, ...]
    options_json: str

    @classmethod
    def of(
        cls, game: Source, players: int, variants: tuple[Source, ...], options: Mapping[str, Any]
    ) -> "Recipe":
        """The recipe with these options, which are plain data."""
        return cls(game, players, variants, json.dumps(plain(options)))

    @property
    def options(self) -> dict[str, Any]:
        """Every option as JSON holds it, in a new dict."""
        options: dict[str, Any] = json.loads(self.options_json)
        return options

    def digest(self) -> str:
        """A short mark of this recipe, which its states and views carry."""
        return blake2b(json.dumps(attrs.astuple(self)).encode(), digest_size=12).hexdigest()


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
