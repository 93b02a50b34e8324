"""What a change to the rules does to a game."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Final

import attrs

from tabletop_rules.errors import listing
from tabletop_rules.simulation.intervals import CONFIDENCE, across_runs, of_difference
from tabletop_rules.simulation.measures import EVENTS, Kind, built_in
from tabletop_rules.simulation.plan import Plan, Played, Tally
from tabletop_rules.simulation.results.figures import (
    CLEAR,
    FAINT,
    NOTE,
    as_percent,
    canvas,
    panels,
    shape,
)
from tabletop_rules.simulation.results.pages import Cells, Columns, Page, Result, form_for, span
from tabletop_rules.simulation.results.report import (
    FOR_DETAILS,
    Report,
    caveats,
    draw_overview,
    grouped,
    kinds_of,
    partial_label,
    report_of,
    tells,
)
from tabletop_rules.simulation.rows import Row
from tabletop_rules.simulation.titles import counted, shown_seed, title
from tabletop_rules.simulation.uptake import ignored, unmoved

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


FEWEST_PAIRS: Final = 30
"""With fewer there is no verdict."""

_MAIN_SHARE: Final = 0.8
"""How much of the one chance in twenty of a false alarm the main measures get."""

_MOST_ACROSS: Final = 4
_SENTENCES: Final = {
    "length": ("Games are shorter, by {by} moves", "Games are longer, by {by} moves"),
    "score": ("Scores are lower, by {by} points", "Scores are higher, by {by} points"),
    "advantage_0": (
        "The first seat wins less, by {by} of games",
        "The first seat wins more, by {by} of games",
    ),
    "edge": (
        "Luck counts for more: {bot} wins less, by {by} of games",
        "Skill counts for more: {bot} wins more, by {by} of games",
    ),
}
_OF_YOURS: Final = ("The measure {name!r} falls, by {by}", "The measure {name!r} rises, by {by}")


@attrs.frozen
class Difference:
    """One measure, without and with the change."""

    base: float
    """Its mean without the change."""
    changed: float
    """Its mean with the change."""
    difference: float
    """``changed`` less ``base``."""
    interval: tuple[float, float] | None
    """The interval for ``difference``, or ``None`` if the games cannot support one. All the
    intervals of a comparison hold together with 95% confidence."""
    beyond_noise: bool
    """Whether the interval leaves out zero. It is never true with fewer than 30 pairs."""
    reason: str | None
    """Why there is no interval, in a few words."""
    games: int
    """How many pairs it rests on: those in which both games have the measure."""


@attrs.frozen
class Comparison(Result):
    """The result of :func:`compare`. ``print`` shows it as a table, with the verdict."""

    base: Report
    """The games without the change: what :func:`simulate` reports for the same seed."""
    changed: Report
    """The games with the change."""
    better_bot: str | None
    """The bot that won most on both sides together, or ``None`` if all the bots are alike, or
    cannot change sides."""
    length: Difference
    """The number of moves in a game."""
    score: Difference
    """The final score, averaged over the seats."""
    first_seat: Difference
    """How far the win rate of seat 0 is above an even share."""
    edge: Difference | None
    """How far the better bot's win rate is above an even share, if there is a better bot."""
    measures: Mapping[str, Difference] = attrs.field(hash=False, repr=False)
    """Every measure by name: these four, yours, and the other built-in ones."""
    _kinds: Mapping[str, Kind] = attrs.field(eq=False, repr=False)
    _main: tuple[str, ...] = attrs.field(repr=False)
    _ignored: tuple[str, ...] = attrs.field(repr=False)
    _unmoved: tuple[str, ...] = attrs.field(repr=False)

    @property
    def used_change(self) -> bool:
        """Whether the bots were seen to play to the change. If not, a difference that is within
        noise says nothing about players who do."""
        return not (self._ignored or self._unmoved)

    @property
    def rows(self) -> tuple[Row, ...]:
        """With ``rows=True``, those of both reports. The column ``side`` tells them apart."""
        return (*self.base.rows, *self.changed.rows)

    @property
    def verdict(self) -> tuple[str, ...]:
        """What the change does, in plain sentences."""
        return (*self._findings(), *dict.fromkeys([*caveats(self.base), *caveats(self.changed)]))

    def to_json(self) -> dict[str, Any]:
        """The result as a dict for ``json.dumps``. It holds no timing, and no rows."""
        data = super().to_json()
        measures = data.pop("measures")  # the longest part goes last
        verdict = {"used_change": self.used_change, "verdict": [*self.verdict]}
        return data | verdict | {"measures": measures}

    def _figure(self) -> "Figure":
        """Each main difference with its interval, above the two sides' win rates and lengths."""
        base, changed = self.base, self.changed
        pairs = f"{counted(base.games, 'pair')} of games"
        height = 2.3 * shape(len(self._main), _MOST_ACROSS)[0] + 0.3
        figure = canvas(height + 4.6, f"From {title(base.game)} to {title(changed.game)}: {pairs}")
        rows = figure.add_gridspec(2, height_ratios=(height, 4.4), hspace=0.06)
        above, below = figure.add_subfigure(rows[0]), figure.add_subfigure(rows[1])
        drawn = panels(above, [self._kinds[name].label for name in self._main], _MOST_ACROSS)
        for axes, name in zip(drawn, self._main, strict=True):
            _draw(axes, self._kinds[name], self.measures[name], self.used_change)
        note = "The change in each measure. The intervals hold together with 95% confidence."
        above.supxlabel(note, fontsize="medium", color=NOTE)
        draw_overview(below, [base, changed])
        return figure

    def _page(self) -> Page:
        base = self.base
        tables = [
            [[heading, "base", "changed", "difference", "interval", ""], *map(self._cells, names)]
            for heading, names in (("", self._main), *grouped(self._others(), self._has_details))
        ]
        return [
            [
                f"Base:     {title(base.game)}",
                f"Changed:  {title(self.changed.game)}",
                f"Bots:     {', '.join([bot.name for bot in base.bots])}",
                f"Played:   {counted(base.games, 'pair')} of games, seed {shown_seed(base.seed)}",
            ],
            self.verdict,
            Columns(tables),
            [] if self._has_details else [FOR_DETAILS],
        ]

    def _cells(self, name: str) -> Cells:
        each, kind = self.measures[name], self._kinds[name]
        form = form_for(each.interval, kind.is_rate)
        return [
            partial_label(kind, each.games, self.base.games, "pair"),
            *[f"{each.base:{form}}", f"{each.changed:{form}}", f"{each.difference:+{form}}"],
            span(each.interval, f"+{form}", each.reason),
            "*" * each.beyond_noise,
        ]

    def _others(self) -> list[str]:
        # Of two seats, the second's advantage is the first's with the other sign.
        known = [*self._main, *["advantage_1"] * (self.base.game.players == 2)]
        rest = [name for name in self.measures if name not in known]
        return [name for name in rest if tells(name, self._kinds[name], self.base, self.changed)]

    def _findings(self) -> Iterator[str]:
        if self._ignored:
            yield f"No verdict, since the bots did not use the change: {'; '.join(self._ignored)}."
            yield self._advice()
        elif self.base.games < FEWEST_PAIRS:
            yield f"Too few games to tell a difference from noise: play {FEWEST_PAIRS} or more."
        else:
            yield from self._differences()

    def _differences(self) -> Iterator[str]:
        main = {name: self.measures[name] for name in self._main}
        for name, each in main.items():
            if each.beyond_noise:
                by = f"{abs(each.difference):{form_for(each.interval, self._kinds[name].is_rate)}}"
                sentence = _SENTENCES.get(name, _OF_YOURS)[each.difference > 0]
                found = sentence.format(by=by, bot=self.better_bot, name=name)
                yield f"{found}. That is beyond noise."
        clear = [name for name in self._others() if self.measures[name].beyond_noise]
        for word, sign in (("higher", 1), ("lower", -1)):
            names = [name for name in clear if self.measures[name].difference * sign > 0]
            yield from self._listed(f"Also {word}, beyond noise (*): {{}}.", names)
        rest = [name for name, each in main.items() if not each.beyond_noise]
        if self._unmoved:
            labels = listing([self._kinds[name].label for name in rest] or ["skilled play"])
            bots = listing(self._unmoved)
            yield f"No verdict on {labels}: nothing shows that {bots} plays to the change."
            yield self._advice()
        else:
            yield from self._listed("Within noise: {}.", [n for n in rest if main[n].interval])
            unknown = [name for name in rest if not main[name].interval]
            yield from self._listed("Too little variation to judge: {}.", unknown)

    def _advice(self) -> str:
        if {bot.name for bot in self.base.bots} <= {"trained", "random"} and self.base._training:
            return "Either such moves are no good, or the bots need longer training."
        return "For bots that learn each side's rules, use --train 60s."

    def _listed(self, sentence: str, names: list[str]) -> Iterator[str]:
        if labels := [self._kinds[name].label for name in names if not name.startswith(EVENTS)]:
            yield sentence.format(listing(labels, "and"))


