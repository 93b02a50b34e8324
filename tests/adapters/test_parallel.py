"""PettingZoo's parallel environment."""

import random

import pytest

import tabletop_rules as tr
from tests.adapters.stacks import SHIPPED, load
from tests.engine.crowds import crowd

pytest.importorskip("pettingzoo")

import numpy as np
from pettingzoo.test import parallel_api_test

from tabletop_rules.adapters import pettingzoo

GAME = crowd()


def asked(seen):
    return [agent for agent in seen if seen[agent]["action_mask"].any()]


def first_moves(seen):
    return {agent: seen[agent]["action_mask"].argmax() for agent in asked(seen)}


def picking(**arguments):
    """An environment in which all are to pick a card, and its observations."""
    env = pettingzoo.parallel_env(GAME, **arguments)
    seen, _ = env.reset(seed=0)
    for move in ("pass", "pass", "round"):
        (agent,) = asked(seen)
        seen, *_ = env.step({agent: GAME.actions.index(tr.Action(move))})
    return env, seen


def sweep():
    return ["crowd", *[pytest.param(stack, marks=pytest.mark.slow) for stack in SHIPPED]]


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("stack", sweep())
def test_pettingzoos_own_suites_pass(stack):
    game = GAME if stack == "crowd" else load(stack)
    parallel_api_test(pettingzoo.parallel_env(game), num_cycles=1000)


def test_the_seats_of_a_together_act_in_one_step():
    env, seen = picking()
    assert asked(seen) == env.agents
    moves = first_moves(seen)
    seen, *_ = env.step(dict(reversed(moves.items())))
    assert env.match().actions[1:] == tuple(GAME.actions[each] for each in moves.values())
    assert (len(env.view("player_0").table.table), len(asked(seen))) == (3, 1)


def test_a_together_is_finished_even_if_it_passes_the_move_limit():
    env, seen = picking(max_moves=4)
    seen, rewards, terminated, truncated, _ = env.step(first_moves(seen))
    assert (len(env.view("player_0").table.table), asked(seen), env.agents) == (3, [], [])
    assert [set(each.values()) for each in (rewards, terminated, truncated)] == [{0}, {0}, {1}]
    with pytest.raises(tr.IllegalAction, match="limit of 4 moves"):
        env.step({})


@pytest.mark.parametrize("wrong", [{"player_2": 0}, {"player_2": 99}, {}])
def test_one_illegal_or_missing_action_is_named_and_no_move_is_made(wrong):
    env, seen = picking()
    moves, before = first_moves(seen), env.match()
    del moves["player_2"]
    with pytest.raises(tr.IllegalAction, match=r"^player_2: "):
        env.step(moves | wrong)
    assert env.match() == before
    assert env.view("player_0").movers == (0, 1, 2)


@pytest.mark.parametrize(("actions", "message"), [([0], "a dict"), ({"me": 0}, "unknown agent")])
def test_what_is_no_dict_of_agents_is_refused(actions, message):
    with pytest.raises(tr.SetupError, match=message):
        picking()[0].step(actions)


@pytest.mark.parametrize("seed", range(3))
def test_it_plays_the_game_of_the_other_environment_and_ignores_those_not_asked(seed):
    env, turns = [
        make(GAME, rewards="scores") for make in (pettingzoo.parallel_env, pettingzoo.env)
    ]
    (seen, _), rng = env.reset(seed=seed), random.Random(seed)
    turns.reset(seed=seed)
    while env.agents:
        assert np.array_equal(env.state(), turns.state())
        moves = {a: rng.choice(np.flatnonzero(seen[a]["action_mask"])) for a in asked(seen)}
        for agent, move in moves.items():
            assert turns.agent_selection == agent
            turns.step(move)
        seen, rewards, terminated, _, _ = env.step(dict.fromkeys(env.agents, -1) | moves)
    assert (rewards, terminated) == (turns.rewards, turns.terminations)
    assert tuple(rewards.values()) == GAME.scores(env.match().state)
    assert env.match() == turns.match()


@pytest.mark.slow
def test_supersuits_copies_deal_different_games_and_play_on_across_episodes():
    supersuit = pytest.importorskip("supersuit")
    one = supersuit.pettingzoo_env_to_vec_env_v1(pettingzoo.parallel_env(load("ouch")))
    envs = supersuit.concat_vec_envs_v1(one, 8)
    (seen, _), ended = envs.reset(), 0
    assert len({row.tobytes() for row in seen["observation"][::3]}) == 8
    for _ in range(100):
        seen, _, terminated, _, _ = envs.step(seen["action_mask"].argmax(axis=1))
        ended += terminated
    assert ended.all()
