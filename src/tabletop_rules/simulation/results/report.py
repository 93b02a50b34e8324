"""What a simulation found."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import attrs

from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import listing
from tabletop_rules.shapes.values import plain
from tabletop_rules.simulation.intervals import NEVER_VARIED, TOO_FEW, Moments, of_mean, wilson
from tabletop_rules.simulation.measures import EVENTS, MOVES, OF_PLAY, Kind, built_in, custom
from tabletop_rules.simulation.plan import Plan, Played
from tabletop_rules.simulation.results.estimates import Estimate, Length, Standing
from tabletop_rules.simulation.results.pages import Cells, Columns, Page, Shown, form_for, span
from tabletop_rules.simulation.rows import Row
from tabletop_rules.simulation.tally import Tally
from tabletop_rules.simulation.titles import counted, title

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@attrs.frozen
class Report(Shown):
    """The result of :func:`simulate`. ``print`` shows it as a table.

    An unfinished game counts in every figure that it can: nobody wins it, and its length and
    scores are those at the move limit.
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
    measures: Mapping[str, Estimate] = attrs.field(factory=dict, hash=False, repr=False)
    """The built-in measures and yours, by name. One that no game had is left out."""
    rows: tuple[Row, ...] = attrs.field(default=(), hash=False, repr=False)
    """With ``rows=True``, a flat dict for each game. :func:`replay` gives its match."""
    _kinds: Mapping[str, Kind] = attrs.field(factory=dict, eq=False, repr=False)
    _remark: str = attrs.field(default="", repr=False)

    def to_json(self) -> dict[str, Any]:
        """The report as a dict for ``json.dumps``, without timing, rows or empty ``sides``."""
        names = [field.name for field in attrs.fields(Report)[1:-3]]
        kept = [name for name in names if name != "sides" or self.sides]
        return game_json(self.game) | {name: plain(getattr(self, name)) for name in kept}

    def plot(self, path: str | os.PathLike[str] | None = None) -> "Figure":
        """A figure of the win rates and the lengths, saved if given a path. It needs ``plot``."""
        from tabletop_rules.simulation.results.plots import report_figure, saved

        return saved(report_figure(self), path)

    def _page(self) -> Page:
        length = self.length
        interval = f" ({span(length.interval, '.1f')})" if length.interval else ""
        return [
            [heading(self.game, self.games, self.seed)],
            Columns([*self._standings()]),
            Columns([*self._measures()]),
            [
                f"A game takes {length.mean:.1f} moves on average{interval}. "
                f"The shortest took {length.shortest:,}, the longest {length.longest:,}.",
                *caveats(self),
            ],
        ]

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
        names = [name for name in self.measures if tells(name, self._kinds[name], self)]
        for group, listed in grouped([name for name in names if not is_headline(name)]):
            rows: list[Cells] = [[group, "mean", "95% interval"]]
            for name in listed:
                each, kind = self.measures[name], self._kinds[name]
                form = form_for(each.interval, kind.is_rate)
                label = partial_label(kind, each.games, self.games, "game")
                rows.append([label, f"{each.mean:{form}}", span(each.interval, form, each.reason)])
            yield rows


def report_of(plan: Plan, played: Played, at: int) -> Report:
    """The report on one table of a plan."""
    table, tally = plan.tables[at], played.tallies[at]
    kinds = kinds_of(plan.measures, [table.game], tally)
    estimates = {name: estimate(tally.moments(name), kind) for name, kind in kinds.items()}
    if "edge:0" in tally.sums:
        kinds["first_bot_edge"] = kind = built_in("first_bot_edge", table.game)
        estimates["first_bot_edge"] = estimate(tally.moments("edge:0"), kind)
    length, counts = estimates["length"], tuple(sorted(tally.lengths.items()))
    unused = [verb for verb in description_of(table.game).moves.verbs if MOVES + verb not in kinds]
    return Report(
        game=table.game,
        seed=plan.seed,
        games=tally.games,
        unfinished=tally.unfinished,
        move_limit=plan.move_limit,
        bots=tuple(standing(tally, "bot", i, bot.name) for i, bot in enumerate(table.bots)),
        seats=tuple(standing(tally, "seat", i, f"seat {i}") for i in range(table.game.players)),
        length=Length(length.mean, length.interval, counts[0][0], counts[-1][0], counts),
        unused_verbs=tuple(sorted(unused)),
        sides=_sides(tally),
        measures=estimates,
        rows=tuple(played.rows[at :: len(plan.tables)]),
        kinds=kinds,
        remark=table.seating.remark,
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


def estimate(values: Moments, kind: Kind) -> Estimate:
    """The mean of a measure, with its interval."""
    return Estimate(values.mean, *of_mean(values, kind.scale), values.size)


def is_headline(name: str) -> bool:
    """Whether a report shows this measure outside its table of measures."""
    return name in ("length", "score", "first_bot_edge") or name.startswith("advantage_")


def tells(name: str, kind: Kind, *reports: Report) -> bool:
    """Whether a measure is worth a line: it is the caller's, or was not 0 in every report."""
    means = [each.measures[name].mean for each in reports if name in each.measures]
    return kind.is_custom or any(means)


def grouped(names: Iterable[str]) -> list[tuple[str, list[str]]]:
    """Measures under their headings."""
    groups: dict[str, list[str]] = {}
    for name in names:
        headings = {MOVES: "Moves in a game", EVENTS: "Events in a game"}
        groups.setdefault(headings.get(name.partition(":")[0] + ":", "Play"), []).append(name)
    return list(groups.items())


def partial_label(kind: Kind, games: int, of: int, noun: str) -> str:
    """A measure's label, which says so if it leaves some games out."""
    return kind.label if games == of else f"{kind.label} ({counted(games, noun)})"


def heading(game: Game, games: int, seed: str) -> str:
    """What was played."""
    return f"{title(game)}, {counted(game.players, 'seat')}: {counted(games, 'game')}, seed {seed}"


def game_json(game: Game) -> dict[str, Any]:
    """What was played, as JSON holds it."""
    return {
        "game": game.name,
        "players": game.players,
        "variants": list(game.variants),
        "options": plain(game.options),
    }


def caveats(report: Report) -> Iterator[str]:
    """Sentences on what the figures rest on: the seating, unfinished games and unused moves."""
    name = title(report.game)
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
    wins, score = tally.moments((f"{kind} wins", index)), tally.moments((f"{kind} score", index))
    bounds = of_mean(score)
    return Standing(name, wins.mean, wilson(wins.mean, wins.size), score.mean, bounds.interval)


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
