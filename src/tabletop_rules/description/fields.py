"""The declared fields of a loaded game, from which views, samples and tensors are derived."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import attrs

from tabletop_rules.components.cards import Card, Deck
from tabletop_rules.components.grids import Cell, grids_in
from tabletop_rules.components.piles import Place
from tabletop_rules.components.tokens import Purse
from tabletop_rules.errors import PluginError, quote, unknown
from tabletop_rules.rules import visibility
from tabletop_rules.rules.base import Rules
from tabletop_rules.rules.state import Piece, State, own_fields
from tabletop_rules.rules.visibility import Shows, Visibility
from tabletop_rules.shapes.places import cards_in, places
from tabletop_rules.shapes.tree import UNANNOTATED, Kind, Shape, class_shape
from tabletop_rules.variants.changes import Redeclaration
from tabletop_rules.variants.stacking import Stack, label, sole


@attrs.frozen(slots=False)  # with slots, a cached_property makes every attribute slow to read
class Field:
    """One declared field of the state, or of the piece with index ``piece``."""

    owner: str
    piece: int | None
    name: str
    shape: Shape
    visibility: Visibility
    holds_cards: bool
    was_public: bool = False
    """Whether the game shows it to everyone, and a variant has declared it again."""

    @cached_property
    def by_seat(self) -> bool:
        """Whether it has an entry for each seat, going by who sees it or by its annotation."""
        return self.visibility.per_seat or any(each.by_seat for each in self.shape.options)

    @cached_property
    def has_grid(self) -> bool:
        """Whether it is a grid, or holds one."""
        return any(each.kind is Kind.GRID for each in self.shape.walk())

    @cached_property
    def has_seats(self) -> bool:
        """Whether it may hold a seat, itself or in a record."""
        plain = (bool, int, str, Purse, type(None))
        leaves = [each for each in self.shape.walk() if not each.parts]
        return not self.holds_cards and any(
            s.kind is Kind.SEAT or s.cls not in plain for s in leaves
        )

    def read(self, state: State) -> Any:
        """Its value in a state or in a view's table."""
        return getattr(state if self.piece is None else state._pieces[self.piece], self.name)

    def fault(self, text: str) -> PluginError:
        """An error that names this field and its plugin."""
        return PluginError(f"{self.owner}: the field {self.name} {text}")


@attrs.frozen(slots=False)
class Fields:
    """All the declared fields of a game and its variants."""

    _all: tuple[Field, ...]
    pieces: tuple[type[Piece], ...]
    piece_owners: tuple[str, ...]
    telling: tuple[tuple[Field, tuple[type, ...]], ...]
    """The redeclared fields whose seers are told some events too, with those events."""
    _rules: Rules[Any]

    @classmethod
    def of(cls, stack: Stack, rules: Rules[Any]) -> "Fields":
        """Read the declarations, and refuse those that could not keep a secret or be sampled."""
        owner = f"game {stack.base.name!r}"
        fields = _redeclared(stack, list(_fields(owner, None, type(rules.empty_table()), State)))
        pieces: dict[type[Piece], str] = {}
        for variant in stack.variants:
            if variant.piece is not None:
                fields += _fields(label(variant), len(pieces), variant.piece, Piece)
                if (rival := pieces.setdefault(variant.piece, variant.name)) != variant.name:
                    raise PluginError(
                        f"variants {rival!r} and {variant.name!r} both have the piece "
                        f"{variant.piece.__name__}: give each a class of its own"
                    )
        for field in fields:
            _check_secret(field, fields)
        named = {field.name: field for field in fields if field.piece is None}
        telling = [(named[c.field], c.events) for _, c in stack.changes(Redeclaration) if c.events]
        return cls(tuple(fields), tuple(pieces), tuple(pieces.values()), tuple(telling), rules)

    def __iter__(self) -> Iterator[Field]:
        return iter(self._all)

    @cached_property
    def card_fields(self) -> list[Field]:
        """The fields that hold piles or hands."""
        return [field for field in self._all if field.holds_cards]

    @cached_property
    def first(self) -> State:
        """The empty table with its pieces, which gives the size of each grid."""
        pieces = tuple([piece.initial(self._rules) for piece in self.pieces])
        table: State = self._rules.empty_table()
        return table.evolve(_pieces=pieces)

    @cached_property
    def cells(self) -> list[Cell]:
        """The cells of all the grids, in order."""
        grids = grids_in(tuple([field.read(self.first) for field in self._all]))
        return sorted({cell for grid in grids for cell in grid.cells})

    def places(self, state: State) -> list[Place[Any]]:
        """Every pile and hand of a state or of a view's table."""
        return places(*[field.read(state) for field in self.card_fields])

    def cards(self, state: State) -> list[Card]:
        """Every card that lies somewhere in a state or in a view's table."""
        return cards_in(*self.places(state))


