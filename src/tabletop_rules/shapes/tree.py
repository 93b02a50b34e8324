"""Reads an annotation or a class into a tree of shapes. No other module reads annotations.

A new kind of value gets a :class:`Kind` and a row in ``_KINDS``. ``mypy`` then names each reader
of shapes that has no case for it.
"""

import enum
import inspect
import numbers
import sys
import types
import typing
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any, Final, TypeVar

import attrs

from tabletop_rules.components.cards import Card, Unseen
from tabletop_rules.components.grids import Cell, Grid
from tabletop_rules.components.piles import Hand, Place
from tabletop_rules.components.tokens import Purse, Token
from tabletop_rules.text import SeatNumber

T = TypeVar("T")

SEAT_MARK: Final = "seat"
PER_SEAT_MARK: Final = "per seat"
UNROLLED: Final = 4
"""How often to follow a type that holds itself."""


class Kind(enum.Enum):
    """The kinds of value that every layer knows."""

    NONE = enum.auto()
    BOOL = enum.auto()
    WHOLE = enum.auto()
    NUMBER = enum.auto()
    TEXT = enum.auto()
    SEAT = enum.auto()
    CHOICE = enum.auto()
    """An enum or a ``Literal``."""
    FLAGS = enum.auto()
    HIDDEN = enum.auto()
    CARD = enum.auto()
    UNSEEN = enum.auto()
    TOKEN = enum.auto()
    CELL = enum.auto()
    ACTION = enum.auto()
    PURSE = enum.auto()
    PILE = enum.auto()
    HAND = enum.auto()
    ROW = enum.auto()
    """A tuple of fixed length, with a part for each entry."""
    SEQUENCE = enum.auto()
    GRID = enum.auto()
    SET = enum.auto()
    MAPPING = enum.auto()
    UNION = enum.auto()
    RECORD = enum.auto()
    """An attrs class, a dataclass or a named tuple."""
    LOOP = enum.auto()
    """Where a ``type`` statement that names itself is cut off."""
    OTHER = enum.auto()


# The first that fits a class counts. A named tuple is no sequence, but a record.
_KINDS: Final[list[tuple[type, Kind]]] = [
    (enum.Flag, Kind.FLAGS),
    (enum.Enum, Kind.CHOICE),
    (types.NoneType, Kind.NONE),
    (bool, Kind.BOOL),
    (numbers.Integral, Kind.WHOLE),
    (numbers.Real, Kind.NUMBER),
    (numbers.Complex, Kind.OTHER),
    (numbers.Number, Kind.NUMBER),  # a Decimal
    (str, Kind.TEXT),
    (Unseen, Kind.UNSEEN),
    (Card, Kind.CARD),
    (Token, Kind.TOKEN),
    (Purse, Kind.PURSE),
    (Hand, Kind.HAND),
    (Place, Kind.PILE),
    (Cell, Kind.CELL),
    (Grid, Kind.GRID),
    (tuple, Kind.SEQUENCE),
    (list, Kind.SEQUENCE),
    (frozenset, Kind.SET),
    (Mapping, Kind.MAPPING),
]


def shaped(kind: Kind) -> Callable[[type[T]], type[T]]:
    """Gives its kind to a class that is defined in a higher part."""

    def register(cls: type[T]) -> type[T]:
        _KINDS.insert(0, (cls, kind))
        return cls

    return register


