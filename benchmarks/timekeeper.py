"""One process of `peers.py`. It reads a workload's name and a seed, and prints what it measures."""

import gc
import importlib
import json
import random
import sys
import time
import tracemalloc
from collections.abc import Callable
from functools import cache, partial
from itertools import islice

import workloads
from workloads import SEATS, Workload

import tabletop_rules as tr

TURN_SECONDS = 0.02
EXAMPLES = {
    "crazy-eights": "tabletop_crazy_eights",
    "hearts": "tabletop_classics.hearts",
    "hanabi": "tabletop_classics.hanabi",
}
OURS: dict[str, Callable[[tr.Game], Workload]] = {
    "move": workloads.moves,
    "branch": workloads.branches,
    "view and sample": workloads.samples,
    "tensor step": workloads.tensor_steps,
    "PettingZoo step": workloads.pettingzoo_steps,
    "simulated game": workloads.simulated_games,
    "ismcts iteration": workloads.search_iterations,
}
PEERS: dict[str, Callable[[], Workload]] = {
    "RLCard: move": workloads.uno_moves,
    "RLCard: branch": workloads.uno_branches,
    "RLCard: tensor step": workloads.uno_tensor_steps,
    "OpenSpiel: crazy_eights": partial(workloads.open_spiel_moves, "crazy_eights", players=SEATS),
    "OpenSpiel: hearts": partial(workloads.open_spiel_moves, "hearts"),
    "OpenSpiel: hanabi": partial(workloads.open_spiel_moves, "hanabi", players=SEATS),
}


@cache
def game(title: str) -> tr.Game:
    name, *variants = title.split(" + ")
    plugins = [importlib.import_module(EXAMPLES[name])] if name in EXAMPLES else []
    return tr.load(name, players=SEATS, variants=variants, plugins=plugins)


@cache
def workload(name: str) -> Workload:
    title, _, kind = name.partition(": ")
    return PEERS[name]() if name in PEERS else OURS[kind](game(title))


def seconds_a_unit(work: Workload, rng: random.Random) -> float:
    units, start = 0, time.process_time()
    while (spent := time.process_time() - start) < TURN_SECONDS or not units:
        units += work(rng)
    return spent / units


def bytes_a_state(game: tr.Game) -> float:
    """What a list of states keeps alive, beyond the tables that earlier play has filled."""
    states, count = workloads.positions(game, random.Random(0)), 3000
    list(islice(states, count))
    tracemalloc.start()
    history = list(islice(states, count))
    gc.collect()
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return kept / len(history)


if __name__ == "__main__":
    for name, seed in map(json.loads, sys.stdin):
        if name.endswith(": bytes"):
            print(bytes_a_state(game(name.removesuffix(": bytes"))), flush=True)
        else:
            print(seconds_a_unit(workload(name), random.Random(seed)), flush=True)
