"""What the commands that play many games share: arguments, the progress bar and the output."""

import inspect
import json
import os
import re
import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

import attrs
import typer

from tabletop_rules.cli.arguments import (
    GameName,
    Json,
    Modules,
    Plugins,
    imported,
    load_game,
    note_unused,
    plugin_flags,
    terminal,
)
from tabletop_rules.cli.row_file import row_file
from tabletop_rules.engine.game import Game
from tabletop_rules.errors import SetupError
from tabletop_rules.registry.discovery import catalog, find, usual_bot, usual_players

if TYPE_CHECKING:
    from tabletop_rules.simulation import Comparison, Report, SimulationError, Sweep, Tournament

    Result: TypeAlias = Report | Comparison | Sweep | Tournament

# The defaults of the Python calls, which are too slow to import for every command.
GAMES = 1000
MOVE_LIMIT = 10_000
RUNS = 3

_USUAL_SEATS = 4
_PASSED_ON = ("games", "seed", "jobs", "scheduler", "move_limit")

Seats = Annotated[
    str | None,
    typer.Option(
        metavar="A,B,...",
        help="A bot for each seat. By default four: heuristic, if the game has it, and random.",
    ),
]
Games = Annotated[int, typer.Option(help="How many games to play with each set of rules.")]
Seed = Annotated[
    str | None, typer.Option(help="Gives the same report again. By default one is drawn.")
]
Jobs = Annotated[int | None, typer.Option(help="How many processes play. By default one.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask scheduler's workers.")
]
MoveLimit = Annotated[int, typer.Option(help="A longer game is stopped, and counts as unfinished.")]
Plot = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Save a figure, as .png, .svg or .pdf.")
]
Csv = Annotated[
    Path | None, typer.Option("--csv", metavar="FILE", help="Write a row for each game.")
]
NoEvents = Annotated[bool, typer.Option("--no-events", help="Do not count events. It is quicker.")]
Details = Annotated[
    bool, typer.Option("--details", help="Also show each move's and event's count.")
]
Train = Annotated[
    str | None,
    typer.Option(
        metavar="BUDGET",
        help="Train bots for each set of rules: for 60s, or for a number of decisions. They take "
        "every seat, or those that --seats calls trained.",
    ),
]
Runs = Annotated[int, typer.Option(help="How often to train for each set of rules.")]


def split(text: str, wanted: str) -> list[str]:
    """The entries between the commas, leaving those in brackets and double quotes alone."""
    entries, depth = [""], 0
    for token in re.findall(r'"(?:\\.|[^"\\])*"|.', text, re.DOTALL):
        depth += (token in ("[", "{")) - (token in ("]", "}"))
        if token == "," and depth <= 0:
            entries.append("")
        else:
            entries[-1] += token
    if not all(entries := [entry.strip() for entry in entries]):
        raise SetupError(f"{wanted}, not {text!r}")
    return entries


@attrs.frozen
class Run:
    """The arguments of every experiment."""

    name: GameName
    games: Games = GAMES
    seed: Seed = None
    jobs: Jobs = None
    scheduler: Scheduler = None
    move_limit: MoveLimit = MOVE_LIMIT
    as_json: Json = False
    plot: Plot = None
    csv: Csv = None
    plugins: Plugins = None

    @cached_property
    def modules(self) -> Modules:
        """What ``--plugin`` names."""
        return imported(self.plugins)

    def seated(self, seats: str | None, train: str | None) -> list[str]:
        """The bots that ``--seats`` names, or the usual ones."""
        if seats is None:
            offers = catalog(plugins=self.modules)
            first = usual_bot(offers, find(offers, "game", self.name).name)
            others = ["random"] * (usual_players(self.name, _USUAL_SEATS, self.modules) - 1)
            return ["trained" if train else each for each in (first, *others)]
        return split(seats, "--seats needs a bot for each seat, as in random,random")

    def game(self, players: int, variants: list[str] | None, options: list[str] | None) -> Game:
        """The game to play."""
        note_unused(self.name, variants, self.modules)
        return load_game(self.name, players, variants, options, self.modules)

    def __call__(
        self,
        experiment: "Callable[..., Result]",
        *arguments: object,
        details: bool = False,
        **keywords: object,
    ) -> None:
        """Run an experiment, and show the result or the fault."""
        from tabletop_rules.simulation import SimulationError

        if keywords.get("train"):  # more threads are no quicker, and NumPy reads this on import
            os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        if self.plot is not None:
            from tabletop_rules.simulation.results.figures import check_path

            check_path(self.plot)
        keywords |= {name: getattr(self, name) for name in _PASSED_ON}
        try:
            with _progress_bar(self.games) as progress, row_file(self.csv) as rows:
                result = experiment(*arguments, rows=rows, **progress, **keywords)
        except SimulationError as fault:
            if fault.record is None:
                raise
            raise SimulationError(f"{fault}\n{_kept(fault, fault.record, self.plugins)}") from fault
        result = result.with_details() if details else result
        print(json.dumps(result.to_json(), indent=2) if self.as_json else result, flush=True)
        if self.plot is not None:
            result.plot(self.plot)


def with_run(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the arguments of :class:`Run`, which it gets as its first."""

    def whole(**given: Any) -> None:
        command(Run(*[given.pop(name) for name in shared]), **given)

    _, *own = inspect.signature(command).parameters.values()
    shared = inspect.signature(Run).parameters
    game, *flags = shared.values()
    parameters = [game, *own, *flags]
    vars(whole)["__signature__"], whole.__doc__ = inspect.Signature(parameters), command.__doc__
    whole.__annotations__ = {each.name: each.annotation for each in parameters}
    return whole


@contextmanager
def _progress_bar(games: int) -> Iterator[dict[str, Callable[..., None]]]:
    if not sys.stderr.isatty():
        yield {}
        return
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    # No refreshing thread and no redirected streams: forked workers would inherit their locks.
    with Progress(
        "{task.description}",
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        console=terminal(stderr=True),
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
        redirect_stderr=False,
    ) as bar:
        task = bar.add_task("Playing", total=games)

        def show(doing: str, done: int, total: int = games) -> None:
            bar.update(task, description=doing, completed=done, total=total, refresh=True)

        yield {"progress": partial(show, "Playing"), "training_progress": partial(show, "Training")}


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
