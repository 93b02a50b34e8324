"""Moves that Hypothesis draws, and so can simplify.

Each move is one byte, a *pick*: a low one takes an early legal move, and 0 takes none. Hypothesis
shrinks bytes towards 0, which makes moves plainer and then drops them. The number of bytes is
fixed, so that no example is too large, however long its game is.
"""

from bisect import bisect
from itertools import accumulate
from random import Random
from typing import Any, NamedTuple

from tabletop_rules.engine.game import Game
from tabletop_rules.errors import SetupError
from tabletop_rules.extras import needs_extra
from tabletop_rules.records.match import Match
from tabletop_rules.records.plays import Play
from tabletop_rules.testing.play.styles import Style

with needs_extra("testing"):
    from hypothesis import currently_in_test_context, note
    from hypothesis import strategies as st

SEEDS = st.integers(0, 2**32)
_LAST_PICK = 255


def games(game: object) -> st.SearchStrategy[Game]:
    """A strategy for one game, or the strategy that was given."""
    if not isinstance(game, Game | st.SearchStrategy):
        raise SetupError("expected a game from tabletop_rules.load, or a strategy such as setups")
    return st.just(game) if isinstance(game, Game) else game


class Run(NamedTuple):
    """Moves in one style. Style 0 likes all moves equally."""

    style: int
    picks: list[int]


def runs(most: int) -> st.SearchStrategy[Run]:
    """Runs of nearly this many picks, of which shrinking can drop any."""
    # The style is no integer of its own, since Hypothesis copies like values over each other,
    # and most examples would then be near repeats.
    return st.binary(min_size=most + 2, max_size=most + 2).map(_run)


def _run(drawn: bytes) -> Run:
    return Run(int.from_bytes(drawn[:2]), [pick for pick in drawn[2:] if pick])


def after_run(match: Match, run: Run) -> Match:
    """The match after a move for each pick, or at its end."""
    style, picks = run
    random = _Steered(style)
    offset = random.random() if style else 0  # so that moves between two picks come up too
    player = Style(match.game, random, None if style else {})
    for pick in picks:
        if match.state.over:
            break
        random.share = (pick - 1 + offset) / _LAST_PICK
        match = after(match, player.choose(match.state))
    return match


class _Steered(Random):
    """Leaves a style's tastes to chance, but not its choice of a move."""

    share = 0.0

    def choices(self, population: Any, weights: Any = None, **_: Any) -> list[Any]:
        bounds = list(accumulate(weights))
        return [population[bisect(bounds, self.share * bounds[-1], hi=len(bounds) - 1)]]


def after(match: Match, play: Play) -> Match:
    """The match after a move. If a rule raises an exception, the report says how to get there."""
    try:
        return match.play(play.action, seat=play.by)
    except Exception:
        note_moves(match, play)
        raise


def note_moves(match: Match, *further: Play) -> None:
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
