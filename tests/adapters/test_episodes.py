"""How one episode follows another, in each kind of environment and in its copies."""

import copy
import pickle

import pytest

import tabletop_rules as tr
from tests.adapters.stacks import load

pytest.importorskip("pettingzoo")

import numpy as np
from gymnasium.vector import AsyncVectorEnv, SyncVectorEnv

from tabletop_rules.adapters import gymnasium, pettingzoo

each_kind = pytest.mark.parametrize(
    "make", [gymnasium.env, pettingzoo.env, pettingzoo.parallel_env], ids=["gym", "aec", "parallel"]
)
each_copy = pytest.mark.parametrize(
    "copied", [copy.copy, copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))]
)


def next_deal(env):
    env.reset()
    return env.match().state.draw_pile.cards


def finished(env):
    """The record of the episode, once each agent has always made its last legal move."""
    while not env.game.is_over(state := env.match().state):
        action = env.game.actions.index(env.game.legal_actions(state)[-1])
        is_parallel = isinstance(env, pettingzoo.TabletopParallelEnv)
        env.step(dict.fromkeys(env.agents, action) if is_parallel else action)
    return env.match().dumps()


def short():
    return tr.load("llama", players=3, options={"end_score": 5})


@each_kind
@each_copy
@pytest.mark.parametrize("resets", range(3))
def test_copies_without_a_seed_deal_their_own_games(make, copied, resets):
    env = make(load("llama"))
    for _ in range(resets):
        env.reset()
    envs = [env, *[copied(env) for _ in range(3)]]
    assert len({next_deal(each) for each in envs for _ in range(2)}) == 8


@each_kind
@each_copy
def test_copies_with_a_seed_play_the_series_of_that_seed(make, copied):
    def series(env):
        return [(next_deal(env), finished(env)) for _ in range(2)]

    env, fresh = make(short()), make(short())
    env.reset()
    env.reset(seed=7)
    fresh.reset(seed=7)
    assert series(copied(env)) == series(env) == series(fresh)


@each_kind
@each_copy
def test_a_copy_finishes_the_same_episode_and_leaves_the_original_as_it_was(make, copied):
    env = make(short())
    env.reset()
    before = env.match().dumps()
    record = finished(copied(env))
    assert env.match().dumps() == before
    assert finished(env) == record


@each_copy
def test_the_bots_of_copies_without_a_seed_have_their_own_luck(copied):
    env = gymnasium.env(load("llama"), opponents=noting, seat=1)
    env.reset()
    LUCK.clear()
    for _ in range(4):
        copied(env).reset()
    assert len(set(LUCK)) == len(LUCK) == 4


LUCK = []


def noting(game, view, rng):
    LUCK.append(rng.random())
    return tr.Action("draw")


def test_a_shallow_copy_keeps_the_very_opponent():
    class Counting:
        moves = 0

        def __call__(self, game, view, rng):
            self.moves += 1
            return tr.Action("draw")

    bot = Counting()
    copy.copy(gymnasium.env(load("llama"), opponents=bot, seat=2)).reset()
    assert bot.moves == 2


def test_a_generator_that_is_set_seeds_gymnasium():
    def deals():
        env = gymnasium.env(load("llama"))
        env.np_random = np.random.default_rng(0)
        return [next_deal(env) for _ in range(3)]

    assert deals() == deals()


def test_without_a_seed_the_learner_starts_anywhere_and_moves_on_by_one():
    envs = [gymnasium.env(load("llama")) for _ in range(60)]
    seats = {tuple(env.reset()[1]["seat"] for _ in range(3)) for env in envs}
    assert seats == {(0, 1, 2), (1, 2, 0), (2, 0, 1)}


@pytest.mark.parametrize(
    "vector", [SyncVectorEnv, pytest.param(AsyncVectorEnv, marks=pytest.mark.slow)]
)
def test_a_vector_of_copies_deals_different_games_which_its_seed_repeats(vector):
    env = gymnasium.env(load("ouch"), seat=0)
    env.reset()
    envs = vector([lambda: copy.deepcopy(env)] * 3)
    try:
        assert len({row.tobytes() for row in envs.reset()[0]}) == 3
        assert np.array_equal(envs.reset(seed=1)[0], envs.reset(seed=1)[0])
    finally:
        envs.close()


def test_supersuits_copies_of_a_started_environment_deal_different_games():
    supersuit = pytest.importorskip("supersuit")
    env = pettingzoo.parallel_env(load("ouch"))
    env.reset()
    envs = supersuit.concat_vec_envs_v1(supersuit.pettingzoo_env_to_vec_env_v1(env), 4)
    assert len({row.tobytes() for row in envs.reset()[0]["observation"][::3]}) == 4


@each_kind
def test_reset_refuses_an_option_of_the_game(make):
    with pytest.raises(tr.SetupError, match="the option 'end_score' of llama: give it to load"):
        make(load("llama")).reset(options={"end_score": 10})
