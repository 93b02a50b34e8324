import copy
import pickle
import random
from functools import partial

import pytest

import tabletop_rules as tr
from tests.adapters.stacks import HARD_CASES, SHIPPED, load
from tests.engine.crowds import crowd
from tests.engine.toys import race

gym = pytest.importorskip("gymnasium")

import numpy as np  # noqa: E402
from gymnasium.utils.env_checker import check_env  # noqa: E402

from tabletop_rules.adapters import gymnasium  # noqa: E402


def play(env, seed=0, steps=10**6):
    """Play on with legal moves, and list all that each step reports."""
    rng, log = random.Random(seed), []
    while env.action_masks().any() and len(log) < steps:
        seen, *rest, info = env.step(rng.choice(np.flatnonzero(env.action_masks())))
        assert info["action_mask"].tolist() == env.action_masks().tolist()
        assert np.array_equal(seen, env.encoder.encode(env.view()))
        assert (info["seat"], info["illegal"]) == (env.view().seat, False)
        log.append((seen.tobytes(), *rest))
    return log


def started(game, seed=0, **arguments):
    env = gymnasium.env(game, **arguments)
    env.reset(seed=seed)
    return env


def sweep():
    for stack in SHIPPED + HARD_CASES:
        yield pytest.param(stack, marks=() if stack == "ouch" else pytest.mark.slow)


# Numbers such as scores have no bounds.
@pytest.mark.filterwarnings("ignore:.*A Box observation space m..imum value is")
@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("stack", list(sweep()))
def test_gymnasiums_own_check_passes(stack):
    spec = gym.envs.registration.EnvSpec("Table-v0", gymnasium.env, kwargs={"game": load(stack)})
    check_env(gym.make(spec).unwrapped)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("game", [load("llama"), crowd()], ids=str)
def test_an_episode_is_the_game_of_its_seed_and_pays_the_learners_payoff_at_the_end(game, seed):
    env = started(game, seed)
    *before, (_, *last) = play(env)
    match = env.match()
    assert match.at(0).state == game.start(seed)
    assert game.view(match.state, seed) == env.view()
    assert last == [game.payoffs(match.state)[seed], True, False]
    assert {row[1:] for row in before} == {(0, False, False)}
    with pytest.raises(tr.IllegalAction, match="the game is over"):
        env.step(0)


def test_the_move_limit_truncates_and_scores_are_paid_as_they_stand():
    env = started(race(players=2), max_moves=3, rewards="scores")
    assert env.step(0)[1:4] == (0, False, False)
    assert env.step(1)[1:4] == (3, False, True)
    assert not env.action_masks().any()


def test_the_seat_rotates_from_the_seed_unless_it_is_fixed():
    env, fixed = gymnasium.env(load("llama")), gymnasium.env(load("llama"), seat=2)
    seeds = [4, None, None, None, np.int64(5), 6]
    assert [env.reset(seed=seed)[1]["seat"] for seed in seeds] == [1, 2, 0, 1, 2, 0]
    assert {fixed.reset(seed=seed)[1]["seat"] for seed in seeds} == {2}


def test_opponents_sit_in_order_after_the_learner_and_get_their_own_views():
    asked = set()

    def bot(name, game, view, random):
        asked.add((name, view.seat))
        return str(random.choice(view.legal_actions))

    play(started(load("llama"), 1, opponents=[partial(bot, "next"), partial(bot, "last")]))
    assert asked == {("next", 2), ("last", 0)}


def test_a_named_opponent_is_that_bot():
    env = gymnasium.env(load("llama", 2), opponents="heuristic")
    assert sum(env.reset(seed=seed) and play(env, seed)[-1][1] for seed in range(20)) < -12


def test_a_game_that_ends_before_the_learner_moves_is_left_out():
    env = gymnasium.env(race(players=2, options={"goal": 1}), seat=1)
    for seed in range(20):
        env.reset(seed=seed)
        assert list(map(str, env.match().actions)) == ["pass"]
    env = gymnasium.env(env.game, seat=1, opponents=lambda game, view, random: "add 1")
    with pytest.raises(tr.SetupError, match="seat 1 of race had no move in 1000 games"):
        env.reset()


