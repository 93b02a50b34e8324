"""An example of each rule of Hearts."""

import pytest

import tabletop_rules as tr
from tabletop_rules.testing import scripted

DEAL = """
    3c 4c 5c 2d 3d 4d 2s 3s 4s 2h 3h 4h 5h |
    2c 6c ac 5d 6d 7d 5s 6s 7s 6h 7h 8h 9h |
    8d 9d 10d jd qd kd ad 8s 9s qs 10h jh qh |
    7c 8c 9c 10c jc qc kc 10s js ks as kh ah
"""
RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "j", "q", "k", "a"]
A_SUIT_EACH = " ".join(rank + suit for suit in "cdhs" for rank in RANKS)
PASSES = ("pass 2h 3c 2d", "pass 2c 6c ac", "pass qs 8d 9d", "pass as ks ah")
FIRST_TRICK = ("play 2c", "play ad", "play 7c", "play 3c")


def play(*moves, passing="none", deal=DEAL):
    game = tr.load("hearts", players=4, options={"passing": passing})
    return scripted(game, *moves, shuffles=[deal])


def refusal(match, move):
    return match.game.explain(match.state, move).code


def known(match, viewer):
    hands = match.game.view(match.state, viewer).table.hands
    return [" ".join(str(c) for c in hand if not isinstance(c, tr.Unseen)) for hand in hands]


def sampled(match, seat):
    """Every card that a spectator's samples give this seat."""
    view = match.game.view(match.state, None)
    return {str(card) for seed in range(100) for card in match.game.sample(view, seed).hands[seat]}


@pytest.mark.parametrize(("passing", "taker"), [("left", 1), ("across", 2), ("right", 3)])
def test_a_giver_goes_on_knowing_the_cards_that_it_passed(passing, taker):
    match = play(*PASSES, passing=passing)
    assert known(match, 0)[taker] == "2d 2h 3c"
    assert known(match, None)[taker] == ""


def test_seats_pass_in_any_order_and_get_nothing_until_all_have():
    match = play((3, PASSES[3]), (0, PASSES[0]), (2, PASSES[2]), passing="left")
    assert match.game.movers(match.state) == (1,)
    assert match.state.hands == play(passing="left").state.hands


def test_a_pass_is_three_different_cards_of_the_hand():
    match = play(passing="left")
    assert len(match.game.legal_actions(match.state)) == 286
    assert refusal(match, "pass 3c 4c as") == refusal(match, "pass 3c 3c 4c") == "not-in-hand"
    assert refusal(match, "play 3c") == "pass-first"


def test_the_two_of_clubs_leads_from_wherever_it_was_passed():
    match = play(*PASSES, passing="left")
    assert (match.state.turn, known(match, None)) == (2, ["", "", "2c", ""])
    assert refusal(match, "play ac") == "must-lead-2c"


def test_a_seat_must_follow_suit_with_a_card_of_its_own():
    match = play(*FIRST_TRICK[:2])
    assert refusal(match, "play 10s") == "must-follow-suit"
    assert refusal(match, "play ac") == "not-in-hand"


def test_no_points_on_the_first_trick():
    match = play("play 2c")
    assert refusal(match, "play qs") == refusal(match, "play qh") == "points-on-first-trick"


def test_the_highest_card_of_the_suit_led_takes_the_trick_and_leads():
    match = play(*FIRST_TRICK)
    assert match.state.turn == 3
    assert str(match.game.view(match.state, None).table.taken[3]) == "2c 3c 7c ad"


@pytest.mark.parametrize(("card", "points"), [("qh", 1), ("qs", 13)])
def test_a_heart_or_the_queen_of_spades_breaks_hearts(card, points):
    assert refusal(play(*FIRST_TRICK), "play ah") == "hearts-not-broken"
    match = play(*FIRST_TRICK, "play kc", "play 4c", "play 6c", f"play {card}", "play ah")
    assert match.game.scores(match.state) == (0, 0, 0, points)


def test_shooting_the_moon_gives_every_other_seat_26():
    match = play(*(f"play {rank}{suit}" for rank in RANKS for suit in "cdhs"), deal=A_SUIT_EACH)
    game, state = match.game, match.state
    assert (game.scores(state), game.payoffs(state)) == ((0, 26, 26, 26), (26, 0, 0, 0))
    assert game.winners(state) == (0,)


def test_a_seat_that_does_not_follow_suit_has_none_of_it():
    assert {name[-1] for name in sampled(play(*FIRST_TRICK), 2)} == set("dhs")


def test_a_seat_that_plays_points_on_the_first_trick_has_nothing_else():
    match = play("play 2c", "play 2d", "play 2h", deal=A_SUIT_EACH)
    assert sampled(match, 2) == {"qs", *(f"{rank}h" for rank in RANKS[1:])}


def test_a_seat_that_leads_a_heart_before_they_are_broken_has_nothing_else():
    deal = A_SUIT_EACH.replace("ac", "*").replace("ah", "ac").replace("*", "ah")
    match = play("play 2c", "play 2d", "play ac", "play 2s", "play 2h", deal=deal)
    assert sampled(match, 2) == {f"{rank}h" for rank in RANKS[1:]}
