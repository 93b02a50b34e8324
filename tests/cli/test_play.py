import errno
import os
import shlex
import tempfile
import time
from pathlib import Path
from random import Random

import pytest

import tabletop_rules as tr
from tests.cli import sitting
from tests.cli.sitting import tabletop, terminal, uncoloured
from tests.records.stacks import STACKS, load

folder, strangers = sitting.folder, sitting.strangers
pytestmark = pytest.mark.usefixtures("folder")

SOLO = "play llama --seed 7 --seats human,random"
PAIR = "play llama --seed 7 --seats human,human"
DEAL = load("llama", 2).start(7)
WIPE = "\x1b[2J\x1b[H\x1b[3J"


def moves(path="g.json"):
    return [str(action) for action in tr.Match.load(path).actions]


def shown(hand):
    return " ".join([f"[{card}]" for card in hand])


def ctrl_c():
    raise KeyboardInterrupt


@pytest.mark.parametrize("stack", STACKS)
def test_a_human_plays_each_game_to_its_end_against_the_games_own_bots(stack):
    arguments = stack.replace("+", " --variant ")
    run = tabletop(f"play {arguments} --seed 1 --hints", *["1"] * 2000)
    assert (run.status, run.err) == (0, "")
    assert "seat 0 human, seat 1 heuristic, seat 2 heuristic" in run.out
    assert run.out.splitlines()[-1].startswith("The game is over")


def test_bots_alone_need_no_input_and_a_seed_repeats_their_game():
    command = "play llama --seats random,random --option end_score=25 --seed 3"
    run, match = tabletop(f"{command} --save g.json"), tr.Match.load("g.json")
    assert tabletop(command).out in run.out
    assert match.game.is_over(match.state)
    rounds = [event.scores for event in match.events(None) if event.kind == "round-scored"]
    rows = [line.split()[3:] for line in run.out.splitlines() if "Seat 1 (random)" in line]
    totals = [0] + [scores[1] for scores in rounds]
    assert len(rounds) > 1
    assert [[int(cell) for cell in row] for row in rows[:-1]] == [
        [totals[n] - totals[n - 1], totals[n]] for n in range(1, len(totals))
    ]


def test_a_human_sees_its_own_hand_and_not_the_bots():
    out = tabletop(SOLO).out
    assert shown(DEAL.hands[0]) in out
    assert shown(DEAL.hands[1]) not in out
    assert str(DEAL.hands[1]) not in out
    assert "\x1b" not in out


def test_a_move_is_typed_as_its_number_or_its_notation():
    number = load("llama", 2).legal_actions(DEAL).index(tr.Action("draw")) + 1
    out = tabletop(f"{PAIR} --save g.json", number, "", "  QUIT ").out
    assert f"{number}) draw" in out
    assert moves() == ["draw", "quit"]


def test_a_move_may_be_cut_short_while_only_one_fits():
    typed = ["3 l", "flip 2", "f 1 R", "flip 1"]
    command = "play ouch --variant kids --option kids.animals=off --seats human,human"
    out = tabletop(f"{command} --save g.json", *typed).out
    assert moves() == ["flip 3 left", "flip 1 right"]
    assert "No: that could be flip 2 top, flip 2 right, flip 2 bottom or flip 2 left" in out


def test_a_whole_move_that_is_illegal_is_not_taken_as_short_for_another():
    game = load("llama+party", 2)
    cards = [str(card) for card in game.deck]
    top = ["1+", "3", "3", "3", "3", "3", *["4"] * 6, "1"]
    for card in top:
        cards.remove(card)
    tr.Match.start(game, script=tr.Script([top + cards])).save("g.json")
    assert (
        "No: you have no 1" in tabletop("play --resume g.json --seats human,random", "play 1").out
    )
    assert moves() == []


def test_events_are_told_as_the_game_draws_them():
    out = tabletop("play ouch --seed 1 --seats human,human --save g.json", "flip 1 top").out
    match = tr.Match.load("g.json")
    drawn = [match.game.narrate(event) for event in match.events(0)]
    assert drawn != [str(event) for event in match.events(0)]
    assert all(f"  {line}\n" in out for text in drawn for line in text.splitlines() if line)


