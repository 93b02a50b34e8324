"""How several bots rank."""

import math
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

import attrs

from tabletop_rules.simulation.intervals import wilson
from tabletop_rules.simulation.plan import Plan, Played
from tabletop_rules.simulation.ratings import head_to_head, ratings
from tabletop_rules.simulation.results.figures import CLEAR, COLOURS, FAINT, canvas, literal, panels
from tabletop_rules.simulation.results.pages import Cells, Columns, Page, span
from tabletop_rules.simulation.results.report import Estimate, OfOneGame, Standing, standing
from tabletop_rules.simulation.titles import counted

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


@attrs.frozen
class Tournament(OfOneGame):
    """The result of :func:`tournament`. ``print`` shows it as two tables.

    An unfinished game counts as a draw.
    """

    bots: tuple[Standing, ...]
    """Each bot's wins and scores for a seat, over the games that it played, best rated first."""
    ratings: Mapping[str, Estimate] = attrs.field(hash=False)
    """Each bot's rating, best first. Their mean is 0. A bot that is 400 above another finishes
    ahead of it ten times as often as behind."""
    head_to_head: Mapping[str, Mapping[str, Estimate]] = attrs.field(hash=False, repr=False)
    """``head_to_head[a][b]`` is how often ``a`` finished ahead of ``b``, if they met. A draw counts
    as half."""

    def _figure(self) -> "Figure":
        """The ratings with their intervals, beside the head-to-head table."""
        names = [*map(literal, self.ratings)]
        figure = canvas(2.4 + 0.5 * len(names), self._heading())
        left, right = panels(figure, ["rating", "how often it finished ahead"], 2)
        _draw_ratings(left, self.ratings)
        _draw_meetings(right, self.head_to_head)
        for axes in (left, right):
            axes.set_yticks(range(len(names)), names)
            axes.set_ylim(len(names) - 0.5, -0.5)
        right.set_xticks(range(len(names)), names, rotation=20 * (len(names) > 4))
        return figure

    def _page(self) -> Page:
        ranking: list[Cells] = [["Bot", "rating", "95% interval", "games", "wins"]]
        for bot, each in zip(self.bots, self.ratings.values(), strict=True):
            rating = [f"{each.mean:+z.0f}", span(each.interval, "+z.0f", each.reason)]
            ranking.append([bot.name, *rating, f"{each.games:,}", f"{bot.win_rate:.1%}"])
        meetings: list[Cells] = [["Finished ahead of", *self.ratings]]
        for name, rivals in self.head_to_head.items():
            meetings.append([name, *[_cell(rivals.get(rival)) for rival in self.ratings]])
        return [[self._heading()], Columns([ranking]), Columns([meetings]), [*self._caveats()]]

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
    """The tournament of a plan's one set-up."""
    (setup,), (tally,) = plan.setups, played.tallies
    names = [bot.name for bot in setup.bots]
    rated, met = ratings(len(names), tally.meetings), head_to_head(tally.meetings)
    order = sorted(range(len(names)), key=lambda bot: -round(rated[bot][0], 6))

    def rating(bot: int) -> Estimate:
        return Estimate(rated[bot][0], *rated[bot][1], tally.moments(("bot wins", bot)).size)

    def meeting(one: int, other: int) -> Estimate:
        points, games = met[one, other]
        return Estimate(rate := float(points / games), wilson(rate, games), None, games)

    return Tournament(
        game=setup.game,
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
        remark=setup.seating.remark,
    )


def _draw_ratings(axes: "Axes", ratings: Mapping[str, Estimate]) -> None:
    for row, each in enumerate(ratings.values()):
        if each.interval:
            axes.plot(each.interval, [row] * 2, color=COLOURS[0], linewidth=2.5, marker="|", ms=10)
        axes.plot([each.mean], [row], "o", color=COLOURS[0], markersize=7)
        axes.text(each.mean, row - 0.18, f"{each.mean:+z.0f}", ha="center", fontsize="small")
    axes.axvline(0, color=FAINT, linestyle="--", linewidth=1, zorder=0)
    axes.margins(x=0.08)
    reason = next(iter(ratings.values())).reason
    axes.set_xlabel(f"no intervals: {reason}" if reason else "Elo scale, with 95% intervals")


def _draw_meetings(axes: "Axes", meetings: Mapping[str, Mapping[str, Estimate]]) -> None:
    rates = [
        [rivals[name].mean if name in rivals else math.nan for name in meetings]
        for rivals in meetings.values()
    ]
    axes.imshow(rates, cmap="RdBu", vmin=0, vmax=1, aspect="auto")
    for row, of_bot in enumerate(rates):
        for column, rate in enumerate(of_bot):
            if not math.isnan(rate):
                colour = "white" if abs(rate - 0.5) > 0.3 else CLEAR
                axes.text(column, row, f"{rate:.0%}", ha="center", va="center", color=colour)
    axes.set_xlabel("of this bot")
    axes.spines[:].set_visible(False)
