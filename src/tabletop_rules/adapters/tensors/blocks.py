"""Blocks of a tensor: what their entries are called, and how a value is written into them.

A block adds to a tensor of zeros. So a value that is absent costs nothing, and several values
written to one block give their sum.
"""

import math
from collections.abc import Callable, Iterable, MutableSequence, Sequence
from operator import attrgetter
from typing import Any, TypeAlias

import attrs

from tabletop_rules.engine.visibility import HIDDEN

Tensor: TypeAlias = MutableSequence[float]
Write: TypeAlias = Callable[[Tensor, int, Any, int], None]
"""Takes the tensor, the index at which the block starts, the value and the observer's seat."""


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
    write: Write

    def labelled(self, prefix: str) -> list[Entry]:
        """Its entries, as part of a larger block."""
        return [Entry(prefix + each.label, each.high, each.low) for each in self.entries]


def joined(parts: Iterable[tuple[str, Block]]) -> tuple[list[Entry], list[tuple[int, Write]]]:
    """The entries of blocks laid end to end, and where each block starts."""
    entries: list[Entry] = []
    writers = []
    for prefix, block in parts:
        writers.append((len(entries), block.write))
        entries += block.labelled(prefix)
    return entries, writers


def seat_label(steps: int) -> str:
    """The name of the seat that many places after the observer."""
    return f"me+{steps}" if steps else "me"


def per_seat(block: Block, players: int) -> Block:
    """A block for each seat, the observer's first."""
    entries, _ = joined([(f"[{seat_label(steps)}]", block) for steps in range(players)])
    seats, size, inner = range(players), len(block.entries), block.write
    starts = [[(seat - observer) % players * size for seat in seats] for observer in seats]

    def write(tensor: Tensor, at: int, values: Any, observer: int) -> None:
        if len(values) not in (players, 0):
            raise ValueError(f"it has {len(values)} entries for {players} seats")
        offsets = starts[observer]
        for seat, value in enumerate(values):
            inner(tensor, at + offsets[seat], value, observer)

    return Block(f"per seat: {block.about}", entries, write)


def row(blocks: Sequence[Block]) -> Block:
    """A tuple of fixed length."""
    entries, writers = joined([(f"[{index}]", block) for index, block in enumerate(blocks)])

    def write(tensor: Tensor, at: int, values: Any, observer: int) -> None:
        for (start, inner), value in zip(writers, values, strict=True):
            inner(tensor, at + start, value, observer)

    return Block(f"({'; '.join(block.about for block in blocks)})", entries, write)


def summed(block: Block) -> Block:
    """Any number of values in one block, which keeps no order."""
    inner = block.write

    def write(tensor: Tensor, at: int, values: Any, observer: int) -> None:
        for value in values:
            inner(tensor, at, value, observer)

    return Block(f"set of: {block.about}", block.entries, write)


def sequence(block: Block, room: int, overflowed: Callable[[], None]) -> Block:
    """A tuple of any length. What there is no room for is added to the last position."""
    unbounded = [Entry(each.label, math.inf, each.low) for each in block.entries]
    positions = [block] * (room - 1) + [attrs.evolve(block, entries=unbounded)]
    entries, _ = joined([(f"[{index}]", each) for index, each in enumerate(positions)])
    size, inner = len(block.entries), block.write

    def write(tensor: Tensor, at: int, values: Any, observer: int) -> None:
        tensor[at] += len(values)
        if len(values) > room:
            overflowed()
        for index, value in enumerate(values):
            inner(tensor, at + 1 + size * (index if index < room else room - 1), value, observer)

    about = f"length, then {room} times: {block.about}"
    return Block(about, [Entry(".length", math.inf), *entries], write)


def record(fields: dict[str, Block]) -> Block:
    """An object with named fields."""
    entries, writers = joined([(f".{name}", block) for name, block in fields.items()])
    steps = [(attrgetter(name), *writer) for name, writer in zip(fields, writers, strict=True)]

    def write(tensor: Tensor, at: int, value: Any, observer: int) -> None:
        for read, start, inner in steps:
            inner(tensor, at + start, read(value), observer)

    about = "; ".join(f"{name}: {block.about}" for name, block in fields.items())
    return Block(f"({about})" if about else "", entries, write)


def either(cases: Sequence[tuple[str, Callable[[Any], bool], Block]], or_none: bool) -> Block:
    """A flag and a block for each named case. The first whose test passes is written."""
    entries: list[Entry] = []
    steps = []
    for name, test, block in cases:
        steps.append((test, len(entries), block.write))
        entries += [Entry(f":{name}"), *block.labelled(f":{name}" + ".value" * _is_bare(block))]

    def write(tensor: Tensor, at: int, value: Any, observer: int) -> None:
        if value is None and or_none:
            return
        for test, start, inner in steps:
            if test(value):
                tensor[at + start] += 1
                inner(tensor, at + start + 1, value, observer)
                return
        raise TypeError("it is none of the types listed")

    about = [f"{name} flag{f', {block.about}' * bool(block.about)}" for name, _, block in cases]
    return Block(" | ".join(about), entries, write)


def _is_bare(block: Block) -> bool:
    return any(not entry.label for entry in block.entries)


def secret(block: Block) -> Block:
    """A value that a view may hide."""
    inner = block.write

    def write(tensor: Tensor, at: int, value: Any, observer: int) -> None:
        if value is HIDDEN:
            tensor[at] += 1
        else:
            inner(tensor, at + 1, value, observer)

    return Block(f"hidden flag, {block.about}", [Entry(".hidden"), *block.entries], write)
