"""A view as lines of text, with or without colour."""

import enum
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import Any, TypeAlias

import attrs

from tabletop_rules.components.cards import Card, Deck, Unseen
from tabletop_rules.components.piles import Place
from tabletop_rules.components.standard_deck import as_shown
from tabletop_rules.components.tokens import Purse, Token
from tabletop_rules.errors import SetupError, unknown
from tabletop_rules.rules.visibility import is_by_seat
from tabletop_rules.shapes.tree import class_shape
from tabletop_rules.shapes.values import seats_marked
from tabletop_rules.text import SeatNumber, Text, width

_CODES = {
    "bold": "1",
    "dim": "2",
    "red": "1;31",
    "green": "1;32",
    "yellow": "1;33",
    "blue": "1;38;5;33",
    "purple": "1;38;5;135",
    "cyan": "1;36",
    # The terminal's own ink, since true white would vanish on a light background.
    "white": "1",
    "orange": "1;38;5;208",
    "pink": "1;38;5;213",
}

_NO_DECK: Deck[Any] = Deck()
_SEVERAL = (Place, Purse, tuple, frozenset)


@attrs.frozen
class Styled:
    """Text with a style.

    The styles are ``bold``, ``dim``, ``red``, ``green``, ``yellow``, ``blue``, ``purple``,
    ``cyan``, ``white``, ``orange`` and ``pink``.
    """

    text: str
    style: str = "bold"

    def __attrs_post_init__(self) -> None:
        if self.style not in _CODES:
            raise SetupError(unknown("style", self.style, _CODES))


Line: TypeAlias = str | Sequence[str | Styled | Card]
"""One line of a rendering: text, or parts that are joined with spaces.

A part that is a tab ends a column, which is as wide as it must be in all the lines that have it.
"""

_TAB = "\t"


def to_text(
    lines: Iterable[Line],
    paint: Callable[[Any], Styled],
    say: Callable[[object], str],
    colour: bool,
) -> str:
    """Join lines. ``paint`` gives the look of a card's face, and ``say`` the words of a part."""

    def word(part: str | Styled | Card) -> tuple[str, str]:
        """Its text, and the same with its colour if that is wanted."""
        if isinstance(part, Card):
            part = Styled(f"[{part}]", "dim") if isinstance(part, Unseen) else paint(part)
        text = say(part.text if isinstance(part, Styled) else part)
        if colour and isinstance(part, Styled):
            return text, f"\x1b[{_CODES[part.style]}m{text}\x1b[0m"
        return text, text

    rows = [[word(line)] if isinstance(line, str) else list(map(word, line)) for line in lines]
    return "\n".join([line.rstrip() for line in _aligned(list(map(_cells, rows)))])


def _cells(words: Sequence[tuple[str, str]]) -> list[tuple[int, str]]:
    """The width and the text of each column of a line. The last needs no width."""
    cells: list[tuple[int, str]] = []
    start = 0
    for at in [at for at, (text, _) in enumerate(words) if text == _TAB]:
        texts, shown = [" ".join([word[side] for word in words[start:at]]) for side in (0, 1)]
        cells.append((width(texts), shown))
        start = at + 1
    return [*cells, (0, " ".join([shown for _, shown in words[start:]]))]


def _aligned(rows: Sequence[list[tuple[int, str]]]) -> Iterator[str]:
    columns = zip_longest(*[[used for used, _ in row[:-1]] for row in rows], fillvalue=0)
    widths = list(map(max, columns))
    for *cells, (_, last) in rows:
        if not cells:
            yield last
            continue
        padded = [text + " " * (widths[at] - used) for at, (used, text) in enumerate(cells)]
        yield " ".join([*padded, last])


def field_label(name: str) -> str:
    """What a field is called for a player."""
    return name.replace("_", " ").capitalize()


def field_lines(
    holder: Any, names: Iterable[str], players: int, deck: Deck[Any] = _NO_DECK
) -> Iterator[Line]:
    """A plain rendering of any fields of a view's table or of a piece."""
    for name in names:
        label, value = field_label(name), getattr(holder, name)
        value = seats_marked(value, class_shape(holder.__class__).fields[name])
        if isinstance(value, tuple) and any(isinstance(v, _SEVERAL) for v in value):
            by_seat = is_by_seat(holder.__class__, name) and len(value) == players
            for index, entry in enumerate(value):
                which = SeatNumber(index) if by_seat else index
                yield [
                    Text("{label} {which}:", label=label, which=which),
                    _TAB,
                    *_parts(entry, deck),
                ]
        else:
            yield [Text("{label}:", label=label), *_parts(value, deck)]


def _parts(value: object, deck: Deck[Any]) -> list[str | Card]:
    if isinstance(value, Place):
        shown: list[str | Card] = [card for card in as_shown(value, deck) if card is not Unseen()]
        unseen = len(value) - len(shown)
        return [*shown, Text("{count} unseen", count=unseen)] if unseen else shown or ["-"]
    if isinstance(value, tuple | frozenset):
        items = sorted(value, key=str) if isinstance(value, frozenset) else value
        return [part for item in items for part in _parts(item, deck)] or ["-"]
    if isinstance(value, bool):
        return [Text("yes") if value else Text("no")]
    if isinstance(value, Card):
        return [value]
    is_worded = isinstance(value, str | Purse | Token | enum.Enum | SeatNumber)
    return ["-" if value is None else Text("{value}", value=value) if is_worded else str(value)]
