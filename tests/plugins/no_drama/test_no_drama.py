from functools import partial

import pytest

import tabletop_rules as tr
from tabletop_llama_no_drama import NoDrama, NoDramaRules
from tests.plugins.scripted import llama

no_drama = partial(llama, ["no-drama"])
with_party = partial(llama, ["no-drama", "party"])


def holder(table):
    return table.view().table.piece(NoDrama).holder


def test_the_card_starts_in_the_centre():
    table = no_drama("1 2", "3 4", top="6")
    assert table.view().to_json()["variants"] == {"no-drama": {"holder": None}}
    assert "No Drama card in the centre" in table.render()


def test_the_card_goes_to_each_seat_that_quits():
    table = no_drama("1 2", "3 4", "5 5", top="6").play("quit")
    assert holder(table) == 0
    assert table.said()[-1] == "Seat 0 takes the No Drama card from the centre."
    assert holder(table.play("draw")) == 0
    assert holder(table.play("quit")) == 2
    assert table.said()[-1] == "Seat 2 takes the No Drama card from seat 0."
    assert table.render(1).splitlines()[2] == "  Seat 2   0 points  [?] [?] quit (No Drama)"


def test_the_last_seat_to_quit_takes_it_and_decides_before_scoring():
    table = no_drama("1 2", "3 4", top="6").play("quit", "quit")
    assert (holder(table), table.to_move, table.scores) == (1, 1, (0, 0))
    assert table.legal == ["discard 3", "discard 4", "keep"]
    assert table.view(0).decision == NoDramaRules.discard_or_keep.ask(1)
    assert table.view(0).legal_actions == ()


def test_the_holder_discards_any_one_card_for_all_to_see():
    table = no_drama("1 2", "3 4", top="6").play("quit", "quit", "discard 4")
    assert (table.state.round, table.scores) == (2, (3, 3))
    assert table.said()[0] == "Seat 1 uses the No Drama card to discard a 4."


def test_the_holder_may_keep_its_hand():
    table = no_drama("1 2", "3 4", top="6").play("quit", "quit", "keep")
    assert (table.state.round, table.scores) == (2, (3, 7))
    assert table.said()[0] == "Seat 1 holds the No Drama card, but keeps its hand."


def test_discarding_one_of_two_equal_cards_saves_nothing():
    table = no_drama("1 2", "5 5", top="6").play("quit", "quit")
    assert table.legal == ["discard 5", "keep"]
    assert table.play("discard 5").scores == (3, 5)


def test_a_holder_that_empties_its_hand_returns_a_token():
    table = no_drama("1", "4", top="6", points=(0, 17)).play("quit", "quit", "discard 4")
    assert table.scores == (1, 7)


def test_a_seat_that_went_out_returns_a_token_as_well_as_the_holder():
    table = no_drama("4", "6", top="6", points=(12, 17)).play("quit", "play 6")
    assert (table.to_move, table.scores) == (0, (12, 17))
    assert table.play("discard 4").scores == (2, 7)


def test_nobody_decides_when_nobody_quit():
    table = no_drama("6", "4", top="6").play("play 6")
    assert (table.state.round, table.scores, table.view().decision) == (2, (0, 4), None)


def test_the_decision_does_not_count_as_acting_last():
    table = no_drama("4", "6", top="6").play("quit", "play 6", "keep")
    assert (table.state.round, table.to_move) == (2, 1)


def test_the_card_returns_to_the_centre_and_acts_in_every_round():
    table = no_drama("1 2", "3 4", top="6").play("quit", "quit", "discard 4")
    assert holder(table) is None
    assert table.play("quit", "quit", "discard 2").scores == (4, 10)


@pytest.mark.parametrize(("move", "over"), [("keep", True), ("discard 4", False)])
def test_the_decision_comes_before_the_end_of_the_game(move, over):
    table = no_drama("1 2", "3 4", top="6", points=(0, 33)).play("quit", "quit", move)
    assert table.game.is_over(table.state) is over


def test_bad_moves_are_refused_in_the_cards_terms():
    table = no_drama("1 2", "3 4", top="2")
    assert table.refusal("keep")[0] == table.refusal("discard 1")[0] == "round-not-over"
    assert table.refusal("play 1")[0] == "does-not-fit"
    table.play("quit", "quit")
    assert table.refusal("discard 1") == ("not-in-hand", "you have no 1")
    for move in ["play 3", "draw", "quit"]:
        code, message = table.refusal(move)
        assert (code, "No Drama" in message) == ("decision-pending", True)
    assert table.game.explain(table.state, "keep", seat=0).code == "not-your-turn"


@pytest.mark.parametrize(("hand", "points"), [("pink-llama 3", 3), ("pink-llama llama", 10)])
def test_the_holder_may_discard_the_pink_llama(hand, points):
    table = with_party("1 2", hand, top="6").play("quit", "quit", "discard pink-llama")
    assert table.scores == (3, points)


def test_a_discarded_plus_card_gives_no_turn():
    table = with_party("4+ 5", "6 6", top="6").play("quit", "play 6", "play 6", "discard 4+")
    assert (table.state.round, table.scores, table.to_move) == (2, (5, 0), 1)


def test_a_plus_card_as_last_card_leaves_the_decision_to_the_holder():
    table = with_party("4", "6+", top="6", points=(27, 0)).play("quit", "play 6+")
    assert (table.to_move, table.legal) == (0, ["discard 4", "keep"])
    assert table.play("discard 4").scores == (7, 0)


def test_quitting_in_an_extra_turn_takes_the_card():
    table = with_party("6+ 4", "1 1", top="6").play("play 6+", "quit")
    assert (holder(table), table.to_move) == (0, 1)


def test_party_and_no_drama_stack_in_either_order():
    one = tr.load("llama", players=3, variants=["party", "no-drama"])
    other = tr.load("llama", players=3, variants=["no-drama", "party"])
    assert (one, one.actions, one.start(5)) == (other, other.actions, other.start(5))
