"""A loaded game: the calls that a server, a bot or an experiment makes."""

from collections.abc import Mapping, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, Any, Generic, Self

import attrs

from tabletop_rules._speed.accelerator import accelerated
from tabletop_rules._speed.fast_copies import drafts
from tabletop_rules.components.cards import Deck
from tabletop_rules.components.chance import Seed, seed_text
from tabletop_rules.components.script import Script
from tabletop_rules.description.action_table import ActionTable
from tabletop_rules.description.announcements import announcements
from tabletop_rules.description.fields import Fields
from tabletop_rules.description.questions import questions
from tabletop_rules.description.recipe import Recipe, same_rules
from tabletop_rules.description.slips import check_calls, check_offers
from tabletop_rules.description.whole import Description, Origin, check_streams
from tabletop_rules.display.docstrings import described_game
from tabletop_rules.display.names import Names, checked_names
from tabletop_rules.display.rulebook import check_placeholders, rulebook
from tabletop_rules.engine.masking import Masker
from tabletop_rules.engine.moving import Mover as CardMover
from tabletop_rules.engine.offers import to_move
from tabletop_rules.engine.referee import Referee
from tabletop_rules.engine.sampling import Sampler
from tabletop_rules.engine.step import Step
from tabletop_rules.errors import NotationError, Refusal, SetupError, quote, wrong_type
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.agenda import Decision
from tabletop_rules.rules.base import Rules
from tabletop_rules.rules.drawing import Line
from tabletop_rules.rules.events import Event
from tabletop_rules.rules.seats import MOVER, Mover, checked_seat
from tabletop_rules.rules.settings import FixedDict
from tabletop_rules.rules.sides import Sides, checked_payoffs, checked_sides, usual_payoffs
from tabletop_rules.rules.state import State, movers
from tabletop_rules.rules.views import S, View, loaded_games
from tabletop_rules.text import Text, kept
from tabletop_rules.variants.composition import assemble
from tabletop_rules.variants.stacking import Stack

if TYPE_CHECKING:
    from typing_extensions import TypeVar

    from tabletop_rules.display.speaker import Speaker

    R = TypeVar("R", bound=Rules[Any], default=Any, covariant=True)
else:
    from typing import TypeVar

    R = TypeVar("R", bound=Rules[Any], covariant=True)

_view_draft = drafts(View)
_MOST_SPEAKERS = 64


