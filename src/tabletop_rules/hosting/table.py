"""A table as a value: who sits where, and each change that may be made to it."""

from collections.abc import Iterable
from typing import Final, Self

import attrs

from tabletop_rules.engine.game import Game
from tabletop_rules.errors import IllegalAction, RecordError, as_whole_number
from tabletop_rules.hosting import refusals
from tabletop_rules.hosting.names import looks
from tabletop_rules.hosting.saved import FREE, Saved, Seat, digest
from tabletop_rules.hosting.story import CURSORS_PER_GAME, Story
from tabletop_rules.hosting.updates import Frame
from tabletop_rules.records.match import Match
from tabletop_rules.records.record import Record
from tabletop_rules.rules.actions import Action

# The time to write a record grows with the game, so the latest moves are kept beside it.
_MOVES_PER_RECORD: Final = 32


@attrs.frozen(eq=False, repr=False)
class Table:
    """What is stored, with the story of its record. A change that does nothing returns ``self``.

    The cards are dealt when the table opens, and shown to no one until its seats are full.
    """

    saved: Saved
    story: Story

    @classmethod
    def new(cls, game: Game, seats: tuple[Seat, ...], stand_in: str, clock: float | None) -> Self:
        """A table with its first game."""
        saved = Saved(seats, stand_in, clock, 0, 0, 1, False, "", (), None)
        return cls(saved, Story.of(Match.start(game), 1))._seated(seats)

    @classmethod
    def of(cls, saved: Saved, plugins: Iterable[object]) -> Self:
        """A stored table, replayed. One from before there were digests gets them."""
        match = Match.loads(saved.record, plugins=plugins)
        for seat, action, happened in saved.moves:
            match = match._replay(action, seat, happened)
        story = Story.of(match, saved.number)
        if story.is_over != saved.over:
            raise RecordError("the rules now end its game at another move")
        has_digests = bool(Record.loads(saved.record).digests)
        return cls(saved, story) if has_digests else cls._recorded(saved, story)

    @property
    def game(self) -> Game:
        """The game that is played here."""
        return self.story.match.game

    @property
    def has_started(self) -> bool:
        """Whether every seat has a person or a bot."""
        return FREE not in self.saved.seats

    @property
    def awaited_people(self) -> list[int]:
        """The seats that play is waiting for, and that no bot plays."""
        movers = self.story.seen[None].view.movers if self.has_started else ()
        return [seat for seat in movers if self.saved.seats[seat].bot is None]

    def seat(self, token: str) -> int:
        """The seat of a token that must have one."""
        if (seat := self.saved.reader(token)) is None:
            raise IllegalAction(refusals.SPECTATOR)
        return seat

    def cursor(self, reader: int | None) -> int:
        """The cursor of a reader that has had every frame."""
        return self.story.cursor(reader) if self.has_started else 0

    def frames(self, reader: int | None, given: object, plugins: Iterable[object]) -> list[Frame]:
        """The frames after a cursor. One from the last game gets the end of that game first."""
        cursor, saved = as_whole_number(given), self.saved
        if cursor is None or not 0 <= cursor <= self.cursor(reader):
            raise IllegalAction(refusals.BAD_CURSOR)
        frames = self.story.frames(reader, cursor) if self.has_started else []
        is_behind = 0 < cursor < (saved.number - 1) * CURSORS_PER_GAME
        if is_behind and saved.previous and cursor != self.story.earlier_ends.get(reader):
            last = Story.of(Match.loads(saved.previous, plugins=plugins), saved.number - 1)
            return last.frames(reader, cursor) + frames
        return frames

    def joined(self, name: str, token: str, wanted: object) -> Self:
        """With a person in the wanted seat, or in the first that is free."""
        seats = self.saved.seats
        free = [seat for seat, each in enumerate(seats) if each == FREE]
        if not free:
            raise IllegalAction(refusals.TABLE_FULL)
        seat = free[0] if wanted is None else as_whole_number(wanted)
        if seat is None or seat not in free:
            raise IllegalAction(refusals.SEAT_NOT_FREE)
        if any(each.name and looks(each.name) == looks(name) for each in seats):
            raise IllegalAction(refusals.NAME_TAKEN)
        return self._with_seat(seat, Seat(name, None, digest(token)))

    def filled(self) -> Self:
        """With bots in the free seats."""
        if self.has_started:
            return self
        bot = Seat(bot=self.saved.stand_in)
        return self._seated(tuple([bot if each == FREE else each for each in self.saved.seats]))

    def left(self, *seats: int) -> Self:
        """With bots playing for these people. Before the start, their seats are free again."""
        table = self
        for seat in seats:
            away = attrs.evolve(self.saved.seats[seat], bot=self.saved.stand_in)
            table = table._with_seat(seat, away if self.has_started else FREE)
        return table

    def returned(self, seat: int) -> Self:
        """With this person playing again."""
        return self._with_seat(seat, attrs.evolve(self.saved.seats[seat], bot=None))

    def played(self, seat: int, action: Action | str, at: object) -> Self:
        """After a move that was chosen in the position ``at``."""
        if not self.has_started:
            raise IllegalAction(refusals.NOT_STARTED)
        if as_whole_number(at) != self.story.position(seat):
            raise IllegalAction(refusals.STALE)
        if refusal := self.game.explain(self.story.match.state, action, seat=seat):
            raise IllegalAction(refusal)
        action = self.game.parse_action(str(action))
        story = self.story.played(seat, action)
        moves = (*self.saved.moves, (seat, str(action), story.match._last_digest))
        if story.is_over or len(moves) >= _MOVES_PER_RECORD:
            return self._recorded(self.saved, story)
        return type(self)(attrs.evolve(self.saved, moves=moves), story)

    def rematched(self) -> Self:
        """With a new deal, unless someone else has asked for it already."""
        saved = self.saved
        if not saved.over or not self.has_started:
            if saved.previous is None:
                raise IllegalAction(refusals.NOT_OVER)
            return self
        story = Story.of(Match.start(self.game, meta=self.story.match.meta), saved.number + 1)
        ends = {reader: self.story.cursor(reader) for reader in self.story.seen}
        story = attrs.evolve(story, earlier_ends=ends)
        return self._recorded(attrs.evolve(saved, previous=saved.record), story)

    def _with_seat(self, number: int, seat: Seat) -> Self:
        seats = self.saved.seats
        if seats[number] == seat:
            return self
        return self._seated((*seats[:number], seat, *seats[number + 1 :]))

    def _seated(self, seats: tuple[Seat, ...]) -> Self:
        match = self.story.match.with_meta({"names": [seat.name for seat in seats]})
        story = attrs.evolve(self.story, match=match)
        return self._recorded(attrs.evolve(self.saved, seats=seats), story)

    @classmethod
    def _recorded(cls, saved: Saved, story: Story) -> Self:
        number, over, record = story.number, story.is_over, story.match.dumps()
        return cls(attrs.evolve(saved, number=number, over=over, record=record, moves=()), story)
