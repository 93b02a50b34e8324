"""Figures of a report and of a comparison. Importing this needs matplotlib."""

import os
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Final, Protocol

from tabletop_rules.engine.game import Game
from tabletop_rules.errors import SetupError, listing
from tabletop_rules.extras import needs_extra
from tabletop_rules.simulation.measures import Difference, Length, Standing, Wording
from tabletop_rules.simulation.playing import title
from tabletop_rules.simulation.text import counted, span

with needs_extra("plot"):
    from matplotlib.axes import Axes
    from matplotlib.backend_bases import FigureCanvasBase
    from matplotlib.figure import Figure, SubFigure
    from matplotlib.layout_engine import ConstrainedLayoutEngine
    from matplotlib.ticker import MaxNLocator, PercentFormatter

# Told apart with any kind of colour blindness, and in grey.
_BASE, _CHANGED = "#0072B2", "#E69F00"
_CLEAR, _FAINT = "#111111", "#858585"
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
    figure = _figure(4.0, f"{title(report.game)}: {counted(report.games, 'game')}")
    _overview(figure, [report])
    return figure


def comparison_figure(
    base: Results, changed: Results, measures: Sequence[tuple[Wording, Difference]]
) -> Figure:
    """Each difference with its interval, above the two sides' win rates and lengths."""
    pairs = f"{counted(base.games, 'pair')} of games"
    figure = _figure(7.2, f"From {title(base.game)} to {title(changed.game)}: {pairs}")
    rows = figure.add_gridspec(2, height_ratios=(1, 1.7), hspace=0.06)
    above, below = figure.add_subfigure(rows[0]), figure.add_subfigure(rows[1])
    for axes, (words, each) in zip(above.subplots(1, len(measures)), measures, strict=True):
        _difference(axes, words, each)
    note = "The change in each measure. The intervals hold together with 95% confidence."
    above.supxlabel(note, fontsize="medium", color="#555555")
    _overview(below, [base, changed])
    return figure


def check_path(path: str | os.PathLike[str]) -> None:
    """Refuse a file that a figure could not be saved as."""
    file, kinds = Path(path), FigureCanvasBase.get_supported_filetypes()
    if file.suffix[1:].lower() not in kinds:
        endings = listing([f".{kind}" for kind in sorted(kinds)])
        raise SetupError(f"cannot save a plot as {str(file)!r}: end its name with {endings}")
    if not file.parent.is_dir():
        raise SetupError(f"cannot save a plot as {str(file)!r}: there is no such folder")


def saved(figure: Figure, path: str | os.PathLike[str] | None) -> Figure:
    """The figure, after saving it if there is a path."""
    if path is not None:
        check_path(path)
        try:
            figure.savefig(path, dpi=130)
        except (OSError, RuntimeError) as error:
            raise SetupError(f"cannot save a plot as {str(path)!r}: {error}") from error
    return figure


def _figure(height: float, heading: str) -> Figure:
    figure = Figure(figsize=(11, height), layout=ConstrainedLayoutEngine(h_pad=0.1, w_pad=0.12))
    figure.suptitle(_literal(heading), fontsize="x-large", fontweight="bold", wrap=True)
    return figure


def _literal(text: str) -> str:
    return text.replace("$", r"\$")


def _difference(axes: Axes, words: Wording, each: Difference) -> None:
    low, high = each.interval or (each.difference, each.difference)
    colour, signed = _CLEAR if each.beyond_noise else _FAINT, f"+z{words.form}"
    axes.axvline(0, ymax=0.42, color=_FAINT, linestyle="--", linewidth=1)
    axes.plot([low, high], [0.2, 0.2], color=colour, linewidth=2.5, marker="|", markersize=12)
    axes.plot([each.difference], [0.2], "o", color=colour, markersize=8)
    reach = 1.2 * max(abs(low), abs(high)) or (0.05 if "%" in words.form else 1)
    axes.set(xlim=(-reach, reach), ylim=(0, 1), yticks=[])
    axes.set_title(words.label.capitalize(), fontweight="bold")
    verdict = "beyond noise" if each.beyond_noise else "within noise"
    sides = f"from {each.base:z{words.form}} to {each.changed:z{words.form}}"
    weight = "bold" if each.beyond_noise else "normal"
    axes.text(0, 0.85, sides, ha="center", color="#555555")
    axes.text(0, 0.68, f"{each.difference:{signed}}: {verdict}", ha="center", fontweight=weight)
    axes.text(0, 0.51, span(each.interval, signed), ha="center", color="#555555")
    axes.xaxis.set_major_locator(MaxNLocator(4, symmetric=True))
    if "%" in words.form:
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "left", "right"]].set_visible(False)


