"""The routes."""

import asyncio
import json
import pkgutil
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import Any, Final

from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.types import ASGIApp
from starlette.websockets import WebSocket

from tabletop_rules.display.picture import stylesheet
from tabletop_rules.errors import IllegalAction, SetupError, TabletopError
from tabletop_rules.hosting import Host, Limits
from tabletop_rules.hosting.names import checked_name
from tabletop_rules.registry.discovery import catalog
from tabletop_rules.registry.offers import LOCAL
from tabletop_rules.web.guards import HEADERS, Guard
from tabletop_rules.web.lobby import lobby, named
from tabletop_rules.web.orders import Order, taken
from tabletop_rules.web.presence import Presence
from tabletop_rules.web.reading import language_options, speaker_for
from tabletop_rules.web.sockets import Connection

LARGEST_FORM: Final = 200_000
PATIENCE: Final = 60.0
"""The seconds for which someone can be disconnected before a bot takes over."""

_THREADS: Final = 32
_FILES: Final = {
    "index.html": "text/html",
    "page.css": "text/css",
    "icon.svg": "image/svg+xml",
    **dict.fromkeys(
        ["main.js", "lobby.js", "table.js", "picking.js", "motion.js"], "text/javascript"
    ),
}

Data = dict[str, Any]
Endpoint = Callable[[Request], Awaitable[Response]]


def application(
    host: Host,
    plugins: Sequence[object] = (),
    names: Iterable[str] = (),
    patience: float = PATIENCE,
) -> ASGIApp:
    """The server of a host's tables. ``names`` are the host names that it goes by."""
    presence = Presence(host, patience)

    async def table(socket: WebSocket) -> None:
        await Connection(socket, host, presence).run()

    def open_table(data: Data) -> Data:
        order = Order.of(data, plugins)
        game, name = order.chosen_game(), checked_name(order.name, Limits().name_length)
        seats = [None, *[each or None for each in order.seats[1:]]] if order.seats else None
        invitation = host.open(game, seats, clock=order.clock or None)
        return {"invitation": invitation, "token": host.join(invitation, name)}

    routes: list[BaseRoute] = [
        Route("/table.css", _fixed(stylesheet().encode(), "text/css")),
        Route("/words", _posted(_words), methods=["POST"]),
        Route("/lobby", _posted(lambda data: _lobby(data, plugins)), methods=["POST"]),
        Route("/tables", _posted(open_table), methods=["POST"]),
        WebSocketRoute("/table", table),
    ]
    for name, kind in _FILES.items():
        content = pkgutil.get_data(__name__, f"static/{name}") or b""
        routes.append(Route("/" + name.removesuffix("index.html"), _fixed(content, kind)))
    return Guard(Starlette(routes=routes, lifespan=_with_threads), names)


@asynccontextmanager
async def _with_threads(app: Starlette) -> AsyncIterator[None]:
    # Each waits for the disk with a move, and the more there are, the more share one write.
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_THREADS))
    yield


def _words(data: Data) -> Data:
    """The page's own few words."""
    say = speaker_for(None, taken(data, "language", str, ""))
    words = {
        "new": say.text("A new table"),
        "language": say.text("Language"),
        "log": say.text("What has happened"),
        "text": say.text("The table as text, and hints"),
        "offline": say.text("The server does not answer. Trying again."),
        "copied": say.text("The link is copied."),
        "resume": say.text("Go back to my seat:"),
    }
    options = language_options(None, say.language)
    return {"words": words, "language": say.language, "languages": options}


def _lobby(data: Data, plugins: Sequence[object]) -> Data:
    if not data.get("game"):
        # Whoever has started the server with a plugin wants to try that.
        offers = catalog(plugins=plugins)
        local = [
            each for each in offers.offers if each.distribution == LOCAL and each.kind != "bot"
        ]
        games = named(offers.games)
        first = (
            (local[0].game or local[0].name)
            if local
            else min(
                games, key=lambda name: games[name].distribution != "tabletop-rules", default=""
            )
        )
        variants = [each.name for each in local[:1] if each.game]
        data = {**data, "game": first, "variants": variants}
    return {"html": lobby(Order.of(data, plugins), taken(data, "language", str, ""))}


def _fixed(content: bytes, kind: str) -> Endpoint:
    async def endpoint(request: Request) -> Response:
        return Response(content, media_type=kind, headers=HEADERS)

    return endpoint


def _posted(answer: Callable[[Data], Data]) -> Endpoint:
    """An endpoint from JSON to JSON. A refusal is ``{"refusal": text}``, with status 400."""

    async def endpoint(request: Request) -> Response:
        data: Data = {}
        try:
            data = await _body(request)
            result, status = await asyncio.to_thread(answer, data), 200
        except IllegalAction as error:
            say = speaker_for(None, str(data.get("language")))
            result, status = {"refusal": say.say(error.refusal)}, 400
        except (TabletopError, ClientDisconnect) as error:
            result, status = {"refusal": str(error)}, 400
        return Response(json.dumps(result), status, HEADERS, "application/json")

    return endpoint


async def _body(request: Request) -> Data:
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > LARGEST_FORM:
            raise SetupError(f"a form may be up to {LARGEST_FORM:,} bytes, with its files")
    try:
        data = json.loads(body)
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict):
        raise SetupError("the request must be a JSON object")
    return data
