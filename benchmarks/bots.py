"""How often the shipped bots win, and how long they think.

    python benchmarks/bots.py [--quick] [--jobs N] [--only TEXT]

Each row is one seeded simulation with the seats rotated, so its win rate repeats from run to
run. The times are CPU time for the first bot's moves in a few of those games. The exit status
is 1 if a bot misses its target. A full run takes about 45 minutes of CPU time, nearly all of it in
the rows for ismcts.
"""

import statistics
import sys
import time
from random import Random
from typing import Any, NamedTuple

from common import flags

import tabletop_rules as tr
from tabletop_rules.simulation import simulate

SEED = 1
TIMED_GAMES = 4


class Row(NamedTuple):
    game: str
    seats: str
    games: int
    target: float
    """What the lower end of the 95% interval must pass."""


AMONG_RANDOM = "heuristic,random,random,random"
ROWS = [
    Row("llama", AMONG_RANDOM, 2000, 0.88),
    Row("llama-dice", AMONG_RANDOM, 2000, 0.88),
    Row("ouch", AMONG_RANDOM, 2000, 0.34),
    Row("llama", "ismcts,random", 100, 0.5),
    Row("llama-dice", "ismcts,random", 100, 0.5),
    Row("ouch", "ismcts,random", 200, 0.5),
    Row("llama", "ismcts,heuristic", 400, 0.5),
]


def move_times(game: tr.Game, bots: list[str], games: int, move_limit: int) -> list[float]:
    bot, times = tr.load_bot(bots[0], game), []

    def timed(game: tr.Game, view: tr.View[Any], random: Random) -> tr.Action:
        start = time.process_time()
        action = bot(game, view, random)
        times.append(time.process_time() - start)
        return action

    simulate(game, [timed, *bots[1:]], games=games, seed=SEED, move_limit=move_limit)
    return times


def measure(row: Row, jobs: int, quick: bool) -> bool:
    bots = row.seats.split(",")
    game = tr.load(row.game, players=len(bots))
    games, timed_games, limit = (1, 1, 2) if quick else (row.games, TIMED_GAMES, 10_000)
    first = simulate(game, bots, games=games, seed=SEED, jobs=jobs, move_limit=limit).bots[0]
    times = move_times(game, bots, timed_games, limit)
    low, high = first.win_rate_interval
    met = low > row.target and max(times) < 1
    print(
        f"{row.game:<11}{row.seats:<31}{games:>6,}{first.win_rate:>8.1%}{low:>7.1%}{high:>7.1%}"
        f"{row.target:>8.0%}{statistics.fmean(times) * 1e3:>10.2f}{max(times) * 1e3:>9.1f}"
        f"{'' if met or quick else '  MISSED'}",
        flush=True,
    )
    return met or quick


def main() -> None:
    parser = flags(__doc__)
    parser.add_argument("--jobs", type=int, default=2, help="how many processes play")
    parser.add_argument("--only", default="", help="the rows with this in 'GAME SEATS'")
    arguments = parser.parse_args()
    rows = [row for row in ROWS if arguments.only in f"{row.game} {row.seats}"]
    if not rows:
        parser.error(f"no row has {arguments.only!r}")
    print(f"{'game':<11}{'seats':<31} games    wins    low   high  target   mean ms  most ms")
    met = [measure(row, arguments.jobs, arguments.quick) for row in rows]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
