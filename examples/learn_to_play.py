"""Learn two-seat L.L.A.M.A. through the PettingZoo environment, with NumPy alone.

A linear softmax policy plays against random moves, and REINFORCE nudges it towards the moves of
the games that it won. It knows nothing of the rules: it sees tensors, masks and rewards.

    python examples/learn_to_play.py [--games 3000] [--trials 2000] [--seed 0]
"""

import argparse
import math
import time

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

import tabletop_rules as tr
from tabletop_rules.adapters import pettingzoo

Array = NDArray[np.float64]
Env = pettingzoo.TabletopEnv

LEARNING_RATE = 0.02


def play(env: Env, weights: Array, learner: str, rng: Generator) -> tuple[float, Array]:
    """One game against random moves: the learner's reward, and the gradient of its choices."""
    env.reset()
    gradient, outcome = np.zeros_like(weights), 0.0
    for agent in env.agent_iter():
        seen, reward, terminated, truncated, _ = env.last()
        legal = np.flatnonzero(seen["action_mask"])
        if terminated or truncated:
            outcome += reward if agent == learner else 0
            env.step(None)
        elif agent != learner:
            env.step(legal[rng.integers(len(legal))])
        else:
            # Scores and pile sizes are not scaled, and would drown the flags.
            features = np.tanh(seen["observation"] / 4)
            logits = weights[legal] @ features
            odds = np.exp(logits - logits.max())
            odds /= odds.sum()
            action = rng.choice(legal, p=odds)
            gradient[legal] += np.outer((legal == action) - odds, features)
            env.step(action)
    return outcome, gradient


def train(env: Env, weights: Array, games: int, rng: Generator) -> None:
    """Improve the weights in place, taking each seat in turn."""
    expected = 0.0
    for number in range(games):
        reward, gradient = play(env, weights, env.possible_agents[number % 2], rng)
        weights += LEARNING_RATE * (reward - expected) * gradient
        expected += 0.02 * (reward - expected)


def report(title: str, env: Env, weights: Array, games: int, rng: Generator) -> None:
    """Print the share of new games won outright, with its 95% Wilson interval."""
    wins = sum(play(env, weights, env.possible_agents[n % 2], rng)[0] == 1 for n in range(games))
    z = 1.96
    centre = (wins + z**2 / 2) / (games + z**2)
    margin = z * math.sqrt(wins * (games - wins) / games + z**2 / 4) / (games + z**2)
    interval = f"95% interval {centre - margin:.1%} to {centre + margin:.1%}"
    print(f"{title}: wins {wins / games:.1%} of {games} games against random play ({interval})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--games", type=int, default=3000, help="games to learn from")
    parser.add_argument("--trials", type=int, default=2000, help="games to be judged on")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if args.games < 0 or args.trials < 1 or args.seed < 0:
        parser.error("--trials must be 1 or more, and --games and --seed 0 or more")

    env = pettingzoo.env(tr.load("llama", players=2))
    env.reset(seed=args.seed)
    rng = np.random.default_rng(args.seed)
    weights = np.zeros((len(env.game.actions), *env.encoder.shape))

    report("Before", env, weights, args.trials, rng)
    start = time.process_time()
    train(env, weights, args.games, rng)
    print(f"Learnt from {args.games} games in {time.process_time() - start:.1f} s of CPU time.")
    report("After", env, weights, args.trials, rng)


if __name__ == "__main__":
    main()
