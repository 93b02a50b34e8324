"""What the adapters share: action ids, the move limit and rewards."""

from typing import Final

from tabletop_rules.engine.game import Game
from tabletop_rules.errors import IllegalAction, Refusal, SetupError, as_whole_number, quote
from tabletop_rules.rules.state import State

MAX_MOVES: Final = 10_000
LARGEST_INT: Final = 2**31 - 1
"""What a parameter of OpenSpiel can hold."""


def checked_limit(max_moves: object) -> int:
    """A move limit as an ``int``."""
    number = as_whole_number(max_moves)
    if number is None or not 1 <= number <= LARGEST_INT:
        raise SetupError(
            f"max_moves is a whole number from 1 to {LARGEST_INT}, not {quote(max_moves)}"
        )
    return number


def checked_id(given: object, count: int, what: str = "an action id") -> int:
    """One of ``count`` ids as an ``int``."""
    if type(given) is int and 0 <= given < count:
        return given
    number = as_whole_number(given)
    if number is None or not 0 <= number < count:
        message = f"{what} is a whole number from 0 to {count - 1}, not {quote(given)}"
        raise IllegalAction(Refusal("unknown-action", message))
    return number


def ended(game: Game, state: State, max_moves: int) -> IllegalAction:
    """The error for a move after the end of a game or after the move limit."""
    if game.is_over(state):
        return IllegalAction(Refusal("game-over", "the game is over"))
    message = f"the game was cut off at its limit of {max_moves} moves: raise max_moves"
    return IllegalAction(Refusal("move-limit", message))


def returns(game: Game, state: State) -> list[float]:
    """Once a game is over, its winners share 1 and the other seats share -1. Until then, 0."""
    if not game.is_over(state):
        return [0.0] * game.players
    winners = set(game.winners(state))
    losers = game.players - len(winners)
    return [1 / len(winners) if seat in winners else -1 / losers for seat in range(game.players)]
