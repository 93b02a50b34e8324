"""Samples under limits, and games with very many moves.

    python benchmarks/big_games.py [--quick] [--deals N] [--jobs N]

The last part plays each deal of Hearts twice. Two opposite seats search with samples that obey
`may_lie`, and the other two with samples that do not. Then they change over. It takes about
half an hour of CPU time.
"""

import gc
import importlib
import time
import tracemalloc
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from random import Random
from statistics import fmean, median, stdev
from typing import Any

import attrs
from common import example, flags, seconds

import tabletop_rules as tr

SEARCH = "ismcts:60"


@cache
def classic(name: str, limited: bool = True, **options: str) -> tr.Game:
    (rules,) = example(name).tabletop_games()
    if not limited:
        rules = type(rules.__name__, (rules,), {})
        rules.may_lie = vars(tr.Rules)["may_lie"]  # so it is dealt as a game with no such rule is
    return tr.load(rules, players=4, options=options)


def positions(game: tr.Game, seed: int, liked: str) -> Iterator[Any]:
    """Every fifth state of a random game that favours one verb."""
    random, state = Random(seed), game.start(seed)
    while not state.over:
        if random.random() < 0.2:
            yield state
        legal = game.legal_actions(state)
        weights = [30 if action.verb in liked.split() else 1 for action in legal]
        state = game.apply(state, random.choices(legal, weights)[0])


def forgetful(view: tr.View[Any]) -> tr.View[Any]:
    """The view of a seat that has not watched the reshuffle."""
    table = view.table
    hands = tuple(tr.Hand(hand) for hand in table.hands)
    return attrs.evolve(view, table=table.evolve(hands=hands, draw_pile=tr.Pile(table.draw_pile)))


def pairs_of_views(name: str, games: int) -> Iterator[tuple[Any, ...]]:
    """A game and a view with limits, and the same without."""
    if name == "reshuffle":
        plugin = importlib.import_module("tabletop_house_rules.reshuffle")
        game = tr.load("llama", players=4, variants=[plugin.Reshuffle])
        for state in [each for seed in range(games) for each in positions(game, seed, "draw play")]:
            if (view := game.view(state, state.turn)) != forgetful(view):
                yield game, view, game, forgetful(view)
        return
    game, free = classic(name), classic(name, limited=False)
    for seed in range(games):
        both = [positions(each, seed, "hint discard") for each in (game, free)]
        for ours, theirs in zip(*both, strict=True):
            if not ours.agenda:
                yield game, game.view(ours, ours.turn), free, free.view(theirs, theirs.turn)


def sample_seconds(game: tr.Game, view: tr.View[Any], count: int) -> float:
    return seconds(map(partial(game.sample, view), range(count)).__next__, count)


def time_samples(name: str, games: int, repeats: int) -> None:
    rows, views = [], list(pairs_of_views(name, games))[:200]
    gc.freeze()  # or one view would be charged for a collection of all the others
    for game, view, free, free_view in views:
        first = sample_seconds(game, view, 1)
        limited = sample_seconds(game, view, repeats)
        plain = sample_seconds(free, free_view, repeats)
        rows.append(
            (first, limited, limited / plain, (first + limited * repeats) / (plain * (repeats + 1)))
        )
    first, limited, ratio, overall = zip(*rows, strict=True)
    print(
        f"{name:<10}{len(rows):>4} views: {median(limited) * 1e6:.0f} µs a sample, "
        f"{median(ratio):.1f} times one without limits ({max(ratio):.1f} at most). The first of a "
        f"view takes {median(first) * 1e3:.1f} ms ({max(first) * 1e3:.1f} at most); with it, "
        f"{repeats} take {median(overall):.1f} times as long ({max(overall):.1f} at most)"
    )


@attrs.frozen
class Lock(tr.State):
    """Nothing but the turn."""


def toy(choices: Any) -> type[tr.Rules[Lock]]:
    class Dials(tr.Rules[Lock]):
        name, player_counts = "dials", (2,)

        def empty_table(self) -> Lock:
            return Lock()

        def legal_actions(self, state: Lock) -> list[tr.Action]:
            return [tr.Action("dial", 0, one, other) for one in range(30) for other in range(30)]

        @tr.action("dial", choices=choices)
        def dial(self, state: Lock, *digits: int) -> Lock:
            return state

        def scores(self, state: Lock) -> tuple[int, ...]:
            return (0, 0)

    return Dials


def time_moves(title: str, choices: Any) -> None:
    tr.catalog()
    load = partial(tr.load, toy(choices), players=2)
    start = time.process_time()
    game = load()
    taken, state = time.process_time() - start, game.start(0)
    tracemalloc.start()
    load()
    memory = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    texts = ("dial 9 9 9", "dial 9 x 9", "dail 9 9 9")
    slowest = max(seconds(partial(game.explain, state, text), 20) for text in texts)
    print(
        f"{title}: loads in {taken * 1e3:.0f} ms and {memory / 1e6:.1f} MB, "
        f"and refuses a move in {slowest * 1e3:.2f} ms"
    )


def points_saved(search: str, seed: int) -> float:
    """How many fewer points a seat takes on one deal if its samples obey may_lie."""
    games = [classic("hearts", limited, passing="none") for limited in (True, False)]
    bot, saved = tr.load_bot(search, games[0]), 0
    for first in (0, 1):
        states = [game.start(seed) for game in games]
        for number in range(52):
            seat = states[0].turn
            game, state = games[(seat + first) % 2], states[(seat + first) % 2]
            move = bot(game, game.view(state, seat), Random(f"{seed}:{number}"))
            states = [game.apply(state, move) for game, state in zip(games, states, strict=True)]
        scores = games[0].scores(states[0])
        saved += sum(scores[1 - first :: 2]) - sum(scores[first::2])
    return saved / 4


def main() -> None:
    parser = flags(__doc__)
    parser.add_argument("--deals", type=int, default=68, help="of Hearts; 0 leaves that part out")
    parser.add_argument("--jobs", type=int, default=2, help="how many processes play")
    arguments = parser.parse_args()
    quick = arguments.quick
    for name in ("hanabi", "hearts", "reshuffle"):
        time_samples(name, *((2, 2) if quick else (10, 200)))
    time_moves("1,000,000 unlisted moves", tr.Unlisted(range(100), range(100), range(100)))
    size = range(30 if quick else 45)
    listed = [(a, b, c) for a in size for b in size for c in size]
    time_moves(f"{len(listed):,} listed moves", lambda rules: listed)
    deals, search = (2, "ismcts:2") if quick else (arguments.deals, SEARCH)
    if deals > 1:
        with ProcessPoolExecutor(arguments.jobs) as pool:
            saved = list(pool.map(partial(points_saved, search), range(deals)))
        margin = 1.96 * stdev(saved) / deals**0.5
        print(f"hearts: may_lie saves {search} {fmean(saved):.2f} ± {margin:.2f} points a deal")


if __name__ == "__main__":
    main()
