"""The terminal game where several seats may move."""

import pytest

import tabletop_rules as tr
from tabletop_rules.testing import scripted
from tests.cli.sitting import folder, tabletop, terminal, uncoloured  # noqa: F401
from tests.engine import crowds

pytestmark = pytest.mark.usefixtures("folder")
PLUGIN = f"--plugin {crowds.__name__}"


def saved(*moves):
    scripted(crowds.crowd(), *moves, shuffles=["1 3 5 | 7 9 11 | 4 6 8"]).save("game.json")


def resumed(seats, *lines):
    run = tabletop(f"play --resume game.json --seats {seats} {PLUGIN}", *lines)
    match = tr.Match.load("game.json", plugins=[crowds])
    return run.out, [f"{s}: {a}" for s, a in zip(match.seats, match.actions, strict=True)]


def test_a_lone_human_is_offered_its_moves_out_of_turn_and_may_pass():
    saved()
    out, moves = resumed("random,random,human", "thr", "round", "throw 6")
    assert "Seat 2: move out of turn, before seat 0?\n1) throw 4   2) throw 6" in out
    assert "No: that could be throw 4, throw 6 or throw 8" in out
    assert "No: seat 0 is to move, not seat 2" in out
    assert moves == ["2: throw 6"]
    assert resumed("random,random,human", "pass")[1][1].startswith("0: ")


def test_undo_goes_back_to_a_move_out_of_turn():
    saved()
    assert resumed("random,random,human", "throw 6", "undo", "throw 8")[1] == ["2: throw 8"]


def test_humans_who_share_the_screen_are_asked_alike_whatever_they_hold():
    saved()
    out, moves = resumed("human,human,human", "throw 4", "1: throw 4", "seat 2: throw 4")
    assert out.count("Seat 1 or 2, out of turn? Type '1: MOVE', '1' to look, or Enter> ") == 4
    assert "No: begin with seat 1 or 2 and a colon" in out
    assert "No: 'throw 4' is not possible now" in out
    assert "throw 6" not in out
    assert moves == ["2: throw 4"]


def test_bots_play_a_whole_game_that_replays_with_each_seat():
    tabletop(f"play crowd --seats random,random,ismcts:5 --seed 3 --save game.json {PLUGIN}")
    match = tr.Match.load("game.json", plugins=[crowds])
    told = tabletop(f"replay game.json {PLUGIN}").out
    assert match.state.over
    assert '"seat": ' in match.dumps()
    for number, (seat, action) in enumerate(zip(match.seats, match.actions, strict=True), 1):
        assert f"Move {number}, seat {seat}: {action}\n" in told


def test_a_replay_for_one_seat_keeps_a_pending_answer():
    saved("round", (2, "pick 6"))
    told = tabletop(f"replay game.json --seat 0 {PLUGIN}").out
    assert "Move 2, seat 2\n" in told
    assert "6" not in told
    assert "seats 0 and 1 are to move" in told


def test_the_screen_is_wiped_between_two_humans_answers(monkeypatch, request):
    monkeypatch.setenv("PYTHONPATH", str(request.config.rootpath))
    saved("round")
    with terminal(f"play --resume game.json --seats human,human,random {PLUGIN}") as screen:
        screen.until("only you can see the screen. ")
        screen.type()
        screen.until("Seat 0> ")
        screen.type("pick 3")
        assert "\x1b[3J" in screen.until("Seat 1, press Enter when only you can see the screen. ")
        screen.type()
        shown = uncoloured(screen.until("Seat 1> "))
        assert "pick 7" in shown
        assert "pick 3" not in shown


def test_a_human_may_look_before_moving_out_of_turn_and_the_others_see_none_of_it(
    monkeypatch, request
):
    monkeypatch.setenv("PYTHONPATH", str(request.config.rootpath))
    saved()
    with terminal(f"play --resume game.json --seats human,human,human {PLUGIN}") as screen:
        screen.until("to look, or Enter> ")
        screen.type("2")
        screen.until("Seat 2, press Enter when only you can see the screen. ")
        screen.type()
        assert "throw 6" in uncoloured(screen.until("Seat 2> "))
        screen.type("pass")
        _, wiped, left = screen.until("to look, or Enter> ").rpartition("\x1b[3J")
        assert wiped
        assert "6" not in uncoloured(left)


def test_a_secret_answer_and_a_pass_are_told_as_such():
    saved("round")
    assert "Seat 0 has chosen.\n" in resumed("random,random,human")[0]
    saved("offer")
    assert " passes.\n" in resumed("human,human,human", "pass")[0]
