"""A move that has been made, with all that a check needs to judge it."""

from random import Random
from typing import Any

import attrs

from tabletop_rules.engine.game import Game
from tabletop_rules.engine.step import Step
from tabletop_rules.rules.actions import Action

Seed = int | str


@attrs.frozen(eq=False)
class Move:
    """The last move of a line of play. With no actions, it is the setting up."""

    game: Game
    seed: Seed
    actions: tuple[Action, ...]
    before: Any
    """The state before it, or ``None`` for the setting up."""
    before_hash: int
    """The hash that ``before`` had until the move was made."""
    step: Step

    @classmethod
    def opening(cls, game: Game, seed: Seed) -> "Move":
        """Set a game up."""
        return cls(game, seed, (), None, 0, game.opening(seed))

    def then(self, action: Action) -> "Move":
        """Make the next move."""
        state = self.state
        untouched, step = hash(state), self.game.step(state, action)
        return Move(self.game, self.seed, (*self.actions, action), state, untouched, step)

    @property
    def state(self) -> Any:
        """The state after it."""
        return self.step.state

    def applied(self) -> Any:
        """The state after it, worked out again with no events."""
        game = self.game
        return game.apply(self.before, self.actions[-1]) if self.actions else game.start(self.seed)

    def stepped(self) -> Step:
        """The move, made again."""
        game = self.game
        return game.step(self.before, self.actions[-1]) if self.actions else game.opening(self.seed)

    def random(self) -> Random:
        """A generator that depends only on the line of play, so that a failure comes again."""
        return Random(f"{self.seed}:{len(self.actions)}")

    def observers(self) -> list[int | None]:
        """The seats that moved and are to move, one more, and a spectator."""
        game = self.game
        movers = [game.to_move(state) for state in (self.before, self.state) if state is not None]
        others = [seat for seat in range(game.players) if seat not in movers]
        bystander = [self.random().choice(others)] if others else []
        return list(dict.fromkeys([*movers, *bystander, None]))


def who(seat: int | None) -> str:
    """A seat, in a sentence."""
    return "a spectator" if seat is None else f"seat {seat}"
