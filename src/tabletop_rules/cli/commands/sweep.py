"""``tabletop sweep``."""

from itertools import product
from typing import Annotated

import typer

from tabletop_rules.cli import experiments as shared
from tabletop_rules.cli.arguments import note_unused, typed_options
from tabletop_rules.errors import SetupError
from tabletop_rules.rules.settings import OptionText

Variants = Annotated[
    list[str] | None,
    typer.Option(
        "--variant",
        metavar="A,B,...",
        help="Variants to try, as in none,a,b,a+b. Repeat it to cross several lists.",
    ),
]
Options = Annotated[
    list[str] | None,
    typer.Option("--option", metavar="NAME=A,B,...", help="Values to try. Repeat it for more."),
]
Players = Annotated[
    str | None,
    typer.Option(metavar="A,B,...", help="Numbers of seats to try. The last bot fills them up."),
]
Show = Annotated[
    str | None,
    typer.Option(metavar="A,B,...", help="The measures to show, as in length,margin,moves:draw."),
]


@shared.with_run
def command(
    run: shared.Run,
    variants: Variants = None,
    options: Options = None,
    players: Players = None,
    seats: shared.Seats = None,
    show: Show = None,
    train: shared.Train = None,
    runs: shared.Runs = shared.RUNS,
    no_events: shared.NoEvents = False,
) -> None:
    """Play every combination of some option values, variants and numbers of seats."""
    from tabletop_rules.simulation import sweep

    if not (variants or options or players):
        raise SetupError(
            "name what to vary, with --option NAME=A,B, --variant A,B or --players A,B"
        )
    stacks = _stacks(variants or [])
    note_unused(run.name, [variant for stack in stacks for variant in stack], run.modules)
    run(
        sweep,
        run.name,
        run.seated(seats, train),
        plugins=run.modules,
        players=_numbers(players) if players else None,
        variants=stacks,
        options={option: _values(option, each) for option, each in typed_options(options).items()},
        show=None if show is None else shared.split(show, "--show needs names, as in length,score"),
        train=train,
        runs=runs,
        events=not no_events,
    )


def _stacks(variants: list[str]) -> list[list[str]]:
    lists = [shared.split(each, "--variant needs names, as in none,a,a+b") for each in variants]
    stacks = [
        [name.strip() for each in picks for name in each.split("+")] for picks in product(*lists)
    ]
    return [[name for name in stack if name != "none"] for stack in stacks]


def _values(option: str, typed: OptionText) -> list[OptionText]:
    wanted = f"--option {option} needs values between the commas"
    return [OptionText(text) for text in shared.split(typed.text, wanted)]


def _numbers(players: str) -> list[int]:
    try:
        return [int(each) for each in players.split(",")]
    except ValueError:
        raise SetupError(f"--players needs numbers, as in 2,3,4, not {players!r}") from None
