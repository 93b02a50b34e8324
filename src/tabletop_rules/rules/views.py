"""What one seat may know of a state."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Generic, cast
from weakref import WeakValueDictionary

import attrs

from tabletop_rules.components.cards import Card
from tabletop_rules.errors import SetupError
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.agenda import Decision
from tabletop_rules.rules.drawing import Line
from tabletop_rules.rules.groups import Group, Together
from tabletop_rules.rules.open_moves import listed, open_moves
from tabletop_rules.rules.state import Piece, State, awaited, movers, own_fields
from tabletop_rules.shapes.places import cards_in
from tabletop_rules.shapes.values import plain, plain_fields

if TYPE_CHECKING:
    from typing_extensions import TypeVar

    S = TypeVar("S", bound=State, default=Any, covariant=True)
else:
    from typing import TypeVar

    S = TypeVar("S", bound=State, covariant=True)

loaded_games: WeakValueDictionary[int, Any] = WeakValueDictionary()
"""By the ``id`` of the mark on its views, so that a view or its piece can have itself drawn."""


@attrs.frozen(weakref_slot=False)
class View(Generic[S]):
    """What a seat may know. It is safe to hand to that seat's player or bot."""

    seat: int | None
    """Whose view it is. ``None`` is a spectator."""
    to_move: int | None
    """The first of :attr:`movers`, or ``None`` once the game is over."""
    legal_actions: Sequence[Action]
    """This seat's moves now, as :meth:`Game.legal_actions` gives them."""
    scores: tuple[int, ...]
    """The scores as they stand, by seat."""
    winners: tuple[int, ...]
    """The winning seats: empty until the game is over."""
    table: S
    """The game's own state class, with :class:`Unseen` cards and :data:`HIDDEN` values in place
    of the secrets. It cannot be played on: :meth:`Game.sample` gives a state that can."""
    _game: str = attrs.field(repr=False)
    _piece_owners: tuple[str, ...] = attrs.field(repr=False)

    @property
    def decision(self) -> Decision[Any, Any] | None:
        """The decision that play is waiting for, or ``None`` on an ordinary turn.

        Where several seats are asked, it is this seat's if that is waiting, and else the first.
        """
        head = awaited(self.table)
        if isinstance(head, Group):
            waiting = head._waiting
            return waiting[
                self.seat if self.seat is not None and self.seat in waiting else head.seat
            ]
        return head

    @property
    def listed_moves(self) -> Sequence[Action]:
        """The legal actions that are no part of an open move."""
        return listed(self.legal_actions)

    @property
    def open_moves(self) -> Sequence[Action]:
        """The offered actions that have a :class:`Between`, a :class:`SomeOf` or an
        :class:`AnyText` among their ``args``."""
        return open_moves(self.legal_actions)

    @property
    def movers(self) -> tuple[int, ...]:
        """The seats that play is waiting for."""
        return movers(self.table)

    @property
    def answer(self) -> Action | None:
        """What this seat has answered in a :class:`Together` that is still waiting for others."""
        head = awaited(self.table)
        answer = head._answer_of(self.seat) if isinstance(head, Together) else None
        return answer if isinstance(answer, Action) else None

    @property
    def cards(self) -> tuple[Card, ...]:
        """Every card that lies on the table or in a piece, :class:`Unseen` ones included."""
        holders: tuple[State | Piece, ...] = (self.table, *self.table._pieces)
        values = [getattr(each, name) for each in holders for name in own_fields(type(each))]
        return tuple(cards_in(*values))

    def _repr_html_(self) -> str | None:
        game = loaded_games.get(id(self._game))
        return None if game is None else cast(str, game._picture(self))

    def _lines_of(self, piece: Piece) -> Iterable[Line]:
        game = loaded_games.get(id(self._game))
        if game is None:
            raise SetupError("this view has left its game: show it with game.render(view)")
        return cast("Iterable[Line]", game.rules._tabletop_lines().piece(self, piece))

    def to_json(self) -> dict[str, Any]:
        """The view as a dict for ``json.dumps``."""
        table, decision = self.table, self.decision
        pieces = zip(self._piece_owners, table._pieces, strict=True)
        return {
            "seat": self.seat,
            "to_move": self.to_move,
            "turn": table.turn,
            "decision": decision.to_json() if decision else None,
            "legal_actions": plain(self.listed_moves),
            "open_moves": [each.to_json() for each in self.open_moves],
            "scores": plain(self.scores),
            "winners": plain(self.winners),
            "table": {name: plain(getattr(table, name)) for name in own_fields(type(table))},
            "variants": {owner: plain_fields(piece) for owner, piece in pieces},
            "movers": plain(self.movers),
            "answer": plain(self.answer),
        }


@attrs.frozen
class Spot:
    """The position of one unseen card in a view, as :meth:`Rules.may_lie` gets it."""

    field: str
    """The name of the field, in the state or in a variant's piece."""
    seat: int | None
    """Whose entry it is in, or ``None`` if the field does not go by seat."""
    index: int
    """Its position in its pile or hand as the view shows that, from 0."""
    place: str | tuple[Any, ...]
    """That pile or hand, as :meth:`Rules.move_cards` names it."""
