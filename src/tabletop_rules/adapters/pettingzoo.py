"""Any loaded game as a PettingZoo environment of the agent-environment cycle."""

from typing import Any

from tabletop_rules.adapters import episodes
from tabletop_rules.adapters.tensors import Encoder
from tabletop_rules.components.chance import Seed, seed_text
from tabletop_rules.engine.game import Game, internals
from tabletop_rules.errors import SetupError, quote, unknown
from tabletop_rules.extras import needs_extra
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.views import View

with needs_extra("pettingzoo"):
    import numpy as np
    from gymnasium import spaces
    from numpy.typing import NDArray
    from pettingzoo import AECEnv

__all__ = ["TabletopEnv", "env"]

_REMEMBERED_MASKS = 1024


def env(
    game: Game, *, render_mode: str | None = "ansi", max_moves: int = episodes.MAX_MOVES
) -> "TabletopEnv":
    """An environment in which each seat of a game is an agent, from ``player_0`` on.

    Args:
        game: from :func:`tabletop_rules.load`, with its variants and options.
        render_mode: ``"ansi"``, or ``None`` to have ``render`` return nothing.
        max_moves: a game that is not over after this many moves is truncated.
    """
    return TabletopEnv(game, render_mode, max_moves)


class TabletopEnv(AECEnv):  # type: ignore[misc]
    """The ``AECEnv`` that :func:`env` makes.

    An action is an index of ``game.actions``. An observation is a dict of the ``observation``
    tensor and an ``action_mask``, which is all zeros unless the agent is selected. Rewards come
    when the game is over, and are its payoffs. A truncated game gives 0.
    All agents end together. A deep copy or a pickle plays on the same, and apart.
    """

    game: Game
    """The game that it plays."""
    encoder: Encoder
    """What makes the ``observation`` tensors. Print it to see their layout."""

    def __init__(self, game: Game, render_mode: str | None, max_moves: int) -> None:
        super().__init__()
        if render_mode not in ("ansi", None):
            raise SetupError(f"render_mode is 'ansi' or None, not {quote(render_mode)}")
        self.encoder = Encoder(game)
        self.game = game
        self.render_mode = render_mode
        name = "+".join([game.name, *game.variants])
        self.metadata = {"name": name, "render_modes": ["ansi"], "is_parallelizable": False}
        self._seats = {f"player_{seat}": seat for seat in range(game.players)}
        self.possible_agents = list(self._seats)
        self.observation_spaces = {agent: self._new_observation_space() for agent in self._seats}
        self.action_spaces = {agent: spaces.Discrete(len(game.actions)) for agent in self._seats}
        self._actions, self._masks = game.actions, _Masks(game)
        self._max_moves = episodes.checked_limit(max_moves)
        self._seed, self._episode = seed_text(None), 0
        self._position: episodes.Position | None = None
        self._moves_left = 0
        self.agents: list[str] = []
        self.agent_selection = self.possible_agents[0]

    def observation_space(self, agent: str) -> spaces.Dict:
        """The agent's space of observations: the same object on each call."""
        self._seat(agent)
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        """The agent's space of action ids: the same object on each call."""
        self._seat(agent)
        return self.action_spaces[agent]

    def reset(self, seed: Seed = None, options: dict[str, Any] | None = None) -> None:
        """Start a new game: that of ``game.start(seed)``, if a seed is given.

        Later games without a seed follow from the last one given. ``options`` is ignored, since
        a game's options are fixed when it is loaded.
        """
        if seed is not None:
            self._seed, self._episode = seed_text(seed), 0
        state = self.game.start(f"{self._seed}:{self._episode}" if self._episode else self._seed)
        self._episode += 1
        self._moves_left = self._max_moves
        self.agents = list(self._seats)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None
        self._move_to(episodes.Position.at(self.game, state))

    def step(self, action: "int | np.integer[Any] | None") -> None:
        """Make the selected agent's move, or take its ``None`` once the game has ended.

        Raises :class:`~tabletop_rules.IllegalAction` for a move that is not legal, and is then
        as it was before.
        """
        if self._moves_left and self._position:
            move = self._actions[episodes.checked_id(action, len(self._actions))]
            position = self._position.after(self.game, move)
            self._moves_left -= 1
            self._move_to(position)
        elif action is None and self.agents:
            self._was_dead_step(None)
        else:
            raise episodes.ended(self.game, self._started().state, self._max_moves)

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        """What this agent may know, in new arrays."""
        view = (self._position or self._started()).view(self.game, self._seat(agent))
        is_asked = self._moves_left and agent == self.agent_selection
        mask = self._masks[view.legal_actions if is_asked else ()]
        return {"observation": self.encoder.encode(view), "action_mask": mask.copy()}

    def view(self, agent: str) -> View[Any]:
        """The view behind this agent's observation: for a bot, or for the scores so far."""
        return self._started().view(self.game, self._seat(agent))

    def render(self) -> str | None:
        """The table as text, as a spectator sees it."""
        if self.render_mode is None:
            return None
        return self.game.render(self._started().view(self.game, None))

    def close(self) -> None:
        """There is nothing to release."""

    def _move_to(self, position: episodes.Position) -> None:
        self._position = position
        if not position.asking:
            self._moves_left = 0
            self.terminations = dict.fromkeys(self.agents, True)
            self.rewards = dict(zip(self.agents, self.game.payoffs(position.state), strict=True))
            self._accumulate_rewards()
            return
        self.agent_selection = self.possible_agents[position.asking[0]]
        if not self._moves_left:
            self.truncations = dict.fromkeys(self.agents, True)

    def _started(self) -> episodes.Position:
        if self._position is None:
            raise SetupError("no game has started: call reset() first")
        return self._position

    def _seat(self, agent: str) -> int:
        try:
            return self._seats[agent]
        except (KeyError, TypeError):
            raise SetupError(unknown("agent", agent, self._seats)) from None

    def _new_observation_space(self) -> spaces.Dict:
        tensor = spaces.Box(self.encoder.low, self.encoder.high, dtype=np.float32)
        mask = spaces.Box(0, 1, (len(self.game.actions),), np.int8)
        return spaces.Dict({"observation": tensor, "action_mask": mask})


class _Masks(dict[tuple[Action, ...], NDArray[np.int8]]):
    """The mask for each offer of actions, since a few offers recur all the time."""

    def __init__(self, game: Game) -> None:
        self._game = game

    def __missing__(self, legal: tuple[Action, ...]) -> NDArray[np.int8]:
        mask = np.zeros(len(self._game.actions), np.int8)
        entries, ids = mask.data, internals(self._game).table.ids
        for action in legal:
            entries[ids[action]] = 1
        if len(self) < _REMEMBERED_MASKS:
            self[legal] = mask
        return mask

    def __reduce__(self) -> tuple[Any, ...]:
        return _Masks, (self._game,)
