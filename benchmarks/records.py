"""How the time to load a record, to move and to undo depends on the length of a match.

    python benchmarks/records.py [--quick]

Three seats of L.L.A.M.A. play a card if they can, else draw, else quit. The usual length is the
median of such games with the default options; the timed ones have an end that is never reached.
Times are CPU time, the best of several runs.
"""

import statistics
from collections.abc import Callable

from common import flags, seconds

import tabletop_rules as tr

MOST_ACTIONS = 100_000


def played(game: tr.Game, seed: int, most: int) -> tr.Match:
    match = tr.Match.start(game, seed)
    while match.move_count < most and not game.is_over(match.state):
        match = match.play(game.legal_actions(match.state)[0])
    return match


def row(match: tr.Match, runs: int) -> str:
    def best(work: Callable[[], object], repeats: int) -> float:
        return min(seconds(work, repeats) for _ in range(runs))

    text, length = match.dumps(), match.move_count
    repeats = max(1, 2000 // length)
    load = best(lambda: tr.Match.loads(text), repeats)
    dump = best(match.dumps, repeats)
    # A move that ends no round, so that every row times the same work.
    while match.state.seats_in < match.game.players:
        match = match.undo()
    play = best(lambda: match.play("quit"), 1000)
    undo = best(match.undo, 10_000)
    return (
        f"{length:>8,} {len(text) / 1e3:>8.1f} {load * 1e3:>9.2f} {load / length * 1e6:>10.1f} "
        f"{dump * 1e3:>9.2f} {play * 1e6:>8.1f} {undo * 1e6:>8.2f}"
    )


def main() -> None:
    quick = flags(__doc__).parse_args().quick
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
