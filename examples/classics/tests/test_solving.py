"""OpenSpiel's own solvers find in these games what they find in its own."""

import random
from collections import Counter

import pytest

import tabletop_rules as tr

pyspiel = pytest.importorskip("pyspiel")

from open_spiel.python import policy  # noqa: E402
from open_spiel.python.algorithms import cfr, exploitability, get_all_states  # noqa: E402
from open_spiel.python.algorithms.expected_game_score import policy_value  # noqa: E402

from tabletop_rules.adapters import open_spiel  # noqa: E402


def exact(name, players=2, **options):
    return open_spiel.game(tr.load(name, players=players, options=options))


def solved(solver, iterations):
    for _ in range(iterations):
        solver.evaluate_and_update_policy()
    return solver.average_policy()


def value(game, strategy):
    return policy_value(game.new_initial_state(), [strategy] * game.num_players())[0]


def reached(game, history):
    state = game.new_initial_state()
    for action in history:
        state.apply_action(action)
    return state


@pytest.mark.parametrize(
    "loaded", [lambda: exact("kuhn"), lambda: pyspiel.load_game("tabletop(game=kuhn)")]
)
def test_cfr_solves_kuhn_with_the_defaults(loaded):
    game = loaded()
    strategy = solved(cfr.CFRPlusSolver(game), 100)
    assert len(strategy.state_lookup) == 12
    assert value(game, strategy) == pytest.approx(-1 / 18, abs=1e-3)
    assert exploitability.exploitability(game, strategy) < 0.002


def test_cfr_takes_the_same_steps_in_leduc_as_in_open_spiels():
    def found(game):
        strategy = solved(cfr.CFRPlusSolver(game), 3)
        gap = exploitability.exploitability(game, strategy)
        return len(strategy.state_lookup), value(game, strategy), gap

    ours = found(exact("leduc"))
    assert ours[0] == 936
    assert ours == pytest.approx(found(pyspiel.load_game("leduc_poker")), abs=1e-9)


@pytest.mark.parametrize("players", [2, 3, 10])
@pytest.mark.parametrize("name", ["kuhn", "leduc"])
def test_poker_declares_the_utility_that_open_spiel_does(name, players):
    def declared(game):
        return game.get_type().utility, game.min_utility(), game.max_utility(), game.utility_sum()

    peer = pyspiel.load_game(f"{name}_poker", {"players": players})
    assert declared(exact(name, players)) == declared(peer)


@pytest.mark.parametrize(
    ("name", "players"), [("kuhn", 2), ("kuhn", 4), ("leduc", 2), ("leduc", 3)]
)
def test_a_history_means_the_same_in_both(name, players):
    game, peer = exact(name, players), pyspiel.load_game(f"{name}_poker", {"players": players})
    rng = random.Random(0)
    for _ in range(30):
        ours, theirs = game.new_initial_state(), peer.new_initial_state()
        while not theirs.is_terminal():
            assert ours.current_player() == theirs.current_player()
            if theirs.is_chance_node():
                assert ours.chance_outcomes() == theirs.chance_outcomes()
            action = rng.choice(theirs.legal_actions())
            ours, theirs = ours.child(action), theirs.child(action)
        assert ours.returns() == theirs.returns()


def test_a_policy_knows_the_other_seat_in_each_sample_of_kuhn():
    game, sampler = exact("kuhn"), random.Random(0).random
    known, state = policy.TabularPolicy(game).state_lookup, reached(game, [1, 0, 0])
    samples = [state.resample_from_infostate(1, sampler) for _ in range(400)]
    assert all(each.child(1).information_state_string(0) in known for each in samples)
    histories = Counter(tuple(each.history()) for each in samples)
    assert set(histories) == {(1, 0, 0), (2, 0, 0)}
    assert min(histories.values()) > 160


def test_each_sample_at_each_turn_of_kuhn_is_a_state_that_occurs():
    def known(state):
        return tuple(state.history()), *map(state.information_state_string, range(2))

    game, sampler = exact("kuhn"), random.Random(0).random
    states = get_all_states.get_all_states(game, include_terminals=False).values()
    real = {*map(known, states)}
    assert len(real) == 24
    for state in states:
        for seat in range(2):
            sample = state.resample_from_infostate(seat, sampler)
            assert known(sample) in real
            assert sample.information_state_string(seat) == state.information_state_string(seat)


@pytest.mark.parametrize(
    ("name", "players"), [("cheat", 3), ("dou-dizhu", 3), ("hanabi", 2), ("hearts", 4)]
)
def test_a_game_with_too_many_deals_refuses_to_resample(name, players):
    state = exact(name, players).new_initial_state()
    while state.is_chance_node():
        state.apply_action(state.legal_actions()[0])
    with pytest.raises(tr.SetupError, match=f'{name} has too many histories .* chance="seed"'):
        state.resample_from_infostate(0, random.Random(0).random)


def test_a_sample_of_leduc_keeps_the_board_and_the_betting():
    state, sampler = reached(exact("leduc"), [0, 1, 2, 1, 2, 2]), random.Random(0).random
    histories = {tuple(state.resample_from_infostate(1, sampler).history()) for _ in range(60)}
    assert histories == {(card, 1, 2, 1, 2, 2) for card in (0, 3, 4, 5)}


def test_a_sample_of_goofspiel_draws_the_pending_bid_afresh():
    state, sampler = reached(exact("goofspiel", cards=3), [1, 2]), random.Random(0).random
    histories = {tuple(state.resample_from_infostate(1, sampler).history()) for _ in range(40)}
    assert histories == {(1, 0), (1, 1), (1, 2)}


@pytest.mark.parametrize(
    ("name", "players"),
    [("cheat", 3), ("dou-dizhu", 3), ("goofspiel", 2), ("hanabi", 2), ("hearts", 4)],
)
def test_open_spiels_own_suite_passes_with_exact_chance(name, players):
    game = open_spiel.game(tr.load(name, players=players), max_moves=60)
    pyspiel.random_sim_test(game, num_sims=1, serialize=False, verbose=False)