@attrs.frozen(eq=False, repr=False)
class Game(Generic[R]):
    """A game with its seats, variants and options fixed. :func:`load` makes one.

    It holds no position: each call takes a state, and none changes it. It can be shared
    between threads, and it pickles as the arguments that it was loaded with. Games are equal if
    they have the same seats and options, and the very same rules. Its ``str`` is a title: its name
    and its variants, joined by plus signs.

    ``Game[MyRules]`` has that game's states and views. A plain ``Game`` is untyped.
    """

    name: str
    """The game's name, without its variants."""
    players: int
    """The number of seats."""
    variants: tuple[str, ...]
    """The variants' names, in the order in which they stack."""
    options: Mapping[str, Any]
    """The value of every option, defaults included."""
    rules: R
    """The game's :class:`Rules` with the variants applied, for a bot to ask."""
    deck: Deck[Any]
    """Every card in the game."""
    _description: Description
    _digest: str
    _referee: Referee
    _masker: Masker
    _speakers: dict[object, "Speaker"] = attrs.field(factory=dict, init=False)
    _sampler: Sampler
    _fixed_sides: Sides | None

    def __repr__(self) -> str:
        variants = f", variants={list(self.variants)}" if self.variants else ""
        chosen = [f"{name!r}: {quote(v)}" for name, v in self._description.chosen_options.items()]
        options = f", options={{{', '.join(chosen)}}}" if chosen else ""
        return f"Game({self.name!r}, players={self.players}{variants}{options})"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        # Hypothesis would print it field by field, in megabytes.
        printer.text(repr(self))

    def __attrs_post_init__(self) -> None:
        loaded_games[id(self._digest)] = self

    def _picture(self, view: View[Any]) -> str:
        return picture_of(self, view)

    def __str__(self) -> str:
        return self._description.moves.name

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Game):
            return NotImplemented
        ours, theirs = self._description, other._description
        return ours.recipe == theirs.recipe and same_rules(ours.stack, theirs.stack)

    def __hash__(self) -> int:
        return hash(self._digest)

    def __reduce__(self) -> tuple[Any, ...]:
        return self._description.origin.reduce(self._description.recipe)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    @property
    def actions(self) -> tuple[Action, ...]:
        """Every action that it can ever offer. An action's index is its integer id.

        Those of an :class:`Unlisted` are worked out when this is first read. If it has no ids, as
        for any number or any text, that raises :class:`SetupError`.
        """
        return self._description.moves.actions

    @accelerated
    def start(self: "Game[Rules[S]]", seed: Seed = None, *, script: Script | None = None) -> S:
        """The first state. For real players pass no seed: a small one can be found from a hand."""
        first: S = self._referee.start(self._referee.chance(seed, script))
        return first

    def opening(
        self: "Game[Rules[S]]", seed: Seed = None, *, script: Script | None = None
    ) -> Step[S]:
        """The same as :meth:`start`, with the events of setting up."""
        return self._referee.opening(self._referee.chance(seed, script))

    @accelerated
    def to_move(self, state: State) -> int | None:
        """The first of :meth:`movers`, or ``None`` once the game is over."""
        return to_move(self._referee.own(state))

    def movers(self, state: State) -> tuple[int, ...]:
        """The seats that play is waiting for: several in a ``Together`` or a ``Window``."""
        return movers(self._referee.own(state))

    @accelerated
    def legal_actions(self, state: State, *, seat: int | Mover | None = MOVER) -> Sequence[Action]:
        """A seat's moves now, those out of turn included, in the order of :attr:`actions`.

        It is a tuple, unless a move is open. Then it works out ``len``, ``in`` and an index on
        demand, and may be too long to loop over.
        """
        state = self._referee.own(state)
        if seat is MOVER:
            return state._legal or ()
        return self._referee.offers.of_seat(state, checked_seat(seat, self.players))

    def parse_action(self, text: str) -> Action:
        """The action that this notation names, in any letter case, spacing and Unicode form."""
        return self._description.moves.parser.parse(text)

    @accelerated
    def apply(
        self: "Game[Rules[S]]",
        state: State,
        action: Action | str,
        *,
        seat: int | Mover | None = MOVER,
    ) -> S:
        """The state after a move. A server passes the ``seat`` that sent it.

        Raises :class:`IllegalAction` if the move is not allowed now or not from that seat, and
        :class:`NotationError` for text that is no action of this game.
        """
        return self._referee.perform(state, action, seat)  # type: ignore[no-any-return]

    def step(
        self: "Game[Rules[S]]",
        state: State,
        action: Action | str,
        *,
        seat: int | Mover | None = MOVER,
    ) -> Step[S]:
        """The same as :meth:`apply`, with the events of the move."""
        return self._referee.step(state, action, seat)

    def explain(
        self, state: State, action: Action | str, *, seat: int | Mover | None = MOVER
    ) -> Refusal | None:
        """``None`` if :meth:`apply` would take this move, else the reason why not."""
        try:
            verdict = self._referee.judge.verdict(self._referee.own(state), action, seat)
        except NotationError as error:
            return Refusal("unknown-action", error.args[0])
        return verdict if isinstance(verdict, Refusal) else None

    @accelerated
    def is_over(self, state: State) -> bool:
        """Whether the game has ended."""
        return bool(self._referee.own(state).over)

    def scores(self, state: State) -> tuple[int, ...]:
        """The scores as they stand, by seat."""
        return self._referee.scores(self._referee.own(state))

    def winners(self, state: State) -> tuple[int, ...]:
        """The seats that won: several after a tie, and none until the game is over."""
        return self._referee.winners(self._referee.own(state))

    def teams(self, state: State) -> tuple[tuple[int, ...], ...]:
        """The sides, as tuples of seats. In some games they are a secret until the end."""
        state = self._referee.own(state)
        return self._fixed_sides or checked_sides(self.rules.teams(state), self.players, str(self))

    def payoffs(self, state: State) -> tuple[float, ...]:
        """What the game is worth to each seat: 0 until it is over."""
        state = self._referee.own(state)
        if not state.over:
            return (0.0,) * self.players
        if not self._description.has_payoffs:
            return usual_payoffs(self.teams(state), self.rules.winners(state))
        return checked_payoffs(self.rules.payoffs(state), self.players, str(self))

    @accelerated
    def view(self: "Game[Rules[S]]", state: State, seat: int | None) -> View[S]:
        """What a seat may know. ``None`` is a spectator."""
        full: S = self._referee.own(state)
        if type(seat) is not int or not 0 <= seat < self.players:
            seat = checked_seat(seat, self.players)
        view = _view_draft()
        view.seat = seat
        view.to_move = mover = to_move(full)
        view.legal_actions = (
            full._legal if seat == mover else self._referee.offers.of_seat(full, seat)
        )
        view.scores = self._referee.scores(full)
        view.winners = self._referee.winners(full) if full.over else ()
        view.table = self._masker.table(full, seat)
        view._game = self._digest
        view._piece_owners = self._description.fields.piece_owners
        view.__class__ = View
        return view  # type: ignore[no-any-return]

    def sample(self: "Game[Rules[S]]", view: View[Any], seed: Seed) -> S:
        """A full state that agrees with a view. All that the seat cannot know is drawn afresh.

        That is the unseen cards, the others' pending answers and the chance to come. It depends on
        the view and the seed alone. It honours the cards that the seat sees, where the others can
        have gone, the fields' annotations and :meth:`Rules.may_lie`. Among the deals that fit it is
        about uniform: it infers nothing from how well the others have played.
        """
        view, text = self._referee.own_view(view), seed_text(seed)
        dealt = self._sampler.state(view, text, self._digest)
        state: S = self._referee.redrawn(dealt, text)
        return state

    def render(
        self,
        view: View[Any],
        *,
        colour: bool = False,
        names: Names = None,
        language: str | None = None,
    ) -> str:
        """A view as text for a person. The arguments are those of :meth:`narrate`."""
        return speaker(self, names, language).lines(rendering(self, view), colour)

    def narrate(
        self,
        event: Event | Refusal | Decision[Any, Any] | Action,
        *,
        colour: bool = False,
        names: Names = None,
        language: str | None = None,
    ) -> str:
        """An event, a refusal or a decision as text, or an action as the label of its button.

        Args:
            colour: whether to use ANSI colours.
            names: a name or ``None`` for each seat, or a mapping from seats to names.
            language: a code such as ``"uk"`` or ``"de-AT"``. By default English, which is also
                used for any sentence that has no translation.
        """
        if isinstance(event, Action):
            from tabletop_rules.display.labels import move_label

            return move_label(self._description.moves, speaker(self, names, language), event)
        if isinstance(event, Refusal | Decision):
            return speaker(self, names, language).say(event)
        if not isinstance(event, Event):
            raise SetupError(
                f"narrate takes an event, a refusal, a decision or an action, not {quote(event)}"
            )
        return speaker(self, names, language).told(self.rules.narrate, event, bool(colour))

    def hints(
        self, view: View[Any], *, names: Names = None, language: str | None = None
    ) -> tuple[str, ...]:
        """The game's advice for a seat, such as exact odds. Many games have none."""
        say, hints = (
            speaker(self, names, language).say,
            self.rules.hints(self._referee.own_view(view)),
        )
        return tuple([say(hint) if isinstance(hint, Text) else hint for hint in hints])

    def how_to_play(self, language: str | None = None) -> str:
        """The rules of this very game, with its variants and option values, as Markdown."""
        paragraphs = rulebook(self._description)
        return "\n\n".join(map(speaker(self, None, language).plain, paragraphs)) + "\n"

    def describe(self, language: str | None = None) -> dict[str, Any]:
        """Plain data for a lobby or a client: the options, the cards and the moves."""
        from tabletop_rules.display.overview import overview

        return overview(self._description, speaker(self, None, language))

    def json_schema(self) -> dict[str, Any]:
        """A JSON Schema whose ``$defs`` has ``view``, ``event``, ``refusal`` and ``action``."""
        from tabletop_rules.display.schema import schema

        return schema(self._description)


