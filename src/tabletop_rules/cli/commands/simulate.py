"""``tabletop simulate``."""

from tabletop_rules.cli import experiments as shared
from tabletop_rules.cli.arguments import (
    GameName,
    Options,
    Variants,
    imported,
    load_game,
    note_unused,
)


@shared.with_run
def command(
    run: shared.Run,
    name: GameName,
    seats: shared.Seats = None,
    variants: Variants = None,
    options: Options = None,
    no_events: shared.NoEvents = False,
) -> None:
    """Play many games between bots, and report win rates, scores and length."""
    from tabletop_rules.simulation import simulate

    modules = imported(run.plugins)
    note_unused(name, variants, modules)
    bots = shared.seated(name, seats, modules)
    game = load_game(name, len(bots), variants, options, modules)
    run(simulate, game, bots, events=not no_events)
