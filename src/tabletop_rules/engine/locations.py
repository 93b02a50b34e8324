"""The pile or the hand that a rule names, and who sees its faces."""

from collections.abc import Iterator, Mapping
from operator import attrgetter
from sys import intern
from typing import Any, Final

from tabletop_rules.components.cards import Card
from tabletop_rules.components.grids import Grid, like
from tabletop_rules.components.marks import bit_of, bits
from tabletop_rules.components.piles import Hand, Pile, Place
from tabletop_rules.description.fields import Fields, with_values
from tabletop_rules.engine.whereabouts import Address
from tabletop_rules.errors import PluginError, quote, unknown
from tabletop_rules.rules.base import Where
from tabletop_rules.rules.seats import put
from tabletop_rules.rules.state import State
from tabletop_rules.rules.visibility import Shows, is_owner
from tabletop_rules.shapes.places import as_written, entry_at, located, numbered, with_entry


class Location:
    """A field that holds cards, and the indices that lead from it to a pile or a hand."""

    def __init__(self, fields: Fields, players: int, address: Address) -> None:
        self.address, self.field, self.path = address, fields.card_fields[address[0]], address[1:]
        self._seats, declared = (*range(players), None), self.field.visibility
        self._everyone, self.shows_top = bits(self._seats), declared.shows is Shows.TOP
        self._seat_of = {bit_of(seat): seat for seat in self._seats}
        self.cells = None
        """The path with its cells, if it leads through a grid."""
        if self.field.has_grid:
            self.cells = as_written(self.field.read(fields.first), self.path)
        self.seers: int | None = None if declared.sees else 0
        """The bits of those who see the faces here, or ``None`` if that depends on the state."""
        if declared.shows is None or declared.sees is is_owner:
            self.seers = bits(self.path[:1]) if declared.sees else self._everyone
        self.always = self.seers or 0
        """The bits of those who see them in any state."""
        # No view shows a card in a pile of unknown size. Nor one in a public place that a variant
        # has hidden, since that is the variant's point.
        keeps_none = self.field.was_public or declared.shows in (None, Shows.NOTHING)
        self.marks_kept = 0 if keeps_none else self._everyone & ~self.always
        """The bits of those who need a mark to go on seeing a card here."""
        self.forgets = self._everyone & ~(self.always | self.marks_kept)
        """The bits of those whose views show no card here that they saw arrive."""
        first = self.field.read(fields.first)
        holders = [entry_at(first, self.path[:depth]) for depth in range(len(self.path))]
        self._holders = tuple([type(it) if isinstance(it, Grid) else tuple for it in holders])
        self._steps = tuple(zip(self._holders, self.path, strict=True))
        self.name, self.piece = intern(self.field.name), self.field.piece
        self.plan = (
            *(self, self.piece, self.name, self.path, self._holders, self.seers, self.always),
            *(self.marks_kept, self.forgets, self._everyone * self.shows_top),
        )
        """The same for the accelerator, in the order of ``c/moving.h``."""

    @property
    def seat(self) -> int | None:
        """Whose it is, if its field goes by seat."""
        return self.path[0] if self.path and self.field.by_seat else None

    def seen_by(self, state: State) -> int:
        """The bits of those who see the faces here in this state."""
        if self.seers is not None:
            return self.seers
        sees: Any = self.field.visibility.sees
        found, owner = 0, self.path[0] if self.field.visibility.per_seat else None
        for bit, seat in self._seat_of.items():
            if sees(state, seat) if owner is None else sees(state, seat, owner):
                found |= bit
        return found

    def is_seen(self, state: State, bit: int) -> bool:
        """The same for one seat, without asking the field's test about the others."""
        if self.seers is not None:
            return bool(self.seers & bit)
        owner = next(iter(self.path), None)
        return bool(self.field.visibility.shows_faces(state, self._seat_of[bit], owner))

    def faces(self, state: State, place: Place[Any], bit: int) -> list[Card | None]:
        """Each card that a seat's view shows here, and ``None`` for each other."""
        if self.field.visibility.shows is Shows.NOTHING:
            return [None] * len(place)
        return [*place.cards] if self.is_seen(state, bit) else self.known(place, bit)

    def known(self, place: Place[Any], bit: int) -> list[Card | None]:
        """The same for the cards that it knows here whatever the state."""
        if self.always & bit:
            return [*place.cards]
        marks = (self.with_top_known(place) if self.shows_top else place)._marks()
        return [place.cards[at] if mark & bit else None for at, mark in enumerate(marks)]

    def face_up(self, state: State) -> Card | None:
        """The top card, if this is a ``top_only`` pile that has one."""
        return cards[0] if self.shows_top and (cards := self.read(state).cards) else None

    def with_top_known(self, pile: Place[Any]) -> Place[Any]:
        """A ``top_only`` pile in which everyone will know the top card once it is covered."""
        if not pile.cards or pile._known[:1] == (self._everyone,):
            return pile
        return pile._with_knowledge((self._everyone, *pile._marks()[1:]))

    def read(self, state: State) -> Place[Any]:
        """The pile or the hand."""
        value = getattr(state if self.piece is None else state._pieces[self.piece], self.name)
        for holder, index in self._steps:
            value = value[index] if type(value) is holder and index < len(value) else None
        return value if isinstance(value, Place) else self._read_unusual(state)

    def _read_unusual(self, state: State) -> Place[Any]:
        value = entry_at(whole := self.field.read(state), self.path)
        if self.cells and self.cells != as_written(whole, self.path):
            raise self.field.fault("holds a grid of cards, whose size must be the empty table's")
        if not isinstance(value, Place):
            where = quote(
                (self.field.name, *(self.cells or self.path)) if self.path else self.field.name
            )
            if not isinstance(value, tuple | None):
                raise self.field.fault(f"holds a {type(value).__name__}: make it a Pile or a Hand")
            problem = "needs a further index in" if isinstance(value, tuple) else "has nothing at"
            raise self.field.fault(f"{problem} {where}: name one pile or hand")
        return value


