"""An example of each rule of Goofspiel."""

import tabletop_rules as tr
from tabletop_rules.testing import scripted

GAME = tr.load("goofspiel", players=3, options={"cards": 4})


def after(*bids):
    """The state after these bids, in the order of the seats."""
    return scripted(GAME, *[f"bid {bid}" for bid in bids], shuffles=["3 1 4 2"]).state


def test_the_highest_bid_takes_the_prize():
    assert GAME.scores(after(1, 4, 1)) == (0, 3, 0)


def test_a_prize_that_is_tied_for_is_discarded():
    state = after(4, 4, 1)
    assert GAME.scores(state) == (0, 0, 0)
    assert (str(state.discard_pile), str(state.prize)) == ("3", "1")


def test_a_bid_is_secret_until_all_are_in():
    assert GAME.view(after(1, 2), 2) == GAME.view(after(4, 3), 2)
    assert GAME.view(after(1, 2, 3), 2) != GAME.view(after(4, 3, 3), 2)


def test_a_seat_bids_once_for_a_prize():
    assert GAME.explain(after(1), "bid 2", seat=0).code == "already-answered"


def test_a_card_is_bid_only_once():
    assert GAME.explain(after(1, 2, 3), "bid 1").code == "already-bid"


def test_the_last_cards_bid_themselves():
    state = after(1, 4, 2, 2, 3, 4, 3, 2, 1)
    assert GAME.scores(state) == (4 + 2, 3, 1)
    assert GAME.winners(state) == (0,)


def test_a_draw_among_all_seats_pays_nothing():
    assert GAME.payoffs(after(1, 1, 1, 2, 2, 2, 3, 3, 3)) == (0, 0, 0)
