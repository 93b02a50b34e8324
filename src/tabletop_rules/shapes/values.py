"""Values by their shapes: as plain data for ``json.dumps``, and with their seats marked."""

import copy
import re
from collections.abc import Callable, Iterable
from functools import lru_cache, reduce
from operator import is_
from typing import Any, assert_never

from tabletop_rules._speed.interning import Interned
from tabletop_rules.components.grids import Grid
from tabletop_rules.components.tokens import Purse
from tabletop_rules.errors import PluginError
from tabletop_rules.shapes.tree import ANY, Kind, Shape, class_shape
from tabletop_rules.text import SeatNumber, json_number

_ALREADY_PLAIN = frozenset([int, str, bool, type(None)])


def plain(value: Any) -> Any:
    """A value of a view, an event or an option, as JSON holds it."""
    return value if type(value) in _ALREADY_PLAIN else _writer(value.__class__)(value)


@lru_cache(maxsize=1024)
def _writer(cls: Any) -> Callable[[Any], Any]:
    match kind := class_shape(cls).kind:
        case Kind.NONE | Kind.BOOL | Kind.TEXT:
            return lambda value: value
        case Kind.WHOLE | Kind.SEAT:
            return int
        case Kind.NUMBER:
            return lambda number: json_number(float(number))
        case Kind.CHOICE | Kind.FLAGS:
            return lambda member: plain(member.value)
        case Kind.HIDDEN:
            return lambda _: {"hidden": True}
        case Kind.CARD | Kind.TOKEN | Kind.CELL | Kind.ACTION:
            return str
        case Kind.UNSEEN:
            return lambda card: {"back": card.back} if card.back else None
        case Kind.PURSE:
            return _purse
        case Kind.SEQUENCE | Kind.ROW | Kind.PILE | Kind.HAND:
            return _listed
        case Kind.GRID:
            return lambda grid: [_listed(grid[row]) for row in grid.rows]
        case Kind.SET:
            return _sorted
        case Kind.MAPPING:
            return lambda mapping: {str(key): plain(item) for key, item in mapping.items()}
        case Kind.RECORD:
            return _listed if issubclass(cls, tuple) else plain_fields
        case Kind.OTHER | Kind.UNION | Kind.LOOP:
            raise PluginError(
                f"a {cls.__qualname__} from {cls.__module__} has no JSON form: use numbers, text, "
                "enums, tuples, frozensets, components, or frozen attrs classes or dataclasses"
            )
        case _:
            assert_never(kind)


def _purse(purse: Purse) -> dict[str, Any]:
    return {"value": purse.value, "tokens": {kind.name: purse.count(kind) for kind in purse.kinds}}


def _listed(items: Iterable[Any]) -> list[Any]:
    return [plain(item) for item in items]


def _sorted(items: Iterable[Any]) -> list[Any]:
    listed = _listed(items)
    return sorted(listed, key=None if all(type(item) is int for item in listed) else str)


def plain_fields(record: Any) -> dict[str, Any]:
    """Each field of a record, by name."""
    return {name: plain(getattr(record, name)) for name in class_shape(record.__class__).fields}


def is_bare_record(value: Any) -> bool:
    """Whether it has fields and no ``__str__`` of its own, so that people are told its fields."""
    if class_shape(value.__class__).kind is not Kind.RECORD:
        return False
    return not any("__str__" in vars(base) for base in value.__class__.__mro__[:-1])


def kind_of(cls: type) -> str:
    """The name that a class goes by in JSON unless it sets one: ``TookPot`` is ``took-pot``."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "-", cls.__name__).lower().strip("_")


def seats_marked(value: Any, shape: Shape = ANY) -> Any:
    """The value with a ``SeatNumber`` wherever it, or a part of it, is annotated as a seat.

    It is the same object if there is none. A record needs no shape, since its class gives one.
    """
    if shape.kind is Kind.UNION:
        return reduce(seats_marked, shape.parts, value)
    if type(value) in _ALREADY_PLAIN:
        return SeatNumber(value) if shape.kind is Kind.SEAT and type(value) is int else value
    if type(value) in (tuple, frozenset, list) or isinstance(value, Grid):
        if not (shapes := shape.parts):
            return value
        shapes = shapes if len(shapes) == len(value) else shapes[:1] * len(value)
        parts = list(map(seats_marked, value, shapes))
        return value if all(map(is_, parts, value)) else getattr(value, "_make", type(value))(parts)
    own = shape if shape.cls is value.__class__ else class_shape(value.__class__)
    if own.kind is not Kind.RECORD or isinstance(value, Interned):
        return value
    changes = {}
    for name, field in own.fields.items():
        old = getattr(value, name, None)
        if (new := seats_marked(old, field)) is not old:
            changes[name] = new
    return with_fields(value, changes) if changes else value


def with_fields(record: Any, changes: dict[str, Any]) -> Any:
    """A copy of a record with these fields changed, past its converters and validators."""
    if issubclass(type(record), tuple):
        return record._replace(**changes)
    changed = copy.copy(record)
    for name, value in changes.items():
        object.__setattr__(changed, name, value)
    return changed
