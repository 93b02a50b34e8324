"""All that is kept of the games played: sums, whose size does not grow with their number."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import attrs

from tabletop_rules.simulation.intervals import Moments, Number
from tabletop_rules.simulation.measures import COUNTS
from tabletop_rules.simulation.ratings import Meetings

Key: TypeAlias = str | tuple[str, int | tuple[int, ...]]
"""A measure's name, or wins or scores with the bot, seat or side that they are counted for."""


@attrs.define
class Tally:
    """The sums of each measure over some games."""

    games: int = 0
    sums: dict[Key, Moments] = attrs.Factory(dict)
    lengths: Counter[int] = attrs.Factory(Counter)
    unfinished: int = 0
    meetings: Counter[Meetings] = attrs.Factory(Counter)
    """In a tournament, how many games had each result."""

    def add(self, games: Iterable[Mapping[Any, Number]]) -> None:
        """Take in what some games count for."""
        columns = defaultdict(list)
        for values in games:
            self.games += 1
            for key, value in values.items():
                columns[key].append(value)
        self._take({key: Moments.of(column) for key, column in columns.items()})

    def merge(self, other: "Tally") -> None:
        """Take in all the games of another."""
        self.games += other.games
        self._take(other.sums)
        self.lengths.update(other.lengths)
        self.unfinished += other.unfinished
        self.meetings.update(other.meetings)

    def moments(self, key: Key) -> Moments:
        """The sums of one measure, over the games that it applies to."""
        found = self.sums.get(key, Moments())
        if isinstance(key, str) and key.startswith(COUNTS) and found.size < self.games:
            return found.merged(Moments(self.games - found.size, least=0, most=0))
        return found

    def _take(self, sums: Mapping[Key, Moments]) -> None:
        for key, moments in sums.items():
            self.sums[key] = self.sums[key].merged(moments) if key in self.sums else moments
