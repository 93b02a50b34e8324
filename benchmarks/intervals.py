"""How often the intervals of `compare`, `simulate` and `tournament` hold the true value.

    python benchmarks/intervals.py [--quick] [--jobs N] [--only games|ratings]

It plays one large pool of `llama` for each set of rules, heuristic against three random bots, and
takes the pool's means as the truth. Each trial draws games from the pool, with the seatings in
rotation. For false alarms it swaps the two games of each pair at random, so that no measure
changes on average. Ratings are tried on drawn results of bots whose strengths are known. The
figures depend on the seeds alone. The exit status is 1 if a target is missed.
"""

import math
import sys
from collections import Counter
from functools import cache
from random import Random
from statistics import fmean

import numpy as np
from common import SEATS, flags, load

import tabletop_rules as tr
from tabletop_llama import LlamaRules
from tabletop_rules.simulation import ratings, simulate
from tabletop_rules.simulation.intervals import Moments, of_mean, student, wilson
from tabletop_rules.simulation.measures import COUNTS, OF_PLAY, built_in
from tabletop_rules.simulation.plan import Tally
from tabletop_rules.simulation.results.comparison import differences
from tabletop_rules.simulation.seating import round_robin

LEAST_COVERAGE = 0.93
MOST_FALSE_ALARMS = 0.05

BOTS = ["heuristic", *["random"] * (SEATS - 1)]
MAIN = ("length", "score", "advantage_0", "edge")
SIZES = (32, 100, 300, 1000)
LONG_GAME = 60  # moves past this are one more measure: a hard one, since it is 0 in most games


@tr.variant("eleven")
class Eleven(LlamaRules):
    """Changes most scores a little, and a few games a lot."""

    def card_penalty(self, card):
        return 11 if card.is_llama else super().card_penalty(card)


CHANGES = {
    "rare: end_score=41": {"options": {"end_score": 41}},
    "common: no-drama": {"variants": ["no-drama"]},
    "mixed: llamas cost 11": {"variants": [Eleven]},
}


@cache
def kind(name):
    return built_in(name, load("llama"))


def pool(games, jobs, **rules):
    """Each measure's value in each game, or NaN where it has none."""
    game = tr.load("llama", players=SEATS, **rules)
    rows = simulate(game, BOTS, games=games, seed=1, jobs=jobs, rows=True).rows
    names = [name for name in rows[0] if name in (*MAIN, *OF_PLAY) or name.startswith(COUNTS)]
    columns = {name: np.array([row[name] for row in rows], float) for name in names}
    wins = np.array([[row[f"win_{seat}"] for seat in range(SEATS)] for row in rows]) - 1 / SEATS
    columns |= {f"advantage_{seat}": wins[:, seat] for seat in range(SEATS)}
    columns["edge"] = wins[np.arange(games), np.arange(games) % SEATS]
    columns["moves:overtime"] = np.maximum(0, columns["length"] - LONG_GAME)
    return {name: column for name, column in columns.items() if column.any()}


