"""One browser's connection to a table. Its token comes in the first message, never in a URL."""

import asyncio
import json
import logging
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Final

from starlette.websockets import WebSocket, WebSocketDisconnect

from tabletop_rules.errors import IllegalAction, Refusal, SetupError
from tabletop_rules.hosting import Host, Update
from tabletop_rules.hosting.refusals import RULES_EDITED, RULES_HUNG
from tabletop_rules.web import notices
from tabletop_rules.web.orders import request_in, taken
from tabletop_rules.web.panels import why_not
from tabletop_rules.web.presence import CROWDED, Presence
from tabletop_rules.web.reading import speaker_for
from tabletop_rules.web.screens import Screens
from tabletop_rules.web.threads import Pool

LONGEST_MESSAGE: Final = 8192
HEARTBEAT_SECONDS: Final = 5
"""A quiet table sends ``{}`` so often, so that its page can tell silence from a lost connection."""

_GREETING_SECONDS: Final = 10
_MOST_UNSENT: Final = 200
"""A browser that falls so far behind is dropped. It gets the present when it connects again."""

_BAD_MESSAGE: Final = Refusal("bad-message", "the server does not understand that message")
_NOT_DRAWN: Final = Refusal(
    "not-drawn", "this table cannot be shown, because of a fault in the game's code"
)
_log = logging.getLogger("tabletop_rules.web")


class Connection:
    """Pushes a reader's screens, and carries out what it asks for."""

    def __init__(self, socket: WebSocket, host: Host, presence: Presence, pool: Pool) -> None:
        self._socket, self._host, self._presence, self._pool = socket, host, presence, pool
        self._outbox = deque[dict[str, object] | IllegalAction]()
        self._loop, self._has_news = asyncio.get_running_loop(), asyncio.Event()
        self._speaker = speaker_for(None, "")
        self._token, self._cursor = "", 0

    async def run(self, has_room: bool) -> None:
        """Serve it until either side closes."""
        with suppress(WebSocketDisconnect, TimeoutError, OSError):
            await self._socket.accept()
            try:
                if not has_room:
                    raise IllegalAction(CROWDED)
                await self._serve(await asyncio.wait_for(self._message(), _GREETING_SECONDS))
            except IllegalAction as error:
                await self._refuse(error.refusal)
            except SetupError:
                await self._refuse(_BAD_MESSAGE)
            await self._send(None)

    async def _serve(self, greeting: dict[str, Any]) -> None:
        host = self._host
        self._token = token = taken(greeting, "token", str, "")
        language = taken(greeting, "language", str, "")
        shows_text = taken(greeting, "text", bool, False)
        self._speaker = speaker_for(None, language)
        if taken(greeting, "remove", bool, False):  # a closed table gets no further than this
            await self._pool.run(host.remove, token)
        screens = None

        def draw(update: Update) -> None:
            nonlocal screens
            try:
                if screens is None or screens.game_number != update.game_number:
                    screens = Screens(update, language, shows_text)
                self._post({"screens": screens.of(update, frozenset(room.missed))})
            except Exception as error:
                _log.exception("a table of %s cannot be drawn", update.game)
                raise IllegalAction(_NOT_DRAWN) from error
            self._speaker, room.latest, self._cursor = screens.speaker, update, update.cursor

        def refresh() -> None:
            # On the thread that made the change: to hand it on would cost more than the drawing.
            try:
                host._read(token, lambda: self._cursor, draw)
            except IllegalAction as error:
                self._post(error)

        first = await self._pool.run(host.update, token)
        with self._presence.visit(first, token, refresh) as room:
            if "." in token and taken(greeting, "back", bool, True):
                await self._pool.run(host.come_back, token)
            unwatch = await self._pool.run(host.watch, token, refresh)
            tasks = [asyncio.create_task(each) for each in (self._push(), self._listen())]
            try:
                self._pool.start(refresh)
                done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            finally:
                unwatch()
                for task in tasks:
                    task.cancel()
        for error in filter(None, [task.exception() for task in done]):
            raise error

    def _post(self, message: dict[str, object] | IllegalAction) -> None:
        """From any thread."""
        self._outbox.append(message)
        self._pool.post(self._loop, self._has_news.set)

    async def _push(self) -> None:
        while len(self._outbox) < _MOST_UNSENT:
            heartbeat = self._loop.call_later(HEARTBEAT_SECONDS, self._post, {})
            while not self._outbox:
                self._has_news.clear()
                await self._has_news.wait()
            heartbeat.cancel()
            message = self._outbox.popleft()
            if isinstance(message, IllegalAction):
                raise message
            await self._send(message)

    async def _listen(self) -> None:
        while True:
            request = self._request(message := await self._message())
            try:
                answer = await self._pool.run(request)
            except IllegalAction as error:
                await self._refuse(error.refusal)
            else:
                if message["do"] != "play":  # which its next screen confirms
                    await self._send(answer or {"done": True})

    def _request(self, message: dict[str, Any]) -> Callable[[], object]:
        host, token = self._host, self._token
        name, move, link = [taken(message, key, str, "") for key in ("name", "move", "link")]
        at, number = taken(message, "at", int, -1), taken(message, "number", int, -1)

        def reason(update: Update) -> str:
            return why_not(update, name, move, self._speaker)

        requests: dict[str, Callable[[], object]] = {
            "play": lambda: host.play(token, move, at=at),
            "take-back": lambda: host.take_back(token, at=at),
            "agree": lambda: host.answer(token, number, agrees=True),
            "refuse": lambda: host.answer(token, number, agrees=False),
            "join": lambda: {"token": host.join(token, name)},
            "offer": lambda: {"link": host.offer(token, seat=None if number < 0 else number)},
            "claim": lambda: {"token": host.claim(link)},
            "start": lambda: host.start(token),
            "leave": lambda: host.leave(token),
            "return": lambda: host.come_back(token),
            "rematch": lambda: host.rematch(token),
            "why": lambda: {"reason": host._read(token, lambda: self._cursor, reason)},
            "record": lambda: {"record": host.record(token)},
            "remove": lambda: host.remove(token),
        }
        if (request := requests.get(taken(message, "do", str, ""))) is None:
            raise IllegalAction(_BAD_MESSAGE)
        return request

    async def _message(self) -> dict[str, Any]:
        received = await self._socket.receive()
        if received["type"] == "websocket.disconnect":
            raise WebSocketDisconnect
        return request_in(received.get("text") or "")

    async def _refuse(self, refusal: Refusal) -> None:
        say, is_final = self._speaker, refusal in (_NOT_DRAWN, _BAD_MESSAGE)
        text = await self._pool.run(say.say, refusal)  # which may have a plugin paint a card
        message: dict[str, object] = {"refusal": text, "code": refusal.code, "final": is_final}
        if refusal in (RULES_EDITED, RULES_HUNG, _NOT_DRAWN):
            record = None
            with suppress(IllegalAction):  # no game was finished here
                record = await self._pool.run(self._host.record, self._token)
            buttons = notices.closed(record is not None, "." in self._token, say)
            message["kept"] = {"record": record, "buttons": buttons}
        await self._send(message)

    async def _send(self, message: object) -> None:
        """``None`` closes the connection."""
        # As ASCII, which a plugin's text with a lone surrogate can be too.
        text = json.dumps(message)
        try:
            await (self._socket.close() if message is None else self._socket.send_text(text))
        except RuntimeError:  # Starlette's and uvicorn's word for a socket that has closed
            raise WebSocketDisconnect from None
