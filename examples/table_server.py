"""Host any installed game: a secret link for each person, and bots in the other seats.

    python examples/table_server.py llama --players 3 --humans 2

Naming a game opens a new table. The tables already in the database go on either way.
"""

import argparse
import json
import secrets
import socket
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import Any

import uvicorn
from starlette.applications import Starlette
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
SCHEMA = """
    CREATE TABLE IF NOT EXISTS tables (id INTEGER PRIMARY KEY, record TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS links (token TEXT PRIMARY KEY, table_id INTEGER, seat INTEGER);
    CREATE INDEX IF NOT EXISTS links_by_table ON links (table_id);
"""

# Loading replays every move. Matches are immutable, so all requests can share one.
match_in = lru_cache(maxsize=256)(tr.Match.loads)


@dataclass(frozen=True, repr=False)
class Table:
    """One game, as the database held it a moment ago."""

    id: int
    record: str
    seats: dict[str, int]
    """The seat that each link's token opens. Bots play the seats that have none."""

    @property
    def match(self) -> tr.Match:
        return match_in(self.record)


class Store:
    """The tables, in SQLite. Records hold seeds: the file is as secret as the cards."""

    def __init__(self, path: Path) -> None:
        path.touch(mode=0o600)
        self._path = path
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
            return [_table(db, id) for (id,) in db.execute("SELECT id FROM tables").fetchall()]

    def seat_of(self, token: str) -> tuple[Table, int]:
        with self._transaction() as db:
            row = db.execute("SELECT table_id, seat FROM links WHERE token = ?", [token]).fetchone()
            if row is None:
                raise HTTPException(404, "no seat has this link")
            return _table(db, row[0]), row[1]

    def advance(self, table: Table, match: tr.Match) -> bool:
        """Store the table's next position, unless another request has moved first."""
        with self._transaction() as db:
            update = "UPDATE tables SET record = ? WHERE id = ? AND record = ?"
            return db.execute(update, [match.dumps(), table.id, table.record]).rowcount == 1

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self._path)) as db, db:
            yield db


def _table(db: sqlite3.Connection, table_id: int) -> Table:
    (record,) = db.execute("SELECT record FROM tables WHERE id = ?", [table_id]).fetchone()
    links = db.execute("SELECT token, seat FROM links WHERE table_id = ? ORDER BY seat", [table_id])
    return Table(table_id, record, dict(links))


def let_bots_move(store: Store, table: Table) -> None:
    match, game = table.match, table.match.game
    while (seat := game.to_move(match.state)) not in (None, *table.seats.values()):
        match = match.play(bot_for(game)(game, game.view(match.state, seat), Random()))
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


def news(request: Request) -> Response:
    """All that the seat may know: its view, and the events since the position it has."""
    store, token = request.app.state.store, request.path_params["token"]
    # Here and not after a move, so that the bots also go on after a restart.
    let_bots_move(store, store.seat_of(token)[0])
    table, seat = store.seat_of(token)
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


def application(store: Store) -> Starlette:
    app = Starlette(
        routes=[
            Route("/seat/{token}", page),
            Route("/seat/{token}/news", news),
            Route("/seat/{token}/move", move, methods=["POST"]),
        ]
    )
    app.state.store = store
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


def main() -> None:
    args = arguments()
    try:
        listener = socket.create_server((HOST, args.port))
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
