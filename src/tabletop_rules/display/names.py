"""Players' names, made safe to print."""

import unicodedata
from collections.abc import Mapping, Sequence
from typing import Final, TypeAlias

from tabletop_rules.errors import SetupError, quote
from tabletop_rules.rules.seats import checked_seat

Names: TypeAlias = Sequence[str | None] | Mapping[int, str | None] | None

_CONTROLS: Final = ("Cc", "Cs", "Zl", "Zp")
_DIRECTIONS: Final = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")


def checked_names(names: Names, players: int) -> dict[int, str]:
    """The name of each seat that has one."""
    if names is None:
        return {}
    if not isinstance(names, Mapping):
        if isinstance(names, str) or not isinstance(names, Sequence) or len(names) != players:
            raise SetupError(
                f"names is a list with a name or None for each of the {players} seats, or a "
                f"mapping from seats to names, not {quote(names)}"
            )
        names = dict(enumerate(names))
    found = {}
    for seat, name in names.items():
        if (number := checked_seat(seat, players)) is None or not isinstance(name, str | None):
            raise SetupError(f"a name is text for a seat; got {quote(name)} for {quote(seat)}")
        if name and name.strip():
            found[number] = "".join(map(_harmless, name.strip()))
    return found


def saved_names(meta: Mapping[str, object], players: int) -> list[str | None] | None:
    """The names in a match's ``meta``. A host may have kept something else under that key."""
    names = meta.get("names")
    fits = isinstance(names, list) and all(isinstance(name, str | None) for name in names)
    return names if isinstance(names, list) and fits and len(names) == players else None


def _harmless(letter: str) -> str:
    """A mark in place of what would move the cursor, or turn the text around it."""
    acts = unicodedata.category(letter) in _CONTROLS
    return "\ufffd" if acts or unicodedata.bidirectional(letter) in _DIRECTIONS else letter
