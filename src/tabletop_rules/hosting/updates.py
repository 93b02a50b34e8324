"""What a host tells one seat, or a spectator."""

from typing import Any

import attrs

from tabletop_rules.engine.game import Game
from tabletop_rules.errors import Refusal
from tabletop_rules.rules.events import Event
from tabletop_rules.rules.seats import Seat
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
class BotMoved(Event):
    """Comes before the events of a move that a bot made for a person."""

    sentence = "A bot moves for seat {seat}."

    seat: Seat


@attrs.frozen
class TookBack(Event):
    """The table is again as it was at ``cursor``. What the frames since then told is undone."""

    sentence = "Seat {seat} takes a move back."

    seat: Seat
    cursor: int


@attrs.frozen
class DealChosen(Event):
    """Comes after the deal and the moves of a match that the table was opened on."""

    sentence = "This deal was chosen, so whoever opened the table may know every card."


@attrs.frozen
class Takeback:
    """A request to take a move back, with all the moves since."""

    id: int
    """Pass it to :meth:`Host.answer`."""
    seat: int
    """Who asks."""
    reason: Refusal
    """Why it needs consent. The code is ``used-chance``, ``saw-secret``, ``showed-secret``,
    ``answered`` or ``out-of-time``."""
    events: tuple[Event, ...]
    """What would be undone, as the reader saw it."""
    waiting: tuple[int, ...]
    """The people who have yet to agree. It is empty once one has refused."""
    refused_by: int | None
    """The seat that has refused."""


@attrs.frozen
class Frame:
    """The deal, a move or a takeback, as its reader saw it. One that it cannot notice has none."""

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
    """The reader's seat, which changes if the table rotates. ``None`` is a spectator."""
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
    clock: float | None
    """The seconds for a move."""
    is_chosen: bool
    """Whether this game's deal was chosen."""
    opener: int | None
    """The seat of the first person who joined. If that one gives it up, another's."""
    timed_out: tuple[int, ...]
    """The people who are away because their time ran out."""
    offered: tuple[int, ...]
    """The lost seats that the opener has made a link to."""
    ready: tuple[int, ...]
    """The people who have asked for a rematch."""
    can_take_back: bool
    """Whether the reader has a move for :meth:`Host.take_back`."""
    takeback: Takeback | None
    """The request for a takeback, until the next move."""

    @property
    def events(self) -> tuple[Event, ...]:
        """The events of all the frames."""
        return tuple([event for frame in self.frames for event in frame.events])
