"""``tabletop serve``."""

from typing import Annotated

import typer

from tabletop_rules.cli.arguments import Modules, Plugins, imported
from tabletop_rules.errors import SetupError
from tabletop_rules.registry.offers import Bot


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
    bots: Annotated[
        list[str] | None,
        typer.Option(
            "--bot", metavar="trained:FILE", help="A trained bot to offer. Repeat it for more."
        ),
    ] = None,
) -> None:
    """Play any game with friends, in a browser."""
    from tabletop_rules.web.server import serve

    modules = imported(plugins)
    serve(host, port, database, [*modules, *_trained(bots or [], modules)], names or (), pause)


def _trained(names: list[str], plugins: Modules) -> list[Bot]:
    """The files are read here, since a table reads none that a browser names."""
    found: dict[str, Bot] = {}
    for name in names:
        from tabletop_rules.learning.policy import as_plugin

        if not name.startswith("trained:"):
            raise SetupError(f"--bot takes trained:FILE, not {name!r}. For code, use --plugin")
        bot = as_plugin(name.removeprefix("trained:"), plugins)
        if found.setdefault(bot.name, bot) is not bot:
            raise SetupError(f"two files would both be the bot {bot.name}: rename one")
    return [*found.values()]
