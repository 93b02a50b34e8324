import copy
import pickle
import random
from functools import partial

import pytest

import tabletop_rules as tr
from tests.adapters.stacks import HARD_CASES, SHIPPED, eager, load

pytest.importorskip("pettingzoo")

import numpy as np
from pettingzoo.test import api_test, render_test, seed_test

from tabletop_rules.adapters import pettingzoo


def started(game, seed=0, **arguments):
    env = pettingzoo.env(game, **arguments)
    env.reset(seed=seed)
    return env


def move(env, text):
    env.step(env.game.actions.index(env.game.parse_action(text)))


def play(env, seed=0, steps=10**6):
    """Play on, and list all that each step reports."""
    rng, log = random.Random(seed), []
    for agent in env.agent_iter(steps):
        seen, reward, terminated, truncated, _ = env.last()
        legal = [env.game.actions[at] for at in np.flatnonzero(seen["action_mask"])]
        log.append((agent, seen["observation"].tobytes(), legal, reward, terminated, truncated))
        env.step(None if terminated or truncated else env.game.actions.index(eager(legal, rng)))
    return log


def sweep():
    for stack in SHIPPED + HARD_CASES:
        yield pytest.param(stack, 3, marks=() if stack == "llama+party" else pytest.mark.slow)
    for stack, players in [("llama", 2), ("llama", 6), ("ouch", 5), ("crazy-eights", 15)]:
        yield pytest.param(stack, players, marks=pytest.mark.slow)


# Its advice against masks in dicts spares PettingZoo's own card games by name.
@pytest.mark.filterwarnings("ignore:Observation is not a NumPy array")
@pytest.mark.filterwarnings("ignore:Observation space for each agent probably should be")
@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")
@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize(("stack", "players"), list(sweep()))
def test_pettingzoos_own_suites_pass(stack, players):
    game = load(stack, players)
    api_test(pettingzoo.env(game), num_cycles=1000)
    seed_test(lambda: pettingzoo.env(game))


def test_it_plays_the_game_of_its_seed_with_the_variants_and_options():
    game = tr.load("llama", players=3, variants=["party", "no-drama"], options={"end_score": 15})
    env, rng = started(game, 1), random.Random(0)
    env.reset(seed=np.int64(7), options={"unknown": 1})
    state = game.start(7)
    while not game.is_over(state):
        assert env.agent_selection == f"player_{game.to_move(state)}"
        for seat, agent in enumerate(env.agents):
            view, seen = game.view(state, seat), env.observe(agent)
            assert env.view(agent) == view
            assert np.array_equal(seen["observation"], env.encoder.encode(view))
            assert seen["action_mask"].tolist() == [a in view.legal_actions for a in game.actions]
        action = eager(game.legal_actions(state), rng)
        env.step(np.uint8(game.actions.index(action)))
        state = game.apply(state, action)
    assert all(env.terminations.values())


def test_a_waiting_agent_has_an_empty_mask():
    env = started(load("llama"))
    masks = [env.observe(agent)["action_mask"] for agent in env.agents]
    assert [mask.any() for mask in masks] == [True, False, False]
    assert {mask.dtype for mask in masks} == {np.dtype(np.int8)}


def test_changing_an_observation_changes_no_later_one():
    env = started(load("llama"))
    for array in env.observe("player_0").values():
        array[:] = 0
    assert all(array.any() for array in env.observe("player_0").values())


def test_quitting_a_round_does_not_end_the_agent():
    env = started(tr.load("llama", players=2, options={"end_score": 100}))
    move(env, "quit")
    assert not env.terminations["player_0"]
    move(env, "quit")
    move(env, "draw")
    assert env.agent_selection == "player_0"
    assert env.last()[0]["action_mask"].any()


@pytest.mark.parametrize(("stack", "best"), [("llama", min), ("ouch", max)])
def test_the_winner_gains_and_the_others_lose_whichever_way_scores_go(stack, best):
    env = started(load(stack))
    log = play(env)
    scores = env.view("player_0").scores
    assert scores.count(best(scores)) == 1
    assert {agent: reward for agent, _, _, reward, ended, _ in log if ended} == {
        f"player_{seat}": 1 if score == best(scores) else -0.5 for seat, score in enumerate(scores)
    }
    assert not any(reward for _, _, _, reward, ended, _ in log if not ended)
    assert env.agents == []


@pytest.mark.parametrize(
    ("winners", "rewards"), [((0, 2), [0.5, -1, 0.5]), ((0, 1, 2), [0] * 3), ((), [0] * 3)]
)
def test_a_shared_win_is_a_shared_reward(winners, rewards):
    from tabletop_llama import LlamaRules

    fixed = tr.replace(LlamaRules.winners, lambda rules, state: winners)
    game = tr.load("llama", players=3, variants=[tr.Variant("x", game="llama", changes=[fixed])])
    ends = sorted((agent, reward) for agent, _, _, reward, ended, _ in play(started(game)) if ended)
    assert [reward for _, reward in ends] == rewards


def test_the_move_limit_truncates_with_no_reward():
    env = started(load("llama"), max_moves=5)
    log = play(env)
    assert [row[2:] for row in log[5:]] == [([], 0, False, True)] * 3
    env.reset(seed=0)
    assert play(env) == log


def test_a_game_that_ends_on_the_last_move_allowed_is_not_truncated():
    whole = play(started(load("llama")))
    assert play(started(load("llama"), max_moves=len(whole) - 3)) == whole


