"""Boards: a rectangle of values, piles or hands, and the cells that name its places."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import product
from typing import Any, ClassVar, Final, Self, SupportsIndex, TypeAlias, TypeVar, cast, overload

import attrs

from tabletop_rules._speed.accelerator import accelerated
from tabletop_rules._speed.exact import exactly_cached, simple
from tabletop_rules._speed.interning import Interned, Interning
from tabletop_rules.errors import NotationError, SetupError, as_whole_number, quote, wrong_type

T = TypeVar("T")

_NOTATION: Final = re.compile("([a-z]{1,2})([1-9][0-9]{0,2})")
_LETTERS: Final = "abcdefghijklmnopqrstuvwxyz"
COLUMNS: Final = (*_LETTERS, *map("".join, product(_LETTERS, repeat=2)))
"""The name of each column."""
_MOST_ROWS: Final = 999


class _Remembering(Interning):
    # Rules work out the same few cells on every turn: make that one look-up.
    __call__: Any = exactly_cached(Interning.__call__, 4096, "a cell takes whole numbers")


@simple
@attrs.frozen(repr=False)
class Cell(Interned, metaclass=_Remembering):
    """A place on a grid. ``a1`` is at the top left: letters run right, and numbers run down.

    ``column`` and ``row`` count from 0. Cells sort as one reads: along a row, and then down.

    >>> cell = Cell.parse("c4")
    >>> str(cell), cell.column, cell.row, cell == Cell(2, 3)
    ('c4', 2, 3, True)
    """

    column: int = attrs.field(converter=int)
    row: int = attrs.field(converter=int)

    @classmethod
    def parse(cls, text: str) -> Self:
        """The cell that is written so, in either letter case."""
        found = _NOTATION.fullmatch(text.strip().lower()) if isinstance(text, str) else None
        if not found:
            raise NotationError(f"{quote(text)} is no cell: write a letter and a number, as in c4")
        return cls(COLUMNS.index(found[1]), int(found[2]) - 1)

    def __lt__(self, other: "Cell") -> bool:
        if not isinstance(other, Cell):
            return NotImplemented
        return (self.row, self.column) < (other.row, other.column)

    def __le__(self, other: "Cell") -> bool:
        return self is other or self.__lt__(other)

    def __str__(self) -> str:
        if self.row < 0 or not 0 <= self.column < len(COLUMNS):  # a step off the edge
            return f"({self.column},{self.row})"
        return f"{COLUMNS[self.column]}{self.row + 1}"

    def __repr__(self) -> str:
        return f"<Cell {self}>"


Cells: TypeAlias = tuple[Cell, ...]


class Grid(tuple[T, ...]):
    """A frozen rectangle of values, piles or hands. It is a tuple of them, row after row.

    ``grid[cell]`` is one value, and ``grid[cells]`` a tuple of those in a row, a column or a line.

    >>> board = Grid(3, 3, ".").put(Cell.parse("b1"), "x")
    >>> board[board.rows[0]], board.count("x")
    (('.', 'x', '.'), 1)
    """

    __slots__ = ()

    width: ClassVar[int]
    height: ClassVar[int]
    cells: ClassVar[Cells]
    """All its cells, in the order of its values."""
    rows: ClassVar[tuple[Cells, ...]]
    """The cells of each row, from the top."""
    columns: ClassVar[tuple[Cells, ...]]
    """The cells of each column, from the left."""
    _indices: ClassVar[dict[Cell, int]]

    def __new__(cls, width: int, height: int, fill: T) -> Self:
        size = as_whole_number(width) or 0, as_whole_number(height) or 0
        if not (0 < size[0] <= len(COLUMNS) and 0 < size[1] <= _MOST_ROWS):
            raise SetupError(
                f"a grid is 1 to {len(COLUMNS)} cells wide and 1 to {_MOST_ROWS} high, "
                f"not {quote(width)} by {quote(height)}"
            )
        return cast(Self, _sized(*size)._make([fill] * (size[0] * size[1])))

    @staticmethod
    def of(values: Iterable[T], width: int) -> "Grid[T]":
        """A grid of these values, row after row: ``Grid.of(words, width=5)``."""
        listed, each = [*values], as_whole_number(width) or 0
        if each <= 0 or len(listed) % each:
            raise SetupError(f"{len(listed)} values do not make whole rows of {quote(width)}")
        return Grid(each, len(listed) // each, cast(T, None))._make(listed)

    @classmethod
    def _make(cls, values: Iterable[Any]) -> Self:
        return tuple.__new__(cls, values)

    @overload
    def __getitem__(self, key: Cell | SupportsIndex, /) -> T: ...
    @overload
    def __getitem__(self, key: Cells | slice, /) -> tuple[T, ...]: ...
    @accelerated
    def __getitem__(self, key: Any, /) -> Any:
        try:
            if type(key) is Cell:
                return _entry(self, self._indices[key])
            if isinstance(key, tuple | list):
                return tuple([_entry(self, self._indices[cell]) for cell in key])
        except KeyError as error:
            raise self._lacks(error.args[0]) from None
        if isinstance(key, str):
            raise self._lacks(key)
        return _entry(self, key)

    def put(self, cell: Cell, value: T) -> Self:
        """This grid with one cell's value changed."""
        values = [*self]
        values[self._index(cell)] = value
        return tuple.__new__(type(self), values)

    def items(self) -> Iterator[tuple[Cell, T]]:
        """Each cell with its value."""
        return zip(self.cells, self, strict=True)

    def lines(self, length: int, through: Cell | None = None) -> tuple[Cells, ...]:
        """Each straight run of so many cells, diagonals too, or only those ``through`` a cell."""
        return _lines(type(self), length, through)

    def neighbours(self, cell: Cell, *, diagonal: bool = False) -> Cells:
        """The cells that share an edge with this one or, with ``diagonal``, a corner too."""
        return _neighbours(type(self), cell, diagonal)

    @classmethod
    def _index(cls, cell: Cell) -> int:
        if (index := cls._indices.get(cell)) is None:
            raise cls._lacks(cell)
        return index

    @classmethod
    def _lacks(cls, cell: object) -> SetupError:
        if not isinstance(cell, Cell):
            return wrong_type("a grid takes a Cell, such as Cell(2, 3) or Cell.parse('c4')", cell)
        return SetupError(f"there is no cell {cell} on a grid from a1 to {cls.cells[-1]}")

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and tuple.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = tuple.__hash__

    def __reduce__(self) -> tuple[Any, ...]:
        return Grid.of, (tuple(self), self.width)

    def __repr__(self) -> str:
        return f"Grid.of({[*self]}, width={self.width})"