@pytest.mark.usefixtures("strangers")
@pytest.mark.parametrize(
    ("game", "typed", "hand_overs"),
    [("ouch", "111", 0), ("llama-dice", "111", 0), ("bidding", "1", 2), ("whisper", "22", 2)],
)
def test_humans_take_turns_at_the_screen_only_once_there_are_secrets(game, typed, hand_overs):
    out = tabletop(f"play {game} --seats human,human", *typed).out
    assert out.count("this has happened") == hand_overs


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("0", "choose a number from 1 to"),
        ("-1", "choose a number from 1 to"),
        ("9" * 5000, "choose a number from 1 to"),
        ("drw", "unknown action 'drw' (did you mean 'draw'?)"),
        ("[/bold]", "unknown action '[/bold]'"),
        ("draw", "the only seat still in the round may not draw"),
    ],
    ids=lambda value: value[:9],
)
def test_a_bad_move_gets_a_reason_and_another_try(typed, reason):
    run = tabletop(f"{PAIR} --save g.json", "quit", typed, "quit")
    assert f"No: {reason}" in run.out
    assert moves() == ["quit", "quit"]


def test_undo_takes_back_the_humans_move_and_the_bots_answer():
    tabletop(f"{SOLO} --save a.json", "draw")
    run = tabletop(f"{SOLO} --save g.json", "undo", "draw", "quit", "undo")
    assert "No: there is no move to take back" in run.out
    assert moves() == moves("a.json")


def test_undo_on_a_shared_terminal_takes_back_one_move():
    run = tabletop(f"{PAIR} --save g.json", "draw", "draw", "undo", "yes", "Y", "quit")
    assert "Seat 1 asks to take a move back, though the move showed its player" in run.out
    assert "Seat 0, do you agree? (yes/no) Y" in run.out
    assert moves() == ["draw", "quit"]


@pytest.mark.parametrize(
    ("lines", "kept"),
    [
        (["quit", "undo", "y"], []),
        (["quit", "undo", "no"], ["quit"]),
        (["draw", "undo", "y", ""], ["draw"]),
    ],
)
def test_undo_asks_the_mover_and_after_a_peek_the_others_too(lines, kept):
    run = tabletop(f"{PAIR} --save g.json", *lines)
    assert "Seat 0, take your move back?" in run.out
    assert (moves(), "No: the move stands" in run.out) == (kept, bool(kept))


@pytest.mark.parametrize(("leave", "status"), [((), 0), (("exit", "quit"), 0), ((ctrl_c,), 130)])
def test_leaving_is_clean_and_prints_the_way_back(leave, status):
    run = tabletop(f"{PAIR} --hints --save g.json", "draw", "help", *leave)
    assert (run.status, run.err, moves()) == (status, "", ["draw"])
    way_back = shlex.split(run.out.splitlines()[-1].partition("later: tabletop ")[2])
    assert way_back == ["play", "--resume", "g.json", "--seats", "human,human", "--hints"]


def test_a_resumed_game_goes_on_as_if_it_had_never_stopped():
    tabletop(f"{SOLO} --save whole.json", *["1"] * 8)
    tabletop(f"{SOLO} --save g.json", *["1"] * 3)
    tabletop(f"{SOLO} --option end_score=40 --resume g.json", *["1"] * 5)
    assert tr.Match.load("g.json") == tr.Match.load("whole.json")


def test_resuming_into_another_file_leaves_the_first():
    tabletop(f"{PAIR} --save a.json", "draw")
    tabletop("play --resume a.json --save g.json --seats human,human", "quit")
    assert (moves("a.json"), moves()) == (["draw"], ["draw", "quit"])


def test_resuming_a_finished_game_shows_its_result():
    tabletop("play llama --seats random,random --save g.json")
    assert tabletop("play --resume g.json").out.splitlines()[-1].startswith("The game is over")


def test_save_replaces_a_file_only_when_asked():
    tabletop(f"{PAIR} --save g.json", "draw")
    run = tabletop(f"{PAIR} --save g.json", "quit")
    assert (run.status, moves()) == (1, ["draw"])
    assert "--resume g.json" in run.err
    tabletop(f"{PAIR} --save g.json --overwrite", "quit")
    assert moves() == ["quit"]


def test_a_file_that_changes_during_the_game_is_left_and_the_game_is_rescued():
    run = tabletop(f"{PAIR} --save g.json", lambda: Path("g.json").write_text("theirs"), "draw")
    assert (run.status, Path("g.json").read_text()) == (1, "theirs")
    assert moves(run.err.split()[-1]) == ["draw"]


