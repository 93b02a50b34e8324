"""What a simulation found, as figures, as a page and as a picture."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import TYPE_CHECKING, Any, Final

import attrs

from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import listing
from tabletop_rules.simulation.intervals import (
    NEVER_VARIED,
    TOO_FEW,
    Bounds,
    Interval,
    Scale,
    across_runs,
    of_mean,
    wilson,
)
from tabletop_rules.simulation.measures import (
    COUNTS,
    EVENTS,
    MOVES,
    OF_PLAY,
    Kind,
    built_in,
    custom,
)
from tabletop_rules.simulation.plan import Key, Plan, Played, Tally
from tabletop_rules.simulation.results.figures import (
    CLEAR,
    COLOURS,
    FAINT,
    as_percent,
    canvas,
    literal,
    panels,
)
from tabletop_rules.simulation.results.pages import Cells, Columns, Page, Result, form_for, span
from tabletop_rules.simulation.rows import Row
from tabletop_rules.simulation.titles import counted, shown_seed, title

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure, SubFigure

FOR_DETAILS: Final = "For the counts of moves and events, use --details or with_details()."
_MOST_BINS: Final = 30


@attrs.frozen
class Standing:
    """How one bot fared over all seats, or one seat or side over all bots."""

    name: str
    """The bot's name, or ``"seat 0"`` and so on."""
    win_rate: float
    """Its share of the wins, as a fraction of all games. Sides that tie split a win."""
    win_rate_interval: tuple[float, float]
    """The 95% interval for ``win_rate``."""
    score: float
    """Its mean score."""
    score_interval: tuple[float, float] | None
    """The 95% interval for ``score``, or ``None`` if it was the same in every game."""


@attrs.frozen
class Length:
    """How many moves the games took."""

    mean: float
    """The mean length."""
    interval: tuple[float, float] | None
    """The 95% interval for ``mean``, or ``None`` if it was the same in every game."""
    shortest: int
    """The length of the shortest game."""
    longest: int
    """The length of the longest game."""
    counts: tuple[tuple[int, int], ...] = attrs.field(repr=False)
    """Each length that occurred, in rising order, with its number of games."""


@attrs.frozen
class Estimate:
    """A figure that the games point to: the mean of a measure, or a bot's rating."""

    mean: float
    """The figure."""
    interval: tuple[float, float] | None
    """Its 95% interval, or ``None`` if the games cannot support one."""
    reason: str | None
    """Why there is no interval, in a few words."""
    games: int
    """How many games it rests on."""


@attrs.frozen
class OfOneGame(Result):
    """What a report and a tournament share."""

    game: Game
    """What was played."""
    seed: str
    """The seed that gives this result again."""
    games: int
    """How many games were played."""
    unfinished: int
    """How many of them were stopped at the move limit."""
    rows: tuple[Row, ...] = attrs.field(default=(), hash=False, repr=False, kw_only=True)
    """With ``rows=True``, a flat dict for each game. :func:`replay` gives its match."""
    _remark: str = attrs.field(default="", repr=False, kw_only=True)

    def _heading(self) -> str:
        played = f"{counted(self.games, 'game')}, seed {shown_seed(self.seed)}"
        return f"{title(self.game)}, {counted(self.game.players, 'seat')}: {played}"


@attrs.frozen
class Report(OfOneGame):
    """The result of :func:`simulate`. ``print`` shows it as a table.

    An unfinished game counts in every figure that it can: nobody wins it, and its length and
    scores are those at the move limit.
    """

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
    measures: Mapping[str, Estimate] = attrs.field(factory=dict, hash=False, repr=False)
    """The built-in measures and yours, by name. One that no game had is left out."""
    _kinds: Mapping[str, Kind] = attrs.field(factory=dict, eq=False, repr=False)
    _training: str = attrs.field(default="", repr=False)

    def _figure(self) -> "Figure":
        figure = canvas(4.0, f"{title(self.game)}: {counted(self.games, 'game')}")
        draw_overview(figure, [self])
        return figure

    def _page(self) -> Page:
        return [
            [self._heading()],
            [*self._findings(), *caveats(self)],
            Columns([*self._standings()]),
            Columns([*self._measures()]),
            [] if self._has_details else [FOR_DETAILS],
        ]

    def _findings(self) -> Iterator[str]:
        def within(interval: Interval | None, form: str) -> str:
            return f" ({span(interval, form)})" if interval else ""

        length, first = self.length, self.measures["advantage_0"]
        best, *others = sorted(self.bots, key=lambda bot: -bot.win_rate)
        if "first_bot_edge" in self.measures and best.win_rate > others[-1].win_rate:
            rate = f"{best.win_rate:.1%} of games{within(best.win_rate_interval, '.1%')}"
            yield f"{best.name} won most: {rate}."
        if others and len(self.sides) != 1:
            by = f"{first.mean:+z.1%}{within(first.interval, '+z.1%')}"
            yield f"The first seat's advantage is {by}."
        yield (
            f"A game takes {length.mean:.1f} moves on average{within(length.interval, '.1f')}. "
            f"The shortest took {length.shortest:,}, the longest {length.longest:,}."
        )

    def _standings(self) -> Iterator[list[Cells]]:
        above = [f"{self.measures[f'advantage_{at}'].mean:+z.1%}" for at in range(len(self.seats))]
        has_rivals = len(self.seats) > 1 and len(self.sides) != 1
        reason = NEVER_VARIED if self.games > 1 else TOO_FEW
        for name, standings, last in (
            ("By bot", self.bots, []),
            ("By seat", self.seats, ["advantage", *above] if has_rivals else []),
            ("By side", self.sides, []),
        ):
            rows = [[name, "wins", "95% interval", "score", "95% interval"]]
            rows += [_cells(each, reason) for each in standings]
            if standings:
                yield [[*row, last[at] if last else ""] for at, row in enumerate(rows)]

    def _measures(self) -> Iterator[list[Cells]]:
        seats = [f"advantage_{seat}" for seat in range(len(self.seats))]
        above = ("length", "score", "first_bot_edge", *seats)
        names = [n for n in self.measures if n not in above and tells(n, self._kinds[n], self)]
        for group, listed in grouped(names, self._has_details):
            rows: list[Cells] = [[group, "mean", "95% interval"]]
            for name in listed:
                each, kind = self.measures[name], self._kinds[name]
                form = form_for(each.interval, kind.is_rate)
                label = partial_label(kind, each.games, self.games, "game")
                rows.append([label, f"{each.mean:{form}}", span(each.interval, form, each.reason)])
            yield rows


