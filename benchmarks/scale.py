"""How a simulation scales: the speed-up from a second worker, and peak memory.

    python benchmarks/scale.py [--quick] [--only speed|memory]

Each figure is one `tabletop simulate llama` in a process of its own, with start-up included:
heuristic against three random bots. Speed is wall-clock time, the best of three runs, so it needs
two idle cores. Memory is the largest resident size of the command or any of its workers, while
--csv writes a row for each game. The exit status is 1 if a target is missed. It needs a Unix.
"""

import os
import subprocess
import sys
import time
from typing import NamedTuple

from common import flags

LEAST_SPEED_UP = 1.7
MOST_GROWTH = 0.10


class Run(NamedTuple):
    report: bytes
    seconds: float
    megabytes: float


def run(games: int, jobs: int, *flags: str) -> Run:
    arguments = f"simulate llama --games {games} --jobs {jobs} --seed 1 --json".split()
    start = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-m", "tabletop_rules", *arguments, *flags], stdout=subprocess.PIPE
    ) as process:
        assert process.stdout
        report = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"tabletop {' '.join(arguments)} failed")
    unit = 1 if sys.platform == "darwin" else 1024
    return Run(report, time.perf_counter() - start, usage.ru_maxrss * unit / 1e6)


def speed(games: int, repeats: int) -> bool:
    runs = [(run(games, 1), run(games, 2)) for _ in range(repeats)]
    if len({each.report for pair in runs for each in pair}) > 1:
        sys.exit("the reports differ")
    one, two = [min(each.seconds for each in side) for side in zip(*runs, strict=True)]
    for jobs, seconds in ((1, one), (2, two)):
        print(
            f"{games:>8,} games, --jobs {jobs}: {seconds:6.1f} s, {games / seconds:,.0f} a second"
        )
    quicker = min(run(games, 1, "--no-events").seconds for _ in range(repeats))
    print(f"{games:>8,} games, --jobs 1 --no-events: {quicker:.1f} s")
    print(f"Speed-up: {one / two:.2f} (target: {LEAST_SPEED_UP} or more)", flush=True)
    return one / two >= LEAST_SPEED_UP


def memory(games: int, jobs: int) -> bool:
    few, many = [run(n, jobs, "--csv", os.devnull).megabytes for n in (games, 10 * games)]
    print(
        f"Peak memory, --jobs {jobs}: {few:.1f} MB at {games:,} games, {many:.1f} MB at "
        f"{10 * games:,}: {many / few - 1:+.1%} (target: within {MOST_GROWTH:.0%})",
        flush=True,
    )
    return many / few - 1 <= MOST_GROWTH


def main() -> None:
    parser = flags(__doc__)
    parser.add_argument("--only", choices=["speed", "memory"], help="measure only this")
    arguments = parser.parse_args()
    quick, met = arguments.quick, []
    if arguments.only != "memory":
        met += [speed(20, 1) if quick else speed(10_000, 3)]
    if arguments.only != "speed":
        met += [memory(4, 2)] if quick else [memory(3_000, jobs) for jobs in (1, 2)]
    sys.exit(not (quick or all(met)))


if __name__ == "__main__":
    main()
