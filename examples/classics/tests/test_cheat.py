"""An example of each rule of Cheat."""

import pytest

import tabletop_rules as tr
from tabletop_rules.testing import scripted

GAME = tr.load("cheat", players=3)
DEAL = "ac 2c 3c | ad 2d 3d | 9h 9s 9d | kc kd kh"  # each group is a card for each seat
LET_IT_STAND = ("claim", "pass", "pass")


def play(*moves, game=GAME):
    return scripted(game, *moves, shuffles=[DEAL])


def known(cards):
    return [str(card) for card in cards if not isinstance(card, tr.Unseen)]


def let_stand(state, turns):
    """Each seat in turn lays one card, and nobody calls."""
    for _ in range(turns):
        for move in (GAME.legal_actions(state)[0], *LET_IT_STAND):
            state = GAME.apply(state, move)
    return state


@pytest.mark.parametrize("sizes", [(18, 17, 17), (13, 13, 13, 13), (9, 9, 9, 9, 8, 8)])
def test_all_the_cards_are_dealt(sizes):
    assert tuple(map(len, tr.load("cheat", players=len(sizes)).start(1).hands)) == sizes


def test_the_ranks_rise_from_aces_and_go_round():
    ranks = [let_stand(play().state, turns).rank for turns in range(14)]
    assert " ".join(ranks) == "a 2 3 4 5 6 7 8 9 10 j q k a"


def test_a_seat_must_lay_a_card_of_its_own():
    assert GAME.explain(play().state, "claim").code == "nothing-laid"
    assert GAME.explain(play().state, "lay 2c").code == "not-in-hand"


def test_the_fourth_card_makes_the_claim():
    assert GAME.movers(play("lay ac", "lay ad", "lay 9h").state) == (0,)
    assert GAME.movers(play("lay ac", "lay ad", "lay 9h", "lay kc").state) == (1, 2)


def test_the_count_laid_is_public_and_the_cards_are_secret():
    honest, lying = play("lay ac", "lay ad", "claim"), play("lay 9h", "lay kc", "claim")
    assert GAME.view(honest.state, 1) == GAME.view(lying.state, 1)
    assert list(honest.events(1)) == list(lying.events(1))
    assert str(lying.events(1)[-1]) == "Seat 0 claims 2 cards of rank A."


def test_one_false_card_makes_the_liar_pick_up_the_pile():
    state = play("lay ac", *LET_IT_STAND, "lay 2c", "lay 9s", "claim", (0, "call")).state
    assert GAME.scores(state) == (17, 18, 17)
    assert (GAME.to_move(state), state.rank, len(state.pile)) == (2, "3", 0)


def test_a_true_claim_makes_the_caller_pick_up_the_pile():
    state = play("lay 9h", *LET_IT_STAND, "lay 2c", "lay 2d", "claim", (2, "call")).state
    assert GAME.scores(state) == (17, 15, 20)
    assert GAME.to_move(state) == 2


def test_only_the_first_call_counts():
    state = play("lay ac", "claim", (2, "call")).state
    assert GAME.explain(state, "call", seat=1).code == "window-closed"


def test_a_seat_knows_its_own_cards_in_the_pile():
    state = play("lay 9h", *LET_IT_STAND, "lay 2c", "lay kd").state
    piles = [known(GAME.view(state, seat).table.pile) for seat in (0, 1, 2, None)]
    assert piles == [["9h"], ["kd", "2c"], [], []]


@pytest.mark.parametrize(("card", "loser"), [("2c", 2), ("9s", 1)], ids=["caller", "liar"])
def test_each_seat_follows_the_cards_it_knew_into_the_hand_that_picks_up(card, loser):
    state = play("lay kc", *LET_IT_STAND, f"lay {card}", "claim", (2, "call")).state
    seen = {seat: known(GAME.view(state, seat).table.hands[loser]) for seat in (0, 1, 2, None)}
    assert seen.pop(0) == [card, "kc"]
    assert {card, "kc"} < set(seen.pop(loser))
    assert list(seen.values()) == [[card], [card]]
    for seed in range(10):
        assert {card, "kc"} < set(known(GAME.sample(GAME.view(state, 0), seed).hands[loser]))


def test_a_card_laid_face_down_may_be_one_that_others_knew():
    moves = ("lay ac", "claim", (1, "call"))
    assert known(GAME.view(play(*moves).state, 2).table.hands[1]) == ["ac"]
    assert known(GAME.view(play(*moves, "lay 2c").state, 2).table.hands[1]) == []


def test_the_last_card_wins_only_if_the_claim_stands():
    state = let_stand(play().state, 16 * 3 + 1)
    (last,) = state.hands[1]
    assert last.rank != state.rank
    state = GAME.apply(state, f"lay {last}")
    assert not GAME.is_over(GAME.apply(state, "call"))
    assert GAME.winners(GAME.apply(GAME.apply(state, "pass"), "pass")) == (1,)


def test_at_the_limit_of_turns_the_fewest_cards_win():
    game = tr.load("cheat", players=3, options={"max_turns": 1})
    assert game.winners(play("lay ac", "lay ad", *LET_IT_STAND, game=game).state) == (0,)
