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

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from hashlib import shake_128
from operator import index as as_int
from operator import itemgetter
from struct import Struct
from typing import TYPE_CHECKING, SupportsIndex, TypeVar

import attrs

from tabletop_rules._speed.accelerator import accelerated, remembered
from tabletop_rules._speed.fast_copies import drafts
from tabletop_rules.components.cards import C, Deck, listed_cards
from tabletop_rules.components.dice import Die
from tabletop_rules.components.marks import Known, Watched, bits
from tabletop_rules.components.piles import Hand, Pile, pile_of
from tabletop_rules.components.script import (
    ROLLS,
    SHUFFLES,
    Entry,
    Script,
    scripted_faces,
    scripted_order,
)
from tabletop_rules.errors import SetupError, quote

if TYPE_CHECKING:
    from random import Random

T = TypeVar("T")

Seed = SupportsIndex | str | None
Counters = tuple[tuple[str, int], ...]

_BYTES = bytes(range(256))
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
            return str(as_int(seed))
    except (TypeError, ValueError):
        pass
    raise SetupError(f"a seed is a whole number, text or None, not {quote(seed)}")


def seeded(seed: str) -> "Random":
    """A generator for what no record depends on, such as a sample."""
    from random import Random

    return Random(seed.encode("utf-8", "surrogatepass"))


def _hashed(seed: str, stream: str, number: int) -> Callable[[int], bytes]:
    key = f"{len(stream)}:{stream}:{number}:{seed}".encode("utf-8", "surrogatepass")
    return shake_128(key).digest


@accelerated
def shuffled(cards: Sequence[T], seed: str, stream: str, number: int) -> tuple[T, ...]:
    """The order that one draw gives these cards."""
    digest, (indices, targets, beyond) = _hashed(seed, stream, number), _plan(len(cards))
    at = len(indices)
    drawn = digest(at if at > _BLOCK else _BLOCK)
    kept = bytes.maketrans(_BYTES + drawn[:at], targets).translate(None, b"\xff")
    pile = [*itemgetter(*kept)(cards)] if len(kept) > 1 else [cards[index] for index in kept]
    others: Sequence[int] = indices.translate(None, kept)
    if beyond:
        others = [*others, *beyond]
    words = _words(len(others))
    if at + words.size > len(drawn):
        drawn = digest(at + words.size)
    size = len(pile)
    for index, word in zip(others, words.unpack_from(drawn, at)):  # noqa: B905 - strict is slow
        size += 1
        pile.insert(word % size, cards[index])
    return tuple(pile)


@lru_cache(maxsize=512)
def _plan(size: int) -> tuple[bytes, bytes, range]:
    """The cards that take a slot, the same after 256 marks for empty slots, and the rest."""
    indices = _BYTES[: min(size, 255)]
    return indices, b"\xff" * 256 + indices, range(len(indices), size)


@lru_cache(maxsize=512)
def _words(count: int) -> Struct:
    return Struct(f"<{count}Q")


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
    _used: Counters

    def __init__(self, seed: Seed = None, *, script: Script | None = None) -> None:
        if script is not None and not isinstance(script, Script):
            raise SetupError(f"a script is a tabletop_rules.Script, not {quote(script)}")
        _set_seed(self, seed_text(seed))
        _set_script(self, script if script and script._entries else None)
        _set_used(self, ())

    def __repr__(self) -> str:
        return "Chance(<secret>)"

    @accelerated
    def shuffle(
        self, cards: Iterable[C], *, stream: str = SHUFFLES, seen_by: Iterable[int | None] = ()
    ) -> "tuple[Pile[C], Chance]":
        """A pile of these cards in random order, which nobody knows.

        The seats in ``seen_by`` (``None``: the spectators) know which cards went in, and their
        samples follow those cards. :meth:`Rules.shuffle_cards` works that out by itself.
        """
        number, entry, after = self._draw(stream)
        listed = cards.cards if isinstance(cards, Deck) else listed_cards(cards)
        known = () if seen_by == () else _watched(listed, stream, number, seen_by)
        if entry is not None:
            return pile_of(scripted_order(listed, entry, stream, number), known), after
        return pile_of(shuffled(listed, self._seed, stream, number), known), after

    @accelerated
    def roll(self, dice: Sequence[Die], *, stream: str = ROLLS) -> "tuple[tuple[str, ...], Chance]":
        """The face that each die shows."""
        if isinstance(dice, Die):
            raise SetupError("roll takes a list of dice: add brackets")
        number, entry, after = self._draw(stream)
        if entry is not None:
            return scripted_faces(dice, entry, stream, number), after
        words = _words(len(dice)).unpack(_hashed(self._seed, stream, number)(8 * len(dice)))
        return tuple([die.faces[words[at] % len(die.faces)] for at, die in enumerate(dice)]), after

    def _draw(self, stream: str) -> "tuple[int, Entry | None, Chance]":
        after = _draft()
        after._seed = self._seed
        after._script = self._script
        number, after._used = counted(self._used, stream)
        after.__class__ = Chance
        if self._script is None:
            return number, None, after
        entries = self._script.streams.get(stream, ())
        return number, entries[number] if number < len(entries) else None, after


_draft = drafts(Chance)
_set_seed = vars(Chance)["_seed"].__set__
_set_script = vars(Chance)["_script"].__set__
_set_used = vars(Chance)["_used"].__set__


def _watched(cards: tuple[C, ...], stream: str, number: int, seats: Iterable[int | None]) -> Known:
    watched = Watched(stream, number, Hand(cards).cards, bits(seats))
    return (watched,) * len(cards) if watched.seats else ()


@remembered
def counted(used: Counters, stream: str) -> tuple[int, Counters]:
    """The number of a stream's next draw, and the counters after it."""
    counts = dict(used)
    number = counts.get(stream, 0)
    return number, tuple(sorted((counts | {stream: number + 1}).items()))
