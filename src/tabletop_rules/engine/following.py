"""Brings one seat's whereabouts up to date, from what that seat saw of each step.

Between two steps a rule may have changed places by hand. Then all that is known is that their
cards were dealt out again among them.

Where who sees a field depends on the state, that counts for the cards that move and for the view
itself. A state in the middle of a move is shown to nobody, whatever the field's test says of it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Final, NamedTuple, TypeAlias

from tabletop_rules.components.cards import Card
from tabletop_rules.components.marks import Watched, watchers
from tabletop_rules.components.piles import Hand, Place, by_order
from tabletop_rules.engine.locations import Location, Locations
from tabletop_rules.engine.whereabouts import (
    Address,
    Contradiction,
    Entry,
    Row,
    Whereabouts,
    without,
)
from tabletop_rules.rules.state import State
from tabletop_rules.shapes.places import located

_OUTSIDE: Final[Address] = ()
"""The row of the cards that lie nowhere: all of them at first, and any that a rule has in hand."""
_MOVING: Final = -1
"""It begins the address of each row of cards that are on their way."""

BLIND: Final = -1
"""The position of cards that are taken from a hand at random."""

Step: TypeAlias = tuple[Any, ...]
"""A method of :class:`Follower`, and its arguments."""
Places: TypeAlias = dict[Location, Place[Any]]


class Leg(NamedTuple):
    """Cards that go from one place to another."""

    source: Location
    target: Location
    cards: tuple[Card, ...]
    at: int | None
    """The position of the first in the source, or ``None`` if a rule picked them by name."""
    under: bool
    """Whether they go under cards that lie there."""
    watching: int
    """The bits of those who see which cards they are."""
    from_hand: bool
    into_hand: bool
    source_top: Card | None = None
    """This and the next are the cards that then lie face up at each end, on ``top_only`` piles."""
    target_top: Card | None = None


class Follower:
    """Follows one seat from state to state. After a contradiction it starts afresh."""

    def __init__(
        self, locations: Locations, copies: Mapping[Card, int], bit: int, known: Whereabouts | None
    ) -> None:
        self._locations, self._copies, self._bit = locations, copies, bit
        self._is_lost = known is None
        self._known = known.copy() if known else Whereabouts(copies, {}, 0)

    @property
    def known(self) -> Whereabouts | None:
        """The whereabouts as they stand. ``None`` until it has made sense of a state."""
        return None if self._is_lost else self._known

    def follow(self, step: Step) -> None:
        """Follow one link of a trail."""
        if not self._is_lost or step[0] is Follower.catch_up:
            try:
                step[0](self, *step[1:])
            except Contradiction:
                self._is_lost = True

    def catch_up(self, last: State, state: State) -> None:
        """Follow what rules have changed by hand since the last step, or start from a state."""
        is_new, self._is_lost = self._is_lost, False
        try:
            if is_new:
                deck = [
                    card for card, bits in self._copies.items() for _ in range(bits.bit_count())
                ]
                self._known = Whereabouts(self._copies, {_OUTSIDE: tuple(deck)}, 0)
                self._redealt({}, dict(self._locations.of_state(state)))
            else:
                self._changed(last, state)
        except Contradiction:
            self._is_lost = True
            if not is_new:
                self.catch_up(last, state)

    def beyond_view(self, state: State) -> Whereabouts | None:
        """The whereabouts with all that the seat sees now, if they tell more than that."""
        if self._is_lost:
            return None
        known, bit = self._known, self._bit
        hidden = [self._locations[address] for address in known.rows if address]
        try:
            for at in hidden:
                if at.seers is None and at.is_seen(state, bit):
                    self._see(at.address, isinstance(place := at.read(state), Hand), place.cards)
        except Contradiction:
            return None
        if not known.unseen:  # if all that the view hides is of one kind, it tells as much itself
            seen = [card for at in hidden for card in at.faces(state, at.read(state), bit) if card]
            if len({*without([each for row in known.rows.values() for each in row], seen)}) < 2:
                return None
        for at in hidden:
            row = known.rows[at.address]
            # The cards that could be any unseen one are among those that the view hides.
            free = row.count(known.unseen)
            if free < len(row) and free < at.faces(state, at.read(state), bit).count(None):
                return known
        return None

    def moved(self, *legs: Leg) -> None:
        """The cards of these legs left their places, and then arrived."""
        rows = self._known.rows
        legs = tuple([leg for leg in legs if ~(leg.source.always & leg.target.always) & self._bit])
        for number, leg in enumerate(legs):
            self._lift(leg, (_MOVING, number))
        for number, leg in enumerate(legs):
            moving = rows.pop((_MOVING, number))
            if moving and not leg.target.always & self._bit:
                row = rows.get(leg.target.address, ())
                rows[leg.target.address] = row + moving if leg.under else moving + row
        for leg in legs:
            if leg.source_top:
                self._known.see(leg.source.address, 0, leg.source_top)
            if leg.target_top:
                self._known.see(leg.target.address, 0, leg.target_top)

    def shuffled(
        self, target: Location, result: Place[Any], legs: Sequence[Leg], named: Sequence[Card]
    ) -> None:
        """The cards of these legs were shuffled together with some from off the table."""
        known, rows = self._known, self._known.rows
        for number, leg in enumerate(legs):
            self._lift(leg, (_MOVING, number))
        if named:
            rows.setdefault(_OUTSIDE, ())
            known.see_among(_OUTSIDE, named)
            self._put(_OUTSIDE, without(rows[_OUTSIDE], named))
        joined = [*named, *[each for at in range(len(legs)) for each in rows.pop((_MOVING, at))]]
        if joined:
            rows[target.address] = known.mixed(joined)
            self._look(target, result)
            if target.always & self._bit:
                del rows[target.address]

    def shown(self, location: Location, place: Place[Any], at: Sequence[int], seats: int) -> None:
        """The cards at these positions of a place were shown."""
        if seats & self._bit and location.address in self._known.rows:
            faces = [place.cards[each] if each in at else None for each in range(len(place))]
            self._see(location.address, isinstance(place, Hand), faces)

    def _lift(self, leg: Leg, moving: Address) -> None:
        """Take the cards of a leg from the row of its source, and give them a row of their own."""
        rows, cards, sees = self._known.rows, leg.cards, leg.watching & self._bit
        # Of cards that go into a hand, nobody sees the order.
        is_unordered = len(cards) > 1 and leg.into_hand
        if cards and not leg.source.always & self._bit:
            address, from_hand = leg.source.address, leg.from_hand
            if leg.at == BLIND and not sees:  # each copy is as likely to go, unlike in a choice
                rows[address] = self._known.mixed(rows[address])
            if leg.at is None or leg.at == BLIND:
                is_on_top = from_hand and leg.target.shows_top and not leg.under
                seen = cards if sees else cards[:1] if is_on_top else ()
                rows[moving] = self._pick(address, from_hand, seen, len(cards) - len(seen))
            else:
                row, end = rows[address], leg.at + len(cards)
                rows[moving], rows[address] = row[leg.at : end], row[: leg.at] + row[end:]
                if sees:
                    self._see(moving, from_hand or is_unordered, cards)
                elif from_hand and not is_unordered:  # a whole hand is laid down in sorted order
                    rows[moving] = self._known.mixed(row) if int in map(type, row) else _sorted(row)
            self._put(address, rows[address])
        if sees or not cards:
            rows[moving] = _sorted(cards) if is_unordered else cards

    def _pick(self, address: Address, is_hand: bool, seen: Sequence[Card], unseen: int) -> Row:
        """Take cards that a rule has named from a row: these, and a number of others."""
        known, rows = self._known, self._known.rows
        if is_hand:
            self._see(address, True, seen)
            rows[address] = without(rows[address], seen)
        else:
            for card in _sorted(seen):
                known.take_topmost(address, card)
            if unseen:  # they may have lain anywhere, so the order is lost
                rows[address] = known.mixed(rows[address])
        return (*seen, *known.take_any(address, unseen)) if unseen else (*seen,)

    def _put(self, address: Address, row: Row) -> None:
        if row:
            self._known.rows[address] = row
        else:
            self._known.rows.pop(address, None)

    def _look(self, at: Location, place: Place[Any]) -> None:
        self._see(at.address, isinstance(place, Hand), at.known(place, self._bit))

    def _see(self, address: Address, is_unordered: bool, faces: Sequence[Card | None]) -> None:
        if is_unordered:
            self._known.see_among(address, _sorted([*filter(None, faces)]))
        else:
            for at, card in enumerate(faces):
                if card is not None:
                    self._known.see(address, at, card)

    def _changed(self, last: State, state: State) -> None:
        before: Places = {}
        after: Places = {}
        for number, read in enumerate(self._locations.readers):
            if (old := read(last)) is not (new := read(state)):
                before |= {self._locations[number, *path]: each for path, each in located(old)}
                after |= {self._locations[number, *path]: each for path, each in located(new)}
        if not (before or after):
            return
        # By identity, since whether a rule has put equal cards in a place may be a secret.
        for at in [at for at in before if at in after and before[at].cards is after[at].cards]:
            if before.pop(at) is not (place := after.pop(at)) and at.address in self._known.rows:
                self._look(at, place)
        if before or after:
            self._redealt(before, after)

    def _redealt(self, before: Places, after: Places) -> None:
        """The cards of some places, and any off the table, now lie in these in some way."""
        known, rows, bit = self._known, self._known.rows, self._bit
        pool = [*rows.get(_OUTSIDE, ())]
        for at, place in before.items():
            pool += place.cards if at.always & bit else rows.pop(at.address, ())
        rows[_OUTSIDE] = tuple(pool)
        faces = {at: at.known(place, bit) for at, place in after.items()}
        for at in [at for at in after if isinstance(after[at], Hand)]:
            faces[at].sort(key=lambda card: card is None)  # where a card lies in a hand is secret
        shuffles = [*self._watched(after, faces)]
        sure = [card for each in faces.values() for card in each if card is not None]
        sure += [card for cards, gaps in shuffles if len(cards) == len(gaps) for card in cards]
        known.see_among(_OUTSIDE, sure)
        rest = [*without(rows[_OUTSIDE], sure)]
        if any(None in each for each in faces.values()):
            rest = [*known.mixed(rest)]
        limits: dict[tuple[Location, int], Entry] = {}
        for cards, gaps in shuffles:
            if len(cards) == len(gaps):
                limits |= zip(gaps, known.mixed(cards), strict=True)
            elif len(rest) >= len(gaps) and rest and isinstance(any_one := rest[0], int):
                kinds = sum([self._copies.get(card, 0) for card in set(cards)])
                limits |= dict.fromkeys(gaps, any_one & kinds)
                del rest[: len(gaps)]
        if sum([each.count(None) for each in faces.values()]) > len(rest) + len(limits):
            raise Contradiction
        for at, cards_seen in faces.items():
            if not at.always & bit:
                row = [e or limits.get((at, i)) or rest.pop() for i, e in enumerate(cards_seen)]
                self._put(at.address, tuple(row))
        self._put(_OUTSIDE, tuple(rest))

    def _watched(
        self, places: Places, faces: dict[Location, list[Card | None]]
    ) -> Iterator[tuple[list[Card], list[tuple[Location, int]]]]:
        """For each shuffle that the seat watched: its unseen cards, and gaps that hold some."""
        seen: defaultdict[Watched, Counter[Card]] = defaultdict(Counter)
        gaps: defaultdict[Watched, list[tuple[Location, int]]] = defaultdict(list)
        for at, place in places.items():
            if not watchers(place._known) & self._bit:
                continue
            marks = [
                m if type(m) is Watched and m.seats & self._bit else None for m in place._known
            ]
            if isinstance(place, Hand):
                marks.sort(key=lambda mark: (mark.stream, mark.number) if mark else ())
            if isinstance(place, Hand) and at.always & self._bit:
                # The seat knows how many of the hand's cards are from a shuffle, but not which.
                for mark in set(filter(None, marks)):
                    if (both := Counter(place) & Counter(mark.cards)).total() == marks.count(mark):
                        seen[mark] += both
                continue
            for index, (each, face) in enumerate(zip(marks, faces[at], strict=True)):
                if each and face:
                    seen[each][face] += 1
                elif each:
                    gaps[each].append((at, index))
        for mark in sorted(gaps, key=lambda mark: (mark.stream, mark.number)):
            yield [*(Counter(mark.cards) - seen[mark]).elements()], gaps[mark]


def _sorted(cards: Sequence[Any]) -> tuple[Card, ...]:
    return tuple(sorted(cards, key=by_order))
