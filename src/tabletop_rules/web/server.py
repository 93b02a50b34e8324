"""Runs the application on a port until it is stopped."""

import gc
import signal
import socket
import sys
from collections.abc import Sequence
from contextlib import closing, suppress
from typing import Final

from tabletop_rules.errors import SetupError
from tabletop_rules.extras import needs_extra
from tabletop_rules.hosting import Host, SQLiteStore
from tabletop_rules.registry.discovery import catalog
from tabletop_rules.registry.offers import LOCAL, offers_of

with needs_extra("serve"):
    import uvicorn
    import websockets  # noqa: F401 - without it, uvicorn would only refuse each table

    from tabletop_rules.web.app import MOST_BROWSERS, application
    from tabletop_rules.web.sockets import LONGEST_MESSAGE

_MOST_CONNECTIONS: Final = MOST_BROWSERS + 500
"""uvicorn counts WebSockets, but refuses only pages. The rest are for pages that say it is full."""
_PONG_SECONDS: Final = 10
_COLLECTIONS: Final = (700, 1, 3000)
"""Young collections are small, and full ones rare: each stops all the tables, to walk them."""


def serve(
    address: str,
    port: int,
    database: str,
    plugins: Sequence[object],
    names: Sequence[str],
    pause: float,
) -> None:
    """Serve the tables of a database, and new ones."""
    _check_offers(plugins)
    with (
        closing(_listener(address, port)) as listener,
        closing(SQLiteStore(database)) as store,
        Host(store, plugins=plugins, pause=pause) as host,
    ):
        config = uvicorn.Config(
            application(host, plugins, names, address=address),
            log_level="warning",
            ws_max_size=LONGEST_MESSAGE,
            ws_per_message_deflate=False,  # a compressed size can tell of a secret
            ws_ping_timeout=_PONG_SECONDS,
            limit_concurrency=_MOST_CONNECTIONS,
            timeout_graceful_shutdown=2,
            server_header=False,
        )
        _allow_open_files(_MOST_CONNECTIONS + 100)
        gc.freeze()  # so that a full collection need not walk all that was imported
        gc.set_threshold(*_COLLECTIONS)
        # uvicorn raises a signal again once it has stopped, and this one would skip the closing.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        print(_welcome(address, listener.getsockname()[1], database), flush=True)
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _check_offers(plugins: Sequence[object]) -> None:
    """Or the lobby would open, and only lack what was meant to be tried."""
    games = {game.name for game in catalog(plugins=plugins).games}
    for plugin in plugins:
        offers = offers_of(plugin, LOCAL)
        if not any(each.game is None or each.game in games for each in offers):
            why = f"{offers[0].game} is not installed" if offers else "its hooks return empty lists"
            raise SetupError(f"{getattr(plugin, '__file__', plugin)} offers nothing to play: {why}")


def _listener(address: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in address else socket.AF_INET
        both = address == "::" and socket.has_dualstack_ipv6()
        listener = socket.create_server(
            (address, port), family=family, backlog=2048, dualstack_ipv6=both
        )
    except (OSError, OverflowError) as error:
        cause = getattr(error, "strerror", None) or error
        raise SetupError(f"cannot listen on {address}, port {port}: {cause}") from None
    # Connections inherit it. asyncio sets it only on sockets that it has made itself.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _allow_open_files(count: int) -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(count, hard)), hard))


def _welcome(address: str, port: int, database: str) -> str:
    is_everywhere = address in ("0.0.0.0", "::")
    shown = "localhost" if is_everywhere else f"[{address}]" if ":" in address else address
    if address in ("127.0.0.1", "::1", "localhost"):
        reach = "Only this machine can reach it. For friends on your network, add --host 0.0.0.0."
    else:
        reach = (
            "Open it by this machine's network address, so that invitations work for others. "
            "It has no TLS: put a proxy in front before you open it to the internet."
        )
    first = f"Open http://{shown}:{port}/ to make a table. Ctrl-C stops the server."
    return f"{first}\n{reach}\nThe tables are kept in {database}."
