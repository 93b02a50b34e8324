"""Joins the parts of lines into text, in columns and blocks."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import zip_longest
from typing import Any, Final, TypeAlias

import attrs

from tabletop_rules.components.cards import Card, Unseen
from tabletop_rules.rules.drawing import ANSI_CODES, Line, Styled
from tabletop_rules.text import kept, width

Parts: TypeAlias = list[str | Styled | Card]

TAB: Final = "\t"
_PAGE: Final = 79
_GAP: Final = 3
_MOST_KEPT: Final = 1024
_COLOUR: Final = re.compile(r"\x1b\[[0-9;]*m")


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


@attrs.frozen(eq=False)
class Printer:
    """``paint`` gives the look of a card's face, and ``say`` the words of a part."""

    _paint: Callable[[Any], Styled]
    _say: Callable[[object], str]
    _colour: bool
    _shown: dict[int, tuple[str, object]] = attrs.field(factory=dict, init=False)
    """Cards and texts by their identity, since two texts with equal English may differ."""

    def text(self, lines: Iterable[Line]) -> str:
        """The lines, joined."""
        rows: list[list[str]] = []
        for line in lines:
            parts = [line] if isinstance(line, str) else [*line]
            if Block not in map(type, parts):
                rows.append(_cells([p if type(p) is str else self._show(p) for p in parts]))
                continue
            lead = " ".join([self._show(each) for each in parts if type(each) is not Block])
            room = _PAGE - _width(lead) - 1
            blocks = [_block(each, self._show, room) for each in parts if type(each) is Block]
            rows += [[f"{lead} {each}"] for each in _side_by_side(blocks, room)]
        sizes = _sizes([row[:-1] for row in rows])
        aligned = [" ".join([*map(_padded, cells, sizes), last]) for *cells, last in rows]
        return "\n".join(map(str.rstrip, aligned))

    def _show(self, part: str | Styled | Card) -> str:
        if known := self._shown.get(id(part)):
            return known[0]
        if isinstance(part, Styled):
            if type(part) is Copies:
                return self._show(part.card) + part.text
            text = self._say(part.text)
            return f"\x1b[{ANSI_CODES[part.style]}m{text}\x1b[0m" if self._colour else text
        if isinstance(part, Card):
            look = Styled(f"[{part}]", "dim") if isinstance(part, Unseen) else self._paint(part)
            text = self._show(look)
        else:
            text = self._say(part)
        kept(self._shown, id(part), (text, part), _MOST_KEPT)  # with the part, so that its id stays
        return text


def _cells(words: list[str]) -> list[str]:
    """The text of each column of a line."""
    cells, start = [], 0
    for _ in range(words.count(TAB)):
        end = words.index(TAB, start)
        cells.append(" ".join(words[start:end]))
        start = end + 1
    return [*cells, " ".join(words[start:])]


def _block(block: Block, show: Callable[[Any], str], room: int) -> list[str]:
    """Its lines, all equally wide."""
    rows = [[" ".join(map(show, cell)) for cell in row] for row in block.rows]
    sizes = _sizes(rows)
    if block.is_grid:
        equal = sizes[:1] + [max(sizes[1:], default=0)] * (len(sizes) - 1)
        sizes = equal if sum(equal) + len(equal) <= room else sizes
        for row in rows:
            row[0] = " " * (sizes[0] - _width(row[0])) + row[0]
    return [" ".join(map(_padded, row + [""] * len(sizes), sizes)) for row in rows]


def _side_by_side(blocks: Sequence[list[str]], room: int) -> Iterator[str]:
    shelf: list[str] = []
    for lines in blocks:
        used = _width(shelf[0]) + _GAP if shelf else 0
        if used + _width(lines[0]) > room:
            yield from shelf
            shelf, used = [], 0
        pairs = zip_longest(shelf, lines, fillvalue="")
        shelf = [_padded(left, used) + right for left, right in pairs]
    yield from shelf


def _sizes(rows: Sequence[Sequence[str]]) -> list[int]:
    return [max(map(_width, column)) for column in zip_longest(*rows, fillvalue="")]


@lru_cache(maxsize=4096)
def _padded(text: str, size: int) -> str:
    return text + " " * (size - _width(text))


@lru_cache(maxsize=4096)
def _width(text: str) -> int:
    return width(_COLOUR.sub("", text))
