"""The figure of a tournament."""

import math
from collections.abc import Mapping

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tabletop_rules.simulation.results.estimates import Estimate
from tabletop_rules.simulation.results.plots.canvas import (
    CLEAR,
    COLOURS,
    FAINT,
    canvas,
    literal,
    panels,
)


def tournament_figure(
    heading: str, ratings: Mapping[str, Estimate], meetings: Mapping[str, Mapping[str, Estimate]]
) -> Figure:
    """The ratings with their intervals, beside the head-to-head table."""
    figure, names = canvas(2.4 + 0.5 * len(ratings), heading), [*map(literal, ratings)]
    left, right = panels(figure, ["rating", "how often it finished ahead"], 2)
    _ratings(left, ratings)
    _meetings(right, meetings)
    for axes in (left, right):
        axes.set_yticks(range(len(names)), names)
        axes.set_ylim(len(names) - 0.5, -0.5)
    right.set_xticks(range(len(names)), names, rotation=20 * (len(names) > 4))
    return figure


def _ratings(axes: Axes, ratings: Mapping[str, Estimate]) -> None:
    for row, each in enumerate(ratings.values()):
        if each.interval:
            axes.plot(each.interval, [row] * 2, color=COLOURS[0], linewidth=2.5, marker="|", ms=10)
        axes.plot([each.mean], [row], "o", color=COLOURS[0], markersize=7)
        axes.text(each.mean, row - 0.18, f"{each.mean:+z.0f}", ha="center", fontsize="small")
    axes.axvline(0, color=FAINT, linestyle="--", linewidth=1, zorder=0)
    axes.margins(x=0.08)
    reason = next(iter(ratings.values())).reason
    axes.set_xlabel(f"no intervals: {reason}" if reason else "Elo scale, with 95% intervals")


def _meetings(axes: Axes, meetings: Mapping[str, Mapping[str, Estimate]]) -> None:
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