def build(stack: Stack, recipe: Recipe, options: Mapping[str, Any], origin: Origin) -> Game:
    """Put a game together from checked parts."""
    rules, additions = assemble(stack, recipe.players, options)
    events, decisions = announcements(stack)
    fields = cache(partial(Fields.of, stack, rules))
    mover = CardMover(rules, fields)
    object.__setattr__(rules, "_tabletop_mover", mover)
    object.__setattr__(rules, "_tabletop_cells", lambda: fields().cells)
    object.__setattr__(rules, "_tabletop_routes", mover.routes)
    object.__setattr__(rules, "_tabletop_paragraphs", partial(described_game, rules))

    @cache
    def lines() -> Any:
        from tabletop_rules.display.lines import TableLines

        return TableLines(stack, rules, fields(), moves)

    object.__setattr__(rules, "_tabletop_lines", lines)
    rules.check_setup()
    moves, digest = ActionTable(stack, rules, additions, decisions), recipe.digest()
    object.__setattr__(rules, "_tabletop_questions", asked := questions(additions, moves))
    described = Description(
        recipe, origin, stack, options, rules, fields(), moves, decisions, events
    )
    check_streams(rules)
    check_placeholders(described)
    check_offers(described, asked)
    check_calls(described)
    return Game(
        name=stack.base.name,
        players=recipe.players,
        variants=tuple([variant.name for variant in stack.variants]),
        options=FixedDict(options),
        rules=rules,
        deck=rules.deck(),
        description=described,
        digest=digest,
        referee=Referee(described, digest),
        masker=Masker(described, mover.tracker),
        sampler=Sampler(described, mover.tracker),
        fixed_sides=None if described.has_teams else tuple([(seat,) for seat in rules.seats]),
    )


