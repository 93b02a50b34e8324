from random import Random

import pytest

import tabletop_rules as tr
from tests.plugins.llama_dice.strangers import STRANGERS
from tests.plugins.scripted import dice

HEURISTIC = tr.load_bot("heuristic", tr.load("llama-dice", players=2))


def choice(table):
    return str(HEURISTIC(table.game, table.view(table.to_move), Random(0)))


def test_it_discards_all_that_it_can():
    assert choice(dice("3 3 5 llama", "1 1 1 1", rolls=["3 3 5"]).play("roll")) == "discard 3 3 5"


def test_it_takes_the_cheapest_tile():
    assert choice(dice("1", "2", rolls=["4 6 llama"]).play("roll")) == "take 4"


@pytest.mark.parametrize(("hand", "move"), [("1 1 1 1 2", "quit"), ("3 4 5 6 llama", "roll")])
def test_alone_it_rolls_only_when_a_miss_is_unlikely(hand, move):
    assert choice(dice("2 2 3 3 3", hand).play("quit")) == move


@pytest.mark.parametrize(
    ("hand", "points", "move"), [("1 1 1 1 2", 38, "roll"), ("3 4 5 6 llama", 11, "quit")]
)
def test_in_the_last_round_it_plays_for_the_win(hand, points, move):
    assert choice(dice("2 2 3 3 3", hand, points=(35, points)).play("quit")) == move


@pytest.mark.parametrize("stranger", STRANGERS)
def test_it_plays_legally_under_a_strangers_variant(stranger):
    game = tr.load("llama-dice", players=3, variants=[stranger], plugins=[STRANGERS[stranger]])
    random = Random(0)
    for seed in range(5):
        state = game.start(seed)
        while (seat := game.to_move(state)) is not None:
            view = game.view(state, seat)
            action = HEURISTIC(game, view, random)
            assert action in view.legal_actions
            state = game.apply(state, action)


def test_it_beats_three_random_seats():
    game, random, wins = tr.load("llama-dice", players=4), Random(0), 0
    for seed in range(200):
        state, mine = game.start(seed), seed % 4
        while (seat := game.to_move(state)) is not None:
            if seat == mine:
                state = game.apply(state, HEURISTIC(game, game.view(state, seat), random))
            else:
                state = game.apply(state, random.choice(game.legal_actions(state)))
        wins += (mine in game.winners(state)) / len(game.winners(state))
    assert wins >= 0.88 * 200
