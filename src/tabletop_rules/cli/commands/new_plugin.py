"""``tabletop new-plugin``."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from tabletop_rules.cli.arguments import terminal


def command(
    name: Annotated[str, typer.Argument(metavar="NAME", help="Its name, such as head-start.")],
    game: Annotated[
        str | None, typer.Option(help="The game that it changes. Left out, it is a whole game.")
    ] = None,
    directory: Annotated[
        Path | None, typer.Option(help="The project's root. By default NAME, in this folder.")
    ] = None,
) -> None:
    """Write a working plugin, with its tests, ready to install and to change."""
    from tabletop_rules.cli import scaffold

    project, root = scaffold.project(name, game), directory or Path(name)
    scaffold.write(project, root)
    arguments = name if game is None else f"{game} --variant {name}"
    steps = [f"cd {shlex.quote(str(root))}", 'pip install -e ".[test]"', "pytest"]
    lines = [f"Wrote {root}:", *[f"  {path}" for path in sorted(project)], "", "Next:"]
    lines += [f"  {step}" for step in (*steps, f"tabletop play {arguments}")]
    terminal().print("\n".join(lines), soft_wrap=True)
