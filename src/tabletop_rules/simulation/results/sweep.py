"""How a game changes over a grid of set-ups."""

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import attrs

from tabletop_rules.errors import SetupError, quote, unknown
from tabletop_rules.simulation.intervals import NEVER_VARIED
from tabletop_rules.simulation.measures import COUNTS, OF_PLAY, Kind
from tabletop_rules.simulation.plan import Plan, Played
from tabletop_rules.simulation.results.estimates import Estimate
from tabletop_rules.simulation.results.pages import Columns, Page, Shown, form_for
from tabletop_rules.simulation.results.report import Report, caveats, report_of
from tabletop_rules.simulation.rows import Row, blank_row
from tabletop_rules.simulation.titles import counted, worded

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@attrs.frozen
class Sweep(Shown):
    """The result of :func:`sweep`. ``print`` shows it as a table."""

    setups: tuple[Row, ...] = attrs.field(hash=False)
    """Each set-up that was played, as the columns that its rows start with: its name as
    ``setup``, and ``players``, ``variants`` and ``option:NAME``."""
    reports: tuple[Report, ...] = attrs.field(repr=False)
    """For each of them, what :func:`simulate` reports for the same seed."""
    skipped: Mapping[str, str] = attrs.field(hash=False)
    """The name of each set-up that did not load, with the reason."""
    _shown: tuple[str, ...] = attrs.field(repr=False)

    @property
    def rows(self) -> tuple[Row, ...]:
        """With ``rows=True``, those of all the reports."""
        return tuple([row for report in self.reports for row in report.rows])

    def to_json(self) -> dict[str, Any]:
        """The sweep as a dict for ``json.dumps``. It holds no timing, and no rows."""
        return {
            "setups": [dict(setup) for setup in self.setups],
            "reports": [report.to_json() for report in self.reports],
            "skipped": dict(self.skipped),
        }

    def plot(self, path: str | os.PathLike[str] | None = None) -> "Figure":
        """A figure with a panel for each measure, saved if given a path. It needs ``plot``."""
        from tabletop_rules.simulation.results.plots import saved, sweep_figure

        return saved(sweep_figure(self._heading(), self._varied(), self._measures()), path)

    def _page(self) -> Page:
        columns = [["Set-up", *[setup["setup"] for setup in self.setups]]]
        columns += [[kind.label, *_cells(kind, of)] for kind, of in self._measures()]
        had = {name for report in self.reports for name in report.measures}
        bots = max([report.bots for report in self.reports], key=len)
        return [
            [self._heading(), f"Bots: {', '.join([bot.name for bot in bots])}"],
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
        return f"{name}: {counted(first.games, 'game')} for each set-up, seed {first.seed}"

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


def shown_measures(plan: Plan, show: Any) -> tuple[str, ...]:
    """The argument ``show``, checked before any game is played."""
    if show is None:
        edge = ["first_bot_edge"] * any(table.rivals for table in plan.tables)
        return ("length", "score", "advantage_0", *edge, *plan.measures)
    if isinstance(show, str) or not isinstance(show, Iterable) or not (names := tuple(show)):
        raise SetupError(f"show is a list of the names of measures, not {quote(show)}")
    games = [table.game for table in plan.tables]
    seats = [f"advantage_{seat}" for seat in range(max([game.players for game in games]))]
    counts = [name for name in blank_row(games, (), plan.events) if name.startswith(COUNTS)]
    known = ["length", "score", *seats, "first_bot_edge", *plan.measures, *OF_PLAY, *counts]
    for name in names:
        if name not in known:
            raise SetupError(unknown("measure", name, known))
    return names


def sweep_of(plan: Plan, played: Played, skipped: dict[str, str], shown: tuple[str, ...]) -> Sweep:
    """The sweep over a plan's tables."""
    reports = [report_of(plan, played, at) for at in range(len(plan.tables))]
    return Sweep(tuple([table.label for table in plan.tables]), tuple(reports), skipped, shown)
