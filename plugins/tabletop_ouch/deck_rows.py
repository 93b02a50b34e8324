"""One row of a deck, from a file or from the option, and the deck that rows add up to."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Final

import tabletop_rules as tr
from tabletop_ouch.cards import ANIMALS, COLOURS, EDGES, OuchCard
from tabletop_ouch.deck_words import (
    ANIMAL_WORDS,
    COLOUR_WORDS,
    EDGE_WORDS,
    NONE_WORDS,
    UNITS,
    Words,
    is_nothing,
    tidy,
)
from tabletop_ouch.words import counted, joined

REQUIRED: Final = ("colour", "shown", "flowers", "thorns")
COLUMNS: Final = REQUIRED + ("animal", "count")
MOST_CARDS: Final = 1000

_MOST_FLOWERS = 3
_FEWEST_CARDS = 2  # one on the smallest table, and one to draw
_LONGEST_QUOTE = 40
_BY_INITIAL = {edge[0]: edge for edge in EDGES}

Row = tuple[str, Mapping[str, str]]
"""Where a row stands, in words, and its cells by column."""


def quoted(cell: str) -> str:
    """A cell as an error shows it."""
    return repr(cell if len(cell) <= _LONGEST_QUOTE else f"{cell[:_LONGEST_QUOTE]}...")


def cards_of(rows: Iterable[Row]) -> dict[OuchCard, int]:
    """How many there are of each card, in one order whatever the order of the rows."""
    counts: Counter[OuchCard] = Counter()
    first: dict[str, tuple[OuchCard, str]] = {}
    total = 0
    for where, cells in rows:
        *sides, count = [read_cell(where, column, cells.get(column, "")) for column in COLUMNS]
        if not count:
            continue
        card = OuchCard.of(*sides)
        twin, there = first.setdefault(card.name, (card, where))
        if twin is not card:
            raise tr.SetupError(
                f"{where}, column shown: the card {card} shows {card.shown} here and {twin.shown} "
                f"at {there}, but cards with one face must have one back"
            )
        counts[card] += count
        if (total := total + count) > MOST_CARDS:
            raise tr.SetupError(
                f"{where}, column count: this takes the deck past {MOST_CARDS:,} cards, the limit"
            )
    if total < _FEWEST_CARDS:
        raise tr.SetupError(f"the deck is too small to play: it has {counted(total, 'card')}")
    return {card: counts[card] for card in sorted(counts, key=_order)}


def _order(card: OuchCard) -> tuple[object, ...]:
    # A shuffle starts from this order, so saved games depend on it.
    edges = [EDGES.index(edge) for edge in card.thorns]
    return COLOURS.index(card.colour), card.animal or "", card.flowers, edges


def read_cell(where: str, column: str, cell: str) -> Any:
    """What a cell gives in its column, or a ``SetupError`` that says what is expected."""
    reader, expected = _READERS[column]
    try:
        return reader(tidy(cell))
    except ValueError:
        found = f"not {quoted(cell.strip())}" if tidy(cell) else "but it is empty"
        raise tr.SetupError(f"{where}, column {column}: expected {expected}, {found}") from None


def value_in(column: str, cell: str) -> Any:
    """What a cell would give in this column. ``None`` if it is empty, or would be refused."""
    try:
        return _READERS[column][0](text) if (text := tidy(cell)) else None
    except ValueError:
        return None


def _one_of(words: Words, text: str) -> str:
    if meaning := words.meaning(text):
        return meaning
    raise ValueError


def whole_number(text: str) -> int | None:
    """The number in a cell such as ``2``, ``2.0`` or ``2,00``. ``1.000`` could be a thousand."""
    match = re.fullmatch(r"\+?([0-9]{1,9})(?:[.,](?!000$)0*)?(?:e\+?0+)?", text)
    return int(match[1]) if match else None


def _between(low: int, high: int, text: str) -> int:
    number = whole_number(text)
    if number is None or not low <= number <= high:
        raise ValueError
    return number


def _animal(text: str) -> str | None:
    return None if is_nothing(text) else _one_of(ANIMAL_WORDS, text)


def _count(text: str) -> int:
    """``6``, or with a unit before or after it: ``x6``, ``6 pcs.``."""
    match = re.fullmatch(r"([^0-9 ]*) ?([0-9]+) ?([^0-9 .]*)\.?", text)
    has_unit = match and UNITS.meaning(match[1] + match[3])
    return _between(0, MOST_CARDS, match[2] if match and has_unit else text or "1")


def _edges(text: str) -> list[str]:
    if NONE_WORDS.meaning(text):
        return []
    edges: list[str] = []
    for word in re.split(r"[ ,;/+&|-]+", text):
        if (meaning := EDGE_WORDS.meaning(word)) in EDGES:
            edges.append(meaning)
        elif meaning is None:
            # Only the English initials: u could be up or unten, and Ukrainian ones clash too.
            edges += [_BY_INITIAL.get(letter, "") for letter in word]
    if not edges or len(set(edges).intersection(EDGES)) != len(edges):
        raise ValueError
    return edges


_READERS: dict[str, tuple[Callable[[str], object], str]] = {
    "colour": (lambda text: _one_of(COLOUR_WORDS, text), joined(COLOURS, "or")),
    "shown": (lambda text: _between(1, _MOST_FLOWERS, text), "1, 2 or 3"),
    "flowers": (lambda text: _between(0, _MOST_FLOWERS, text), "0, 1, 2 or 3"),
    "thorns": (
        _edges,
        "'none', or edges, each once, in whole words ('top left', 'oben links', 'верх ліво') or "
        "English initials (t, r, b, l)",
    ),
    "animal": (_animal, joined([*ANIMALS, "nothing"], "or")),
    "count": (_count, f"a whole number of cards from 0 to {MOST_CARDS}, in plain digits"),
}
