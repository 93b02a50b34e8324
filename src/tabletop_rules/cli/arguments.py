"""The arguments that several sub-commands share, and the game that they name."""

from typing import Annotated

import typer
from rich.console import Console

from tabletop_rules.engine.game import Game
from tabletop_rules.errors import SetupError
from tabletop_rules.registry.discovery import catalog
from tabletop_rules.registry.loading import load
from tabletop_rules.registry.lookup import find, named
from tabletop_rules.rules.settings import OptionText

GameName = Annotated[str, typer.Argument(metavar="GAME", help="A game from `tabletop list`.")]
Variants = Annotated[
    list[str] | None,
    typer.Option("--variant", metavar="NAME", help="A variant to add. Repeat it for more."),
]
Options = Annotated[
    list[str] | None,
    typer.Option("--option", metavar="NAME=VALUE", help="A setting. Repeat it for more."),
]


def terminal(*, stderr: bool = False) -> Console:
    """A console that prints text as it is, since names and cards may look like markup."""
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def typed_options(options: list[str] | None) -> dict[str, OptionText]:
    """The ``--option`` arguments, for :func:`load`."""
    typed: dict[str, OptionText] = {}
    for option in options or ():
        name, equals, text = option.partition("=")
        if not equals:
            raise SetupError(f"write an option as NAME=VALUE, not {option!r}")
        if name.strip() in typed:
            raise SetupError(f"the option {name.strip()} is given twice")
        typed[name.strip()] = OptionText(text)
    return typed


def usual_players(name: str, wanted: int) -> int:
    """The number of seats nearest to ``wanted`` that a game allows."""
    counts = find(catalog(), "game", name).item.player_counts
    nearest: int = min(counts, key=lambda count: abs(count - wanted))
    return nearest


def usual_bot(game: str) -> str:
    """The game's own bot if it has one, and otherwise ``random``."""
    return "heuristic" if named(catalog(), "bot", "heuristic", game) else "random"


def load_game(
    name: str, players: int, variants: list[str] | None, options: list[str] | None
) -> Game:
    """The game that the arguments name."""
    return load(name, players=players, variants=variants or (), options=typed_options(options))
