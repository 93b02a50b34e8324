import asyncio
import json
import re
import shutil
import socket
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import httpx
import pytest

import tabletop_rules as tr
from examples import table_server
from tests.records.stacks import STACKS, load, short_game

SCRIPT = Path(table_server.__file__)
QUIET_BROWSER = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


class Host:
    """The application with one table, and no socket."""

    def __init__(self, folder, game, humans):
        self.store = table_server.Store(folder / "tables.sqlite")
        self.store.open_table(game, humans)
        self.app = table_server.application(self.store)
        self.links = [f"/seat/{token}" for token in self.store.tables()[0].seats]

    @property
    def match(self):
        return self.store.tables()[0].match

    @property
    def web(self):
        return httpx.AsyncClient(
            transport=httpx.ASGITransport(self.app), base_url="http://127.0.0.1"
        )

    def ask(self, method, path, **query):
        return asyncio.run(self.web.request(method, path, params=query))

    def news(self, seat, since=0):
        return self.ask("GET", f"{self.links[seat]}/news", since=since)

    def move(self, seat, action, at):
        return self.ask("POST", f"{self.links[seat]}/move", action=action, at=at)


@pytest.fixture
def host(tmp_path):
    return Host(tmp_path, load("llama"), 2)


@contextmanager
def server(folder, arguments):
    """The example as a process of its own, and the links that it prints. It ends by a kill."""
    command = [sys.executable, SCRIPT, *arguments]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            links = []
            for line in process.stdout:
                if line.startswith("Serving on 127.0.0.1:"):
                    break
                links += re.findall(r"http://127\.0\.0\.1:\S+", line)
            yield links
        finally:
            process.kill()


@pytest.mark.parametrize("stack", [stack for stack in STACKS if "+" not in stack])
def test_a_human_and_two_bots_finish_each_game(tmp_path, stack):
    host, events, since = Host(tmp_path, short_game(stack), 1), [], 0
    while True:
        news = host.news(0, since).json()
        events, since = events + news["events"], news["move_count"]
        if news["view"]["to_move"] is None:
            break
        actions = news["view"]["legal_actions"]
        assert host.move(0, actions[-1], since).json() == {"move_count": since + 1}
        events = events if since else []
    assert events == [event.to_json() for event in host.match.events(0)]
    assert events[-1]["kind"] == "game-over"


def test_a_link_shows_what_its_seat_may_know_and_nothing_else(host):
    response, match = host.news(1), host.match
    view = match.game.view(match.state, 1)
    assert response.json() == {
        "title": "llama",
        "move_count": 0,
        "view": view.to_json(),
        "text": match.game.render(view),
        "events": [event.to_json() for event in match.events(1)],
    }
    assert response.headers["cache-control"] == "no-store"
    assert len(json.loads(match.dumps())["seed"]) > 25


def test_a_wrong_link_opens_nothing(host):
    link = host.links[0][:-1]
    for method, path in [("GET", link), ("GET", f"{link}/news"), ("POST", f"{link}/move")]:
        assert host.ask(method, path).status_code == 404
    assert host.ask("GET", host.links[0]).text == table_server.PAGE


@pytest.mark.parametrize(
    ("seat", "action", "at", "status", "code"),
    [
        (0, "draw", 0, 409, "stale"),
        (1, "draw", 0, 409, "stale"),
        (1, "draw", 2, 409, "stale"),
        (1, "draw", "", 409, "stale"),
        (0, "draw", 1, 422, "not-your-turn"),
        (1, "dance", 1, 422, "unknown-action"),
    ],
)
def test_a_repeated_old_or_illegal_move_is_refused(host, seat, action, at, status, code):
    host.move(0, "draw", 0)
    response = host.move(seat, action, at)
    assert (response.status_code, response.json()["code"]) == (status, code)
    assert host.match.move_count == 1


def test_of_two_requests_that_read_one_position_only_the_first_is_stored(host):
    (table,) = host.store.tables()
    assert host.store.advance(table, table.match.play("draw"))
    assert not host.store.advance(table, table.match.play("quit"))
    assert host.match.actions == (tr.Action("draw"),)


@pytest.mark.parametrize("since", [-1, 1, "x", "9" * 5000], ids=lambda since: str(since)[:3])
def test_news_since_a_position_that_is_not_there_is_refused(host, since):
    assert host.news(0, since).status_code == 400


def test_a_move_sent_many_times_at_once_counts_once_and_outlasts_a_kill(tmp_path):
    with httpx.Client(trust_env=False, timeout=60) as web, ThreadPoolExecutor(6) as pool:
        with server(tmp_path, ["llama", "--port", "0"]) as (link,):
            sent = pool.map(web.post, [f"{link}/move?action=draw&at=0"] * 6)
            assert sorted([response.status_code for response in sent]) == [200] + [409] * 5
        with server(tmp_path, ["--port", "0"]) as (again,):
            news = web.get(f"{again}/news").json()
    assert httpx.URL(again).path == httpx.URL(link).path
    assert (news["move_count"], news["view"]["to_move"]) == (3, 0)
    assert len(news["view"]["table"]["hands"][0]) == 7


