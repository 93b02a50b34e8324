"""From a shape to the block that encodes its values."""

import json
import typing
import warnings
from collections.abc import Callable, Sequence
from typing import Any, assert_never

import attrs

from tabletop_rules.adapters.tensors import blocks, values
from tabletop_rules.adapters.tensors.blocks import Block
from tabletop_rules.components.grids import Grid
from tabletop_rules.components.piles import Hand, Pile
from tabletop_rules.description.whole import die_faces
from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import PluginError
from tabletop_rules.shapes.tree import Kind, Shape
from tabletop_rules.shapes.values import kind_of, plain

_LEAST_ROOM = 8


@attrs.frozen
class ShapeReader:
    """Reads the shape of one field.

    Each method also takes ``samples``, the values found at that place in a first state. They
    tell what a shape cannot: the length of a tuple, and the tokens of a purse.
    """

    game: Game
    where: str
    """The field and its plugin, for warnings."""
    shows_backs: bool = False
    _inside: tuple[type, ...] = ()

    def block(self, shape: Shape, samples: Sequence[Any] = ()) -> Block:
        """The block for any shape."""
        if _holds_itself(shape):
            return self._hashed("a type that holds itself")
        name = getattr(shape.cls, "__name__", shape.cls)
        return self._exact(shape, samples) or self._hashed(f"the type {name}")

    def _exact(self, shape: Shape, samples: Sequence[Any]) -> Block | None:
        game = self.game
        match kind := shape.kind:
            case Kind.NONE:
                return values.NOTHING
            case Kind.BOOL:
                return values.FLAG
            case Kind.WHOLE | Kind.NUMBER:
                is_plain = issubclass(shape.cls, int | float)
                return values.NUMBER if is_plain else blocks.converted(values.NUMBER, float)
            case Kind.TEXT:
                return values.text([*die_faces(game.rules)])
            case Kind.SEAT:
                return values.seat(game.players)
            case Kind.CHOICE | Kind.HIDDEN:
                options = shape.choices or [*shape.cls]
                return values.choice(options, [getattr(o, "name", o) for o in options], "values")
            case Kind.FLAGS:
                return values.flags(shape.choices)
            case Kind.CARD | Kind.UNSEEN:
                return values.choice(game.deck.kinds, game.deck.kinds, "cards")
            case Kind.ACTION:
                return values.choice(game.actions, game.actions, "actions")
            case Kind.PURSE:
                return values.purse(tuple({each: 0 for purse in samples for each in purse.kinds}))
            case Kind.PILE:
                return values.pile(values.sides(game.deck, self.shows_backs))
            case Kind.HAND:
                return values.hand(values.sides(game.deck, self.shows_backs))
            case Kind.ROW | Kind.SEQUENCE:
                return self.entries(shape, samples) if shape.cls is tuple else None
            case Kind.CELL:
                cells = description_of(game).fields.cells
                return values.choice(cells, cells, "cells") if cells else self.fields(shape)
            case Kind.GRID:
                return self._grid(shape.entry, samples)
            case Kind.SET:
                return self._set(shape.entry, samples)
            case Kind.UNION:
                return self._union(shape.parts, samples)
            case Kind.RECORD | Kind.TOKEN:
                return None if shape.cls in self._inside else self._record(shape, samples)
            case Kind.MAPPING | Kind.OTHER | Kind.LOOP:
                return None
            case _:
                assert_never(kind)

    def entries(
        self, shape: Shape, samples: Sequence[Any], *, by_seat: bool = False, secret: bool = False
    ) -> Block:
        """The block for a tuple. It may go by seat without the mark, and hide single entries."""

        def entry(shape: Shape, samples: Sequence[Any]) -> Block:
            block = self.block(shape, samples)
            return blocks.secret(block) if secret else block

        parts, players = shape.parts, self.game.players
        by_seat = by_seat and all(len(sample) in (0, players) for sample in samples)
        if shape.kind is Kind.ROW and not (by_seat and parts and parts == parts[:1] * players):
            found = [[sample[at] for sample in samples] for at in range(len(parts))]
            return blocks.row(list(map(entry, parts, found)))
        items = [item for sample in samples for item in sample]
        block = entry(shape.entry, items)
        if by_seat or shape.by_seat:
            return blocks.per_seat(block, players)
        longest = max(map(len, samples), default=0)
        # Rows of piles are laid out once, and spare room for them would be thousands of entries.
        laid_out = bool(items) and isinstance(items[0], Pile | Hand)
        return self._sequence(block, longest if laid_out else max(longest, _LEAST_ROOM))

    def fields(self, shape: Shape, samples: Sequence[Any] = (), but: str = "") -> Block:
        """The block for the fields of a record."""
        if unread := [field.unread for field in shape.fields.values() if field.unread]:
            return self._hashed(f"a {shape.cls.__name__}, of whose hints the {unread[0]}")
        within = attrs.evolve(self, inside=(*self._inside, shape.cls))
        return blocks.record(
            {
                name: within.block(field, [getattr(each, name) for each in samples])
                for name, field in shape.fields.items()
                if name != but
            }
        )

    def _record(self, shape: Shape, samples: Sequence[Any]) -> Block:
        cls = shape.cls

        def checked(value: object) -> object:
            if type(value) is not cls and isinstance(value, cls):
                self._warn(
                    f"holds a {type(value).__name__}, of which only the fields of a "
                    f"{cls.__name__} are encoded: list its classes in a union"
                )
            return value

        return blocks.converted(self.fields(shape, samples), checked)

    def _union(self, sides: Sequence[Shape], samples: Sequence[Any]) -> Block:
        cases: list[tuple[str, Callable[[Any], bool], Block]] = []
        for side in sorted([each for each in sides if each.kind is not Kind.NONE], key=_breadth):
            name, test = _case(side)
            cases.append((name, test, self.block(side, list(filter(test, samples)))))
            samples = [sample for sample in samples if not test(sample)]
        return blocks.either(cases, or_none=len(cases) < len(sides))

    def _grid(self, entry: Shape, samples: Sequence[Grid[Any]]) -> Block:
        own = sorted({cell for sample in samples for cell in sample.cells})
        if not (cells := own or description_of(self.game).fields.cells):
            return self._hashed("a grid that the first state lacks")
        block = self.block(entry, [item for sample in samples for item in sample])
        return blocks.grid(block, cells)

    def _set(self, entry: Shape, samples: Sequence[Any]) -> Block:
        block = self.block(entry, [item for sample in samples for item in sample])
        if all(each.label.startswith("=") for each in block.entries):
            return blocks.summed(block)
        listed = self._sequence(block, max([_LEAST_ROOM, *map(len, samples)]))
        return blocks.converted(attrs.evolve(listed, about=f"sorted: {listed.about}"), _sorted)

    def _sequence(self, block: Block, room: int) -> Block:
        text = (
            f"has more than {room} entries, so the rest are added to the last: give it a fixed "
            "length, or its full length at the start"
        )
        return blocks.sequence(block, room, lambda: self._warn(text))

    def _hashed(self, what: str) -> Block:
        self._warn(
            f"holds {what}, which tensors can only hash: use numbers, enums, literals, "
            "components, and tuples, frozensets or attrs classes of those"
        )
        return blocks.converted(values.text(()), _spelt)

    def _warn(self, text: str) -> None:
        warnings.warn(f"{self.where} {text}", stacklevel=1)