def admitted(fields: Fields, deck: Deck[Any]) -> list[frozenset[Card]]:
    """The kinds of card that each field of cards may hold, going by ``Pile[Word]`` and the like.

    A card that no annotation names, as a variant may bring, can lie anywhere.
    """
    named = []
    for field in fields.card_fields:
        held = [each for s in field.shape.walk() if s.is_place for each in s.entry.options]
        classes = tuple([each.cls if each.kind is Kind.CARD else Card for each in held])
        named.append(frozenset([card for card in deck.kinds if isinstance(card, classes)]))
    strays = frozenset(deck.kinds).difference(*named)
    return [kinds | strays for kinds in named]


def with_values(state: State, values: list[tuple[Field, Any]]) -> dict[str, Any]:
    """The arguments for ``state.evolve`` that give these fields these values."""
    changes: dict[str, Any] = {}
    for field, value in values:
        if field.piece is None:
            changes[field.name] = value
        else:
            pieces = list(changes.get("_pieces", state._pieces))
            pieces[field.piece] = pieces[field.piece]._unchecked(**{field.name: value})
            changes["_pieces"] = tuple(pieces)
    return changes


def _fields(owner: str, piece: int | None, cls: Any, base: Any) -> Iterator[Field]:
    if base not in getattr(cls, "__mro__", ()) or "__attrs_attrs__" not in vars(cls):
        raise PluginError(
            f"{owner}: {quote(cls)} must be a subclass of {base.__name__} with @attrs.frozen"
        )
    shapes = class_shape(cls).fields
    if unread := [shape.unread for shape in shapes.values() if shape.unread]:
        class_shape.cache_clear()  # a notebook may yet define the name, and load again
        raise PluginError(
            f"{owner}: the types of {cls.__name__} must be importable from its module: {unread[0]}"
        )
    for each in attrs.fields(cls):
        if visibility.KEY in each.metadata and each.name not in own_fields(cls):
            raise PluginError(f"{owner}: the field {each.name} is the engine's: use another name")
    for each in own_fields(cls).values():
        declared, shape = each.metadata.get(visibility.KEY), shapes[each.name]
        field = Field(owner, piece, each.name, shape, declared or Visibility(""), shape.is_places)
        if declared is None:
            raise field.fault(
                f"of {cls.__name__} does not say who sees it: declare it with public(), "
                "owner_only(), count_only() or another visibility"
            )
        if shape is UNANNOTATED:
            raise field.fault("needs a type annotation")
        if not field.holds_cards and any(inner.is_place for inner in shape.walk()):
            raise field.fault(
                "nests a Pile or a Hand inside another type: make it a Pile, a Hand, or a tuple or "
                "a Grid of them (an empty pile for none), and keep other values in fields of their "
                "own"
            )
        yield field


def _redeclared(stack: Stack, fields: list[Field]) -> list[Field]:
    changes = list(stack.changes(Redeclaration))
    names = [field.name for field in fields]
    for variant, change in changes:
        if change.field not in names:
            raise PluginError(
                f"{label(variant)} redeclares an {unknown('field', change.field, names)}"
            )
        rivals = [
            (each, other.visibility) for each, other in changes if other.field == change.field
        ]
        chosen = sole(rivals, f"who sees {change.field}", "or fix one")
        at = names.index(change.field)
        was_public = fields[at].was_public or fields[at].visibility.shows is None
        fields[at] = attrs.evolve(
            fields[at], owner=label(variant), visibility=chosen, was_public=was_public
        )
    return fields


def _check_secret(field: Field, fields: list[Field]) -> None:
    declared = field.visibility
    if declared.shows is None:
        return
    if declared.per_seat and field.shape.cls is not tuple:
        raise field.fault(f"is {declared.name}, so it must be a tuple with an entry for each seat")
    if not field.holds_cards:
        if declared.sees is None and declared.shows is not Shows.NOTHING:
            raise field.fault(f"holds no pile or hand, so {declared.name}() cannot describe it")
        if declared.resample is None:
            raise field.fault("is a secret but holds no cards: pass resample=, to draw it afresh")
    elif declared.shows is Shows.TOP and any(s.kind is Kind.HAND for s in field.shape.walk()):
        raise field.fault("is top_only, but a hand has no top: make it a Pile")
    elif declared.resample is not None:
        raise field.fault("holds cards, which samples deal by themselves: leave out resample=")
    elif declared.shows is Shows.NOTHING:
        first = next(f for f in fields if f.holds_cards and f.visibility.shows is Shows.NOTHING)
        if field is not first or not field.shape.is_place:
            raise field.fault(
                "cannot be nobody(): only one pile may hide its size, use count_only()"
            )
