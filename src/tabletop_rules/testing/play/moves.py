"""A move that has been made, with all that a check needs to judge it."""

import sys
from random import Random
from typing import Any

import attrs

from tabletop_rules._speed.interning import Interned
from tabletop_rules.components.piles import Place
from tabletop_rules.engine.game import Game
from tabletop_rules.engine.step import Step
from tabletop_rules.records.plays import Play

Seed = int | str


@attrs.frozen(eq=False)
class Move:
    """The last move of a line of play. With no plays, it is the setting up."""

    game: Game
    seed: Seed
    plays: tuple[Play, ...]
    before: Any
    """The state before it, or ``None`` for the setting up."""
    before_hash: int
    """The :func:`fresh_hash` that ``before`` had until the move was made."""
    step: Step

    @classmethod
    def opening(cls, game: Game, seed: Seed) -> "Move":
        """Set a game up."""
        return cls(game, seed, (), None, 0, game.opening(seed))

    def then(self, play: Play) -> "Move":
        """Make the next move."""
        state = self.state
        untouched, step = fresh_hash(state), self.game.step(state, play.action, seat=play.by)
        return Move(self.game, self.seed, (*self.plays, play), state, untouched, step)

    @property
    def state(self) -> Any:
        """The state after it."""
        return self.step.state

    def applied(self) -> Any:
        """The state after it, worked out again with no events."""
        game = self.game
        return self.plays[-1].applied(game, self.before) if self.plays else game.start(self.seed)

    def stepped(self) -> Step:
        """The move, made again."""
        if not self.plays:
            return self.game.opening(self.seed)
        return self.game.step(self.before, self.plays[-1].action, seat=self.plays[-1].by)

    @property
    def mover(self) -> int | None:
        """The seat that made it, or ``None`` for the setting up."""
        return self.plays[-1].sender(self.game, self.before) if self.plays else None

    def random(self) -> Random:
        """A generator that depends only on the line of play, so that a failure comes again."""
        return Random(f"{self.seed}:{len(self.plays)}")

    def observers(self) -> list[int | None]:
        """The seats that moved and are to move, one more, and a spectator."""
        game = self.game
        movers = [*[self.mover] * bool(self.plays), game.to_move(self.state)]
        others = [seat for seat in range(game.players) if seat not in movers]
        bystander = [self.random().choice(others)] if others else []
        return list(dict.fromkeys([*movers, *bystander, None]))


def fresh_hash(value: Any) -> int:
    """A hash that shows a change in place. From Python 3.14, a tuple remembers its own."""
    if sys.version_info < (3, 14):
        return hash(value)
    if isinstance(value, tuple):
        return hash(tuple([fresh_hash(each) for each in value]))
    if isinstance(value, Place | Interned) or not attrs.has(type(value)):
        return hash(value)
    fields = [f for f in attrs.fields(type(value)) if f.eq and not f.eq_key and f.hash is not False]
    return fresh_hash(tuple([getattr(value, field.name) for field in fields]))


def who(seat: int | None) -> str:
    """A seat, in a sentence."""
    return "a spectator" if seat is None else f"seat {seat}"
