"""Our speed beside RLCard's and OpenSpiel's, with the C accelerator and without it.

    python benchmarks/peers.py [--quick] [--baseline CHECKOUT] [--only TEXT]

All workloads take short turns on one core, in CPU time. A ratio is the median over the turns, so
that a machine whose speed drifts affects both sides alike.
"""

import json
import os
import platform
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from itertools import starmap
from operator import truediv
from pathlib import Path
from statistics import median

from common import flags

HERE = Path(__file__).parent
SHIPPED = ["llama", "llama + party + no-drama", "llama-dice", "ouch"]
GAMES = [*SHIPPED, "crazy-eights"]
# Each workload of ours, with those that it is compared to.
ROWS = {
    **{f"{game}: move": ["RLCard: move", "OpenSpiel: crazy_eights"] for game in GAMES},
    **{f"{game}: move": [f"OpenSpiel: {game}"] for game in ("hearts", "hanabi")},
    **{f"{game}: move": ["RLCard: move"] for game in ("azul", "dominion", "dominion by hand")},
    **{f"{game}: first sample": [f"{game}: move"] for game in ("azul", "dominion")},
    **{f"{game}: view": [] for game in ("llama", "azul", "dominion")},
    "llama: branch": ["RLCard: branch"],
    **{f"{game}: view and sample": [] for game in GAMES},
    **{f"{game}: tensor step": ["RLCard: tensor step"] for game in GAMES},
    **{
        f"llama: {kind} step": ["RLCard: tensor step"]
        for kind in ("PettingZoo", "parallel", "Gymnasium")
    },
    **{f"{game}: {kind}": [] for game in ("llama", "ouch") for kind in ("narrate", "render")},
    "llama: simulated game": [],
    "llama: ismcts iteration": [],
    "llama: import and load": ["RLCard: import"],
}
STARTS = {
    "llama: import and load": "import tabletop_rules as tr; tr.load('llama', players=4)",
    "RLCard: import": "import rlcard",
}
BUILDS = ("C", "Python")
Times = dict[tuple[str, str], list[float]]


class Side:
    """A process that has one build of the library."""

    def __init__(self, checkout: Path, bytecode: str, *, pure: bool) -> None:
        folders = [checkout / "src", checkout / "plugins", *checkout.glob("examples/*/src")]
        self._environment = os.environ | {
            "PYTHONPATH": os.pathsep.join(map(str, folders)),
            "TABLETOP_PURE_PYTHON": "1" if pure else "",
            "PYTHONPYCACHEPREFIX": bytecode,  # kept between turns, as an installed library's is
            "PYTHONDONTWRITEBYTECODE": "",
        }
        command, pipe = [sys.executable, str(HERE / "workloads.py")], subprocess.PIPE
        self.process = subprocess.Popen(
            command, env=self._environment, stdin=pipe, stdout=pipe, text=True
        )

    def run(self, *arguments: str) -> str:
        """What a fresh interpreter prints."""
        command = [sys.executable, *arguments]
        return subprocess.check_output(command, env=self._environment, text=True).strip()

    def measure(self, name: str, turn: int) -> float:
        if code := STARTS.get(name):
            # The main thread only: importing NumPy starts others, which spin.
            timed = f"import time; t = time.thread_time(); {code}; print(time.thread_time() - t)"
            return float(self.run("-c", timed))
        print(json.dumps([name, turn]), file=self.process.stdin, flush=True)
        return float(self.process.stdout.readline())


def in_turns(sides: dict[str, Side], rows: list[str], turns: int) -> Times:
    """The times by workload and side, after a first turn that warms each up."""
    keys = []
    for row in rows:
        is_shipped = row.partition(":")[0] in SHIPPED
        keys += [(row, side) for side in sides if side in BUILDS or is_shipped]
        keys += [(peer, "C") for peer in ROWS[row]]
    times: Times = {key: [] for key in keys}
    for turn in range(turns + 1):
        for name, side in times:
            if name not in STARTS or turn % 4 == 0 or turn == 1:
                times[name, side].append(sides[side].measure(name, turn))
    return {key: each[1:] for key, each in times.items()}


def report(times: Times, row: str) -> str:
    def beside(name: str, others: list[tuple[str, str]]) -> str:
        ratios = [
            median(starmap(truediv, zip(times[other], times[row, build], strict=True)))
            for build, other in zip(BUILDS, others, strict=True)
        ]
        return f"    {ratios[0]:.2f} and {ratios[1]:.2f} times as fast as {name} ({took(others)})"

    def took(keys: list[tuple[str, str]]) -> str:
        medians = [f"{median(times[key]) * 1e6:,.1f}" for key in dict.fromkeys(keys)]
        return f"{' and '.join(medians)} µs"

    lines = [f"{row}: {took([(row, build) for build in BUILDS])}"]
    lines += [beside(peer, [(peer, "C")] * 2) for peer in ROWS[row]]
    if (row, "baseline C") in times:
        lines.append(beside("the baseline", [(row, f"baseline {build}") for build in BUILDS]))
    return "\n".join(lines)


def main() -> None:
    parser = flags(__doc__)
    parser.add_argument("--baseline", type=Path, help="a checkout of another commit, to time too")
    parser.add_argument("--only", default="", help="only the workloads with this in their name")
    arguments = parser.parse_args()
    if arguments.baseline and not (arguments.baseline / "src" / "tabletop_rules").is_dir():
        parser.error(f"{arguments.baseline} is no checkout of this project")
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    checkouts = dict.fromkeys(BUILDS, HERE.parent)
    checkouts |= {f"baseline {build}": arguments.baseline for build in BUILDS}
    with ExitStack() as stack:
        bytecode, sides = stack.enter_context(tempfile.TemporaryDirectory()), {}
        for name, checkout in checkouts.items():
            if checkout:
                sides[name] = Side(checkout.resolve(), bytecode, pure="Python" in name)
                stack.enter_context(sides[name].process)
        print(f"Python {platform.python_version()} on {platform.machine()}. Each pair of figures:")
        for name in BUILDS:
            print("   ", sides[name].run("-m", "tabletop_rules", "--version"))
        rows = [row for row in ROWS if arguments.only in row]
        times = in_turns(sides, rows, 1 if arguments.quick else 101)
        for row in rows:
            print(report(times, row))
        for name in [f"{game}: bytes" for game in GAMES if not arguments.only]:
            print(f"{name} for a state in a history: {sides['C'].measure(name, 0):.0f}")


if __name__ == "__main__":
    main()
