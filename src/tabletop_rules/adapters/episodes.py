"""What the adapters share: action ids, whom to ask, and how an episode ends."""

from collections.abc import Sequence
from typing import Any, Final, Literal, Self, TypeAlias, get_args

import attrs

from tabletop_rules.engine.asking import asking_order, for_a_glance, question
from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import (
    IllegalAction,
    Refusal,
    SetupError,
    as_whole_number,
    listing,
    quote,
)
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.groups import PASS
from tabletop_rules.rules.state import State
from tabletop_rules.rules.views import View

MAX_MOVES: Final = 10_000
LARGEST_INT: Final = 2**31 - 1
"""What a parameter of OpenSpiel can hold."""

Rewards: TypeAlias = Literal["payoffs", "scores"]


def check_choice(name: str, given: object, choices: Any) -> None:
    """Refuse an argument that is not among the values of a ``Literal``."""
    if not isinstance(given, str | None) or given not in get_args(choices):
        raise SetupError(f"{name} is {listing(map(repr, get_args(choices)))}, not {quote(given)}")


def checked_id(given: object, count: int, what: str = "an action id") -> int:
    """One of ``count`` ids as an ``int``."""
    if type(given) is int and 0 <= given < count:
        return given
    number = as_whole_number(given)
    if number is None or not 0 <= number < count:
        message = f"{what} is a whole number from 0 to {count - 1}, not {quote(given)}"
        raise IllegalAction(Refusal("unknown-action", message))
    return number


@attrs.define
class Position:
    """A state, with the one seat that an adapter asks next.

    Before each ordinary turn of a game with moves out of turn, it asks every other seat. To ask
    only those that have such a move would tell who has one.
    """

    game: Game
    state: State
    steps: int
    """The answers so far. To decline counts as one."""
    asking: Sequence[int]
    """The seats still to ask in this state, next first. It is empty once the game is over."""

    @classmethod
    def at(cls, game: Game, state: State, steps: int = 0) -> "Position":
        """A state in which nobody has been asked yet."""
        return cls(game, state, steps, asking_order(game, state, steps))

    def view(self, seat: int | None, is_glance: bool = False) -> View[Any]:
        """What a seat may know. If it is being asked out of turn, it may also ``pass``."""
        state = for_a_glance(self.state) if is_glance and self.state._trail else self.state
        if len(self.asking) > 1 and seat is not None and seat == self.asking[0]:
            return question(self.game, state, seat)
        return self.game.view(state, seat)

    def legal_actions(self) -> Sequence[Action]:
        """The answers of the seat that is asked."""
        if not description_of(self.game).has_several or not self.asking:
            return self.game.legal_actions(self.state)
        return self.view(self.asking[0], True).legal_actions

    def legal_ids(self) -> list[int]:
        """The same as ids."""
        ids = description_of(self.game).moves.ids
        return sorted({ids[action] for action in self.legal_actions()})

    def declines(self, action: Action) -> bool:
        """Whether this answer is no move at all."""
        return action is PASS and len(self.asking) > 1

    def after(self, action: Action) -> "Position":
        """The position after the seat that is asked has answered."""
        if not description_of(self.game).has_several:
            seat = self.game.to_move(state := self.game.apply(self.state, action))
            return Position(self.game, state, self.steps + 1, () if seat is None else (seat,))
        if self.declines(action):
            return Position(self.game, self.state, self.steps + 1, self.asking[1:])
        state = self.game.apply(self.state, action, seat=self.asking[0])
        return self.at(self.game, state, self.steps + 1)


class Terms:
    """What every adapter is told: the game, when to cut it off, and what to pay."""

    def __init__(self, game: Game, max_moves: int, rewards: Rewards) -> None:
        check_choice("rewards", rewards, Rewards)
        limit = as_whole_number(max_moves)
        if limit is None or not 1 <= limit <= LARGEST_INT:
            raise SetupError(
                f"max_moves is a whole number from 1 to {LARGEST_INT}, not {quote(max_moves)}"
            )
        self.game, self.max_moves, self.rewards = game, limit, rewards

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def goes_on(self, position: Position) -> bool:
        """Whether the game is neither over nor cut off."""
        return bool(position.asking) and position.steps < self.max_moves

    def paid(self, position: Position) -> tuple[float, ...]:
        """Each seat's reward for a game that is over or cut off."""
        game, state = position.game, position.state
        if self.rewards == "payoffs":
            return game.payoffs(state)
        # Also when it is cut off: a reward of 0 would pay a seat with penalties to stall.
        sign = -1 if game.rules.low_score_wins else 1
        return tuple([float(sign * score) for score in game.scores(state)])

    def ended(self, position: Position) -> IllegalAction:
        """The error for a move after the end of a game or after the move limit."""
        if not position.asking:
            return IllegalAction(Refusal("game-over", "the game is over"))
        message = f"the game was cut off at its limit of {self.max_moves} moves: raise max_moves"
        return IllegalAction(Refusal("move-limit", message))
