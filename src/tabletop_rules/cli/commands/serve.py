"""``tabletop serve``."""

from typing import Annotated

import typer

from tabletop_rules.cli.arguments import Plugins, imported


def command(
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="The address to listen on.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(metavar="N", help="0 takes any that is free.")] = 8000,
    database: Annotated[
        str, typer.Option(metavar="FILE", help="Where the tables are kept.")
    ] = "tabletop.sqlite",
    plugins: Plugins = None,
    names: Annotated[
        list[str] | None,
        typer.Option(
            "--allow-host", metavar="NAME", help="A host name that it goes by. Repeat it for more."
        ),
    ] = None,
    pause: Annotated[
        float, typer.Option(metavar="SECONDS", help="How long a bot's move takes.")
    ] = 1.0,
) -> None:
    """Play any game with friends, in a browser."""
    from tabletop_rules.web.server import serve

    serve(host, port, database, imported(plugins), names or (), pause)
