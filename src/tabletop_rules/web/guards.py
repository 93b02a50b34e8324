"""What every request must pass, and the headers that every answer carries."""

import ipaddress
from collections.abc import Iterable
from typing import Final
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

HEADERS: Final = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Guard:
    """Keeps other sites' pages out: by ``Origin``, and by ``Host`` against DNS rebinding."""

    def __init__(self, app: ASGIApp, names: Iterable[str]) -> None:
        self._app, self._names = app, {_name(name) for name in names} - {None}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        fault = None if scope["type"] == "lifespan" else self._fault(Headers(scope=scope))
        if fault is None:
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await PlainTextResponse(fault, 403, HEADERS)(scope, receive, send)

    def _fault(self, headers: Headers) -> str | None:
        host, origin = headers.get("host", ""), headers.get("origin")
        name = _name(host)
        if not (name == "localhost" or name in self._names or _is_address(name)):
            return "This server does not go by that name. Start it with --allow-host NAME."
        if origin is None or origin.partition("://")[2].lower() == host.lower():
            return None
        # A proxy may have put another Host in place of the one that the browser asked for.
        is_proxied = origin.startswith("https://") and _name(origin[8:]) in self._names
        return None if is_proxied else "A page of another site cannot use this server."


def _name(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None


def _is_address(name: str | None) -> bool:
    """An address cannot be rebound to another machine, as a name can."""
    try:
        ipaddress.ip_address(name or "")
    except ValueError:
        return False
    return True
