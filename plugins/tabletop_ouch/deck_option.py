"""The ``deck`` option: the cards as plain data, so that a saved game needs no file."""

import os
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

import tabletop_rules as tr
from tabletop_ouch.cards import EDGES, OuchCard, initials
from tabletop_ouch.deck_rows import COLUMNS, MOST_CARDS, Row, cards_of, quoted
from tabletop_ouch.deck_sheet import rows_of

_MOST_BYTES = 1_000_000
_UNICODE = "ascii utf-8 utf-8-sig utf-16 utf-16le utf-16be utf-32 utf-32le utf-32be"
# cp1250 has German's letters where cp1252 does. Without it, a lone ü can be taken for Cyrillic.
_ENCODINGS = (*_UNICODE.split(), "cp1250", "cp1251", "cp1252")


def read_deck(path: str | os.PathLike[str]) -> list[dict[str, Any]]:
    """Read a CSV file of cards, as a value for the ``deck`` option.

    The value is plain data: a dict for each different card, with the keys ``colour``, ``shown``,
    ``flowers``, ``thorns``, ``animal`` and ``count``. The order of the file's rows is not kept.
    The file may be in English, German or Ukrainian.

    Raises:
        SetupError: for a file that cannot be read, is over 1 MB, lists over 1,000 cards, or
            holds anything wrong or ambiguous. It names the line, the column and the fix.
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
        return deck_in(data)[0]
    except tr.SetupError as error:
        raise tr.SetupError(f"{os.fspath(path)}: {error}") from None


def deck_in(data: bytes) -> tuple[list[dict[str, Any]], tr.Text, tuple[()]]:
    """The option's value from the content of a file, what it holds in words, and no warnings."""
    import chardet

    if len(data) > _MOST_BYTES:
        raise tr.SetupError("the file is over 1 MB, the limit for a deck")
    found = chardet.detect(data, max_bytes=_MOST_BYTES, include_encodings=_ENCODINGS)
    encoding = found["encoding"] or "utf-8"  # None for a note with control characters
    try:
        cards = cards_of(rows_of(data.decode(encoding, "replace").removeprefix("\ufeff")))
    except tr.SetupError as error:
        if not encoding.startswith("Windows"):
            raise
        hint = tr.Text(
            " (read as {encoding}: if letters look wrong, save the sheet as CSV UTF-8)",
            encoding=encoding,
        )
        raise tr.SetupError(error.args[0] + hint) from None
    summary = tr.Text(
        "{cards:card|cards}, {animals:animal|animals}",
        cards=sum(cards.values()),
        animals=sum(count for card, count in cards.items() if card.animal),
    )
    return _plain(cards), summary, ()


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

    return cards_of(rows_of((pkgutil.get_data("tabletop_ouch", "deck.csv") or b"").decode()))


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
                f"entry {number}: a card has the keys {tr.Text('{all:and}', all=COLUMNS)}, "
                f"but {found}"
            )
        yield f"entry {number}", {k: "" if v is None else str(v) for k, v in entry.items()}
