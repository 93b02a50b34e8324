"""What a change to the rules does to a game."""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Final

import attrs

from tabletop_rules.errors import listing
from tabletop_rules.rules.json_values import plain
from tabletop_rules.simulation.intervals import CONFIDENCE
from tabletop_rules.simulation.measures import WORDINGS, Difference, Wording
from tabletop_rules.simulation.plan import Plan
from tabletop_rules.simulation.playing import title
from tabletop_rules.simulation.report import Report, caveats, report_of
from tabletop_rules.simulation.tally import Tally
from tabletop_rules.simulation.text import columns, counted, span

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FEWEST_PAIRS: Final = 30
"""With fewer, a run of equal differences is too likely, and their interval too narrow."""


@attrs.frozen
class Comparison:
    """The result of :func:`compare`. ``print`` shows it as a table, with the verdict."""

    base: Report
    """The games without the change: what :func:`simulate` reports for the same seed."""
    changed: Report
    """The games with the change."""
    better_bot: str | None
    """The bot that won most on both sides together, or ``None`` if all the bots are alike."""
    length: Difference
    """The number of moves in a game."""
    score: Difference
    """The final score, averaged over the seats."""
    first_seat: Difference
    """How far the win rate of seat 0 is above an even share."""
    edge: Difference | None
    """How far the better bot's win rate is above an even share, if there is a better bot."""

    @property
    def verdict(self) -> tuple[str, ...]:
        """What the change does, in plain sentences."""
        return (*self._findings(), *caveats(self.base), *caveats(self.changed))

    def __str__(self) -> str:
        base = self.base
        rows = [["", "base", "changed", "difference", "interval"]]
        for (label, form, *_), each in self._measures():
            sides = [f"{each.base:z{form}}", f"{each.changed:z{form}}"]
            signed = f"+z{form}"
            rows += [[label, *sides, f"{each.difference:{signed}}", span(each.interval, signed)]]
        return "\n".join(
            [
                f"Base:     {title(base.game)}",
                f"Changed:  {title(self.changed.game)}",
                f"Bots:     {', '.join([bot.name for bot in base.bots])}",
                f"Played:   {counted(base.games, 'pair')} of games, seed {base.seed}",
                "",
                *columns(rows),
                "",
                *self.verdict,
            ]
        )

    def to_json(self) -> dict[str, Any]:
        """The comparison as a dict for ``json.dumps``. It holds no timing."""
        return {
            "base": self.base.to_json(),
            "changed": self.changed.to_json(),
            "better_bot": self.better_bot,
            **{name: plain(getattr(self, name)) for name in WORDINGS},
            "verdict": list(self.verdict),
        }

    def plot(self, path: str | os.PathLike[str] | None = None) -> "Figure":
        """A figure of the differences, saved if given a path. It needs the extra ``plot``."""
        from tabletop_rules.simulation.plots import comparison_figure, saved

        return saved(comparison_figure(self.base, self.changed, self._measures()), path)

    def _measures(self) -> list[tuple[Wording, Difference]]:
        return [(words, each) for name, words in WORDINGS.items() if (each := getattr(self, name))]

    def _findings(self) -> Iterator[str]:
        if self.base.games < FEWEST_PAIRS:
            yield f"Too few games to tell a difference from noise: play {FEWEST_PAIRS} or more."
            return
        for words, each in self._measures():
            if each.beyond_noise:
                sentence = words.higher if each.difference > 0 else words.lower
                size = f"{abs(each.difference):{words.form}}"
                yield f"{sentence.format(size, bot=self.better_bot)}. That is beyond noise."
        if unclear := [words.label for words, each in self._measures() if not each.beyond_noise]:
            yield f"Within noise: {listing(unclear, 'and')}."
        if self.edge is None:
            yield "To measure the weight of skill, seat a stronger bot among weaker ones."


def comparison_of(plan: Plan, base: Tally, changed: Tally, paired: Tally) -> Comparison:
    """The comparison of a plan's two sides."""

    def edge_on_both_sides(bot: int) -> float:
        return base.moments("edge", bot).mean + changed.moments("edge", bot).mean

    # Choosing the better bot on one side alone would make its edge shrink on the other.
    bots = [group[0] for group in plan.alike]
    better = max(bots, key=edge_on_both_sides) if len(bots) > 1 else None
    # Bonferroni: the measures share one chance in twenty of a false alarm.
    confidence = 1 - (1 - CONFIDENCE) / (len(WORDINGS) - (better is None))

    def difference(what: str, index: int = 0) -> Difference:
        old, new, pairs = [tally.moments(what, index) for tally in (base, changed, paired)]
        interval = pairs.interval(confidence)
        clear = interval is not None and not interval[0] <= 0 <= interval[1]
        return Difference(
            old.mean, new.mean, pairs.mean, interval, clear and pairs.count >= FEWEST_PAIRS
        )

    return Comparison(
        base=report_of(plan, 0, base),
        changed=report_of(plan, 1, changed),
        better_bot=None if better is None else plan.bots[0][better].name,
        length=difference("length"),
        score=difference("score"),
        first_seat=difference("first_seat"),
        edge=None if better is None else difference("edge", better),
    )
