"""`tabletop train`, and its policies in the other commands."""

import re
from pathlib import Path

import pytest

import tabletop_rules as tr
from tabletop_rules.cli.commands import train
from tests.cli import sitting
from tests.cli.sitting import tabletop
from tests.learning import games

pytest.importorskip("numpy")
folder = sitting.folder
pytestmark = pytest.mark.usefixtures("folder")
OUCH = Path(games.__file__).with_name("format-1") / "ouch.npz"


@pytest.fixture(autouse=True)
def brief(monkeypatch, folder):
    monkeypatch.setattr("tabletop_rules.learning.training._ROUNDS", 8)
    monkeypatch.setattr("tabletop_rules.learning.training._PROBE", 300)
    monkeypatch.setattr(train, "_MOST_DEALS", 12)


def seated(monkeypatch, **steps):
    """In the closing matches, these bots give to the seat that is so many places on."""

    def load_bot(name, game):
        return giver(steps[name])

    monkeypatch.setattr(train, "load_bot", load_bot)


def giver(steps):
    return tr.Bot("giver", lambda game, view, random: tr.Action("give", (view.seat + steps) % 4))


def test_it_trains_saves_and_plays_the_other_bots(monkeypatch):
    seated(monkeypatch, random=1, ismcts=2)
    run = tabletop("train gifts --plugin tests.learning.games --decisions 6000 --seed 1 --out a")
    assert (run.status, run.err.splitlines()[-1]) == (0, "Training: 100%")
    assert run.out.startswith("gifts, 4 seats, seed 1\nLearnt from 6,144 decisions.")
    assert re.search(r"^random +24 +100% +0% +\+2.00 +better$", run.out, re.MULTILINE)
    assert re.search(r"^ismcts +24 +50% +50% +\+0.00 +cannot tell$", run.out, re.MULTILINE)
    assert "itself at half-time" in run.out
    assert not re.search("It loses|not shown", run.out)
    seats = "trained:a,random,trained:a,random"
    assert tabletop(f"simulate gifts --plugin tests.learning.games --seats {seats}").status == 0


def test_it_says_when_it_loses_and_when_it_was_still_improving(monkeypatch):
    signs = {"random": 0, "heuristic": -1, "ismcts": -1, "itself at half-time": 1}
    monkeypatch.setattr(train, "_match", lambda game, policy, name, *more: signs[name])
    assert tabletop("train llama --decisions 1000 --out a").out.splitlines()[-3:] == [
        "It loses to heuristic and ismcts.",
        "It has not shown that it plays better than at random.",
        "It was still improving, so a larger budget should give a stronger bot.",
    ]


def test_a_worse_bot_is_called_worse(capsys):
    game = tr.load(games.Gifts, players=4)
    assert train._match(game, giver(1), "kind", giver(2), "0", 60) == -1
    assert capsys.readouterr().out.split() == ["kind", "24", "0%", "100%", "-2.00", "worse"]


def test_where_all_are_one_side_each_bot_plays_the_deal_alone(capsys):
    class Together(games.Gifts):
        name = "gifts"

        def teams(self, state):
            return [self.seats]

        def payoffs(self, state):
            return [state.points[0]] * 4

    selfish = tr.Bot("first", lambda game, view, random: view.legal_actions[0])
    assert train._match(tr.load(Together, players=4), selfish, "kind", giver(2), "0", 60) == 1
    assert "+2.00" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("out", "message"),
    [
        ("old", "old exists: choose another name, or add --overwrite"),
        ("no/such", "cannot save to no/such: No such file"),
        (". --overwrite", "cannot save to '.'"),
    ],
)
def test_a_file_that_cannot_be_saved_is_refused_before_the_training(out, message):
    Path("old").write_text("kept")
    run = tabletop(f"train llama --out {out}")
    assert (run.status, run.out, Path("old").read_text()) == (1, "", "kept")
    assert message in run.err


def test_a_browser_can_seat_only_the_files_that_serve_was_given(monkeypatch):
    from starlette.testclient import TestClient

    from tabletop_rules.hosting import Host, MemoryStore
    from tabletop_rules.web.app import application

    Path("My Bot.npz").write_bytes(OUCH.read_bytes())
    Path("a.npz").write_bytes(OUCH.read_bytes())
    given, opened = [], []
    monkeypatch.setattr("tabletop_rules.web.server.serve", lambda *all: given.append(all[3]))
    assert tabletop("serve").status == tabletop("serve --bot trained:a.npz").status == 0
    monkeypatch.setattr("tabletop_rules.records.files.read", lambda *all: opened.append(all))

    def order(plugins, bot, players=2, path="/tables"):
        data = {"game": "ouch", "name": "Ana", "players": players, "seats": ["", bot, ""][:players]}
        with (
            Host(MemoryStore(), plugins=plugins) as host,
            TestClient(application(host, plugins), base_url="http://localhost") as client,
        ):
            return client.post(path, json=data).text

    assert "invitation" in order(given[1], "trained-a")
    assert "is for ouch with 2 seats" in order(given[1], "trained-a", players=3)
    assert "is for ouch with 2 seats" in order(given[1], "trained-a", players=3, path="/check")
    assert "problem" not in order(given[1], "trained-a", path="/check")
    for plugins in given:
        for name in "trained:a.npz", "trained:My Bot.npz", "ismcts:trained:a.npz":
            assert "invitation" not in order(plugins, name)
            assert "slots" in order(plugins, name, path="/check")
    assert opened == []


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--bot random", "--bot takes trained:FILE"),
        ("--bot trained:missing", "cannot read missing"),
        ("--bot trained:a.npz --bot trained:A", "both be the bot trained-a"),
    ],
)
def test_serve_refuses_a_bot_that_it_cannot_offer(flags, message):
    for name in "a.npz", "A":
        Path(name).write_bytes(OUCH.read_bytes())
    run = tabletop(f"serve --port 0 {flags}")
    assert (run.status, message in run.err) == (1, True)


def test_a_match_ends_on_time_even_in_the_middle_of_a_deal(monkeypatch):
    clock = [0]

    def slow(game, view, random):
        clock[0] += 2
        return random.choice(view.legal_actions)

    monkeypatch.setattr(train.time, "process_time", lambda: clock[0])
    monkeypatch.setattr(train, "load_bot", lambda name, game: tr.Bot(name, slow))
    out = tabletop("train llama --decisions 1000 --match-seconds 3 --out a").out
    assert re.search(r"^ismcts +0 +too slow for a deal$", out, re.MULTILINE)
    assert clock == [3 * 4]