def test_a_slow_bot_thinks_once_for_many_polls_and_they_do_not_wait_for_ever(tmp_path, monkeypatch):
    host, release, asked = Host(tmp_path, load("llama"), 1), threading.Event(), []

    def slow(game, view, random):
        asked.append(view.seat)
        release.wait(60)
        return "draw"

    async def poll():
        with monkeypatch.context() as impatient:
            impatient.setattr(table_server, "WAIT_FOR_BOTS", 0)
            early = await asyncio.gather(*[host.web.get(news) for _ in range(10)])
        release.set()
        return [each.json()["move_count"] for each in (*early, await host.web.get(news))]

    monkeypatch.setattr(table_server, "bot_for", lambda game: slow)
    news = f"{host.links[0]}/news"
    host.move(0, "draw", 0)
    assert asyncio.run(poll()) == [1] * 10 + [3]
    assert asked == [1, 2]


def test_requests_take_turns_at_the_database_and_replay_no_record(host, monkeypatch):
    host.news(0)
    monkeypatch.delattr(sqlite3, "connect")  # a second connection could find the file locked
    monkeypatch.delattr(tr.Match, "loads")
    with ThreadPoolExecutor(8) as pool:
        sent = pool.map(lambda _: host.move(0, "draw", 0).status_code, range(16))
        assert sorted(sent) == [200] + [409] * 15
    assert host.news(0).json()["move_count"] == 1


def test_connections_send_small_answers_at_once():
    with table_server.listen(0) as listener, socket.create_connection(listener.getsockname()):
        connection, _ = listener.accept()
        with connection:
            assert connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_a_broken_bot_or_record_is_a_message_without_secrets(tmp_path, monkeypatch, caplog):
    host = Host(tmp_path, load("llama"), 1)
    monkeypatch.setattr(table_server, "bot_for", lambda game: lambda *_: "secret")
    host.move(0, "draw", 0)
    answers = [host.news(0)]
    with closing(sqlite3.connect(tmp_path / "tables.sqlite")) as db, db:
        db.execute("UPDATE tables SET record = replace(record, 'draw', 'hidden')")
    answers += [host.news(0), host.move(0, "draw", 1)]
    for each in answers:
        assert (each.status_code, each.json()) == (500, table_server.FAULT.to_json())
    assert "secret" in caplog.text
    assert "hidden" in caplog.text


def test_a_database_that_the_first_release_wrote_opens_whole(tmp_path):
    with closing(sqlite3.connect(tmp_path / "tables.sqlite")) as db:
        db.executescript(Path(__file__).with_name("released_tables.sql").read_text())
    host = Host(tmp_path, load("llama"), 1)
    tables = [(each.match.move_count, [*each.seats.values()]) for each in host.store.tables()]
    assert tables == [(2, [0, 1]), (0, [0]), (0, [0])]
    news = host.news(0).json()
    assert (news["move_count"], len(news["view"]["table"]["hands"][0])) == (3, 7)
    assert host.move(0, "quit", 3).json() == {"move_count": 4}


def test_bad_arguments_are_one_message_and_leave_no_database(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["table_server.py", "lama", "--port", "0"])
    with pytest.raises(SystemExit, match="error: unknown game 'lama'"):
        table_server.main()
    assert not list(tmp_path.iterdir())


@pytest.fixture
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("there is no chromium on PATH")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=QUIET_BROWSER)
        yield browser
        browser.close()


@pytest.mark.slow
def test_two_browsers_play_a_game_through_a_restart(tmp_path, browser):
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    pages = [browser.new_page(), browser.new_page()]
    table = ["llama", "--players", "2", "--humans", "2", "--options", '{"end_score": 1}']
    with server(tmp_path, [*table, "--port", "0"]) as links:
        for page, link in zip(pages, links, strict=True):
            page.goto(link)
        expect(pages[1].get_by_role("status")).to_have_text("Waiting for seat 0.")
        expect(pages[1].get_by_role("button")).to_have_count(0)
        pages[0].get_by_role("button", name="draw").dblclick()
        expect(pages[1].get_by_role("log")).to_contain_text("Seat 0 draws a card.")
    expect(pages[0].get_by_role("alert")).to_contain_text("does not answer")
    with server(tmp_path, ["--port", str(httpx.URL(links[0]).port)]):
        pages[1].get_by_role("button", name="quit").click()
        pages[0].get_by_role("button", name="quit").click()
        for seat, page in enumerate(pages):
            expect(page.get_by_role("status")).to_contain_text("The game is over")
            match = table_server.Store(tmp_path / "tables.sqlite").tables()[0].match
            view = match.game.view(match.state, seat)
            assert page.locator("#table").text_content() == match.game.render(view)
            expect(page.locator("#events div")).to_have_text([*map(str, match.events(seat))])
    assert [str(action) for action in match.actions] == ["draw", "quit", "quit"]


@pytest.mark.slow
def test_the_page_writes_markup_as_text(tmp_path, browser):
    markup, page = "<b>x</b>", browser.new_page()
    view = {"seat": 0, "to_move": 0, "legal_actions": [markup], "decision": {"text": markup}}
    news = {"title": markup, "move_count": 0, "text": markup, "events": [{"text": markup}]}
    page.route("**/news?*", lambda route: route.fulfill(json={**news, "view": view}))
    with server(tmp_path, ["llama", "--port", "0"]) as (link,):
        page.goto(link)
        page.get_by_role("button", name=markup).click()
        page.get_by_role("alert").get_by_text(markup).wait_for()
        assert page.locator("body").inner_text().count(markup) == 6
        assert page.locator("b").count() == 0
