"""What one seat knows of where the cards are: the model that its samples obey.

Each pile and hand that the seat does not always see has a *row*, with an entry for each of its
cards. An entry is the card, if the seat knows it. Otherwise it is a set of copies that the card may
be, as a bit for each copy in the deck. A deal is possible if it gives each such entry a different
copy from its set. The row of a hand is in no order.

Copies have no identity: a bit only counts one unseen card of its kind. Every update keeps the true
deal possible, and reads nothing but what the seat saw. Some keep a deal that play has ruled out.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from operator import or_
from typing import Self, TypeAlias

from tabletop_rules.components.cards import Card

Entry: TypeAlias = Card | int
Row: TypeAlias = tuple[Entry, ...]
Address: TypeAlias = tuple[int, ...]
"""The number of a field among those that hold cards, and the indices that lead on from it."""


class Contradiction(Exception):
    """A card is where it cannot be, as when a rule has copied one, or a test has swapped two."""


def copies_in(cards: Iterable[Card]) -> dict[Card, int]:
    """The bits of each card's copies, kind after kind."""
    found, first = {}, 0
    for card, count in Counter(cards).items():
        found[card], first = (1 << count) - 1 << first, first + count
    return found


def bits_in(copies: int) -> list[int]:
    """Each bit of a set, lowest first."""
    found = []
    while copies:
        found.append(bit := copies & -copies)
        copies ^= bit
    return found


class Whereabouts:
    """It is changed only until it is handed out. A row that is being worked on is kept in it."""

    __slots__ = ("copies", "rows", "unseen")

    def __init__(self, copies: Mapping[Card, int], rows: dict[Address, Row], unseen: int) -> None:
        self.copies, self.rows, self.unseen = copies, rows, unseen
        """``unseen`` has the bits that are in use."""

    def copy(self) -> Self:
        """One to change."""
        return type(self)(self.copies, self.rows.copy(), self.unseen)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Whereabouts) and self.rows == other.rows

    def __hash__(self) -> int:
        return hash(frozenset(self.rows.items()))

    def set_of(self, entry: Entry) -> int:
        """The set of an entry. A known card becomes a set of one, with a bit that is free."""
        if isinstance(entry, int):
            return entry
        if not (free := self.copies.get(entry, 0) & ~self.unseen):
            raise Contradiction
        self.unseen |= (bit := free & -free)
        return bit

    def mixed(self, entries: Sequence[Entry]) -> Row:
        """The entries of these cards in an order that the seat does not know."""
        if len(set(entries)) < 2:
            return tuple(entries)
        return (reduce(or_, map(self.set_of, entries)),) * len(entries)

    def see(self, address: Address, at: int, card: Card) -> None:
        """Learn the card at a position."""
        row = self.rows[address]
        if (entry := row[at]) is not card:
            self.rows[address] = (*row[:at], card, *row[at + 1 :])
            self._strike(entry & self.copies.get(card, 0) if isinstance(entry, int) else 0)

    def see_among(self, address: Address, cards: Iterable[Card]) -> None:
        """Learn that a row with no order holds these cards."""
        for card in without([*cards], self.rows[address]):
            row, copies = self.rows[address], self.copies.get(card, 0)  # type: ignore[arg-type]
            # It is one of the entries that allow it. Equal entries are as good as each other.
            fitting = [each for each in dict.fromkeys(row) if type(each) is int and each & copies]
            if not fitting:
                raise Contradiction
            # Take it for the narrowest. If it was another, the narrowest now stands in for that.
            narrowest, *others = sorted(fitting, key=int.bit_count)
            self.rows[address] = (card, *[narrowest | e for e in others], *without(row, fitting))
            self._strike(reduce(or_, fitting) & copies)

    def take_topmost(self, address: Address, card: Card) -> None:
        """Take the first copy of a card from a row: the seat sees the card, but not its place."""
        row, copies = self.rows[address], self.copies.get(card, 0)
        end = row.index(card) + 1 if card in row else len(row)
        fits = [
            at for at, e in enumerate(row[:end]) if e is card or (type(e) is int and e & copies)
        ]
        if not fits:
            raise Contradiction
        first, end = fits[0], fits[-1] + 1
        self.rows[address] = row[:first] + self.mixed(row[first:end]) + row[end:]
        self.see(address, first, card)
        self.rows[address] = self.rows[address][:first] + self.rows[address][first + 1 :]

    def take_any(self, address: Address, count: int) -> Row:
        """Take cards from a row with no order, unseen: up to that many of each entry."""
        row = self.rows[address]
        rivals = [
            entry for entry in dict.fromkeys(row) for _ in range(min(row.count(entry), count))
        ]
        mixed = self.mixed(rivals)
        self.rows[address] = mixed[count:] + without(row, rivals)
        return mixed[:count]

    def _strike(self, rivals: int) -> None:
        """One of these copies has been seen. The one that could be in the fewest places goes.

        If it was really another, that one may now be wherever this one could.
        """
        if not rivals:
            raise Contradiction
        entries = set[Entry]().union(*self.rows.values())
        sets = [each for each in entries if type(each) is int and each & rivals]
        gone = rivals & -rivals
        if gone != rivals and any(each & rivals != rivals for each in sets):
            gone = min(bits_in(rivals), key=lambda bit: sum([1 for s in sets if s & bit]))
        self.unseen &= ~gone
        changed: dict[Entry, Entry] = {s: (s | rivals) & ~gone for s in sets if s & gone}
        for address, row in self.rows.items():
            if not changed.keys().isdisjoint(row):
                self.rows[address] = tuple(map(changed.get, row, row))


def without(row: Sequence[Entry], gone: Iterable[Entry]) -> Row:
    """A row less one entry for each of these that it has."""
    left = [*row]
    for entry in gone:
        if entry in left:
            left.remove(entry)
    return tuple(left)
