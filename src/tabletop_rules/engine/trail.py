"""Follows the cards that a seat has lost sight of.

A move of cards only adds a link to the state's *trail*, and only once some seat has something to
work out. A seat's :class:`Whereabouts` are worked out from the links when its view is asked for,
so play that asks for none, such as a search's, pays for none.

Between two links a rule may have changed places by hand. Then all that is known is that their
cards were dealt out again among them.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter
from typing import Any, Final, NamedTuple

from tabletop_rules.components.cards import Card, Deck
from tabletop_rules.components.marks import Watched, bit_of, seats_in, watchers
from tabletop_rules.components.piles import Hand, Place
from tabletop_rules.engine.locations import Location, Locations
from tabletop_rules.engine.whereabouts import (
    OUTSIDE,
    Address,
    Entry,
    Row,
    Whereabouts,
    copies_in,
    without,
)
from tabletop_rules.rules.state import State
from tabletop_rules.shapes.places import located

_IN_HAND: Final[Address] = (-1,)
"""The row of the cards that are on their way."""


class Link(NamedTuple):
    """One call that moved cards."""

    before: State
    after: State
    follow: Callable[..., None]
    """The method of :class:`Follower` for it."""
    args: tuple[Any, ...]


class Trail:
    """The latest link, or else a table, with what each seat had worked out by then."""

    __slots__ = ("after", "known", "link", "seats", "tracker")

    def __init__(
        self,
        tracker: "Tracker | None",
        link: Link | None,
        after: State | None,
        seats: int,
        known: dict[int, tuple[Whereabouts, bool]],
    ) -> None:
        self.tracker, self.link, self.after = tracker, link, after
        self.seats, self.known = seats, known
        """The bits of those that are followed. For each, its whereabouts, and whether they tell
        more than its view does."""

    def learnt(self) -> dict[int, Whereabouts] | None:
        """What counts towards equality: what each seat knows beyond its view."""
        return {bit: found for bit, (found, tells) in self._all().items() if tells} or None

    def _all(self) -> dict[int, tuple[Whereabouts, bool]]:
        if self.tracker and self.after:
            for seat in seats_in(self.seats):
                self.tracker.at(self, bit_of(seat))
        return dict(self.known)

    def __reduce__(self) -> tuple[Any, ...]:
        after = self.after and self.after._unchecked(_trail=None)
        return Trail, (None, None, after, self.seats, self._all())


class Tracker:
    """Keeps and reads the trails of one game."""

    def __init__(self, locations: Locations, deck: Deck[Any]) -> None:
        self.locations, self.deck, self.copies = locations, deck, copies_in(deck)
        fields = locations.fields.card_fields
        self.secret = [number for number, field in enumerate(fields) if field.visibility.shows]
        self.changing = [n for n in self.secret if locations[n, 0].seers is None]
        """The numbers of the fields that a seat may come to see though no card moves."""

    def linked(self, before: State, after: State, losing: int, *how: Any) -> State:
        """A state with the link that led to it, if these seats or others have cards to follow."""
        seats = losing | (before._trail.seats if before._trail else 0)
        if not seats:
            return after
        link = Link(before, after, how[0], how[1:])
        return after._with_trail(Trail(self, link, after, seats, {}))

    def of_view(self, state: State, seat: int | None) -> Trail | None:
        """What a seat's view has for a trail: its whereabouts alone, if they tell it anything."""
        bit = bit_of(seat)
        found, tells = self.now(state, bit)
        return Trail(None, None, None, 0, {bit: (found, True)}) if tells else None

    def of_sample(self, sample: State, seen: Trail) -> State:
        """A sample that goes on from what its view knew."""
        return sample._with_trail(Trail(self, None, sample, sum(seen.known), seen.known))

    def carried_over(self, state: State, twin: State) -> State:
        """A state in which cards have been swapped, as if they had always lain there."""
        trail, twin = state._trail, twin._with_trail(None)
        if not (trail and trail.seats):
            return twin
        known = {bit: self.now(state, bit) for bit in map(bit_of, seats_in(trail.seats))}
        return twin._with_trail(Trail(self, None, twin, trail.seats, known))

    def now(self, state: State, bit: int) -> tuple[Whereabouts, bool]:
        """A seat's whereabouts in a state, and whether they tell more than its view."""
        trail: Trail | None = state._trail
        if not (trail and trail.seats & bit):
            return Follower(self, bit, None, state).result()
        found = self.at(trail, bit)
        follower = Follower(self, bit, found[0], trail.after)
        return follower.result() if follower.catch_up(state) or self.changing else found

    def at(self, trail: Trail, bit: int) -> tuple[Whereabouts, bool]:
        """The same at the end of a trail."""
        pending: list[tuple[Trail, Link]] = []
        last: Any = trail
        while last and last.seats & bit and bit not in last.known:
            pending.append((last, last.link))
            last = last.link.before._trail
        if pending:
            if last and last.seats & bit:
                follower = Follower(self, bit, last.known[bit][0], last.after)
            else:
                follower = Follower(self, bit, None, pending[-1][1].before)
            for left, (each, link) in reversed([*enumerate(pending)]):
                follower.catch_up(link.before)
                follower.state = link.after
                link.follow(follower, link.before, *link.args)
                follower.look_around()
                # The end, and a few links ever further back, from which other play may branch off.
                if not left or (left >= 16 and not left & left - 1):
                    each.known[bit] = follower.result()
        return trail.known[bit]


