"""``tabletop check``."""

import math
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from time import monotonic
from typing import Annotated, Any

import attrs
import typer
from rich.console import Console

from tabletop_rules.cli.arguments import (
    Options,
    Plugins,
    Variants,
    imported,
    note_unused,
    terminal,
    typed_options,
)
from tabletop_rules.errors import PluginError, SetupError, TabletopError, listing
from tabletop_rules.registry.discovery import catalog

_COLOURS = {"passed": "green", "skipped": "yellow", "FAILED": "bold red"}
_LINE_EVERY = 5


def command(
    name: Annotated[
        str | None, typer.Argument(metavar="[GAME]", help="A game from `tabletop list`.")
    ] = None,
    variants: Variants = None,
    options: Options = None,
    players: Annotated[int | None, typer.Option(help="Seats. By default each number.")] = None,
    everything: Annotated[
        bool,
        typer.Option(
            "--all", help="Every installed game, variant and pair of variants, or GAME's."
        ),
    ] = False,
    effort: Annotated[float, typer.Option(help="How long to search, as a multiple.")] = 1.0,
    seconds: Annotated[
        float | None,
        typer.Option(help="Time limit for each check. By default, 600 x effort in CPU time."),
    ] = None,
    seed: Annotated[int, typer.Option(help="Another number searches other games.")] = 0,
    plugins: Plugins = None,
    strict: Annotated[
        bool,
        typer.Option(
            "--strict",
            help="Fail on notes (warnings) too, unless a plugin lists them in `intends`.",
        ),
    ] = False,
) -> None:
    """Run the conformance suite on a game and its variants. Exits with 1 if anything fails."""
    if not 0 < effort < math.inf:
        raise SetupError(f"--effort is a number above 0, not {effort}")
    if not (seconds is None or seconds > 0):
        raise SetupError(f"--seconds is a number above 0, not {seconds}")
    modules = imported(plugins)
    search = {"effort": effort, "seconds": seconds, "seed": seed, "strict": strict}
    run = _Run(terminal(), search | {"plugins": modules})
    if not everything:
        if name is None:
            raise SetupError("name a game to check, or pass --all")
        note_unused(name, variants, modules)
        run.check(name, variants or (), players=players, options=typed_options(options))
    elif variants or options or players is not None:
        raise SetupError("--all chooses the variants, options and seats: leave those out")
    else:
        run.check_all(name)
    if "FAILED" in run.verdicts:
        raise typer.Exit(1)


@attrs.frozen
class _Run:
    console: Console
    search: dict[str, Any]
    verdicts: list[str] = attrs.Factory(list)

    def check_all(self, only: str | None) -> None:
        from tabletop_rules.registry.discovery import find
        from tabletop_rules.testing.conformance.setups import stacks_of, unique_name

        found = catalog(plugins=self.search["plugins"])
        games = found.games if only is None else [find(found, "game", only)]
        for game in games:
            self._check_family(unique_name(found, game), stacks_of(found, game.name))
        if only is None:
            for failure in found.failures:
                self._fail(f"plugin {failure.name}", failure.message, failure.error)
            for offer in found.variants:
                if all(game.name != offer.game for game in games):
                    self._say("skipped", offer.name, f"its game {offer.game!r} is not installed")
        counts = [f"{self.verdicts.count(v)} {v.lower()}" for v in _COLOURS if v in self.verdicts]
        self.console.print(", ".join(counts), style="bold")

    def _check_family(self, name: str, stacks: dict[tuple[str, ...], int]) -> None:
        failed: list[Sequence[str]] = []
        for variants, chosen in stacks.items():
            title = _title(name, variants)
            if part := next((_title(name, f) for f in failed if {*f} <= {*variants}), None):
                self._say("skipped", title, f"{part} fails")
                continue
            try:
                self.check(name, variants)
            except (PluginError, SetupError) as error:
                if chosen == 2:
                    self._say("skipped", title, f"they cannot stack: {error}")
                else:
                    self._fail(title, str(error), error)
            if self.verdicts[-1] == "FAILED":
                failed.append(variants)

    def check(self, name: str, variants: Sequence[str], **setup: Any) -> None:
        from tabletop_rules.testing import ConformanceError, check

        title = _title(name, variants)
        try:
            with _progress(title) as show, warnings.catch_warnings():
                warnings.filterwarnings("ignore", ".* ran out of time")  # it is printed below
                report = check(name, variants=variants, progress=show, **setup, **self.search)
        except (ConformanceError, PluginError) as error:
            # A plugin that crashes has failed, where one that is refused may only not stack.
            if not (isinstance(error, ConformanceError) or _crash(error)):
                raise
            self._fail(title, "\n".join([str(error), *getattr(error, "__notes__", ())]), error)
        else:
            played = f"{report.games:,} game{'s' * (report.games != 1)}, {report.moves:,} moves"
            self._say("passed", title, f"{played}, every check on {report.examined:,} of them")
            remarks = [f"note {note}" for note in report.notes]
            if report.never_seen:
                remarks.insert(0, f"never came up: {', '.join(report.never_seen)}")
            if report.cut_short:
                stages = listing(report.cut_short, "and")
                remarks.insert(0, f"cut short while {stages}: give it more --seconds")
            for remark in remarks:
                self.console.print(f"{'':8}{remark}", soft_wrap=True, style="yellow")

    def _say(self, verdict: str, title: str, detail: str = "") -> None:
        self.verdicts.append(verdict)
        self.console.print(f"{verdict:8}", style=_COLOURS[verdict], end="")
        self.console.print(f"{title}: {detail}" if detail else title, soft_wrap=True)

    def _fail(self, title: str, message: str, error: BaseException) -> None:
        self._say("FAILED", title)
        # A rule may also be the one to set off an error of the library's, as by an empty pile.
        crash = _crash(error) or error.__cause__
        trace = "".join(traceback.format_exception(crash)) if crash else ""
        self.console.print(
            "", *filter(None, [trace, message.rstrip()]), "", sep="\n", soft_wrap=True
        )


@contextmanager
def _progress(title: str) -> Iterator[Callable[[float], None]]:
    """A bar in a terminal. A pipe gets a line every few seconds."""
    from rich.progress import Progress

    errors, start = terminal(stderr=True), monotonic()
    last = start

    def show(done: float) -> None:
        nonlocal last
        bar.update(task, completed=done)
        if not errors.is_terminal and monotonic() > last + _LINE_EVERY:
            last = monotonic()
            errors.print(f"{title}: {done:.0%} after {last - start:.0f} s", soft_wrap=True)

    with Progress(console=errors, transient=True, disable=not errors.is_terminal) as bar:
        task = bar.add_task(title, total=1)
        yield show


def _title(name: str, variants: Sequence[str]) -> str:
    return " + ".join([name, *variants])


def _crash(error: BaseException | None) -> BaseException | None:
    """The exception that lies behind an error of the library's, if it is not one itself."""
    while isinstance(error, TabletopError):
        error = error.__cause__
    return error
