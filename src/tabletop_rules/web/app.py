"""The routes."""

import asyncio
import json
import logging
import pkgutil
from collections.abc import Awaitable, Callable, Iterable, Sequence
from functools import partial
from typing import Any, Final

from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.types import ASGIApp
from starlette.websockets import WebSocket

from tabletop_rules.display.picture import stylesheet
from tabletop_rules.engine.game import Game
from tabletop_rules.errors import IllegalAction, Refusal, SetupError, TabletopError
from tabletop_rules.hosting import Host
from tabletop_rules.hosting.names import checked_name
from tabletop_rules.hosting.refusals import RULES_FAILED, SEAT_NOT_FREE
from tabletop_rules.hosting.watchdog import limited
from tabletop_rules.records.match import Match
from tabletop_rules.registry.discovery import catalog
from tabletop_rules.registry.offers import LOCAL
from tabletop_rules.web.guards import HEADERS, Guard
from tabletop_rules.web.lobby import lobby, named
from tabletop_rules.web.orders import Order, taken
from tabletop_rules.web.presence import Presence
from tabletop_rules.web.reading import language_options, speaker_for
from tabletop_rules.web.sockets import Connection
from tabletop_rules.web.threads import Pool

LARGEST_FORM: Final = 200_000
MOST_BROWSERS: Final = 4000
PATIENCE: Final = 60.0
"""The seconds for which someone can be disconnected before a bot takes over."""

_ANSWER_SECONDS: Final = 60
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
    address: str = "",
) -> ASGIApp:
    """The server of a host's tables. It listens on ``address``, and goes by ``names`` too."""
    pool, limits = Pool(), host._services.limits
    presence, connections = Presence(host, patience, pool), set[Connection]()

    async def table(socket: WebSocket) -> None:
        connections.add(connection := Connection(socket, host, presence, pool))
        try:
            await connection.run(has_room=len(connections) <= MOST_BROWSERS)
        finally:
            connections.remove(connection)

    def ordered(data: Data) -> tuple[Order, Game | Match]:
        order = Order.of(data, plugins)
        return order, order.chosen_match() or order.chosen_game()

    def open_table(data: Data) -> Data:
        order, game = limited(partial(ordered, data), limits.rule_seconds)
        name = checked_name(order.name, limits.name_length)
        if order.seat not in range(order.players):
            raise IllegalAction(SEAT_NOT_FREE)
        seats = [None if at == order.seat else bot or None for at, bot in enumerate(order.seats)]
        # Whoever has chosen a position has chosen the seats too.
        rotate = not isinstance(game, Match)
        invitation = host.open(game, seats or None, clock=order.clock or None, rotate=rotate)
        return {"invitation": invitation, "token": host.join(invitation, name, seat=order.seat)}

    def form(data: Data) -> Data:
        return limited(partial(_lobby, data, plugins), limits.rule_seconds)

    routes: list[BaseRoute] = [
        Route("/table.css", _fixed(stylesheet().encode(), "text/css")),
        Route("/words", _posted(_words, pool), methods=["POST"]),
        Route("/lobby", _posted(form, pool), methods=["POST"]),
        Route("/tables", _posted(open_table, pool), methods=["POST"]),
        WebSocketRoute("/table", table),
    ]
    for name, kind in _FILES.items():
        content = pkgutil.get_data(__name__, f"static/{name}") or b""
        routes.append(Route("/" + name.removesuffix("index.html"), _fixed(content, kind)))
    return Guard(Starlette(routes=routes), names, address)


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
        "claim": say.text("Take the seat on this device"),
        "unseated": say.text("Your seat has been given up, or has moved to another device."),
        "private": say.text(
            "Keep this link private. Whoever uses it first gets the seat, and sees its cards."
        ),
        "copy": say.text("Copy the link"),
        "close": say.text("Close"),
        "back": say.text("Back"),
        "none": say.text("no cards"),
        "point": say.text("Choose on the table."),
    }
    options = language_options(None, say.language)
    return {"words": words, "language": say.language, "languages": options}


def _lobby(data: Data, plugins: Sequence[object]) -> Data:
    if not (data.get("game") or data.get("record")):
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


def _posted(answer: Callable[[Data], Data], pool: Pool) -> Endpoint:
    """An endpoint from JSON to JSON. A refusal is ``{"refusal": text}``, with status 400."""

    async def endpoint(request: Request) -> Response:
        data: Data = {}
        try:
            data = await _body(request)
            result, status = await asyncio.wait_for(pool.run(answer, data), _ANSWER_SECONDS), 200
        except IllegalAction as error:
            result, status = _refused(error.refusal, data), 400
        except (TabletopError, ClientDisconnect) as error:
            result, status = {"refusal": str(error)}, 400
        except Exception:
            logging.getLogger("tabletop_rules.web").exception("%s failed", request.url.path)
            result, status = _refused(RULES_FAILED, data), 500
        return Response(json.dumps(result), status, HEADERS, "application/json")

    return endpoint


def _refused(refusal: Refusal, data: Data) -> Data:
    return {"refusal": speaker_for(None, str(data.get("language"))).say(refusal)}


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