class Follower:
    """Brings one seat's whereabouts up to date. Each public method follows one kind of link."""

    def __init__(self, tracker: Tracker, bit: int, known: Whereabouts | None, state: Any) -> None:
        self._tracker, self._bit, self._locations = tracker, bit, tracker.locations
        self.state = state
        if known is None:
            self._known = Whereabouts(tracker.copies, {OUTSIDE: tracker.deck.cards}, 0)
            self._redealt({}, {at.address: place for at, place in self._locations.of_state(state)})
        else:
            self._known = known.copy()

    def result(self) -> tuple[Whereabouts, bool]:
        """The whereabouts as they stand, and whether they tell more than the view."""
        self.look_around()
        known = self._known
        for address, row in known.rows.items():
            sets = [each for each in row if type(each) is int]
            if sets.count(known.unseen) < len(sets):
                return known.copy(), True
            if address and len(sets) < len(row):
                at = self._locations[address]
                if at.faces(self.state, at.read(self.state), self._bit).count(None) > len(sets):
                    return known.copy(), True
        return known.copy(), False

    def catch_up(self, state: State) -> bool:
        """Follow what rules have changed by hand since the last link. False if nothing."""
        before, after = dict[Address, Place[Any]](), dict[Address, Place[Any]]()
        for number, field in enumerate(self._locations.fields.card_fields):
            if (old := field.read(self.state)) is not (new := field.read(state)):
                before |= {(number, *path): place for path, place in located(old)}
                after |= {(number, *path): place for path, place in located(new)}
        # By identity, since whether two hands are equal may be a secret.
        for address in [each for each in before if before[each] is after.get(each)]:
            del before[address], after[address]
        self.state = state
        if before or after:
            self._redealt(before, after)
        return bool(before or after)

    def look_around(self) -> None:
        """See what shows in the fields whose visibility depends on the state."""
        for number in self._tracker.changing:
            field = self._locations.fields.card_fields[number]
            for path, _ in located(field.read(self.state)):
                self._look(self._locations[number, *path])

    def moved(
        self,
        before: State,
        source: Location,
        target: Location,
        cards: Sequence[Card],
        at: int | None,
        under: bool,
        watching: int,
    ) -> None:
        """Cards went from a position of a pile, or with ``at=None`` were picked out of a place."""
        known, place, count = self._known, source.read(before), len(cards)
        sees = watching & self._bit
        known.rows[_IN_HAND] = self._take(source.address, place)
        if at is None and sees and all(type(each) is not int for each in known.rows[_IN_HAND]):
            taken: Row = tuple(cards)
            known.rows[_IN_HAND] = without(known.rows[_IN_HAND], cards)
        elif at is None:
            taken = self._picked(place, cards, bool(sees))
        else:
            if isinstance(place, Hand) and not isinstance(target.read(before), Hand):
                known.rows[_IN_HAND] = known.mixed(known.rows[_IN_HAND])
            if sees and isinstance(place, Hand):
                known.see_among(_IN_HAND, cards)
                known.rows[_IN_HAND] = tuple(cards)
            for number in range(count) if sees else ():
                known.see(_IN_HAND, at + number, cards[number])
            row = known.rows[_IN_HAND]
            taken, known.rows[_IN_HAND] = row[at : at + count], row[:at] + row[at + count :]
        self._put(source, known.rows.pop(_IN_HAND))
        if target.field.visibility.shows:
            row = known.rows.get(target.address, ())
            self._put(target, row + taken if under else taken + row)
        self._look(source)
        self._look(target)

    def rotated(self, before: State, locations: Sequence[Location]) -> None:
        """All the cards of each place went to the next."""
        known, places = self._known, [each.read(before) for each in locations]
        for at, (source, place) in enumerate(zip(locations, places, strict=True)):
            row, target = self._take(source.address, place), places[(at + 1) % len(places)]
            if isinstance(place, Hand) and not isinstance(target, Hand):
                row = place.cards if source.seen_by(before) & self._bit else known.mixed(row)
            known.rows[-1, at] = row
        for at, target_at in enumerate(locations):
            self._arrive(target_at, (-1, (at - 1) % len(locations)))

    def shuffled(
        self, before: State, target: Location, sources: Sequence[Location], shown: Sequence[Card]
    ) -> None:
        """Whole places were shuffled into one, with cards that everyone knows from anywhere."""
        known, old = (
            self._known,
            {at.address: place for at, place in self._locations.of_state(before)},
        )
        joined = [
            e for at in (*sources, target) for e in self._take(at.address, old.pop(at.address))
        ]
        known.rows[_IN_HAND] = tuple(joined)
        if shown:
            new = {address: self._locations[address].read(self.state) for address in old}
            changed = [address for address in old if old[address] is not new[address]]
            # Of the target's own cards, some may be among those that were named.
            self._redealt({a: old[a] for a in changed}, {a: new[a] for a in changed}, target, shown)
        known.rows[_IN_HAND] = known.mixed(known.rows[_IN_HAND])
        self._arrive(target, _IN_HAND)

    def shown(self, before: State, location: Location, cards: Hand[Any], seats: int) -> None:
        """Some cards of a place were shown."""
        if seats & self._bit and location.address in self._known.rows:
            place, wanted = location.read(before), [*cards]
            if isinstance(place, Hand):
                self._known.see_among(location.address, wanted)
            for at in range(len(place)) if not isinstance(place, Hand) else ():
                if wanted and place.cards[at] in wanted:
                    wanted.remove(place.cards[at])
                    self._known.see(location.address, at, place.cards[at])
            self._look(location)

    def _picked(self, place: Place[Any], cards: Sequence[Card], sees: bool) -> Row:
        """Take cards that a rule has named from the row in hand, which has some unknown ones."""
        known = self._known
        if sees:
            if not isinstance(place, Hand):  # where they lay is unknown, so the order is lost
                known.rows[_IN_HAND] = known.mixed(known.rows[_IN_HAND])
            known.see_among(_IN_HAND, cards)
            known.rows[_IN_HAND] = without(known.rows[_IN_HAND], cards)
            return tuple(cards)
        taken = known.some_of(_IN_HAND, len(cards))
        if not isinstance(place, Hand):
            known.rows[_IN_HAND] = known.mixed(known.rows[_IN_HAND])
        return taken

    def _take(self, address: Address, place: Place[Any]) -> Row:
        """Take the row of a place out. A public one has none, and a wrong one is no use."""
        row = self._known.rows.pop(address, None)
        if not self._locations[address].field.visibility.shows:
            return place.cards
        return row if row and len(row) == len(place) else (self._known.unseen,) * len(place)

    def _put(self, location: Location, row: Row) -> None:
        if row and location.field.visibility.shows:
            self._known.rows[location.address] = row

    def _arrive(self, location: Location, held_as: Address) -> None:
        """Give a place the row that was on its way there. Everyone sees a public one."""
        self._known.rows[location.address] = self._known.rows.pop(held_as)
        self._look(location)
        self._put(location, self._known.rows.pop(location.address))

    def _look(self, location: Location) -> None:
        """See all that shows at a place."""
        known, address = self._known, location.address
        if len(known.rows.get(address, ())) != len(place := location.read(self.state)):
            return
        faces = location.faces(self.state, place, self._bit)
        if isinstance(place, Hand):
            known.see_among(address, filter(None, faces))
            if place:
                known.rows[address] = tuple(sorted(known.rows[address], key=_known_first))
        for at, card in enumerate(faces) if not isinstance(place, Hand) else ():
            if card is not None and known.rows[address][at] is not card:
                known.see(address, at, card)

    def _redealt(
        self,
        before: dict[Address, Place[Any]],
        after: dict[Address, Place[Any]],
        target: Location | None = None,
        shown: Sequence[Card] = (),
    ) -> None:
        """The cards of some places, and any outside, now lie in these in some way or other."""
        known, rows = self._known, self._known.rows
        whole = {id(place): address for address, place in before.items() if place}
        for address, place in [*after.items()]:
            if (old := whole.pop(id(place), None)) is not None:  # the very pile has moved
                rows[-2, *address] = self._take(old, before.pop(old))
                del after[address]
        pool = [each for address, place in before.items() for each in self._take(address, place)]
        rows[_IN_HAND] = (*pool, *rows.pop(OUTSIDE, ()), *rows.get(_IN_HAND, ()))
        faces = {a: self._locations[a].faces(self.state, p, self._bit) for a, p in after.items()}
        pools = self._watched(after, faces)
        sure = [card for each in faces.values() for card in each if card is not None]
        sure += [*shown, *[card for cards, _, is_whole in pools if is_whole for card in cards]]
        known.see_among(_IN_HAND, sure)
        rest = known.mixed(without(rows.pop(_IN_HAND), sure))
        any_one: Entry = rest[0] if rest else known.unseen
        entries: dict[Address, list[Entry]] = {
            address: [any_one if card is None else card for card in cards]
            for address, cards in faces.items()
        }
        left = len(rest) - sum([cards.count(None) for cards in faces.values()])
        for cards, spots, is_whole in pools:
            if is_whole:
                limited, left = known.mixed(cards), left + len(spots)
            elif isinstance(any_one, int):
                kinds = sum([known.copies.get(card, 0) for card in set(cards)])
                limited = (any_one & kinds,) * len(spots)
            for (address, at), entry in zip(spots, limited if cards else (), strict=False):
                entries[address][at] = entry
        for address, row in entries.items():
            self._put(self._locations[address], tuple(row))
        if target:
            unnamed = len(target.read(self.state)) - len(shown)
            rows[_IN_HAND], left = (*shown, *[any_one] * unnamed), left - unnamed
        if left > 0:
            rows[OUTSIDE] = (any_one,) * left
        for held_as in [address for address in rows if address[:1] == (-2,)]:
            self._arrive(self._locations[held_as[1:]], held_as)
        for address in after:
            self._look(self._locations[address])

    def _watched(
        self, places: dict[Address, Place[Any]], faces: dict[Address, list[Card | None]]
    ) -> list[tuple[list[Card], list[tuple[Address, int]], bool]]:
        """For each shuffle that the seat watched: its unseen cards, their spots, and whether
        those are all."""
        spots: defaultdict[Watched, list[tuple[Address, int]]] = defaultdict(list)
        for address, place in places.items():
            for at, mark in enumerate(place._known) if watchers(place._known) & self._bit else ():
                if isinstance(mark, Watched) and mark.seats & self._bit:
                    spots[mark].append((address, at))
        found = []
        for watched in sorted(spots, key=attrgetter("stream", "number")):
            seen = Counter(filter(None, [faces[address][at] for address, at in spots[watched]]))
            cards = [*(Counter(watched.cards) - seen).elements()]
            unseen = [(address, at) for address, at in spots[watched] if faces[address][at] is None]
            found.append((cards, unseen, len(spots[watched]) == len(watched.cards)))
        return found


def _known_first(entry: Entry) -> tuple[bool, Any]:
    """The one order of a hand's row, since its true order is a secret."""
    return (True, entry) if isinstance(entry, int) else (False, entry._order)


def lost_by(places: Iterable[Place[Any]]) -> int:
    """The bits of the seats that know something of these places from their marks."""
    found = 0
    for place in places:
        for mark in place._known:
            found |= mark.seats if isinstance(mark, Watched) else mark
    return found
