"""Hypothesis strategies for any game: set-ups, and positions that legal play reaches.

Play is in many styles, so that late and rare positions come up. Hypothesis draws the first 200
moves, and examples shrink towards the fewest seats, the default options and few, plain moves.
A failing example is reported with the call of :func:`~tabletop_rules.testing.scripted` that
plays it again.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache, partial
from random import Random
from typing import Any, ClassVar, NamedTuple

from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import PluginError, SetupError
from tabletop_rules.extras import needs_extra
from tabletop_rules.records.match import Match
from tabletop_rules.records.plays import Play
from tabletop_rules.registry.loading import Named
from tabletop_rules.rules.base import Rules
from tabletop_rules.testing.conformance.search import traits
from tabletop_rules.testing.conformance.setups import setups_of, with_default
from tabletop_rules.testing.conformance.styles import (
    MOST_MOVES,
    Style,
    filled_in,
    legal_plays,
    styles_to_the_end,
)

with needs_extra("testing"):
    from hypothesis import currently_in_test_context, note
    from hypothesis import strategies as st
    from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

__all__ = ["MatchMachine", "finished_matches", "matches", "setups", "states"]

_KEPT = 7
_DRAWN_MOVES = 200
# With fewer picks, Hypothesis is dropping moves, and random ones must not take their place.
_ENOUGH_PICKS = 190
_MOVES_IN_ONE_STYLE = 500
_SEEDS = st.integers(0, 2**32)
_LAST_PICK = 255
_MOVES_IN_A_RUN = 60


def setups(
    name: str | type[Rules[Any]],
    *,
    variants: Iterable[Named] = (),
    players: int | None = None,
    options: Mapping[str, object] | None = None,
    plugins: Iterable[object] = (),
) -> st.SearchStrategy[Game]:
    """The loaded games that :func:`~tabletop_rules.testing.check` plays for these arguments.

    Now and then an option is put back to its default, so that a failure can shed it.
    """
    played = setups_of(name, variants, players, options, plugins)
    plainer = cache(partial(with_default, usual=played[0]))

    @st.composite
    def drawn(draw: st.DrawFn) -> Game:
        game = draw(st.sampled_from(played))
        for option in game.options:
            game = game if draw(st.integers(0, _KEPT)) else plainer(game, option)
        return game

    return drawn()


def finished_matches(game: Game | st.SearchStrategy[Game]) -> st.SearchStrategy[Match]:
    """Whole games, played to the end. Give one game, or a strategy such as :func:`setups`."""
    return _finished_matches(_strategy_for(game))


def matches(game: Game | st.SearchStrategy[Game]) -> st.SearchStrategy[Match]:
    """Matches stopped at any point, from before the first move to after the last."""
    return _matches(_strategy_for(game))


def states(game: Game) -> st.SearchStrategy[Any]:
    """The states of :func:`matches`."""
    return matches(game).map(lambda match: match.state)


@st.composite
def _finished_matches(draw: st.DrawFn, games: st.SearchStrategy[Game]) -> Match:
    match, _ = _drawn(draw, games)
    if not match.state.over:
        # A race between the verbs gives a short ending, in any game.
        tastes = [{}, *[{verb: 1000.0} for verb in description_of(match.game).moves.verbs]]
        race = zip(*[_onwards(match, Random(0), verbs) for verbs in tastes], strict=False)
        match = next(each for level in race for each in level if each.state.over)
    _note_moves(match)
    return match


@st.composite
def _matches(draw: st.DrawFn, games: st.SearchStrategy[Game]) -> Match:
    match, is_shrunk = _drawn(draw, games)
    numbers = _turning_points(match) if draw(st.booleans()) else range(match.move_count + 1)
    # An index stays valid when moves before it are dropped: past the end, it means the end.
    index = draw(st.sampled_from(range(MOST_MOVES if is_shrunk else len(numbers))))
    if index < len(numbers):
        match = match.at(numbers[index])
    _note_moves(match)
    return match


def _drawn(draw: st.DrawFn, games: st.SearchStrategy[Game]) -> tuple[Match, bool]:
    """A whole game, or only its drawn moves if these have been shrunk. Also, whether they have."""
    game, seed, run = draw(games), draw(_SEEDS), draw(_runs(_DRAWN_MOVES))
    match = _after_run(Match.start(game, seed), run)
    if len(run.picks) < _ENOUGH_PICKS:
        return match, True
    onwards = _onwards(match, Random(run.style), None)
    return next(each for each in onwards if each.state.over), False


def _onwards(match: Match, random: Random, verbs: Mapping[str, float] | None) -> Iterator[Match]:
    """This match and those after each random move, for a caller that stops at the end."""
    yield match
    for style in styles_to_the_end(match.game, random, _MOVES_IN_ONE_STYLE, verbs):
        match = _after(match, style.choose(match.state))
        yield match
    raise PluginError(f"{match.game} is not over after {MOST_MOVES:,} moves: run `tabletop check`")


def _turning_points(match: Match) -> list[int]:
    """The few positions at which the game first had some trait."""
    every = [match]
    while every[-1].move_count:
        every.append(every[-1].undo())
    firsts = {trait: each.move_count for each in every for trait in traits(each.game, each.state)}
    return sorted(set(firsts.values()))


def _strategy_for(game: object) -> st.SearchStrategy[Game]:
    """A strategy for one game, or the strategy that was given."""
    if not isinstance(game, Game | st.SearchStrategy):
        raise SetupError("expected a game from tabletop_rules.load, or a strategy such as setups")
    return st.just(game) if isinstance(game, Game) else game


class _Run(NamedTuple):
    """Moves in one style. Style 0 likes all moves equally.

    Each move is one byte, a *pick*: a low one takes an early legal move, and 0 takes none.
    Hypothesis shrinks bytes towards 0, which makes moves plainer and then drops them.
    """

    style: int
    picks: list[int]


def _runs(most: int) -> st.SearchStrategy[_Run]:
    """The number of bytes is fixed, so that no example is too large, however long its game is."""
    # The style is no integer of its own, since Hypothesis copies like values over each other,
    # and most examples would then be near repeats.
    drawn = st.binary(min_size=most + 2, max_size=most + 2)
    return drawn.map(lambda run: _Run(int.from_bytes(run[:2]), [*filter(None, run[2:])]))


def _after_run(match: Match, run: _Run) -> Match:
    """The match after a move for each pick, or at its end."""
    random = Random(run.style)
    offset = random.random() if run.style else 0  # so that moves between two picks come up too
    style = Style(match.game, random, None if run.style else {})
    for pick in run.picks:
        if match.state.over:
            break
        match = _after(match, style.choose(match.state, (pick - 1 + offset) / _LAST_PICK))
    return match


def _after(match: Match, play: Play) -> Match:
    """The match after a move. If a rule raises an exception, the report says how to get there."""
    try:
        return match.play(play.action, seat=play.by)
    except Exception:
        _note_moves(match, play)
        raise


def _note_moves(match: Match, *further: Play) -> None:
    """If this example fails, report the call of ``scripted`` that plays it again."""
    if currently_in_test_context():
        note(_ScriptedCall(match, further))


class _ScriptedCall:
    """Hypothesis asks for the text only when it prints it."""

    def __init__(self, match: Match, further: tuple[Play, ...]) -> None:
        self._match, self._further = match, further

    def __repr__(self) -> str:
        moves = [
            str(action) if seat is None else (seat, str(action))
            for action, seat in (*self._match._plays(), *self._further)
        ]
        arguments = ", ".join(["game", *map(repr, moves), f"seed={self._match._seed!r}"])
        remark = ", and the last move raises" if self._further else ""
        return f"# game is {self._match.game!r}{remark}\nmatch = scripted({arguments})"


class MatchMachine(RuleBasedStateMachine):
    """Plays, undoes, saves and loads a match, in any order. Subclass it to add invariants.

    It checks that undoing and loading give the states and events that were there before::

        class MyGame(MatchMachine):
            game = setups("my-game")

            @invariant()
            def no_score_is_below_zero(self):
                assert min(self.match.game.scores(self.match.state)) >= 0

        TestMyGame = MyGame.TestCase
    """

    game: ClassVar[Game | st.SearchStrategy[Game]]
    """What to play: a loaded game, or a strategy such as :func:`setups`. A subclass sets it."""
    match: Match
    """The match now. Its ``game`` is the one being played."""

    def __init__(self) -> None:
        if not hasattr(self, "game"):
            raise SetupError(
                f"{type(self).__name__} names no game: in a subclass of MatchMachine, "
                "set game = tabletop_rules.load(...) or game = setups(...)"
            )
        self._games = _strategy_for(self.game)
        self._saved: tuple[str, Match] | None = None
        super().__init__()

    @initialize(game=st.runner().flatmap(lambda machine: machine._games), seed=_SEEDS)
    def start(self, game: Game, seed: int) -> None:
        """Set the game up."""
        self.match = Match.start(game, seed)

    @precondition(lambda self: not self.match.state.over)
    @rule(index=st.integers(min_value=0))
    def play(self, index: int) -> None:
        """Make one move. The index counts round the legal moves of all seats."""
        plays = legal_plays(self.match.game, self.match.state)
        rest, at = divmod(index, len(plays))
        self.match = _after(self.match, filled_in(plays[at], rest % (_LAST_PICK + 1) / _LAST_PICK))

    @precondition(lambda self: not self.match.state.over)
    @rule(run=_runs(_MOVES_IN_A_RUN))
    def play_many(self, run: _Run) -> None:
        """Make a run of moves in one style, to reach late positions."""
        self.match = _after_run(self.match, run)

    @precondition(lambda self: self.match.move_count)
    @rule()
    def undo(self) -> None:
        """Take back a move, and compare with a new match that never made it."""
        expected = Match.start(self.match.game, self.match._seed, script=self.match._script)
        for play in self.match._plays()[:-1]:
            expected = expected.play(play.action, seat=play.by)
        undone = self.match.undo()
        _compare("undo", undone, expected)
        self.match = undone

    @rule()
    def save(self) -> None:
        """Keep the record of the match, in memory."""
        self._saved = self.match.dumps(), self.match

    @precondition(lambda self: self._saved)
    @rule()
    def load(self) -> None:
        """Go on from the last record, and compare with the match that was saved."""
        assert self._saved
        record, self.match = self._saved
        loaded = Match.loads(record, plugins=description_of(self.match.game).origin.plugins)
        _compare("load", loaded, self.match)
        self.match = loaded

    def teardown(self) -> None:
        """Add the seed and the moves to the report of a failure."""
        if hasattr(self, "match"):
            _note_moves(self.match)


def _compare(rule_name: str, got: Match, expected: Match) -> None:
    if got._plays() != expected._plays():
        raise AssertionError(f"{rule_name} gives other moves")
    for number, (ours, theirs) in enumerate(zip(got._steps(0), expected._steps(0), strict=True)):
        if ours != theirs:
            what = "other events" if ours.state == theirs.state else "another state"
            when = f"move {number}" if number else "setting up"
            raise AssertionError(f"{rule_name} gives {what} after {when}")
