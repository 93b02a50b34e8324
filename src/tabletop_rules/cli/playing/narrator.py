"""Telling a match: its events as sentences, its scores as tables, and a view as a picture."""

from collections.abc import Mapping, Sequence
from functools import partial
from textwrap import indent
from typing import Any, TypeAlias

import attrs
from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from tabletop_rules.display.speaker import Speaker
from tabletop_rules.engine.game import rendering
from tabletop_rules.records.match import Match
from tabletop_rules.rules.events import Event, GameOver, RoundScored
from tabletop_rules.rules.views import View

Position: TypeAlias = Match | None
"""An earlier point of a match. ``None`` lies before it was set up."""


class Referee:
    """A listener from whom nothing is hidden."""


Listener: TypeAlias = int | Referee | None
"""A seat, the referee, or ``None`` for a spectator."""


def news(match: Match, seat: Listener, heard: Position) -> tuple[Event, ...]:
    """What has happened since a position that the listener has heard of."""
    events = match.all_events if isinstance(seat, Referee) else partial(match.events, seat)
    if heard is None or heard.move_count:
        return events(heard.move_count if heard else 0)
    return events(0)[len(news(heard, seat, None)) :]


def view_of(match: Match, listener: Listener) -> View[Any]:
    """The table as the listener sees it."""
    if isinstance(listener, Referee):
        return attrs.evolve(match.game.view(match.state, None), table=match.state)
    return match.game.view(match.state, listener)


class Narrator:
    """Prints what happens in one match."""

    def __init__(
        self, console: Console, match: Match, say: Speaker, players: Sequence[str] = ()
    ) -> None:
        self._console, self._say = console, say
        self._game = match.game
        self._labels = list(map(say.seat, range(match.game.players)))
        for seat, name in enumerate(players):
            self._labels[seat] += f" ({name})"
        self._rounds = {e.round: e.scores for e in match.events(None) if isinstance(e, RoundScored)}

    def tell(self, match: Match, listener: Listener, heard: Position) -> bool:
        """Print the :func:`news`, with tables for scores. It is false if there is none."""
        events, say = news(match, listener, heard), self._say
        for event in events:
            if isinstance(event, RoundScored):
                self._round_scores(event)
            elif isinstance(event, GameOver):
                self.show(view_of(match, listener))
                wins = say.text("wins")
                results = [wins * (seat in event.winners) for seat in range(len(event.scores))]
                self._scores(
                    say.text("Final scores"), {say.text("points"): event.scores, "": results}
                )
                self._console.print(say.say(event), style="bold")
            else:
                told = indent(say.lines(self._game.rules.narrate(event), colour=True), "  ")
                self._console.print(Text.from_ansi(told), soft_wrap=True)
        return bool(events)

    def show(self, view: View[Any]) -> None:
        """Print the table as a view holds it. The console decides whether colours stay."""
        self._console.print()
        self._console.print(
            Text.from_ansi(self._say.lines(rendering(self._game, view), colour=True))
        )

    def _round_scores(self, event: RoundScored) -> None:
        self._rounds[event.round] = event.scores
        before = self._rounds.get(event.round - 1, (0,) * len(event.scores))
        changes = [f"{now - was:+}" for now, was in zip(event.scores, before, strict=True)]
        say = self._say
        columns = {say.text("round"): changes, say.text("total"): event.scores}
        self._scores(say.text("Scores after round {round}", round=event.round), columns)

    def _scores(self, heading: str, columns: Mapping[str, Sequence[object]]) -> None:
        numbers = [Column(header, justify="right") for header in columns]
        table = Table(heading, *numbers, box=box.SIMPLE_HEAD)
        for label, *cells in zip(self._labels, *columns.values(), strict=True):
            table.add_row(label, *map(str, cells))
        self._console.print(table)
