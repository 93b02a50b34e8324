"""What the environments of Gymnasium and PettingZoo have in common: one episode after another."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from tabletop_rules.adapters.episodes import Position, Terms, check_choice, checked_id
from tabletop_rules.adapters.tensors import Encoder
from tabletop_rules.components.chance import Seed, seed_text
from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import SetupError, quote
from tabletop_rules.records.match import Match
from tabletop_rules.rules.actions import Action

RenderMode: TypeAlias = Literal["ansi", "human", None]
Observation: TypeAlias = dict[str, NDArray[Any]]

_REMEMBERED_MASKS = 1024


class Environment:
    """The episode in play. A subclass decides who acts in a step, and what is reported."""

    game: Game
    """The game that it plays."""
    encoder: Encoder
    """What makes the observation tensors. Print it to see their layout."""

    def __init__(self, terms: Terms, render_mode: Any) -> None:
        check_choice("render_mode", render_mode, RenderMode)
        self.game = game = terms.game
        self.encoder = Encoder(game)
        self.render_mode = render_mode
        name = "+".join([game.name, *game.variants])
        self.metadata: dict[str, Any] = {"name": name, "render_modes": ["ansi", "human"]}
        self._terms, self._actions, self._masks = terms, game.actions, _Masks(game)
        # Only a seed that was given starts a series. Copies would share one that was drawn.
        self._series: str | None = None
        self._episode = 0
        self._seed = ""
        self._position: Position | None = None
        self._answers: list[Action] = []
        self._is_running = False

    def render(self) -> str | None:
        """The table as text, as a spectator sees it. In the mode ``"human"`` it is printed."""
        if self.render_mode is None:
            return None
        text = self.game.render(self._started().view(None))
        if self.render_mode == "ansi":
            return text
        print(text, end="\n\n")
        return None

    def match(self) -> Match:
        """The episode so far, to save or to replay. It holds the seed: keep it from the agents."""
        self._started()
        match = Match.start(self.game, self._seed)
        position = Position.at(self.game, match.state)
        for answer in self._answers:
            if not position.declines(answer):
                match = match.play(answer, seat=position.asking[0])
            position = position.after(answer)
        return match

    def close(self) -> None:
        """There is nothing to release."""

    def __copy__(self) -> Self:
        # A shallow copy would write its moves into the episode of the original.
        return deepcopy(self)

    def _check_options(self, options: object) -> None:
        """Other options are let through, since wrappers and PettingZoo's own tests pass theirs."""
        for name in options if isinstance(options, Mapping) else ():
            if name in self.game.options:
                raise SetupError(
                    f"reset cannot change the option {quote(name)} of {self.game}: give it to load"
                )

    def _deal(self, seed: Seed) -> None:
        """Start the first episode of this seed, or the next of the last seed, or a fresh one."""
        if seed is not None:
            self._seed = self._series = seed_text(seed)
            self._episode = 0
        elif self._series is not None:
            self._episode += 1
            self._seed = f"{self._series}:{self._episode}"
        else:
            self._seed = seed_text(None)
        self._answers = []
        self._move_to(Position.at(self.game, self.game.start(self._seed)))

    def _move_to(self, position: Position) -> None:
        self._position, self._is_running = position, self._terms.goes_on(position)

    def _started(self) -> Position:
        if self._position is None:
            raise SetupError("no game has started: call reset() first")
        return self._position

    def _running(self) -> Position:
        if not self._is_running:
            raise self._terms.ended(self._started())
        return self._started()

    def _action(self, given: object) -> Action:
        return self._actions[checked_id(given, len(self._actions))]

    def _outcome(self) -> tuple[tuple[float, ...], bool, bool]:
        """Each seat's reward, and whether the episode is terminated, or truncated."""
        position = self._started()
        if self._is_running:
            return (0.0,) * self.game.players, False, False
        return self._terms.paid(position), not position.asking, bool(position.asking)

    def _observation(self, seat: int, is_asked: bool) -> Observation:
        view = (self._position or self._started()).view(seat, True)
        mask = self._masks[view.legal_actions if is_asked else ()]
        return {"observation": self.encoder.encode(view), "action_mask": mask.copy()}

    def _show(self) -> None:
        if self.render_mode == "human":
            self.render()

    def _tensor_space(self) -> Any:
        return spaces.Box(self.encoder.low, self.encoder.high, dtype=np.float32)


class _Masks(dict[Sequence[Action], NDArray[np.int8]]):
    """The mask for each offer of actions, since a few offers recur all the time."""

    def __init__(self, game: Game) -> None:
        self._game = game

    def __missing__(self, legal: Sequence[Action]) -> NDArray[np.int8]:
        mask = np.zeros(len(self._game.actions), np.int8)
        entries, ids = mask.data, description_of(self._game).moves.ids
        for action in legal:
            entries[ids[action]] = 1
        if len(self) < _REMEMBERED_MASKS:
            self[legal] = mask
        return mask

    def __reduce__(self) -> tuple[Any, ...]:
        return _Masks, (self._game,)
