"""What a host tells one seat, or a spectator."""

from typing import Any

import attrs

from tabletop_rules.engine.game import Game
from tabletop_rules.errors import Refusal
from tabletop_rules.rules.events import Event
from tabletop_rules.rules.views import View


@attrs.frozen
class Player:
    """Who has a seat. With neither a name nor a bot, the seat is free."""

    name: str | None = None
    """The person's name."""
    bot: str | None = None
    """The name of the bot that plays the seat: for good, or while its person is away."""

    @property
    def is_free(self) -> bool:
        """Whether someone can take the seat."""
        return self.name is None and self.bot is None

    @property
    def is_away(self) -> bool:
        """Whether a bot is playing for a person."""
        return self.name is not None and self.bot is not None


@attrs.frozen
class Frame:
    """The deal or one move, as its reader saw it. A move that it cannot notice has no frame."""

    events: tuple[Event, ...]
    """What happened."""
    view: View[Any]
    """The table afterwards."""
    cursor: int
    """Pass it to :meth:`Host.update` to go on after this frame."""
    game_number: int
    """1 for the table's first game, and one more for each rematch."""


@attrs.frozen
class Update:
    """A table now, with what has happened since a cursor. Its reader may know all of it."""

    game: Game
    """The game, to render views and events with."""
    seat: int | None
    """The reader's seat. ``None`` is a spectator."""
    invitation: str = attrs.field(repr=False)
    """The table's invitation, to pass on to friends."""
    players: tuple[Player, ...]
    """Who has each seat."""
    frames: tuple[Frame, ...]
    """What has happened since the cursor, in order."""
    view: View[Any] | None
    """The table now, or ``None`` until play starts."""
    cursor: int
    """Pass it to the next :meth:`Host.update`. It only rises, and lasts through a restart."""
    position: int
    """What a move from this seat must give as ``at``."""
    game_number: int
    """1 for the table's first game, and one more for each rematch."""
    time_left: float | None
    """The seconds that the people in ``view.movers`` have, or ``None`` if no clock is running."""
    problem: Refusal | None
    """A fault that the players should hear of, such as a broken bot."""

    @property
    def events(self) -> tuple[Event, ...]:
        """The events of all the frames."""
        return tuple([event for frame in self.frames for event in frame.events])
