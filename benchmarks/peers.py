"""Our speed beside RLCard's and OpenSpiel's: `python benchmarks/peers.py [--quick]`.

All workloads take short turns in one process, in CPU time. A ratio is the median over the turns,
so that a machine whose speed drifts affects both sides alike.
"""

import argparse
import gc
import importlib
import os
import platform
import random
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median

import workloads
from workloads import SEATS, Workload

import tabletop_rules as tr

TURN_SECONDS = 0.02
CRAZY_EIGHTS = Path(__file__).parents[1] / "examples" / "crazy-eights" / "src"


def seconds_a_unit(workload: Workload, rng: random.Random) -> float:
    units, start = 0, time.process_time()
    while (spent := time.process_time() - start) < TURN_SECONDS:
        units += workload(rng)
    return spent / units


def seconds_to_run(code: str, bytecode: str, rng: random.Random) -> float:
    """In a fresh interpreter, which keeps its bytecode between turns as an installed one does."""
    environment = os.environ | {"PYTHONPYCACHEPREFIX": bytecode, "PYTHONDONTWRITEBYTECODE": ""}
    # The main thread only: importing NumPy starts others, which spin while there is a free core.
    timed = f"import time; t = time.thread_time(); {code}; print(time.thread_time() - t)"
    return float(subprocess.check_output([sys.executable, "-c", timed], env=environment))


def in_turns(
    timers: dict[str, Callable[[random.Random], float]], turns: int
) -> dict[str, list[float]]:
    """Each timer's results, after a first turn that warms it up."""
    rows = [[timer(random.Random(turn)) for timer in timers.values()] for turn in range(turns + 1)]
    return {name: [row[at] for row in rows[1:]] for at, name in enumerate(timers)}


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


def our_games() -> dict[str, tr.Game]:
    sys.path.append(str(CRAZY_EIGHTS))
    load = partial(
        tr.load, players=SEATS, plugins=[importlib.import_module("tabletop_crazy_eights")]
    )
    return {
        "llama": load("llama"),
        "party + no-drama": load("llama", variants=["party", "no-drama"]),
        **{name: load(name) for name in ("llama-dice", "ouch", "crazy-eights")},
    }


def measure(games: dict[str, tr.Game], turns: int) -> dict[str, list[float]]:
    work = {
        "RLCard move": workloads.uno_moves(),
        **{f"{name} move": workloads.moves(game) for name, game in games.items()},
        "OpenSpiel move": workloads.open_spiel_moves(),
        "llama branch": workloads.branches(games["llama"]),
        "RLCard branch": workloads.uno_branches(),
        **{f"{name} view + sample": workloads.samples(game) for name, game in games.items()},
        "RLCard tensor step": workloads.uno_tensor_steps(),
        **{f"{name} tensor step": workloads.tensor_steps(game) for name, game in games.items()},
        "llama PettingZoo step": workloads.pettingzoo_steps(games["llama"]),
    }
    times = in_turns({name: partial(seconds_a_unit, each) for name, each in work.items()}, turns)
    starts = {
        "import and load": "import tabletop_rules as tr; tr.load('llama', players=4)",
        "RLCard import": "import rlcard",
    }
    with tempfile.TemporaryDirectory() as bytecode:
        timers = {name: partial(seconds_to_run, code, bytecode) for name, code in starts.items()}
        return times | in_turns(timers, 1 + turns // 4)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="only see that it works")
    games = our_games()
    times = measure(games, 1 if parser.parse_args().quick else 101)

    def show(ours: str, other: str, *, as_speed: bool = True) -> None:
        ratio = median([a / b for a, b in zip(times[ours], times[other], strict=True)])
        verdict = f"{1 / ratio:7.2f} x as fast as" if as_speed else f"{ratio:7.2f} x as long as"
        sides = [f"{name} ({median(times[name]) * 1e6:,.1f} µs)" for name in (ours, other)]
        print(f"{sides[0]:46}{verdict} {sides[1]}")

    print(f"Python {platform.python_version()} on {platform.machine()}, {SEATS} seats")
    for name in games:
        show(f"{name} move", "RLCard move")
    show("llama move", "OpenSpiel move")
    show("crazy-eights move", "OpenSpiel move")
    show("party + no-drama move", "llama move")
    show("llama branch", "RLCard branch")
    for name in games:
        show(f"{name} view + sample", f"{name} move", as_speed=False)
    for step in [*[f"{name} tensor step" for name in games], "llama PettingZoo step"]:
        show(step, "RLCard tensor step")
    show("import and load", "RLCard import", as_speed=False)
    for name, game in games.items():
        print(f"{name + ' state in a history':46}{bytes_a_state(game):7.0f} bytes")


if __name__ == "__main__":
    main()
