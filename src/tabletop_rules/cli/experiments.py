"""What ``simulate`` and ``compare`` share: their arguments, the progress bar and the output."""

import json
import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tabletop_rules.cli.arguments import Modules, plugin_flags, terminal, usual_bot, usual_players
from tabletop_rules.errors import SetupError
from tabletop_rules.registry.discovery import catalog
from tabletop_rules.registry.lookup import find

if TYPE_CHECKING:
    from tabletop_rules.simulation import Comparison, Report, SimulationError

# The defaults of `simulate` and `compare`, which are too slow to import for every command.
GAMES = 1000
MOVE_LIMIT = 10_000

_USUAL_SEATS = 4

Seats = Annotated[
    str | None,
    typer.Option(
        metavar="A,B,...",
        help="A bot for each seat. By default four: heuristic, if the game has it, and random.",
    ),
]
Seed = Annotated[
    str | None, typer.Option(help="Gives the same report again. By default one is drawn.")
]
Jobs = Annotated[int | None, typer.Option(help="How many processes play. By default one.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask scheduler's workers.")
]
MoveLimit = Annotated[int, typer.Option(help="A longer game is stopped, and counts as unfinished.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON in place of the table.")]
Plot = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Save a figure, as .png, .svg or .pdf.")
]


def seated(game: str, seats: str | None, plugins: Modules) -> list[str]:
    """The bots that ``--seats`` names, or the usual ones."""
    if seats is None:
        first = usual_bot(find(catalog(plugins=plugins), "game", game).name, plugins)
        others = ["random"] * (usual_players(game, _USUAL_SEATS, plugins) - 1)
        return [first, *others]
    names = [name.strip() for name in seats.split(",")]
    if not all(names):
        raise SetupError(f"--seats needs a bot for each seat, as in random,random, not {seats!r}")
    return names


def run(
    experiment: "Callable[..., Report | Comparison]",
    *arguments: object,
    as_json: bool,
    plot: Path | None,
    plugins: list[str] | None,
    **keywords: Any,
) -> None:
    """Call ``simulate`` or ``compare``, and show the result or the fault."""
    from tabletop_rules.simulation import SimulationError

    if plot is not None:
        from tabletop_rules.simulation.plots import check_path

        check_path(plot)
    try:
        with _progress_bar(keywords["games"]) as progress:
            result = experiment(*arguments, progress=progress, **keywords)
    except SimulationError as fault:
        if fault.record is None:
            raise
        raise SimulationError(f"{fault}\n{_kept(fault, fault.record, plugins)}") from fault
    print(json.dumps(result.to_json(), indent=2) if as_json else result, flush=True)
    if plot is not None:
        result.plot(plot)


@contextmanager
def _progress_bar(games: int) -> Iterator[Callable[[int], object] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    # No refreshing thread and no redirected streams: forked workers would inherit their locks.
    with Progress(
        "Playing",
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        console=terminal(stderr=True),
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
        redirect_stderr=False,
    ) as bar:
        task = bar.add_task("", total=games)
        yield lambda played: bar.update(task, completed=played, refresh=True)


def _kept(fault: "SimulationError", record: str, plugins: list[str] | None) -> str:
    """Save the record of a faulty game, and say where it is and what to do with it."""
    from tabletop_rules.simulation import BotError

    path = Path(f"fault-{blake2b(record.encode(), digest_size=4).hexdigest()}.json")
    try:
        path.write_text(record, encoding="utf-8")
    except OSError as error:
        return f"Its record could not be saved ({error}), so here it is:\n{record}"
    command = shlex.join(["tabletop", "replay", str(path), *plugin_flags(plugins)])
    advice = f"The game so far is saved. To see it: {command}"
    if isinstance(fault, BotError):
        passed = ", plugins=[...]" if plugins else ""
        call = f"reproduce(tr.Match.load({str(path)!r}{passed}), {fault.bot!r}, seat={fault.seat})"
        advice += f"\nTo ask the bot again, from tabletop_rules.simulation: {call}"
    return advice