@attrs.frozen(slots=False)
class Shape:
    """What a value may be, without the names that its annotation goes by."""

    kind: Kind
    cls: Any = Any
    """Its class, or else a form such as ``Literal``."""
    parts: tuple["Shape", ...] = ()
    """The types in its brackets, as in ``Pile[Word]``, or the sides of a union."""
    choices: tuple[Any, ...] = ()
    by_seat: bool = False
    """Whether it is annotated as ``PerSeat``."""
    unread: str = ""
    """Why its annotation could not be read, if so. It may name what only a type checker has."""

    @property
    def entry(self) -> "Shape":
        """What a sequence, a grid, a set, a pile or a hand holds, or the values of a mapping."""
        return self.parts[-1] if self.parts else ANY

    @cached_property
    def options(self) -> tuple["Shape", ...]:
        """The sides of a union, or else itself."""
        if self.kind is not Kind.UNION:
            return (self,)
        return tuple([option for part in self.parts for option in part.options])

    @cached_property
    def fields(self) -> dict[str, "Shape"]:
        """The fields of its class, in order. They are read on demand: a class may hold itself."""
        return self._read(_declared(self.cls))

    @cached_property
    def members(self) -> dict[str, "Shape"]:
        """The fields of its class, and what each of its properties gives."""
        return self._read(_properties(self.cls)) | self.fields

    @property
    def is_place(self) -> bool:
        """Whether it is one pile or hand."""
        return self.kind in (Kind.PILE, Kind.HAND)

    @property
    def is_places(self) -> bool:
        """Whether it is a pile or a hand, or tuples or grids of nothing else."""
        if self.cls in (tuple, Grid):
            return bool(self.parts) and all(part.is_places for part in self.parts)
        return self.is_place

    def walk(self, met: set[type] | None = None) -> Iterator["Shape"]:
        """Itself and all the shapes within it, with the fields of each class of record once."""
        met, inner = set() if met is None else met, self.parts
        if self.kind is Kind.RECORD and self.cls not in met:
            met.add(self.cls)
            inner += tuple(self.fields.values())
        yield self
        for each in inner:
            yield from each.walk(met)

    def _read(self, annotations: Mapping[str, tuple[type, Any]]) -> dict[str, "Shape"]:
        scope = dict(zip(getattr(self.cls, "__parameters__", ()), self.parts, strict=False))
        return {name: _member(name, *found, scope) for name, found in annotations.items()}


ANY: Final = Shape(Kind.OTHER)
UNANNOTATED: Final = Shape(Kind.OTHER)
"""The shape of a field that has no annotation. Only ``is`` tells it from ``ANY``."""


@lru_cache(maxsize=1024)
def class_shape(cls: Any) -> Shape:
    """The shape of a class's instances, which is read once."""
    return shape_of(cls)


def shape_of(
    annotation: Any, scope: Mapping[Any, Shape] = {}, aliases: tuple[Any, ...] = ()
) -> Shape:
    """Read through ``Annotated``, ``NewType``, ``type`` statements and the variables in scope."""

    def read(inner: Any) -> Shape:
        return shape_of(inner, scope, aliases)

    origin, args = typing.get_origin(annotation) or annotation, typing.get_args(annotation)
    if origin is typing.Annotated:
        shape = read(args[0])
        if SEAT_MARK in args[1:]:
            return attrs.evolve(shape, kind=Kind.SEAT)
        return attrs.evolve(shape, by_seat=True) if PER_SEAT_MARK in args[1:] else shape
    if isinstance(annotation, TypeVar):
        return scope.get(annotation) or read(annotation.__bound__ or Any)
    if isinstance(annotation, typing.NewType):
        return read(annotation.__supertype__)
    if hasattr(origin, "__value__"):  # from a `type` statement
        if aliases.count(origin) == UNROLLED:
            return Shape(Kind.LOOP)
        given = dict(zip(origin.__type_params__, map(read, args), strict=False))
        return shape_of(origin.__value__, given, (*aliases, origin))
    if origin is typing.Literal:
        return Shape(Kind.CHOICE, origin, choices=args)
    parts = tuple([read(arg) for arg in args if arg is not ...])
    if origin in (typing.Union, types.UnionType):
        return Shape(Kind.UNION, typing.Union, parts)
    if origin is tuple and hasattr(annotation, "__args__") and ... not in args:
        return Shape(Kind.ROW, tuple, parts)
    cls: Any = types.NoneType if origin is None else int if origin is SeatNumber else origin
    kind = _kind(cls) if isinstance(cls, type) else Kind.OTHER
    return Shape(kind, cls, parts, tuple(cls) if kind in (Kind.CHOICE, Kind.FLAGS) else ())


