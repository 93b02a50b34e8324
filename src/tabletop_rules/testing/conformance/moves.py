"""A move that has been made, with all that a check needs to judge it and to object."""

from random import Random
from typing import Any, NamedTuple

import attrs

from tabletop_rules.description.fields import Field
from tabletop_rules.engine.game import Game
from tabletop_rules.engine.step import Step
from tabletop_rules.records.plays import Play
from tabletop_rules.shapes.places import Path, as_written
from tabletop_rules.testing.conformance.values import fresh_hash

Seed = int | str


@attrs.frozen(eq=False)
class Move:
    """A move, with those that led to it. With no plays, it is the setting up."""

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
        """A generator that is the same whenever this move is, so that a failure comes again."""
        return Random(f"{self.seed}:{len(self.plays)}")

    def observers(self) -> list[int | None]:
        """The seats that moved and are to move, one more, and a spectator."""
        game = self.game
        movers = [*[self.mover] * bool(self.plays), game.to_move(self.state)]
        others = [seat for seat in range(game.players) if seat not in movers]
        bystander = [self.random().choice(others)] if others else []
        return list(dict.fromkeys([*movers, *bystander, None]))


def who(seat: int | None) -> str:
    """A seat, in a sentence."""
    return "a spectator" if seat is None else f"seat {seat}"


def path_in_words(state: Any, field: Field, path: Path) -> str:
    """A part of a field, as a rule would write it."""
    return field.name + "".join([f"[{at}]" for at in as_written(field.read(state), path)])


class Broken(Exception):
    """Raised by a check, with a sentence that says what is wrong."""

    def __init__(self, problem: str, *, check: str | None = None) -> None:
        """``check`` names the promise that is broken, if the check has come upon another's."""
        super().__init__(problem)
        self.check = check


class Note(NamedTuple):
    """Yielded by a check, for what may be a fault or may be meant."""

    name: str
    """Its kind, and after a colon the field or the event that it is about."""
    text: str


def raised(error: BaseException) -> str:
    """An exception, in a sentence."""
    return f"it raised {type(error).__name__}: {error}"
