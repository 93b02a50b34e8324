"""The choice of rewards, and what OpenSpiel is told about them."""

import pickle

import pytest

import tabletop_rules as tr
from tests.adapters.stacks import load
from tests.engine.toys import Race, race, variant

pyspiel = pytest.importorskip("pyspiel")

from tabletop_rules.adapters import open_spiel  # noqa: E402
from tests.adapters.test_exact_chance import advance  # noqa: E402

ZERO, GENERAL = pyspiel.GameType.Utility.ZERO_SUM, pyspiel.GameType.Utility.GENERAL_SUM
LEAD = tr.replace(Race.payoffs, lambda rules, s: [2 * own - sum(s.points) for own in s.points])
POINTS = tr.replace(Race.payoffs, lambda rules, state: state.points)


def bounds(low, high):
    return tr.replace(Race.payoff_bounds, lambda rules: (low, high))


def adapted(*changes, zero_sum=None, **arguments):
    game = race(variant(*changes, zero_sum=zero_sum), players=2)
    return open_spiel.game(game, **arguments)


def returns(game):
    """Those of a game in which each seat always adds 2."""
    state = game.new_initial_state()
    while not state.is_terminal():
        assert state.returns() == [0, 0]
        state.apply_action(state.string_to_action("add 2"))
    return state.returns()


@pytest.mark.parametrize(
    ("changes", "arguments", "declared", "paid"),
    [
        ([], {}, (GENERAL, -1, 1), [1, -1]),
        ([], {"zero_sum": True}, (ZERO, -1, 1), [1, -1]),
        ([LEAD], {}, (GENERAL, -1e9, 1e9), [2, -2]),
        ([LEAD, bounds(-6, 6)], {"zero_sum": True}, (ZERO, -6, 6), [2, -2]),
        (
            [LEAD, bounds(-2, 2)],
            {"zero_sum": True, "rewards": "scores"},
            (GENERAL, -1e9, 1e9),
            [6, 4],
        ),
        ([POINTS, bounds(1, 6)], {"max_moves": 2}, (GENERAL, 0, 6), [0, 0]),
        ([], {"rewards": "scores", "max_moves": 3}, (GENERAL, -1e9, 1e9), [4, 2]),
    ],
)
def test_open_spiel_is_told_what_the_game_declares_and_no_more(changes, arguments, declared, paid):
    game = adapted(*changes, **arguments)
    assert (game.get_type().utility, game.min_utility(), game.max_utility()) == declared
    assert game.utility_sum() == (0 if declared[0] == ZERO else None)
    assert returns(game) == paid


def test_a_false_declaration_stops_a_solver():
    with pytest.raises(tr.PluginError, match=r"in race \+ house, .* sum to 10, but zero_sum"):
        returns(adapted(POINTS, zero_sum=True))
    with pytest.raises(tr.PluginError, match="payoff_bounds gives 0 to 5"):
        returns(adapted(POINTS, bounds(0, 5)))


def test_a_tie_under_the_default_payoffs_is_zero_sum():
    tied = tr.replace(Race.scores, lambda rules, state: (0, 0))
    assert returns(adapted(tied, zero_sum=True)) == [0, 0]


def test_default_payoffs_that_cannot_sum_to_zero_stop_a_solver_too():
    lone = tr.replace(Race.teams, lambda rules, state: ((0,), (1, 2)))
    state = open_spiel.game(race(variant(lone, zero_sum=True), players=3)).new_initial_state()
    with pytest.raises(tr.PluginError, match="zero_sum is declared: define the rule payoffs"):
        advance(state, 100).returns()


@pytest.mark.parametrize(("stack", "sign"), [("llama", -1), ("ouch", 1)])
def test_scores_are_negated_where_the_lowest_wins(stack, sign):
    state = advance(open_spiel.game(load(stack), rewards="scores").new_initial_state(), 5000)
    assert state.is_terminal()
    assert all(state.returns())
    assert state.returns() == [sign * score for score in state.view(0).scores]


def test_the_text_and_a_pickle_of_a_game_keep_its_chance_and_its_rewards():
    usual = open_spiel.game(load("llama"))
    assert "chance" not in str(usual)
    assert "rewards" not in str(usual)
    game = open_spiel.game(load("llama"), chance="seed", rewards="scores")
    for again in (pyspiel.load_game(str(game)), pickle.loads(pickle.dumps(game))):
        assert (str(again), again.max_utility()) == (str(game), 1e9)
        assert len(again.new_initial_state().chance_outcomes()) == 256


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"chance": "sampled"}, "chance is 'seed' or 'exact', not 'sampled'"),
        ({"rewards": "wins"}, "rewards is 'payoffs' or 'scores', not 'wins'"),
    ],
)
def test_an_unknown_mode_is_refused_by_name(arguments, message):
    with pytest.raises(tr.SetupError, match=message):
        open_spiel.game(load("llama"), **arguments)
    with pytest.raises(tr.SetupError, match=message):
        pyspiel.load_game("tabletop", {"game": "llama"} | arguments)