def report_of(plan: Plan, played: Played, at: int) -> Report:
    """The report on one set-up of a plan."""
    setup, tally = plan.setups[at], played.tallies[at]
    kinds = kinds_of(plan.measures, [setup.game], tally)
    estimates = {name: estimate(tally, name, kind.scale) for name, kind in kinds.items()}
    if "edge:0" in tally.sums:
        kinds["first_bot_edge"] = kind = built_in("first_bot_edge", setup.game)
        estimates["first_bot_edge"] = estimate(tally, "edge:0", kind.scale)
    length, counts = estimates["length"], tuple(sorted(tally.lengths.items()))
    unused = [verb for verb in description_of(setup.game).moves.verbs if MOVES + verb not in kinds]
    return Report(
        game=setup.game,
        seed=plan.seed,
        games=tally.games,
        unfinished=tally.unfinished,
        move_limit=plan.move_limit,
        bots=tuple(standing(tally, "bot", i, bot.name) for i, bot in enumerate(setup.bots)),
        seats=tuple(standing(tally, "seat", i, f"seat {i}") for i in range(setup.game.players)),
        length=Length(length.mean, length.interval, counts[0][0], counts[-1][0], counts),
        unused_verbs=tuple(sorted(unused)),
        sides=_sides(tally),
        measures=estimates,
        rows=tuple(played.rows[at :: len(plan.setups)]),
        kinds=kinds,
        remark=setup.seating.remark,
        training="".join(
            f"Bots were trained {len(setup.policies)} times for each set of rules, on a "
            f"{size:,.12g}-{unit[:-1]} budget. The intervals allow for how those runs differ."
            for unit, size in plan.train.items()
        ),
    )


def kinds_of(own: Collection[str], games: Sequence[Game], *tallies: Tally) -> dict[str, Kind]:
    """The measures that some game had, in the order in which they are shown."""
    found = {key for tally in tallies for key in tally.sums if isinstance(key, str)}
    first = ["length", "score", *[f"advantage_{seat}" for seat in range(games[0].players)]]
    counts = [sorted([name for name in found if name.startswith(each)]) for each in (MOVES, EVENTS)]
    return {
        name: custom(name, all(tally.moments(name).only_bools for tally in tallies))
        if name in own
        else built_in(name, *games)
        for name in (*first, *own, *OF_PLAY, *counts[0], *counts[1])
        if name in found
    }


def estimate(tally: Tally, key: Key, scale: Scale) -> Estimate:
    """The mean of a measure, with its interval."""
    values = tally.moments(key)
    bounds = across_runs(of_mean(values, scale), values.mean, [tally.run_means(key)], scale)
    return Estimate(values.mean, *bounds, values.size)


def tells(name: str, kind: Kind, *reports: Report) -> bool:
    """Whether a measure is worth a line: it is the caller's, or was not 0 in every report."""
    means = [each.measures[name].mean for each in reports if name in each.measures]
    return kind.is_custom or any(means)


def grouped(names: Iterable[str], has_details: bool) -> list[tuple[str, list[str]]]:
    """Measures under their headings. Counts are details."""
    groups: dict[str, list[str]] = {}
    for name in [name for name in names if has_details or not name.startswith(COUNTS)]:
        headings = {MOVES: "Moves in a game", EVENTS: "Events in a game"}
        groups.setdefault(headings.get(name.partition(":")[0] + ":", "Play"), []).append(name)
    return list(groups.items())


