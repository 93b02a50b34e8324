"""Puts off working out what a seat knows until its view is asked for.

A move of cards only adds a link to the state's *trail*, and only once some seat has lost sight of
a card. So play that asks for no view, such as a search's, works nothing out.
"""

from typing import Any

from tabletop_rules.components.cards import Deck
from tabletop_rules.components.marks import bit_of
from tabletop_rules.engine.following import Follower, Step
from tabletop_rules.engine.locations import Locations
from tabletop_rules.engine.whereabouts import Whereabouts, bits_in, copies_in
from tabletop_rules.rules.state import State

Known = dict[int, Whereabouts | None]
"""By the bit of each seat. ``None`` is for one that knows no more than it sees."""


class Trail:
    """The latest link: a step that led from one state to another.

    The first link of a sample or of an unpickled state has no step, and all its seats in ``known``.
    That of a view has only ``known``.
    """

    __slots__ = ("_learnt", "after", "before", "known", "seats", "step", "tracker")

    def __init__(
        self,
        known: Known,
        seats: int = 0,
        after: Any = None,
        tracker: "Tracker | None" = None,
        before: Any = None,
        step: Any = None,
    ) -> None:
        self.known, self.seats = known, seats
        """What has been worked out so far, and the bits of the seats that are followed."""
        self.after, self.tracker, self.before, self.step = after, tracker, before, step
        self._learnt: Known | None = None

    def learnt(self) -> Known | None:
        """What counts towards equality: what each seat knows beyond its view."""
        if self._learnt is None and (tracker := self.tracker):
            found = {bit: tracker.follower(self, bit).beyond_view() for bit in bits_in(self.seats)}
            self._learnt = {bit: known for bit, known in found.items() if known}
        return (self.known if self._learnt is None else self._learnt) or None

    def __reduce__(self) -> tuple[Any, ...]:
        """It leaves its game behind, and the states before it."""
        known, after = self.known, self.after
        if self.tracker:
            known = {bit: self.tracker.follower(self, bit).known for bit in bits_in(self.seats)}
            after = after._unchecked(_trail=None)
        return Trail, (known, self.seats, after), (None, {"_learnt": self.learnt() or {}})


class Tracker:
    """Keeps and reads the trails of one game."""

    def __init__(self, locations: Locations, deck: Deck[Any]) -> None:
        self.locations, self.copies = locations, copies_in(deck)

    def linked(self, before: State, after: State, losing: int, step: Step) -> State:
        """A state with the link that led to it, if these seats or others have cards to follow."""
        seats = losing | before._trail.seats if before._trail else losing
        return after._with_trail(Trail({}, seats, after, self, before, step)) if seats else after

    def followed(self, state: State, seats: int) -> State:
        """The same state, from which each call that moves cards adds a link for these seats."""
        return self.linked(state, state, seats, (Follower.moved,))

    def of_view(self, state: State, seat: int | None) -> Trail | None:
        """What a seat's view has for a trail: its whereabouts alone, if they tell it anything."""
        known = self._now(state, bit := bit_of(seat)).beyond_view()
        return Trail({bit: known}) if known else None

    def of_sample(self, sample: State, seen: Trail) -> State:
        """A sample that goes on from what its view knew."""
        return sample._with_trail(Trail(seen.known, sum(seen.known), sample, self))

    def carried_over(self, state: State, twin: State) -> State:
        """A state in which cards have been swapped, as if they had always lain there."""
        seats, twin = state._trail.seats if state._trail else 0, twin._with_trail(None)
        known = {bit: self._now(state, bit).known for bit in bits_in(seats)}
        return twin._with_trail(Trail(known, seats, twin, self)) if seats else twin

    def _now(self, state: State, bit: int) -> Follower:
        follower = self.follower(state._trail, bit)
        follower.catch_up(state)
        return follower

    def follower(self, trail: Any, bit: int) -> Follower:
        """One that has followed a seat to the end of a trail."""
        pending: list[Trail] = []
        while trail and trail.seats & bit and bit not in trail.known:
            pending.append(trail)
            trail = trail.before._trail
        follower = Follower(self.locations, self.copies, bit)
        if trail and trail.seats & bit:
            follower.resume(trail.known[bit], trail.after)
        while pending:
            link = pending.pop()
            follower.follow(link.before, link.step, link.after)
            # The end, and a few links ever further back, from which other play may branch off.
            if not (left := len(pending)) or (left >= 16 and left.bit_count() == 1):
                link.known[bit] = follower.known and follower.known.copy()
        return follower
