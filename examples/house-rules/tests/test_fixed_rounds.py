import pytest

import tabletop_rules as tr
from tabletop_rules.testing import scripted

ROUND = ["quit", "quit"]


def play(*moves, deal="1 | 2 | 3", rounds=2, variants=(), players=2, **options):
    options = {"hand_size": 1, "fixed-rounds.rounds": rounds, **options}
    game = tr.load("llama", players=players, variants=["fixed-rounds", *variants], options=options)
    return scripted(game, *moves, shuffles=[deal] * rounds)


def test_the_game_ends_after_the_last_round_however_low_the_scores():
    match = play(*ROUND, *ROUND)
    assert (match.game.scores(match.state), match.game.winners(match.state)) == ((2, 4), (0,))
    assert not match.undo().state.over


def test_end_score_is_ignored():
    match = play(*ROUND, end_score=1)
    assert (match.state.over, match.state.round) == (False, 2)


def test_the_default_is_four_rounds():
    game = tr.load("llama", players=2, variants=["fixed-rounds"])
    state = scripted(game, *ROUND * 4).state
    assert (state.over, state.round) == (True, 4)


def test_at_least_one_round_is_played():
    with pytest.raises(tr.SetupError, match="rounds"):
        play(rounds=0)


def test_the_table_shows_the_round():
    match = play(*ROUND, rounds=3)
    assert "Round: 2 of 3" in match.game.render(match.game.view(match.state, 0))


def test_no_drama_acts_in_the_last_round():
    match = play(*ROUND, "discard 2", rounds=1, variants=["no-drama"])
    assert match.game.winners(match.state) == (1,)


def test_a_pair_past_end_score_plays_on():
    match = play(*ROUND * 2, deal="1 | 2 | 3 | 4 | 5", players=4, variants=["teams"], end_score=5)
    assert (match.game.scores(match.state), match.state.over) == ((4, 6, 4, 6), False)
