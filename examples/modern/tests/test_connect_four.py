"""An example of each rule of Connect Four, and the same moves through OpenSpiel."""

from random import Random

import pytest

import tabletop_rules as tr
from tabletop_rules.testing import scripted

GAME = tr.load("connect-four", players=2)


def play(columns):
    return scripted(GAME, *[f"drop {column}" for column in columns]).state


def test_a_disc_falls_to_the_lowest_empty_cell():
    discs = {str(cell): seat for cell, seat in play("331").board.items() if seat is not None}
    assert discs == {"c6": 0, "c5": 1, "a6": 0}


@pytest.mark.parametrize(
    ("columns", "winner"),
    [("1122443", 0), ("12121232", 1), ("12233434474", 0), ("76655454414", 0)],
    ids=["across", "upright", "rising", "falling"],
)
def test_four_in_a_line_win(columns, winner):
    assert not play(columns[:-1]).over
    assert GAME.winners(play(columns)) == (winner,)


def test_a_full_column_takes_no_disc():
    assert GAME.explain(play("111111"), "drop 1").code == "column-full"


def test_a_full_board_is_a_draw():
    assert GAME.payoffs(play("121212212121343434434343565656656565777777")) == (0, 0)


def test_it_agrees_with_open_spiel():
    peer, results = pytest.importorskip("pyspiel").load_game("connect_four"), set()
    for seed in range(1000):
        random, ours, theirs = Random(seed), GAME.start(seed), peer.new_initial_state()
        while not theirs.is_terminal():
            assert GAME.to_move(ours) == theirs.current_player()
            assert list(map(GAME.actions.index, GAME.legal_actions(ours))) == theirs.legal_actions()
            move = random.choice(theirs.legal_actions())
            ours = GAME.apply(ours, GAME.actions[move])
            theirs.apply_action_with_legality_check(move)
        assert list(GAME.payoffs(ours)) == theirs.returns()
        results.add(GAME.payoffs(ours))
    assert results == {(1, -1), (-1, 1), (0, 0)}