_entry: Final = tuple.__getitem__


@cache
def _sized(width: int, height: int) -> type[Grid[Any]]:
    """A class for each size holds the geometry, so a grid costs no more to copy than a tuple."""
    rows = tuple([tuple([Cell(x, y) for x in range(width)]) for y in range(height)])
    cells = tuple([cell for row in rows for cell in row])
    body = {
        "__slots__": (),
        "width": width,
        "height": height,
        "cells": cells,
        "rows": rows,
        "columns": tuple(zip(*rows, strict=True)),
        "_indices": {cell: at for at, cell in enumerate(cells)},
    }
    return type("Grid", (Grid,), body)


def _on(grid: type[Grid[Any]], points: Iterable[tuple[int, int]]) -> Cells:
    return tuple(
        [grid.rows[y][x] for x, y in points if 0 <= x < grid.width and 0 <= y < grid.height]
    )


@cache
def _lines(grid: type[Grid[Any]], length: int, through: Cell | None) -> tuple[Cells, ...]:
    if through is not None:
        grid._index(through)
        return tuple([line for line in _lines(grid, length, None) if through in line])
    if (as_whole_number(length) or 0) < 1:
        raise SetupError(f"a line is at least 1 cell long, not {quote(length)}")
    runs = [
        _on(grid, [(cell.column + right * n, cell.row + down * n) for n in range(length)])
        for right, down in [(1, 0), (0, 1), (1, 1), (-1, 1)]
        for cell in grid.cells
    ]
    return tuple(dict.fromkeys([run for run in runs if len(run) == length]))


@cache
def _neighbours(grid: type[Grid[Any]], cell: Cell, diagonal: bool) -> Cells:
    grid._index(cell)
    steps = [(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1) if 0 < x * x + y * y <= 1 + diagonal]
    return _on(grid, [(cell.column + x, cell.row + y) for x, y in steps])


def like(old: tuple[Any, ...], entries: Iterable[T]) -> tuple[T, ...]:
    """These entries as a tuple, or as a grid of the same size if ``old`` is a grid."""
    return old._make(entries) if isinstance(old, Grid) else tuple(entries)


def grids_in(value: object) -> Iterator[Grid[Any]]:
    """The value if it is a grid, and else each grid in its tuples."""
    if isinstance(value, Grid):
        yield value
    elif isinstance(value, tuple):
        for entry in value:
            yield from grids_in(entry)
