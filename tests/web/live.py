"""A server in this process, whose tables a test opens on chosen deals and plays at."""

import socket
import threading
from contextlib import contextmanager

import uvicorn

from tabletop_rules.hosting import Host, MemoryStore
from tabletop_rules.web.app import application

NAMES = ["Ana", "Bo", "Cy", "Di", "Ed", "Flo"]


class Table:
    """A person has each seat."""

    def __init__(self, host, url, match, clock=None):
        self.host, self.invitation = host, host.open(match, clock=clock)
        self.tokens = [host.join(self.invitation, name) for name in NAMES[: match.game.players]]
        self.url = f"{url}#{self.invitation}"

    def sitting(self, seat):
        """The script that gives a page this seat."""
        return f"sessionStorage['seat {self.invitation}'] = '{self.tokens[seat]}'"

    def view(self, seat=0):
        return self.host.update(self.tokens[seat]).view

    def play(self, move, seat=None):
        token = self.tokens[self.view().to_move if seat is None else seat]
        self.host.play(token, move, at=self.host.update(token).position)


@contextmanager
def live(plugins=(), limits=None):
    """Gives the host and its address."""
    with (
        Host(MemoryStore(), plugins=plugins, pause=0, limits=limits) as host,
        socket.create_server(("127.0.0.1", 0)) as listener,
    ):
        app = application(host, plugins, patience=3600)
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=1))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield host, f"http://127.0.0.1:{listener.getsockname()[1]}/"
        finally:
            server.should_exit = True
            thread.join()
