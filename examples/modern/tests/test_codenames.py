"""An example of each rule of Codenames."""

from collections import Counter

import pytest

import tabletop_rules as tr
from tabletop_rules.testing import scripted

GAME = tr.load("codenames", players=4)
KEY = "red " * 9 + "blue " * 8 + "bystander " * 7 + "assassin"
"""Red has a1 to d2, blue e2 to b4, the bystanders c4 to d5, and the assassin e5."""


def play(*moves):
    return scripted(GAME, *moves, shuffles=[KEY, "acorn anchor"]).state


def guesses(cells):
    return [f"guess {cell}" for cell in cells.split()]


def test_only_the_clue_givers_see_the_key():
    keys = [str(GAME.view(play(), seat).table.key[0]) for seat in (0, 1, 2, 3, None)]
    assert keys == ["red", "?", "red", "?", "?"]


def test_a_guessers_samples_have_a_whole_key_in_any_order():
    view = GAME.view(play("clue tree 1", "guess a1"), 1)
    keys = [[str(card) for pile in GAME.sample(view, n).key for card in pile] for n in range(20)]
    assert all(Counter(key) == Counter(KEY.split()[1:]) for key in keys)
    assert len({key.index("assassin") for key in keys}) > 5


@pytest.mark.parametrize("word", ["acorn", "ACORN", "oak tree"])
def test_a_clue_is_one_word_that_is_not_on_the_table(word):
    assert GAME.explain(play(), tr.Action("clue", word, 2)).code == "bad-clue"


def test_a_clue_may_be_any_other_word_or_one_that_is_covered():
    assert play("clue Річка 2").clue == "Річка"
    assert play("clue tree 1", "guess a1", "stop", "clue acorn 1").clue == "acorn"


def test_there_is_one_more_guess_than_the_number():
    assert play("clue tree 2", *guesses("a1 b1")).turn == 1
    assert play("clue tree 2", *guesses("a1 b1 c1")).turn == 2


def test_a_guesser_must_guess_once_and_no_word_twice():
    assert GAME.explain(play("clue tree 2"), "stop").code == "must-guess"
    assert GAME.explain(play("clue tree 2", "guess a1"), "guess a1").code == "covered"


@pytest.mark.parametrize(("cell", "scores"), [("c4", (0, 0, 0, 0)), ("e2", (0, 0, 1, 1))])
def test_a_wrong_guess_ends_the_turn(cell, scores):
    state = play("clue tree 2", f"guess {cell}")
    assert (state.turn, GAME.scores(state)) == (2, scores)


def test_the_assassin_loses_the_game():
    assert GAME.payoffs(play("clue tree 2", "guess a1", "guess e5")) == (-1, -1, 1, 1)


def test_a_side_wins_when_its_last_agent_is_found_by_either_side():
    first_eight = ["clue tree 8", *guesses("a1 b1 c1 d1 e1 a2 b2 c2")]
    assert GAME.winners(play(*first_eight, "guess d2")) == (0, 1)
    assert GAME.winners(play(*first_eight, "stop", "clue sea 1", "guess d2")) == (0, 1)
