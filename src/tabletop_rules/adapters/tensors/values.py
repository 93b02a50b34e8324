"""How single values are laid out: numbers, choices, seats, text, cards and tokens."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import Any

from tabletop_rules._speed.accelerator import accelerated
from tabletop_rules.adapters.tensors.blocks import Block, seat_label
from tabletop_rules.components.cards import Card, Deck
from tabletop_rules.engine.masking import BLANK, face_down

_HASH_BITS = 16
# A sum of different powers of two tells which positions it came from.
_DEPTH_WEIGHTS = tuple([0.5**depth for depth in range(1, 9)])


def number(block: Block) -> str:
    """A number, as it is."""
    block.program.put(block.add("", high=math.inf, low=-math.inf), block.value)
    return "number"


def flag(block: Block) -> str:
    """A ``bool``."""
    program = block.program
    with program.under(f"if {block.value} is not False"):
        program.put(block.add(""), f"{program.constant({True: 1.0, False: 0.0})}[{block.value}]")
    return "flag"


def flags(members: Sequence[Any], block: Block) -> str:
    """A combination of the members of an ``enum.Flag``."""
    for member in members:
        flag(block.part(f".{member.name}", f"{block.program.constant(member)} in {block.value}"))
    return f"{len(members)} flags"


def choice(values: Sequence[Hashable], names: Sequence[object], what: str, block: Block) -> str:
    """One of a few values, as a single 1 among zeros."""
    at = block.add(*[f"={name!s}" for name in names])
    block.program.put(f"{_indices(block, values, at)}[{block.value}]")
    return f"one of {len(values)} {what}"


def _indices(block: Block, keys: Sequence[Hashable], start: int) -> str:
    return block.program.constant({key: index for index, key in enumerate(keys, start)})


def seat(block: Block) -> str:
    """A seat, counted from the observer."""
    at = block.add(*[f"={seat_label(steps)}" for steps in range(block.program.players)])
    block.program.put(f"{at} + steps[{block.value}]")
    return "seat"


def action(actions: Sequence[Hashable], block: Block) -> str:
    """An action or ``None``, as the bits of its id plus 1. A game may have thousands."""
    code = block.program.local(f"{_indices(block, (None, *actions), 0)}[{block.value}]")
    width = len(actions).bit_length()
    for bit in range(width):
        block.program.put(block.add(f".bit[{bit}]"), f"{code} >> {bit} & 1")
    return f"{width} bits of 1 + its id"


def text(faces: tuple[str, ...], block: Block) -> str:
    """A die's face as a choice, and any other text as the bits of a hash."""
    at = block.add(*[f"={face}" for face in faces], *[f".hash[{n}]" for n in range(_HASH_BITS)])
    with block.program.each(block.converted(_ones_of_text(faces)).value) as position:
        block.program.put(f"{at} + {position}")
    known = f"one of {len(faces)} die faces, or " if faces else ""
    return f"{known}{_HASH_BITS} bits of a hash"


@lru_cache(maxsize=16)
def _ones_of_text(faces: tuple[str, ...]) -> Callable[[str], tuple[int, ...]]:
    @lru_cache(maxsize=4096)
    def ones(spelt: str) -> tuple[int, ...]:
        if spelt in faces:
            return (faces.index(spelt),)
        digest = blake2b(spelt.encode("utf-8", "surrogatepass"), digest_size=8).digest()
        code = int.from_bytes(digest) % (2**_HASH_BITS - 1) + 1
        return tuple([len(faces) + bit for bit in range(_HASH_BITS) if code >> bit & 1])

    return ones


def place(deck: Deck[Any], block: Block, *, with_backs: bool, is_pile: bool) -> str:
    """The number of cards, and how many show each face and, if the backs differ, each back.

    A pile also has its top card and the order of the first few.
    """
    backs = face_down(deck) if with_backs else {}
    copies = Counter([*deck, *[backs[card] for card in deck if backs]])
    at = block.add(".size", high=len(deck))
    for card, count in copies.items():
        block.add(f".count[{card}]", high=count)
    if is_pile:
        block.add(*[f".{part}[{card}]" for part in ("top", "order") for card in copies])
    write, kinds = block.program.constant(write_cards), _indices(block, list(copies), 0)
    block.program.line(f"{write}(tensor, {at}, {block.value}.cards, {kinds}, {is_pile})")
    return f"size, {len(copies)} counts" + (", top card, order" if is_pile else "")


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


def purse(block: Block) -> str:
    """The points held, and how many tokens of each kind that it offers at the start."""
    program, value = block.program, block.value
    kinds = tuple({kind: 0 for sample in block.samples for kind in sample.kinds})
    with program.under(f"if {value}.value"):
        program.put(block.add(".value", high=math.inf), f"{value}.value")
        listed = program.constant(kinds)
        by_kind = f"[*map({value}.count, {listed})]"
        counts = program.local(f"{value}.counts if {value}.kinds == {listed} else {by_kind}")
        for index, kind in enumerate(kinds):
            program.put(block.add(f".count[{kind}]", high=math.inf), f"{counts}[{index}]")
    return f"value, {len(kinds)} counts"