def comparison_of(plan: Plan, played: Played) -> Comparison:
    """The comparison of a plan's two set-ups."""
    setup, (*_, old, new, pairs) = plan.setups[0], played.tallies
    games = [each.game for each in plan.setups]
    kinds, better = kinds_of(plan.measures, games, old, new), None
    if all(each.rivals for each in plan.setups):
        edges = {f"edge:{bots[0]}": bots[0] for bots in setup.rivals}
        # Choosing the better bot on one side alone would make its edge shrink on the other.
        key = max(edges, key=lambda edge: old.sums[edge].total + new.sums[edge].total)
        for tally in [each for side in (old, new, pairs) for each in (side, *side.by_run.values())]:
            tally.sums["edge"] = tally.sums[key]
        kinds["edge"], better = built_in("edge", *games), setup.bots[edges[key]].name
    main = tuple([name for name in (*_SENTENCES, *plan.measures) if name in kinds])
    measures = differences(kinds, main, (old, new, pairs))
    return Comparison(
        base=report_of(plan, played, 0),
        changed=report_of(plan, played, 1),
        better_bot=better,
        length=measures["length"],
        score=measures["score"],
        first_seat=measures["advantage_0"],
        edge=measures.get("edge"),
        measures=measures,
        kinds=kinds,
        main=main,
        ignored=tuple(ignored(played.tallies[1].signs)),
        unmoved=tuple(unmoved(played.tallies[1].signs, setup.bots)),
    )


