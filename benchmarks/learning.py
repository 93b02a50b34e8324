"""How well `train` plays after 120 CPU seconds, with the same settings for every game.

    python benchmarks/learning.py [--quick] [ROW ...]

No setting was tuned on these seeds. All the rows take about half an hour.
"""

import importlib
import random
from collections import Counter
from typing import NamedTuple

from common import flags, seconds

import tabletop_rules as tr
from tabletop_rules.learning import Policy, train
from tabletop_rules.simulation import simulate


class Row(NamedTuple):
    game: str
    players: int
    rival: str | None
    """`None` has it play all the seats."""
    games: int
    plugin: str | None = None
    variants: tuple[str, ...] = ()
    options: dict[str, object] | None = None


ROWS = {
    "llama": Row("llama", 2, "heuristic", 4000),
    "runs": Row("llama", 2, "heuristic", 1000, "tabletop_house_rules.runs", ("runs",)),
    "llama-4": Row("llama", 4, "heuristic", 2000),
    "ouch": Row("ouch", 2, "heuristic", 4000),
    "hearts": Row("hearts", 4, "random", 2000, "tabletop_classics.hearts", (), {"passing": "none"}),
    "azul": Row("azul", 2, "random", 400, "tabletop_modern.azul"),
    "dominion": Row("dominion", 2, "random", 200, "tabletop_modern.dominion"),
    "connect-four": Row("connect-four", 2, "random", 1000, "tabletop_modern.connect_four"),
    "leduc": Row("leduc", 2, "random", 4000, "tabletop_classics.leduc"),
    "hanabi": Row("hanabi", 2, None, 500, "tabletop_classics.hanabi"),
}


def move_seconds(game: tr.Game, policy: Policy, count: int) -> float:
    """The mean time of a move that is not forced."""
    views, rng, state = [], random.Random(0), game.start(0)
    while len(views) < count:
        view = game.view(state, game.to_move(state))
        views += [view] * (len(view.listed_moves) != 1 or bool(view.open_moves))
        state = game.apply(state, policy(game, view, rng))
        state = game.start(len(views)) if game.is_over(state) else state
    return seconds(lambda: [policy(game, view, rng) for view in views], 1) / count


def exploitability(game: tr.Game, policy: Policy, draws: int) -> float:
    """What a best response wins, with the policy's chances counted from so many moves a state."""
    from open_spiel.python.algorithms.exploitability import exploitability
    from open_spiel.python.policy import TabularPolicy

    from tabletop_rules.adapters import open_spiel

    table, rng = TabularPolicy(adapted := open_spiel.game(game)), random.Random(0)
    for state, chances in zip(table.states, table.action_probability_array, strict=True):
        view = state.view(state.current_player())
        counts = Counter([policy(game, view, rng) for _ in range(draws)])
        chances[:] = [counts[action] / draws for action in game.actions]
    return exploitability(adapted, table)


def measure(name: str, row: Row, quick: bool) -> None:
    plugins = [importlib.import_module(row.plugin)] if row.plugin else []
    game = tr.load(
        row.game, players=row.players, variants=row.variants, options=row.options, plugins=plugins
    )
    policy = train(game, seconds=1 if quick else 120, seed="benchmark")
    bots = [policy, *[row.rival or policy] * (row.players - 1)]
    games = row.players if quick else row.games
    own = simulate(game, bots, games=games, seed="matches", events=False).bots[0]
    (low, high), (least, most) = own.win_rate_interval, own.score_interval or (own.score,) * 2
    print(
        f"{name}: {policy.decisions:,} decisions. In {games:,} games with {row.rival or 'itself'} "
        f"it wins {own.win_rate:.1%} ({low:.1%} to {high:.1%}) and scores {own.score:.2f} "
        f"({least:.2f} to {most:.2f}). "
        f"A move takes {move_seconds(game, policy, 20 if quick else 2000) * 1e6:.0f} µs.",
        flush=True,
    )
    if name == "leduc" and not quick:
        print(f"    Its exploitability is {exploitability(game, policy, 100):.2f} chips a game.")


def main() -> None:
    parser = flags(__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(ROWS))
    arguments = parser.parse_args()
    for name in arguments.rows or ROWS:
        measure(name, ROWS[name], arguments.quick)


if __name__ == "__main__":
    main()
