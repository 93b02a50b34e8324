"""A tensor is laid out block by block, along with the source of one function that writes it.

A tensor has a few dozen entries that are not zero. Walking the fields to find them would cost
several times what a move does, so each game gets a function with every index worked out.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from operator import itemgetter
from typing import Any, NamedTuple, TypeAlias

from tabletop_rules.rules.visibility import HIDDEN


class Entry(NamedTuple):
    """One number of a tensor."""

    label: str
    high: float
    low: float


class Program:
    """Collects a tensor's entries, and the statements that write them.

    Those may use ``view``, its ``table``, ``steps`` (which maps a seat to its distance from the
    observer) and ``from_observer`` (which lists a value for each seat, the observer's first).
    """

    def __init__(self, players: int) -> None:
        self.players = players
        self.entries: list[Entry] = []
        self._lines = ["def write(tensor, view):"]
        self._depth = 1
        self._assign = "="
        self._scope: dict[str, Any] = {}
        self._numbers = count()
        orders = [[(first + step) % players for step in range(players)] for first in range(players)]
        ways = [({s: step for step, s in enumerate(order)}, itemgetter(*order)) for order in orders]
        self.line(f"steps, from_observer = {self.constant(ways)}[view.seat or 0]")
        self.line("table = view.table")

    def line(self, statement: str) -> None:
        """Add a statement."""
        self._lines.append("    " * self._depth + statement)

    def name(self) -> str:
        """A name that nothing uses yet."""
        return f"_{next(self._numbers)}"

    def constant(self, value: object) -> str:
        """A name for an object. Nothing of a plugin's but the names of fields becomes source."""
        name = self.name()
        self._scope[name] = value
        return name

    def local(self, expression: str) -> str:
        """A name for a value that is worked out once."""
        if expression.isidentifier():
            return expression
        name = self.name()
        self.line(f"{name} = {expression}")
        return name

    def put(self, index: int | str, amount: str = "1.0") -> None:
        """Write an entry that one value writes at most once."""
        self.line(f"tensor[{index}] {self._assign} {amount}")

    @contextmanager
    def under(self, header: str) -> Iterator[None]:
        """Put statements in the body of an ``if`` or the like."""
        self.line(f"{header}:")
        self._depth += 1
        before = len(self._lines)
        yield
        if len(self._lines) == before:
            self.line("pass")
        self._depth -= 1

    @contextmanager
    def each(self, values: str) -> Iterator[str]:
        """Repeat statements for each of some values, and sum what they put."""
        item, before, self._assign = self.name(), self._assign, "+="
        with self.under(f"for {item} in {values}"):
            yield item
        self._assign = before

    def refuse(self, reason: str) -> None:
        """Give up on a value that its hint does not describe."""
        self.line(f"raise ValueError({self.constant(reason)})")

    def compiled(self, title: str) -> Any:
        """The function, which takes a tensor of zeros and a view."""
        exec(compile("\n".join(self._lines), f"<{title}>", "exec"), self._scope)
        return self._scope["write"]


class Block(NamedTuple):
    """One value of a view, whose entries come next in the tensor."""

    program: Program
    label: str
    value: str
    """The program's name for it."""
    samples: Sequence[Any] = ()
    """What a first state has there. It tells what a shape cannot, such as a tuple's length."""

    def add(self, *labels: str, high: float = 1, low: float = 0) -> int:
        """Add entries to the tensor, and give the index of the first."""
        at = len(self.program.entries)
        self.program.entries += [Entry(self.label + label, high, low) for label in labels]
        return at

    def part(self, label: str, expression: str, samples: Sequence[Any] = ()) -> "Block":
        """The block of a value inside this one."""
        return Block(self.program, self.label + label, self.program.local(expression), samples)

    def converted(self, convert: Callable[[Any], Any]) -> "Block":
        """The block of what a function makes of the value."""
        return self.part("", f"{self.program.constant(convert)}({self.value})", self.samples)

    def items(self) -> list[Any]:
        """All that the samples hold."""
        return [item for sample in self.samples for item in sample]


Lay: TypeAlias = Callable[[Block], str]
"""Adds a block's entries and the statements that write them. It gives their words in the layout."""
Case: TypeAlias = tuple[str, Callable[[Any], bool], Lay]
"""A name, the test of whether a value is of this case, and how it is then laid out."""


def seat_label(steps: int) -> str:
    """The name of the seat that many places after the observer."""
    return f"me+{steps}" if steps else "me"


def per_seat(lay: Lay, block: Block) -> str:
    """A block for each seat, the observer's first. An empty tuple leaves them all zero."""
    program, players = block.program, block.program.players
    names = [program.name() for _ in range(players)]
    with program.under(f"if len({block.value}) == {players}"):
        program.line(f"{', '.join(names)} = from_observer({block.value})")
        for steps, name in enumerate(names):
            about = lay(block.part(f"[{seat_label(steps)}]", name, block.items()))
    with program.under(f"elif {block.value}"):
        program.refuse(f"it needs an entry for each of {players} seats")
    return f"per seat: {about}"


def summed(lay: Lay, block: Block) -> str:
    """Any number of values in one block, which keeps no order."""
    with block.program.each(block.value) as item:
        return f"set of: {lay(block.part('', item, block.items()))}"


def either(cases: Iterable[Case], block: Block, *, or_none: bool) -> str:
    """A flag and a block for each case. The first whose test passes is written."""
    program, value, samples, words = block.program, block.value, block.samples, []
    with program.under(f"if {value} is None" if or_none else "if False"):
        pass
    for name, test, lay in cases:
        with program.under(f"elif {program.constant(test)}({value})"):
            case = block.part(f":{name}", value, list(filter(test, samples)))
            program.put(case.add(".present"))
            about = lay(case)
        words.append(f"{name} flag, {about}" if about else f"{name} flag")
        samples = [sample for sample in samples if not test(sample)]
    with program.under("else"):
        program.refuse("it has none of the types listed")
    return " | ".join(words)


def secret(lay: Lay, block: Block) -> str:
    """A value that a view may hide."""
    program = block.program
    with program.under(f"if {block.value} is {program.constant(HIDDEN)}"):
        program.put(block.add(".hidden"))
    with program.under("else"):
        return f"hidden flag, {lay(block)}"
