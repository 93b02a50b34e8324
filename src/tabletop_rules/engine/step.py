"""The result of a move, with what happened in it."""

from typing import Generic

import attrs

from tabletop_rules.rules.events import Event
from tabletop_rules.rules.seats import checked_seat
from tabletop_rules.rules.views import S


@attrs.frozen(repr=False)
class Step(Generic[S]):
    """A state and the events that led to it. It holds secrets: hand out only ``events(seat)``."""

    state: S
    """The state after the move."""
    all_events: tuple[Event, ...]
    """The events with nothing hidden, for a referee."""
    _players: int

    def __repr__(self) -> str:
        return "Step(<secret>)"

    def events(self, seat: int | None) -> tuple[Event, ...]:
        """What happened, as this seat may know it. ``None`` is a spectator."""
        seat = checked_seat(seat, self._players)
        seen = [event.as_seen_by(seat) for event in self.all_events]
        return tuple([event for event in seen if event is not None])
