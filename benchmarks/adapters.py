"""The adapters beside RLCard's environments and OpenSpiel's own games.

    python benchmarks/adapters.py [--quick] [--solve ITERATIONS]

The workloads of a group take short turns on one core, in CPU time. A ratio is the median over the
turns, so that a machine whose speed drifts affects both sides alike.
"""

import random
from statistics import median
from typing import Any

import pyspiel
import rlcard
import workloads
from common import flags, load
from open_spiel.python.algorithms.cfr import CFRPlusSolver
from workloads import Workload, seconds_a_unit

import tabletop_rules as tr
from tabletop_rules.adapters import open_spiel


def children(moves: int) -> Workload:
    """A child of a state of L.L.A.M.A. that has so many moves behind it, and can draw."""
    game = open_spiel.game(tr.load("llama", players=2, options={"end_score": 10**6}), chance="seed")
    state, rng = game.new_initial_state(), random.Random(0)
    draw = game.game.actions.index(tr.Action("draw"))
    while state.move_number() < moves + 8 or draw not in state.legal_actions():
        state.apply_action(rng.choice(state.legal_actions()))
    return lambda rng: sum([state.child(draw) is not None for _ in range(20)])


def iterations(game: Any) -> Workload:
    solver = CFRPlusSolver(game)
    return lambda rng: solver.evaluate_and_update_policy() or 1


def compare(title: str, group: dict[str, Workload], turns: int) -> None:
    """Print the speed of each workload, also as a ratio to the first's."""
    times = [
        [seconds_a_unit(work, random.Random(turn)) for work in group.values()]
        for turn in range(turns + 1)
    ][1:]
    print(f"{title}, a second:")
    for at, name in enumerate(group):
        speed, ratio = 1 / median([t[at] for t in times]), median([t[0] / t[at] for t in times])
        print(f"    {name:<32}{speed:>10,.1f}{ratio:>8.2f} times")


def environments(game: tr.Game, peer: Workload, name: str) -> dict[str, Workload]:
    return {
        f"RLCard's {name}": peer,
        "pettingzoo.env": workloads.pettingzoo_steps(game),
        "pettingzoo.parallel_env": workloads.parallel_steps(game),
        "gymnasium.env": workloads.gymnasium_steps(game),
    }


def solve(name: str, count: int) -> None:
    game = open_spiel.game(load(name, 2))
    solver = pyspiel.CFRPlusSolver(game)
    for _ in range(count):
        solver.evaluate_and_update_policy()
    policy = solver.tabular_average_policy()
    value = pyspiel.expected_returns(game.new_initial_state(), policy, -1, True)[0]
    print(
        f"{name}: {len(policy.policy_table())} information states, the value {value:.5f} and an "
        f"exploitability of {pyspiel.exploitability(game, policy):.5f}"
    )


def main() -> None:
    parser = flags(__doc__)
    parser.add_argument("--solve", type=int, metavar="ITERATIONS", help="run CFR+ on poker instead")
    arguments = parser.parse_args()
    if arguments.solve:
        for name in ("kuhn", "leduc"):
            solve(name, arguments.solve)
        return
    turns, llama = 1 if arguments.quick else 51, load("llama")
    leduc = workloads.rlcard_steps(rlcard.make("leduc-holdem", {"seed": 0}))
    compare("Steps of llama", environments(llama, workloads.uno_tensor_steps(), "UNO"), turns)
    compare("Steps of leduc", environments(load("leduc", 2), leduc, "Leduc"), turns)
    compare("Children of a state", {f"after {n} moves": children(n) for n in (10, 9000)}, turns)
    modes = {f"chance={m}": open_spiel.game(llama, chance=m) for m in ("seed", "exact")}
    compare("Moves of llama", {m: workloads.spiel_moves(g) for m, g in modes.items()}, turns)
    for name in ["kuhn"] if arguments.quick else ["kuhn", "leduc"]:
        games = {
            "OpenSpiel's own game": pyspiel.load_game(f"{name}_poker"),
            "ours": open_spiel.game(load(name, 2)),
        }
        group = {side: iterations(game) for side, game in games.items()}
        compare(f"Iterations of CFR+ on {name}", group, min(turns, 7))


if __name__ == "__main__":
    main()
