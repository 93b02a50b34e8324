"""The ``deck`` option: the cards as plain data, so that a saved game needs no file."""

import os
import warnings
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

import tabletop_rules as tr
from tabletop_ouch.cards import EDGES, OuchCard, initials
from tabletop_ouch.deck_rows import COLUMNS, MOST_CARDS, Row, cards_of, quoted
from tabletop_ouch.deck_sheet import rows_of
from tabletop_ouch.words import joined

_MOST_BYTES = 1_000_000


def read_deck(path: str | os.PathLike[str]) -> list[dict[str, Any]]:
    """Read a CSV file of cards, as a value for the ``deck`` option.

    The value is plain data: a dict for each different card, with the keys ``colour``, ``shown``,
    ``flowers``, ``thorns``, ``animal`` and ``count``. The order of the file's rows is not kept.
    The file may be in English, German or Ukrainian.

    Warns:
        UserWarning: for a filled column that is ignored, unless it is headed as notes, and for
            a note that reads as an edge, an animal or a count.

    Raises:
        SetupError: for a file that cannot be read, is over 1 MB, lists over 1,000 cards, or
            holds anything wrong or ambiguous. It names the line, the column and the cause.
    """
    if not isinstance(path, str | os.PathLike):
        raise tr.SetupError(f"read_deck takes the path of a file, not a {type(path).__name__}")
    try:
        with open(os.path.expanduser(path), "rb") as file:
            data = file.read(_MOST_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise tr.SetupError(f"cannot read the deck file {os.fspath(path)!r}: {cause}") from None
    try:
        deck, _, doubts = deck_in(data)
    except tr.SetupError as error:
        raise tr.SetupError(f"{os.fspath(path)}: {error}") from None
    for doubt in doubts:
        warnings.warn(f"{os.fspath(path)}: {doubt}", stacklevel=2)
    return deck


def deck_in(data: bytes) -> tuple[list[dict[str, Any]], tr.Text, list[str]]:
    """The option's value from the content of a file, what it holds in words, and the warnings."""
    if len(data) > _MOST_BYTES:
        raise tr.SetupError("the file is over 1 MB, the limit for a deck")
    rows, doubts = rows_of(data)
    try:
        cards = cards_of(rows)
    except tr.SetupError as error:
        # A lone row is too small a deck if its count was ignored.
        raise tr.SetupError("; ".join([str(error), *(doubts if len(rows) == 1 else ())])) from None
    summary = tr.Text(
        "{cards:card|cards}, {animals:animal|animals}",
        cards=sum(cards.values()),
        animals=sum(count for card, count in cards.items() if card.animal),
    )
    return _plain(cards), summary, doubts


def checked_deck(value: object) -> Any:
    """A value of the option in its one spelling. ``None`` is the default deck."""
    return _plain(_default() if value is None else cards_of(_entries(value)))


def deck_of(value: Any) -> tr.Deck[OuchCard]:
    """The cards of a value that :func:`checked_deck` gave."""
    counts = {}
    for row in value:
        edges = [edge for edge in EDGES if edge[0] in row["thorns"]]
        card = OuchCard.of(row["colour"], row["shown"], row["flowers"], edges, row["animal"])
        counts[card] = row["count"]
    return tr.Deck(counts)


@cache
def _default() -> Mapping[OuchCard, int]:
    import pkgutil

    rows, _ = rows_of(pkgutil.get_data("tabletop_ouch", "deck.csv") or b"")
    return cards_of(rows)


def _plain(cards: Mapping[OuchCard, int]) -> list[dict[str, Any]]:
    rows = [
        (c.colour, c.shown, c.flowers, initials(c.thorns), c.animal, n) for c, n in cards.items()
    ]
    return [dict(zip(COLUMNS, row, strict=True)) for row in rows]


def _entries(value: object) -> Iterator[Row]:
    if not isinstance(value, list | tuple):
        raise tr.SetupError(
            "expected a list of cards, and a path is never opened here: "
            "pass tabletop_ouch.read_deck(path)"
        )
    if len(value) > MOST_CARDS:
        raise tr.SetupError(f"{len(value):,} entries are past the limit of {MOST_CARDS:,} cards")
    for number, entry in enumerate(value, 1):
        if not isinstance(entry, Mapping) or not set(entry).issubset(COLUMNS):
            keys = entry.keys() - COLUMNS if isinstance(entry, Mapping) else ()
            found = f"it has the key {quoted(min(keys))}" if keys else "it is no mapping"
            raise tr.SetupError(
                f"entry {number}: a card has the keys {joined(COLUMNS, 'and')}, but {found}"
            )
        yield f"entry {number}", {k: "" if v is None else str(v) for k, v in entry.items()}
