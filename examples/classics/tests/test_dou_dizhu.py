"""An example of each rule of Dou Dizhu."""

import pytest
from tabletop_classics import dou_dizhu
from tabletop_classics.dou_dizhu_combinations import readings

import tabletop_rules as tr
from tabletop_rules.testing import scripted

GAME = tr.load("dou-dizhu", players=3)
TRADITIONAL = tr.load("dou-dizhu", players=3, options={"traditional": True})
DEAL = """
    3 3 3 4 4 4 5 5 5 6 6 6 7 8 9 10 j |
    7 7 7 8 8 8 9 9 9 10 10 10 3 4 5 6 2 |
    j j j q q q k k k k a a a a 2 2 2 |
    q black-joker red-joker
"""
FOUR_TRIOS, CHAIN = "play 3 3 3 4 4 4 5 5 5 6 6 6", "play 7 8 9 10 j q"
ROCKET = "play black-joker red-joker"
PASSES = ("pass", "pass")


def play(*moves, first=0, game=GAME):
    return scripted(game, *moves, shuffles=[DEAL], rolls=[str(first)]).state


def known(state, seat):
    hand = GAME.view(state, None).table.hands[seat]
    return " ".join(str(card) for card in hand if not isinstance(card, tr.Unseen))


def test_a_hand_is_sorted_by_strength():
    assert str(play("bid 3", first=2).hands[2]).endswith("k a a a a 2 2 2 black-joker red-joker")


def test_the_seat_with_the_face_up_card_bids_first():
    state = play(first=1)
    assert (state.turn, [known(state, seat) for seat in range(3)]) == (1, ["", "7", ""])


def test_three_opening_passes_end_the_game_at_nothing():
    state = play("pass", *PASSES)
    assert (state.over, GAME.payoffs(state)) == (True, (0, 0, 0))


def test_two_passes_or_a_bid_of_three_end_the_bidding():
    assert play("pass", "bid 1", "pass").landlord is None
    assert play("pass", "bid 1", "pass", "pass").landlord == 1
    state = play("pass", "bid 1", "pass", "bid 3")
    assert (state.landlord, state.turn, GAME.teams(state)) == (0, 0, ((0,), (1, 2)))


def test_everyone_knows_the_kitty_until_it_is_played():
    assert known(play("bid 3"), 0) == "3 q black-joker red-joker"
    assert known(play("bid 3", CHAIN), 0) == "3 black-joker red-joker"


@pytest.mark.parametrize(
    ("cards", "shape"),
    [
        ("10 j q k a", "chain of 5 singles"),
        ("3 4 5 6", None),
        ("j q k a 2", None),
        ("3 3 4 4 5 5", "chain of 3 pairs"),
        ("3 3 4 4", None),
        ("2 2 2 red-joker", "trio with a single"),
        ("3 3 3 2 2", "trio with a pair"),
        ("3 3 3 black-joker red-joker", None),
        ("3 3 3 4 4 4 9 9", "chain of 2 trios with singles"),
        ("3 3 3 3 4 4 4 9", None),
        ("3 3 3 4 4 4 black-joker red-joker", None),
        ("3 3 3 4 4 4 8 8 9 9", "chain of 2 trios with pairs"),
        ("3 3 3 4 4 4 9 9 9 9", None),
        ("3 3 3 3", "bomb"),
        ("3 3 3 3 4 5", None),
        ("black-joker red-joker", "rocket"),
    ],
)
def test_combinations(cards, shape):
    found = readings(tuple(map(GAME.deck.card, cards.split())))
    assert [str(each.shape) for each in found] == ([shape] if shape else [])


def test_cards_may_be_named_in_any_order():
    assert play("bid 3", "play 4 j 4 4") == play("bid 3", "play 4 4 4 j")


@pytest.mark.parametrize(
    ("moves", "move", "code"),
    [
        (["bid 2"], "bid 2", "bid-too-low"),
        (["bid 2"], "play 3", "still-bidding"),
        (["bid 3"], "bid 3", "bidding-over"),
        (["bid 3"], "pass", "must-lead"),
        (["bid 3", "play 3", *PASSES], "pass", "must-lead"),
        (["bid 3"], "play j j", "not-in-hand"),
        (["bid 3"], "play 3 4", "no-combination"),
        (["bid 3", "play 7"], "play 7", "does-not-beat"),
        (["bid 3", "play 7"], "play 8 8", "does-not-beat"),
        (["bid 3", "play 3 4 5 6 7"], "play 4 5 6 7 8 9", "does-not-beat"),
        (["bid 3", "play 3", "pass", "play a a a a", ROCKET], "play 2", "does-not-beat"),
    ],
)
def test_refusals(moves, move, code):
    assert GAME.explain(play(*moves), move).code == code


def test_kickers_do_not_count():
    state = play("bid 3", "play 3 3 3 red-joker", "play 7 7 7 4")
    assert str(state.to_beat) == "trio with a single (rank 7)"


def test_four_trios_in_a_row_lead_as_a_chain_but_may_answer_three_with_singles():
    assert str(play("bid 3", FOUR_TRIOS).to_beat.shape) == "chain of 4 trios"
    state = play("bid 3", "play 3 3 3 4 4 4 5 5 5 7 8 9", "play 7 7 7 8 8 8 9 9 9 10 10 10")
    assert str(state.to_beat.shape) == "chain of 3 trios with singles"


def test_a_bomb_beats_the_rocket_but_not_by_tradition():
    moves = ("bid 3", ROCKET, "pass")
    assert GAME.explain(play(*moves), "play k k k k") is None
    state = play(*moves, game=TRADITIONAL)
    assert TRADITIONAL.explain(state, "play k k k k").code == "does-not-beat"


def test_a_bare_chain_may_not_start_on_a_bomb_except_by_tradition():
    state, chain = play("bid 3", first=2), "play k k k a a a"
    assert GAME.explain(state, chain).code == "splits-bomb"
    assert GAME.explain(state, "play k k k a a a 2 2") is None
    assert GAME.explain(state, "play j j q q k k") is None
    assert TRADITIONAL.explain(play("bid 3", first=2, game=TRADITIONAL), chain) is None


def test_the_rocket_doubles_the_stake():
    answered = ("play 7", "play 2", "pass", ROCKET, *PASSES)
    state = play("bid 3", *answered, FOUR_TRIOS, *PASSES, "play 8 9 10 j q")
    assert GAME.payoffs(state) == (12, -6, -6)


def test_a_landlord_that_is_never_answered_doubles_the_stake():
    state = play("bid 1", *PASSES, FOUR_TRIOS, *PASSES, CHAIN, *PASSES, ROCKET)
    assert GAME.payoffs(state) == (8, -4, -4)


def test_peasants_win_together_and_double_the_stake_if_the_landlord_played_once():
    bombs = ("play k k k k", *PASSES, "play a a a a", *PASSES)
    rest = ("play j j j q q q", *PASSES, "play 2 2 2")
    state = play("bid 3", "play 3", "pass", *bombs, *rest)
    assert (GAME.payoffs(state), GAME.winners(state)) == ((-48, 24, 24), (1, 2))


def test_play_never_lists_the_combinations_of_the_whole_deck(monkeypatch):
    sizes, find = [], dou_dizhu.combinations_in

    def spy(cards, *shapes):
        sizes.append(len(cards))
        return find(cards, *shapes)

    monkeypatch.setattr(dou_dizhu, "combinations_in", spy)
    play("bid 3", CHAIN, game=tr.load("dou-dizhu", players=3))
    assert max(sizes) == 20
