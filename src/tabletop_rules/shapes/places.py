"""The one walk over the piles and hands of a field, however they are nested."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeAlias, TypeVar

from tabletop_rules.components.cards import Card
from tabletop_rules.components.grids import Cell, Grid, like
from tabletop_rules.components.piles import Place

T = TypeVar("T")

Path: TypeAlias = tuple[int, ...]
"""The indices that lead from a field to one pile or hand."""


def located(value: object, path: Path = ()) -> Iterator[tuple[Path, Place[Any]]]:
    """Each pile and hand in a value, with its path. Any other value, ``HIDDEN`` too, has none."""
    if isinstance(value, Place):
        yield path, value
    elif isinstance(value, tuple):
        for at, entry in enumerate(value):
            yield from located(entry, (*path, at))


def places(*values: object) -> list[Place[Any]]:
    """The piles and hands of these values, in the order of :func:`located`."""
    found: list[Place[Any]] = []
    for value in values:
        if isinstance(value, Place):
            found.append(value)
        elif isinstance(value, tuple):
            found += places(*value)
    return found


def cards_in(*values: object) -> list[Card]:
    """The cards in the piles and hands of these values."""
    cards: list[Card] = []
    for place in places(*values):
        cards += place.cards
    return cards


def with_places(
    value: Any, change: Callable[[Any, T], Any], given: T, fault: Callable[[str], Exception]
) -> Any:
    """The value with ``change(place, given)`` for each pile and hand. It may hold nothing else."""
    if isinstance(value, tuple):
        entries = [
            change(entry, given)
            if isinstance(entry, Place)
            else with_places(entry, change, given, fault)
            for entry in value
        ]
        return tuple(entries) if type(value) is tuple else like(value, entries)
    if isinstance(value, Place):
        return change(value, given)
    raise fault(f"must hold piles or hands, not a {type(value).__name__}")


def entry_at(value: Any, path: Path) -> Any:
    """What lies at the end of a path, or ``None`` if it leads nowhere."""
    for index in path:
        value = value[index] if isinstance(value, tuple) and index < len(value) else None
    return value


def with_entry(value: Any, path: tuple[Any, ...], entry: object) -> Any:
    """The value with another entry at the end of a path."""
    if not path:
        return entry
    if type(value) is tuple and len(path) == 1:
        entries = [*value]
        entries[path[0]] = entry
        return tuple(entries)
    if not isinstance(value, tuple):
        raise TypeError(f"a {type(value).__name__} has no entries")
    entries, at = [*value], path[0]
    if type(at) is Cell and isinstance(value, Grid):
        at = value._index(at)
    entries[at] = with_entry(entries[at], path[1:], entry)
    return like(value, entries)


def numbered(value: Any, indices: Iterable[Any]) -> list[Any]:
    """Indices into a value, with each cell as its position in the grid that it indexes."""
    path = []
    for at in indices:
        path.append(value._index(at) if type(at) is Cell and isinstance(value, Grid) else at)
        value = entry_at(value, (path[-1],)) if isinstance(path[-1], int) else None
    return path


def as_written(value: Any, path: Path) -> tuple[int | Cell, ...]:
    """A path into a value as a rule writes it, with a cell for each position in a grid."""
    holders = [entry_at(value, path[:depth]) for depth in range(len(path))]
    return tuple(
        [
            each.cells[at] if isinstance(each, Grid) and at < len(each) else at
            for each, at in zip(holders, path, strict=True)
        ]
    )


def unmarked(value: object) -> object:
    """A value without its marks of who knows which card, which are themselves a secret."""
    if isinstance(value, Place):
        return value._with_knowledge(()) if value._known else value
    if type(value) is tuple or isinstance(value, Grid):
        return like(value, map(unmarked, value))
    return value
