"""What a simulation found."""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import attrs

from tabletop_rules.engine.game import Game, internals
from tabletop_rules.errors import listing
from tabletop_rules.rules.json_values import plain
from tabletop_rules.simulation.intervals import wilson
from tabletop_rules.simulation.measures import Length, Standing
from tabletop_rules.simulation.plan import Plan
from tabletop_rules.simulation.playing import title
from tabletop_rules.simulation.tally import Tally
from tabletop_rules.simulation.text import columns, counted, span

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@attrs.frozen
class Report:
    """The result of :func:`simulate`. ``print`` shows it as a table.

    An unfinished game counts in every figure: nobody wins it, and its length and scores are
    those at the move limit.
    """

    game: Game
    """What was played."""
    seed: str
    """The seed that gives this report again."""
    games: int
    """How many games were played."""
    unfinished: int
    """How many of them were stopped at the move limit."""
    move_limit: int
    """The most moves that a game was allowed."""
    bots: tuple[Standing, ...]
    """The results by bot, in the order in which the bots were listed."""
    seats: tuple[Standing, ...]
    """The results by seat."""
    length: Length
    """The games' lengths."""
    unused_verbs: tuple[str, ...]
    """The verbs of the game's actions that no bot ever chose."""
    sides: tuple[Standing, ...] = ()
    """The results by side, each over the games that had it. Empty if every seat played alone."""

    def __str__(self) -> str:
        length = self.length
        interval = f" ({span(length.interval, '.1f')})" if length.interval else ""
        rows = [*_rows("By bot", self.bots), [""] * 5, *_rows("By seat", self.seats)]
        rows += [[""] * 5, *_rows("By side", self.sides)] if self.sides else []
        played = f"{counted(self.games, 'game')}, seed {self.seed}"
        return "\n".join(
            [
                f"{title(self.game)}, {counted(self.game.players, 'seat')}: {played}",
                "",
                *columns(rows),
                "",
                f"A game takes {length.mean:.1f} moves on average{interval}. "
                f"The shortest took {length.shortest:,}, the longest {length.longest:,}.",
                *caveats(self),
            ]
        )

    def to_json(self) -> dict[str, Any]:
        """The report as a dict for ``json.dumps``. It has no timing, and no empty ``sides``."""
        game, fields = self.game, attrs.fields(Report)[1 : None if self.sides else -1]
        return {
            "game": game.name,
            "players": game.players,
            "variants": list(game.variants),
            "options": plain(game.options),
            **{f.name: plain(getattr(self, f.name)) for f in fields},
        }

    def plot(self, path: str | os.PathLike[str] | None = None) -> "Figure":
        """A figure of the win rates and the lengths, saved if given a path. It needs ``plot``."""
        from tabletop_rules.simulation.plots import report_figure, saved

        return saved(report_figure(self), path)


def report_of(plan: Plan, side: int, tally: Tally) -> Report:
    """The report on one side of a plan."""
    length, counts = tally.moments("length"), tuple(sorted(tally.lengths.items()))
    return Report(
        game=plan.sides[side],
        seed=plan.seed,
        games=length.count,
        unfinished=tally.unfinished,
        move_limit=plan.move_limit,
        bots=tuple(_standing(tally, "bot", i, bot.name) for i, bot in enumerate(plan.bots[side])),
        seats=tuple(_standing(tally, "seat", i, f"seat {i}") for i in range(tally.players)),
        length=Length(length.mean, length.interval(), counts[0][0], counts[-1][0], counts),
        unused_verbs=tuple(sorted(set(internals(plan.sides[side]).table.verbs) - tally.verbs)),
        sides=_sides(tally, length.count),
    )


def caveats(report: Report) -> Iterator[str]:
    """Sentences on what the figures leave out: games that did not end, and moves never made."""
    name = title(report.game)
    if report.unfinished:
        yield (
            f"Unfinished after {counted(report.move_limit, 'move')}: "
            f"{counted(report.unfinished, 'game')} of {name}, won by nobody."
        )
    if verbs := report.unused_verbs:
        yield (
            f"No bot ever chose {listing(map(repr, verbs))} in {name}, "
            f"so the figures say nothing about {'it' if len(verbs) == 1 else 'them'}."
        )


def _sides(tally: Tally, games: int) -> tuple[Standing, ...]:
    def name(side: tuple[int, ...]) -> str:
        count = tally.moments("side wins", side).count
        when = f", in {counted(count, 'game')}" if count < games else ""
        return f"seat{'s' * (len(side) > 1)} {listing(side, 'and')}{when}"

    if all(len(side) == 1 for side in tally.sides):
        return ()
    return tuple([_standing(tally, "side", side, name(side)) for side in sorted(tally.sides)])


def _standing(tally: Tally, kind: str, index: int | tuple[int, ...], name: str) -> Standing:
    wins, score = tally.moments(f"{kind} wins", index), tally.moments(f"{kind} score", index)
    return Standing(name, wins.mean, wilson(wins.mean, wins.count), score.mean, score.interval())


def _rows(heading: str, standings: tuple[Standing, ...]) -> list[list[str]]:
    return [[heading, "wins", "95% interval", "score", "95% interval"]] + [
        [
            each.name,
            f"{each.win_rate:.1%}",
            span(each.win_rate_interval, ".1%"),
            f"{each.score:.1f}",
            span(each.score_interval, ".1f"),
        ]
        for each in standings
    ]
