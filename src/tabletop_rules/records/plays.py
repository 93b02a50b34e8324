"""A move with the seat that made it."""

from typing import Any, NamedTuple

from tabletop_rules.engine.game import Game
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.seats import MOVER, Mover
from tabletop_rules.rules.state import State


class Play(NamedTuple):
    """An action, and its seat if that was not the seat to move."""

    action: Action
    seat: int | None = None

    @classmethod
    def of(cls, game: Game, state: State, seat: int | None, action: Action) -> "Play":
        """This seat's move in this state."""
        return cls(action, None if seat == game.to_move(state) else seat)

    def __str__(self) -> str:
        return str(self.action) if self.seat is None else f"seat {self.seat}: {self.action}"

    @property
    def by(self) -> int | Mover:
        """What to pass as ``seat=``."""
        return MOVER if self.seat is None else self.seat

    def sender(self, game: Game, before: State) -> int:
        """The seat that made it."""
        return (game.to_move(before) or 0) if self.seat is None else self.seat

    def applied(self, game: Game, before: State) -> Any:
        """The state after it."""
        return game.apply(before, self.action, seat=self.by)
