"""The routes."""

import asyncio
import json
import logging
import pkgutil
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import Any, Final

from starlette.applications import Starlette
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.types import ASGIApp
from starlette.websockets import WebSocket

from tabletop_rules.display.docstrings import title_of
from tabletop_rules.display.picture import stylesheet
from tabletop_rules.engine.game import Game
from tabletop_rules.errors import IllegalAction, Refusal, SetupError, TabletopError
from tabletop_rules.hosting import Host
from tabletop_rules.hosting.names import checked_name
from tabletop_rules.hosting.refusals import RULES_FAILED, SEAT_NOT_FREE
from tabletop_rules.hosting.watchdog import limited
from tabletop_rules.records.match import Match
from tabletop_rules.registry.discovery import catalog
from tabletop_rules.web.checking import Check
from tabletop_rules.web.guards import HEADERS, Guard
from tabletop_rules.web.lobby import first_choice, levels, lobby, own_tables, plain_picture
from tabletop_rules.web.orders import Order, request_in, taken
from tabletop_rules.web.presence import Presence
from tabletop_rules.web.reading import language_options, speaker_for
from tabletop_rules.web.sockets import Connection
from tabletop_rules.web.threads import Pool

LARGEST_FORM: Final = 450_000
MOST_BROWSERS: Final = 4000
PATIENCE: Final = 60.0
"""The seconds for which someone can be disconnected before a bot takes over."""

_ANSWER_SECONDS: Final = 60
_MOST_TOKENS: Final = 1000
_FILES: Final = {
    "index.html": "text/html",
    "page.css": "text/css",
    "lobby.css": "text/css",
    "icon.svg": "image/svg+xml",
    **dict.fromkeys(
        ["main.js", "lobby.js", "table.js", "picking.js", "board.js", "taps.js"], "text/javascript"
    ),
}

# A plugin's picture runs and loads nothing, even if it is opened as a page.
_PICTURE_HEADERS: Final = HEADERS | {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; sandbox",
    "Cache-Control": "max-age=60",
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

    def ordered(data: Data) -> tuple[Order, Game | Match, str]:
        order = Order.of(data, plugins)
        start = order.position(order.saved_match()) if order.record else order.chosen_game()
        return order, start, levels(catalog(plugins=plugins), order.stack.base.name)[1]

    def open_table(data: Data) -> Data:
        order, game, medium = limited(partial(ordered, data), limits.rule_seconds)
        name = checked_name(order.name, limits.name_length)
        if order.seat not in range(order.players):
            raise IllegalAction(SEAT_NOT_FREE)
        seats = [None if at == order.seat else bot or None for at, bot in enumerate(order.seats)]
        # Whoever has chosen a position has chosen the seats too.
        rotate, clock = not isinstance(game, Match), order.clock or None
        invitation = host.open(game, seats or None, clock=clock, stand_in=medium, rotate=rotate)
        return {"invitation": invitation, "token": host.join(invitation, name, seat=order.seat)}

    def front(data: Data) -> Data:
        offers, language = catalog(plugins=plugins), taken(data, "language", str, "")
        tables = own_tables(host, taken(data, "tokens", list, [])[:_MOST_TOKENS], language)
        html = limited(partial(lobby, offers, language, tables), limits.rule_seconds)
        return {"html": html, "first": None if tables else first_choice(offers)}

    def check(data: Data) -> Data:
        done = limited(partial(Check, data, plugins, limits.name_length), limits.rule_seconds)
        return {"slots": done.slots, "usual": done.usual}

    @cache
    def cover(name: str) -> str:
        order, svg = Order.of({"game": name}, plugins), None
        with suppress(Exception):  # the form tells why a game does not load
            svg = limited(lambda: order.chosen_game().rules.illustrate(None), limits.rule_seconds)
        return svg if isinstance(svg, str) else plain_picture(title_of(order.stack.base))

    async def picture(request: Request) -> Response:
        name = request.query_params.get("game", "")
        if name not in [f"{o.distribution}:{o.name}" for o in catalog(plugins=plugins).games]:
            return Response(status_code=404, headers=HEADERS)
        svg = (await pool.run(cover, name)).encode(errors="replace")
        return Response(svg, media_type="image/svg+xml", headers=_PICTURE_HEADERS)

    routes: list[BaseRoute] = [
        Route("/table.css", _fixed(stylesheet().encode(), "text/css")),
        Route("/picture", picture),
        Route("/words", _posted(_words, pool), methods=["POST"]),
        Route("/lobby", _posted(front, pool), methods=["POST"]),
        Route("/check", _posted(check, pool), methods=["POST"]),
        Route("/tables", _posted(open_table, pool), methods=["POST"]),
        WebSocketRoute("/table", table),
    ]
    for name, kind in _FILES.items():
        content = pkgutil.get_data(__name__, f"static/{name}") or b""
        routes.append(Route("/" + name.removesuffix("index.html"), _fixed(content, kind)))
    served = Starlette(routes=routes, exception_handlers={404: _astray})
    return Guard(GZipMiddleware(served, compresslevel=5), names, address)


def _words(data: Data) -> Data:
    """The page's own few words."""
    say = speaker_for(None, taken(data, "language", str, ""))
    words = {
        "new": say.text("All games"),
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
        "full": say.text("Put a card back first."),
        "point": say.text("Choose on the table."),
    }
    options = language_options(None, say.language)
    return {"words": words, "language": say.language, "languages": options}


async def _astray(request: Request, error: Exception) -> Response:
    """Someone at a wrong address is led to the lobby, wherever a proxy has put that."""
    if "text/html" not in request.headers.get("accept", ""):
        return Response(status_code=404, headers=HEADERS)
    depth = request.scope["raw_path"].partition(b"?")[0].count(b"/") - 1
    return RedirectResponse("../" * depth or "./", 303, HEADERS)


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
    return request_in(body)
