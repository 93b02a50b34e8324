"""The base class of every game's rules."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, Generic, NoReturn, TypeAlias, TypeVar, cast, get_args

from tabletop_rules._speed.accelerator import accelerated
from tabletop_rules.components.cards import Card, Deck
from tabletop_rules.components.dice import Die
from tabletop_rules.components.grids import Cell
from tabletop_rules.components.script import ROLLS, SHUFFLES
from tabletop_rules.errors import PluginError, Refusal, listing, quote
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.agenda import Decision
from tabletop_rules.rules.class_bodies import keep_marks, lend_marks
from tabletop_rules.rules.decorators import rule
from tabletop_rules.rules.drawing import Line, Styled, Zone
from tabletop_rules.rules.events import Event
from tabletop_rules.rules.settings import Setting
from tabletop_rules.rules.sides import checked_sides, usual_payoffs
from tabletop_rules.rules.state import Piece, State, first_values
from tabletop_rules.rules.views import Spot, View
from tabletop_rules.text import Text

S = TypeVar("S", bound=State)
T = TypeVar("T")

Where: TypeAlias = str | tuple[type[Piece] | str | int | Cell, ...]
"""A pile or a hand: ``"draw_pile"``, ``("hands", seat)``, or ``(MyPiece, "bags", seat)``."""

Streams: TypeAlias = Mapping[str, Deck[Any] | Sequence[Die] | None]


class Rules(Generic[S]):
    """The rules of a game, as functions of a frozen state. Subclass it as ``Rules[MyState]``.

    A game sets ``name``, ``summary`` and ``player_counts``, marks its actions with
    :func:`action`, and defines ``scores`` and, unless it has only decisions, ``legal_actions``.
    Each of its public methods is a rule that variants may change. The engine makes one read-only
    instance for each loaded game.
    """

    name: ClassVar[str]
    """What callers pass to :func:`load`: lower-case words joined by hyphens."""
    title: ClassVar[str] = ""
    """What players call it. By default, its name in words."""
    summary: ClassVar[str] = ""
    """One line for the lobby and ``tabletop list``."""
    player_counts: ClassVar[Sequence[int]]
    """The numbers of seats it can be played with, such as ``range(2, 7)``."""
    revision: ClassVar[int] = 1
    """Raise it when the same seed and moves would give another game. Offer the old rules too,
    as a class with the old number, and records made with them go on opening."""
    low_score_wins: ClassVar[bool] = False
    """Whether scores are penalties."""
    zero_sum: ClassVar[bool] = False
    """Whether the payoffs always sum to zero. The conformance suite checks it."""
    intends: ClassVar[Sequence[str]] = ()
    """The names of the conformance suite's notes that are intended, such as ``"winners"``."""
    decisions: ClassVar[Sequence[type[Decision[Any, Any]]]] = ()
    """``Together`` and ``Window`` if it schedules them, and any classes of decision."""
    events: ClassVar[Sequence[type[Event]]] = ()
    """The classes of the events that it emits."""

    players: int
    """The number of seats in this game."""
    seats: range
    """The seats, from 0."""
    _values: Mapping[Setting[Any], Any]
    _tabletop_options: Mapping[str, tuple[Setting[Any], Any]]
    _tabletop_routes: Callable[[Where, Where], tuple[Callable[..., S], ...]]
    _tabletop_mover: Any
    _tabletop_cells: Callable[[], Sequence[Cell]]
    _tabletop_paragraphs: Callable[[], Iterable[str]]
    _tabletop_lines: Callable[[], Any]

    def __init_subclass__(cls, *, _assembled: bool = False) -> None:
        super().__init_subclass__()
        if _assembled:
            return
        keep_marks(cls)
        for name in ("__init__", "players", "seats"):
            if name in vars(cls):
                raise PluginError(f"{cls.__name__} cannot define {name}: the engine sets it up")

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"cannot set {name!r}: rules are shared, so keep it in the state")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"cannot delete {name!r}: rules are shared")

    def option(self, setting: Setting[T]) -> T:
        """The value of a variant's setting in this game, as in ``rules.option(Toll.fee)``."""
        try:
            value: T = self._values[setting]
        except KeyError:
            if names := [n for n, (each, _) in self._tabletop_options.items() if each is setting]:
                raise PluginError(
                    f"the options {listing(names, 'and')} share a setting, and differ: read it in "
                    "a variant's own class, or give each variant a setting of its own"
                ) from None
            raise PluginError(
                f"no variant of this game lists the setting {setting.doc!r} in its settings"
            ) from None
        return value

    @accelerated
    def move_cards(
        self,
        state: S,
        cards: Card | Iterable[Card] | int,
        source: Where,
        target: Where,
        *,
        at: int = 0,
        under: bool = False,
        seen_by: Iterable[int | None] = (),
    ) -> S:
        """The state after moving cards from one pile or hand to another.

        A seat that sees either place sees which cards move, and remembers them. For any other
        seat, a card that leaves a hand may be one that it knew.

        Args:
            cards: a card, several, or how many to take from the top of a pile. From a hand, so
                many are taken at random: they are the top of a shuffle on the stream ``order``.
            source: a field, as in ``"draw_pile"``, or an entry of one, as in ``("hands", seat)``.
                In a variant's piece, its class comes first: ``(MyPiece, "bags", seat)``.
            target: the same. On a pile the cards lie in the order given, the first on top.
            at: the position in the source pile to count from, in place of the top.
            under: whether they go under the target pile.
            seen_by: further seats that see them move (``None``: the spectators).
        """
        try:
            move = self._tabletop_routes(source, target)[0]
        except TypeError:
            raise PluginError(
                f"name a place as 'field' or ('field', seat); got {quote([source, target])}"
            ) from None
        return move(state, cards, at, under, seen_by)

    def rotate_cards(self, state: S, *places: Where) -> S:
        """The state after all the cards of each place have gone to the next, at the same time.

        The last place's cards go to the first. So two places are swapped, and
        ``*[("hands", seat) for seat in self.seats]`` passes every hand to the left. A seat
        remembers the cards that it has passed on.
        """
        return cast(S, self._tabletop_mover.rotate(state, *places))

    @accelerated
    def shuffle_cards(
        self, state: S, target: Where, *sources: Where | Deck[Any], stream: str = SHUFFLES
    ) -> S:
        """The state after the sources have been put on the target, and that has been shuffled.

        Each seat's samples follow the cards that it knew to be among them.

        Args:
            target: a place, as for :meth:`move_cards`.
            sources: each is a place, which is emptied, or a :class:`Deck`. Its cards are taken from
                wherever they lie: first from off the table, and then from public places.
            stream: the stream of chance. A shuffle that happens only sometimes should have its own.
        """
        after: S = self._tabletop_mover.shuffle(state, target, sources, stream)
        return after

    @accelerated
    def deal_cards(self, state: S, count: int, source: Where, target: Where) -> S:
        """The state after each seat's entry of the field ``target`` has had cards from a pile.

        They are dealt a whole hand at a time, from seat 0. It emits :class:`Dealt` for each.
        """
        after: S = self._tabletop_mover.deal(state, count, source, target)
        return after

    def show_cards(
        self,
        state: S,
        place: Where,
        *,
        to: Iterable[int] | None = None,
        only: Card | Iterable[Card] | int | None = None,
    ) -> S:
        """The state after the cards of a place have been shown. It emits :class:`Revealed`.

        Args:
            to: the seats that see them. By default everyone does.
            only: a card, several, or how many from the top of a pile, in place of all.
        """
        return cast(S, self._tabletop_mover.show(state, place, to, only))

    def others(self, state: S, seat: int) -> tuple[int, ...]:
        """The other seats in the order of play, beginning after this one.

        Override it in a game whose order of play can change.
        """
        return (*self.seats[seat + 1 :], *self.seats[:seat])

    def next_seat_that(self, state: S, test: Callable[[int], object]) -> int | None:
        """The first seat after ``state.turn`` to pass a test, itself last. ``None`` if all fail."""
        return next(filter(test, (*self.others(state, state.turn), state.turn)), None)

    @rule(cached=True)
    def deck(self) -> Deck[Any]:
        """Every card in the game."""
        return Deck()

    @rule(cached=True)
    def streams(self) -> Streams:
        """The streams of chance that a script may fix, with the cards or the dice of each.

        A script is checked against these at the start. Where a stream has ``None``, because
        what it shuffles varies, an entry is checked when it is reached.
        """
        return {SHUFFLES: None, ROLLS: None}

    @rule
    def check_setup(self) -> None:
        """Raise ``SetupError`` if the options, the deck and the seats do not make a game."""

    def empty_table(self) -> S:
        """The state before anything is shuffled or dealt: by default, each field's first value."""
        bases = [base for cls in type(self).__mro__ for base in vars(cls).get("__orig_bases__", ())]
        for cls in [each for base in bases for each in get_args(base)]:
            if isinstance(cls, type) and issubclass(cls, State):
                return cast(S, first_values(cls, self.players, "the rule empty_table"))
        raise PluginError(
            f"game {self.name!r} must name the class of its state, as in Rules[MyState], or define "
            "the rule empty_table"
        )

    @rule
    def set_up(self, state: S) -> S:
        """Prepare the table for the first move."""
        return state

    @rule
    def legal_actions(self, state: S) -> Sequence[Action]:
        """What the seat whose turn it is may do. It is not called while a decision waits.

        A game that is made only of decisions has no ordinary turn, and may leave it out.
        """
        return ()

    @rule
    def out_of_turn(self, state: S, seat: int) -> Sequence[Action]:
        """What a seat may do during another's ordinary turn. Play does not wait for it."""
        return ()

    @rule
    def explain(self, state: S, action: Action) -> Refusal | None:
        """Why an action that is not legal is refused. ``None`` gives a general reason."""
        return None

    @rule
    def end_turn(self, state: S, verb: str) -> S:
        """What follows a turn's action, named by its verb, and all that the action scheduled."""
        return state.with_turn((state.turn + 1) % self.players)

    @rule
    def scores(self, state: S) -> tuple[int, ...]:
        """The scores as they stand. Every view shows them, so count no secret before the end."""
        raise NotImplementedError

    @rule
    def winners(self, state: S) -> tuple[int, ...]:
        """The seats that win a finished game. Ties share the win."""
        scores = self.scores(state)
        best = min(scores) if self.low_score_wins else max(scores)
        return tuple([seat for seat in self.seats if scores[seat] == best])

    @rule
    def teams(self, state: S) -> Sequence[Sequence[int]]:
        """The sides, with each seat on exactly one. By default each seat is alone."""
        return tuple([(seat,) for seat in self.seats])

    @rule
    def payoffs(self, state: S) -> Sequence[float]:
        """What a finished game is worth to each seat, for search and training.

        By default the sides with a winner share 1 and the others -1, and each seat gets its side's
        share in full. If there are several sides and all win, or none, each seat gets 0.
        """
        sides = checked_sides(self.teams(state), self.players, self.name)
        return usual_payoffs(sides, self.winners(state))

    @rule
    def payoff_bounds(self) -> tuple[float, float] | None:
        """The least and the most that ``payoffs`` can give a seat, for solvers, if it is known."""
        return None

    @rule
    def may_lie(self, view: View[S], spot: Spot, card: Any) -> bool:
        """Whether a card could be at an unseen spot, going by the view. Samples obey it.

        Rule out only what play has shown to be impossible, such as a suit that was not followed.
        """
        return True

    @rule
    def broken_invariants(self, state: S) -> Iterable[str]:
        """A sentence for each thing that should be true of this state and is not.

        The conformance suite calls it after every move. Play never does.
        """
        return ()

    @rule
    def how_to_play(self) -> Iterable[str]:
        """The rules for players, as paragraphs of Markdown. The first gives the goal.

        By default they come from the docstrings. Each variant gets a section after them.
        """
        return self._tabletop_paragraphs()

    @rule
    def render(self, view: View[S]) -> Iterable[Line]:
        """The table as lines of text. By default it is drawn from :meth:`layout`.

        If you override it, the variants' pieces are drawn below your lines.
        """
        lines: Iterable[Line] = self._tabletop_lines().table(view)
        return lines

    @rule
    def layout(self, view: View[S], events: Sequence[Event]) -> Iterable[Zone]:
        """What lies where, in text and in a picture. ``events`` have just led to this view.

        By default there is a zone for each field, the variants' included. Text has no ``events``.
        """
        zones: Iterable[Zone] = self._tabletop_lines().usual_zones(view)
        return zones

    @rule
    def narrate(self, event: Event) -> Iterable[Line]:
        """An event as lines of text for a person. By default, its sentence."""
        return [Text("{event}", event=event)]

    @rule
    def paint(self, card: Any) -> Styled:
        """How the face of a card looks. Without its brackets, the text is the card's label."""
        return Styled(f"[{card}]")

    @rule
    def illustrate(self, thing: object) -> str | None:
        """A picture as the text of an SVG file, or ``None`` for the usual look.

        ``thing`` is a card, an :class:`Unseen` for a back, a :class:`Token`, the name of a zone
        that is a badge, or ``None`` for the game itself.
        """
        return None

    @rule
    def hints(self, view: View[S]) -> Iterable[str]:
        """Advice for the seat, such as exact odds, worked out from its view."""
        return ()


lend_marks(Rules)
