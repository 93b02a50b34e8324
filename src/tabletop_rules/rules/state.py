"""The frozen state of a game, and the pieces of it that variants own."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, ParamSpec, Self, TypeAlias, TypeVar, cast

import attrs

from tabletop_rules._speed.accelerator import accelerated, remembered
from tabletop_rules._speed.fast_copies import Evolving, compiled
from tabletop_rules.components.chance import Chance
from tabletop_rules.errors import PluginError, SetupError, quote
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.agenda import Decision, KeepTurn, Task
from tabletop_rules.rules.drawing import Line
from tabletop_rules.rules.events import Event
from tabletop_rules.rules.groups import Group
from tabletop_rules.rules.seats import Seat, put
from tabletop_rules.rules.visibility import HIDDEN
from tabletop_rules.shapes.places import unmarked

if TYPE_CHECKING:
    from tabletop_rules.rules.views import View

P = ParamSpec("P")
PieceT = TypeVar("PieceT", bound="Piece")

Log: TypeAlias = tuple[Any, ...] | None
"""A mark for the move being made, and then its events. ``None`` when nobody will read them."""


def new_log() -> Log:
    """The log of a move that has no events yet."""
    return (object(),)


def _move_of(log: Log) -> object:
    # Events do not count towards equality. The move does, or a rule that remembers its results
    # would hand one move the events of another.
    return log and log[0]


# These two hold the slot for weak references. Were it added with a subclass's fields, Python 3.11
# could not give an instance its reloaded class, as IPython's %autoreload does.
@attrs.frozen
class Piece(Evolving):
    """A variant's own part of the state.

    Subclass it with ``@attrs.frozen``, declare who sees each field, and pass the class as the
    variant's ``piece``. It then appears in views, samples, JSON, tensors and renderings.
    """

    @classmethod
    def initial(cls, rules: Any) -> Self:
        """The piece as a game begins: the fields' defaults, unless you override this."""
        if bare := [f.name for f in attrs.fields(cls) if f.default is attrs.NOTHING]:
            raise PluginError(
                f"the field {bare[0]} of the piece {cls.__name__} has no first value: give it a "
                "default, as in public(0), or define the class method initial"
            )
        return cls()

    def render(self, view: "View[Any]") -> Iterable[Line]:
        """The lines that show this piece, as ``view`` holds it. By default, those of its zones.

        If you override it, text has your lines below the table, in place of those zones.
        """
        return view._lines_of(self)