def _overview(figure: Figure | SubFigure, sides: Sequence[Results]) -> None:
    by_bot, by_seat, lengths = figure.subplots(1, 3)
    # Partners win together, so an even share of theirs is what the seats won on average.
    shares = [
        fmean([seat.win_rate for seat in side.seats]) if side.sides else 1 / len(side.seats)
        for side in sides
    ]
    _win_rates(by_bot, "Wins by bot", [side.bots for side in sides], shares)
    _win_rates(by_seat, "Wins by seat", [side.seats for side in sides], shares)
    _lengths(lengths, sides)
    for axes in (by_bot, by_seat, lengths):
        axes.spines[["top", "right"]].set_visible(False)
    if len(sides) > 1:
        names = [_literal(title(side.game)) for side in sides]
        figure.legend(by_bot.containers[::2], names, loc="outside lower center", ncols=2)


def _win_rates(
    axes: Axes, heading: str, sides: Sequence[Sequence[Standing]], shares: Sequence[float]
) -> None:
    players, height = len(sides[0]), 0.8 / len(sides)
    for side, (standings, colour) in enumerate(zip(sides, (_BASE, _CHANGED), strict=False)):
        rows = [row - 0.4 + height * (side + 0.5) for row in range(players)]
        rates = [each.win_rate for each in standings]
        below = [each.win_rate - each.win_rate_interval[0] for each in standings]
        above = [each.win_rate_interval[1] - each.win_rate for each in standings]
        axes.barh(rows, rates, height, color=colour)
        axes.errorbar(rates, rows, xerr=[below, above], fmt="none", color=_CLEAR, capsize=3)
        for row, each in zip(rows, standings, strict=True):
            text = f"  {each.win_rate:.1%}"
            axes.text(each.win_rate_interval[1], row, text, va="center", fontsize="small")
    for share in set(shares):
        axes.axvline(share, color=_FAINT, linestyle="--", linewidth=1, zorder=0)
    axes.set_yticks(range(players), [_literal(each.name) for each in sides[0]])
    axes.set_xlim(0, 1.2 * axes.get_xlim()[1])
    axes.set_xticks([tick for tick in axes.get_xticks() if tick <= min(1, axes.get_xlim()[1])])
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.invert_yaxis()
    axes.set_title(heading, fontweight="bold")
    axes.set_xlabel("with 95% intervals; dashed: an even share")


def _lengths(axes: Axes, sides: Sequence[Results]) -> None:
    shortest = min([side.length.shortest for side in sides])
    longest = max([side.length.longest for side in sides])
    # Bins of a whole number of moves, or some would hold more lengths than others.
    width = (longest - shortest) // _MOST_BINS + 1
    edges = [edge - 0.5 for edge in range(shortest, longest + width + 1, width)]
    for side, colour in zip(sides, (_BASE, _CHANGED), strict=False):
        lengths = [length for length, _ in side.length.counts]
        games = [count for _, count in side.length.counts]
        axes.hist(lengths, edges, weights=games, color=colour, histtype="stepfilled", alpha=0.25)
        axes.hist(lengths, edges, weights=games, color=colour, histtype="step", linewidth=1.8)
    unfinished = sum([side.unfinished for side in sides])
    axes.set_title("Game length", fontweight="bold")
    axes.set(xlabel=f"moves ({unfinished:,} unfinished)" if unfinished else "moves", ylabel="games")
