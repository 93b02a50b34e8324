"""Puts off working out what a seat knows until its view is asked for.

A move of cards only adds a link to the state's *trail*, and only once some seat has lost sight of
a card. So play that asks for no view, such as a search's, works nothing out.
"""

from operator import attrgetter, is_not
from sys import intern
from threading import Lock
from typing import Any

from tabletop_rules.components.cards import Deck
from tabletop_rules.components.marks import bit_of
from tabletop_rules.engine.following import Follower, Step
from tabletop_rules.engine.locations import Locations
from tabletop_rules.engine.whereabouts import Whereabouts, bits_in, copies_in
from tabletop_rules.rules.state import State

Known = dict[int, Whereabouts | None]
"""By the bit of each seat. ``None`` is for one that knows no more than it sees."""

_noting = Lock()


class Link:
    """One step. It keeps no state alive, unless a seat starts from it or a rule changed it by hand.

    The first link of a view, a sample or an unpickled state has only what is ``known``.
    """

    __slots__ = ("known", "previous", "seats", "step")

    def __init__(self, previous: Any, seats: int, step: Step, known: Known | None = None) -> None:
        self.previous, self.step = previous, step
        self.seats, self.known = seats, known
        """The bits of the seats that are followed, and what has been worked out so far."""


class Trail:
    """The latest link, with the state that it led to. That of a view has no state."""

    __slots__ = ("_learnt", "after", "link", "tracker")

    def __init__(self, link: Link, after: Any = None, tracker: "Tracker | None" = None) -> None:
        self.link, self.after, self.tracker = link, after, tracker
        self._learnt: Known | None = None

    def learnt(self) -> Known | None:
        """What counts towards equality: what each seat knows beyond its view."""
        if self._learnt is None and self.tracker:
            found = {bit: each.beyond_view(self.after) for bit, each in self._followers()}
            self._learnt = {bit: known for bit, known in found.items() if known}
        return (self.link.known if self._learnt is None else self._learnt) or None

    def _followers(self) -> list[tuple[int, Follower]]:
        tracker: Any = self.tracker
        return [(bit, tracker.follower(self.link, bit)) for bit in bits_in(self.link.seats)]

    def __reduce__(self) -> tuple[Any, ...]:
        """It leaves its game behind, and the steps before it."""
        known = self.link.known
        if self.tracker:
            known = {bit: each.known for bit, each in self._followers()}
        link = Link(None, self.link.seats, (), known)
        return Trail, (link, self.after), (None, {"_learnt": self.learnt() or {}})


class FullTrail(Trail):
    """One that keeps the state before and after each step, as if a rule had changed it by hand."""

    __slots__ = ()


class Tracker:
    """Keeps and reads the trails of one game."""

    def __init__(self, locations: Locations, deck: Deck[Any]) -> None:
        self.locations, self.copies = locations, copies_in(deck)
        held = locations.fields.card_fields
        self.fields = tuple({intern(f.name) if f.piece is None else "_pieces" for f in held})
        """Those of the state that hold cards."""
        self._held = attrgetter("__class__", *self.fields)

    def linked(self, before: State, after: State, losing: int, step: Step) -> State:
        """A state with the link that led to it, if these seats or others have cards to follow."""
        trail = before._trail
        link, last, cls = (trail.link, trail.after, type(trail)) if trail else (None, None, Trail)
        if not (seats := losing | link.seats if link else losing):
            return after
        is_usual = link and seats == link.seats and cls is Trail
        if not is_usual or any(map(is_not, self._held(last), self._held(before))):
            link = Link(link, seats, (Follower.catch_up, last, before))
        return after._with_trail(cls(Link(link, seats, step), after._with_trail(None), self))

    def followed(self, state: State, seats: int) -> State:
        """The same state, from which each call that moves cards is kept and follows these seats."""
        trail = self.linked(state, state, seats, (Follower.moved,))._trail
        return state._with_trail(FullTrail(trail.link, trail.after, self))

    def of_view(self, state: State, seat: int | None) -> Trail | None:
        """What a seat's view has for a trail: its whereabouts alone, if they tell it anything."""
        known = self._now(state, bit := bit_of(seat)).beyond_view(state)
        return Trail(Link(None, bit, (), {bit: known})) if known else None

    def of_sample(self, sample: State, seen: Trail) -> State:
        """A sample that goes on from what its view knew."""
        return sample._with_trail(Trail(seen.link, sample, self))

    def carried_over(self, state: State, twin: State) -> State:
        """A state in which cards have been swapped, as if they had always lain there."""
        seats, twin = state._trail.link.seats if state._trail else 0, twin._with_trail(None)
        known = {bit: self._now(state, bit).known for bit in bits_in(seats)}
        link = Link(None, seats, (), known)
        return twin._with_trail(type(state._trail)(link, twin, self)) if seats else twin

    def _now(self, state: State, bit: int) -> Follower:
        trail = state._trail
        follower = self.follower(trail and trail.link, bit)
        follower.catch_up(trail and trail.after, state)
        return follower

    def follower(self, link: Any, bit: int) -> Follower:
        """One that has followed a seat up to this link."""
        pending: list[Link] = []
        while link and link.seats & bit and not (link.known and bit in link.known):
            pending.append(link)
            link = link.previous
        known = link.known[bit] if link and link.seats & bit else None
        follower = Follower(self.locations, self.copies, bit, known)
        while pending:
            follower.follow((link := pending.pop()).step)
            # The end, and a few links ever further back, from which other play may branch off.
            if not (left := len(pending)) or (left >= 16 and left.bit_count() == 1):
                with _noting:
                    link.known = link.known or {}
                    link.known[bit] = follower.known and follower.known.copy()
        return follower
