"""A match as each reader has seen it.

A count of moves would give away a secret move out of turn. So each reader has its own count, of
the moves that it made or could notice, and its cursors and positions are made from that.
"""

from typing import Any, Final, NamedTuple, Self

import attrs

from tabletop_rules.hosting.updates import Frame
from tabletop_rules.records.match import Match
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.groups import Group
from tabletop_rules.rules.state import awaited
from tabletop_rules.rules.views import View

CURSORS_PER_GAME: Final = 1_000_000  # more than a record has room for


class Seen(NamedTuple):
    """One reader's part of the story."""

    matches: tuple[Match, ...]
    """The match after the deal, and after each move that the reader noticed."""
    view: View[Any]
    asked_at: int
    """How many of them there were when the reader's present choice arose."""


@attrs.frozen(eq=False, repr=False)
class Story:
    """A match, and what each seat and the spectators (``None``) have seen of it."""

    match: Match
    number: int
    seen: dict[int | None, Seen]
    earlier_ends: dict[int | None, int] = attrs.field(factory=dict)
    """Each reader's last cursor in the game before, if known. It then needs no more of that."""

    @classmethod
    def of(cls, match: Match, number: int) -> Self:
        """The story of all the moves so far."""
        past = [match]
        while past[-1].move_count:
            past.append(past[-1].undo())
        dealt, game = past.pop(), match.game
        readers = (*range(game.players), None)
        seen = {each: Seen((dealt,), game.view(dealt.state, each), 1) for each in readers}
        story = cls(dealt, number, seen)
        for seat, after in zip(match.seats, reversed(past), strict=True):
            story = story._then(after, seat)
        return story

    def played(self, seat: int, action: Action) -> Self:
        """The story after a legal move."""
        return self._then(self.match.play(action, seat=seat), seat)

    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""
        return self.match.game.is_over(self.match.state)

    def cursor(self, reader: int | None) -> int:
        """The cursor of the reader's last frame."""
        return self._first + len(self.seen[reader].matches)

    def position(self, reader: int | None) -> int:
        """It rises with the cursor, but not while others answer a group that stays open."""
        return self._first + self.seen[reader].asked_at

    def frames(self, reader: int | None, cursor: int) -> list[Frame]:
        """The reader's frames after a cursor."""
        had, game = max(0, cursor - self._first), self.match.game
        return [
            Frame(match._step.events(reader), game.view(match.state, reader), at, self.number)
            for at, match in enumerate(self.seen[reader].matches[had:], self._first + had + 1)
        ]

    @property
    def _first(self) -> int:
        return (self.number - 1) * CURSORS_PER_GAME

    def _then(self, after: Match, mover: int) -> Self:
        head = awaited(after.state)
        # A group that has only just opened has no answers.
        stays_open = isinstance(head, Group) and head._answer_of(mover) is not None
        seen = dict(self.seen)
        for reader, (matches, old_view, asked_at) in self.seen.items():
            view = after.game.view(after.state, reader)
            if reader == mover or after._step.events(reader) or view != old_view:
                is_same_choice = stays_open and reader != mover
                asked_at = asked_at if is_same_choice else len(matches) + 1
                seen[reader] = Seen((*matches, after), view, asked_at)
        return type(self)(after, self.number, seen, self.earlier_ends)
