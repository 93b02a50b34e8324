"""The blocks for single values: numbers, choices, seats, text, cards and tokens."""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import lru_cache, partial
from hashlib import blake2b
from typing import Any

from tabletop_rules._speed.accelerator import accelerated
from tabletop_rules.adapters.tensors.blocks import Block, Entry, seat_label
from tabletop_rules.adapters.tensors.program import Program
from tabletop_rules.components.cards import Card, Deck, Unseen
from tabletop_rules.components.tokens import Token
from tabletop_rules.engine.masking import BLANK, face_down

_HASH_BITS = 16
# A sum of different powers of two tells which positions it came from.
_DEPTH_WEIGHTS = tuple([0.5**depth for depth in range(1, 9)])


def _emit_flag(program: Program, at: int, value: str) -> None:
    value = program.local(value)
    with program.under(f"if {value} is not False"):
        program.put(at, f"{program.constant({True: 1.0, False: 0.0})}[{value}]")


FLAG = Block("flag", [Entry("")], _emit_flag)
NUMBER = Block("number", [Entry("", math.inf, -math.inf)], Program.put)
NOTHING = Block("", [], lambda program, at, value: None)


def _indices(program: Program, keys: Sequence[Hashable], start: int) -> str:
    return program.constant({key: index for index, key in enumerate(keys, start)})


def choice(values: Sequence[Hashable], names: Sequence[object], what: str) -> Block:
    """One of a few values, as a single 1 among zeros."""

    def emit(program: Program, at: int, value: str) -> None:
        program.put(f"{_indices(program, values, at)}[{value}]")

    return Block(f"one of {len(values)} {what}", [Entry(f"={name!s}") for name in names], emit)


def flags(members: Sequence[Any]) -> Block:
    """A combination of the members of an ``enum.Flag``."""

    def emit(program: Program, at: int, value: str) -> None:
        for index, member in enumerate(members, at):
            _emit_flag(program, index, f"{program.constant(member)} in {value}")

    return Block(f"{len(members)} flags", [Entry(f".{each.name}") for each in members], emit)


def seat(players: int) -> Block:
    """A seat, counted from the observer."""
    entries = [Entry(f"={seat_label(steps)}") for steps in range(players)]
    return Block("seat", entries, lambda program, at, value: program.put(f"{at} + steps[{value}]"))


def action(actions: Sequence[Hashable]) -> Block:
    """An action or ``None``, as the bits of its id plus 1. A game may have thousands."""
    numbers = {each: at for at, each in enumerate((None, *actions))}
    width = len(actions).bit_length()

    def emit(program: Program, at: int, value: str) -> None:
        number = program.local(f"{program.constant(numbers)}[{value}]")
        for bit in range(width):
            program.put(at + bit, f"{number} >> {bit} & 1")

    return Block(f"{width} bits of 1 + its id", [Entry(f".bit[{n}]") for n in range(width)], emit)


def text(faces: Sequence[str]) -> Block:
    """A die's face as a choice, and any other text as the bits of a hash."""

    @lru_cache(maxsize=4096)
    def ones(spelt: str) -> tuple[int, ...]:
        if spelt in faces:
            return (faces.index(spelt),)
        digest = blake2b(spelt.encode("utf-8", "surrogatepass"), digest_size=8).digest()
        number = int.from_bytes(digest) % (2**_HASH_BITS - 1) + 1
        return tuple([len(faces) + bit for bit in range(_HASH_BITS) if number >> bit & 1])

    def emit(program: Program, at: int, value: str) -> None:
        with program.each(f"{program.constant(ones)}({value})") as position:
            program.put(f"{at} + {position}")

    labels = [f"={face}" for face in faces] + [f".hash[{bit}]" for bit in range(_HASH_BITS)]
    known = f"one of {len(faces)} die faces, or " if faces else ""
    return Block(f"{known}{_HASH_BITS} bits of a hash", [Entry(each) for each in labels], emit)


def sides(deck: Deck[Any], with_backs: bool) -> dict[Card, int]:
    """How many cards show each face and, if the backs differ and may be seen, each back."""
    backs = face_down(deck) if with_backs else {}
    return Counter([*deck, *[backs[card] for card in deck if backs]])


def hand(copies: dict[Card, int]) -> Block:
    """The number of cards, and how many of each kind can be seen."""
    most = sum(count for card, count in copies.items() if not isinstance(card, Unseen))
    counts = [Entry(f".count[{card}]", count) for card, count in copies.items()]
    emit = partial(_emit_cards, list(copies), False)
    return Block(f"size, {len(copies)} counts", [Entry(".size", most), *counts], emit)


def pile(copies: dict[Card, int]) -> Block:
    """As for a hand, and also the top card and the order of the first few."""
    unordered, emit = hand(copies), partial(_emit_cards, list(copies), True)
    ordered = [Entry(f".{part}[{card}]") for part in ("top", "order") for card in copies]
    return Block(f"{unordered.about}, top card, order", [*unordered.entries, *ordered], emit)


def _emit_cards(kinds: list[Card], is_pile: bool, program: Program, at: int, value: str) -> None:
    write, numbers = program.constant(write_cards), _indices(program, kinds, 0)
    program.line(f"{write}(tensor, {at}, {value}.cards, {numbers}, {is_pile})")


@accelerated
def write_cards(
    tensor: Any, at: int, cards: tuple[Card, ...], kinds: dict[Card, int], is_pile: bool
) -> None:
    """Add a hand or a pile to its block of a tensor."""
    tensor[at] += len(cards)
    if not cards or (cards[0] is BLANK and cards.count(BLANK) == len(cards)):
        return
    counts = at + 1
    for card in cards:
        if card is not BLANK:
            tensor[counts + kinds[card]] += 1.0
    if is_pile:
        tops, orders = counts + len(kinds), counts + 2 * len(kinds)
        if cards[0] is not BLANK:
            tensor[tops + kinds[cards[0]]] += 1.0
        for card, weight in zip(cards, _DEPTH_WEIGHTS, strict=False):
            if card is not BLANK:
                tensor[orders + kinds[card]] += weight


def purse(kinds: tuple[Token, ...]) -> Block:
    """The points held, and how many tokens of each kind."""

    def emit(program: Program, at: int, value: str) -> None:
        value = program.local(value)
        with program.under(f"if {value}.value"):
            program.put(at, f"{value}.value")
            listed = program.constant(kinds)
            by_kind = f"[*map({value}.count, {listed})]"
            counts = program.local(f"{value}.counts if {value}.kinds == {listed} else {by_kind}")
            for index in range(len(kinds)):
                program.put(at + 1 + index, f"{counts}[{index}]")

    labels = [".value", *[f".count[{kind}]" for kind in kinds]]
    return Block(f"value, {len(kinds)} counts", [Entry(each, math.inf) for each in labels], emit)
