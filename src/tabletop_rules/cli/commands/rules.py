"""``tabletop rules``."""

import json
from collections.abc import Container
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table

from tabletop_rules.cli.arguments import (
    GameName,
    Json,
    Language,
    Options,
    Plugins,
    Variants,
    chosen_language,
    imported,
    load_game,
    note_unused,
    terminal,
    typed_options,
)
from tabletop_rules.cli.markdown import show_markdown
from tabletop_rules.cli.tables import show, table
from tabletop_rules.display.docstrings import option_label, paragraphs
from tabletop_rules.display.rulebook import whole_title
from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import SetupError
from tabletop_rules.registry.discovery import usual_players
from tabletop_rules.rules.class_bodies import open_rules
from tabletop_rules.rules.decorators import Rule
from tabletop_rules.shapes.values import plain
from tabletop_rules.variants.changes import NewValue, Redeclaration, Refinement, Replacement

_LONGEST_VALUE = 40


def command(
    name: GameName,
    variants: Variants = None,
    options: Options = None,
    players: Annotated[int | None, typer.Option(help="Seats. By default the fewest.")] = None,
    plugins: Plugins = None,
    how_to_play: Annotated[
        bool, typer.Option("--how-to-play", help="Show the rules for players instead.")
    ] = False,
    as_json: Json = False,
    schema: Annotated[
        bool, typer.Option("--schema", help="Print the JSON Schema of its views and events.")
    ] = False,
    language: Language = None,
) -> None:
    """Show a game's settings, its open rules, and which variant changes which."""
    if how_to_play + as_json + schema > 1:
        raise SetupError("choose one of --how-to-play, --json and --schema")
    modules = imported(plugins)
    note_unused(name, variants, modules)
    seats = usual_players(name, 1, modules) if players is None else players
    game, console = load_game(name, seats, variants, options, modules), terminal()
    if as_json or schema:
        print(json.dumps(game.json_schema() if schema else game.describe(language), indent=2))
    elif how_to_play or language:
        text = game.how_to_play(chosen_language(game, language))
        show_markdown(console, text) if console.is_terminal else print(text, end="")
    else:
        _show_tables(console, game, options)


def _show_tables(console: Console, game: Game, options: list[str] | None) -> None:
    console.print(str(game), style="bold")
    console.print(whole_title(description_of(game).stack))
    console.print(game.describe()["summary"], end="\n\n")
    show(console, _settings(game, typed_options(options)))
    show(console, _rules(game))
    if (additions := _additions(game)).rows:
        show(console, additions)


def _settings(game: Game, chosen: Container[str]) -> Table:
    listed = table("Settings", "name", "value", "changed by", "meaning")
    listed.columns[0].no_wrap = True
    for name, setting in description_of(game).stack.settings().items():
        value = game.options[name]
        text = value if isinstance(value, str) else json.dumps(plain(value))
        if len(text) > _LONGEST_VALUE and not isinstance(value, str):
            text = f"({len(value)} entries)"
        changers = [
            v.name
            for v, each in description_of(game).stack.changes(NewValue)
            if each.setting is setting
        ]
        by = "--option" if name in chosen else ", ".join(changers)
        listed.add_row(name, text, by, f"{option_label(name, setting)}\n{setting.doc}")
    return listed


def _rules(game: Game) -> Table:
    stack = description_of(game).stack
    changes = [(f"{v.name} replaces", each.rule._name) for v, each in stack.changes(Replacement)]
    changes += [(f"{v.name} refines", each.rule._name) for v, each in stack.changes(Refinement)]
    listed = table("Rules open to variants", "name", "changed by", "meaning")
    listed.columns[0].no_wrap = True
    for name, rule in open_rules(stack.base).items():
        meaning = "".join(paragraphs(rule.__doc__)[:1])
        changers = [how for how, changed in changes if changed == name]
        listed.add_row(name, "\n".join(changers), " ".join(meaning.replace("`", "").split()))
    return listed


def _additions(game: Game) -> Table:
    listed = table("What else the variants bring", "variant", "kind", "name")
    for variant, rule in description_of(game).stack.changes(Rule):
        if rule._verb:
            listed.add_row(variant.name, "action", rule._verb.word)
    for variant, change in description_of(game).stack.changes(Redeclaration):
        listed.add_row(variant.name, "visibility", f"{change.field}: {change.visibility.name}")
    for variant in description_of(game).stack.variants:
        for decision, (_, part) in description_of(game).decisions.items():
            if part is variant:
                listed.add_row(variant.name, "decision", decision.kind)
        if variant.piece:
            listed.add_row(variant.name, "piece", variant.piece.__name__)
    return listed