def test_a_seed_fixes_a_series_of_different_games():
    def series(env):
        return [(env.reset(), env.view("player_0"))[1] for _ in range(5)]

    game = load("llama")
    assert series(started(game, 3)) == series(started(game, 3)) != series(started(game, 4))
    assert len(set(series(started(game, 3)))) == 5
    assert series(pettingzoo.env(game)) != series(pettingzoo.env(game))


@pytest.mark.parametrize("stack", ["llama+party+no-drama", "crazy-eights"])
@pytest.mark.parametrize("copied", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_in_mid_game_plays_on_the_same_and_apart(stack, copied):
    env = started(load(stack), None, max_moves=60)
    play(env, steps=7)
    twin, before = copied(env), env.view("player_1")
    rest = play(twin)
    assert (env.view("player_1"), len(env.agents)) == (before, 3)
    assert play(env) == rest


def test_an_illegal_move_is_refused_with_its_reason_and_changes_nothing():
    game = load("llama")
    env, state = started(game, max_moves=1), game.start(0)
    illegal = next(each for each in game.actions if each not in game.legal_actions(state))
    with pytest.raises(tr.IllegalAction) as caught:
        env.step(game.actions.index(illegal))
    assert caught.value.refusal == game.explain(state, illegal)
    assert play(env) == play(started(game, max_moves=1))


@pytest.mark.parametrize("action", [-1, 9, 2**70, None, True, np.True_, 7.0, "draw", np.ones(2)])
def test_what_is_no_action_id_is_refused(action):
    with pytest.raises(tr.IllegalAction, match="an action id is a whole number from 0 to 8"):
        started(load("llama")).step(action)


@pytest.mark.parametrize(("limit", "code"), [(2, "move-limit"), (10_000, "game-over")])
def test_no_move_is_taken_after_the_end(limit, code):
    env = started(load("llama"), max_moves=limit)
    while not any(env.last()[2:4]):
        move(env, "quit")
    with pytest.raises(tr.IllegalAction) as caught:
        move(env, "quit")
    assert caught.value.refusal.code == code
    play(env)
    with pytest.raises(tr.IllegalAction):
        env.step(None)


def test_it_renders_what_a_spectator_sees():
    game = load("llama")
    assert started(game).render() == game.render(game.view(game.start(0), None))
    assert started(game, render_mode=None).render() is None


def test_in_the_mode_human_it_prints_the_table_after_each_step(capsys):
    env, text = started(load("llama"), render_mode="human"), started(load("llama"))
    first = text.render()
    for each in (env, text):
        move(each, "draw")
    assert env.render() is None
    assert capsys.readouterr().out.split("\n\n") == [first, text.render(), text.render(), ""]
    render_test(partial(pettingzoo.env, load("llama")))


def test_copies_made_before_the_first_reset_deal_different_games():
    copies = [copy.deepcopy(env) for env in [pettingzoo.env(load("llama"))] * 8]
    assert len({env.reset() or env.match().state.draw_pile for env in copies}) == 8


def test_the_scores_can_be_the_rewards():
    env = started(load("llama"), rewards="scores")
    ends = sorted((agent, reward) for agent, _, _, reward, ended, _ in play(env) if ended)
    assert [-reward for _, reward in ends] == list(env.view("player_0").scores)


def test_the_match_is_the_episode_so_far_and_can_be_saved():
    env = started(load("llama"))
    play(env, steps=3)
    env.reset()
    play(env, steps=9)
    match = tr.Match.loads(env.match().dumps())
    assert match.move_count == 9
    assert env.game.view(match.state, 1) == env.view("player_1")


def test_the_state_shows_every_hand_and_the_cards_to_come():
    env = started(load("llama"))
    state, entries = env.game.start(0), dict(zip(env.encoder.labels, env.state(), strict=True))
    for hand, seat in zip(state.hands, ["me", "me+1", "me+2"], strict=True):
        counts = [entries[f"table.hands[{seat}].count[{card}]"] for card in env.game.deck.kinds]
        assert counts == [hand.count(card) for card in env.game.deck.kinds]
    assert entries[f"table.draw_pile.top[{state.draw_pile.top}]"] == 1


@pytest.mark.parametrize(("stack", "players"), list(sweep()))
def test_the_state_stays_in_its_space(stack, players):
    env = started(load(stack, players), max_moves=40)
    while env.agents:
        assert env.state_space.contains(env.state())
        play(env, steps=5)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda game: pettingzoo.env("llama"), "expected a game"),
        (lambda game: pettingzoo.env(game, render_mode="rgb_array"), "render_mode is 'ansi'"),
        (lambda game: pettingzoo.env(game, max_moves=0), "max_moves is a whole number"),
        (lambda game: pettingzoo.env(game, rewards="wins"), "rewards is 'payoffs' or 'scores'"),
        (lambda game: pettingzoo.env(game).state(), "call reset"),
        (lambda game: pettingzoo.env(game).step(0), "call reset"),
        (lambda game: pettingzoo.env(game).last(), "call reset"),
        (lambda game: pettingzoo.env(game).render(), "call reset"),
        (lambda game: started(game, 1.5), "a seed is"),
        (lambda game: started(game).observe("player_3"), "unknown agent 'player_3'"),
        (lambda game: started(game).action_space(0), "unknown agent 0"),
    ],
)
def test_a_wrong_call_says_what_is_wrong(call, message):
    with pytest.raises(tr.SetupError, match=message):
        call(load("llama"))
