"""``tabletop simulate``."""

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
)


def command(
    name: GameName,
    seats: shared.Seats = None,
    variants: Variants = None,
    options: Options = None,
    games: Annotated[int, typer.Option(help="How many games to play.")] = shared.GAMES,
    seed: shared.Seed = None,
    jobs: shared.Jobs = None,
    scheduler: shared.Scheduler = None,
    move_limit: shared.MoveLimit = shared.MOVE_LIMIT,
    as_json: shared.Json = False,
    plot: shared.Plot = None,
    csv: shared.Csv = None,
    no_events: shared.NoEvents = False,
    plugins: Plugins = None,
) -> None:
    """Play many games between bots, and report win rates, scores and length."""
    from tabletop_rules.simulation import simulate

    modules = imported(plugins)
    note_unused(name, variants, modules)
    bots = shared.seated(name, seats, modules)
    shared.run(
        simulate,
        load_game(name, len(bots), variants, options, modules),
        bots,
        games=games,
        seed=seed,
        jobs=jobs,
        scheduler=scheduler,
        move_limit=move_limit,
        as_json=as_json,
        plot=plot,
        csv=csv,
        events=not no_events,
        plugins=plugins,
    )