def test_a_full_disk_does_not_end_the_game(monkeypatch):
    def full(handle):
        raise OSError(errno.ENOSPC, "No space left")

    fsync = os.fsync
    fill, free = (lambda f=f: monkeypatch.setattr(os, "fsync", f) for f in (full, fsync))
    run = tabletop(f"{PAIR} --save g.json", fill, "draw", free, "quit")
    assert (run.status, run.err) == (0, "warning: cannot save to g.json: No space left\n")
    assert moves() == ["draw", "quit"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("", "name a game"),
        ("lama", "did you mean 'llama'"),
        ("llama --variant kids", "a variant of ouch"),
        ("llama --option hand_size=40", "option hand_size"),
        ("llama --seats human", "for 2 to 6 players, not 1"),
        ("llama --seats human,,random", "write the seats as"),
        ("llama --seats human,randon --save new.json", "'human' or a bot: unknown bot 'randon'"),
        ("llama --save no/such/folder.json", "cannot save to no/such/folder.json"),
        ("llama --overwrite", "--overwrite needs --save"),
        ("--resume new.json", "cannot read new.json"),
        ("--resume g.json --seats human,human,human", "has 2 seats, but --seats names 3"),
        ("--resume g.json ouch", "is a game of llama, not of ouch"),
        ("--resume g.json --variant party", "has other variants or options"),
        ("--resume g.json --option end_score=9", "has other variants or options"),
        ("--resume g.json --seed 8", "has another seed"),
    ],
)
def test_bad_input_is_one_message_and_changes_nothing(arguments, words):
    tr.Match.start(load("llama", 2), 7).save("g.json")
    run = tabletop(f"play {arguments}", "draw")
    assert (run.status, run.out, len(run.err.splitlines())) == (1, "", 1)
    assert words in run.err
    assert (os.listdir(), moves()) == (["g.json"], [])


@pytest.mark.usefixtures("strangers")
def test_a_game_with_no_events_no_rendering_and_no_bot_of_its_own_is_playable():
    out = tabletop("play bidding --option turns=3", "bid 77", "bid 11").out
    assert "seat 0 human, seat 1 random\n" in out
    assert "Seat 1 moves.\n\n> Seat 0   0 points  Bids: 77\n  Seat 1   0 points  Bids: ?\n" in out
    assert "The game is over" in out


@pytest.mark.usefixtures("strangers")
def test_a_games_own_notation_comes_before_numbers_and_commands():
    out = tabletop("play awkward --save g.json", "2", "undo", "undo", "/undo").out
    assert "Type a move, or /undo, rules, help or exit." in out
    assert moves() == ["2", "undo"]


@pytest.mark.usefixtures("strangers")
def test_hints_are_shown_when_asked_for():
    assert "[bold]Seat 0: aim high." in tabletop("play awkward --hints").out
    assert "aim high" not in tabletop("play awkward").out


@pytest.mark.usefixtures("strangers")
def test_a_bot_gets_its_view_and_a_generator_that_is_not_seeded_with_the_games_seed():
    sitting.ASKED.clear()
    tabletop("play llama --seed 7 --seats spy,human", "draw")
    (view, first), (_, second) = sitting.ASKED
    assert view == load("llama", 2).view(DEAL, 0)
    assert len({first, second, Random(7).getstate(), Random("7").getstate()}) == 4


@pytest.mark.usefixtures("strangers")
@pytest.mark.parametrize(
    ("bot", "words"), [("crash", "raised ZeroDivisionError"), ("cheat", "chose 'bid 99'")]
)
def test_a_faulty_bot_is_named_and_the_game_is_kept(bot, words):
    run = tabletop(f"play bidding --seats human,{bot}", "bid 11")
    assert run.status == 1
    assert f"the bot '{bot}' in seat 1, at move 2, {words}" in run.err
    assert moves(run.err.split()[-1]) == ["bid 11"]


@pytest.mark.slow
def test_humans_share_a_terminal_unseen_and_go_on_after_a_kill():
    first, second = [shown(hand) for hand in DEAL.hands]
    with terminal(f"{PAIR} --save g.json") as screen:
        assert str(DEAL.hands[0]) not in screen.until("Seat 0, press Enter when")
        screen.type()
        turn = screen.until("Seat 0> ")
        assert first in uncoloured(turn)
        assert first not in turn
        screen.type("draw")
        assert f"draws a {DEAL.draw_pile.top}" in screen.until("to hide your cards")
        screen.type()
        assert screen.until("Seat 1, press Enter when").partition(WIPE)[2].startswith("Seat 1, p")
    with terminal("play --resume g.json") as screen:
        assert str(DEAL.hands[1]) not in screen.until("Seat 1, press Enter when")
        screen.type()
        turn = uncoloured(screen.until("Seat 1> "))
        assert second in turn
        assert "Seat 0 is dealt 6 cards" in turn
        assert "Seat 0 draws a card" in turn
        screen.interrupt()
        assert WIPE in screen.until("Saved.")
        assert screen.process.wait() == 130


