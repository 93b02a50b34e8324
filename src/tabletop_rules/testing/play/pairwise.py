"""A few combinations in which any two values meet, where all of them would be too many."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations

Row = tuple[int, ...]
"""The index of a value for each parameter. Index 0 is the usual value."""
Value = tuple[int, int]
"""A parameter, and the index of one of its values."""


def covering_rows(
    sizes: Sequence[int], first: Sequence[Row], is_allowed: Callable[[Row], bool]
) -> list[Row]:
    """The first rows and then others, which bring in each single value as early as they can.

    A pair is given up if it is allowed in none of the first rows.
    """
    values = [(parameter, at) for parameter, size in enumerate(sizes) for at in range(size)]
    wanted = dict.fromkeys([pair for pair in combinations(values, 2) if pair[0][0] != pair[1][0]])
    rows: list[Row] = []
    used = Counter[Value]()

    def add(row: Row) -> None:
        rows.append(row)
        used.update(enumerate(row))
        for pair in combinations(enumerate(row), 2):
            wanted.pop(pair, None)

    def merit(row: Row, value: Value) -> tuple[bool, int]:
        pairs = [(min(each, value), max(each, value)) for each in enumerate(row)]
        return not used[value], sum(pair in wanted for pair in pairs)

    for row in first:
        add(row)
    while wanted:
        pair = min(wanted, key=lambda pair: sorted(map(used.__getitem__, pair)))
        del wanted[pair]
        row = next(filter(is_allowed, [_with(each, pair) for each in first]), ())
        for parameter in range(len(row)):
            if parameter not in dict(pair):
                own = [value for value in values if value[0] == parameter]
                own.sort(key=lambda value: merit(row, value), reverse=True)
                row = next(filter(is_allowed, [_with(row, [value]) for value in own]))
        if row:
            add(row)
    return rows


def _with(row: Row, values: Iterable[Value]) -> Row:
    return tuple((dict(enumerate(row)) | dict(values)).values())
