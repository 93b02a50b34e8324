"""The figure of a sweep: each measure against one thing that was varied."""

from collections.abc import Mapping, Sequence
from itertools import cycle, pairwise
from typing import Any, Final, NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from tabletop_rules.simulation.measures import Kind
from tabletop_rules.simulation.results.estimates import Estimate
from tabletop_rules.simulation.results.plots.canvas import (
    COLOURS,
    FAINT,
    NOTE,
    canvas,
    literal,
    panels,
    shape,
)
from tabletop_rules.simulation.titles import OPTION, worded

_MOST_ACROSS: Final = 3
_MOST_TICKS: Final = 10
_LEGEND_COLUMNS: Final = 4


class _Layout(NamedTuple):
    """What runs along the bottom, and the lines that all else makes."""

    column: str
    ticks: dict[Any, float]
    is_numeric: bool
    lines: dict[str, list[tuple[float, int]]]
    """Each line's points: where it lies along the bottom, and the number of its set-up."""


def sweep_figure(
    heading: str,
    varied: Mapping[str, Sequence[Any]],
    measures: Sequence[tuple[Kind, Sequence[Estimate | None]]],
) -> Figure:
    """A panel for each measure, with a point and an interval for each set-up."""
    layout = _layout(varied)
    legend = 0.25 * shape(len(layout.lines), _LEGEND_COLUMNS)[0]
    figure = canvas(1 + legend + 3 * shape(len(measures), _MOST_ACROSS)[0], heading)
    drawn = panels(figure, [kind.label for kind, _ in measures], _MOST_ACROSS)
    for axes, (kind, estimates) in zip(drawn, measures, strict=True):
        _lines(axes, layout, estimates)
        _scales(axes, layout, kind)
    for axes in drawn[:: shape(len(measures), _MOST_ACROSS)[1]]:
        axes.set_ylabel("mean, with 95% interval", color=NOTE)
    if len(layout.lines) > 1:
        names, columns = map(literal, layout.lines), shape(len(layout.lines), _LEGEND_COLUMNS)[1]
        figure.legend(drawn[0].containers, [*names], loc="outside lower center", ncols=columns)
    return figure


def _layout(varied: Mapping[str, Sequence[Any]]) -> _Layout:
    def is_numeric(column: str) -> bool:
        return all(type(value) in (int, float) for value in varied[column])

    column = max(reversed([*varied]), key=lambda each: (len(set(varied[each])), is_numeric(each)))
    values = dict.fromkeys(varied[column])
    ticks = {value: value if is_numeric(column) else at for at, value in enumerate(values)}
    lines: dict[str, list[tuple[float, int]]] = {}
    for at, value in enumerate(varied[column]):
        name = ", ".join([worded(other, varied[other][at]) for other in varied if other != column])
        lines.setdefault(name, []).append((ticks[value], at))
    return _Layout(column, ticks, is_numeric(column), lines)


def _lines(axes: Axes, layout: _Layout, estimates: Sequence[Estimate | None]) -> None:
    gap = min([b - a for a, b in pairwise(sorted(layout.ticks.values()))], default=1)
    count, styles = len(layout.lines), zip(cycle(COLOURS), cycle("osD^vP"))
    for at, (points, (colour, marker)) in enumerate(
        zip(layout.lines.values(), styles, strict=False)
    ):
        aside = gap * min(0.06, 0.5 / count) * (at - (count - 1) / 2)  # or intervals would overlap
        found = [(x + aside, each) for x, setup in sorted(points) if (each := estimates[setup])]
        ends = [(each.mean, *(each.interval or (each.mean,) * 2)) for _, each in found]
        axes.errorbar(
            [x for x, _ in found],
            [mean for mean, _, _ in ends],
            [[mean - low for mean, low, _ in ends], [high - mean for mean, _, high in ends]],
            color=colour,
            marker=marker,
            linestyle="-" if layout.is_numeric else "none",
            capsize=3,
        )
    if not layout.is_numeric:
        axes.set_xlim(-0.5, len(layout.ticks) - 0.5)


def _scales(axes: Axes, layout: _Layout, kind: Kind) -> None:
    names = [literal(value) for value in layout.ticks]
    if len(names) <= _MOST_TICKS or not layout.is_numeric:
        slant: dict[str, Any] = {"rotation": 30, "ha": "right"} if len("".join(names)) > 30 else {}
        axes.set_xticks([*layout.ticks.values()], names, **slant)
    axes.set_xlabel("seats" if layout.column == "players" else layout.column.removeprefix(OPTION))
    if kind.is_rate:
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    if kind.is_rate and kind.scale.least < 0:  # an advantage, so 0 is fair
        axes.axhline(0, color=FAINT, linestyle="--", linewidth=1, zorder=0)
