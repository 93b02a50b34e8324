"""What a seat can tell, by brute force. It shares no code with the library, and imports none.

A card is a letter, and a capital has a back of its own. A position maps each place that has cards
to its letters, top first, or sorted in a hand. Everyone knows the steps, but not what chance or a
player chose in them.
"""

from collections import Counter
from functools import cache
from itertools import combinations, permutations
from typing import NamedTuple

SEATS = (0, 1, 2)
EVERYONE = (*SEATS, None)
TURN = ("turn",)

# Each field: whether it holds hands, who sees its faces, and what the others see.
FIELDS = {
    "hands": (True, "owner", "backs"),
    "packs": (True, "owner", "backs"),
    "rows": (False, "owner", "backs"),
    "racks": (False, "others", "backs"),
    "decks": (False, "nobody", "count"),
    "discards": (False, "all", "count"),
    "heaps": (False, "nobody", "top"),
    "stock": (False, "nobody", "count"),
    "bag": (True, "nobody", "count"),
    "shop": (True, "all", "count"),
    "box": (False, "nobody", "count"),
    "dossier": (False, "turn", "backs"),
    "folder": (True, "turn", "backs"),
    "grid": (False, "nobody", "backs"),
    "fan": (False, "nobody", "top back"),
    "covered": (False, "nobody", "count"),
    "pouches": (True, "owner", "backs"),
    "chest": (False, "nobody", "count"),
}
BY_SEAT = ("hands", "packs", "rows", "racks", "decks", "discards", "heaps", "pouches")
PATHS = {field: [(seat,) for seat in SEATS] for field in BY_SEAT} | {"grid": [(0, 0), (0, 1)]}
PLACES = [(field, *path) for field in FIELDS for path in PATHS.get(field, [()])]


def is_hand(place):
    return FIELDS[place[0]][0]


def sees(position, seat, place):
    match FIELDS[place[0]][1]:
        case "owner":
            return seat == place[1]
        case "others":
            return seat not in (place[1], None)
        case "turn":
            return seat == position.get(TURN, 0)
        case who:
            return who == "all"


def sight(position, seat):
    """All that a seat sees of a position."""
    return tuple([(p, _looks(position, seat, p)) for p in sorted(position) if p != TURN])


def _looks(position, seat, place):
    cards = position[place]
    return cards if sees(position, seat, place) else _face_down(place[0], cards)


@cache
def _face_down(field, cards):
    backs = [card.isupper() for card in cards]
    shows = {"backs": sorted(backs) if FIELDS[field][0] else backs, "top back": backs[:1]}
    return len(cards), *(shows | {"top": cards[0], "count": ""})[FIELDS[field][2]]


def frozen(position):
    return frozenset([item for item in position.items() if item[0] != TURN])


def _with(position, place, cards):
    cards = "".join(sorted(cards, key=str.lower) if is_hand(place) else cards)
    return {p: c for p, c in (position | {place: cards}).items() if c != ""}


def _less(cards, gone):
    for card in gone:
        cards = cards.replace(card, "", 1)
    return cards


@cache
def _orders(cards):
    return sorted(set(map("".join, permutations(cards))))


def _picks(cards, count):
    return sorted(set(map("".join, combinations(sorted(cards, key=str.lower), count))))


def _told(seats, fact):
    return dict.fromkeys(seats, fact)


class Move(NamedTuple):
    """Some cards from a position, or with ``at=None`` those that a player picks."""

    source: tuple
    target: tuple
    count: int = 1
    at: int | None = None
    under: bool = False
    seen_by: tuple = ()
    by_hand: bool = False
    blind: bool = False
    """Whether chance picks them from a hand."""

    def outcomes(self, position):
        """Each as what was chosen, the next position, and what each witness saw move."""
        source, target, count, at, under, seen_by, by_hand, blind = self
        cards = position.get(source, "")
        witnesses = [
            seat
            for seat in EVERYONE
            if seat in seen_by or sees(position, seat, source) or sees(position, seat, target)
        ]
        picks = _picks(cards, min(count, len(cards))) if at is None else [cards[at : at + count]]
        is_jumbled = is_hand(source) and target[0] == "heaps" and len(witnesses) < len(EVERYONE)
        for picked in picks:
            rest = _less(cards, picked) if at is None else cards[:at] + cards[at + count :]
            for order in _orders(picked) if blind or (is_jumbled and not by_hand) else [picked]:
                after = _with(position, source, rest)
                old = after.get(target, "")
                after = _with(after, target, old + order if under else order + old)
                told = _told(witnesses, _with({}, target, order).get(target))
                if by_hand and at is None and not is_hand(source):  # Pile.remove shows from where
                    lay = [[i for i, card in enumerate(cards) if card == c] for c in picked]
                    told |= _told(seen_by, (order, *map(tuple, lay)))
                yield (picked, order), after, told


