import json
import signal
import sqlite3
import stat
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

import tabletop_rules as tr
from tabletop_rules.hosting import Host, MemoryStore, Player, SQLiteStore
from tests.hosting.clockwork import Clockwork, Room, llama, refusal
from tests.hosting.games import Fixed, fixed


@pytest.fixture(params=["memory", "sqlite"])
def store(request, tmp_path):
    if request.param == "memory":
        yield MemoryStore()
    else:
        with closing(SQLiteStore(tmp_path / "tables.sqlite")) as store:
            yield store


def test_a_swap_happens_only_if_the_text_is_the_expected_one(store):
    swaps = [(None, None), ("a", "b"), (None, "a"), (None, "b"), ("b", None), ("a", "b")]
    assert [store.swap("key", *each) for each in swaps] == [True, False, True, False, False, True]
    assert (store.keys(), store.get("key"), store.get("other")) == (["key"], "b", None)
    assert store.swap("key", "b", None)
    assert store.keys() == []


def test_of_many_threads_each_seat_answers_a_together_once(store):
    room = Room(fixed(), plugins=[Fixed], store=store)
    room.play(0, "twice")
    asked, ready = [room.update(person) for person in range(3)], threading.Barrier(9)

    def answer(update):
        ready.wait(60)
        try:
            room.play(update.seat, update.view.legal_actions[0], update.position)
        except tr.IllegalAction as error:
            return error.refusal.code
        return f"seat {update.seat}"

    with ThreadPoolExecutor(9) as pool:
        assert sorted(pool.map(answer, asked * 3)) == ["seat 0", "seat 1", "seat 2", *["stale"] * 6]


class Meddled(MemoryStore):
    """It calls `before_swap` ahead of the next swap."""

    before_swap = None

    def swap(self, key, old, new):
        meddle, self.before_swap = self.before_swap, None
        if meddle:
            meddle()
        return super().swap(key, old, new)


def test_two_hosts_that_race_on_one_store_neither_lose_a_move_nor_double_one():
    room = Room(fixed(), plugins=[Fixed], store=Meddled())
    other = Host(room.store, plugins=[Fixed], scheduler=Clockwork())
    room.store.before_swap = lambda: other.play(room.tokens[0], "round", at=1)
    assert refusal(room.play, 0, "round").code == "stale"
    room.store.before_swap = lambda: other.play(room.tokens[1], "pick 2", at=2)
    room.play(2)
    assert room.update().view.movers == (0,)


def full_disk():
    raise OSError("the disk is full")


def test_a_move_that_cannot_be_stored_is_not_made_and_bots_and_clocks_try_again():
    room = Room(llama(), [None, "random", None], store=Meddled(), clock=30)
    room.store.before_swap = full_disk
    assert refusal(room.play, 0, "draw").code == "store-failed"
    room.play(0, "draw", at=1)
    room.store.before_swap = full_disk
    room.time.advance(1)
    assert (room.update().cursor, room.update().problem.code) == (2, "store-failed")
    room.time.advance(5)
    assert (room.update().cursor, room.update().problem) == (3, None)
    room.store.before_swap = full_disk
    room.time.advance(36)
    assert (room.update().cursor, room.update().problem) == (4, None)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: text.replace("llama", "alpaca"),
        lambda text: text.replace('{"format":3', '{"format":4'),
        lambda text: json.dumps({**json.loads(text), "seats": []}),
        lambda text: json.dumps({**json.loads(text), "changed": "today"}),
        lambda text: json.dumps({**json.loads(text), "log": [["move", 1, "draw", None]]}),
        lambda text: json.dumps({**json.loads(text), "log": [["back", 0, 5, None]]}),
        lambda text: json.dumps({**json.loads(text), "log": [["dance", 0, 5, None]]}),
        lambda text: text[:-9],
        lambda text: "[]",
    ],
)
def test_a_table_that_no_longer_loads_says_so_and_is_left_as_it_is(spoil, caplog):
    room = Room(llama())
    (key,) = room.store.keys()
    other, text = room.host.open(llama(), ["random"] * 3), room.store.get(key)
    room.store.swap(key, text, spoil(text))
    room.restart()
    room.time.advance(1)
    assert refusal(room.update, 0).code == "unreadable-table"
    assert refusal(room.host.leave, room.tokens[0]).code == "unreadable-table"
    assert caplog.text.count("no longer opens") == 1
    assert room.host.update(other).cursor == 2
    assert room.store.get(key) == spoil(text)


