"""Seeded chance as a value: the same on every platform, and of no use for predicting itself.

Draw number ``n`` of a stream is the SHAKE-128 output for the UTF-8 text
``"{len(stream)}:{stream}:{n}:{seed}"``. A word is its next 8 bytes, little-endian, and picks one of
``k`` things by its remainder, which is off from uniform by less than ``k / 2**64``.

A roll takes a word for each die. A shuffle has two steps, and takes the cards in the order given:

1. Each of the first 255 cards takes one byte, as a slot from 0 to 255. Of cards with one slot,
   the last keeps it. Those that hold a slot form the pile, with the lowest slot on top.
2. Each other card takes a word, which picks how many cards of the pile lie above it: none to all.

Whichever cards keep a slot, all their orders are as likely, and step 2 keeps that so. It is faster
than Fisher-Yates, since step 1 needs no loop in Python. Saved games replay through this, so it must
never change.
"""

import operator
from collections.abc import Callable, Iterable, Sequence
from hashlib import shake_128
from struct import unpack_from
from typing import SupportsIndex

import attrs

from tabletop_rules.components.cards import C, Deck
from tabletop_rules.components.dice import Die
from tabletop_rules.components.piles import Pile, make
from tabletop_rules.components.script import (
    ROLLS,
    SHUFFLES,
    Entry,
    Script,
    scripted_faces,
    scripted_order,
)
from tabletop_rules.errors import SetupError, quote

Seed = SupportsIndex | str | None

_BYTES = bytes(range(256))
_EMPTY = b"\xff" * 256
_BLOCK = 168  # SHAKE-128 gives this many bytes for the price of one


def seed_text(seed: Seed) -> str:
    """A seed as the text that is hashed and saved. ``None`` takes 128 fresh bits."""
    if isinstance(seed, str):
        return seed
    if seed is None:
        import secrets

        return str(secrets.randbits(128))
    try:
        if not isinstance(seed, bool):
            return str(operator.index(seed))
    except (TypeError, ValueError):
        pass
    raise SetupError(f"a seed is a whole number, text or None, not {quote(seed)}")


def _hashed(seed: str, stream: str, number: int) -> Callable[[int], bytes]:
    key = f"{len(stream)}:{stream}:{number}:{seed}".encode("utf-8", "surrogatepass")
    return shake_128(key).digest


def shuffled(cards: Sequence[C], seed: str, stream: str, number: int) -> tuple[C, ...]:
    """The order that one draw gives these cards."""
    digest = _hashed(seed, stream, number)
    indices = _BYTES[:255][: len(cards)]
    slotted = len(indices)
    drawn = digest(slotted if slotted > _BLOCK else _BLOCK)
    kept = bytes.maketrans(_BYTES + drawn[:slotted], _EMPTY + indices).translate(None, b"\xff")
    pile = [cards[index] for index in kept]
    others = [*indices.translate(None, kept), *range(slotted, len(cards))]
    if slotted + 8 * len(others) > len(drawn):
        drawn = digest(slotted + 8 * len(others))
    for index, word in zip(others, unpack_from(f"<{len(others)}Q", drawn, slotted), strict=True):
        pile.insert(word % (len(pile) + 1), cards[index])
    return tuple(pile)


@attrs.frozen(init=False, repr=False, weakref_slot=False)
class Chance:
    """A seed, a script, and how far each named stream has been used.

    Each use returns its result and the chance to go on with. Streams are independent, so a
    reshuffle on a stream of its own leaves later deals as they were.

    >>> faces, chance = Chance(7).roll([Die(range(1, 7))])
    >>> faces == Chance("7").roll([Die(range(1, 7))])[0]
    True
    """

    _seed: str
    _script: Script | None
    _used: tuple[tuple[str, int], ...]

    def __init__(self, seed: Seed = None, *, script: Script | None = None) -> None:
        if script is not None and not isinstance(script, Script):
            raise SetupError(f"a script is a tabletop_rules.Script, not {quote(script)}")
        _set_seed(self, seed_text(seed))
        _set_script(self, script if script and script._entries else None)
        _set_used(self, ())

    def __repr__(self) -> str:
        return "Chance(<secret>)"

    def shuffle(self, cards: Iterable[C], *, stream: str = SHUFFLES) -> "tuple[Pile[C], Chance]":
        """A pile of these cards in random order, known to nobody."""
        number, entry, after = self._draw(stream)
        listed = cards.cards if isinstance(cards, Deck) else tuple(cards)
        if entry is not None:
            return make(Pile, scripted_order(listed, entry, stream, number)), after
        return make(Pile, shuffled(listed, self._seed, stream, number)), after

    def roll(self, dice: Sequence[Die], *, stream: str = ROLLS) -> "tuple[tuple[str, ...], Chance]":
        """The face that each die shows."""
        number, entry, after = self._draw(stream)
        if entry is not None:
            return scripted_faces(dice, entry, stream, number), after
        words = unpack_from(f"<{len(dice)}Q", _hashed(self._seed, stream, number)(8 * len(dice)))
        drawn = zip(dice, words, strict=True)
        return tuple([die.faces[word % len(die.faces)] for die, word in drawn]), after

    def _draw(self, stream: str) -> "tuple[int, Entry | None, Chance]":
        used = dict(self._used)
        number = used.get(stream, 0)
        used[stream] = number + 1
        after = object.__new__(Chance)
        _set_seed(after, self._seed)
        _set_script(after, self._script)
        _set_used(after, tuple(sorted(used.items())))
        entries = self._script.streams.get(stream, ()) if self._script else ()
        return number, entries[number] if number < len(entries) else None, after


_set_seed = vars(Chance)["_seed"].__set__
_set_script = vars(Chance)["_script"].__set__
_set_used = vars(Chance)["_used"].__set__
