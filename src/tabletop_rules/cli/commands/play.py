"""``tabletop play``."""

from typing import Annotated

import typer

from tabletop_rules.cli.arguments import Language, Options, Plugins, Variants


def command(
    name: Annotated[
        str | None, typer.Argument(metavar="GAME", help="A game from `tabletop list`.")
    ] = None,
    variants: Variants = None,
    options: Options = None,
    seats: Annotated[
        str | None,
        typer.Option(
            metavar="A,B,...",
            help="Who plays each seat: human, or a bot. By default one human and two bots.",
        ),
    ] = None,
    seed: Annotated[
        str | None, typer.Option(metavar="N", help="Fixes the cards and the bots' choices.")
    ] = None,
    hints: Annotated[
        bool, typer.Option("--hints", help="Show the game's advice, such as exact odds.")
    ] = False,
    save: Annotated[
        str | None, typer.Option(metavar="FILE", help="Save to this file after every move.")
    ] = None,
    resume: Annotated[
        str | None, typer.Option(metavar="FILE", help="Go on with a saved game, and keep saving.")
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Let --save replace a file that exists.")
    ] = False,
    plugins: Plugins = None,
    names: Annotated[
        str | None,
        typer.Option(metavar="A,B,...", help="A name for each seat, or for each human."),
    ] = None,
    language: Language = None,
) -> None:
    """Play a game in the terminal, against bots or other people."""
    from tabletop_rules.cli.playing.sitting import Sitting

    Sitting(
        name=name,
        variants=variants,
        options=options,
        seats=seats,
        seed=seed,
        hints=hints,
        save=save,
        resume=resume,
        overwrite=overwrite,
        plugins=plugins,
        names=names,
        language=language,
    ).run()
