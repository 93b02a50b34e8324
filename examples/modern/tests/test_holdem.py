"""An example of each rule of hold'em."""

from itertools import pairwise

import pytest
from tabletop_modern.poker_hands import strength

import tabletop_rules as tr
from tabletop_rules.testing import scripted

BEST_FIRST = "as ah | ks kh | qs qh | 2c 7d 9c 3d jh"
ALL_TIE = "2c 3d | 2d 3h | 2h 3c | as ks qs js 10s"


def play(*moves, stacks=(200, 200, 200), deal=BEST_FIRST):
    game = tr.load("holdem", players=len(stacks), options={"stacks": stacks, "big_blind": 10})
    return scripted(game, *moves, shuffles=[deal])


def offers(match):
    view = match.game.view(match.state, match.state.turn)
    return [str(move) for move in (*view.listed_moves, *view.open_moves)]


def refusal(match, move):
    return match.game.explain(match.state, move).code


def scores(match):
    assert match.state.over
    return match.game.scores(match.state)


def test_the_seat_after_the_blinds_opens_and_the_small_blind_opens_later_streets():
    assert play().state.bet == (5, 10, 0)
    assert play(*["call"] * 6).seats == (2, 0, 1, 0, 1, 2)


def test_with_two_seats_the_small_blind_acts_first_and_after_the_flop_last():
    assert play(*["call"] * 4, stacks=(200, 200)).seats == (0, 1, 1, 0)


def test_the_board_comes_as_three_cards_and_one_and_one_with_none_burnt():
    boards = [str(play(*["call"] * count).state.board) for count in (2, 3, 6, 9)]
    assert boards == ["", "2c 7d 9c", "2c 3d 7d 9c", "2c 3d 7d 9c jh"]


def test_the_big_blind_may_raise_but_has_nothing_to_fold_to():
    match = play("call", "call")
    assert offers(match) == ["call", "raise 20..200"]
    assert refusal(match, "fold") == "nothing-to-call"


def test_a_raise_is_at_least_as_large_as_the_last_of_its_street():
    assert offers(play("raise 35")) == ["fold", "call", "raise 60..200"]
    assert offers(play("raise 35", "call", "call")) == ["call", "raise 10..165"]
    match = play("raise 35")
    assert "from 60 to 200" in match.game.explain(match.state, "raise 59").message


def test_a_short_all_in_does_not_reopen_the_betting():
    match = play("raise 50", "raise 60", stacks=(60, 200, 200))
    assert offers(match) == ["fold", "call", "raise 100..200"]
    assert refusal(match.play("call"), "raise 100") == "not-reopened"


def test_nor_does_it_for_a_seat_that_only_called_the_blind():
    match = play("call", "raise 15", "call", stacks=(15, 200, 200))
    assert offers(match) == ["fold", "call"]


def test_short_all_ins_that_add_up_to_a_full_raise_reopen_it():
    match = play("raise 50", "raise 70", "raise 90", "call", stacks=(90, 200, 200, 70))
    assert offers(match) == ["fold", "call", "raise 130..200"]


def test_nobody_raises_where_nobody_could_answer():
    assert offers(play("raise 50", "fold", stacks=(200, 200, 50))) == ["fold", "call"]


def test_the_last_seat_in_takes_the_pot_and_shows_nothing():
    match = play("raise 30", "fold", "fold")
    assert scores(match) == (-5, -10, 15)
    assert str(match.game.view(match.state, 0).table.hands[2]) == "? ?"


def test_a_showdown_shows_the_hands_that_are_still_in():
    match = play("fold", "raise 200", "call")
    assert list(map(str, match.game.view(match.state, None).table.hands)) == [
        "ah as",
        "kh ks",
        "? ?",
    ]


def test_a_seat_wins_from_each_other_only_what_it_put_in():
    assert scores(play("raise 200", "call", "call", stacks=(30, 80, 200))) == (60, 20, -80)


def test_odd_chips_go_to_the_winner_with_the_lowest_seat():
    assert scores(play("raise 200", "fold", "call", deal=ALL_TIE)) == (-5, 3, 2)


def test_a_blind_may_put_a_seat_all_in():
    assert scores(play(stacks=(3, 200))) == (3, -3)


def test_hands_rank_in_the_usual_order():
    rising = """
        7c 5d 4h 3s 2c, ac kd qh js 9c, 2c 2d 5h 4s 3c, 2c 2d 6h 4s 3c, 3c 3d 2h 2s 4c,
        2c 2d 2h 4s 3c, ac 2d 3h 4s 5c, 2d 3h 4s 5c 6c, ac kd qh js 10c, 7c 5c 4c 3c 2c,
        2c 2d 2h as ac, 3c 3d 3h 2s 2c, 2c 2d 2h 2s 3c, ac 2c 3c 4c 5c, ac kc qc jc 10c 2d 2h
    """
    keys = [strength(map(tr.standard_deck().card, hand.split())) for hand in rising.split(",")]
    assert all(low < high for low, high in pairwise(keys))


@pytest.mark.parametrize("stacks", [[200], [200, 0], [200, 1.5], [200, "a"], [200, True]])
def test_stacks_are_a_whole_number_for_each_seat(stacks):
    with pytest.raises(tr.SetupError, match="stacks"):
        tr.load("holdem", players=2, options={"stacks": stacks})


def test_small_stacks_have_action_ids_and_huge_ones_still_play():
    assert len(play().game.actions) == 202
    match = play("raise 999999999", "fold", "call", stacks=(10**9,) * 3)
    assert match.state.pot == 2 * 999_999_999 + 5
    with pytest.raises(tr.SetupError, match="no action ids"):
        len(match.game.actions)