def test_a_move_does_not_replay_the_record(monkeypatch):
    room = Room(llama())
    monkeypatch.delattr(tr.Match, "loads")
    room.play(0, "draw")
    assert room.update(1).cursor == 2


@pytest.mark.skipif(sys.platform == "win32", reason="it has no file modes")
@pytest.mark.parametrize("exists", [False, True])
def test_only_the_owner_can_read_the_files(tmp_path, exists):
    if exists:
        (tmp_path / "tables").touch(0o644)
    with closing(SQLiteStore(tmp_path / "tables")) as store:
        store.swap("key", None, "text")
        assert [stat.S_IMODE(file.stat().st_mode) for file in tmp_path.iterdir()] == [0o600] * 4


def sql(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: sql(path, "CREATE TABLE tables (id, record)"), "another program's"),
        (lambda path: path.write_text("a shopping list\n" * 99), "not a database"),
        (
            lambda path: (SQLiteStore(path).close(), sql(path, "PRAGMA user_version = 2")),
            "format 2.*upgrade",
        ),
    ],
)
def test_a_foreign_or_newer_file_is_refused_and_left_untouched(tmp_path, make, message):
    make(path := tmp_path / "file")
    before = path.read_bytes(), path.stat().st_mode, set(tmp_path.iterdir())
    with pytest.raises(tr.SetupError, match=message):
        SQLiteStore(path)
    assert (path.read_bytes(), path.stat().st_mode, set(tmp_path.iterdir())) == before


def test_a_file_has_one_store_at_a_time_and_can_be_backed_up_meanwhile(tmp_path):
    with closing(SQLiteStore(path := tmp_path / "tables")) as store:
        store.swap("key", None, "text")
        with pytest.raises(tr.SetupError, match="another server is using it"):
            SQLiteStore(path)
        sql(path, f"VACUUM INTO '{tmp_path / 'copy'}'")
        assert store.swap("key", "text", "more")
    for name, text in (("tables", "more"), ("copy", "text")):
        with closing(SQLiteStore(tmp_path / name)) as store:
            assert store.get("key") == text


@pytest.mark.parametrize("name", ["", "missing/tables"])
def test_a_path_that_cannot_be_a_database_is_refused(tmp_path, name):
    with pytest.raises(tr.SetupError, match="cannot keep tables in"):
        SQLiteStore(tmp_path / name)


PLAYER = """
import sys, tabletop_rules as tr
from tabletop_rules.hosting import Host, SQLiteStore
host = Host(SQLiteStore(sys.argv[1]))
invitation = host.open(tr.load("llama", players=2, options={"end_score": 1000}))
tokens = [host.join(invitation, name) for name in "AB"]
print(invitation)
while True:
    token = tokens[host.update(invitation).view.to_move]
    update = host.update(token)
    host.play(token, update.view.legal_actions[0], at=update.position)
    print(host.update(invitation).cursor, flush=True)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it has no kill -9")
def test_a_kill_loses_no_move_that_was_acknowledged(tmp_path):
    command = [sys.executable, "-c", PLAYER, tmp_path / "tables"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        lines = [process.stdout.readline() for _ in range(30)]
        process.kill()
        invitation, *_, acknowledged = "".join([*lines, process.stdout.read()]).split()
    assert process.returncode == -signal.SIGKILL
    with closing(SQLiteStore(tmp_path / "tables")) as store:
        cursor = Host(store, scheduler=Clockwork()).update(invitation).cursor
    assert cursor - int(acknowledged) in (0, 1)


def sample(name, path):
    """Make a database, and give its tokens. A sample never changes: it stands for users' files."""
    folder = Path(__file__).with_name(name)
    sql(path, (folder / "tables.sql").read_text(encoding="utf-8"))
    return json.loads((folder / "tokens.json").read_text(encoding="utf-8"))


