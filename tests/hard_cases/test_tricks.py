import tabletop_rules as tr
from tests.hard_cases import tricks
from tests.plugins.scripted import Table

GAME = tr.load("tricks", players=3, plugins=[tricks])


def dealt():
    return Table(GAME, "a1 a5 b1", "a2 b5 c1", "b2 b3 c5")


def test_the_game_opens_with_a_bid_from_each_seat():
    table = dealt()
    assert table.legal == ["bid 0", "bid 1", "bid 2", "bid 3"]
    assert table.refusal("play a1")[0] == "decision-pending"
    assert [table.play("bid 1").to_move for _ in range(3)] == [1, 2, 0]


def test_a_bid_is_secret_until_all_are_in():
    one, other = dealt().play("bid 0"), dealt().play("bid 3")
    for seat in [1, 2, None]:
        assert (one.view(seat), one.said(seat)) == (other.view(seat), other.said(seat))
        assert one.render(seat) == other.render(seat)
    assert other.view(0).table.bids == (3, tr.HIDDEN, tr.HIDDEN)
    assert other.play("bid 0", "bid 2").view().to_json()["table"]["bids"] == [3, 0, 2]


def test_a_sample_draws_afresh_the_bids_that_were_made_unseen():
    view = dealt().play("bid 2", "bid 1").view(1)
    bids = {GAME.sample(view, seed).bids for seed in range(40)}
    assert bids == {(bid, 1, None) for bid in range(4)}


def test_seats_follow_suit_if_they_can():
    table = dealt().play("bid 1", "bid 1", "bid 1", "play a1")
    assert (table.legal, table.refusal("play b5")[0]) == (["play a2"], "follow-suit")
    assert table.play("play a2").legal == ["play b2", "play b3", "play c5"]


def test_the_highest_card_of_the_suit_led_wins_and_an_exact_bid_scores_ten():
    table = dealt().play("bid 0", "bid 2", "bid 1", "play a1", "play a2", "play c5")
    assert (table.to_move, table.scores) == (1, (0, 1, 0))
    table.play("play b5", "play b2", "play b1", "play c1", "play b3", "play a5")
    assert (table.scores, GAME.winners(table.state)) == ((10, 3, 0), (0,))
