"""``tabletop simulate``."""

from tabletop_rules.cli import experiments as shared
from tabletop_rules.cli.arguments import Options, Variants


@shared.with_run
def command(
    run: shared.Run,
    seats: shared.Seats = None,
    variants: Variants = None,
    options: Options = None,
    train: shared.Train = None,
    runs: shared.Runs = shared.RUNS,
    details: shared.Details = False,
    no_events: shared.NoEvents = False,
) -> None:
    """Play many games between bots, and report win rates, scores and length."""
    from tabletop_rules.simulation import simulate

    bots = run.seated(seats, train)
    run(
        simulate,
        run.game(len(bots), variants, options),
        bots,
        train=train,
        runs=runs,
        details=details,
        events=not no_events,
    )
