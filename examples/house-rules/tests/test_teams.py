import pytest

import tabletop_rules as tr
from tabletop_rules.testing import scripted

ALL_QUIT = ["quit"] * 4
DEAL = "1 | 3 | llama | 4 | 6"


def play(*moves, deals=(DEAL,), players=4, variants=(), **options):
    options = {"hand_size": 1, **options}
    game = tr.load("llama", players=players, variants=["teams", *variants], options=options)
    return scripted(game, *moves, shuffles=deals)


def scores(match):
    return match.game.scores(match.state)


@pytest.mark.parametrize(
    ("players", "pairs"), [(4, ((0, 2), (1, 3))), (6, ((0, 3), (1, 4), (2, 5)))]
)
def test_partners_sit_opposite(players, pairs):
    match = play(players=players)
    assert match.game.teams(match.state) == pairs


@pytest.mark.parametrize("players", [2, 3, 5])
def test_other_tables_are_refused(players):
    with pytest.raises(tr.SetupError, match=f"needs 4 or 6 players.*not {players}"):
        play(players=players)


def test_the_game_still_checks_its_own_setup():
    with pytest.raises(tr.SetupError, match="hand_size"):
        play(hand_size=14)


def test_partners_pool_their_points():
    assert scores(play(*ALL_QUIT)) == (11, 7, 11, 7)


def test_three_pairs_pool_their_points():
    assert scores(play(*["quit"] * 6, deals=["1 2 3 4 5 6"], players=6)) == (5, 7, 9, 5, 7, 9)


def test_end_score_applies_to_the_pool():
    assert play(*ALL_QUIT, end_score=11).state.over
    assert not play(*ALL_QUIT, end_score=12).state.over


def test_the_lowest_pair_wins_and_not_the_lowest_seat():
    match = play(*ALL_QUIT, end_score=11)
    assert match.game.winners(match.state) == (1, 3)
    assert match.game.payoffs(match.state) == (-1, 1, -1, 1)


def test_a_seat_that_goes_out_returns_its_own_token_and_not_its_partners():
    match = play(*ALL_QUIT, "quit", "play 2", deals=[DEAL, "2 | 1 | 1 | 1 | 2"])
    assert [purse.value for purse in match.state.purses] == [0, 4, 11, 5]
    assert scores(match) == (11, 9, 11, 9)


def test_the_table_shows_the_totals_and_own_points_beside_the_tokens():
    match = play(*ALL_QUIT)
    text = " ".join(match.game.render(match.game.view(match.state, 0)).split())
    assert "Seat 0 11 points (1 white) Own: 1 " in text
    assert "Seat 2 11 points (1 black) Own: 10 " in text
    assert "Team 1: seats 0 and 2. Team 2: seats 1 and 3." in text


def test_party_and_no_drama_count_towards_the_pool():
    deal = "1 | 3 | pink-llama | 4 | 6"
    match = play(*ALL_QUIT, "discard 4", deals=[deal], variants=["party", "no-drama"])
    assert scores(match) == (21, 3, 21, 3)
