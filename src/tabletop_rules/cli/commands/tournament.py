"""``tabletop tournament``."""

from typing import Annotated

import typer

from tabletop_rules.cli import experiments as shared
from tabletop_rules.cli.arguments import (
    GameName,
    Options,
    Plugins,
    Variants,
    imported,
    load_game,
    note_unused,
    usual_players,
)

Bots = Annotated[str, typer.Option(metavar="A,B,...", help="The bots to rate: two or more.")]
Players = Annotated[
    int | None,
    typer.Option(help="The seats in a game. By default one for each bot, or as near as can be."),
]


def command(
    name: GameName,
    bots: Bots,
    players: Players = None,
    variants: Variants = None,
    options: Options = None,
    games: Annotated[int, typer.Option(help="How many games to play in all.")] = shared.GAMES,
    seed: shared.Seed = None,
    jobs: shared.Jobs = None,
    scheduler: shared.Scheduler = None,
    move_limit: shared.MoveLimit = shared.MOVE_LIMIT,
    as_json: shared.Json = False,
    plot: shared.Plot = None,
    csv: shared.Csv = None,
    plugins: Plugins = None,
) -> None:
    """Play several bots against each other, and rate them."""
    from tabletop_rules.simulation import tournament

    modules = imported(plugins)
    note_unused(name, variants, modules)
    entrants = shared.split(bots, "--bots needs names, as in heuristic,random")
    seats = usual_players(name, len(entrants), modules) if players is None else players
    shared.run(
        tournament,
        load_game(name, seats, variants, options, modules),
        entrants,
        games=games,
        seed=seed,
        jobs=jobs,
        scheduler=scheduler,
        move_limit=move_limit,
        as_json=as_json,
        plot=plot,
        csv=csv,
        plugins=plugins,
    )