def partial_label(kind: Kind, games: int, of: int, noun: str) -> str:
    """A measure's label, which says so if it leaves some games out."""
    return kind.label if games == of else f"{kind.label} ({counted(games, noun)})"


def caveats(report: Report) -> Iterator[str]:
    """Sentences on what the figures rest on: the bots, their seats, and the games' ends."""
    name, bots = title(report.game), [bot.name for bot in report.bots]
    if report._training:
        yield report._training
    if count := bots.count("random"):
        who = "The bots move" if count == len(bots) else f"{count} of the {len(bots)} bots move"
        yield (
            f"{who}{'s' * (1 == count < len(bots))} at random, so this describes "
            f"{'partly ' * (count < len(bots))}random play. For skilled play in every seat, "
            "name other bots or use --train."
        )
    if report._remark:
        yield f"In {name}, {report._remark}."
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


def standing(tally: Tally, kind: str, index: int | tuple[int, ...], name: str) -> Standing:
    """The wins and the scores of a bot, a seat or a side."""
    key, score = (f"{kind} wins", index), estimate(tally, (f"{kind} score", index), Scale())
    rate, runs = tally.moments(key).mean, [tally.run_means(key)]
    interval = across_runs(Bounds(wilson(rate, score.games)), rate, runs, Scale(0, 1)).interval
    return Standing(name, rate, interval or (0, 1), score.mean, score.interval)


def _sides(tally: Tally) -> tuple[Standing, ...]:
    def name(side: Sequence[int], games: int) -> str:
        when = f", in {counted(games, 'game')}" if games < tally.games else ""
        return f"seat{'s' * (len(side) > 1)} {listing(side, 'and')}{when}"

    keys: Any = tally.sums
    sides = sorted([(key[1], keys[key].size) for key in keys if key[0] == "side wins"])
    if all(len(side) == 1 for side, _ in sides):
        return ()
    return tuple([standing(tally, "side", side, name(side, games)) for side, games in sides])


def _cells(each: Standing, reason: str | None) -> list[str]:
    wins = [f"{each.win_rate:.1%}", span(each.win_rate_interval, ".1%")]
    form = form_for(each.score_interval)
    return [each.name, *wins, f"{each.score:{form}}", span(each.score_interval, form, reason)]


def draw_overview(figure: "Figure | SubFigure", reports: Sequence[Report]) -> None:
    """Win rates by bot and by seat, and the games' lengths, for one report or two."""
    by_bot, by_seat, lengths = panels(figure, ["wins by bot", "wins by seat", "game length"], 3)
    # Partners win together, so an even share of theirs is what the seats won on average.
    shares = [
        fmean([seat.win_rate for seat in report.seats]) if report.sides else 1 / len(report.seats)
        for report in reports
    ]
    _win_rates(by_bot, [report.bots for report in reports], shares)
    _win_rates(by_seat, [report.seats for report in reports], shares)
    _lengths(lengths, reports)
    if len(reports) > 1:
        names = [literal(title(report.game)) for report in reports]
        figure.legend(by_bot.containers[::2], names, loc="outside lower center", ncols=2)


def _win_rates(
    axes: "Axes", reports: Sequence[Sequence[Standing]], shares: Sequence[float]
) -> None:
    players, height = len(reports[0]), 0.8 / len(reports)
    for at, (standings, colour) in enumerate(zip(reports, COLOURS, strict=False)):
        rows = [row - 0.4 + height * (at + 0.5) for row in range(players)]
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
    axes.set_yticks(range(players), [literal(each.name) for each in reports[0]])
    axes.set_xlim(0, 1.2 * axes.get_xlim()[1])
    axes.set_xticks([tick for tick in axes.get_xticks() if tick <= min(1, axes.get_xlim()[1])])
    as_percent(axes.xaxis, decimals=0)
    axes.invert_yaxis()
    axes.set_xlabel("with 95% intervals; dashed: an even share")


def _lengths(axes: "Axes", reports: Sequence[Report]) -> None:
    shortest = min([report.length.shortest for report in reports])
    longest = max([report.length.longest for report in reports])
    # Bins of a whole number of moves, or some would hold more lengths than others.
    width = (longest - shortest) // _MOST_BINS + 1
    edges = [edge - 0.5 for edge in range(shortest, longest + width + 1, width)]
    for report, colour in zip(reports, COLOURS, strict=False):
        lengths = [length for length, _ in report.length.counts]
        games = [count for _, count in report.length.counts]
        axes.hist(lengths, edges, weights=games, color=colour, histtype="stepfilled", alpha=0.25)
        axes.hist(lengths, edges, weights=games, color=colour, histtype="step", linewidth=1.8)
    unfinished = sum([report.unfinished for report in reports])
    axes.set(xlabel=f"moves ({unfinished:,} unfinished)" if unfinished else "moves", ylabel="games")
