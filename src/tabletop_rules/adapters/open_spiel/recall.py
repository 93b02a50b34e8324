"""A game in play, with all that each seat has seen of it so far."""

import json
from hashlib import blake2b
from typing import Any, NamedTuple, Self, TypeAlias

import attrs

from tabletop_rules.adapters.episodes import Position
from tabletop_rules.adapters.open_spiel.undrawn import each_slot
from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.engine.masking import BLANK
from tabletop_rules.engine.step import Step
from tabletop_rules.rules.actions import Action
from tabletop_rules.shapes.values import plain


@attrs.frozen
class Memory:
    """What a seat recalled at an earlier point: in this position."""

    text: str
    position: Position


class Made(NamedTuple):
    """The result of an answer. To decline is no move, and has no step."""

    position: Position
    step: Step | None


def made_by(position: Position, action: Action) -> Made:
    """The result of an answer by the seat that is asked."""
    if position.declines(action):
        return Made(position.after(action), None)
    game = position.game
    step = game.step(position.state, action, seat=position.asking[0])
    return Made(Position.at(game, step.state, position.steps + 1), step)


Past: TypeAlias = "tuple[Action, Made | None, Past] | None"
"""The last answer, its result if that was kept, and those before. Games share their past."""


@attrs.define(eq=False)
class Play:
    """A position and the moves that led to it.

    A move only notes its action. A seat's memory is brought up to date when it is asked for, by
    replaying what it has missed, so a rollout pays nothing for it. Nothing else here changes.
    """

    position: Position
    _past: Past
    _memories: dict[int | None, Memory | Made]
    """Until a seat's memory is first asked for, the deal stands for it."""
    _told: dict[int | None, str] = attrs.Factory(dict)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        # As a list, since pickle would walk the chain by recursion.
        oldest = min([memory.position.steps for memory in self._memories.values()])
        return _restored, (self.position, self._since(oldest), self._memories)

    @classmethod
    def dealt(cls, game: Game, step: Step) -> Self:
        """A new game, from its opening."""
        return cls.begun(Made(Position.at(game, step.state), step))

    @classmethod
    def begun(cls, deal: Made) -> Self:
        """The same, once it is known whom to ask."""
        seats = (*range(deal.position.game.players), None)
        return cls(deal.position, None, dict.fromkeys(seats, deal))

    def after(self, action: Action, made: Made | None = None) -> "Play":
        """The game after a move. Give its result if a replay could not find that again."""
        position = made.position if made else self.position.after(action)
        return Play(position, (action, made, self._past), {**self._memories})

    def resampled(self, seat: int, seed: str) -> "Play":
        """A game that this seat cannot tell from this one.

        The other seats' memories start afresh, since the true ones would name their true cards.
        """
        game = self.position.game
        state = game.sample(game.view(self.position.state, seat), seed)
        position = attrs.evolve(self.position, state=state)
        if game.movers(state) != game.movers(self.position.state):
            position = Position.at(game, state, position.steps)  # a decision was skipped
        memories: dict[int | None, Memory | Made]
        memories = dict.fromkeys(self._memories, Memory("Resampled.\n", position))
        memories[seat] = Memory(self.recalled(seat), position)
        return Play(position, None, memories)

    def seen(self, seat: int | None) -> str:
        """The seat's view, as JSON."""
        return _json(self.position.view(seat).to_json())

    def information_state(self, seat: int | None) -> str:
        """All that the seat recalls, and then its view."""
        if seat not in self._told:
            self._told[seat] = self.recalled(seat) + self.seen(seat)
        return self._told[seat]

    def recalled(self, seat: int | None) -> str:
        """A line for the deal and for each move, as this seat saw it."""
        game, memory = self.position.game, self._memories[seat]
        lines = [memory.text if isinstance(memory, Memory) else _line(game, memory.step, seat)]
        position = memory.position
        for action, made in self._since(position.steps):
            sender = position.asking[0]
            position, step = made or made_by(position, action)
            line = _line(game, step, seat) if step else f"Seat {sender} does not interrupt.\n"
            lines.append(f"[{action}] {line}" if sender == seat else line)
        text = "".join(lines)
        self._memories[seat] = Memory(text, self.position)
        return text

    def _since(self, steps: int) -> list[tuple[Action, Made | None]]:
        answers, past = list[tuple[Action, Made | None]](), self._past
        while past and len(answers) < self.position.steps - steps:
            action, made, past = past
            answers.append((action, made))
        return answers[::-1]

    def __str__(self) -> str:
        """The whole table, for a referee: every card that has been drawn, but no seed."""
        game, state = self.position.game, self.position.state
        lines = [f"moves: {self.position.steps}", f"to move: {game.to_move(state)}"]
        state = each_slot(state, lambda slot: BLANK)
        lines += [f"{f.name}: {_json(plain(f.read(state)))}" for f in description_of(game).fields]
        return "\n".join(lines)


def _restored(position: Position, answers: list[tuple[Action, Made | None]], memories: Any) -> Play:
    past: Past = None
    for action, made in answers:
        past = action, made, past
    return Play(position, past, memories)


def _line(game: Game, step: Any, seat: int | None) -> str:
    state, events = step.state, step.events(seat)
    # A sentence may leave out a field, and a game may report no events at all. The mark stands
    # for everything that the seat could see, so that different pasts never read the same.
    everything = [game.view(state, seat).to_json(), *[event.to_json() for event in events]]
    mark = blake2b(_json(everything).encode(), digest_size=6).hexdigest()
    return " ".join([*map(str, events), f"#{mark}\n"])


def _json(data: Any) -> str:
    return json.dumps(data, separators=(",", ":"))
