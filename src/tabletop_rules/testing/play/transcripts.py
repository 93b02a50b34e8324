"""A line of play written out, with all the text that it gives."""

import json
from collections.abc import Collection, Iterator
from functools import reduce
from random import Random
from typing import Any, NamedTuple

from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.records.plays import Play
from tabletop_rules.testing.play.attempts import attempts, some
from tabletop_rules.testing.play.moves import Move, Seed

_REFUSALS = 40
_FIRST_IDS = 1_000


class Line(NamedTuple):
    """A game's moves, from its seed."""

    game: Game
    seed: Seed
    plays: tuple[Play, ...]
    examined: Collection[int]
    """The numbers of moves after which all text is written out, and not only the events."""

    @classmethod
    def of(cls, last: Move, examined: Collection[int]) -> "Line":
        """The line that ends in this move."""
        return cls(last.game, last.seed, last.plays, examined)


class Entry(NamedTuple):
    """One text of a transcript, or its last state."""

    moves: int
    what: str
    value: object


def transcript(line: Line) -> list[Entry]:
    """Play the line again. An exception ends the transcript."""
    game, entries, number = line.game, list[Entry](), 0
    for action in description_of(game).moves.listed[:_FIRST_IDS] if 0 in line.examined else ():
        entries.append(Entry(0, "the action with one id", str(action)))
    try:
        step = game.opening(line.seed)
        if not line.examined:  # so it has no event of a new kind, and is replayed the quick way
            state = reduce(lambda state, play: play.applied(game, state), line.plays, step.state)
            return [Entry(len(line.plays), "the state", state)]
        for number, play in enumerate((None, *line.plays)):
            step = game.step(step.state, str(play.action), seat=play.by) if play else step
            entries += [Entry(number, "an event", str(event)) for event in step.all_events]
            if number in line.examined:
                texts = _texts(game, step, Random(f"{line.seed}:{number}"))
                entries += [Entry(number, *each) for each in texts]
        return [*entries, Entry(number, "the state", step.state)]
    except Exception as error:
        return [
            *entries,
            Entry(
                number if line.examined else len(line.plays), "an error", (type(error).__name__,)
            ),
        ]


def _texts(game: Game, step: Any, random: Random) -> Iterator[tuple[str, str]]:
    state = step.state
    for seat in (game.to_move(state), random.choice([*range(game.players), None])):
        for event in step.events(seat):
            yield "an event", game.narrate(event)
            yield "an event's JSON", json.dumps(event.to_json())
        view = game.view(state, seat)
        yield from [("the rendering", line) for line in game.render(view).splitlines()]
        yield "the decision", str(view.decision)
        yield "a view's JSON", json.dumps(view.to_json())
    view = game.view(state, game.to_move(state))
    yield from [("a hint", hint) for hint in game.hints(view)]
    for action in some(attempts(game, view.legal_actions, random), random, _REFUSALS):
        if refusal := game.explain(state, action):
            yield "a refusal", f"{refusal.message} ({refusal.code})"
