"""Figures of a report and of a comparison."""

from collections.abc import Sequence
from statistics import fmean
from typing import Final, Protocol

from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from tabletop_rules.engine.game import Game
from tabletop_rules.simulation.measures import Kind
from tabletop_rules.simulation.results.estimates import Difference, Length, Standing
from tabletop_rules.simulation.results.pages import form_for, span
from tabletop_rules.simulation.results.plots.canvas import (
    CLEAR,
    COLOURS,
    FAINT,
    NOTE,
    canvas,
    literal,
    panels,
    shape,
)
from tabletop_rules.simulation.titles import counted, title

_MOST_ACROSS: Final = 4
_MOST_BINS: Final = 30


class Results(Protocol):
    """What a figure shows of a report."""

    @property
    def game(self) -> Game: ...
    @property
    def games(self) -> int: ...
    @property
    def unfinished(self) -> int: ...
    @property
    def bots(self) -> Sequence[Standing]: ...
    @property
    def seats(self) -> Sequence[Standing]: ...
    @property
    def length(self) -> Length: ...
    @property
    def sides(self) -> Sequence[Standing]: ...


def report_figure(report: Results) -> Figure:
    """Win rates by bot and by seat, and the games' lengths."""
    figure = canvas(4.0, f"{title(report.game)}: {counted(report.games, 'game')}")
    _overview(figure, [report])
    return figure


def comparison_figure(
    base: Results, changed: Results, measures: Sequence[tuple[Kind, Difference]]
) -> Figure:
    """Each difference with its interval, above the two sides' win rates and lengths."""
    pairs = f"{counted(base.games, 'pair')} of games"
    height = 2.3 * shape(len(measures), _MOST_ACROSS)[0] + 0.3
    figure = canvas(height + 4.6, f"From {title(base.game)} to {title(changed.game)}: {pairs}")
    rows = figure.add_gridspec(2, height_ratios=(height, 4.4), hspace=0.06)
    above, below = figure.add_subfigure(rows[0]), figure.add_subfigure(rows[1])
    drawn = panels(above, [kind.label for kind, _ in measures], _MOST_ACROSS)
    for axes, (kind, each) in zip(drawn, measures, strict=True):
        _difference(axes, kind, each)
    note = "The change in each measure. The intervals hold together with 95% confidence."
    above.supxlabel(note, fontsize="medium", color=NOTE)
    _overview(below, [base, changed])
    return figure


def _difference(axes: Axes, kind: Kind, each: Difference) -> None:
    low, high = each.interval or (each.difference, each.difference)
    form = form_for(each.interval, kind.is_rate)
    colour, signed = CLEAR if each.beyond_noise else FAINT, f"+{form}"
    axes.axvline(0, ymax=0.42, color=FAINT, linestyle="--", linewidth=1)
    axes.plot([low, high], [0.2, 0.2], color=colour, linewidth=2.5, marker="|", markersize=12)
    axes.plot([each.difference], [0.2], "o", color=colour, markersize=8)
    reach = 1.2 * max(abs(low), abs(high)) or (0.05 if kind.is_rate else 1)
    axes.set(xlim=(-reach, reach), ylim=(0, 1), yticks=[])
    verdict = (
        "beyond noise" if each.beyond_noise else "within noise" if each.interval else "not judged"
    )
    sides = f"from {each.base:{form}} to {each.changed:{form}}"
    weight = "bold" if each.beyond_noise else "normal"
    axes.text(0, 0.85, sides, ha="center", color=NOTE)
    axes.text(0, 0.68, f"{each.difference:{signed}}: {verdict}", ha="center", fontweight=weight)
    axes.text(0, 0.51, span(each.interval, signed, each.reason), ha="center", color=NOTE)
    axes.xaxis.set_major_locator(MaxNLocator(4, symmetric=True))
    if kind.is_rate:
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.spines["left"].set_visible(False)


def _overview(figure: Figure | SubFigure, sides: Sequence[Results]) -> None:
    by_bot, by_seat, lengths = panels(figure, ["wins by bot", "wins by seat", "game length"], 3)
    # Partners win together, so an even share of theirs is what the seats won on average.
    shares = [
        fmean([seat.win_rate for seat in side.seats]) if side.sides else 1 / len(side.seats)
        for side in sides
    ]
    _win_rates(by_bot, [side.bots for side in sides], shares)
    _win_rates(by_seat, [side.seats for side in sides], shares)
    _lengths(lengths, sides)
    if len(sides) > 1:
        names = [literal(title(side.game)) for side in sides]
        figure.legend(by_bot.containers[::2], names, loc="outside lower center", ncols=2)


def _win_rates(axes: Axes, sides: Sequence[Sequence[Standing]], shares: Sequence[float]) -> None:
    players, height = len(sides[0]), 0.8 / len(sides)
    for side, (standings, colour) in enumerate(zip(sides, COLOURS, strict=False)):
        rows = [row - 0.4 + height * (side + 0.5) for row in range(players)]
        rates = [each.win_rate for each in standings]
        below = [each.win_rate - each.win_rate_interval[0] for each in standings]
        above = [each.win_rate_interval[1] - each.win_rate for each in standings]
        axes.barh(rows, rates, height, color=colour)
        axes.errorbar(rates, rows, xerr=[below, above], fmt="none", color=CLEAR, capsize=3)
        for row, each in zip(rows, standings, strict=True):
            text = f"  {each.win_rate:.1%}"
            axes.text(each.win_rate_interval[1], row, text, va="center", fontsize="small")
    for share in set(shares):
        axes.axvline(share, color=FAINT, linestyle="--", linewidth=1, zorder=0)
    axes.set_yticks(range(players), [literal(each.name) for each in sides[0]])
    axes.set_xlim(0, 1.2 * axes.get_xlim()[1])
    axes.set_xticks([tick for tick in axes.get_xticks() if tick <= min(1, axes.get_xlim()[1])])
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.invert_yaxis()
    axes.set_xlabel("with 95% intervals; dashed: an even share")


def _lengths(axes: Axes, sides: Sequence[Results]) -> None:
    shortest = min([side.length.shortest for side in sides])
    longest = max([side.length.longest for side in sides])
    # Bins of a whole number of moves, or some would hold more lengths than others.
    width = (longest - shortest) // _MOST_BINS + 1
    edges = [edge - 0.5 for edge in range(shortest, longest + width + 1, width)]
    for side, colour in zip(sides, COLOURS, strict=False):
        lengths = [length for length, _ in side.length.counts]
        games = [count for _, count in side.length.counts]
        axes.hist(lengths, edges, weights=games, color=colour, histtype="stepfilled", alpha=0.25)
        axes.hist(lengths, edges, weights=games, color=colour, histtype="step", linewidth=1.8)
    unfinished = sum([side.unfinished for side in sides])
    axes.set(xlabel=f"moves ({unfinished:,} unfinished)" if unfinished else "moves", ylabel="games")
