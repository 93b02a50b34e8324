"""The pile or the hand that a rule names, and who sees its faces."""

from collections.abc import Iterator
from typing import Any

from tabletop_rules.components.cards import Card
from tabletop_rules.components.marks import bits
from tabletop_rules.components.piles import Place
from tabletop_rules.description.fields import Fields
from tabletop_rules.engine.whereabouts import Address
from tabletop_rules.errors import PluginError, quote, unknown
from tabletop_rules.rules.base import Where
from tabletop_rules.rules.state import State
from tabletop_rules.rules.visibility import Shows, is_owner
from tabletop_rules.shapes.places import as_written, entry_at, located, numbered, with_entry


class Location:
    """A field that holds cards, and the indices that lead from it to a pile or a hand."""

    __slots__ = (
        "address",
        "cells",
        "everyone",
        "field",
        "marks_kept",
        "path",
        "seers",
        "shows_top",
    )

    def __init__(self, fields: Fields, players: int, address: Address) -> None:
        self.address, self.field, self.path = address, fields.card_fields[address[0]], address[1:]
        self.everyone, declared = (*range(players), None), self.field.visibility
        self.cells = None
        """The path with its cells, if it leads through a grid."""
        if self.field.has_grid:
            self.cells = as_written(self.field.read(fields.first), self.path)
        self.shows_top = declared.shows is Shows.TOP
        self.seers: int | None = None if declared.sees else 0
        """The bits of those who see the faces here, or ``None`` if that depends on the state."""
        if declared.shows is None or declared.sees is is_owner:
            self.seers = bits(self.path[:1] if declared.sees else self.everyone)
        # No view shows a card in a pile of unknown size. Nor one in a public place that a variant
        # has hidden, since that is the variant's point.
        forgets = self.field.was_public or declared.shows in (None, Shows.NOTHING)
        self.marks_kept = 0 if forgets else ~(self.seers or 0)
        """The bits of those who need a mark to go on seeing a card here."""

    @property
    def seat(self) -> int | None:
        """Whose it is, if its field goes by seat."""
        return self.path[0] if self.path and self.field.by_seat else None

    def seen_by(self, state: State) -> int:
        """The bits of those who see the faces here in this state."""
        if self.seers is not None:
            return self.seers
        sees, owner = self.field.visibility.shows_faces, next(iter(self.path), None)
        return bits([seat for seat in self.everyone if sees(state, seat, owner)])

    def faces(self, state: State, place: Place[Any], bit: int) -> list[Card | None]:
        """Each card that a seat sees here, and ``None`` for each other."""
        if self.seen_by(state) & bit:
            return [*place.cards]
        if self.field.visibility.shows is Shows.NOTHING:
            return [None] * len(place)
        faces = [place.cards[at] if mark & bit else None for at, mark in enumerate(place._marks())]
        return [place.cards[0], *faces[1:]] if self.shows_top and faces else faces

    def read(self, state: State) -> Place[Any]:
        """The pile or the hand."""
        value = entry_at(whole := self.field.read(state), self.path)
        if self.cells and self.cells != as_written(whole, self.path):
            raise self.field.fault("holds a grid of cards, whose size must be the empty table's")
        if not isinstance(value, Place):
            where = quote(
                (self.field.name, *(self.cells or self.path)) if self.path else self.field.name
            )
            problem = "needs a further index in" if isinstance(value, tuple) else "has nothing at"
            raise self.field.fault(f"{problem} {where}: name one pile or hand")
        return value

    def write(self, state: State, place: Place[Any]) -> State:
        """The state with another pile or hand here."""
        field = self.field
        change = {field.name: with_entry(field.read(state), self.path, place)}
        if field.piece is None:
            return state.evolve(**change)
        return state.with_piece(state._pieces[field.piece].evolve(**change))


class Locations(dict[Address, Location]):
    """All those of a game, each made when it is first wanted."""

    def __init__(self, fields: Fields, players: int) -> None:
        self.fields, self.players = fields, players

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

    def of_state(self, state: State) -> Iterator[tuple[Location, Place[Any]]]:
        """Each pile and hand of a state."""
        for number, field in enumerate(self.fields.card_fields):
            for path, place in located(field.read(state)):
                yield self[number, *path], place
