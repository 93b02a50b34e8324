"""`train` finds the best play of small games, whatever their moves are like."""

import importlib
import os
import subprocess
import sys
import time
from random import Random

import pytest

import tabletop_rules as tr
from tabletop_rules.engine.asking import question
from tabletop_rules.simulation import simulate
from tests.adapters.stacks import EXAMPLES
from tests.learning import games

learning = pytest.importorskip("tabletop_rules.learning", exc_type=ImportError)
train = learning.train


@pytest.fixture(autouse=True)
def short_rounds(monkeypatch):
    monkeypatch.setattr("tabletop_rules.learning.training._ROUNDS", 8)
    monkeypatch.setattr("tabletop_rules.learning.training._PROBE", 500)


def moves(policy, game, view):
    return {str(policy(game, view, Random(seed))) for seed in range(20)}


def test_each_seat_helps_its_partner():
    game = tr.load(games.Gifts, players=4)
    policy, state = train(game, decisions=6000, seed=0), game.start(0)
    for seat in range(4):
        assert moves(policy, game, game.view(state, seat)) == {f"give {(seat + 2) % 4}"}
        state = game.apply(state, f"give {(seat + 2) % 4}")


@pytest.mark.parametrize("players", [pytest.param(1, marks=pytest.mark.slow), 2])
def test_an_open_amount_is_kept_low_where_low_scores_win(players):
    game = tr.load(games.Golf, players=players)
    policy = train(game, decisions=6000 if players == 2 else 20_000, seed=0)
    assert moves(policy, game, game.view(game.start(0), 0)) == {"take 1"}


def test_a_move_out_of_turn_is_learnt():
    game = tr.load(games.Snap, players=2)
    policy = train(game, decisions=6000, seed=0)
    assert moves(policy, game, question(game, game.start(0), 1)) == {"grab"}


def test_free_text_is_learnt_where_all_answer_at_once():
    game = tr.load(games.Passwords, players=2)
    policy = train(game, decisions=6000, seed=0)
    for seat in range(2):
        assert moves(policy, game, game.view(game.start(0), seat)) == {"say walrus"}


def test_a_value_is_the_expected_payoff_of_any_seat():
    game = tr.load(games.Toss, players=2)
    policy = train(game, decisions=12_000, seed=0)
    for state in map(game.start, range(6)):
        end = game.apply(game.apply(state, "nod"), "nod")
        values = [policy.value(game.view(state, seat)) for seat in range(2)]
        assert values == pytest.approx(game.payoffs(end), abs=0.15)
    for view in game.view(state, None), game.view(end, 0):
        with pytest.raises(tr.SetupError, match="has a value"):
            policy.value(view)


def test_an_action_links_to_what_its_arguments_point_at():
    from tabletop_rules.adapters.tensors import Encoder
    from tabletop_rules.learning.parts import Parts

    game = tr.load(games.Garden, players=3)
    labels = Encoder(game).labels

    def parts(text, seat=0):
        found = Parts(game, dict(enumerate(labels))).of(game.parse_action(text), seat)
        return {name: entry and labels[entry] for name, entry in found}

    link = "pick #0: table.pots[*-1].top[s4] with left"
    assert parts("pick 1 left")[link] == "table.pots[0].top[s4]"
    assert parts("pick 3 left")[link] == "table.pots[2].top[s4]"
    assert parts("sow s1 b2")["sow #1: table.plots[*]"] == "table.plots[b2]"
    assert "sow card.soil=Soil.WET" in parts("sow s1 b2")
    assert parts("rob 0", seat=1) == parts("rob 2", seat=0)
    assert parts("rob 0", seat=1)["rob #0: table.points[*]"] == "table.points[me+2]"


@pytest.mark.slow
def test_one_seed_gives_one_file_in_any_process(tmp_path):
    code = """
import sys, tabletop_rules as tr
from tabletop_rules.learning import train, training
from tests.learning.games import Garden
training._ROUNDS, training._PROBE = 8, 500
train(tr.load(Garden, players=2), decisions=1000, seed=1).save(sys.argv[1])
"""
    environment = {**os.environ, "PYTHONHASHSEED": "5", "OPENBLAS_NUM_THREADS": "1"}
    subprocess.run([sys.executable, "-c", code, tmp_path / "other"], check=True, env=environment)
    for seed in 1, 2:
        train(tr.load(games.Garden, players=2), decisions=1000, seed=seed).save(
            tmp_path / f"{seed}"
        )
    assert (tmp_path / "other").read_bytes() == (tmp_path / "1").read_bytes()
    assert (tmp_path / "2").read_bytes() != (tmp_path / "1").read_bytes()


def test_a_budget_in_seconds_is_kept_and_progress_is_told(monkeypatch, capsys):
    game, told, now = tr.load(games.Gifts, players=4), [], [0]

    def progress(share):
        told.append(share)
        now[0] += 1

    monkeypatch.setattr(time, "thread_time", lambda: now[0])
    policy = train(game, seconds=4.5, seed=0, progress=progress)
    assert told == pytest.approx([0, 1 / 4.5, 2 / 4.5, 3 / 4.5, 4 / 4.5, 1])
    assert (policy.halfway.decisions, policy.decisions) == (4 * 512, 5 * 512)
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("budget", "message"),
    [
        ({"seconds": 1, "decisions": 1}, "not both"),
        *[({"seconds": each}, "above 0") for each in (0, -1, "1", True, 1e999, float("nan"))],
        *[({"decisions": each}, "from 1 up") for each in (0, 1.5, "1", True)],
    ],
)
def test_a_budget_that_makes_no_sense_is_refused(budget, message):
    with pytest.raises(tr.SetupError, match=message):
        train(tr.load("llama", players=2), **budget)


def test_a_game_without_a_choice_is_refused():
    with pytest.raises(tr.SetupError, match="idle gave no seat a choice"):
        train(tr.load(games.Idle, players=2), decisions=1)


@pytest.mark.slow
def test_it_soon_beats_random_play():
    game = tr.load("llama", players=2)
    bots = [train(game, decisions=30_000, seed=0), "random"]
    assert simulate(game, bots, games=300, seed=0).bots[0].win_rate > 0.9


@pytest.mark.slow
def test_it_beats_random_play_at_a_game_of_luck_as_the_heuristic_does(monkeypatch):
    monkeypatch.undo()  # the full rounds: Ouch! needs them, and its heuristic wins only 68%
    game = tr.load("ouch", players=2)
    bots = [train(game, decisions=500_000, seed=0), "random"]
    assert simulate(game, bots, games=2000, seed=0).bots[0].win_rate > 0.65


@pytest.mark.slow
@pytest.mark.parametrize(
    ("module", "players"),
    [
        *[(f"classics.{name}", 3) for name in ("cheat", "dou_dizhu", "goofspiel", "hanabi")],
        *[(f"modern.{name}", 2) for name in ("azul", "connect_four", "dominion", "holdem")],
        ("classics.hearts", 4),
        ("modern.codenames", 4),
    ],
)
def test_each_example_trains_and_plays_from_its_file(module, players, tmp_path, monkeypatch):
    family = module.partition(".")[0]
    monkeypatch.syspath_prepend(EXAMPLES / family / "src")
    plugin = importlib.import_module(f"tabletop_{module}")
    game = tr.load(plugin.tabletop_games()[0], players=players)
    train(game, decisions=500, seed=0).save(tmp_path / "policy")
    bots = [f"trained:{tmp_path / 'policy'}"] * players
    assert simulate(game, bots, games=1, seed=0, move_limit=100).length.mean > 1
