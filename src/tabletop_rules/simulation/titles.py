"""How a loaded game and its options are named in reports and errors."""

from collections.abc import Mapping
from typing import Final

from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import quote

OPTION: Final = "option:"
"""How the column of an option starts, in the rows of a sweep."""


def title(game: Game) -> str:
    """A game's name with its variants, and the options that are not as those leave them."""
    chosen = description_of(game).chosen_options
    return ", ".join([str(game), *[_option(name, value, game) for name, value in chosen.items()]])


def _option(name: str, value: object, game: Game) -> str:
    """``name=value``, or ``deck of 16 cards`` for a value that is too long to show."""
    summary = size(name, value, game)
    return f"{name} of {summary}" if summary else f"{name}={quote(value)}"


def size(name: str, value: object, game: Game | None) -> str | None:
    """How much is in an option's value, if that says more than a ``repr`` that is cut short."""
    if not isinstance(value, list | tuple | Mapping) or not quote(value).endswith("..."):
        return None
    if game and name.rpartition(".")[2] == "deck":
        return counted(len(game.deck), "card")
    return counted(len(value), "item")


def worded(column: str, label: object) -> str:
    """One value of a set-up, as ``3 seats``, a variant's name or ``option=20``."""
    if column == "players":
        return f"{label} seat{'s' * (label != 1)}"
    return str(label) if column == "variants" else f"{column.removeprefix(OPTION)}={label}"


def counted(number: int, noun: str) -> str:
    """``1 game`` or ``2,000 games``."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


def shown_seed(seed: str) -> str:
    """A seed as it is, or quoted if a terminal would take a part of it for a command."""
    return seed if seed.isprintable() else repr(seed)
