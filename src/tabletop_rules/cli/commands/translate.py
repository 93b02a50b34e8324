"""``tabletop translate``."""

from typing import Annotated

import typer

from tabletop_rules.errors import PluginError, SetupError
from tabletop_rules.registry.loose_files import import_plugin


def command(
    plugin: Annotated[
        str, typer.Argument(metavar="FILE_OR_MODULE", help="A plugin's file, folder or module.")
    ],
    languages: Annotated[
        list[str] | None,
        typer.Option("--language", metavar="CODE", help="Begin a language. Repeat it for more."),
    ] = None,
) -> None:
    """Extract a plugin's sentences into its catalogues, and compile their translations."""
    from tabletop_rules.cli.translating import Sources, checked_code, updated, write

    sources = Sources.of(import_plugin(plugin))
    wanted = [*sources.home.languages("po"), *map(checked_code, languages or ())]
    if not wanted:
        raise SetupError(f"{plugin} has no catalogue yet: begin one, as with --language de")
    outcomes = {language: updated(sources, language) for language in wanted}
    for language, outcome in outcomes.items():
        write(sources.home, language, outcome)
        path = sources.home.file(language, "po")
        print(f"{path}: {outcome.translated} translated, {outcome.missing} to do")
    if faults := [fault for outcome in outcomes.values() for fault in outcome.faults]:
        raise PluginError("\n".join(faults))
