"""How a game changes over some set-ups."""

from collections.abc import Mapping, Sequence
from itertools import cycle, pairwise
from typing import TYPE_CHECKING, Any, Final, NamedTuple

import attrs

from tabletop_rules.simulation.intervals import NEVER_VARIED
from tabletop_rules.simulation.measures import COUNTS, Kind
from tabletop_rules.simulation.plan import Plan, Played
from tabletop_rules.simulation.results.figures import (
    COLOURS,
    FAINT,
    NOTE,
    as_percent,
    canvas,
    literal,
    panels,
    shape,
)
from tabletop_rules.simulation.results.pages import Columns, Page, Result, form_for
from tabletop_rules.simulation.results.report import Estimate, Report, caveats, report_of
from tabletop_rules.simulation.rows import Row
from tabletop_rules.simulation.titles import OPTION, counted, shown_seed, worded
from tabletop_rules.simulation.uptake import ignored

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


_MOST_ACROSS: Final = 3
_MOST_TICKS: Final = 10
_LEGEND_COLUMNS: Final = 4


@attrs.frozen
class Sweep(Result):
    """The result of :func:`sweep`. ``print`` shows it as a table."""

    setups: tuple[Row, ...] = attrs.field(hash=False)
    """Each set-up that was played, as the columns that its rows start with: its name as
    ``setup``, and ``players``, ``variants`` and ``option:NAME``."""
    reports: tuple[Report, ...] = attrs.field(repr=False)
    """For each of them, what :func:`simulate` reports for the same seed."""
    skipped: Mapping[str, str] = attrs.field(hash=False)
    """The name of each set-up that did not load, with the reason."""
    _shown: tuple[str, ...] = attrs.field(repr=False)
    _ignored: tuple[str, ...] = attrs.field(repr=False)

    @property
    def rows(self) -> tuple[Row, ...]:
        """With ``rows=True``, those of all the reports."""
        return tuple([row for report in self.reports for row in report.rows])

    def _figure(self) -> "Figure":
        """A panel for each measure, with a point and an interval for each set-up."""
        chart, measures = _chart(self._varied()), self._measures()
        legend = 0.25 * shape(len(chart.lines), _LEGEND_COLUMNS)[0]
        figure = canvas(1 + legend + 3 * shape(len(measures), _MOST_ACROSS)[0], self._heading())
        drawn = panels(figure, [kind.label for kind, _ in measures], _MOST_ACROSS)
        for axes, (kind, estimates) in zip(drawn, measures, strict=True):
            _lines(axes, chart, estimates)
            _scales(axes, chart, kind)
        for axes in drawn[:: shape(len(measures), _MOST_ACROSS)[1]]:
            axes.set_ylabel("mean, with 95% interval", color=NOTE)
        if len(chart.lines) > 1:
            names, columns = map(literal, chart.lines), shape(len(chart.lines), _LEGEND_COLUMNS)[1]
            figure.legend(drawn[0].containers, [*names], loc="outside lower center", ncols=columns)
        return figure

    def _page(self) -> Page:
        columns = [["Set-up", *[setup["setup"] for setup in self.setups]]]
        columns += [[kind.label, *_cells(kind, of)] for kind, of in self._measures()]
        had = {name for report in self.reports for name in report.measures}
        bots = max([report.bots for report in self.reports], key=len)
        return [
            [self._heading(), f"Bots: {', '.join([bot.name for bot in bots])}"],
            self._ignored,
            Columns([list(zip(*columns, strict=True))]),
            [
                "± is the longer side of each figure's own 95% interval.",
                *[f"No game had the measure {name!r}." for name in self._shown if name not in had],
                *[f"Skipped {name}: {reason}" for name, reason in self.skipped.items()],
                *dict.fromkeys([line for report in self.reports for line in caveats(report)]),
            ],
        ]

    def _heading(self) -> str:
        first, setup = self.reports[0], self.setups[0]
        fixed = [column for column in setup if column not in ("setup", *self._varied())]
        fixed = [column for column in fixed if column != "variants" or first.game.variants]
        name = ", ".join([first.game.name, *[worded(column, setup[column]) for column in fixed]])
        return (
            f"{name}: {counted(first.games, 'game')} for each set-up, seed {shown_seed(first.seed)}"
        )

    def _varied(self) -> dict[str, list[Any]]:
        """The columns that differ between the set-ups, with each set-up's value."""
        names = [name for name in self.setups[0] if name != "setup"]
        columns = {name: [setup[name] for setup in self.setups] for name in names}
        varied = {name: values for name, values in columns.items() if len(set(values)) > 1}
        return varied or {"players": columns["players"]}

    def _measures(self) -> list[tuple[Kind, list[Estimate | None]]]:
        """Each measure to show that some game had, with its estimate in each set-up."""
        kinds = {name: kind for report in self.reports for name, kind in report._kinds.items()}
        shown = [name for name in self._shown if name in kinds] or ["length"]
        return [(kinds[name], [_estimate(each, name) for each in self.reports]) for name in shown]


