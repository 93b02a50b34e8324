"""The cost of a step that yields a tensor, beside that of RLCard's Uno.

Every row plays random games and includes their deals. It is timed in CPU time, in turns with the
other rows, and the best turn counts.
"""

import argparse
import random
import time
from collections.abc import Callable
from functools import partial

import tabletop_rules as tr
from tabletop_rules.adapters import pettingzoo
from tabletop_rules.adapters.tensors import Encoder

GAMES = [
    ("llama", 2, []),
    ("llama", 4, []),
    ("llama", 4, ["party", "no-drama"]),
    ("llama-dice", 4, []),
    ("ouch", 4, []),
]


def direct(encoder: Encoder, rng: random.Random) -> int:
    """One game of legal_actions, apply, view and encode. Returns its number of moves."""
    game, moves = encoder.game, 0
    state = game.start(rng.getrandbits(64))
    while actions := game.legal_actions(state):
        state = game.apply(state, rng.choice(actions))
        encoder.encode(game.view(state, game.to_move(state)))
        moves += 1
    return moves


def through_pettingzoo(env: pettingzoo.TabletopEnv, rng: random.Random) -> int:
    """One game of observe and step."""
    env.reset(rng.getrandbits(64))
    moves = 0
    while len(legal := env.observe(env.agent_selection)["action_mask"].nonzero()[0]):
        env.step(rng.choice(legal))
        moves += 1
    return moves


def uno(players: int) -> Callable[[random.Random], int]:
    """One game of RLCard's env.step, which gives the next tensor and legal actions."""
    import rlcard

    env = rlcard.make("uno", {"seed": 0, "game_num_players": players})

    def play(rng: random.Random) -> int:
        (seen, _), moves = env.reset(), 0
        while not env.is_over():
            seen, _ = env.step(rng.choice(list(seen["legal_actions"])))
            moves += 1
        return moves

    return play


def microseconds_a_move(play: Callable[[random.Random], int], least_moves: int) -> float:
    rng, moves, start = random.Random(0), 0, time.process_time()
    while moves < least_moves:
        moves += play(rng)
    return (time.process_time() - start) / moves * 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="only see that it works")
    turns, moves = (1, 200) if parser.parse_args().quick else (7, 5000)
    rows: dict[str, Callable[[random.Random], int]] = {}
    for name, players, variants in GAMES:
        env = pettingzoo.env(tr.load(name, players=players, variants=variants))
        title = f"{env}, {players} seats"
        rows[f"{title}: direct"] = partial(direct, env.encoder)
        rows[f"{title}: PettingZoo"] = partial(through_pettingzoo, env)
    try:
        rows["RLCard's Uno, 2 seats"] = uno(2)
    except ImportError:
        print("Install rlcard to compare with it.")
    times = [[microseconds_a_move(play, moves) for play in rows.values()] for _ in range(turns)]
    for title, column in zip(rows, zip(*times, strict=True), strict=True):
        print(f"{title:45} {min(column):6.1f} µs a step")


if __name__ == "__main__":
    main()