@attrs.frozen(kw_only=True)
class State(Evolving):
    """Everything about a game at one moment, secrets included.

    A game subclasses it with ``@attrs.frozen``, and declares who sees each field that it adds.
    Every card of the deck must lie in a :class:`Pile` or a :class:`Hand` of the state or of a
    piece. A bare :class:`Card` in a field only refers to one.
    """

    turn: Seat = 0
    """The seat whose turn it is. A waiting decision may have another seat to move."""
    over: bool = False
    """A rule sets this to end the game."""
    agenda: tuple[Task[Any, Any] | Decision[Any, Any], ...] = ()
    """What is still to happen, next first."""
    chance: Chance = attrs.field(default=cast(Chance, HIDDEN), repr=False)
    """The source of all shuffles and rolls. A rule that uses it stores what it gets back."""
    _pieces: tuple[Piece, ...] = attrs.field(default=(), alias="_pieces")
    _game: str = attrs.field(default="", alias="_game", repr=False)
    # Only to tell a seat that its answer has come too late.
    _last_window: tuple[Decision[Any, Any], ...] = attrs.field(
        default=(), alias="_last_window", eq=False, repr=False
    )
    _log: Log = attrs.field(default=None, alias="_log", eq=_move_of, hash=False, repr=False)
    # Filled in by the game before it hands the state out, and dropped by every copy.
    _legal: tuple[Action, ...] | None = attrs.field(default=None, init=False, eq=False, repr=False)

    @accelerated
    def emit(self, event: Callable[P, Event], /, *args: P.args, **kwargs: P.kwargs) -> Self:
        """Report an event: ``state.emit(Played, seat, card)``. It is built only if it is read."""
        if self._log is None:
            return self
        if isinstance(event, Event):
            name = type(event).__name__
            raise PluginError(f"write emit({name}, ...), with the class and then its arguments")
        named = kwargs and dict(zip(kwargs, map(unmarked, kwargs.values()), strict=True))
        built = cast("Callable[..., Event]", event)(*map(unmarked, args), **named)
        return self._with_log((*self._log, built))

    @accelerated
    def schedule(self, *entries: Task[Any, Any] | Decision[Any, Any]) -> Self:
        """Put tasks and decisions at the head of the agenda, to happen in the order given."""
        return self._with_agenda(entries + self.agenda)

    def cancel(self, *entries: Task[Any, Any] | Decision[Any, Any] | type) -> Self:
        """Take entries off the agenda: those equal to one given, and all of a class given."""
        if strays := [each for each in entries if not isinstance(each, Task | Decision | type)]:
            raise PluginError(
                f"cancel takes a rule's later(), a task, a decision or their class, "
                f"not {quote(strays[0])}"
            )
        classes = tuple([each for each in entries if isinstance(each, type)])

        def stays(entry: object) -> bool:
            return not (entry in entries or isinstance(entry, classes))

        kept = [
            each._of([pair for pair in each._pairs if stays(pair[0])])
            if isinstance(each, Group)
            else each
            for each in filter(stays, self.agenda)
        ]
        return self._with_agenda(tuple(kept))

    def keep_turn(self) -> Self:
        """A state in which the turn goes on: ``end_turn`` does not follow this action.

        Call it in the action, or in a task or a decision that the action scheduled. Anywhere
        else, as in ``end_turn`` itself, it is too late, and the move raises ``PluginError``.
        """
        return self._with_agenda((KeepTurn(), *self.agenda))

    @accelerated
    def piece(self, cls: type[PieceT]) -> PieceT:
        """The variant's piece of this class."""
        for piece in self._pieces:
            if type(piece) is cls:
                return piece
        raise _no_piece(cls)

    @accelerated
    def with_piece(self, piece: Piece) -> Self:
        """This state with a variant's piece changed."""
        for index, old in enumerate(self._pieces):
            if type(old) is type(piece):
                return self._with_pieces(put(self._pieces, index, piece))
        raise _no_piece(type(piece))

    @compiled(seat="turn")
    def with_turn(self, seat: int) -> Self:
        """This state with the turn at a seat. It is quicker than ``evolve(turn=seat)``."""
        return self.evolve(turn=seat)

    @compiled(agenda="agenda")
    def _with_agenda(self, agenda: tuple[Task[Any, Any] | Decision[Any, Any], ...]) -> Self:
        return self.evolve(agenda=agenda)

    @compiled(pieces="_pieces")
    def _with_pieces(self, pieces: tuple[Piece, ...]) -> Self:
        return self.evolve(_pieces=pieces)

    @compiled(log="_log")
    def _with_log(self, log: Log) -> Self:
        return self.evolve(_log=log)


def awaited(state: State) -> Decision[Any, Any] | None:
    """The decision or the group that play is waiting for, or ``None`` on an ordinary turn."""
    head = state.agenda[0] if state.agenda else None
    return head if isinstance(head, Decision) else None


def movers(state: State) -> tuple[int, ...]:
    """The seats that play is waiting for, in a state whose agenda has been worked off."""
    if state.over:
        return ()
    head = awaited(state)
    if isinstance(head, Group):
        return tuple(head._waiting)
    return (state.turn if head is None else head.seat,)


def _no_piece(cls: type) -> SetupError:
    name = cls.__name__
    return SetupError(f"this game has no {name}: load the variant that declares piece={name}")


_CORE_FIELDS = frozenset(field.name for field in attrs.fields(State))


@remembered
def own_fields(cls: type[State] | type[Piece]) -> "dict[str, attrs.Attribute[Any]]":
    """The fields that a game or a variant declared, without the engine's."""
    core = _CORE_FIELDS if issubclass(cls, State) else ()
    return {field.name: field for field in attrs.fields(cls) if field.name not in core}


set_legal: Callable[[State, tuple[Action, ...]], None] = vars(State)["_legal"].__set__
