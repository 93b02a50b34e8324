"""What a game draws its table with: zones and faces, and lines of styled text."""

from collections.abc import Mapping, Sequence
from typing import Final, TypeAlias

import attrs

from tabletop_rules.components.cards import Card
from tabletop_rules.errors import SetupError, quote, unknown
from tabletop_rules.rules.actions import Action

EDGES: Final = ("top", "right", "bottom", "left")
ANSI_CODES: Final = {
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
    "black": "1;38;5;244",  # a grey, which shows on any background
    "orange": "1;38;5;208",
    "pink": "1;38;5;213",
}


@attrs.frozen
class Styled:
    """Text with a style.

    The styles are ``bold``, ``dim``, ``red``, ``green``, ``yellow``, ``blue``, ``purple``,
    ``cyan``, ``white``, ``black``, ``orange`` and ``pink``.
    """

    text: str
    style: str = "bold"
    note: str = attrs.field(default="", kw_only=True, repr=False)
    """From ``paint``: a line that says what the card does or costs. It is no part of its label."""
    tile: bool = attrs.field(default=False, kw_only=True, repr=False)
    """From ``paint``: draw the card as a small square of its colour."""

    def __attrs_post_init__(self) -> None:
        if self.style not in ANSI_CODES:
            raise SetupError(unknown("style", self.style, ANSI_CODES))


Line: TypeAlias = str | Sequence[str | Styled | Card]
"""One line of a rendering: text, or parts that are joined with spaces.

A part that is a tab ends a column, which is as wide as it must be in all the lines that have it.
"""


@attrs.frozen
class Zone:
    """One labelled place on the table. :meth:`Rules.layout` gives them."""

    name: str
    """The field that it shows, or any other name. Its label is made from this."""
    value: object
    """What lies there. A pile is stacked, a hand fanned and a purse drawn as tokens. A tuple of
    cards is fanned in its order. Any other is a row of such things, of :class:`Face` objects or of
    the faces of the game's dice. A grid is a grid. ``True`` is a badge, ``None`` and ``False`` are
    left out, and all else is text."""
    seat: int | None = attrs.field(default=None, kw_only=True)
    """The seat that it lies in front of. ``None`` is the centre."""
    label: str | None = attrs.field(default=None, kw_only=True)
    """Text in place of the usual label."""
    move: Action | None = attrs.field(default=None, kw_only=True)
    """A move that a click on it makes, while that is legal."""
    text: Sequence[str | Styled | Card] | None = attrs.field(default=None, kw_only=True, repr=False)
    """Parts of a line that stand for the value in text. If it is empty, only the picture
    has this zone."""
    _piece: int | None = attrs.field(
        default=None, kw_only=True, alias="_piece", eq=False, repr=False
    )

    def __attrs_post_init__(self) -> None:
        if isinstance(self.text, str):
            raise SetupError("the text of a Zone is a list: add brackets")


@attrs.frozen
class Face:
    """A card as a game draws it. Its edges are ``top``, ``right``, ``bottom`` and ``left``."""

    card: Card
    """The card, which may be :class:`Unseen`. A click on it picks it for a move, as usual."""
    lines: Sequence[str] = ()
    """Text in place of its label, or at the foot of its picture."""
    style: str | None = attrs.field(default=None, kw_only=True)
    """A style of :class:`Styled`, in place of the one that ``paint`` gives."""
    caption: str = attrs.field(default="", kw_only=True)
    """Text below it."""
    mark: str = attrs.field(default="", kw_only=True)
    """A sign or a short word that is pinned to it, to point it out."""
    moves: Sequence[Action] = attrs.field(default=(), kw_only=True)
    """Further moves that a click on it offers, while they are legal."""
    edges: Mapping[str, Action] = attrs.field(factory=dict, kw_only=True)
    """The move that a click on each edge makes, while that is legal."""
    spikes: Sequence[str] = attrs.field(default=(), kw_only=True)
    """The edges that are drawn with spikes."""
    held: str | None = attrs.field(default=None, kw_only=True)
    """An edge that it is held by, and turns over on. If that has spikes, it shows a prick."""
    was: "Face | None" = attrs.field(default=None, kw_only=True)
    """A card that lay here until now. It turns over, stays for a moment, and then gives way."""

    def __attrs_post_init__(self) -> None:
        if not isinstance(self.card, Card):
            raise SetupError(f"a Face takes a card first, not {quote(self.card)}")
        if isinstance(self.lines, str) or isinstance(self.spikes, str):
            raise SetupError("the lines and the spikes of a Face are lists: add brackets")
        for edge in (*self.edges, *self.spikes, self.held or "top"):
            if edge not in EDGES:
                raise SetupError(unknown("edge", edge, EDGES))
        if self.style is not None:
            Styled("", self.style)
