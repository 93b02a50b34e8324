"""A game with its history."""

import json
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import islice, zip_longest
from typing import Any, Generic, Self, cast

import attrs

from tabletop_rules.components.chance import Chance, Seed, seed_text
from tabletop_rules.components.script import Script
from tabletop_rules.display.names import saved_names
from tabletop_rules.engine.game import Game, R, check_game, description_of, picture_of
from tabletop_rules.engine.step import Step
from tabletop_rules.errors import (
    IllegalAction,
    RecordError,
    Refusal,
    SetupError,
    as_whole_number,
    quote,
)
from tabletop_rules.records import digests, files
from tabletop_rules.records.plays import Play
from tabletop_rules.records.record import MOST_BYTES, Record, fault, meta_text
from tabletop_rules.records.reloading import cause, game_of
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.base import Rules
from tabletop_rules.rules.events import Event
from tabletop_rules.rules.open_moves import listed
from tabletop_rules.rules.seats import MOVER, Mover, checked_seat
from tabletop_rules.rules.views import S


@attrs.frozen(eq=False, repr=False)
class Match(Generic[R]):
    """A game with its history. :meth:`start` makes one, and each move gives a new one.

    .. warning:: A match and its record hold the seed, which gives away every hand and every
       future shuffle. Keep both on the server until the game ends. Players get only
       ``game.view(match.state, seat)`` and ``match.events(seat)``.

    Matches are immutable, hashable and picklable. Two are equal when their games, seeds,
    scripts, moves and ``meta`` are. ``Match[MyRules]`` has the types of ``Game[MyRules]``.
    """

    game: Game[R]
    """The game being played."""
    move_count: int
    """How many moves have been made. It names this position for :meth:`at` and :meth:`events`."""
    _seed: str
    _script: Script | None
    _step: Step
    # Matches share their past, which is what makes a move and an undo take constant time.
    _last: "tuple[Match[R], Action, int | None] | None"
    _meta: str

    @classmethod
    def start(
        cls,
        game: Game[R],
        seed: Seed = None,
        *,
        script: Script | None = None,
        meta: Mapping[str, object] | None = None,
    ) -> Self:
        """A match with no moves yet. For real players pass no seed: it draws one and keeps it."""
        check_game(game)
        text = seed_text(seed)
        opening = game.opening(text, script=script)
        script = script if script and script.streams else None
        return cls(game, 0, text, script, opening, None, "{}" if meta is None else meta_text(meta))

    @property
    def state(self: "Match[Rules[S]]") -> S:
        """The position now, secrets included."""
        state: S = self._step.state
        return state

    @property
    def actions(self) -> tuple[Action, ...]:
        """The moves so far, first to last. :attr:`move_count` is quicker than their ``len``."""
        return tuple([match._last[1] for match in self._backwards() if match._last][::-1])

    @property
    def seats(self) -> tuple[int, ...]:
        """The seat that made each of :attr:`actions`."""
        return tuple([match._last_seat() for match in self._backwards() if match._last][::-1])

    @property
    def meta(self) -> dict[str, Any]:
        """A copy of the host's own data, such as names. It is saved, and no rule sees it."""
        meta: dict[str, Any] = json.loads(self._meta)
        return meta

    def with_meta(self, meta: Mapping[str, object]) -> Self:
        """This match with other :attr:`meta`: plain data, of up to 10,000 characters as JSON."""
        return attrs.evolve(self, meta=meta_text(meta))

    def play(self, action: Action | str, *, seat: int | Mover | None = MOVER) -> Self:
        """The match after a move, which is checked as :meth:`Game.apply` checks it."""
        step = self.game.step(self.state, action, seat=seat)
        game, number = self.game, self.move_count + 1
        is_usual = seat is MOVER or seat == game.to_move(self.state)
        sender = None if is_usual else checked_seat(seat, game.players)
        legal = game.legal_actions(self._step.state)
        if type(action) is not Action or action not in listed(legal):
            action = game.parse_action(str(action))
        last = (self, action, sender)
        return type(self)(game, number, self._seed, self._script, step, last, self._meta)

    def undo(self) -> "Match[R]":
        """The match before its last move. Chance goes back too: the same cards will come.

        Raises :class:`IllegalAction`, with the code ``nothing-to-undo``, if no move was made.
        """
        if self._last is None:
            raise IllegalAction(Refusal("nothing-to-undo", "no move has been made yet"))
        return self._kept_meta(self._last[0])

    def at(self, n: int) -> "Match[R]":
        """The match after its first ``n`` moves, from 0 to :attr:`move_count`."""
        n = self._checked_position(n)
        return self._kept_meta(next(each for each in self._backwards() if each.move_count == n))

    def events(self, seat: int | None, since: int = 0) -> tuple[Event, ...]:
        """What happened after the first ``since`` moves, as a seat may know it.

        ``since=0`` is the whole story, and begins with the events of setting up. A seat of
        ``None`` is a spectator. The time it takes depends only on the moves that it reports.
        """
        seat = checked_seat(seat, self.game.players)
        return tuple([event for step in self._steps(since) for event in step.events(seat)])

    def all_events(self, since: int = 0) -> tuple[Event, ...]:
        """The same as :meth:`events` with nothing hidden, for a referee."""
        return tuple([event for step in self._steps(since) for event in step.all_events])

    def dumps(self) -> str:
        """The record of this match, as JSON text. It is as secret as the match.

        Raises :class:`RecordError` rather than give text that :meth:`loads` would refuse,
        as it does past 5 MB or 100,000 actions.
        """
        moves = tuple([(play.seat, str(play.action)) for play in self._plays()])
        recipe, scores = description_of(self.game).recipe, self.game.scores(self.state)
        happened = tuple([match._last_digest for match in self._backwards()][::-1])
        return Record(recipe, self._seed, self._script, moves, happened, scores, self._meta).dumps()

    @classmethod
    def loads(cls, text: str | bytes, *, plugins: Iterable[object] = ()) -> "Match[Any]":
        """The match in a record, replayed through the rules.

        ``plugins`` is what :func:`load` was given, if the game uses any that is not installed.
        The result is untyped, since a record names its game in text.
        Whatever is wrong with a record, the error is a :class:`RecordError`. That includes rules
        that have been edited, so that the same moves would now give another game.
        """
        record = Record.loads(text)
        game = game_of(record.recipe, plugins)
        try:
            match = cls.start(game, record.seed, script=record.script, meta=json.loads(record.meta))
        except Exception as error:
            raise fault("script" if record.script else "options", cause(error)) from error
        if record.digests:
            match._check_digest(record.digests[0], "the record's deal")
        for (seat, action), digest in zip_longest(record.moves, record.digests[1:]):
            match = match._replay(action, MOVER if seat is None else seat, digest)
        match._check_scores(record.scores)
        return match

    def save(self, path: files.FilePath) -> None:
        """Write the record to a file, in one step: a crash or a full disk leaves the old one whole.

        Only its owner can read a new file. Raises :class:`RecordError` if it cannot be written.
        """
        files.write(path, self.dumps().encode())

    @classmethod
    def load(cls, path: files.FilePath, *, plugins: Iterable[object] = ()) -> "Match[Any]":
        """The match in a file, as :meth:`loads` reads it."""
        data = files.read(path, MOST_BYTES + 1)
        try:
            return cls.loads(data, plugins=plugins)
        except RecordError as error:
            raise RecordError(f"cannot open {path}: {error}") from error.__cause__

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        # Hypothesis would print it field by field, in megabytes.
        printer.text(repr(self))

    def _repr_html_(self) -> str:
        # As a spectator sees it, since notebooks are saved and shared with their output.
        game = self.game
        return picture_of(game, game.view(self.state, None), saved_names(self.meta, game.players))

    def __repr__(self) -> str:
        return f"Match({self.game!r}, move_count={self.move_count})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Match):
            return NotImplemented
        return self._summary() == other._summary() and self._plays() == other._plays()

    def __hash__(self) -> int:
        return hash((self._summary(), self.state))

    def __reduce__(self) -> tuple[Any, ...]:
        # The moves and not the chain of matches, which pickle would walk by recursion.
        start = (self.game, self._seed, self._script, self.meta)
        return _replayed, (type(self), *start, self._plays())

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    @cached_property
    def _last_digest(self) -> str:
        """Of the last move, or else of the deal."""
        state = self._step.state
        if self._last is None:
            return digests.of_deal(self.game, Chance(self._seed, script=self._script), state)
        return digests.of_move(self.game, self._last[0].state, Play(*self._last[1:]), state)

    def _replay(self, action: str, seat: int | Mover, digest: str | None) -> Self:
        """The match after a stored move, if that is legal and turns out as it did."""
        what = f"move {self.move_count + 1} of the record's actions, {quote(action)}"
        try:
            match = self.play(action, seat=seat)
        except Exception as error:
            raise RecordError(f"{what}: {cause(error)}") from error
        if digest is not None:
            match._check_digest(digest, what)
        return match

    def _check_digest(self, stored: str, what: str) -> None:
        try:
            found = self._last_digest
        except Exception as error:
            raise RecordError(f"{what}: {cause(error)}") from error
        if found != stored:
            raise RecordError(
                f"{what}: it now gives other cards, dice, turns or scores than when it was played. "
                "The rules or the record have been edited since: undo that, and it opens again"
            )

    def _summary(self) -> tuple[object, ...]:
        return self.move_count, self.game, self._seed, self._script, self._meta

    def _plays(self) -> list[Play]:
        return [Play(*match._last[1:]) for match in self._backwards() if match._last][::-1]

    def _last_seat(self) -> int:
        """The seat that made the last move, in a match that has one."""
        before, action, seat = cast("tuple[Match[R], Action, int | None]", self._last)
        return Play(action, seat).sender(self.game, before.state)

    def _kept_meta(self, earlier: "Match[R]") -> "Match[R]":
        return earlier if earlier._meta == self._meta else attrs.evolve(earlier, meta=self._meta)

    def _backwards(self) -> Iterator["Match[R]"]:
        match = self
        yield match
        while match._last:
            match = match._last[0]
            yield match

    def _steps(self, since: int) -> list[Step]:
        since = self._checked_position(since)
        latest = islice(self._backwards(), self.move_count - since if since else None)
        return [match._step for match in latest][::-1]

    def _checked_position(self, n: Any) -> int:
        if (number := as_whole_number(n)) is not None and 0 <= number <= self.move_count:
            return number
        raise SetupError(f"this match has no move {quote(n)}: choose from 0 to {self.move_count}")

    def _check_scores(self, claimed: tuple[int, ...]) -> None:
        try:
            reached = self.game.scores(self.state)
        except Exception as error:
            raise fault("scores", cause(error)) from error
        if reached != claimed:
            raise fault("scores", f"the moves give {list(reached)}, not {quote(list(claimed))}")


def _replayed(
    cls: type[Match],
    game: Game,
    seed: str,
    script: Script | None,
    meta: Mapping[str, object],
    plays: Iterable[Play],
) -> Match:
    match = cls.start(game, seed, script=script, meta=meta)
    for play in plays:
        match = match.play(play.action, seat=play.by)
    return match
