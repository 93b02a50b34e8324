"""``tabletop compare``."""

from typing import Annotated

import typer

from tabletop_rules.cli import experiments as shared
from tabletop_rules.cli.arguments import load_game, note_unused, typed_options
from tabletop_rules.errors import SetupError
from tabletop_rules.registry.loading import load

Variants = Annotated[
    list[str] | None,
    typer.Option("--variant", metavar="NAME", help="A variant that is part of the change."),
]
Options = Annotated[
    list[str] | None,
    typer.Option("--option", metavar="NAME=VALUE", help="A setting that is part of the change."),
]
BaseVariants = Annotated[
    list[str] | None,
    typer.Option("--base-variant", metavar="NAME", help="A variant that both sides have."),
]
BaseOptions = Annotated[
    list[str] | None,
    typer.Option("--base-option", metavar="NAME=VALUE", help="A setting that both sides have."),
]


@shared.with_run
def command(
    run: shared.Run,
    variants: Variants = None,
    options: Options = None,
    base_variants: BaseVariants = None,
    base_options: BaseOptions = None,
    seats: shared.Seats = None,
    train: shared.Train = None,
    runs: shared.Runs = shared.RUNS,
    details: shared.Details = False,
    no_events: shared.NoEvents = False,
) -> None:
    """Play a game without and with a change, and say what the change does."""
    from tabletop_rules.simulation import compare

    if not variants and not options:
        raise SetupError("name the change to compare, with --variant NAME or --option NAME=VALUE")
    bots = run.seated(seats, train)
    base = load_game(run.name, len(bots), base_variants, base_options, run.modules)
    stack = [*(base_variants or ()), *(variants or ())]
    chosen = typed_options(base_options) | typed_options(options)
    note_unused(run.name, stack, run.modules)
    changed = load(run.name, players=len(bots), variants=stack, options=chosen, plugins=run.modules)
    run(compare, base, changed, bots, train=train, runs=runs, details=details, events=not no_events)
