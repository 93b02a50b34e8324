"""The source of one function that writes a game's tensor.

A tensor has a few dozen entries that are not zero. Walking the fields to find them would cost
several times what a move does, so each game gets a function with every index worked out.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from operator import itemgetter
from typing import Any

Writer = Callable[[memoryview, Any], None]
"""Writes a view into a tensor of zeros."""


class Program:
    """Collects statements.

    They may use ``view``, its ``table``, ``steps`` (which maps a seat to its distance from the
    observer) and ``from_observer`` (which lists a value for each seat, the observer's first).
    """

    def __init__(self, players: int) -> None:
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

    def compiled(self, title: str) -> Writer:
        """The function."""
        exec(compile("\n".join(self._lines), f"<{title}>", "exec"), self._scope)
        write: Writer = self._scope["write"]
        return write
