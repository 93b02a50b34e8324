"""The declared fields of a loaded game, from which views, samples and tensors are derived."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import attrs

from tabletop_rules.components.cards import Card
from tabletop_rules.components.piles import Place
from tabletop_rules.errors import PluginError, quote, unknown
from tabletop_rules.rules import visibility
from tabletop_rules.rules.base import Rules
from tabletop_rules.rules.hints import DEEPEST, class_hints, resolved
from tabletop_rules.rules.seats import PER_SEAT_MARK
from tabletop_rules.rules.state import Piece, State, own_fields
from tabletop_rules.rules.visibility import HIDDEN, Shows, Visibility
from tabletop_rules.variants.changes import Redeclaration
from tabletop_rules.variants.stacking import Stack, label, sole


@attrs.frozen
class Field:
    """One declared field of the state, or of the piece with index ``piece``."""

    owner: str
    piece: int | None
    name: str
    hint: Any
    visibility: Visibility
    holds_cards: bool
    was_public: bool = False
    """Whether the game shows it to everyone, and a variant has declared it again."""

    def read(self, state: State) -> Any:
        """Its value in a state or in a view's table."""
        return getattr(state if self.piece is None else state._pieces[self.piece], self.name)

    def fault(self, text: str) -> PluginError:
        """An error that names this field and its plugin."""
        return PluginError(f"{self.owner}: the field {self.name} {text}")


@attrs.frozen
class Fields:
    """All the declared fields of a game and its variants."""

    _all: tuple[Field, ...]
    pieces: tuple[type[Piece], ...]
    piece_owners: tuple[str, ...]
    telling: tuple[tuple[Field, tuple[type, ...]], ...]
    """The redeclared fields whose seers are told some events too, with those events."""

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
        return cls(tuple(fields), tuple(pieces), tuple(pieces.values()), tuple(telling))

    def __iter__(self) -> Iterator[Field]:
        return iter(self._all)

    @property
    def card_fields(self) -> list[Field]:
        """The fields that hold piles or hands."""
        return [field for field in self._all if field.holds_cards]

    def cards(self, state: State) -> list[Card]:
        """Every card that lies somewhere in a state or in a view's table."""
        fields = self.card_fields
        return [card for f in fields for place in places(f.read(state)) for card in place.cards]


def places(value: Any) -> Iterator[Place[Any]]:
    """The piles and hands in the value of a field that holds cards."""
    if isinstance(value, Place):
        yield value
    elif value is not HIDDEN:
        for entry in value:
            yield from places(entry)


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
    try:
        hints = class_hints(cls)
    except NameError as error:
        raise PluginError(
            f"{owner}: the types of {cls.__name__} must be importable from its module: {error}"
        ) from None
    for each in attrs.fields(cls):
        if visibility.KEY in each.metadata and each not in own_fields(cls):
            raise PluginError(f"{owner}: the field {each.name} is the engine's: use another name")
    for each in own_fields(cls):
        declared, hint = each.metadata.get(visibility.KEY), hints.get(each.name)
        field = Field(owner, piece, each.name, hint, declared or Visibility(""), _is_places(hint))
        if declared is None:
            raise field.fault(
                f"of {cls.__name__} does not say who sees it: declare it with public(), "
                "owner_only(), count_only() or another visibility"
            )
        if hint is None:
            raise field.fault("needs a type annotation")
        if not field.holds_cards and _mentions_places(hint):
            raise field.fault(
                "nests a Pile or a Hand inside another type: make it a Pile, a Hand or a tuple of "
                "them (an empty pile for none), and keep other values in fields of their own"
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
    if declared.per_seat and resolved(field.hint).origin is not tuple:
        raise field.fault(f"is {declared.name}, so it must be a tuple with an entry for each seat")
    if not field.holds_cards:
        if declared.sees is None and declared.shows is not Shows.NOTHING:
            raise field.fault(f"holds no pile or hand, so {declared.name}() cannot describe it")
        if declared.resample is None:
            raise field.fault("is a secret but holds no cards: pass resample=, to draw it afresh")
    elif declared.resample is not None:
        raise field.fault("holds cards, which samples deal by themselves: leave out resample=")
    elif declared.shows is Shows.NOTHING:
        first = next(f for f in fields if f.holds_cards and f.visibility.shows is Shows.NOTHING)
        if field is not first or resolved(field.hint).origin is tuple:
            raise field.fault(
                "cannot be nobody(): only one pile may hide its size, use count_only()"
            )


def is_by_seat(field: Field) -> bool:
    """Whether the field has an entry for each seat, going by who sees it or by its annotation."""
    return field.visibility.per_seat or PER_SEAT_MARK in resolved(field.hint).marks


def _is_places(given: Any, depth: int = 0) -> bool:
    hint = resolved(given)
    if hint.origin is tuple and depth < DEEPEST:
        entries = hint.entries()
        return bool(entries) and all(_is_places(entry, depth + 1) for entry in entries)
    return isinstance(hint.origin, type) and issubclass(hint.origin, Place)


def _mentions_places(given: Any, inside: tuple[object, ...] = ()) -> bool:
    hint = resolved(given)
    cls, inner = hint.origin, hint.entries()
    if isinstance(cls, type) and issubclass(cls, Place):
        return True
    if isinstance(cls, type) and attrs.has(cls) and cls not in inside:
        with suppress(NameError):  # what cannot be found is no pile
            hints = class_hints(cls)
            inner += [resolved(hints.get(field.name)) for field in attrs.fields(cls)]
    return len(inside) < DEEPEST and any(_mentions_places(e, (*inside, cls)) for e in inner)
