"""The adapters where several seats may move, and where payoffs are the game's own."""

from collections import Counter
from random import Random

import pytest

import tabletop_rules as tr
from tabletop_rules.adapters.tensors import Encoder
from tabletop_rules.testing import scripted
from tests.engine.crowds import crowd, shared
from tests.engine.toys import Vote, race, variant

GAME = crowd()
PASS = len(GAME.actions) - 1


def test_only_a_game_that_lists_a_group_has_its_entries():
    def parts(*groups):
        return set(Encoder(race(variant(decisions=[Vote, *groups]))).slices)

    assert parts(tr.Window) - parts() == {"movers", "group"}
    assert parts(tr.Together) - parts() == {"movers", "group", "answer"}


def test_a_tensor_has_the_movers_and_the_seats_own_answer_alone():
    encoder, deal = Encoder(GAME), ["1 2 3 | 5 7 9 | 4 6 8"]
    states = [scripted(GAME, "round", (1, f"pick {card}"), shuffles=deal).state for card in "579"]
    tensors = [{encoder.encode(GAME.view(s, seat)).tobytes() for s in states} for seat in range(3)]
    assert list(map(len, tensors)) == [1, 3, 1]
    lit = dict(zip(encoder.labels, encoder.encode(GAME.view(states[0], 2)), strict=True))
    assert [lit[f"movers=me{steps}"] for steps in ("", "+1", "+2")] == [1, 1, 0]
    assert (lit["group:together.present"], lit["decision:pick.present"]) == (1, 1)


def test_pettingzoo_asks_every_seat_in_a_fair_order_and_the_mover_last():
    adapter = pytest.importorskip("tabletop_rules.adapters.pettingzoo", exc_type=ImportError)
    env, orders = adapter.env(GAME), Counter()
    for seed in range(200):
        env.reset(seed)
        order = []
        while (agent := env.agent_selection) != "player_0":
            masks = {each: env.observe(each)["action_mask"] for each in env.agents}
            assert [each for each in masks if masks[each].any()] == [agent]
            assert masks[agent][PASS]
            order.append(agent)
            env.step(PASS)
        assert not env.observe("player_0")["action_mask"][PASS]
        orders[tuple(order)] += 1
    assert set(orders) == {("player_1", "player_2"), ("player_2", "player_1")}
    assert min(orders.values()) > 80


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_pettingzoos_own_test_passes_and_rewards_are_payoffs():
    adapter = pytest.importorskip("tabletop_rules.adapters.pettingzoo", exc_type=ImportError)
    pytest.importorskip("pettingzoo.test").api_test(adapter.env(GAME), num_cycles=100)
    env = adapter.env(shared(2, payoffs=lambda rules, state: rules.scores(state)))
    env.reset(0)
    for _ in range(6):
        env.step(2)
    assert env.rewards == {"player_0": 12, "player_1": 12}


@pytest.mark.parametrize("chance", ["exact", "seed"])
def test_open_spiels_own_test_passes_and_returns_are_payoffs(chance):
    pyspiel = pytest.importorskip("pyspiel")
    from tabletop_rules.adapters import open_spiel

    paying = shared(2, payoffs=lambda rules, state: rules.scores(state))
    for game in (GAME, paying):
        adapted = open_spiel.game(game, chance=chance)
        # A variant made in a function cannot be pickled.
        pyspiel.random_sim_test(adapted, num_sims=5, serialize=game is GAME, verbose=False)
    state = open_spiel.game(paying, chance=chance).new_initial_state()
    while not state.is_terminal():
        state.apply_action(2)
    assert state.returns() == [12, 12]


@pytest.mark.parametrize("seed", range(5))
def test_open_spiel_recalls_no_pending_answer_and_resamples_to_the_same_question(seed):
    pytest.importorskip("pyspiel")
    from tabletop_rules.adapters import open_spiel

    state, random = open_spiel.game(GAME, chance="seed").new_initial_state(), Random(seed)
    while not state.is_terminal():
        seat, legal = state.current_player(), state.legal_actions()
        if seat >= 0:
            sample = state.resample_from_infostate(seat, random.random)
            assert (sample.current_player(), sample.legal_actions()) == (seat, legal)
            assert sample.information_state_string(seat) == state.information_state_string(seat)
            if state.action_to_string(legal[0]).startswith("pick") and state.view(0).movers[1:]:
                other = (seat + 1) % 3
                assert len({state.child(a).information_state_string(other) for a in legal}) == 1
        state.apply_action(random.choice(legal))