def _estimate(report: Report, name: str) -> Estimate | None:
    never = Estimate(0, None, NEVER_VARIED, report.games) if name.startswith(COUNTS) else None
    return report.measures.get(name, never)


def _cells(kind: Kind, estimates: list[Estimate | None]) -> list[str]:
    intervals = [each.interval for each in estimates if each and each.interval]
    form = form_for(min(intervals, key=lambda ends: ends[1] - ends[0], default=None), kind.is_rate)

    def cell(each: Estimate) -> str:
        if each.interval is None:
            return f"{each.mean:{form}} ({each.reason})"
        margin = max(each.mean - each.interval[0], each.interval[1] - each.mean)
        return f"{each.mean:{form}} ± {margin:{form}}"

    return [cell(each) if each else "" for each in estimates]


def sweep_of(plan: Plan, played: Played, skipped: dict[str, str], shown: tuple[str, ...]) -> Sweep:
    """The sweep over a plan's set-ups."""
    reports = [report_of(plan, played, at) for at in range(len(plan.setups))]
    labels = [setup.label for setup in plan.setups]
    unused = [
        f"The figures for {label['setup']} do not show what its rules do: {clause}."
        for label, tally in zip(labels, played.tallies, strict=True)
        for clause in ignored(tally.signs)
    ]
    return Sweep(tuple(labels), tuple(reports), skipped, shown, tuple(unused))


class _Chart(NamedTuple):
    """What runs along the bottom, and the lines that all else makes."""

    column: str
    ticks: dict[Any, float]
    is_numeric: bool
    lines: dict[str, list[tuple[float, int]]]
    """Each line's points: where it lies along the bottom, and the number of its set-up."""


def _chart(varied: Mapping[str, Sequence[Any]]) -> _Chart:
    def is_numeric(column: str) -> bool:
        return all(type(value) in (int, float) for value in varied[column])

    column = max(reversed([*varied]), key=lambda each: (len(set(varied[each])), is_numeric(each)))
    values = dict.fromkeys(varied[column])
    ticks = {value: value if is_numeric(column) else at for at, value in enumerate(values)}
    lines: dict[str, list[tuple[float, int]]] = {}
    for at, value in enumerate(varied[column]):
        name = ", ".join([worded(other, varied[other][at]) for other in varied if other != column])
        lines.setdefault(name, []).append((ticks[value], at))
    return _Chart(column, ticks, is_numeric(column), lines)


def _lines(axes: "Axes", chart: _Chart, estimates: Sequence[Estimate | None]) -> None:
    gap = min([b - a for a, b in pairwise(sorted(chart.ticks.values()))], default=1)
    count, styles = len(chart.lines), zip(cycle(COLOURS), cycle("osD^vP"))
    for at, (points, (colour, marker)) in enumerate(
        zip(chart.lines.values(), styles, strict=False)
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
            linestyle="-" if chart.is_numeric else "none",
            capsize=3,
        )
    if not chart.is_numeric:
        axes.set_xlim(-0.5, len(chart.ticks) - 0.5)


def _scales(axes: "Axes", chart: _Chart, kind: Kind) -> None:
    names = [literal(value) for value in chart.ticks]
    if len(names) <= _MOST_TICKS or not chart.is_numeric:
        slant: dict[str, Any] = {"rotation": 30, "ha": "right"} if len("".join(names)) > 30 else {}
        axes.set_xticks([*chart.ticks.values()], names, **slant)
    axes.set_xlabel("seats" if chart.column == "players" else chart.column.removeprefix(OPTION))
    if kind.is_rate:
        as_percent(axes.yaxis)
    if kind.is_rate and kind.scale.least < 0:  # an advantage, so 0 is fair
        axes.axhline(0, color=FAINT, linestyle="--", linewidth=1, zorder=0)