@pytest.mark.parametrize("moves_typed", [0, 2])
@pytest.mark.parametrize("seats", ["random,human,human", "ismcts:3,human,heuristic"])
def test_a_saved_game_knows_who_sat_where(seats, moves_typed):
    tabletop(f"play llama --seed 4 --seats {seats} --save g.json", *["1"] * moves_typed)
    saved = tr.Match.load("g.json")
    out = tabletop("play --resume g.json").out
    assert f"--resume g.json --seats {seats}" in out
    assert "Seat 0 is dealt 6 cards" in out or moves_typed
    assert shown(saved.state.hands[0]) not in out
    assert tr.Match.load("g.json") == saved


def test_other_seats_can_be_given_and_are_then_the_saved_ones():
    tabletop(f"{SOLO} --save g.json")
    tabletop("play --resume g.json --seats human,human")
    assert "seat 0 human, seat 1 human" in tabletop("play --resume g.json").out


@pytest.mark.parametrize(
    ("meta", "words"),
    [
        ({}, "g.json does not say who plays each seat: add --seats, with human or a bot for"),
        ({"names": [None, "Ann"]}, "2 seats in order, joined by commas. Seat 1 is named Ann"),
        ({"played_by": [1, 2]}, "does not say who plays each seat"),
        ({"played_by": ["human", "gone"]}, "need --plugin or --seats: a seat takes 'human' or a"),
    ],
)
def test_seats_that_are_not_known_are_asked_for_and_nothing_is_shown_or_played(meta, words):
    match = tr.Match.start(load("llama", 2), 7, meta=meta).play("draw")
    match.save("g.json")
    run = tabletop("play --resume g.json", "quit")
    assert (run.status, run.out) == (1, "")
    assert words in " ".join(run.err.split())
    assert tr.Match.load("g.json") == match


PONDERING = """
import time
import tabletop_rules as tr
from tests.hosting import games

def ponder(view):
    time.sleep(3 if len(view.legal_actions) > 1 else 0)

@tr.hookimpl
def tabletop_games():
    return [games.Fixed]

@tr.hookimpl
def tabletop_bots():
    return [games.preferring("bot", "pass", before=ponder)]
"""


@pytest.mark.parametrize("lucky", [1, 2])
def test_a_bot_takes_as_long_whatever_it_holds_from_its_first_move(lucky, monkeypatch):
    """Only the lucky seat may throw out of turn, and has a choice in the window."""
    slept, marks = [], []
    monkeypatch.setattr(time, "sleep", slept.append)
    monkeypatch.setattr(time, "monotonic", lambda: sum(slept))
    Path("pondering.py").write_text(PONDERING)

    def mark():
        marks.append(sum(slept))

    command = f"play fixed --plugin pondering.py --option lucky={lucky} --seats human,bot,bot"
    run = tabletop(command, mark, "offer", mark)
    # Both bots are asked before the person's turn, in the window, and in the turn after it.
    assert (run.err, marks) == ("", [6, 18])


def test_a_rescue_that_fails_too_leaves_no_empty_file(monkeypatch, tmp_path):
    def full(handle):
        raise OSError(errno.ENOSPC, "No space left")

    (spare := tmp_path / "spare").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(spare))
    run = tabletop(f"{PAIR} --save g.json", lambda: monkeypatch.setattr(os, "fsync", full), "draw")
    assert (run.status, list(spare.iterdir())) == (1, [])
    assert "The game is in no file" in run.err


def test_an_illegal_move_without_its_verb_gets_the_rules_own_reason():
    state = load("llama", 2).start(7)
    reason = load("llama", 2).explain(state, "play llama")
    assert f"No: {reason}" in tabletop(SOLO, "llama").out


def test_fixed_teams_are_named_at_the_start():
    Path("pairs.py").write_text(
        "import tabletop_rules as tr\nfrom tabletop_llama import LlamaRules\n"
        "@tr.variant('pairs')\nclass Pairs(LlamaRules):\n"
        "    def teams(self, state): return [(0, 2), (1, 3)]\n"
    )
    seats = "--seats human,random,human,random --names Ann,Bo"
    run = tabletop(f"play llama --plugin pairs.py --variant pairs {seats}")
    assert "Team 1: Ann and Bo.\nTeam 2: seats 1 and 3.\n" in run.out
