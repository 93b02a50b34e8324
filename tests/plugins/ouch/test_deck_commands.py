"""What the command line and the lobby say of a deck file."""

import json

import pytest

from tests.cli.sitting import tabletop
from tests.web.test_server import serving, upload


@pytest.fixture(autouse=True)
def deck_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "deck.csv").write_text(
        "colour,shown,flowers,thorns,animal,count,price\nred,1,1,t,,7,3\nblue,3,1,l,snake,1,4\n"
    )


@pytest.mark.parametrize(
    ("language", "line"),
    [
        ("en", "Read from deck.csv: 8 cards, 1 animal."),
        ("de", "Aus deck.csv gelesen: 8 Karten, 1 Tier."),
        ("uk", "Прочитано з deck.csv: 8 карт, 1 тварина."),
    ],
)
def test_play_says_what_it_read(language, line):
    run = tabletop(f"play ouch --option deck=deck.csv --language {language}")
    assert (run.out.splitlines()[0], run.err) == (line, "")


def test_play_uses_the_deck_that_it_read(tmp_path):
    (tmp_path / "deck.csv").write_text("colour,shown,flowers,thorns,count\npurple,2,2,tb,7\n")
    options = "--option deck=deck.csv --option turn_cards=false --language en"
    run = tabletop(f"play ouch {options}", "flip 1 top")
    assert (run.status, run.err) == (0, "")
    assert "Ouch! Seat 0 drops 2 purple flowers in the box." in run.out


def test_play_says_nothing_of_a_file_when_it_read_none():
    assert "Read from" not in tabletop("play ouch --option table_size=3 --language en").out


@pytest.mark.parametrize(
    "command",
    [
        "rules ouch --option deck=deck.csv",
        "simulate ouch --games 2 --option deck=deck.csv",
        "compare ouch --games 2 --base-option deck=deck.csv --option table_size=3",
        "sweep ouch --games 2 --option deck=deck.csv --option table_size=2,3",
        "tournament ouch --games 2 --bots random,heuristic --option deck=deck.csv",
    ],
)
def test_a_harmless_column_is_ignored_and_a_doubtful_one_stops_the_command(command, tmp_path):
    run = tabletop(f"{command} --json")
    assert (run.status, run.err) == (0, "")
    assert json.loads(run.out)
    (tmp_path / "deck.csv").write_text("colour,shown,flowers,thorns,stock\n" + "red,1,1,t,7\n" * 9)
    run = tabletop(f"{command} --json")
    assert (run.status, run.out) == (1, "")
    assert "deck.csv: line 2, column 5 ('stock'): '7' might be a count" in " ".join(run.err.split())


def test_the_lobby_opens_no_table_with_a_doubtful_deck():
    text = "colour,shown,flowers,thorns,<i>stock\n" + "red,1,1,t,2\n" * 9
    order = {"game": "ouch", "files": upload(text.encode())}
    with serving() as site:
        html = site.check(**order)["slots"]["problem:option:deck"]
        assert "Line 2, column 5 ('&lt;i&gt;stock'): '2' might be a count" in html
        assert "'2' might be a count" in site.open(**order)["refusal"]
        order["files"] = upload(text.replace("<i>stock", "count").encode())
        assert len(site.host.update(site.open(**order)["token"]).game.deck) == 18
