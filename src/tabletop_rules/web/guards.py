"""What every request must pass, and the headers that every answer carries."""

import ipaddress
import logging
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Final
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from tabletop_rules.errors import quote

HEADERS: Final = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Guard:
    """Keeps other sites' pages out: by ``Origin``, and by ``Host`` against DNS rebinding."""

    def __init__(self, app: ASGIApp, names: Iterable[str], address: str) -> None:
        self._app, self._names = app, {_name(name) for name in names} - {""}
        self._own = {"localhost", _name(address)} - {""}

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
        if not (name in self._own or name in self._names or _is_address(name)):
            return _refused(name)
        if origin is None or origin.partition("://")[2].lower() == host.lower():
            return None
        # A proxy may have put another Host in place of the one that the browser asked for.
        return None if _name(origin) in self._names else _refused(_name(origin))


@lru_cache(maxsize=100)  # so that a page which keeps trying is logged once
def _refused(name: str) -> str:
    fault = (
        f"This server does not go by the name {quote(name)}. If it should, as behind a proxy, "
        "start it with --allow-host and that name."
    )
    logging.getLogger("tabletop_rules.web").warning("A request was refused. %s", fault)
    return fault


def _name(host: str) -> str:
    """The name in a host or an origin, as a browser sends it."""
    try:
        name = urlsplit("//" + host.rpartition("://")[2]).hostname or ""
    except ValueError:
        return ""
    # Not the codec "idna", which unlike browsers makes "ss" of a German sharp s.
    labels = unicodedata.normalize("NFKC", name).removesuffix(".").split(".")
    return ".".join([x if x.isascii() else f"xn--{x.encode('punycode').decode()}" for x in labels])


def _is_address(name: str) -> bool:
    """An address cannot be rebound to another machine, as a name can."""
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
