"""The blocks for single values: numbers, choices, seats, text, cards and tokens."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import Any

from tabletop_rules.adapters.tensors.blocks import Block, Entry, Tensor, seat_label
from tabletop_rules.components.cards import Card, Deck, Unseen
from tabletop_rules.components.tokens import Token

_HASH_BITS = 16
# Sums of different powers of two tell which positions they came from.
_DEPTH_WEIGHTS = tuple([0.5**depth for depth in range(1, 9)])
_BLANK = Unseen()


def _write_flag(tensor: Tensor, at: int, value: Any, observer: int) -> None:
    if value:
        tensor[at] += 1


def _write_number(tensor: Tensor, at: int, value: Any, observer: int) -> None:
    tensor[at] += float(value)


FLAG = Block("flag", [Entry("")], _write_flag)
NUMBER = Block("number", [Entry("", math.inf, -math.inf)], _write_number)
NOTHING = Block("", [], lambda tensor, at, value, observer: None)


def choice(values: Sequence[Hashable], names: Sequence[str], what: str) -> Block:
    """One of a few values, as a single 1 among zeros."""
    index = {value: position for position, value in enumerate(values)}

    def write(tensor: Tensor, at: int, value: Any, observer: int) -> None:
        tensor[at + index[value]] += 1

    return Block(f"one of {len(values)} {what}", [Entry(f"={name}") for name in names], write)


def flags(members: Sequence[Any]) -> Block:
    """A combination of the members of an ``enum.Flag``."""

    def write(tensor: Tensor, at: int, value: Any, observer: int) -> None:
        for position, member in enumerate(members):
            tensor[at + position] += member in value

    return Block(f"{len(members)} flags", [Entry(f".{each.name}") for each in members], write)


def seat(players: int) -> Block:
    """A seat, counted from the observer."""
    seats = range(players)
    steps = [{seat: (seat - observer) % players for seat in seats} for observer in seats]

    def write(tensor: Tensor, at: int, value: Any, observer: int) -> None:
        tensor[at + steps[observer][value]] += 1

    return Block("seat", [Entry(f"={seat_label(step)}") for step in seats], write)


def text(words: Sequence[str], spell: Callable[[Any], str]) -> Block:
    """A known word as a choice, and any other text as the bits of a hash."""

    @lru_cache(maxsize=4096)
    def ones(spelt: str) -> tuple[int, ...]:
        if spelt in words:
            return (words.index(spelt),)
        digest = blake2b(spelt.encode("utf-8", "surrogatepass"), digest_size=8).digest()
        number = int.from_bytes(digest, "little") % (2**_HASH_BITS - 1) + 1
        return tuple([len(words) + bit for bit in range(_HASH_BITS) if number >> bit & 1])

    def write(tensor: Tensor, at: int, value: Any, observer: int) -> None:
        for position in ones(spell(value)):
            tensor[at + position] += 1

    labels = [f"={word}" for word in words] + [f".hash[{bit}]" for bit in range(_HASH_BITS)]
    known = f"one of {len(words)} die faces, or " if words else ""
    return Block(f"{known}{_HASH_BITS} bits of a hash", [Entry(each) for each in labels], write)


def sides(deck: Deck[Any], with_backs: bool) -> dict[Card, int]:
    """How many cards show each face and, if the backs differ and may be seen, each back."""
    backs = Counter([Unseen(back=card.back) for card in deck])
    telling = {back: count for back, count in backs.items() if back is not _BLANK}
    return dict(Counter(deck.cards)) | (telling if with_backs and len(backs) > 1 else {})


def hand(copies: dict[Card, int]) -> Block:
    """The number of cards, and how many of each kind can be seen."""
    index = {card: position for position, card in enumerate(copies, 1)}

    def write(tensor: Tensor, at: int, place: Any, observer: int) -> None:
        cards = place.cards
        tensor[at] += len(cards)
        if cards and (cards[0] is not _BLANK or cards.count(_BLANK) < len(cards)):
            for card in cards:
                if card is not _BLANK:
                    tensor[at + index[card]] += 1

    most = sum(count for card, count in copies.items() if not isinstance(card, Unseen))
    counts = [Entry(f".count[{card}]", count) for card, count in copies.items()]
    return Block(f"size, {len(copies)} counts", [Entry(".size", most), *counts], write)


def pile(copies: dict[Card, int]) -> Block:
    """As for a hand, and also the top card and the order of the first few."""
    unordered, kinds = hand(copies), len(copies)
    count = unordered.write
    index = {card: position for position, card in enumerate(copies, 1 + kinds)}

    def write(tensor: Tensor, at: int, place: Any, observer: int) -> None:
        count(tensor, at, place, observer)
        cards = place.cards[: len(_DEPTH_WEIGHTS)]
        if cards.count(_BLANK) < len(cards):
            if cards[0] is not _BLANK:
                tensor[at + index[cards[0]]] += 1
            at += kinds
            for depth, card in enumerate(cards):
                if card is not _BLANK:
                    tensor[at + index[card]] += _DEPTH_WEIGHTS[depth]

    ordered = [Entry(f".{part}[{card}]") for part in ("top", "order") for card in copies]
    return Block(f"{unordered.about}, top card, order", [*unordered.entries, *ordered], write)


def purse(kinds: Sequence[Token]) -> Block:
    """The points held, and how many tokens of each kind."""
    positions = list(enumerate(kinds, 1))

    def write(tensor: Tensor, at: int, held: Any, observer: int) -> None:
        if held.tokens:
            tensor[at] += held.value
            for position, kind in positions:
                tensor[at + position] += held.tokens.count(kind)

    labels = [".value", *[f".count[{kind}]" for kind in kinds]]
    return Block(f"value, {len(kinds)} counts", [Entry(each, math.inf) for each in labels], write)
