"""Shuffles whose cards are drawn only when they are read.

A shuffle gives a pile of *slots*. Rules and the engine may count, cut and stack it as they like.
To read a slot raises :class:`Undrawn`. Whoever catches that draws the card, and makes the move
again from its start, which is safe since rules are pure. So no rule ever holds a false card.
"""

import copy
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from operator import is_
from typing import Any, NoReturn, TypeAlias

import attrs

from tabletop_rules._speed.interning import Interned
from tabletop_rules.components.chance import Chance, counted
from tabletop_rules.components.dice import Die
from tabletop_rules.components.piles import Hand, Pile, Place, by_order, pile_of
from tabletop_rules.components.script import ROLLS, SHUFFLES
from tabletop_rules.components.tokens import Purse
from tabletop_rules.engine.game import Game
from tabletop_rules.errors import PluginError


@attrs.frozen(cache_hash=True)
class Urn:
    """Things that are drawn without replacement: the cards of a shuffle, or the faces of a die."""

    stream: str
    number: int
    """Which use of that stream it is."""
    die: int
    things: tuple[Any, ...]

    def left(self, drawn: "Drawn") -> Counter[Any]:
        """How many of each thing are still in it."""
        return Counter(self.things) - Counter(drawn.get(self, {}).values())


Drawn: TypeAlias = Mapping[Urn, Mapping[int, Any]]
"""What has come out of each urn so far, by position."""


class Slot:
    """A position among the things of an urn. To compare it or to print it is to read it."""

    __slots__ = ("position", "urn")

    def __init__(self, urn: Urn, position: int) -> None:
        self.urn, self.position = urn, position

    def filled(self, drawn: Drawn) -> Any:
        """Its thing, or itself if that has not been drawn."""
        known = drawn.get(self.urn)
        return known.get(self.position, self) if known else self

    def read(self, *_: object) -> NoReturn:
        """Ask for it to be drawn."""
        raise Undrawn(self)

    __eq__ = __hash__ = __repr__ = read


class Undrawn(BaseException):
    """A slot was read. It is no ``Exception``, so that a rule's own handlers let it pass."""

    def __init__(self, slot: Slot) -> None:
        self.slot = slot

    def __str__(self) -> str:
        return "this card has not been drawn yet"

    __repr__ = __str__


def out_of_reach(game: Game) -> PluginError:
    """The error for a slot that was read where :func:`each_slot` cannot fill it."""
    return PluginError(
        f"{game} cannot have exact chance: it keeps shuffled cards outside the tuples and attrs "
        'classes of its state. Keep them in those, or pass chance="seed"'
    )


def read(thing: Any) -> Any:
    """The thing itself, unless it is a slot."""
    return thing.read() if type(thing) is Slot else thing


class _Cards(tuple[Any, ...]):
    """The cards of a pile that has slots. The accelerator leaves a subclass of tuple to Python."""

    __slots__ = ()

    def __getitem__(self, where: Any) -> Any:
        found = super().__getitem__(where)
        return _cards(found) if isinstance(where, slice) else read(found)

    def __iter__(self) -> Iterator[Any]:
        return map(read, super().__iter__())

    def __add__(self, other: Any) -> Any:
        return _Cards(super().__add__(other))

    def __radd__(self, other: Any) -> Any:
        return _Cards(tuple.__add__(other, self)) if isinstance(other, tuple) else NotImplemented

    def __mul__(self, times: Any) -> Any:
        return tuple(self) * times

    __rmul__ = __mul__


def _cards(entries: Sequence[Any]) -> tuple[Any, ...]:
    return _Cards(entries) if Slot in map(type, entries) else tuple(entries)


def _unread(entries: tuple[Any, ...]) -> list[Any]:
    return list(tuple.__iter__(entries))


def each_slot(value: Any, change: Callable[[Slot], Any]) -> Any:
    """A state, or any part of one, with each slot in it replaced by what ``change`` gives."""
    if type(value) is _Cards:
        return _cards([change(each) if type(each) is Slot else each for each in _unread(value)])
    if isinstance(value, tuple):
        parts = [each_slot(part, change) if _may_hold(part.__class__) else part for part in value]
        return value if all(map(is_, parts, value)) else tuple.__new__(type(value), parts)
    if isinstance(value, Place) and type(value.cards) is tuple:
        return value
    result = value
    for field in value.__attrs_attrs__:
        old: Any = getattr(value, field.name, None)
        if _may_hold(old.__class__) and (new := each_slot(old, change)) is not old:
            result = copy.copy(value) if result is value else result
            object.__setattr__(result, field.name, new)
    return result


@lru_cache(maxsize=512)
def _may_hold(cls: Any) -> bool:
    """Whether a value of this class could have a slot in it."""
    has_parts = issubclass(cls, tuple) or attrs.has(cls)
    return has_parts and not issubclass(cls, Interned | Hand | Purse | Chance | ExactChance)


@attrs.frozen(eq=False)
class ExactChance:
    """Stands in for a :class:`Chance`, which it keeps to check arguments and to count streams."""

    counter: Chance
    drawn: Drawn

    _seed = ""  # the engine orders the seats by it, and the tree then draws their true order

    def shuffle(
        self, cards: Iterable[Any], *, stream: str = SHUFFLES, seen_by: Iterable[int | None] = ()
    ) -> "tuple[Pile[Any], ExactChance]":
        """As :meth:`Chance.shuffle`."""
        pile, after = self.counter.shuffle(self._contents(cards), stream=stream, seen_by=seen_by)
        urn = Urn(stream, self.next_number(stream), 0, tuple(sorted(pile.cards, key=by_order)))
        known = self.drawn.get(urn, {})
        slots = [known[at] if at in known else Slot(urn, at) for at in range(len(pile))]
        return pile_of(_cards(slots), pile._known), ExactChance(after, self.drawn)

    def roll(
        self, dice: Sequence[Die], *, stream: str = ROLLS
    ) -> "tuple[tuple[str, ...], ExactChance]":
        """As :meth:`Chance.roll`."""
        _, after = self.counter.roll(dice, stream=stream)
        urns = [Urn(stream, self.next_number(stream), at, die.faces) for at, die in enumerate(dice)]
        faces = [read(Slot(urn, 0).filled(self.drawn)) for urn in urns]
        return tuple(faces), ExactChance(after, self.drawn)

    def next_number(self, stream: str) -> int:
        """The number of a stream's next use."""
        return counted(self.counter._used, stream)[0]

    def _contents(self, cards: Any) -> Any:
        """The cards to shuffle. If they include all that an urn has left, none needs drawing."""
        entries = cards.cards if isinstance(cards, Place) else cards
        if type(entries) is not _Cards:
            return cards
        slots: dict[Urn, list[Slot]] = {}
        each_slot(entries, lambda slot: slots.setdefault(slot.urn, []).append(slot))
        contents = [each for each in _unread(entries) if type(each) is not Slot]
        for urn, some in slots.items():
            left = urn.left(self.drawn)
            if not left.total() == len(some) == len({slot.position for slot in some}):
                some[0].read()
            contents += left.elements()
        return contents
