from collections import Counter

import pytest

import tabletop_rules as tr
from tests.plugins.scripted import llama

GAME = tr.load("llama", players=3)


def test_the_deck_is_eight_each_of_one_to_six_and_llama():
    assert Counter(map(str, GAME.deck)) == dict.fromkeys([*"123456", "llama"], 8)


def test_the_actions_have_these_ids_for_good():
    plays = [f"play {name}" for name in [*"123456", "llama"]]
    assert [str(action) for action in GAME.actions] == [*plays, "draw", "quit"]


def test_the_default_options():
    usual = {"hand_size": 6, "end_score": 40, "must_play": False, "last_seat_may_draw": False}
    assert GAME.options == usual


@pytest.mark.parametrize("players", range(2, 7))
def test_each_seat_gets_six_cards_and_no_tokens_and_seat_0_starts(players):
    game = tr.load("llama", players=players)
    state = game.start(7)
    assert [len(hand) for hand in state.hands] == [6] * players
    assert (len(state.discard_pile), len(state.draw_pile)) == (1, 55 - 6 * players)
    assert (game.scores(state), game.to_move(state), state.round) == ((0,) * players, 0, 1)


@pytest.mark.parametrize("players", [1, 7])
def test_it_is_for_two_to_six(players):
    with pytest.raises(tr.SetupError, match="2 to 6 players"):
        tr.load("llama", players=players)


def test_the_deal_is_whole_hands_then_the_first_discard_then_the_draw_pile():
    state = llama((), "6 5 4 3 2 1", "1 1 1 2 2 llama", top="4", draws="llama 3").state
    assert [str(hand) for hand in state.hands] == ["1 2 3 4 5 6", "1 1 1 2 2 llama"]
    assert (str(state.discard_pile), str(state.draw_pile.take(2)[0])) == ("4", "llama 3")


def test_seed_7_gives_this_deal_for_good():
    state = GAME.start(7)
    assert [str(hand) for hand in state.hands] == ["1 1 3 5 5 6", "1 3 4 4 6 llama", "1 2 4 5 5 6"]
    assert str(state.discard_pile) == "llama"
    assert str(state.draw_pile).replace("llama", "L") == (
        "1 L 2 1 3 5 2 2 4 2 3 3 5 L 6 L 4 6 4 1 L 5 3 4 1 2 2 L 3 2 6 6 5 3 6 L 4"
    )


def test_a_later_deal_is_the_same_whatever_was_played_before():
    def third_deal(pick):
        game = tr.load("llama", players=3, options={"end_score": 999})
        state = game.start(7)
        while state.round < 3:
            state = game.apply(state, game.legal_actions(state)[pick])
        return state.hands, state.discard_pile, state.draw_pile

    assert third_deal(0) == third_deal(-1)


@pytest.mark.parametrize(("players", "most"), [(2, 27), (4, 13), (5, 11), (6, 9)])
def test_the_deck_must_cover_the_hands_and_the_first_discard(players, most):
    state = tr.load("llama", players=players, options={"hand_size": most}).start()
    assert len(state.hands[-1]) == most
    with pytest.raises(tr.SetupError, match=f"hand_size.*from 1 to {most}"):
        tr.load("llama", players=players, options={"hand_size": most + 1})


@pytest.mark.parametrize(
    ("option", "value"),
    [("hand_size", 0), ("end_score", 0), ("must_play", 1), ("last_seat_may_draw", "no")],
)
def test_an_option_out_of_range_or_of_the_wrong_type_is_refused(option, value):
    with pytest.raises(tr.SetupError, match=f"option {option}: expected"):
        tr.load("llama", players=2, options={option: value})


@pytest.mark.parametrize(
    ("script", "words"),
    [
        (tr.Script([["1"] * 56]), "entry 1 .*too many: 48 x '1'"),
        (tr.Script([GAME.deck, GAME.deck.cards[:-1]]), "entry 2 .*lacks 1 x 'llama'"),
        (tr.Script(rolls=[["1"]]), "no rolls"),
    ],
)
def test_an_impossible_script_is_refused_at_the_start(script, words):
    with pytest.raises(tr.SetupError, match=words):
        GAME.start(script=script)
