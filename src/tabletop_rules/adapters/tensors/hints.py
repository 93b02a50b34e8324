"""From a type hint to the block that encodes values of that type."""

import dataclasses
import enum
import json
import numbers
import types
import typing
import warnings
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from typing import Any

import attrs

from tabletop_rules.adapters.tensors import blocks, values
from tabletop_rules.adapters.tensors.blocks import Block
from tabletop_rules.components.cards import Card, Deck
from tabletop_rules.components.piles import Hand, Pile
from tabletop_rules.components.tokens import Purse
from tabletop_rules.engine.game import Game
from tabletop_rules.errors import PluginError
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.json_values import kind_of, plain
from tabletop_rules.rules.seats import PER_SEAT_MARK, SEAT_MARK

_LEAST_ROOM = 8


@attrs.frozen
class HintReader:
    """Reads the hint of one field.

    Each method also takes ``samples``, the values found at that place in a first state. They
    tell what a hint cannot: the length of a tuple, and the tokens of a purse.
    """

    game: Game
    where: str
    """The field and its plugin, for warnings."""
    shows_backs: bool = False
    _inside: tuple[type, ...] = ()
    _type_arguments: Mapping[Any, Any] = attrs.field(factory=dict)

    def block(self, hint: Any, samples: Sequence[Any] = ()) -> Block:
        """The block for any hint."""
        inner, marks = self._unwrapped(hint)
        origin, args = typing.get_origin(inner) or inner, typing.get_args(inner)
        if SEAT_MARK in marks:
            return values.seat(self.game.players)
        if origin is tuple:
            return self.entries(hint, samples)
        if origin is frozenset:
            return self._set(args[0] if args else Any, samples)
        if origin in (typing.Union, types.UnionType):
            return self._union(args, samples)
        if origin is typing.Literal:
            return values.choice(args, [str(getattr(a, "name", a)) for a in args], "values")
        if inner in (None, type(None)):
            return values.NOTHING
        block = self._class(origin, args, samples) if isinstance(origin, type) else None
        return block or self._hashed(f"the type {getattr(inner, '__name__', inner)}")

    def entries(
        self, hint: Any, samples: Sequence[Any], *, by_seat: bool = False, secret: bool = False
    ) -> Block:
        """The block for a tuple. It may go by seat without the mark, and hide single entries."""

        def entry(hint: Any, samples: Sequence[Any]) -> Block:
            return blocks.secret(self.block(hint, samples)) if secret else self.block(hint, samples)

        inner, marks = self._unwrapped(hint)
        hints, players = (Any, ...) if inner is tuple else typing.get_args(inner), self.game.players
        by_seat = by_seat and all(len(sample) in (0, players) for sample in samples)
        if ... not in hints and not (by_seat and hints and hints == hints[:1] * players):
            found = [[sample[at] for sample in samples] for at in range(len(hints))]
            return blocks.row(list(map(entry, hints, found)))
        items = [item for sample in samples for item in sample]
        block = entry(hints[0], items)
        if by_seat or PER_SEAT_MARK in marks:
            return blocks.per_seat(block, players)
        longest = max(map(len, samples), default=0)
        # Rows of piles are laid out once, and spare room for them would be thousands of entries.
        laid_out = bool(items) and isinstance(items[0], Pile | Hand)
        return self._sequence(block, longest if laid_out else max(longest, _LEAST_ROOM))

    def fields(self, cls: type, names: Sequence[str], samples: Sequence[Any] = ()) -> Block:
        """The block for these fields of a class."""
        try:
            hints = typing.get_type_hints(cls, include_extras=True)
        except NameError as error:
            return self._hashed(f"a {cls.__name__}, of whose hints the {error}")
        within = attrs.evolve(self, inside=(*self._inside, cls))
        return blocks.record(
            {
                name: within.block(hints.get(name, Any), [getattr(each, name) for each in samples])
                for name in names
            }
        )

    def _unwrapped(self, hint: Any) -> tuple[Any, list[object]]:
        """A hint without its marks and the names that it goes by, and those marks."""
        marks: list[object] = []
        while True:
            if typing.get_origin(hint) is typing.Annotated:
                hint, *more = typing.get_args(hint)
                marks += more
            elif isinstance(hint, typing.TypeVar):
                hint = self._type_arguments.get(hint) or hint.__bound__ or Any
            elif isinstance(hint, typing.NewType):
                hint = hint.__supertype__
            elif hasattr(hint, "__value__"):  # from a `type` statement
                args = typing.get_args(hint)
                hint = hint.__value__[args] if args else hint.__value__
            else:
                return hint, marks

    def _class(self, cls: type, args: tuple[Any, ...], samples: Sequence[Any]) -> Block | None:
        game = self.game
        if issubclass(cls, enum.Flag):
            return values.flags(list(cls))
        if issubclass(cls, enum.Enum):
            return values.choice(list(cls), [member.name for member in cls], "values")
        if cls is bool:
            return values.FLAG
        if issubclass(cls, int | float):
            return values.NUMBER
        if issubclass(cls, numbers.Real | Decimal):
            return blocks.converted(values.NUMBER, float)
        if issubclass(cls, str):
            return values.text(_die_faces(game))
        if issubclass(cls, Hand | Pile):
            sides = values.sides(game.deck, self.shows_backs)
            return values.hand(sides) if issubclass(cls, Hand) else values.pile(sides)
        if issubclass(cls, Card):
            return values.choice(game.deck.kinds, list(map(str, game.deck.kinds)), "cards")
        if issubclass(cls, Action):
            return values.choice(game.actions, list(map(str, game.actions)), "actions")
        if issubclass(cls, Purse):
            return values.purse(tuple({kind: 0 for purse in samples for kind in purse.kinds}))
        return self._record(cls, args, samples)

    def _record(self, cls: Any, args: tuple[Any, ...], samples: Sequence[Any]) -> Block | None:
        names = field_names(cls)
        if names is None or cls in self._inside:
            return None
        given = [self._type_arguments.get(arg, arg) for arg in args]
        arguments = dict(zip(getattr(cls, "__parameters__", ()), given, strict=False))
        block = attrs.evolve(self, type_arguments=arguments).fields(cls, names, samples)

        def checked(value: object) -> object:
            if type(value) is not cls and isinstance(value, cls):
                self._warn(
                    f"holds a {type(value).__name__}, of which only the fields of a "
                    f"{cls.__name__} are encoded: list its classes in a union"
                )
            return value

        return blocks.converted(block, checked)

    def _union(self, members: tuple[Any, ...], samples: Sequence[Any]) -> Block:
        cases: list[tuple[str, Callable[[Any], bool], Block]] = []
        for member in sorted([m for m in members if m is not type(None)], key=self._breadth):
            name, test = self._case(member)
            cases.append((name, test, self.block(member, list(filter(test, samples)))))
            samples = [sample for sample in samples if not test(sample)]
        return blocks.either(cases, or_none=type(None) in members)

    def _breadth(self, hint: Any) -> int:
        """Puts a bool before an int, and a subclass before its base."""
        inner = self._unwrapped(hint)[0]
        origin = typing.get_origin(inner) or inner
        if origin is typing.Literal:
            return -100
        return 1 if origin is float else -len(getattr(origin, "__mro__", ()))

    def _case(self, hint: Any) -> tuple[str, Callable[[Any], bool]]:
        inner, marks = self._unwrapped(hint)
        origin, args = typing.get_origin(inner) or inner, typing.get_args(inner)
        if origin is typing.Literal:
            return "literal", lambda value: value in args
        if origin in (typing.Union, types.UnionType):
            tests = [self._case(member)[1] for member in args]
            return "union", lambda value: any(test(value) for test in tests)
        if origin is Any or not isinstance(origin, type):
            return "other", lambda value: True
        accepted = (int, float) if origin is float else origin
        name = "seat" if SEAT_MARK in marks else kind_of(origin)
        return name, lambda value: isinstance(value, accepted)

    def _set(self, hint: Any, samples: Sequence[Any]) -> Block:
        block = self.block(hint, [item for sample in samples for item in sample])
        if all(entry.label.startswith("=") for entry in block.entries):
            return blocks.summed(block)
        listed = self._sequence(block, max([_LEAST_ROOM, *map(len, samples)]))
        return blocks.converted(attrs.evolve(listed, about=f"sorted: {listed.about}"), _sorted)

    def _sequence(self, block: Block, room: int) -> Block:
        text = (
            f"has more than {room} entries, so the rest are added to the last: give it a fixed "
            "length, or its full length at the start"
        )
        return blocks.sequence(block, room, lambda: self._warn(text))

    def _hashed(self, what: str) -> Block:
        self._warn(
            f"holds {what}, which tensors can only hash: use numbers, enums, literals, "
            "components, and tuples, frozensets or attrs classes of those"
        )
        return blocks.converted(values.text(()), _spelt)

    def _warn(self, text: str) -> None:
        warnings.warn(f"{self.where} {text}", stacklevel=1)


def field_names(cls: Any) -> Sequence[str] | None:
    """The fields of an attrs class, a dataclass or a named tuple."""
    if attrs.has(cls):
        return [field.name for field in attrs.fields(cls)]
    if dataclasses.is_dataclass(cls):
        return [field.name for field in dataclasses.fields(cls)]
    return getattr(cls, "_fields", None)


def _die_faces(game: Game) -> list[str]:
    rolled = [dice for dice in game.rules.streams().values() if not isinstance(dice, Deck | None)]
    return list({face: 0 for dice in rolled for die in dice for face in die.faces})


def _sorted(items: frozenset[Any]) -> list[Any]:
    are_numbers = all(isinstance(item, int | float) for item in items)
    return sorted(items, key=None if are_numbers else _spelt)


def _spelt(value: object) -> str:
    """Text that is the same in every process, as the ``repr`` of a set is not."""
    try:
        return json.dumps(plain(value))
    except PluginError:
        return repr(value)
