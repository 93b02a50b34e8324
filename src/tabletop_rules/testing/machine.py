"""A Hypothesis state machine that plays, undoes, saves and loads a match."""

from typing import ClassVar

from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import SetupError
from tabletop_rules.extras import needs_extra
from tabletop_rules.records.match import Match
from tabletop_rules.testing.picks import SEEDS, Run, after, after_run, games, note_moves, runs
from tabletop_rules.testing.play.styles import legal_plays

with needs_extra("testing"):
    from hypothesis import strategies as st
    from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

_MOVES_IN_A_RUN = 60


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
        self._games = games(self.game)
        self._saved: tuple[str, Match] | None = None
        super().__init__()

    @initialize(game=st.runner().flatmap(lambda machine: machine._games), seed=SEEDS)
    def start(self, game: Game, seed: int) -> None:
        """Set the game up."""
        self.match = Match.start(game, seed)

    @precondition(lambda self: not self.match.state.over)
    @rule(index=st.integers(min_value=0))
    def play(self, index: int) -> None:
        """Make one move. The index counts round the legal moves of all seats."""
        plays = legal_plays(self.match.game, self.match.state)
        self.match = after(self.match, plays[index % len(plays)])

    @precondition(lambda self: not self.match.state.over)
    @rule(run=runs(_MOVES_IN_A_RUN))
    def play_many(self, run: Run) -> None:
        """Make a run of moves in one style, to reach late positions."""
        self.match = after_run(self.match, run)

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
            note_moves(self.match)


def _compare(rule_name: str, got: Match, expected: Match) -> None:
    if got._plays() != expected._plays():
        raise AssertionError(f"{rule_name} gives other moves")
    for number, (ours, theirs) in enumerate(zip(got._steps(0), expected._steps(0), strict=True)):
        if ours != theirs:
            what = "other events" if ours.state == theirs.state else "another state"
            when = f"move {number}" if number else "setting up"
            raise AssertionError(f"{rule_name} gives {what} after {when}")
