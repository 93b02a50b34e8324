"""The result of a finished game is consistent."""

from collections.abc import Iterator

from tabletop_rules.bots.rewards import beyond_bounds, declared_bounds, off_zero
from tabletop_rules.engine.game import description_of
from tabletop_rules.testing.errors import Broken, Note
from tabletop_rules.testing.play.moves import Move


def result_adds_up(move: Move) -> Iterator[Note]:
    """The payoffs have the sum and the bounds declared, and no loser has outdone a winner."""
    game, state = move.game, move.state
    if not state.over:
        return
    scores, winners, payoffs = game.scores(state), game.winners(state), game.payoffs(state)
    if problem := beyond_bounds(payoffs, declared_bounds(game)):
        raise Broken(problem)
    if description_of(game).stack.is_zero_sum and (problem := off_zero(payoffs)):
        if description_of(game).has_payoffs:
            raise Broken(f"{problem}: fix the rule payoffs, or give the variant zero_sum=False")
        # With no payoffs of its own, a game may well use that name for its scores.
        yield Note("payoffs", f"{problem}: the default payoffs need two or more sides of one size")
    sides = [side for side in game.teams(state) if not set(side).isdisjoint(winners)]
    losers = set(range(game.players)).difference(*sides)
    sign = -1 if game.rules.low_score_wins else 1
    for what, values, signed in (
        ("scores", scores, [sign * score for score in scores]),
        ("payoffs", payoffs, payoffs),
    ):
        # A side wins by its best seat.
        bests = [max(signed[seat] for seat in side) for side in sides]
        if any(signed[loser] > best for loser in losers for best in bests):
            low = ", where the lowest is best" * (what == "scores" and sign < 0)
            yield Note("winners", f"the winners are {winners}, but the {what} are {values}{low}")
            return
