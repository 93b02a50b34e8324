"""From a type hint to the block that encodes values of that type."""

import dataclasses
import enum
import json
import numbers
import typing
import warnings
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from typing import Any

import attrs

from tabletop_rules.adapters.tensors import blocks, values
from tabletop_rules.adapters.tensors.blocks import Block
from tabletop_rules.components.cards import Card
from tabletop_rules.components.piles import Hand, Pile
from tabletop_rules.components.tokens import Purse
from tabletop_rules.engine.game import Game
from tabletop_rules.errors import PluginError
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.hints import DEEPEST, Hint, class_hints, resolved
from tabletop_rules.rules.introspection import die_faces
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

    def block(self, given: Any, samples: Sequence[Any] = ()) -> Block:
        """The block for any hint."""
        hint = resolved(given)
        origin, args = hint.origin, hint.args
        if SEAT_MARK in hint.marks:
            return values.seat(self.game.players)
        if _holds_itself(hint):
            return self._hashed("a type that holds itself")
        if origin is tuple:
            return self.entries(hint, samples)
        if origin is frozenset:
            return self._set(hint.entries()[0] if args else Any, samples)
        if hint.is_union:
            return self._union(hint.entries(), samples)
        if origin is typing.Literal:
            return values.choice(args, [str(getattr(a, "name", a)) for a in args], "values")
        if origin is type(None):
            return values.NOTHING
        block = self._class(hint, samples) if isinstance(origin, type) else None
        return block or self._hashed(f"the type {getattr(origin, '__name__', origin)}")

    def entries(
        self, hint: Any, samples: Sequence[Any], *, by_seat: bool = False, secret: bool = False
    ) -> Block:
        """The block for a tuple. It may go by seat without the mark, and hide single entries."""

        def entry(hint: Any, samples: Sequence[Any]) -> Block:
            return blocks.secret(self.block(hint, samples)) if secret else self.block(hint, samples)

        whole, players = resolved(hint), self.game.players
        hints, is_open = whole.entries(), ... in whole.args
        by_seat = by_seat and all(len(sample) in (0, players) for sample in samples)
        if not is_open and not (by_seat and hints and hints == hints[:1] * players):
            found = [[sample[at] for sample in samples] for at in range(len(hints))]
            return blocks.row(list(map(entry, hints, found)))
        items = [item for sample in samples for item in sample]
        block = entry(hints[0], items)
        if by_seat or PER_SEAT_MARK in whole.marks:
            return blocks.per_seat(block, players)
        longest = max(map(len, samples), default=0)
        # Rows of piles are laid out once, and spare room for them would be thousands of entries.
        laid_out = bool(items) and isinstance(items[0], Pile | Hand)
        return self._sequence(block, longest if laid_out else max(longest, _LEAST_ROOM))

    def fields(
        self,
        cls: type,
        names: Sequence[str],
        samples: Sequence[Any] = (),
        bound: Mapping[Any, Hint] | None = None,
    ) -> Block:
        """The block for these fields of a class."""
        try:
            hints = class_hints(cls)
        except NameError as error:
            return self._hashed(f"a {cls.__name__}, of whose hints the {error}")
        within = attrs.evolve(self, inside=(*self._inside, cls))
        return blocks.record(
            {
                name: within.block(
                    resolved(hints.get(name, Any), bound), [getattr(each, name) for each in samples]
                )
                for name in names
            }
        )

    def _class(self, hint: Hint, samples: Sequence[Any]) -> Block | None:
        game, cls = self.game, hint.origin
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
            return values.text([*die_faces(game.rules)])
        if issubclass(cls, Hand | Pile):
            sides = values.sides(game.deck, self.shows_backs)
            return values.hand(sides) if issubclass(cls, Hand) else values.pile(sides)
        if issubclass(cls, Card):
            return values.choice(game.deck.kinds, list(map(str, game.deck.kinds)), "cards")
        if issubclass(cls, Action):
            return values.choice(game.actions, list(map(str, game.actions)), "actions")
        if issubclass(cls, Purse):
            return values.purse(tuple({kind: 0 for purse in samples for kind in purse.kinds}))
        return self._record(hint, samples)

    def _record(self, hint: Hint, samples: Sequence[Any]) -> Block | None:
        cls = hint.origin
        names = field_names(cls)
        if names is None or cls in self._inside:
            return None
        block = self.fields(cls, names, samples, hint.bound())

        def checked(value: object) -> object:
            if type(value) is not cls and isinstance(value, cls):
                self._warn(
                    f"holds a {type(value).__name__}, of which only the fields of a "
                    f"{cls.__name__} are encoded: list its classes in a union"
                )
            return value

        return blocks.converted(block, checked)

    def _union(self, members: Sequence[Hint], samples: Sequence[Any]) -> Block:
        cases: list[tuple[str, Callable[[Any], bool], Block]] = []
        for member in sorted([m for m in members if m.origin is not type(None)], key=self._breadth):
            name, test = self._case(member)
            cases.append((name, test, self.block(member, list(filter(test, samples)))))
            samples = [sample for sample in samples if not test(sample)]
        return blocks.either(cases, or_none=len(cases) < len(members))

    def _breadth(self, hint: Hint) -> int:
        """Puts a bool before an int, and a subclass before its base."""
        origin = hint.origin
        if origin is typing.Literal:
            return -100
        return 1 if origin is float else -len(getattr(origin, "__mro__", ()))

    def _case(self, hint: Hint) -> tuple[str, Callable[[Any], bool]]:
        origin, args, marks = hint.origin, hint.args, hint.marks
        if origin is typing.Literal:
            return "literal", lambda value: value in args
        if hint.is_union:
            tests = [self._case(member)[1] for member in hint.entries()]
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


def _holds_itself(hint: Hint, depth: int = 0) -> bool:
    """Only a ``type`` statement that names itself has arguments that go on this far."""
    return depth > 2 * DEEPEST or any(_holds_itself(each, depth + 1) for each in hint.entries())


def field_names(cls: Any) -> Sequence[str] | None:
    """The fields of an attrs class, a dataclass or a named tuple."""
    if attrs.has(cls):
        return [field.name for field in attrs.fields(cls)]
    if dataclasses.is_dataclass(cls):
        return [field.name for field in dataclasses.fields(cls)]
    return getattr(cls, "_fields", None)


def _sorted(items: frozenset[Any]) -> list[Any]:
    are_numbers = all(isinstance(item, int | float) for item in items)
    return sorted(items, key=None if are_numbers else _spelt)


def _spelt(value: object) -> str:
    """Text that is the same in every process, as the ``repr`` of a set is not."""
    try:
        return json.dumps(plain(value))
    except PluginError:
        return repr(value)
