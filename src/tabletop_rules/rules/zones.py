"""A view as things that lie on a table, for a picture of it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, Final

import attrs

from tabletop_rules.components.cards import Card, Unseen
from tabletop_rules.components.piles import Pile
from tabletop_rules.errors import SetupError, quote, unknown
from tabletop_rules.rules import visibility
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.rendering import Styled
from tabletop_rules.rules.state import own_fields
from tabletop_rules.rules.views import View
from tabletop_rules.shapes.tree import Shape, class_shape
from tabletop_rules.shapes.values import seats_marked
from tabletop_rules.text import SeatNumber, Text

EDGES: Final = ("top", "right", "bottom", "left")
LONGEST_FAN: Final = 13


@attrs.frozen
class Zone:
    """One labelled place on the table. :meth:`Rules.layout` gives them."""

    name: str
    """The field that it shows, or any other name. Its label is made from this."""
    value: object
    """What lies there. A pile is stacked, a hand fanned and a purse drawn as tokens. A tuple of
    cards is fanned in its order. Any other is a row of such things, of :class:`Face` objects or of
    the faces of the game's dice. ``True`` is a badge, ``None`` and ``False`` are left out, and all
    else is text."""
    seat: int | None = attrs.field(default=None, kw_only=True)
    """The seat that it lies in front of. ``None`` is the centre."""
    label: str | None = attrs.field(default=None, kw_only=True)
    """Text in place of the usual label."""
    move: Action | None = attrs.field(default=None, kw_only=True)
    """A move that a click on it makes, while that is legal."""


@attrs.frozen
class Face:
    """A card as a game draws it. Its edges are ``top``, ``right``, ``bottom`` and ``left``."""

    card: Card
    """The card, which may be :class:`Unseen`. A click on it picks it for a move, as usual."""
    lines: Sequence[str] = ()
    """Text in place of its label."""
    style: str | None = attrs.field(default=None, kw_only=True)
    """A style of :class:`Styled`, in place of the one that ``paint`` gives."""
    caption: str = attrs.field(default="", kw_only=True)
    """Text below it."""
    moves: Sequence[Action] = attrs.field(default=(), kw_only=True)
    """Further moves that a click on it offers, while they are legal."""
    edges: Mapping[str, Action] = attrs.field(factory=dict, kw_only=True)
    """The move that a click on each edge makes, while that is legal."""
    spikes: Sequence[str] = attrs.field(default=(), kw_only=True)
    """The edges that are drawn with spikes."""
    held: str | None = attrs.field(default=None, kw_only=True)
    """An edge that it is held by, and turns over on."""
    was: "Face | None" = attrs.field(default=None, kw_only=True)
    """A card that lay here until now. It turns over, stays for a moment, and then gives way."""

    def __attrs_post_init__(self) -> None:
        if not isinstance(self.card, Card):
            raise SetupError(f"a Face takes a card first, not {quote(self.card)}")
        if isinstance(self.lines, str) or isinstance(self.spikes, str):
            raise SetupError("the lines and the spikes of a Face are lists: add brackets")
        for edge in (*self.edges, *self.spikes, self.held or "top"):
            if edge not in EDGES:
                raise SetupError(unknown("edge", edge, EDGES))
        if self.style is not None:
            Styled("", self.style)


def field_zones(view: View[Any]) -> Iterator[Zone]:
    """A zone for each field of the table and of the pieces, or one for each seat of it."""
    players = len(view.scores)
    bare = {action.verb: action for action in view.legal_actions if not action.args}
    for holder in (view.table, *view.table._pieces):
        for name, shape, by_seat, is_held in _declared(holder.__class__):
            value = seats_marked(getattr(holder, name), shape)
            if type(value) is SeatNumber and 0 <= value < players:
                yield Zone(name, True, seat=int(value))
                continue
            if by_seat and isinstance(value, tuple) and len(value) == players:
                for seat, entry in enumerate(value):
                    shown = entry.cards if _is_spread(entry, is_held) else _named(entry)
                    yield Zone(name, shown, seat=seat)
            else:  # the move `draw` goes with a `draw_pile`
                move = bare.get(name.partition("_")[0]) if isinstance(value, Pile) else None
                yield Zone(name, _named(value), move=move)


def _named(value: object) -> object:
    """A value with text in place of its seats, so that they get their names."""
    if isinstance(value, SeatNumber):
        return Text("{seat}", seat=value)
    if not isinstance(value, tuple | frozenset):
        return value
    seats = [each for each in value if each is not None]
    if seats and all(isinstance(each, SeatNumber) for each in seats):
        return Text("{names:,}", names=sorted(seats) if isinstance(value, frozenset) else seats)
    return tuple(map(_named, value)) if type(value) is tuple else value


def _is_spread(value: object, is_held: bool) -> bool:
    """Whether a seat's pile is a hand that is kept in order, or a few cards laid out face up."""
    return isinstance(value, Pile) and (
        is_held or (len(value) <= LONGEST_FAN and not any(type(card) is Unseen for card in value))
    )


@lru_cache(maxsize=256)
def _declared(cls: Any) -> list[tuple[str, Shape, bool, bool]]:
    """Each field's name and shape, whether it goes by seat, and whether it is a seat's secret."""
    return [
        (
            each.name,
            class_shape(cls).fields[each.name],
            visibility.is_by_seat(cls, each.name),
            each.metadata[visibility.KEY].sees is not None,
        )
        for each in own_fields(cls)
    ]