def drawn(games, size, random):
    """The numbers of some games, with the seatings in rotation."""
    return random.integers(games // SEATS, size=size) * SEATS + np.arange(size) % SEATS


def tally(names, table):
    """The sums that playing would give, by NumPy for speed. The table has a row for each name."""
    known = ~np.isnan(table)
    values = np.where(known, table, 0)
    # Rounding must not make a variance negative.
    sums = known.sum(1), values.sum(1), (values**2).sum(1) * (1 + 1e-12)
    extremes = np.where(known, table, np.inf).min(1), np.where(known, table, -np.inf).max(1)
    columns = [each.tolist() for each in (*sums, *extremes)]
    found = {name: Moments(*each) for name, *each in zip(names, *columns, strict=True)}
    return Tally(table.shape[1], {name: each for name, each in found.items() if each.size})


def compared(names, old, new):
    gaps = new - old
    paired = [tally(names, table + 0 * gaps) for table in (old, new, gaps)]
    kinds = {name: kind(name) for name in paired[2].sums}
    return differences(kinds, MAIN, paired), paired[2]


def holds(interval, truth):
    return interval is not None and interval[0] - 1e-12 <= truth <= interval[1] + 1e-12


def students(moments, confidence):
    margin = student(confidence, moments.size - 1) * math.sqrt(moments.variance / moments.size)
    return moments.mean - margin, moments.mean + margin


def comparison_trial(names, old, new, truth, random):
    """Whether all intervals hold, whether Student's would, a false alarm, and the two widths."""
    found, gaps = compared(names, old, new)
    given = [name for name in found if found[name].interval or name in MAIN]
    plain = {name: students(gaps.moments(name), 1 - 0.05 / len(MAIN)) for name in MAIN}
    swap = random.random(old.shape[1]) < 0.5
    swapped, _ = compared(names, np.where(swap, new, old), np.where(swap, old, new))
    return (
        all(holds(found[name].interval, truth[name].difference) for name in given),
        all(holds(plain[name], truth[name].difference) for name in MAIN),
        any(each.beyond_noise for each in swapped.values()),
        *[high - low for low, high in (found["length"].interval, plain["length"])],
    )


def comparisons(change, base, changed, trials):
    names, zeros = list(base | changed), 0 * base["length"]
    old, new = [np.array([side.get(name, zeros) for name in names]) for side in (base, changed)]
    truth, met = compared(names, old, new)[0], True
    print(f"\ncompare, {change}: {len(names)} measures together")
    print("   pairs   all hold   false alarms   Student's four hold   width for length")
    for size in SIZES:
        random = np.random.default_rng(size)
        samples = [drawn(len(zeros), size, random) for _ in range(trials)]
        results = [comparison_trial(names, old[:, at], new[:, at], truth, random) for at in samples]
        held, plain, alarms, width, students_width = map(fmean, zip(*results, strict=True))
        widths = f"{width / students_width:.2f} of Student's" if students_width else ""
        print(f"{size:8,} {held:10.1%} {alarms:14.1%} {plain:21.1%}   {widths}", flush=True)
        met &= held >= LEAST_COVERAGE and alarms <= MOST_FALSE_ALARMS
    return met


def means(base, trials):
    names, table = [*base], np.array([*base.values()])
    truth, met = tally(names, table), True
    print(f"\nsimulate: the worst of {len(names)} measures, counting no interval as no miss")
    print("   games   holds   Student's holds")
    for size in (10, *SIZES):
        random, misses, plain = np.random.default_rng(size), Counter(), Counter()
        for _ in range(trials):
            sample = tally(names, table[:, drawn(table.shape[1], size, random)])
            for name, moments in sample.sums.items():
                true = truth.moments(name).mean
                interval = of_mean(moments, kind(name).scale).interval
                misses[name] += interval is not None and not holds(interval, true)
                plain[name] += moments.size > 1 and not holds(students(moments, 0.95), true)
        ((name, most),) = misses.most_common(1)
        held, students_held = 1 - most / trials, 1 - max(plain.values()) / trials
        print(f"{size:8,} {held:7.1%} {students_held:17.1%}   {name}")
        met &= held >= LEAST_COVERAGE or size < SIZES[0]
    return met


def win_rates(steps):
    print("\nwin rates, worked out exactly for true rates from 0 to 50%\n   games   worst    mean")
    for size in SIZES:
        intervals = [wilson(wins / size, size) for wins in range(size + 1)]
        held = [
            sum(
                math.comb(size, wins) * rate**wins * (1 - rate) ** (size - wins)
                for wins, interval in enumerate(intervals)
                if holds(interval, rate)
            )
            for rate in [(step / steps) ** 2 / 2 for step in range(1, steps + 1)]
        ]
        print(f"{size:8,} {min(held):7.1%} {fmean(held):7.1%}")


def drawn_tournament(elo, seats, games, random):
    """Gumbel's noise on each strength gives each two bots exactly the odds of their ratings."""
    places, results = tuple(zip(range(seats))), Counter()
    for number in range(games):
        seated = round_robin(len(elo), places, number)
        noisy = [
            (elo[bot] * math.log(10) / 400 - math.log(random.expovariate(1)),) for bot in seated
        ]
        results[ratings.meetings(seated, places, noisy)] += 1
    return ratings.ratings(len(elo), results)


def tournaments(trials):
    print("\ntournament: the worst bot's rating, counting no interval as no miss")
    print("   true ratings                 seats   games   holds   no interval")
    met = True
    for elo, seats in (((300, -300), 2), ((200, 50, 0, -250), 2), ((200, 0, -200), 4)):
        for size in (36, 120, 600):
            random = Random(size)
            runs = [drawn_tournament(elo, seats, size, random) for _ in range(trials)]
            intervals = [[bounds.interval for _, bounds in run] for run in runs]
            held = min(
                fmean([each[bot] is None or holds(each[bot], true) for each in intervals])
                for bot, true in enumerate(elo)
            )
            none = fmean([each[0] is None for each in intervals])
            print(f"   {elo!s:28} {seats:5} {size:7} {held:7.1%} {none:13.1%}", flush=True)
            met &= held >= LEAST_COVERAGE
    return met


def main():
    parser = flags(__doc__)
    parser.add_argument("--jobs", type=int, default=1, help="how many processes play the pools")
    parser.add_argument("--only", choices=["games", "ratings"], help="measure only this")
    arguments = parser.parse_args()
    games, trials, met = (60, 2, []) if arguments.quick else (12_000, 1000, [])
    if arguments.only != "ratings":
        base = pool(games, arguments.jobs)
        for name, rules in CHANGES.items():
            met.append(comparisons(name, base, pool(games, arguments.jobs, **rules), trials))
        met.append(means(base, 2 * trials))
        win_rates(trials)
    if arguments.only != "games":
        met.append(tournaments(trials))
    sys.exit(not (arguments.quick or all(met)))


if __name__ == "__main__":
    main()
