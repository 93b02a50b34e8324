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

REQUIRED: Final = ("colour", "shown", "flowers", "thorns")
COLUMNS: Final = REQUIRED + ("animal", "count")
MOST_CARDS: Final = 1000

_MOST_FLOWERS = 3
_FEWEST_CARDS = 2  # one on the smallest table, and one to draw
_LONGEST_QUOTE = 40
_BY_INITIAL = {edge[0]: edge for edge in EDGES}

Row = tuple[str, Mapping[str, str]]
"""Where a row stands, in words, and its cells by column."""
_NAMES = (
    *(tr.Text("colour"), tr.Text("shown"), tr.Text("flowers")),
    *(tr.Text("thorns"), tr.Text("animal"), tr.Text("count")),
)
HEADING: Final = dict(zip(COLUMNS, _NAMES, strict=True))
"""What an error calls each column. A file may have the translation as its heading."""


def fault(where: str, column: object, problem: str) -> tr.SetupError:
    """The error for a cell."""
    column = HEADING.get(str(column), column)
    return tr.SetupError(
        tr.Text("{where}, column {column}: {problem}", where=where, column=column, problem=problem)
    )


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
            clash = tr.Text(
                "the card {card} shows {here} here and {earlier} at {there}, but cards with one "
                "face must have one back",
                card=card,
                here=card.shown,
                earlier=twin.shown,
                there=there,
            )
            raise fault(where, "shown", clash)
        counts[card] += count
        if (total := total + count) > MOST_CARDS:
            raise fault(where, "count", tr.Text("this takes the deck past 1,000 cards, the limit"))
    if total < _FEWEST_CARDS:
        raise tr.SetupError(
            tr.Text("the deck is too small to play: it has {total:card|cards}", total=total)
        )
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
        found = quoted(cell.strip())
        problem = (
            tr.Text("expected {expected}, not {found}", expected=expected, found=found)
            if tidy(cell)
            else tr.Text("expected {expected}, but it is empty", expected=expected)
        )
        raise fault(where, column, problem) from None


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


def _any(*words: object) -> tr.Text:
    return tr.Text("{words:or}", words=words)


_READERS: dict[str, tuple[Callable[[str], object], str]] = {
    "colour": (lambda text: _one_of(COLOUR_WORDS, text), _any(*COLOURS)),
    "shown": (lambda text: _between(1, _MOST_FLOWERS, text), _any(1, 2, 3)),
    "flowers": (lambda text: _between(0, _MOST_FLOWERS, text), _any(0, 1, 2, 3)),
    "thorns": (
        _edges,
        tr.Text(
            "'none', or edges, each once, in whole words ('top left', 'oben links', 'верх ліво') "
            "or English initials (t, r, b, l)"
        ),
    ),
    "animal": (_animal, _any(*ANIMALS, tr.Text("nothing"))),
    "count": (_count, tr.Text("a whole number of cards from 0 to 1000, in plain digits")),
}
