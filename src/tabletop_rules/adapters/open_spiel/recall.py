"""A game in play, with all that each seat has seen of it so far."""

import json
from collections.abc import Sequence
from hashlib import blake2b
from typing import Any, Self

import attrs

from tabletop_rules.adapters.episodes import Position
from tabletop_rules.engine.game import Game, internals
from tabletop_rules.engine.step import Step
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.events import Event
from tabletop_rules.rules.json_values import plain
from tabletop_rules.rules.state import State


@attrs.frozen
class Memory:
    """What a seat recalled at an earlier point: in this position."""

    text: str
    position: Position


@attrs.define(eq=False)
class Play:
    """A position and the moves that led to it.

    A move only notes its action. A seat's memory is brought up to date when it is asked for, by
    replaying what it has missed, so a rollout pays nothing for it. Nothing else here changes.
    """

    game: Game
    position: Position
    _recent: tuple[Action, ...]
    """The moves since the deal or the resampling."""
    _memories: dict[int | None, Memory]

    def __deepcopy__(self, memo: object) -> Self:
        return self

    @classmethod
    def dealt(cls, game: Game, step: Step) -> Self:
        """A new game, from its opening."""
        first = Position.at(game, step.state)
        memories = {
            seat: Memory(_line(game, step.state, seat, step.events(seat)), first)
            for seat in (*range(game.players), None)
        }
        return cls(game, first, (), memories)

    def after(self, action: Action) -> "Play":
        """The game after a move."""
        position = self.position.after(self.game, action)
        return Play(self.game, position, (*self._recent, action), {**self._memories})

    def resampled(self, seat: int, seed: str) -> "Play":
        """A game that this seat cannot tell from this one.

        The other seats' memories start afresh, since the true ones would name their true cards.
        """
        state = self.game.sample(self.game.view(self.position.state, seat), seed)
        position = attrs.evolve(self.position, state=state)
        if self.game.movers(state) != self.game.movers(self.position.state):
            position = Position.at(self.game, state, position.steps)  # a decision was skipped
        memories = dict.fromkeys(self._memories, Memory("Resampled.\n", position))
        memories[seat] = Memory(self.recalled(seat), position)
        return Play(self.game, position, (), memories)

    def seen(self, seat: int | None) -> str:
        """The seat's view, as JSON."""
        return _json(self.position.view(self.game, seat).to_json())

    def recalled(self, seat: int | None) -> str:
        """A line for the deal and for each move, as this seat saw it."""
        game, memory = self.game, self._memories[seat]
        lines, position = [memory.text], memory.position
        for action in self._recent[len(self._recent) - (self.position.steps - position.steps) :]:
            sender = position.asking[0]
            own = f"[{action}] " if sender == seat else ""
            if position.declines(action):
                position = position.after(game, action)
                lines.append(f"{own}Seat {sender} does not interrupt.\n")
                continue
            step = game.step(position.state, action, seat=sender)
            position = Position.at(game, step.state, position.steps + 1)
            lines.append(own + _line(game, step.state, seat, step.events(seat)))
        memory = self._memories[seat] = Memory("".join(lines), self.position)
        return memory.text

    def __str__(self) -> str:
        """The whole table, for a referee: every card, but no seed."""
        state = self.position.state
        lines = [f"moves: {self.position.steps}", f"to move: {self.game.to_move(state)}"]
        lines += [
            f"{f.name}: {_json(plain(f.read(state)))}" for f in internals(self.game).layout.fields
        ]
        return "\n".join(lines)


def _line(game: Game, state: State, seat: int | None, events: Sequence[Event]) -> str:
    # A sentence may leave out a field, and a game may report no events at all. The mark stands
    # for everything that the seat could see, so that different pasts never read the same.
    everything = [game.view(state, seat).to_json(), *[event.to_json() for event in events]]
    mark = blake2b(_json(everything).encode(), digest_size=6).hexdigest()
    return " ".join([*map(str, events), f"#{mark}\n"])


def _json(data: Any) -> str:
    return json.dumps(data, separators=(",", ":"))
