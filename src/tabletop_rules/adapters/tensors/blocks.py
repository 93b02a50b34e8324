"""Blocks of a tensor, and the ways to build larger ones from smaller ones."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

import attrs

from tabletop_rules.adapters.tensors.program import Program
from tabletop_rules.components.grids import Cell
from tabletop_rules.rules.visibility import HIDDEN

Emit: TypeAlias = Callable[[Program, int, str], None]
"""Given where a block starts and an expression for a value, adds the statements that write it."""


@attrs.frozen
class Entry:
    """One number of a tensor."""

    label: str
    high: float = 1
    low: float = 0


@attrs.frozen
class Block:
    """The entries that stand for one value, and the words that describe them in the layout."""

    about: str
    entries: Sequence[Entry]
    emit: Emit

    def labelled(self, prefix: str) -> list[Entry]:
        """Its entries, as part of a larger block."""
        return [Entry(prefix + each.label, each.high, each.low) for each in self.entries]


def joined(parts: Iterable[tuple[str, Block]]) -> tuple[list[Entry], list[int]]:
    """The entries of blocks laid end to end, and where each block starts."""
    entries: list[Entry] = []
    starts = []
    for prefix, block in parts:
        starts.append(len(entries))
        entries += block.labelled(prefix)
    return entries, starts


def seat_label(steps: int) -> str:
    """The name of the seat that many places after the observer."""
    return f"me+{steps}" if steps else "me"


def per_seat(block: Block, players: int) -> Block:
    """A block for each seat, the observer's first. An empty tuple leaves them all zero."""
    entries, starts = joined([(f"[{seat_label(steps)}]", block) for steps in range(players)])

    def emit(program: Program, at: int, value: str) -> None:
        value, names = program.local(value), [program.name() for _ in starts]
        with program.under(f"if len({value}) == {players}"):
            program.line(f"{', '.join(names)} = from_observer({value})")
            for start, name in zip(starts, names, strict=True):
                block.emit(program, at + start, name)
        with program.under(f"elif {value}"):
            program.refuse(f"it needs an entry for each of {players} seats")

    return Block(f"per seat: {block.about}", entries, emit)


def row(blocks: Sequence[Block]) -> Block:
    """A tuple of fixed length."""
    entries, starts = joined([(f"[{index}]", block) for index, block in enumerate(blocks)])

    def emit(program: Program, at: int, value: str) -> None:
        names = [program.name() for _ in blocks]
        program.line(f"[{', '.join(names)}] = {value}")
        for block, start, name in zip(blocks, starts, names, strict=True):
            block.emit(program, at + start, name)

    return Block(f"({'; '.join(block.about for block in blocks)})", entries, emit)


def grid(block: Block, cells: Sequence[Cell]) -> Block:
    """A block for each cell, row after row. A smaller grid leaves the other cells zero."""
    entries, starts = joined([(f"[{cell}]", block) for cell in cells])

    def emit(program: Program, at: int, value: str) -> None:
        value = program.local(value)
        every = program.constant(frozenset(cells))
        with program.under(f"if not {every}.issuperset({value}.cells)"):
            program.refuse("the grid has grown since the first state")
        items = program.local(f"dict({value}.items())")
        for cell, start in zip(map(program.constant, cells), starts, strict=True):
            with program.under(f"if {cell} in {items}"):
                block.emit(program, at + start, f"{items}[{cell}]")

    return Block(f"a1 to {cells[-1]}: {block.about}", entries, emit)


def summed(block: Block) -> Block:
    """Any number of values in one block, which keeps no order."""

    def emit(program: Program, at: int, value: str) -> None:
        with program.each(value) as item:
            block.emit(program, at, item)

    return Block(f"set of: {block.about}", block.entries, emit)


def sequence(block: Block, room: int, overflowed: Callable[[], None]) -> Block:
    """A tuple of any length. What there is no room for is added to the last position."""
    unbounded = [Entry(each.label, math.inf, each.low) for each in block.entries]
    positions = [block] * (room - 1) + [attrs.evolve(block, entries=unbounded)]
    entries, starts = joined([(f"[{index}]", each) for index, each in enumerate(positions)])

    def emit(program: Program, at: int, value: str) -> None:
        value = program.local(value)
        length = program.local(f"len({value})")
        program.put(at, length)
        for index, start in enumerate(starts):
            with program.under(f"if {length} > {index}"):
                block.emit(program, at + 1 + start, f"{value}[{index}]")
        with program.under(f"if {length} > {room}"):
            program.line(f"{program.constant(overflowed)}()")
            summed(block).emit(program, at + 1 + starts[-1], f"{value}[{room}:]")

    about = f"length, then {room} times: {block.about}"
    return Block(about, [Entry(".length", math.inf), *entries], emit)


def record(fields: dict[str, Block]) -> Block:
    """An object with named fields."""
    entries, starts = joined([(f".{name}", block) for name, block in fields.items()])

    def emit(program: Program, at: int, value: str) -> None:
        value = program.local(value)
        for (name, block), start in zip(fields.items(), starts, strict=True):
            block.emit(program, at + start, f"{value}.{name}")

    about = "; ".join(f"{name}: {block.about}" for name, block in fields.items())
    return Block(f"({about})" if about else "", entries, emit)


def either(cases: Sequence[tuple[str, Callable[[Any], bool], Block]], or_none: bool) -> Block:
    """A flag and a block for each named case. The first whose test passes is written."""
    entries, starts = joined([(f":{name}", _flagged(block)) for name, _, block in cases])

    def emit(program: Program, at: int, value: str) -> None:
        value = program.local(value)
        with program.under(f"if {value} is None" if or_none else "if False"):
            pass
        for (_, test, block), start in zip(cases, starts, strict=True):
            with program.under(f"elif {program.constant(test)}({value})"):
                _flagged(block).emit(program, at + start, value)
        with program.under("else"):
            program.refuse("it has none of the types listed")

    about = [f"{name} flag{f', {block.about}' * bool(block.about)}" for name, _, block in cases]
    return Block(" | ".join(about), entries, emit)


def _flagged(block: Block) -> Block:
    def emit(program: Program, at: int, value: str) -> None:
        program.put(at)
        block.emit(program, at + 1, value)

    return Block(block.about, [Entry(".present"), *block.entries], emit)


def secret(block: Block) -> Block:
    """A value that a view may hide."""

    def emit(program: Program, at: int, value: str) -> None:
        value = program.local(value)
        with program.under(f"if {value} is {program.constant(HIDDEN)}"):
            program.put(at)
        with program.under("else"):
            block.emit(program, at + 1, value)

    return Block(f"hidden flag, {block.about}", [Entry(".hidden"), *block.entries], emit)


def converted(block: Block, convert: Callable[[Any], Any]) -> Block:
    """A block for what a function makes of the value."""

    def emit(program: Program, at: int, value: str) -> None:
        block.emit(program, at, program.local(f"{program.constant(convert)}({value})"))

    return attrs.evolve(block, emit=emit)
