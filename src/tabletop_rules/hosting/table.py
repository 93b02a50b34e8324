"""A table as a value: who sits where, and each change that may be made to it."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from random import SystemRandom
from typing import Any, Final, Self

import attrs

from tabletop_rules.description.recipe import Recipe
from tabletop_rules.description.whole import fixed_teams
from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import IllegalAction, RecordError, as_whole_number
from tabletop_rules.hosting import refusals
from tabletop_rules.hosting.names import looks
from tabletop_rules.hosting.saved import FREE, Entry, Request, Saved, Seat, digest, log_of
from tabletop_rules.hosting.story import CURSORS_PER_GAME, Story
from tabletop_rules.hosting.updates import Frame, Takeback
from tabletop_rules.records.match import Match
from tabletop_rules.records.reloading import game_of
from tabletop_rules.records.takebacks import LATE, OBJECTIONS, objection
from tabletop_rules.rules.actions import Action

_MOST_UNDONE: Final = 2000
"""Entries of one game's log for takebacks and their moves. All are stored again at each change."""


@attrs.frozen(eq=False, repr=False)
class Table:
    """What is stored, with the story of its log. A change that does nothing returns ``self``.

    The cards are dealt when the table opens, and shown to no one until its seats are full.
    """

    saved: Saved
    story: Story

    @classmethod
    def new(
        cls,
        start: Game | Match,
        bots: Sequence[str | None],
        stand_in: str,
        clock: float | None,
        rotate: bool,
    ) -> Self:
        """A table with its first game."""
        if isinstance(start, Match):
            story = Story.of(start, 1, [*log_of(start.dumps()), Entry("chosen")])
        else:
            story = Story.of(Match.start(start), 1)
        game = story.match.game
        shift, options = _shift(game) if rotate else 0, [*description_of(game).chosen_options]
        saved = Saved((FREE,) * game.players, stand_in, clock, shift, options)
        return cls(saved, story)._seated([Seat(bot=name) for name in bots])

    @classmethod
    def of(cls, saved: Saved, plugins: Iterable[object]) -> Self:
        """A stored table, replayed. One in an older format gets its digests and its options."""
        story = Story.of(Match.loads(saved.record, plugins=plugins), saved.number, saved.log)
        if story.is_over != saved.over:
            raise RecordError("the rules now end its game at another move")
        if saved.options is not None:
            return cls(saved, story)
        options = [*description_of(story.match.game).chosen_options]
        return cls(attrs.evolve(saved, options=options), story)._recorded(story)

    @property
    def game(self) -> Game:
        """The game that is played here."""
        return self.story.match.game

    @property
    def awaited_people(self) -> list[int]:
        """The seats that play is waiting for, and that no bot plays."""
        movers = self.story.seen[None].view.movers if self.saved.has_started else ()
        return [seat for seat in movers if self.saved.seats[seat].bot is None]

    def seat(self, token: str) -> int:
        """The seat of a token that must have one."""
        if (seat := self.saved.reader(token)) is None:
            raise IllegalAction(refusals.SPECTATOR)
        return seat

    def person(self, seat: object) -> int:
        """A seat that must be a person's."""
        if (number := as_whole_number(seat)) is None or number not in self.saved.where("name"):
            raise IllegalAction(refusals.NOBODY_THERE)
        return number

    def cursor(self, reader: int | None) -> int:
        """The cursor of a reader that has had every frame."""
        return self.story.cursor(reader) if self.saved.has_started else 0

    def frames(self, reader: int | None, given: object, plugins: Iterable[object]) -> list[Frame]:
        """The frames after a cursor. One from the last game gets the end of that game first."""
        cursor, saved = as_whole_number(given), self.saved
        if cursor is None or not 0 <= cursor <= self.cursor(reader):
            raise IllegalAction(refusals.BAD_CURSOR)
        frames = self.story.frames(reader, cursor) if saved.has_started else []
        is_behind = 0 < cursor < (saved.number - 1) * CURSORS_PER_GAME
        was = None if reader is None else (reader + saved.shift) % len(saved.seats)
        if is_behind and saved.previous and cursor != self.story.earlier_ends.get(was):
            last = Match.loads(saved.previous, plugins=plugins)
            return Story.of(last, saved.number - 1, saved.previous_log).frames(was, cursor) + frames
        return frames

    def takeback(self, reader: int | None) -> Takeback | None:
        """The request for a takeback, as this reader may know it."""
        if (asked := self.saved.request) is None:
            return None
        reason, events = OBJECTIONS[asked.reason], self.story.events_after(asked.move_count, reader)
        return Takeback(asked.id, asked.seat, reason, events, asked.waiting, asked.refused_by)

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
        return self._with_seat(seat, name=name, token=digest(token))

    def started(self, seat: int) -> Self:
        """With bots in the free seats, or in those of the people whom a rematch waits for."""
        saved = self.saved
        if seat != saved.opener:
            raise IllegalAction(refusals.NOT_OPENER)
        if saved.seats[seat].is_ready:
            return self.left(*[at for at in saved.where("name") if not saved.seats[at].is_ready])
        return self._seated([Seat(bot=saved.stand_in) if s == FREE else s for s in saved.seats])

    def left(self, *seats: int, is_timed_out: bool = False) -> Self:
        """With bots playing for these people. Before the start, their seats are free again."""
        table, bot = self, self.saved.stand_in
        if not self.saved.has_started:
            return self._seated([FREE if n in seats else s for n, s in enumerate(self.saved.seats)])
        for seat in seats:
            table = table._with_seat(seat, bot=bot, is_timed_out=is_timed_out, is_ready=False)
        return table._rematched()

    def returned(self, seat: int) -> Self:
        """With this person playing again. The seat was not lost, so an offer of it is void."""
        old = self.saved.seats[seat]
        if not (old.bot or old.is_offered):
            return self
        link = None if old.is_offered else old.link
        return self._with_seat(seat, bot=None, is_timed_out=False, link=link, is_offered=False)

    def offered(self, own: int, seat: int, link: str, is_watched: bool) -> Self:
        """With a link to a seat: one's own, or as the opener one that is lost."""
        if seat != own:
            if own != self.saved.opener:
                raise IllegalAction(refusals.NOT_OPENER)
            if is_watched or (self.saved.has_started and not self.saved.seats[seat].bot):
                raise IllegalAction(refusals.SEAT_IN_USE)
        return self._with_seat(seat, link=digest(link), is_offered=seat != own)

    def claimed(self, link: str, token: str) -> Self:
        """With a new token for the seat of a link."""
        links = [seat.link for seat in self.saved.seats]
        if (given := digest(link)) not in links:
            raise IllegalAction(refusals.USED_LINK)
        seat = links.index(given)
        return self._with_seat(seat, token=digest(token), link=None).returned(seat)

    def played(
        self, seat: int, action: Action | str, at: object, *, by_stand_in: bool = False
    ) -> Self:
        """After a move that was chosen in the position ``at``."""
        self._check_position(seat, at)
        if refusal := self.game.explain(self.story.match.state, action, seat=seat):
            raise IllegalAction(refusal)
        action = self.game.parse_action(str(action))
        after = self.story.match.play(action, seat=seat)
        story = self.story.moved(after, str(action), by_stand_in=by_stand_in)
        is_secret = story.cursor(None) == self.story.cursor(None)
        table = self._with(story, request=self.saved.request if is_secret else None)
        return table._recorded(story) if story.is_over else table

    def asked_back(self, seat: int, at: object, times: Mapping[int, float]) -> Self:
        """With this seat's last move taken back, or a request. ``times`` were left for moves."""
        story, asked = self.story, self.saved.request
        self._check_position(seat, story.position(seat) if at is None else at)
        if (earlier := story.before_move_of(seat)) is None:
            raise IllegalAction(refusals.NOTHING_TO_UNDO)
        if len(story.log) - story.match.move_count >= _MOST_UNDONE:
            raise IllegalAction(refusals.TOO_MANY_TAKEBACKS)
        if asked and (asked.waiting or asked.seat == seat):
            raise IllegalAction(refusals.ALREADY_ASKED)
        others = tuple([each for each in self.saved.where("name") if each != seat])
        late = LATE if times.get(earlier.move_count) == 0 else None
        if others and (reason := objection(story.match, earlier) or late):
            asked = Request(secrets.randbits(48), seat, earlier.move_count, reason.code, others)
            return self._with(story, request=asked)
        return self._with(story.taken_back(seat, earlier.move_count), request=None)

    def answered(self, seat: int, id: object, agrees: bool) -> Self:
        """After an answer to the request. Whoever made it withdraws it by not agreeing."""
        story, asked = self.story, self.saved.request
        if asked is None or asked.id != id or not asked.waiting:
            raise IllegalAction(refusals.NOT_ASKED)
        if not agrees:
            refused = attrs.evolve(asked, waiting=(), refused_by=seat)
            return self._with(story, request=None if seat == asked.seat else refused)
        if waiting := tuple([each for each in asked.waiting if each != seat]):
            return self._with(story, request=attrs.evolve(asked, waiting=waiting))
        return self._with(story.taken_back(asked.seat, asked.move_count), request=None)

    def readied(self, seat: int) -> Self:
        """With this person ready for a rematch, unless that has begun already."""
        is_over = self.saved.over and self.saved.has_started
        if not is_over and self.saved.previous is None:
            raise IllegalAction(refusals.NOT_OVER)
        return self.returned(seat)._with_seat(seat, is_ready=is_over)._rematched()

    def _rematched(self) -> Self:
        """With a new deal, if all are ready who have not left. Running out of time is not that."""
        saved, described = self.saved, description_of(self.game)
        here = [seat for seat in saved.seats if seat.is_timed_out or not seat.bot]
        if not here or not all(seat.is_ready for seat in here):
            return self
        # The other options follow their defaults, which an edit to the rules may have changed.
        old = described.recipe
        options = {name: old.options[name] for name in saved.options or ()}
        recipe = Recipe.of(old.game, old.players, old.variants, options)
        is_same = described.chosen_options.keys() <= options.keys()
        game = self.game if is_same else game_of(recipe, described.origin.plugins)
        ends = {reader: self.story.cursor(reader) for reader in self.story.seen}
        story = attrs.evolve(Story.of(Match.start(game), saved.number + 1), earlier_ends=ends)
        seats = [attrs.evolve(each, is_ready=False) for each in _shifted(saved.seats, saved.shift)]
        table = self._with(story, previous=saved.record, previous_log=saved.log, seats=tuple(seats))
        return table._recorded(story)

    def _check_position(self, seat: int, at: object) -> None:
        if not self.saved.has_started:
            raise IllegalAction(refusals.NOT_STARTED)
        if as_whole_number(at) != self.story.position(seat):
            raise IllegalAction(refusals.STALE)

    def _with(self, story: Story, **fields: Any) -> Self:
        return type(self)(attrs.evolve(self.saved, log=story.log, **fields), story)

    def _with_seat(self, number: int, **fields: Any) -> Self:
        seats = [*self.saved.seats]
        seats[number] = attrs.evolve(seats[number], **fields)
        return self._seated(seats)

    def _seated(self, seats: list[Seat]) -> Self:
        if self.saved.record and tuple(seats) == self.saved.seats:
            return self
        new = attrs.evolve(self.saved, seats=tuple(seats))
        if self.saved.has_started:
            return type(self)(new, self.story)
        if new.opener is not None:
            seats[new.opener] = attrs.evolve(seats[new.opener], is_opener=True)
        if new.has_started and new.shift and fixed_teams(self.game.rules):
            seats = _shifted(seats, SystemRandom().randrange(0, len(seats), new.shift))
        elif new.has_started and new.shift:
            SystemRandom().shuffle(seats)
        return self._with(self.story, seats=tuple(seats))._recorded(self.story)

    def _recorded(self, story: Story) -> Self:
        match = story.match.with_meta({"names": [seat.name for seat in self.saved.seats]})
        record = (match if story.is_over else match.at(0)).dumps()
        return self._with(story, number=story.number, over=story.is_over, record=record)


def _shift(game: Game) -> int:
    """The fewest seats by which all can move round with partners staying partners."""
    teams, count = set(map(frozenset, fixed_teams(game.rules))), game.players
    return next(
        shift
        for shift in range(1, count + 1)
        if teams == {frozenset([(seat + shift) % count for seat in team]) for team in teams}
    )


def _shifted(seats: Sequence[Seat], shift: int) -> list[Seat]:
    return [*seats[shift:], *seats[:shift]]
