"""The one walk over the piles and hands of a field, however they are nested."""

from collections.abc import Callable, Iterator
from typing import Any, TypeAlias, TypeVar

from tabletop_rules.components.cards import Card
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
        return tuple(
            [
                change(entry, given)
                if isinstance(entry, Place)
                else with_places(entry, change, given, fault)
                for entry in value
            ]
        )
    if isinstance(value, Place):
        return change(value, given)
    raise fault(f"must hold piles or hands, not a {type(value).__name__}")


def entry_at(value: Any, path: Path) -> Any:
    """What lies at the end of a path, or ``None`` if it leads nowhere."""
    for index in path:
        value = value[index] if isinstance(value, tuple) and index < len(value) else None
    return value


def with_entry(value: Any, path: Path, entry: object) -> Any:
    """The value with another entry at the end of a path."""
    if not path:
        return entry
    if not isinstance(value, tuple):
        raise TypeError(f"a {type(value).__name__} has no entries")
    entries = [*value]
    entries[path[0]] = with_entry(value[path[0]], path[1:], entry)
    return tuple(entries)


def unmarked(value: object) -> object:
    """A value without its marks of who knows which card, which are themselves a secret."""
    if isinstance(value, Place):
        return value._with_knowledge(()) if value._known else value
    return tuple(map(unmarked, value)) if type(value) is tuple else value