def test_a_database_in_format_3_opens_whole(tmp_path):
    given = sample("format-3", tmp_path / "tables")
    with closing(SQLiteStore(tmp_path / "tables")) as store:
        host = Host(store, scheduler=Clockwork())
        ann = host.update(given["ann"], 1)
        assert ann.players == (Player("Bob"), Player("Ann"))
        assert (ann.game_number, ann.position, ann.opener, ann.clock) == (2, 1_000_005, 1, 60)
        assert [frame.view.seat for frame in ann.frames] == [0] * 3 + [1] * 5
        kinds = [event.kind for event in ann.events]
        assert [kinds.count(each) for each in ("deal-chosen", "took-back", "bot-moved")] == [1] * 3
        assert (ann.takeback.seat, ann.takeback.waiting) == (1, (0,))
        host.answer(host.claim(given["link"]), ann.takeback.id, agrees=True)
        assert len(host.update(given["ann"]).view.table.hands[1]) == 6


def test_a_database_in_format_2_opens_whole(tmp_path):
    token = sample("format-2", tmp_path / "tables")["playing"]
    with closing(SQLiteStore(tmp_path / "tables")) as store:
        host = Host(store, scheduler=Clockwork())
        update = host.update(token)
        assert update.players == (Player("Ann"), Player("Bob"), Player(bot="random"))
        assert (update.game_number, update.position, update.time_left) == (2, 1_000_004, 60)
        assert str(update.view.table.hands[0]) == "1 2 4 4 5 5 llama"
        assert tr.Match.loads(host.record(token)).state.over
        host.play(token, "quit", at=update.position)


@pytest.mark.parametrize("is_stored_again", [False, True])
def test_a_database_in_format_1_opens_whole(tmp_path, is_stored_again):
    given, time = sample("format-1", tmp_path / "tables"), Clockwork()
    with closing(SQLiteStore(tmp_path / "tables")) as store:
        if is_stored_again:
            time.time += 365 * 24 * 3600
            with Host(store, scheduler=time):
                time.advance(3600)
            assert {json.loads(store.get(key))["format"] for key in store.keys()} == {3}  # noqa: SIM118
        host = Host(store, scheduler=time)
        assert host.update(given["waiting"]).players == (Player("Ann"), Player())
        update = host.update(given["playing"], 1_000_001)
        assert update.players == (Player("Zoë"), Player("Bob", "heuristic"), Player(bot="random"))
        assert (update.game_number, update.position, update.time_left) == (2, 1_000_004, 60)
        assert [frame.view.to_move for frame in update.frames] == [1, 2, 0]
        first = tr.Match.loads(host.record(given["playing"]))
        assert first.meta == {"names": ["Zoë", "Bob", None]}
        host.play(given["playing"], "quit", at=update.position)
        time.advance(1)
        assert host.update(given["playing"]).cursor == 1_000_006
        host.start(given["waiting"])
        while (update := host.update(given["playing"])).view.movers:
            if 0 in update.view.movers:
                host.play(given["playing"], update.view.legal_actions[0], at=update.position)
            time.advance(1)
        host.rematch(given["playing"])
        assert host.update(given["playing"], 1).frames[-1].game_number == 3


def test_swaps_from_many_threads_each_get_their_own_answer(store):
    def count(key):
        while not store.swap(key, old := store.get(key), f"{old or ''}x"):
            pass

    with ThreadPoolExecutor(12) as pool:
        list(pool.map(count, "abc" * 20))
    assert [store.get(key) for key in "abc"] == ["x" * 20] * 3


def test_a_write_that_fails_is_reported_and_the_next_one_works(tmp_path):
    with closing(SQLiteStore(tmp_path / "tables")) as store:
        refuse = "WHEN new.text = 'bad' BEGIN SELECT raise(ABORT, 'no room'); END"
        sql(tmp_path / "tables", f"CREATE TRIGGER refuse BEFORE INSERT ON tables {refuse}")
        with pytest.raises(sqlite3.Error, match="no room"):
            store.swap("key", None, "bad")
        assert store.swap("key", None, "good")