def test_an_illegal_action_is_replaced_by_any_legal_one_and_reported():
    env, played = gymnasium.env(race(players=1)), set()
    for seed in range(20):
        env.reset(seed=seed)
        assert env.step(env.game.actions.index(tr.Action("add", 3)))[-1]["illegal"]
        played.update(map(str, env.match().actions))
    assert played == {"add 1", "add 2", "pass"}


def test_an_illegal_action_can_raise_instead_and_then_changes_nothing():
    env = started(load("llama"), on_illegal="raise")
    with pytest.raises(tr.IllegalAction, match=r"you have no|does not go|cannot"):
        env.step(np.flatnonzero(~env.action_masks())[0])
    assert play(env) == play(started(load("llama")))


@pytest.mark.parametrize("action", [-1, 9, None, 1.0, "draw"])
def test_what_is_no_action_id_always_raises(action):
    with pytest.raises(tr.IllegalAction, match="an action id is a whole number from 0 to 8"):
        started(load("llama")).step(action)


@pytest.mark.parametrize("move", ["add 3", "fly", None])
def test_a_bot_that_moves_illegally_is_blamed_and_the_learner_never_moves_for_it(move):
    env = started(race(), opponents=lambda game, view, random: move)
    with pytest.raises(tr.PluginError, match="the bot in seat 1 moved illegally"):
        env.step(0)
    with pytest.raises(tr.SetupError, match="a bot has failed"):
        env.step(0)


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_plays_on_the_same_but_one_made_before_any_reset_deals_its_own_games(copied):
    env = gymnasium.env(load("ouch"), opponents=["heuristic", "random"])
    assert len({copied(env).reset()[0].tobytes() for _ in range(4)}) == 4
    env.reset(seed=0)
    play(env, steps=2)
    twin = copied(env)
    assert play(twin) == play(env)
    assert np.array_equal(twin.reset()[0], env.reset()[0])


@pytest.mark.parametrize(
    "vector",
    [gym.vector.SyncVectorEnv, pytest.param(gym.vector.AsyncVectorEnv, marks=pytest.mark.slow)],
)
def test_a_vector_deals_different_games_and_gives_masks_across_episodes(vector):
    envs = vector([partial(gymnasium.env, load("ouch"), on_illegal="raise")] * 3)
    try:
        assert len({row.tobytes() for row in envs.reset()[0]}) == 3
        _, info = envs.reset(seed=0)
        assert info["seat"].tolist() == [0, 1, 2]
        envs.action_space.seed(0)
        ended = np.zeros(3)
        for _ in range(60):
            assert np.array_equal(envs.call("action_masks"), info["action_mask"])
            actions = [envs.single_action_space.sample(mask) for mask in info["action_mask"]]
            _, _, terminated, _, info = envs.step(np.array(actions))
            ended += terminated
        assert ended.min() >= 2
    finally:
        envs.close()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda game: gymnasium.env("llama"), "expected a game"),
        (lambda game: gymnasium.env(game, opponents="heuristc"), "did you mean 'heuristic'"),
        (lambda game: gymnasium.env(game, opponents=["random"]), "each other seat: 2, not 1"),
        (lambda game: gymnasium.env(game, opponents=3), "an opponent is a bot's name"),
        (lambda game: gymnasium.env(game, seat=3), "seat"),
        (lambda game: gymnasium.env(game, on_illegal="lose"), "on_illegal is 'random' or 'raise'"),
        (lambda game: gymnasium.env(game, rewards=len), "rewards is 'payoffs' or 'scores'"),
        (lambda game: gymnasium.env(game).step(0), "call reset"),
        (lambda game: gymnasium.env(game).action_masks(), "call reset"),
        (lambda game: gymnasium.env(game).match(), "call reset"),
        (lambda game: started(game, "seven"), "a seed of Gymnasium is a whole number"),
        (lambda game: started(game, -1), "a seed of Gymnasium is a whole number"),
    ],
)
def test_a_wrong_call_says_what_is_wrong(call, message):
    with pytest.raises(tr.SetupError, match=message):
        call(load("llama"))
