"""The frozen state of a game, and the pieces of it that variants own."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, ParamSpec, Self, TypeAlias, TypeVar, cast

import attrs

from tabletop_rules._speed.accelerator import accelerated, remembered
from tabletop_rules._speed.fast_copies import Evolving, compiled, copier
from tabletop_rules.components.chance import Chance
from tabletop_rules.components.piles import Hand, Pile
from tabletop_rules.errors import PluginError, SetupError, quote, unknown
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.agenda import Decision, KeepTurn, Task
from tabletop_rules.rules.decorators import rule_in
from tabletop_rules.rules.drawing import Line
from tabletop_rules.rules.events import Event, Said
from tabletop_rules.rules.groups import Group
from tabletop_rules.rules.seats import Seat, put
from tabletop_rules.rules.visibility import EACH, HIDDEN, KEY
from tabletop_rules.shapes.places import unmarked, with_entry
from tabletop_rules.shapes.tree import Kind, Shape, class_shape
from tabletop_rules.text import blanks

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


def _learnt(trail: Any) -> object:
    return trail and trail.learnt()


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
        """The piece as a game begins: its fields' first values, unless you override this."""
        return cast(Self, first_values(cls, rules.players, "the class method initial"))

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
    # How the cards came to lie where they do, if a seat has lost sight of one: see engine/trail.py.
    _trail: Any = attrs.field(default=None, alias="_trail", eq=_learnt, hash=False, repr=False)
    _log: Log = attrs.field(default=None, alias="_log", eq=_move_of, hash=False, repr=False)
    # Filled in by the game before it hands the state out, and dropped by every copy.
    _legal: Sequence[Action] | None = attrs.field(default=None, init=False, eq=False, repr=False)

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
    def say(self, template: str, /, **facts: object) -> Self:
        """Report a public event that has no class: ``state.say("Seat {seat} folds.", seat=seat)``.

        The template is that of a :class:`Text`.
        """
        if self._log is None:
            return self
        check_template(template, facts)
        said = Said(template, {name: _kept(value) for name, value in facts.items()})
        return self._with_log((*self._log, said))

    @accelerated
    def with_entry(self, field: "str | type[Piece]", /, *indices_and_value: Any) -> Self:
        """This state with one entry of a field changed: ``state.with_entry("stakes", seat, 2)``.

        Give an index for each level. In a variant's piece, its class comes first.
        """
        if not isinstance(field, str):
            name, *given = indices_and_value or ("",)
            return self.with_piece(_with_entry(self.piece(field), name, tuple(given)))
        try:  # the usual case, in as few calls as can be
            cls: Any = type(self)
            store, (at, value) = _stores(cls, field), indices_and_value
            entries = [*old] if type(old := getattr(self, field)) is tuple else []
            entries[at] = value
        except (ValueError, LookupError, TypeError):
            return _with_entry(self, field, indices_and_value)  # type: ignore[no-any-return]
        return store(self, tuple(entries))  # type: ignore[no-any-return]

    @accelerated
    def schedule(self, *entries: Task[Any, Any] | Decision[Any, Any]) -> Self:
        """Put tasks and decisions at the head of the agenda, to happen in the order given."""
        return self._with_agenda(entries + self.agenda)

    def cancel(self, *given: object) -> Self:
        """Take entries off the agenda: those equal to one given, and all of a decision or a class.

        So ``cancel(MyRules.bid.ask(2))`` takes off one seat's, and ``cancel(MyRules.bid)`` all.
        """
        entries = [getattr(rule_in(each) or each, "_asks", each) for each in given]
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

    @compiled(trail="_trail")
    def _with_trail(self, trail: Any) -> Self:
        return self.evolve(_trail=trail)

    @compiled(log="_log")
    def _with_log(self, log: Log) -> Self:
        return self.evolve(_log=log)


def check_template(template: str, facts: Iterable[str]) -> None:
    """Refuse a template of ``say`` that is malformed, or names what it is not given."""
    try:
        for blank in blanks(template):
            if blank.name not in facts:
                raise ValueError(f"it has no fact {blank.name}: pass it, as in {blank.name}=...")
    except (ValueError, TypeError) as error:
        raise PluginError(f"cannot say {quote(template)}: {error}") from None


def _kept(fact: object) -> object:
    return tuple(map(_kept, fact)) if isinstance(fact, list | range) else unmarked(fact)


def _with_entry(holder: Any, name: str, given: tuple[Any, ...]) -> Any:
    store, old = _stores(holder.__class__, name), getattr(holder, name)
    if isinstance(old, list):
        raise PluginError(f"the field {name} holds a list, which could be changed: use a tuple")
    if len(given) < 2:
        raise PluginError(f"write with_entry({name!r}, index, value), with an index for each level")
    try:
        value = with_entry(old, given[:-1], given[-1])
    except (LookupError, TypeError):
        raise PluginError(f"the field {name} has no entry at {quote(given[:-1])}") from None
    return store(holder, value)


@lru_cache(maxsize=1024)
def _stores(cls: Any, name: str) -> Callable[[Any, Any], Any]:
    if name not in own_fields(cls):
        raise PluginError(f"with_entry names an {unknown('field', name, own_fields(cls))}")
    return copier(cls, name)


def first_values(cls: Any, players: int, remedy: str) -> Any:
    """A state or a piece with each field's default, each seat's first value, or empty places."""
    values: dict[Any, object] = {}
    for name, field in own_fields(cls).items():
        shape = class_shape(cls).fields[name]
        by_seat = shape.by_seat or getattr(field.metadata.get(KEY), "per_seat", False)
        if by_seat and isinstance(field.default, int | str | Pile | Hand):
            raise PluginError(
                f"the field {name} of {cls.__name__} has an entry for each seat: write "
                f"each={field.default!r} in its declaration"
            )
        if field.default is attrs.NOTHING and field.init:
            if EACH in field.metadata:
                values[field.alias] = (field.metadata[EACH],) * players
            elif (empty := _empty(shape, players, by_seat)) is not None:
                values[field.alias] = empty
            else:
                first = "each=, as in public(each=0)" if by_seat else "a default, as in public(0)"
                raise PluginError(
                    f"the field {name} of {cls.__name__} has no first value: give it {first}, or "
                    f"define {remedy}"
                )
    return cls(**values)


def _empty(shape: Shape, players: int, by_seat: bool = False) -> object:
    if shape.is_place:
        return Hand() if shape.kind is Kind.HAND else Pile()
    parts = shape.parts if shape.kind is Kind.ROW else shape.parts * players * by_seat
    entries = tuple([_empty(part, players, part.by_seat) for part in parts])
    return entries if entries and not any(each is None for each in entries) else None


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


set_legal: Callable[[State, Sequence[Action]], None] = vars(State)["_legal"].__set__
