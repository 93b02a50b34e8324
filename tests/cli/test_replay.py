from pathlib import Path

import pytest

import tabletop_rules as tr
from tests.cli import sitting
from tests.cli.sitting import tabletop
from tests.records.stacks import load, played, short_game

folder, strangers = sitting.folder, sitting.strangers
pytestmark = pytest.mark.usefixtures("folder")


def sentences(out):
    return [line.strip() for line in out.splitlines() if line.endswith(".")]


@pytest.mark.parametrize("seat", [None, 0, 2])
def test_a_replay_tells_each_event_once_as_the_listener_may_know_it(seat):
    match = played(short_game("llama"), 5)
    match.save("g.json")
    out = tabletop("replay g.json" if seat is None else f"replay g.json --seat {seat}").out
    events = match.all_events() if seat is None else match.events(seat)
    assert sentences(out) == [str(event) for event in events if event.kind != "round-scored"]
    assert out.count("\nMove ") == match.move_count


def test_an_unfinished_game_ends_with_the_table_and_the_seat_to_move():
    tr.Match.start(load("llama"), 7).play("quit").save("g.json")
    out = tabletop("replay g.json").out
    assert "Move 1, seat 0: quit\n  Seat 0 quits the round.\n" in out
    assert out.endswith("Discard pile: [llama]\n\nThe game is not over: seat 1 is to move.\n")


@pytest.mark.usefixtures("strangers")
def test_a_seat_is_not_shown_the_notation_of_anothers_secret_move():
    game = tr.load("bidding", players=2, options={"turns": 3})
    tr.Match.start(game).play("bid 11").play("bid 77").save("g.json")
    out = tabletop("replay g.json --seat 0").out
    assert "seat 0: bid 11\n\n  Seat 0   0 points  Bids: 11\n> Seat 1   0 points  Bids: ?\n" in out
    assert "77" not in out
    whole = tabletop("replay g.json").out
    assert (
        "seat 1: bid 77\n\n> Seat 0   0 points  Bids: 11\n  Seat 1   0 points  Bids: 77\n" in whole
    )


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("g.json --seat 3", "there is no seat 3"),
        ("g.json --seat -1", "there is no seat -1"),
        ("none.json", "cannot read none.json"),
        ("cut.json", "cannot open cut.json: the record is cut short"),
    ],
)
def test_bad_input_is_one_message(arguments, words):
    tr.Match.start(load("llama")).save("g.json")
    Path("cut.json").write_text(Path("g.json").read_text()[:80])
    run = tabletop(f"replay {arguments}")
    assert (run.status, run.out, len(run.err.splitlines())) == (1, "", 1)
    assert words in run.err
