"""One pile or hand of a game, as ``Rules.move_cards`` names it."""

from functools import cached_property
from typing import Any, Self

import attrs

from tabletop_rules.components.knowledge import bits
from tabletop_rules.components.piles import Place
from tabletop_rules.description.fields import Field, Fields
from tabletop_rules.errors import PluginError, quote, unknown
from tabletop_rules.rules.base import Where
from tabletop_rules.rules.state import State
from tabletop_rules.rules.visibility import Shows, is_owner
from tabletop_rules.shapes.places import entry_at, with_entry


@attrs.frozen
class Location:
    """A field that holds cards, and the indices that lead from it to a pile or a hand."""

    field: Field
    path: tuple[int, ...]
    everyone: tuple[int | None, ...]

    @classmethod
    def of(cls, where: Where, fields: Fields, players: int) -> Self:
        """The location that a rule named."""
        words = list(where) if isinstance(where, tuple) else [where]
        piece = None
        if words and isinstance(words[0], type):
            if (named := words.pop(0)) not in fields.pieces:
                raise PluginError(f"cannot move cards: {quote(named)} is no piece of this game")
            piece = fields.pieces.index(named)
        name, *indices = words or [None]
        of_cards = {f.name: f for f in fields if f.holds_cards and f.piece == piece}
        if not isinstance(name, str) or name not in of_cards:
            raise PluginError(f"cannot move cards: {unknown('field of cards', name, of_cards)}")
        # Routes are remembered by equality, so an index counts by its value alone.
        path = [hash(at) for at in indices if at == hash(at) and at >= 0]
        if len(path) < len(indices):
            raise of_cards[name].fault(f"takes indices from 0; got {quote(where)}")
        if of_cards[name].visibility.per_seat and not path:
            raise of_cards[name].fault(f"has an entry for each seat: write ({name!r}, seat)")
        return cls(of_cards[name], tuple(path), (*range(players), None))

    @cached_property
    def seers(self) -> int | None:
        """The bits of those who see the faces here, or ``None`` if that depends on the state."""
        declared = self.field.visibility
        if declared.shows is None:
            return bits(self.everyone)
        if declared.sees is is_owner:
            return bits(self.path[:1])
        return None if declared.sees else 0

    @cached_property
    def marks_kept(self) -> int:
        """No seat remembers a card that is public, or that lies in a pile of unknown size.

        Nor one in a public place that a variant has hidden, since that is the variant's point.
        """
        forgets = self.field.was_public or self.field.visibility.shows in (None, Shows.NOTHING)
        return 0 if forgets else -1

    def seen_by(self, state: State) -> int:
        """The bits of those who see the faces here in this state."""
        if self.seers is not None:
            return self.seers
        sees, owner = self.field.visibility.shows_faces, next(iter(self.path), None)
        return bits([seat for seat in self.everyone if sees(state, seat, owner)])

    def read(self, state: State) -> Place[Any]:
        """The pile or the hand."""
        value = entry_at(self.field.read(state), self.path)
        if not isinstance(value, Place):
            where = quote((self.field.name, *self.path) if self.path else self.field.name)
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