def _kind(cls: type) -> Kind:
    if issubclass(cls, tuple) and hasattr(cls, "_fields"):
        return Kind.RECORD
    for base, kind in _KINDS:
        if issubclass(cls, base):
            return kind
    if attrs.has(cls) or hasattr(cls, "__dataclass_fields__"):
        return Kind.RECORD
    return Kind.SEQUENCE if cls is Sequence else Kind.OTHER


def _declared(cls: Any) -> dict[str, tuple[type, Any]]:
    """For each field, the class that declares it and its annotation as written."""
    if not isinstance(cls, type):
        return {}
    found: dict[str, tuple[type, Any]] = {}
    names: Sequence[str] = ()
    for base in reversed(cls.__mro__):
        if "__attrs_attrs__" in vars(base):
            fields = attrs.fields(base)
            names = [field.name for field in fields]
            found |= {f.name: (base, f.type) for f in fields if not f.inherited}
        elif "__dataclass_fields__" in vars(base):
            import dataclasses

            written = {field.name: field.type for field in dataclasses.fields(base)}
            names = [*written]
            found |= {n: (base, t) for n, t in written.items() if found.get(n, (0, 0))[1] != t}
        elif "_fields" in vars(base) and issubclass(base, tuple):
            names = vars(base)["_fields"]
            written = _annotations(base)
            found |= {name: (base, written.get(name)) for name in names}
    return {name: found[name] for name in names}


def _properties(cls: Any) -> dict[str, tuple[type, Any]]:
    return {
        name: (base, _annotations(member.fget).get("return"))
        for base in reversed(getattr(cls, "__mro__", ()))
        for name, member in vars(base).items()
        if isinstance(member, property)
    }


def _member(name: str, owner: type, written: Any, scope: Mapping[Any, Shape]) -> Shape:
    """One annotation at a time, so that one which cannot be read spoils no other."""
    if written is None and name not in _annotations(owner):
        return UNANNOTATED
    in_class = {each.__name__: each for each in getattr(owner, "__type_params__", ())}
    in_module = getattr(sys.modules.get(owner.__module__), "__dict__", {})
    return _evaluated(written, {**vars(owner), **in_class}, in_module, scope)


def parameter_shape(function: Callable[..., Any], parameter: inspect.Parameter) -> Shape:
    """What a parameter of a function takes, or each entry of its ``*args``."""
    if parameter.annotation is parameter.empty:
        return UNANNOTATED
    in_module = getattr(inspect.unwrap(function), "__globals__", {})
    return _evaluated(parameter.annotation, {}, in_module, {})


def _evaluated(
    written: Any, in_class: dict[str, Any], in_module: dict[str, Any], scope: Mapping[Any, Shape]
) -> Shape:
    holder = type("Holder", (), {"__annotations__": {"it": written}})
    try:
        hints = typing.get_type_hints(holder, in_class, in_module, True)
        return shape_of(hints["it"], scope)
    except Exception as error:  # text in an annotation is run as code
        return Shape(Kind.OTHER, unread=str(error))


def _annotations(holder: Any) -> dict[str, Any]:
    if sys.version_info >= (3, 14):
        from annotationlib import Format, get_annotations

        return get_annotations(holder, format=Format.FORWARDREF) if holder else {}
    return getattr(holder, "__annotations__", {})


def signature(function: Callable[..., Any]) -> inspect.Signature:
    """A function's parameters. Its annotations may name what exists only for a type checker."""
    if sys.version_info >= (3, 14):
        from annotationlib import Format

        return inspect.signature(function, annotation_format=Format.FORWARDREF)
    return inspect.signature(function)