def differences(
    kinds: Mapping[str, Kind], main: Sequence[str], paired: Sequence[Tally]
) -> dict[str, Difference]:
    """Each measure's difference. They share one chance in twenty of a false alarm (Bonferroni)."""
    found, others = {}, len(kinds) - len(main)
    for name, kind in kinds.items():
        share = _MAIN_SHARE / len(main) if name in main else (1 - _MAIN_SHARE) / others
        old, new, pairs = [tally.moments(name) for tally in paired]
        confidence, runs = 1 - (1 - CONFIDENCE) * share, [t.run_means(name) for t in paired[:2]]
        bounds = of_difference(old, new, pairs, kind.scale, confidence)
        interval, reason = across_runs(bounds, pairs.mean, runs, kind.scale, confidence)
        is_clear = interval is not None and not interval[0] <= 0 <= interval[1]
        is_clear = is_clear and pairs.size >= FEWEST_PAIRS
        found[name] = Difference(
            old.mean, new.mean, pairs.mean, interval, is_clear, reason, pairs.size
        )
    return found


def _draw(axes: "Axes", kind: Kind, each: Difference, is_used: bool) -> None:
    from matplotlib.ticker import MaxNLocator

    low, high = each.interval or (each.difference, each.difference)
    form = form_for(each.interval, kind.is_rate)
    colour, signed = CLEAR if each.beyond_noise else FAINT, f"+{form}"
    axes.axvline(0, ymax=0.42, color=FAINT, linestyle="--", linewidth=1)
    axes.plot([low, high], [0.2, 0.2], color=colour, linewidth=2.5, marker="|", markersize=12)
    axes.plot([each.difference], [0.2], "o", color=colour, markersize=8)
    reach = 1.2 * max(abs(low), abs(high)) or (0.05 if kind.is_rate else 1)
    axes.set(xlim=(-reach, reach), ylim=(0, 1), yticks=[])
    otherwise = "within noise" if each.interval and is_used else "no verdict"
    verdict = "beyond noise" if each.beyond_noise else otherwise
    sides = f"from {each.base:{form}} to {each.changed:{form}}"
    weight = "bold" if each.beyond_noise else "normal"
    axes.text(0, 0.85, sides, ha="center", color=NOTE)
    axes.text(0, 0.68, f"{each.difference:{signed}}: {verdict}", ha="center", fontweight=weight)
    axes.text(0, 0.51, span(each.interval, signed, each.reason), ha="center", color=NOTE)
    axes.xaxis.set_major_locator(MaxNLocator(4, symmetric=True))
    if kind.is_rate:
        as_percent(axes.xaxis)
    axes.spines["left"].set_visible(False)
