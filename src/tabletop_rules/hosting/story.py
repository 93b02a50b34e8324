"""A match as each reader has seen it.

A count of moves would give away a secret move out of turn. So each reader has its own count, of
the moves that it made or could notice, and its cursors and positions are made from that. A takeback
counts as one more, so they never go down.
"""

from collections.abc import Iterable
from typing import Any, Final, NamedTuple, Self

import attrs

from tabletop_rules.errors import RecordError
from tabletop_rules.hosting.saved import Entry
from tabletop_rules.hosting.updates import BotMoved, DealChosen, Frame, TookBack
from tabletop_rules.records.match import Match
from tabletop_rules.records.takebacks import before_last_move
from tabletop_rules.rules.events import Event
from tabletop_rules.rules.groups import Group
from tabletop_rules.rules.seats import MOVER, Seat
from tabletop_rules.rules.state import awaited
from tabletop_rules.rules.views import View

CURSORS_PER_GAME: Final = 1_000_000  # more than a record has room for


class Seen(NamedTuple):
    """One reader's part of the story."""

    told: tuple[tuple[Match, tuple[Event, ...]], ...]
    """For each of its frames, the match and the events."""
    view: View[Any]
    asked_at: int
    """How many frames there were when the reader's present choice arose."""

    def then(self, match: Match, events: tuple[Event, ...], view: View[Any]) -> "Seen":
        """With one more frame."""
        return Seen((*self.told, (match, events)), view, len(self.told) + 1)


@attrs.frozen(eq=False, repr=False)
class Story:
    """A match, and what each seat and the spectators (``None``) have seen of it."""

    match: Match
    number: int
    seen: dict[int | None, Seen]
    log: tuple[Entry, ...] = ()
    chosen: int | None = None
    """If the deal was chosen, the number of moves that came with it."""
    earlier_ends: dict[int | None, int] = attrs.field(factory=dict)
    """Each reader's last cursor in the game before, if known. It then needs no more of that."""

    @classmethod
    def of(cls, match: Match, number: int, log: Iterable[Entry] = ()) -> Self:
        """The story of a match's deal, and then of a log."""
        dealt, game = match.at(0), match.game
        seen = {
            reader: Seen(((dealt, dealt.events(reader)),), game.view(dealt.state, reader), 1)
            for reader in (*range(game.players), None)
        }
        story = cls(dealt, number, seen)
        for entry in log:
            if entry.kind in ("move", "bot"):
                seat = MOVER if entry.seat is None else entry.seat
                after = story.match._replay(entry.what, seat, entry.digest)
                story = story.moved(after, entry.what, by_stand_in=entry.kind == "bot")
            elif entry.kind == "back" and entry.seat is not None:
                story = story.taken_back(entry.seat, entry.what)
            elif entry.kind == "chosen":
                story = story._as_chosen()
            else:
                raise RecordError("its log has an unknown entry")
        return story

    def moved(self, after: Match, action: str, *, by_stand_in: bool) -> Self:
        """The story after a move."""
        mover, head, seen = after._last_seat(), awaited(after.state), dict(self.seen)
        # A group that has only just opened has no answers.
        stays_open = isinstance(head, Group) and head._answer_of(mover) is not None
        for reader, old in self.seen.items():
            view, events = after.game.view(after.state, reader), after._step.events(reader)
            if reader == mover or events or view != old.view:
                # Who made a move out of turn may be a secret, unless an event names the seat.
                if by_stand_in and mover in (reader, *old.view.movers, *_seats_in(events)):
                    events = (BotMoved(Seat(mover)), *events)
                new = old.then(after, events, view)
                is_same_choice = stays_open and reader != mover
                seen[reader] = new._replace(asked_at=old.asked_at) if is_same_choice else new
        entry = Entry("bot" if by_stand_in else "move", mover, action, after._last_digest)
        return attrs.evolve(self, match=after, seen=seen, log=(*self.log, entry))

    def taken_back(self, seat: int, move_count: int) -> Self:
        """With only so many moves left. Those who noticed none of the others are told nothing."""
        match, seen = self.match.at(move_count), dict(self.seen)
        for reader, old in self.seen.items():
            kept = max(at for at, (m, _) in enumerate(old.told, 1) if m.move_count <= move_count)
            if kept < len(old.told):
                event = TookBack(Seat(seat), self._first + kept)
                view = match.game.view(match.state, reader)
                seen[reader] = old.then(old.told[kept - 1][0], (event,), view)
        log = (*self.log, Entry("back", seat, move_count))
        return attrs.evolve(self, match=match, seen=seen, log=log)

    def before_move_of(self, seat: int | None) -> Match | None:
        """Where a takeback by this seat would lead. At the end, the record has shown everything."""
        earlier = None if seat is None or self.is_over else before_last_move(self.match, [seat])
        return earlier if earlier and earlier.move_count >= (self.chosen or 0) else None

    def events_after(self, move_count: int, reader: int | None) -> tuple[Event, ...]:
        """What the reader saw of the later moves."""
        dealing = 0 if move_count else len(self.seen[reader].told[0][1])
        return self.match.events(reader, move_count)[dealing:]

    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""
        return self.match.game.is_over(self.match.state)

    def cursor(self, reader: int | None) -> int:
        """The cursor of the reader's last frame."""
        return self._first + len(self.seen[reader].told)

    def position(self, reader: int | None) -> int:
        """It rises with the cursor, but not while others answer a group that stays open."""
        return self._first + self.seen[reader].asked_at

    def frames(self, reader: int | None, cursor: int) -> list[Frame]:
        """The reader's frames after a cursor."""
        had, game, seen = max(0, cursor - self._first), self.match.game, self.seen[reader]
        views = [*[game.view(match.state, reader) for match, _ in seen.told[had:-1]], seen.view]
        return [
            Frame(events, views[at], self._first + had + at + 1, self.number)
            for at, (_, events) in enumerate(seen.told[had:])
        ]

    @property
    def _first(self) -> int:
        return (self.number - 1) * CURSORS_PER_GAME

    def _as_chosen(self) -> Self:
        match, events = self.match, (DealChosen(),)
        seen = {reader: old.then(match, events, old.view) for reader, old in self.seen.items()}
        log = (*self.log, Entry("chosen"))
        return attrs.evolve(self, seen=seen, log=log, chosen=match.move_count)


def _seats_in(events: Iterable[Event]) -> list[object]:
    return [getattr(event, "seat", None) for event in events]
