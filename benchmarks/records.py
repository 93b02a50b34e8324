"""How the time to load a record, to move and to undo depends on the length of a match.

    python benchmarks/records.py [--quick]

Three seats of L.L.A.M.A. play a card if they can, else draw, else quit. The usual length is the
median of such games with the default options; the timed ones have an end that is never reached.
Times are CPU time, the best of several runs.
"""

import argparse
import statistics
import time
from collections.abc import Callable

import tabletop_rules as tr

MOST_ACTIONS = 100_000


def played(game: tr.Game, seed: int, most: int) -> tr.Match:
    match = tr.Match.start(game, seed)
    while match.move_count < most and not game.is_over(match.state):
        match = match.play(game.legal_actions(match.state)[0])
    return match


def seconds(call: Callable[[], object], repeats: int, runs: int) -> float:
    def run() -> float:
        start = time.process_time()
        for _ in range(repeats):
            call()
        return (time.process_time() - start) / repeats

    return min(run() for _ in range(runs))


def row(match: tr.Match, runs: int) -> str:
    text, length = match.dumps(), match.move_count
    repeats = max(1, 2000 // length)
    load = seconds(lambda: tr.Match.loads(text), repeats, runs)
    dump = seconds(match.dumps, repeats, runs)
    # A move that ends no round, so that every row times the same work.
    while match.state.seats_in < match.game.players:
        match = match.undo()
    play = seconds(lambda: match.play("quit"), 1000, runs)
    undo = seconds(match.undo, 10_000, runs)
    return (
        f"{length:>8,} {len(text) / 1e3:>8.1f} {load * 1e3:>9.2f} {load / length * 1e6:>10.1f} "
        f"{dump * 1e3:>9.2f} {play * 1e6:>8.1f} {undo * 1e6:>8.2f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--quick", action="store_true", help="only see that it works")
    quick = parser.parse_args().quick
    game = tr.load("llama", players=3)
    lengths = [played(game, seed, MOST_ACTIONS).move_count for seed in range(5 if quick else 201)]
    usual = statistics.median_low(lengths)
    endless = tr.load("llama", players=3, options={"end_score": 10**9})
    print(f"A usual game has {usual} moves.")
    print("   moves       kB   load ms  µs a move  dumps ms  play µs  undo µs")
    for length in [usual, 10 * usual] + ([] if quick else [100 * usual, MOST_ACTIONS]):
        print(row(played(endless, 0, length), 1 if quick else 5), flush=True)


if __name__ == "__main__":
    main()
