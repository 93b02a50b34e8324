"""``tabletop translate``."""

from typing import Annotated

import typer

from tabletop_rules.errors import PluginError, SetupError
from tabletop_rules.registry.loose_files import import_plugin


def command(
    plugin: Annotated[
        str, typer.Argument(metavar="FILE_OR_MODULE", help="A plugin's module, file or package.")
    ],
    languages: Annotated[
        list[str] | None,
        typer.Option("--language", metavar="CODE", help="Begin a language. Repeat it for more."),
    ] = None,
) -> None:
    """Extract a plugin's sentences into its catalogues, and compile their translations."""
    from tabletop_rules.cli.translating import WHAT_TO_NAME, Sources, checked_code, updated, write

    try:
        sources = Sources.of(import_plugin(plugin))
    except SetupError as error:
        if not str(error).startswith("--plugin"):
            raise
        raise SetupError(f"there is no plugin {plugin}: {WHAT_TO_NAME}") from None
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
