"""Samples under limits, and games with very many moves.

python benchmarks/big_games.py [--quick]
"""

import gc
import time
import tracemalloc
from collections.abc import Iterator
from functools import cache, partial
from random import Random
from statistics import median
from typing import Any

import attrs
from common import example, flags, seconds

import tabletop_rules as tr


@cache
def classic(name: str, limited: bool = True) -> tr.Game:
    (rules,) = example(name).tabletop_games()
    if not limited:
        rules = type(rules.__name__, (rules,), {})
        rules.may_lie = vars(tr.Rules)["may_lie"]  # so it is dealt as a game with no such rule is
    return tr.load(rules, players=4)


def positions(game: tr.Game, seed: int, liked: str) -> Iterator[Any]:
    """Every fifth state of a random game that favours one verb."""
    random, state = Random(seed), game.start(seed)
    while not state.over:
        if random.random() < 0.2:
            yield state
        legal = game.legal_actions(state)
        weights = [30 if action.verb in liked.split() else 1 for action in legal]
        state = game.apply(state, random.choices(legal, weights)[0])


def pairs_of_views(name: str, games: int) -> Iterator[tuple[Any, ...]]:
    """A game and a view with limits, and the same without."""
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


def main() -> None:
    quick = flags(__doc__).parse_args().quick
    for name in ("hanabi", "hearts"):
        time_samples(name, *((2, 2) if quick else (10, 200)))
    time_moves("1,000,000 unlisted moves", tr.Unlisted(range(100), range(100), range(100)))
    size = range(30 if quick else 45)
    listed = [(a, b, c) for a in size for b in size for c in size]
    time_moves(f"{len(listed):,} listed moves", lambda rules: listed)


if __name__ == "__main__":
    main()