class Deal(NamedTuple):
    source: tuple
    field: str
    count: int

    def outcomes(self, position):
        told = dict.fromkeys(EVERYONE, ())
        if len(position.get(self.source, "")) < self.count * len(SEATS):
            yield False, position, {}
            return
        for seat in SEATS:
            [(_, position, saw)] = Move(self.source, (self.field, seat), self.count, 0).outcomes(
                position
            )
            told = {s: (*told[s], saw.get(s), sight(position, s)) for s in EVERYONE}
        yield True, position, told


class Shuffle(NamedTuple):
    """Whole places, and cards that are named, go into the target. By hand it may be watched."""

    target: tuple
    sources: tuple = ()
    named: str = ""
    seen_by: tuple = ()
    by_hand: bool = False

    def outcomes(self, position, deck):
        lying = "".join([cards for place, cards in position.items() if place != TURN])
        wanted = _less(self.named, _less(deck, lying))
        for place in sorted(PLACES, key=lambda p: (p == self.target, FIELDS[p[0]][1] != "all")):
            found = [*(Counter(wanted) & Counter(position.get(place, ""))).elements()]
            position = _with(position, place, _less(position.get(place, ""), found))
            wanted = _less(wanted, found)
        joined, sizes = self.named, sight(position, None)
        for place in {*self.sources, self.target}:
            joined += position.get(place, "")
            position = _with(position, place, "")
        told = {s: (sizes, s in self.seen_by and _picks(joined, len(joined))[0]) for s in EVERYONE}
        for order in _orders(joined):
            yield order, _with(position, self.target, order), told


class Rotate(NamedTuple):
    places: tuple
    by_hand: bool = False

    def outcomes(self, position):
        results = [((), position)]
        for at, target in enumerate(self.places):
            cards = position.get(source := self.places[at - 1], "")
            is_secret = is_hand(source) and FIELDS[source[0]][1] != "all" and not self.by_hand
            is_jumbled = is_secret and target[0] == "heaps" and len(cards) > 1
            results = [
                ((*chosen, *[order] * is_jumbled), _with(after, target, order))
                for chosen, after in results
                for order in (_orders(cards) if is_jumbled else [cards])
            ]
        for chosen, after in results:
            pairs = [(self.places[at - 1], target) for at, target in enumerate(self.places)]
            told = {
                seat: tuple([after.get(to) for of, to in pairs if sees(position, seat, of)])
                for seat in EVERYONE
            }
            yield chosen, after, told


class Show(NamedTuple):
    """The top cards of a pile, or with ``picks`` any that a player picks."""

    place: tuple
    to: tuple
    count: int
    picks: bool
    by_hand: bool = False

    def outcomes(self, position):
        cards = position.get(self.place, "")
        count = min(self.count, len(cards))
        for shown in _picks(cards, count) if self.picks else [cards[:count]]:
            faces, left = "", shown
            for card in cards:
                faces, left = faces + (card if card in left else "?"), _less(left, card)
            yield shown, position, _told(self.to, shown if is_hand(self.place) else faces)


class Turn(NamedTuple):
    seat: int

    def outcomes(self, position):
        yield None, position | {TURN: self.seat}, {}


def outcomes(step, position, deck):
    """Each way in which a step can go: the choice, the position, and all that each seat saw."""
    found = step.outcomes(position, deck) if isinstance(step, Shuffle) else step.outcomes(position)
    for choice, after, told in found:
        yield choice, after, lambda seat, a=after, t=told: (t.get(seat), sight(a, seat))


def still_possible(positions, step, deck, seat, seen):
    """Where each history may now be that the seat cannot tell from one in which it saw this."""
    found = {}
    for position in positions:
        for _, after, saw in outcomes(step, position, deck):
            if saw(seat) == seen:
                found[frozen(after)] = after
    return [*found.values()]
