"""How a value is laid out, by its shape."""

import json
import math
import typing
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any, assert_never

import attrs

from tabletop_rules.adapters.tensors import blocks, values
from tabletop_rules.adapters.tensors.blocks import Block, Lay, Program
from tabletop_rules.components.piles import Hand, Pile
from tabletop_rules.description.whole import die_faces
from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import PluginError
from tabletop_rules.shapes.tree import Kind, Shape
from tabletop_rules.shapes.values import kind_of, plain

_LEAST_ROOM = 8


@attrs.frozen
class ShapeReader:
    """Lays out one field. Its methods give the words for the layout."""

    game: Game
    where: str
    """The field and its plugin, for warnings."""
    shows_backs: bool = False
    _inside: tuple[type, ...] = ()
    _warned_of: set[str] = attrs.Factory(set)

    def lay(self, shape: Shape, block: Block) -> str:
        """A value of any shape."""
        if _holds_itself(shape):
            return self._hashed("a type that holds itself", block)
        game = self.game
        match kind := shape.kind:
            case Kind.NONE:
                return ""
            case Kind.BOOL:
                return values.flag(block)
            case Kind.WHOLE | Kind.NUMBER:
                is_plain = issubclass(shape.cls, int | float)
                return values.number(block if is_plain else block.converted(float))
            case Kind.TEXT:
                return values.text(die_faces(game.rules), block)
            case Kind.SEAT:
                return values.seat(block)
            case Kind.CHOICE | Kind.HIDDEN:
                options = shape.choices or [*shape.cls]
                names = [getattr(option, "name", option) for option in options]
                return values.choice(options, names, "values", block)
            case Kind.FLAGS:
                return values.flags(shape.choices, block)
            case Kind.CARD | Kind.UNSEEN:
                return values.choice(game.deck.kinds, game.deck.kinds, "cards", block)
            case Kind.ACTION:
                return values.choice(game.actions, game.actions, "actions", block)
            case Kind.PURSE:
                return values.purse(block)
            case Kind.PILE | Kind.HAND:
                is_pile = kind is Kind.PILE
                return values.place(game.deck, block, with_backs=self.shows_backs, is_pile=is_pile)
            case Kind.ROW | Kind.SEQUENCE:
                if shape.cls is tuple:
                    return self.entries(shape, block)
            case Kind.CELL:
                if cells := description_of(game).fields.cells:
                    return values.choice(cells, cells, "cells", block)
                return self.fields(shape, block)
            case Kind.GRID:
                return self._grid(shape.entry, block)
            case Kind.SET:
                return self._set(partial(self.lay, shape.entry), block)
            case Kind.UNION:
                sides = sorted([s for s in shape.parts if s.kind is not Kind.NONE], key=_breadth)
                cases = [(*_case(side), partial(self.lay, side)) for side in sides]
                return blocks.either(cases, block, or_none=len(sides) < len(shape.parts))
            case Kind.RECORD | Kind.TOKEN:
                if shape.cls not in self._inside:
                    return self._record(shape, block)
            case Kind.MAPPING | Kind.OTHER | Kind.LOOP:
                pass
            case _:
                assert_never(kind)
        return self._hashed(f"the type {getattr(shape.cls, '__name__', shape.cls)}", block)

    def entries(
        self, shape: Shape, block: Block, *, by_seat: bool = False, secret: bool = False
    ) -> str:
        """A tuple. It may go by seat without the mark, and hide single entries."""

        def entry(shape: Shape) -> Lay:
            lay = partial(self.lay, shape)
            return partial(blocks.secret, lay) if secret else lay

        parts, players = shape.parts, self.game.players
        by_seat = by_seat and all(len(sample) in (0, players) for sample in block.samples)
        if shape.kind is Kind.ROW and not (by_seat and parts and parts == parts[:1] * players):
            return _row(list(map(entry, parts)), block)
        if by_seat or shape.by_seat:
            return blocks.per_seat(entry(shape.entry), block)
        # Rows of piles are laid out once, and spare room for them would be thousands of entries.
        laid_out = any(isinstance(first, Pile | Hand) for first in block.items()[:1])
        return self._sequence(entry(shape.entry), block, 1 if laid_out else _LEAST_ROOM)

    def fields(self, shape: Shape, block: Block, but: str = "") -> str:
        """The fields of a record."""
        if unread := [field.unread for field in shape.fields.values() if field.unread]:
            return self._hashed(f"a {shape.cls.__name__}, of whose hints the {unread[0]}", block)
        within, words = attrs.evolve(self, inside=(*self._inside, shape.cls)), []
        for name, field in shape.fields.items():
            if name != but:
                found = [getattr(sample, name) for sample in block.samples]
                part = block.part(f".{name}", f"{block.value}.{name}", found)
                words.append(f"{name}: {within.lay(field, part)}")
        return f"({'; '.join(words)})" if words else ""

    def _record(self, shape: Shape, block: Block) -> str:
        cls = shape.cls

        def checked(value: object) -> object:
            if type(value) is not cls and isinstance(value, cls):
                self._warn(
                    f"holds a {type(value).__name__}, of which only the fields of a "
                    f"{cls.__name__} are encoded: list its classes in a union"
                )
            return value

        return self.fields(shape, block.converted(checked))

    def _grid(self, entry: Shape, block: Block) -> str:
        """A block for each cell, row after row. A smaller grid leaves the other cells zero."""
        own = sorted({cell for sample in block.samples for cell in sample.cells})
        if not (cells := own or description_of(self.game).fields.cells):
            return self._hashed("a grid that the first state lacks", block)
        program, found = block.program, block.items()
        every = program.constant(frozenset(cells))
        with program.under(f"if not {every}.issuperset({block.value}.cells)"):
            program.refuse("the grid has grown since the first state")
        items = program.local(f"dict({block.value}.items())")
        for cell in cells:
            key = program.constant(cell)
            with program.under(f"if {key} in {items}"):
                about = self.lay(entry, block.part(f"[{cell}]", f"{items}[{key}]", found))
        return f"a1 to {cells[-1]}: {about}"

    def _set(self, lay: Lay, block: Block) -> str:
        """Choices can share one block. A trial shows whether the entries are such."""
        trial = Program(self.game.players)
        lay(Block(trial, "", "item", block.items()))
        if all(entry.label.startswith("=") for entry in trial.entries):
            return blocks.summed(lay, block)
        return f"sorted: {self._sequence(lay, block.converted(_sorted), _LEAST_ROOM)}"

    def _sequence(self, lay: Lay, block: Block, least_room: int) -> str:
        """A tuple of any length. What there is no room for is added to the last position."""
        program, value, items = block.program, block.value, block.items()
        room, length = max([least_room, *map(len, block.samples)]), program.local(f"len({value})")
        program.put(block.add(".length", high=math.inf), length)
        for index in range(room):
            last = len(program.entries)
            with program.under(f"if {length} > {index}"):
                lay(block.part(f"[{index}]", f"{value}[{index}]", items))
        warning = (
            f"has more than {room} entries, so the rest are added to the last: give it a fixed "
            "length, or its full length at the start"
        )
        del program.entries[last:]  # so that the rest get the same entries again
        with program.under(f"if {length} > {room}"):
            program.line(f"{program.constant(partial(self._warn, warning))}()")
            with program.each(f"{value}[{room}:]") as item:
                about = lay(block.part(f"[{room - 1}]", item, items))
        program.entries[last:] = [each._replace(high=math.inf) for each in program.entries[last:]]
        return f"length, then {room} times: {about}"

    def _hashed(self, what: str, block: Block) -> str:
        if what not in self._warned_of:
            self._warned_of.add(what)
            self._warn(
                f"holds {what}, which tensors can only hash: use numbers, enums, literals, "
                "components, and tuples, frozensets or attrs classes of those"
            )
        return values.text((), block.converted(_spelt))

    def _warn(self, text: str) -> None:
        warnings.warn(f"{self.where} {text}", stacklevel=1)


def _row(entries: list[Lay], block: Block) -> str:
    """A tuple of fixed length."""
    names, words = [block.program.name() for _ in entries], []
    block.program.line(f"[{', '.join(names)}] = {block.value}")
    for at, lay in enumerate(entries):
        found = [sample[at] for sample in block.samples]
        words.append(lay(block.part(f"[{at}]", names[at], found)))
    return f"({'; '.join(words)})"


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
