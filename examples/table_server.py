"""Host any installed game: a secret link for each person, and bots in the other seats.

    python examples/table_server.py llama --players 3 --humans 2

Naming a game opens a new table. The tables already in the database go on either way.
`table_server.md` lists the arguments and the routes.
It uses only `Match`. For names, spectators, clocks and rematches, see `tabletop_rules.hosting`.
"""

import argparse
import asyncio
import json
import logging
import secrets
import socket
import sqlite3
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

import tabletop_rules as tr

HOST = "127.0.0.1"
PAGE = Path(__file__).with_suffix(".html").read_text(encoding="utf-8")
# A link is a seat's password, so it must reach neither a cache nor another site.
PRIVATE = {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer"}
STALE = tr.Refusal("stale", "that move was for another position, or has been made already")
FAULT = tr.Refusal("table-failed", "this table cannot go on: the server's log says why")
WAIT_FOR_BOTS = 5.0  # seconds, after which news goes out without their moves
SCHEMA = """
    CREATE TABLE IF NOT EXISTS tables (id INTEGER PRIMARY KEY, record TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS links (token TEXT PRIMARY KEY, table_id INTEGER, seat INTEGER);
    CREATE INDEX IF NOT EXISTS links_by_table ON links (table_id);
"""


@dataclass(repr=False)
class Table:
    """One game, as the database held it a moment ago."""

    id: int
    record: str
    seats: dict[str, int]
    """The seat that each link's token opens. Bots play the seats that have none."""

    @cached_property
    def match(self) -> tr.Match:
        return tr.Match.loads(self.record)

    @property
    def bot_to_move(self) -> int | None:
        seat = self.match.game.to_move(self.match.state)
        return None if seat in self.seats.values() else seat


class Store:
    """The tables, in SQLite. Records hold seeds: the file is as secret as the cards."""

    def __init__(self, path: Path) -> None:
        path.touch(mode=0o600)
        # One connection, since several would fight over the file's lock, and time out.
        self._db, self._lock = sqlite3.connect(path, check_same_thread=False), threading.Lock()
        self._db.execute("PRAGMA fullfsync = ON")  # or macOS may lose a move in a power cut
        self._known: dict[int, Table] = {}  # loading a match replays every move
        with self._transaction() as db:
            db.executescript(SCHEMA)

    def open_table(self, game: tr.Game, humans: int) -> None:
        record = tr.Match.start(game).dumps()  # no seed, so that it cannot be guessed
        with self._transaction() as db:
            table_id = db.execute("INSERT INTO tables (record) VALUES (?)", [record]).lastrowid
            links = [(secrets.token_urlsafe(24), table_id, seat) for seat in range(humans)]
            db.executemany("INSERT INTO links VALUES (?, ?, ?)", links)

    def tables(self) -> list[Table]:
        with self._transaction() as db:
            return [self._table(id) for (id,) in db.execute("SELECT id FROM tables").fetchall()]

    def table(self, table_id: int) -> Table:
        with self._transaction():
            return self._table(table_id)

    def seat_of(self, token: str) -> tuple[Table, int]:
        with self._transaction() as db:
            row = db.execute("SELECT table_id, seat FROM links WHERE token = ?", [token]).fetchone()
            if row is None:
                raise HTTPException(404, "no seat has this link")
            return self._table(row[0]), row[1]

    def advance(self, table: Table, match: tr.Match) -> bool:
        """Store the table's next position, unless another request has moved first."""
        after = Table(table.id, match.dumps(), table.seats)
        after.match = match
        with self._transaction() as db:
            update = "UPDATE tables SET record = ? WHERE id = ? AND record = ?"
            if is_first := db.execute(update, [after.record, table.id, table.record]).rowcount == 1:
                self._known[table.id] = after
        return is_first

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._db:
            yield self._db

    def _table(self, id: int) -> Table:
        (record,) = self._db.execute("SELECT record FROM tables WHERE id = ?", [id]).fetchone()
        links = "SELECT token, seat FROM links WHERE table_id = ? ORDER BY seat"
        table = Table(id, record, dict(self._db.execute(links, [id])))
        if self._known.get(id) != table:
            self._known[id] = table
        return self._known[id]


class Bots:
    """Runs a table's bots on a thread of their own: once, however many requests wait for them."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._runs: dict[int, Future[bool]] = {}

    async def let_move(self, table_id: int) -> bool:
        """Wait a while for them, and say whether all is well."""
        run = self._runs.get(table_id)
        if run is None or run.done():
            run = self._runs[table_id] = Future()
            threading.Thread(target=self._run, args=(table_id, run), daemon=True).start()
        await asyncio.wait([asyncio.wrap_future(run)], timeout=WAIT_FOR_BOTS)
        return not run.done() or run.result()

    def _run(self, table_id: int, run: Future[bool]) -> None:
        try:
            let_bots_move(self._store, self._store.table(table_id))
        except Exception:
            logging.exception("The bots of table %d failed", table_id)
            run.set_result(False)
        else:
            run.set_result(True)


def let_bots_move(store: Store, table: Table) -> None:
    match, game = table.match, table.match.game
    bot = bot_for(game)
    while (seat := game.to_move(match.state)) not in (None, *table.seats.values()):
        match = match.play(bot(game, game.view(match.state, seat), Random()))
    if match.move_count > table.match.move_count:
        store.advance(table, match)


def bot_for(game: tr.Game) -> tr.Bot:
    try:
        return tr.load_bot("heuristic", game)
    except tr.SetupError:
        return tr.load_bot("random", game)


def page(request: Request) -> Response:
    request.app.state.store.seat_of(request.path_params["token"])
    return HTMLResponse(PAGE, headers=PRIVATE)


async def news(request: Request) -> Response:
    """All that the seat may know: its view, and the events since the position it has."""
    # Here and not after a move, so that the bots also go on after a restart.
    table_id = await run_in_threadpool(waiting_for_bots, request)
    if table_id is not None and not await request.app.state.bots.let_move(table_id):
        return answer(FAULT.to_json(), 500)
    return await run_in_threadpool(latest_news, request)


def waiting_for_bots(request: Request) -> int | None:
    table, _ = request.app.state.store.seat_of(request.path_params["token"])
    return None if table.bot_to_move is None else table.id


def latest_news(request: Request) -> Response:
    table, seat = request.app.state.store.seat_of(request.path_params["token"])
    match, game = table.match, table.match.game
    try:
        events = match.events(seat, since=int(request.query_params.get("since", 0)))
    except (ValueError, tr.SetupError):
        return answer(tr.Refusal("bad-since", f"since is 0 to {match.move_count}").to_json(), 400)
    view = game.view(match.state, seat)
    return answer(
        {
            "title": str(game),
            "move_count": match.move_count,
            "view": view.to_json(),
            "text": game.render(view),
            "events": [event.to_json() for event in events],
        }
    )


def move(request: Request) -> Response:
    """Make a move, if ``at`` is the position now. It is on disk before the answer leaves."""
    store, action = request.app.state.store, request.query_params.get("action", "")
    table, seat = store.seat_of(request.path_params["token"])
    match = table.match
    if request.query_params.get("at") != str(match.move_count):
        return answer(STALE.to_json(), 409)
    if refusal := match.game.explain(match.state, action, seat=seat):
        return answer(refusal.to_json(), 422)
    if not store.advance(table, match.play(action, seat=seat)):
        return answer(STALE.to_json(), 409)
    return answer({"move_count": match.move_count + 1})


def answer(body: dict[str, Any], status: int = 200) -> Response:
    return JSONResponse(body, status, headers=PRIVATE)


def unreadable(request: Request, error: Exception) -> Response:
    logging.error("A table cannot go on: %s", error)
    return answer(FAULT.to_json(), 500)


def application(store: Store) -> Starlette:
    app = Starlette(
        routes=[
            Route("/seat/{token}", page),
            Route("/seat/{token}/news", news),
            Route("/seat/{token}/move", move, methods=["POST"]),
        ],
        exception_handlers={tr.RecordError: unreadable},
    )
    app.state.store, app.state.bots = store, Bots(store)
    return app


def print_links(store: Store, port: int) -> None:
    for table in store.tables():
        try:
            match = table.match
        except tr.RecordError as error:
            print(f"Table {table.id} cannot go on: {error}")
            continue
        if not match.game.is_over(match.state):
            print(f"Table {table.id}, {match.game.name}, after {match.move_count} moves")
            for token, seat in table.seats.items():
                print(f"  seat {seat}: http://{HOST}:{port}/seat/{token}")
    print(f"Serving on {HOST}:{port}. Ctrl-C stops it.", flush=True)


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("game", nargs="?", help="the game of a new table")
    parser.add_argument("--players", type=int, default=3, help="its seats (3)")
    parser.add_argument("--humans", type=int, default=1, help="how many get a link (1)")
    parser.add_argument("--variant", action="append", default=[], help="repeat it for more")
    parser.add_argument("--options", type=json.loads, help='as JSON: {"end_score": 20}')
    parser.add_argument("--database", type=Path, default="tables.sqlite", help="(tables.sqlite)")
    parser.add_argument("--port", type=int, default=8000, help="(8000)")
    args = parser.parse_args()
    if not 1 <= args.humans <= args.players:
        parser.error("--humans is from 1 to --players")
    if args.game is None and not args.database.exists():
        parser.error(f"name a game, since there is no {args.database} to go on with")
    return args


def listen(port: int) -> socket.socket:
    listener = socket.create_server((HOST, port))
    # Connections inherit it. Without it, a body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def main() -> None:
    args = arguments()
    try:
        listener = listen(args.port)
        game = args.game and tr.load(
            args.game, players=args.players, variants=args.variant, options=args.options
        )
        store = Store(args.database)
        if game:
            store.open_table(game, args.humans)
    except (tr.TabletopError, OSError, OverflowError, sqlite3.Error) as error:
        sys.exit(f"error: {error}")
    print_links(store, listener.getsockname()[1])
    # Not "info", whose log of requests would hold the links.
    config = uvicorn.Config(application(store), log_level="warning")
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


if __name__ == "__main__":
    main()
