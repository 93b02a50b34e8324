"""The ``tabletop`` command. Each module in ``commands`` is one sub-command."""

import errno
import importlib
import io
import pkgutil
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import typer

from tabletop_rules import __version__
from tabletop_rules._speed import accelerator
from tabletop_rules.cli import commands
from tabletop_rules.errors import TabletopError


def _show_version(asked: bool) -> None:
    if asked:
        print(f"tabletop_rules {__version__} ({accelerator.STATUS})")
        raise typer.Exit


def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Play, inspect and test card and tabletop games."""


def application() -> typer.Typer:
    """The command with all its sub-commands."""
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_options)
    for found in pkgutil.iter_modules(commands.__path__):
        module = importlib.import_module(f"{commands.__name__}.{found.name}")
        app.command(found.name.replace("_", "-"), short_help=module.command.__doc__)(module.command)
    return app


@contextmanager
def _plain_warnings() -> Iterator[None]:
    """A warning for users is one line, and comes once however often its game is loaded."""
    usual, told = warnings.showwarning, set()

    def show(message: Warning | str, category: type[Warning], *place: Any, **more: Any) -> None:
        if not issubclass(category, UserWarning):
            usual(message, category, *place, **more)
        elif (line := " ".join(str(message).splitlines())) not in told:
            told.add(line)
            print(f"warning: {line}", file=sys.stderr)

    with warnings.catch_warnings():
        warnings.showwarning = show
        yield


def main() -> None:
    """Run the command. An error of the library's is one line, and any other keeps its traceback."""
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        try:
            with _plain_warnings():
                application()(prog_name="tabletop")
        finally:
            sys.stdout.flush()
    except TabletopError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(1)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        print(f"error: cannot write: {error.strerror}", file=sys.stderr)
        sys.stdout = None  # or Python would try again as it exits
        sys.exit(1)