def written(state: State, places: Mapping[Location, Place[Any]], **changes: Any) -> State:
    """The state with other piles and hands at these locations, and with further changes."""
    in_pieces: dict[int, dict[str, Any]] = {}
    for at, place in places.items():
        name, piece = at.name, at.piece
        values = changes if piece is None else in_pieces.setdefault(piece, {})
        if at.path:
            place = with_entry(values.get(name) or at.field.read(state), at.path, place)
        values[name] = place
    for piece, values in in_pieces.items():
        pieces = changes.get("_pieces", state._pieces)
        changes["_pieces"] = put(pieces, piece, pieces[piece].evolve(**values))
    return state.evolve(**changes)


class Locations(dict[Address, Location]):
    """All those of a game, each made when it is first wanted."""

    def __init__(self, fields: Fields, players: int) -> None:
        self.fields, self.players, held = fields, players, fields.card_fields
        self.readers = [attrgetter(f.name) if f.piece is None else f.read for f in held]
        """For each field of cards, what reads it from a state."""
        secret = [(number,) for number, field in enumerate(held) if field.visibility.shows]
        self.only_secret = secret[0] if len(secret) == 1 else None
        """The address that all unseen cards have, if the game has one secret field and no more."""

    def __missing__(self, address: Address) -> Location:
        return self.setdefault(address, Location(self.fields, self.players, address))

    def named(self, where: Where) -> Location:
        """The one that a rule has named."""
        words, fields = list(where) if isinstance(where, tuple) else [where], self.fields
        piece = None
        if words and isinstance(words[0], type):
            if (named := words.pop(0)) not in fields.pieces:
                raise PluginError(f"cannot move cards: {quote(named)} is no piece of this game")
            piece = fields.pieces.index(named)
        name, *indices = words or [None]
        numbers = {f.name: at for at, f in enumerate(fields.card_fields) if f.piece == piece}
        if not isinstance(name, str) or name not in numbers:
            raise PluginError(f"cannot move cards: {unknown('field of cards', name, numbers)}")
        field = fields.card_fields[numbers[name]]
        if field.has_grid:
            indices = numbered(field.read(fields.first), indices)
        # Routes are remembered by equality, so an index counts by its value alone.
        path = [hash(at) for at in indices if at == hash(at) and at >= 0]
        if len(path) < len(indices):
            raise field.fault(f"takes indices from 0; got {quote(where)}")
        if field.visibility.per_seat and not path:
            raise field.fault(f"has an entry for each seat: write ({name!r}, seat)")
        return self[numbers[name], *path]

    def cleared(self, state: State, **changes: Any) -> State:
        """The state with every pile and hand empty, and with further changes."""
        values = [
            (f, emptied(read(state)))
            for f, read in zip(self.fields.card_fields, self.readers, strict=True)
        ]
        return state.evolve(**with_values(state, values), **changes)

    def of_state(self, state: State) -> Iterator[tuple[Location, Place[Any]]]:
        """Each pile and hand of a state."""
        for number, field in enumerate(self.fields.card_fields):
            for path, place in located(field.read(state)):
                yield self[number, *path], place


_EMPTY: Final[dict[type, Place[Any]]] = {Pile: Pile(), Hand: Hand()}


def emptied(value: Any) -> Any:
    """The value of a field with no card in any of its piles and hands."""
    if type(value) in _EMPTY:
        return _EMPTY[type(value)]
    if not isinstance(value, tuple):
        return type(value)()
    return like(value, [_EMPTY[type(it)] if type(it) in _EMPTY else emptied(it) for it in value])
