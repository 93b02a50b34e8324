"""Joins the parts of lines into text, in columns and blocks."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import Any, Final, TypeAlias

import attrs

from tabletop_rules.components.cards import Card, Unseen
from tabletop_rules.rules.drawing import ANSI_CODES, Line, Styled
from tabletop_rules.text import Text, width

Parts: TypeAlias = list[str | Styled | Card]
_Word: TypeAlias = tuple[str, str]
"""Text, and the same with its colour if that is wanted."""

TAB: Final = "\t"
_PAGE: Final = 79
_GAP: Final = 3


@attrs.frozen
class Block(Styled):
    """Rows with columns of their own. The blocks of a line stand side by side while they fit."""

    rows: Sequence[Sequence[Parts]] = attrs.field(kw_only=True)
    is_grid: bool = attrs.field(default=False, kw_only=True)
    """Whether its columns are equally wide, if there is room, after one of labels."""


@attrs.frozen
class Copies(Styled):
    """A card with its text, a count, right behind it."""

    card: Card = attrs.field(kw_only=True)


def to_text(
    lines: Iterable[Line],
    paint: Callable[[Any], Styled],
    say: Callable[[object], str],
    colour: bool,
) -> str:
    """Join lines. ``paint`` gives the look of a card's face, and ``say`` the words of a part."""
    cards: dict[Card, _Word] = {}

    def word(part: str | Styled | Card) -> _Word:
        if type(part) is str:
            return part, part
        if type(part) is Text:
            return (text := say(part)), text
        if isinstance(part, Card):
            if part not in cards:
                look = Styled(f"[{part}]", "dim") if isinstance(part, Unseen) else paint(part)
                cards[part] = word(look)
            return cards[part]
        if type(part) is Copies:
            text, shown = word(part.card)
            return text + part.text, shown + part.text
        text = say(part.text if isinstance(part, Styled) else part)
        if colour and isinstance(part, Styled):
            return text, f"\x1b[{ANSI_CODES[part.style]}m{text}\x1b[0m"
        return text, text

    rows: list[list[_Word]] = []
    for line in lines:
        parts = [line] if isinstance(line, str) else [*line]
        if Block not in map(type, parts):
            rows.append([(each, each) if type(each) is str else word(each) for each in parts])
            continue
        lead = _joined([word(each) for each in parts if type(each) is not Block])
        room = _PAGE - width(lead[0]) - 1
        blocks = [_block(each, word, room) for each in parts if type(each) is Block]
        rows += [[lead, each] for each in _side_by_side(blocks, room)]
    return "\n".join([line.rstrip() for line in _aligned(list(map(_cells, rows)))])


def _joined(words: Sequence[_Word], gap: str = " ") -> _Word:
    return gap.join([text for text, _ in words]), gap.join([shown for _, shown in words])


def _padded(word: _Word, size: int, is_right: bool = False) -> _Word:
    space = " " * (size - width(word[0]))
    return _joined([(space, space), word] if is_right else [word, (space, space)], "")


def _block(block: Block, word: Callable[[Any], _Word], room: int) -> list[_Word]:
    """Its lines, all equally wide."""
    rows = [[_joined(list(map(word, cell))) for cell in row] for row in block.rows]
    columns = zip_longest(*rows, fillvalue=("", ""))
    sizes = [max([width(text) for text, _ in column]) for column in columns]
    if block.is_grid:
        equal = sizes[:1] + [max(sizes[1:], default=0)] * (len(sizes) - 1)
        sizes = equal if sum(equal) + len(equal) <= room else sizes
    full = [row + [("", "")] * (len(sizes) - len(row)) for row in rows]
    flush_right = [block.is_grid and not at for at in range(len(sizes))]
    return [_joined(list(map(_padded, row, sizes, flush_right))) for row in full]


def _side_by_side(blocks: Sequence[list[_Word]], room: int) -> Iterator[_Word]:
    shelf: list[_Word] = []
    for lines in blocks:
        used = width(shelf[0][0]) + _GAP if shelf else 0
        if used + width(lines[0][0]) > room:
            yield from shelf
            shelf, used = [], 0
        pairs = zip_longest(shelf, lines, fillvalue=("", ""))
        shelf = [_joined([_padded(left, used), right], "") for left, right in pairs]
    yield from shelf


def _cells(words: Sequence[_Word]) -> list[tuple[int, str]]:
    """The width and the text of each column of a line. The last needs no width."""
    cells: list[tuple[int, str]] = []
    if not words:
        return [(0, "")]
    (texts, shown), start = zip(*words, strict=True), 0
    for _ in range(texts.count(TAB)):
        at = texts.index(TAB, start)
        cells.append((width(" ".join(texts[start:at])), " ".join(shown[start:at])))
        start = at + 1
    return [*cells, (0, " ".join(shown[start:]))]


def _aligned(rows: Sequence[list[tuple[int, str]]]) -> Iterator[str]:
    columns = zip_longest(*[[used for used, _ in row[:-1]] for row in rows], fillvalue=0)
    widths = list(map(max, columns))
    for *cells, (_, last) in rows:
        if not cells:
            yield last
            continue
        padded = [text + " " * (widths[at] - used) for at, (used, text) in enumerate(cells)]
        yield " ".join([*padded, last])
