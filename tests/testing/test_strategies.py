import pytest
from hypothesis import Phase, find, given, settings

import tabletop_rules as tr
from tabletop_rules.testing.strategies import finished_matches, matches, setups, states
from tests.testing import broken

GAME = tr.load("llama", players=3)


@settings(max_examples=10)
@given(finished_matches(setups("llama", variants=["no-drama"], options={"end_score": 10})))
def test_finished_matches_are_over_and_keep_what_was_given(match):
    assert match.game.is_over(match.state)
    assert (match.game.variants, match.game.options["end_score"]) == (("no-drama",), 10)


def test_setups_shrink_to_the_fewest_seats_and_the_default_options():
    assert find(setups("llama"), lambda game: True) == tr.load("llama", players=2)
    assert find(setups("llama"), lambda game: game.options["must_play"]).options["hand_size"] == 6


def test_matches_shrink_to_the_start():
    assert find(matches(GAME), lambda match: True).move_count == 0


@pytest.fixture(scope="module")
def a_hundred_states():
    drawn = []

    @settings(max_examples=100)
    @given(states(GAME))
    def collect(state):
        drawn.append(state)

    collect()
    return drawn


@pytest.mark.parametrize(
    "rare",
    [
        lambda state: not state.draw_pile,
        lambda state: min(map(len, state.hands)) == 1,
        lambda state: state.round > 3,
        lambda state: state.over,
    ],
    ids=["an empty draw pile", "a last card", "a late round", "the end"],
)
def test_states_reach_rare_positions(rare, a_hundred_states):
    assert any(map(rare, a_hundred_states))


@pytest.mark.slow
def test_a_game_that_never_ends_is_an_error_and_no_hang():
    game = tr.load("llama", players=2, variants=[broken.NEVER_ENDS])
    with pytest.raises(tr.PluginError, match="not over after 20,000 moves"):
        find(finished_matches(game), bool, settings=settings(phases=[Phase.generate]))


def test_a_name_is_no_game():
    with pytest.raises(tr.SetupError, match="expected a game"):
        states("llama")