def rendering(game: Game, view: View[Any]) -> list[Line]:
    """The lines that show a view: the game's, and then those of each variant's piece."""
    if game._referee.own_view(view)._game is not game._digest:  # as after a pickle
        view = attrs.evolve(view, game=game._digest)
    lines: list[Line] = game.rules._tabletop_lines().whole(view)
    return lines


def picture_of(game: Game, view: View[Any], names: Names = None) -> str:
    """A view as HTML for a notebook."""
    from tabletop_rules.display.picture import standalone
    from tabletop_rules.display.pieces import Pieces

    pieces = Pieces(game._description)
    return standalone(pieces, pieces.speaker_with(names), view)


def speaker(game: Game, names: Names = None, language: str | None = None) -> "Speaker":
    """What says a game's texts with these names, in this language."""
    named = checked_names(names, game.players)
    key = (language, *named.items()) if isinstance(language, str | None) else ()
    if (found := game._speakers.get(key)) is None:
        from tabletop_rules.display.speaker import Speaker

        found = Speaker(game._description.stack, language, named, game.rules.paint)
        kept(game._speakers, key, found, _MOST_SPEAKERS)
    return found


def description_of(game: Game) -> Description:
    """What load has worked out about a game."""
    return game._description


def referee_of(game: Game) -> Referee:
    """What runs its rules, for parts of the core that start or judge a game their own way."""
    return game._referee


def sampler_of(game: Game) -> Sampler:
    """What deals its samples, for parts of the core that ask where a card may lie."""
    return game._sampler


def check_game(game: object) -> None:
    """Refuse what a caller passed in place of a loaded game."""
    if not isinstance(game, Game):
        raise wrong_type("expected a game from tabletop_rules.load", game)
