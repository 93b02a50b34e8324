"""What one seat knows of where the cards are: the model that its samples obey.

Each pile and hand that can be secret has a *row*, with an entry for each of its cards. An entry is
the card, if the seat knows it. Otherwise it is a set of copies that the card may be, as a bit for
each copy in the deck. A deal is possible if it gives each such entry a different copy from its set.

Copies have no identity: a bit only counts one unseen card of its kind. Every update keeps the true
deal possible, and reads nothing but what the seat saw. Some keep a deal that play has ruled out.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from operator import or_
from typing import Final, Self, TypeAlias

from tabletop_rules.components.cards import Card, Deck

Entry: TypeAlias = Card | int
Row: TypeAlias = tuple[Entry, ...]
Address: TypeAlias = tuple[int, ...]
"""The number of a field among those that hold cards, and the indices that lead on from it."""

OUTSIDE: Final[Address] = ()
"""Where the cards are that lie nowhere: all of them at first, and any that a rule has in hand."""


def copies_in(deck: Deck[Card]) -> dict[Card, int]:
    """The bits of each card's copies, in the order of the deck's kinds."""
    found, first = {}, 0
    for card, count in Counter(deck.cards).items():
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
        free = self.copies.get(entry, 0) & ~self.unseen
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
        entry = row[at]
        self.rows[address] = (*row[:at], card, *row[at + 1 :])
        if isinstance(entry, int):
            self._strike(entry & self.copies.get(card, 0))

    def see_among(self, address: Address, cards: Iterable[Card]) -> None:
        """Learn that a row holds these cards somewhere. Its order is lost."""
        if not (wanted := [*cards]):
            return
        row = self.rows[address]
        for entry in row:
            if entry in wanted:
                wanted.remove(entry)
        for card in wanted:
            row, copies = self.rows[address], self.copies.get(card, 0)
            # It is one of the entries that allow it. Equal entries are as good as each other.
            fitting = [each for each in dict.fromkeys(row) if type(each) is int and each & copies]
            if fitting:
                self.rows[address] = self.mixed(fitting) + without(row, fitting)
                self.see(address, 0, card)

    def some_of(self, address: Address, count: int) -> Row:
        """Take cards from a row, unseen: any of them, so up to that many of each entry."""
        row = self.rows[address]
        rivals = [entry for entry, n in Counter(row).items() for _ in range(min(n, count))]
        mixed = self.mixed(rivals)
        self.rows[address] = mixed[count:] + without(row, rivals)
        return mixed[:count]

    def _strike(self, rivals: int) -> None:
        """One of these copies has been seen. The one that could be in the fewest places goes.

        If it was really another, that one may now be wherever this one could.
        """
        sets = {each for row in self.rows.values() for each in row if type(each) is int}
        sets = {each for each in sets if each & rivals}
        gone = min(bits_in(rivals), key=lambda bit: sum([1 for s in sets if s & bit]), default=0)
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
