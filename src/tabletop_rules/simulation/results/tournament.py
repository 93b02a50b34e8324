"""How several bots rank."""

import os
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import attrs

from tabletop_rules.engine.game import Game
from tabletop_rules.shapes.values import plain
from tabletop_rules.simulation.intervals import wilson
from tabletop_rules.simulation.plan import Plan, Played
from tabletop_rules.simulation.ratings import head_to_head, ratings
from tabletop_rules.simulation.results.estimates import Estimate, Standing
from tabletop_rules.simulation.results.pages import Cells, Columns, Page, Shown, span
from tabletop_rules.simulation.results.report import game_json, heading, standing
from tabletop_rules.simulation.rows import Row
from tabletop_rules.simulation.titles import counted

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@attrs.frozen
class Tournament(Shown):
    """The result of :func:`tournament`. ``print`` shows it as two tables."""

    game: Game
    """What was played."""
    seed: str
    """The seed that gives this tournament again."""
    games: int
    """How many games were played in all."""
    unfinished: int
    """How many of them were stopped at the move limit. They count as draws."""
    bots: tuple[Standing, ...]
    """Each bot's wins and scores for a seat, over the games that it played, best rated first."""
    ratings: Mapping[str, Estimate] = attrs.field(hash=False)
    """Each bot's rating, best first. Their mean is 0. A bot that is 400 above another finishes
    ahead of it ten times as often as behind."""
    head_to_head: Mapping[str, Mapping[str, Estimate]] = attrs.field(hash=False, repr=False)
    """``head_to_head[a][b]`` is how often ``a`` finished ahead of ``b``, if they met. A draw counts
    as half."""
    rows: tuple[Row, ...] = attrs.field(hash=False, repr=False)
    """With ``rows=True``, a flat dict for each game."""
    _remark: str = attrs.field(default="", repr=False)

    def to_json(self) -> dict[str, Any]:
        """The tournament as a dict for ``json.dumps``. It holds no timing, and no rows."""
        names = [field.name for field in attrs.fields(Tournament)[1:-2]]
        return game_json(self.game) | {name: plain(getattr(self, name)) for name in names}

    def plot(self, path: str | os.PathLike[str] | None = None) -> "Figure":
        """A figure of both tables, saved if given a path. It needs the extra ``plot``."""
        from tabletop_rules.simulation.results.plots import saved, tournament_figure

        name = heading(self.game, self.games, self.seed)
        return saved(tournament_figure(name, self.ratings, self.head_to_head), path)

    def _page(self) -> Page:
        ranking: list[Cells] = [["Bot", "rating", "95% interval", "games", "wins"]]
        for bot, each in zip(self.bots, self.ratings.values(), strict=True):
            rating = [f"{each.mean:+z.0f}", span(each.interval, "+z.0f", each.reason)]
            ranking.append([bot.name, *rating, f"{each.games:,}", f"{bot.win_rate:.1%}"])
        meetings: list[Cells] = [["Finished ahead of", *self.ratings]]
        for name, rivals in self.head_to_head.items():
            meetings.append([name, *[_cell(rivals.get(rival)) for rival in self.ratings]])
        first = [heading(self.game, self.games, self.seed)]
        return [first, Columns([ranking]), Columns([meetings]), [*self._caveats()]]

    def _caveats(self) -> Iterator[str]:
        if not all(each.interval for each in self.ratings.values()):
            yield "Some bots never finished ahead of the others, or level with them."
            yield "So the ratings have no intervals, and the gaps may be far wider."
        if self._remark:
            yield f"{self._remark.capitalize()}."
        if self.unfinished:
            yield f"Unfinished, and counted as draws: {counted(self.unfinished, 'game')}."


def _cell(each: Estimate | None) -> str:
    if each is None or each.interval is None:
        return ""
    return f"{each.mean:.0%} ({each.interval[0] * 100:.0f} to {each.interval[1] * 100:.0f})"


def tournament_of(plan: Plan, played: Played) -> Tournament:
    """The tournament at a plan's one table."""
    (table,), (tally,) = plan.tables, played.tallies
    names = [bot.name for bot in table.bots]
    rated, met = ratings(len(names), tally.meetings), head_to_head(tally.meetings)
    order = sorted(range(len(names)), key=lambda bot: -round(rated[bot][0], 6))

    def rating(bot: int) -> Estimate:
        return Estimate(rated[bot][0], *rated[bot][1], tally.moments(("bot wins", bot)).size)

    def meeting(one: int, other: int) -> Estimate:
        points, games = met[one, other]
        return Estimate(rate := float(points / games), wilson(rate, games), None, games)

    return Tournament(
        game=table.game,
        seed=plan.seed,
        games=tally.games,
        unfinished=tally.unfinished,
        bots=tuple([standing(tally, "bot", bot, names[bot]) for bot in order]),
        ratings={names[bot]: rating(bot) for bot in order},
        head_to_head={
            names[one]: {
                names[other]: meeting(one, other) for other in order if (one, other) in met
            }
            for one in order
        },
        rows=tuple(played.rows),
        remark=table.seating.remark,
    )
