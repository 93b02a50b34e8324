"""One browser's connection to a table. Its token comes in the first message, never in a URL."""

import asyncio
import json
import logging
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any, Final

from starlette.websockets import WebSocket, WebSocketDisconnect

from tabletop_rules.errors import IllegalAction, Refusal, SetupError
from tabletop_rules.hosting import Host, Update
from tabletop_rules.hosting.refusals import RULES_EDITED
from tabletop_rules.web.orders import taken
from tabletop_rules.web.presence import Presence, Room
from tabletop_rules.web.reading import speaker_for
from tabletop_rules.web.screens import Screens

LONGEST_MESSAGE: Final = 8192
_GREETING_SECONDS: Final = 10

_BAD_MESSAGE: Final = Refusal("bad-message", "the server does not understand that message")
_NOT_DRAWN: Final = Refusal(
    "not-drawn", "this table cannot be shown, because of a fault in the game's code"
)
_log = logging.getLogger("tabletop_rules.web")


class Connection:
    """Pushes a reader's screens, and carries out what it asks for."""

    def __init__(self, socket: WebSocket, host: Host, presence: Presence) -> None:
        self._socket, self._host, self._presence = socket, host, presence
        self._changed = asyncio.Event()
        self._speaker = speaker_for(None, "")
        self._token = ""

    async def run(self) -> None:
        """Serve it until either side closes."""
        await self._socket.accept()
        with suppress(WebSocketDisconnect, TimeoutError, OSError):
            try:
                await self._serve(await asyncio.wait_for(self._message(), _GREETING_SECONDS))
            except IllegalAction as error:
                await self._refuse(
                    error.refusal, is_final=error.refusal in (_NOT_DRAWN, _BAD_MESSAGE)
                )
            except SetupError:
                await self._refuse(_BAD_MESSAGE, is_final=True)
            await self._socket.close()

    async def _serve(self, greeting: dict[str, Any]) -> None:
        host, loop = self._host, asyncio.get_running_loop()
        self._token = token = taken(greeting, "token", str, "")
        language = taken(greeting, "language", str, "")
        self._speaker = speaker_for(None, language)

        def wake() -> None:
            with suppress(RuntimeError):  # the loop has ended
                loop.call_soon_threadsafe(self._changed.set)

        # On a thread, since the first look at a stored table replays its game.
        unwatch = await asyncio.to_thread(host.watch, token, wake)
        try:
            if "." in token and taken(greeting, "back", bool, True):
                await asyncio.to_thread(host.come_back, token)
            first = await asyncio.to_thread(host.update, token)
            with self._presence.visit(first, token) as room:
                shows_text = taken(greeting, "text", bool, False)
                await self._converse(self._push(first, room, language, shows_text))
        finally:
            unwatch()

    async def _converse(self, pushing: Coroutine[Any, Any, None]) -> None:
        tasks = [asyncio.create_task(each) for each in (pushing, self._listen())]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
        for error in [task.exception() for task in done]:
            if error:
                raise error

    async def _push(self, update: Update, room: Room, language: str, shows_text: bool) -> None:
        screens = None
        while True:
            room.latest = update
            try:
                screens = screens or Screens(update, language)
                screens.shows_text = shows_text
                message = {"screens": screens.of(update)}
            except Exception as error:
                _log.exception("a table of %s cannot be drawn", update.game)
                raise IllegalAction(_NOT_DRAWN) from error
            self._speaker = screens.speaker
            await self._send(message)
            await self._changed.wait()
            self._changed.clear()
            update = self._host.update(self._token, update.cursor)

    async def _listen(self) -> None:
        while True:
            request = self._request(message := await self._message())
            try:
                answer = await asyncio.to_thread(request)
            except IllegalAction as error:
                await self._refuse(error.refusal, is_final=False)
            else:
                if message["do"] != "play":  # which its next screen confirms
                    await self._send(answer or {"done": True})

    def _request(self, message: dict[str, Any]) -> Callable[[], object]:
        host, token = self._host, self._token
        name, move = taken(message, "name", str, ""), taken(message, "move", str, "")
        at = taken(message, "at", int, -1)
        requests: dict[str, Callable[[], object]] = {
            "play": lambda: host.play(token, move, at=at),
            "join": lambda: {"token": host.join(token, name)},
            "start": lambda: host.start(token),
            "leave": lambda: host.leave(token),
            "return": lambda: host.come_back(token),
            "rematch": lambda: host.rematch(token),
            "record": lambda: {"record": host.record(token)},
        }
        if (request := requests.get(taken(message, "do", str, ""))) is None:
            raise IllegalAction(_BAD_MESSAGE)
        return request

    async def _message(self) -> dict[str, Any]:
        received = await self._socket.receive()
        if received["type"] == "websocket.disconnect":
            raise WebSocketDisconnect
        try:
            message = json.loads(received.get("text") or "")
        except (ValueError, RecursionError):
            message = None
        if not isinstance(message, dict):
            raise IllegalAction(_BAD_MESSAGE)
        return message

    async def _refuse(self, refusal: Refusal, *, is_final: bool) -> None:
        say = self._speaker
        message: dict[str, object]
        message = {"refusal": say.say(refusal), "code": refusal.code, "final": is_final}
        if refusal is RULES_EDITED:
            with suppress(IllegalAction):  # no game was finished here
                record = await asyncio.to_thread(self._host.record, self._token)
                message["kept"] = {"record": record, "label": say.text("Download the record")}
        await self._send(message)

    async def _send(self, message: object) -> None:
        # As ASCII, which a plugin's text with a lone surrogate can be too.
        await self._socket.send_text(json.dumps(message))
