"""The arguments that several sub-commands share, and the game that they name."""

from collections.abc import Sequence
from types import ModuleType
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console

from tabletop_rules.display.names import saved_names
from tabletop_rules.engine.game import Game, description_of, speaker
from tabletop_rules.errors import SetupError, listing
from tabletop_rules.records.match import Match
from tabletop_rules.registry.discovery import catalog
from tabletop_rules.registry.loading import load
from tabletop_rules.registry.loose_files import import_plugin
from tabletop_rules.registry.offers import LOCAL
from tabletop_rules.rules.settings import OptionText

if TYPE_CHECKING:
    from tabletop_rules.display.speaker import Speaker

GameName = Annotated[str, typer.Argument(metavar="GAME", help="A game from `tabletop list`.")]
Variants = Annotated[
    list[str] | None,
    typer.Option("--variant", metavar="NAME", help="A variant to add. Repeat it for more."),
]
Options = Annotated[
    list[str] | None,
    typer.Option("--option", metavar="NAME=VALUE", help="A setting. Repeat it for more."),
]
Plugins = Annotated[
    list[str] | None,
    typer.Option(
        "--plugin",
        metavar="FILE_OR_MODULE",
        help="Run this Python code, and use its games, variants and bots. Repeat it for more.",
    ),
]
Language = Annotated[
    str | None,
    typer.Option(metavar="CODE", help="Such as en, de or uk. By default the locale's, or English."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON in place of the tables.")]
Modules = Sequence[ModuleType]


def imported(plugins: list[str] | None) -> Modules:
    """The modules that ``--plugin`` names."""
    return [import_plugin(text) for text in plugins or ()]


def plugin_flags(plugins: list[str] | None) -> list[str]:
    """The same arguments again, for a command that is suggested."""
    return [word for text in plugins or () for word in ("--plugin", text)]


def note_unused(game: str, variants: Sequence[str] | None, plugins: Modules) -> None:
    """Say so if ``--plugin`` brings variants of this game and ``--variant`` names none of them."""
    offers = catalog(plugins=plugins).variants if plugins else ()
    brought = [o.name for o in offers if (o.distribution, o.game) == (LOCAL, _bare(game))]
    if brought and set(brought).isdisjoint(map(_bare, variants or ())):
        flags = listing([f"--variant {name}" for name in brought])
        note = f"note: --plugin only offers a variant. To use it, add {flags}"
        terminal(stderr=True).print(note, style="yellow", soft_wrap=True)


def _bare(name: str) -> str:
    return name.rpartition(":")[2]


def terminal(*, stderr: bool = False) -> Console:
    """A console that prints text as it is, since names and cards may look like markup."""
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def chosen_language(game: Game, given: str | None) -> str:
    """The language of ``--language``, or else of the locale."""
    from tabletop_rules.display.catalogues import local_language

    return local_language(description_of(game).stack) if given is None else given


def match_speaker(match: Match, language: str | None) -> "Speaker":
    """What tells a match with the names that it was saved with."""
    names = saved_names(match.meta, match.game.players)
    return speaker(match.game, names, chosen_language(match.game, language))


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


def load_game(
    name: str, players: int, variants: list[str] | None, options: list[str] | None, plugins: Modules
) -> Game:
    """The game that the arguments name."""
    chosen = typed_options(options)
    return load(name, players=players, variants=variants or (), options=chosen, plugins=plugins)
