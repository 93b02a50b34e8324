import pytest

import tabletop_rules as tr
from tabletop_rules.testing import scripted

GAME = tr.load("llama", players=2, options={"hand_size": 2})


def test_named_cards_lie_on_top_and_the_rest_follow_in_the_order_of_the_deck():
    state = scripted(GAME, shuffles=["3 LLAMA | 5 5 | 2 | 6"]).state
    assert [str(hand) for hand in state.hands] == ["3 llama", "5 5"]
    assert str(state.discard_pile) == "2"
    assert str(state.draw_pile).startswith("6 1 1 1 1 1 1 1 1 2")


def test_moves_are_played_and_later_shuffles_are_scripted_too():
    match = scripted(GAME, "quit", tr.Action("quit"), shuffles=["1 1 2 2", "6 6 4 4"])
    assert GAME.scores(match.state) == (1, 2)
    assert str(match.state.hands[0]) == "6 6"
    assert tr.Match.loads(match.dumps()) == match


def test_rolls_are_scripted_by_either_name():
    dice = tr.load("llama-dice", players=2)
    match = scripted(dice, "roll", rolls=["2 6 llama"])
    script = tr.Script(rolls=[["2", "6", "llama"]])
    assert match == tr.Match.start(dice, 0, script=script).play("roll")
    assert match == scripted(dice, "roll", streams={"rolls": ["2 6 llama"]})


def test_the_seed_decides_what_is_not_scripted():
    assert scripted(GAME).state == GAME.start(0)
    assert scripted(GAME, seed=4).state == GAME.start(4)


def test_a_refused_move_is_named():
    with pytest.raises(tr.IllegalAction, match="move 2, 'play 1': you have no 1") as caught:
        scripted(GAME, "play 3", "play 1", shuffles=["3 4 | 5 5 | 2"])
    assert caught.value.refusal.code == "not-in-hand"


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ({"shuffles": ["1 lama"]}, "did you mean 'llama'"),
        ({"shuffles": ["1 " * 9]}, "no 1 left"),
        ({"shuffles": "1 2 3"}, "a list of texts"),
        ({"shuffles": [["1", "2"]]}, "a list of texts"),
        ({"rolls": ["1"]}, "has no rolls to script"),
    ],
)
def test_a_script_that_does_not_fit_is_refused(script, words):
    with pytest.raises(tr.SetupError, match=words):
        scripted(GAME, **script)
