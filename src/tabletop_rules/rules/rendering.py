"""A view as lines of text, with or without colour."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeAlias

import attrs

from tabletop_rules.components.cards import Card, Unseen
from tabletop_rules.components.piles import Place
from tabletop_rules.components.tokens import Purse
from tabletop_rules.errors import SetupError, unknown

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
"""One line of a rendering: text, or parts that are joined with spaces."""


def to_text(lines: Iterable[Line], paint: Callable[[Any], Styled], colour: bool) -> str:
    """Join lines. ``paint`` gives the look of a card whose face shows."""

    def word(part: str | Styled | Card) -> str:
        if isinstance(part, Card):
            part = Styled(f"[{part}]", "dim") if isinstance(part, Unseen) else paint(part)
        if isinstance(part, Styled):
            return f"\x1b[{_CODES[part.style]}m{part.text}\x1b[0m" if colour else part.text
        return str(part)

    joined = [line if isinstance(line, str) else " ".join(map(word, line)) for line in lines]
    return "\n".join([line.rstrip() for line in joined])


def field_lines(holder: object, names: Iterable[str]) -> Iterator[Line]:
    """A plain rendering of any fields of a view's table or of a piece."""
    for name in names:
        label, value = name.replace("_", " ").capitalize(), getattr(holder, name)
        if isinstance(value, tuple) and any(isinstance(v, _SEVERAL) for v in value):
            for index, entry in enumerate(value):
                yield [f"{label} {index}:", *_parts(entry)]
        else:
            yield [f"{label}:", *_parts(value)]


def _parts(value: object) -> list[str | Card]:
    if isinstance(value, Place):
        shown = [card for card in value if card is not Unseen()]
        unseen = len(value) - len(shown)
        return [*shown, f"{unseen} unseen"] if unseen else shown or ["-"]
    if isinstance(value, tuple | frozenset):
        items = sorted(value, key=str) if isinstance(value, frozenset) else value
        return [part for item in items for part in _parts(item)] or ["-"]
    if isinstance(value, bool):
        return ["yes" if value else "no"]
    return [value if isinstance(value, Card) else "-" if value is None else str(value)]
