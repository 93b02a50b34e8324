"""``tabletop tournament``."""

from typing import Annotated

import typer

from tabletop_rules.cli import experiments as shared
from tabletop_rules.cli.arguments import Options, Variants
from tabletop_rules.registry.discovery import usual_players

Bots = Annotated[str, typer.Option(metavar="A,B,...", help="The bots to rate: two or more.")]
Players = Annotated[
    int | None,
    typer.Option(help="The seats in a game. By default one for each bot, or as near as can be."),
]


@shared.with_run
def command(
    run: shared.Run,
    bots: Bots,
    players: Players = None,
    variants: Variants = None,
    options: Options = None,
) -> None:
    """Play several bots against each other, and rate them."""
    from tabletop_rules.simulation import tournament

    entrants = shared.split(bots, "--bots needs names, as in heuristic,random")
    seats = usual_players(run.name, len(entrants), run.modules) if players is None else players
    run(tournament, run.game(seats, variants, options), entrants)