def _holds_itself(shape: Shape) -> bool:
    return shape.kind is Kind.LOOP or any(map(_holds_itself, shape.parts))


def _breadth(shape: Shape) -> int:
    """Puts a bool before an int, and a subclass before its base."""
    if shape.cls is typing.Literal:
        return -100
    return 1 if shape.cls is float else -len(getattr(shape.cls, "__mro__", ()))


def _case(shape: Shape) -> tuple[str, Callable[[Any], bool]]:
    """The name of one side of a union, and the test of whether a value is of it."""
    cls, choices = shape.cls, shape.choices
    if cls is typing.Literal:
        return "literal", lambda value: value in choices
    if shape.kind is Kind.UNION:
        tests = [_case(side)[1] for side in shape.parts]
        return "union", lambda value: any(test(value) for test in tests)
    if cls is Any or not isinstance(cls, type):
        return "other", lambda value: True
    accepted = (int, float) if cls is float else cls
    name = "seat" if shape.kind is Kind.SEAT else kind_of(cls)
    return name, lambda value: isinstance(value, accepted)


def _sorted(items: frozenset[Any]) -> list[Any]:
    are_numbers = all(isinstance(item, int | float) for item in items)
    return sorted(items, key=None if are_numbers else _spelt)


def _spelt(value: object) -> str:
    """Text that is the same in every process, as the ``repr`` of a set is not."""
    try:
        return json.dumps(plain(value))
    except PluginError:
        return repr(value)
