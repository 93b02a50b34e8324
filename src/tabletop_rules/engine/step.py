"""The result of a move, with what happened in it."""

from collections.abc import Sequence
from typing import Any, Generic

import attrs

from tabletop_rules.description.fields import Fields
from tabletop_rules.rules.events import Event
from tabletop_rules.rules.seats import checked_seat
from tabletop_rules.rules.state import State
from tabletop_rules.rules.views import S


@attrs.frozen(repr=False)
class Step(Generic[S]):
    """A state and the events that led to it. It holds secrets: hand out only ``events(seat)``."""

    state: S
    """The state after the move."""
    all_events: tuple[Event, ...]
    """The events with nothing hidden, for a referee."""
    _players: int
    _overheard: frozenset[tuple[int, int | None]] = frozenset()

    def __repr__(self) -> str:
        return "Step(<secret>)"

    def events(self, seat: int | None) -> tuple[Event, ...]:
        """What happened, as this seat may know it. ``None`` is a spectator."""
        seat = checked_seat(seat, self._players)
        seen = [
            event.as_seen_by(event.seat if (index, seat) in self._overheard else seat)  # type: ignore[attr-defined]
            for index, event in enumerate(self.all_events)
        ]
        return tuple([event for event in seen if event is not None])


def overheard(
    fields: Fields, state: State, events: Sequence[Any], seats: range
) -> frozenset[tuple[int, int | None]]:
    """Each event, by index, with each seat that ``redeclare`` tells it as its own seat is told."""
    if not fields.telling:
        return frozenset()
    return frozenset(
        (index, seat)
        for field, classes in fields.telling
        for index, event in enumerate(events)
        if isinstance(event, classes)
        for seat in (*seats, None)
        if field.visibility.shows_faces(state, seat, events[index].seat)
    )
