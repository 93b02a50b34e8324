"""Any loaded game as a PettingZoo environment, whose agents act in turn or in parallel."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import attrs

from tabletop_rules.adapters.episodes import MAX_MOVES, Position, Rewards, Terms, checked_id
from tabletop_rules.components.chance import Seed
from tabletop_rules.engine.game import Game
from tabletop_rules.errors import IllegalAction, Refusal, SetupError, quote, unknown
from tabletop_rules.extras import needs_extra
from tabletop_rules.rules.groups import Together
from tabletop_rules.rules.state import awaited
from tabletop_rules.rules.views import View

with needs_extra("pettingzoo"):
    import numpy as np
    from gymnasium import spaces
    from numpy.typing import NDArray
    from pettingzoo import AECEnv, ParallelEnv

    from tabletop_rules.adapters.environment import Environment, Observation

__all__ = ["TabletopEnv", "TabletopParallelEnv", "env", "parallel_env"]

T = TypeVar("T")
ByAgent = dict[str, T]


def env(
    game: Game,
    *,
    render_mode: str | None = "ansi",
    max_moves: int = MAX_MOVES,
    rewards: Rewards = "payoffs",
) -> "TabletopEnv":
    """An environment in which each seat of a game is an agent, from ``player_0`` on.

    Args:
        game: from :func:`tabletop_rules.load`, with its variants and options.
        render_mode: ``"ansi"`` to have ``render`` return text, ``"human"`` to print the table
            after each step, or ``None``.
        max_moves: a game that is not over after this many moves is truncated.
        rewards: the game's ``"payoffs"``, or its ``"scores"``, negated if the lowest wins.
    """
    return TabletopEnv(Terms(game, max_moves, rewards), render_mode)


def parallel_env(
    game: Game,
    *,
    render_mode: str | None = "ansi",
    max_moves: int = MAX_MOVES,
    rewards: Rewards = "payoffs",
) -> "TabletopParallelEnv":
    """The same as :func:`env`, but all the seats of a ``Together`` act in one step."""
    return TabletopParallelEnv(Terms(game, max_moves, rewards), render_mode)


class _Agents(Environment):
    """An agent for each seat."""

    state_space: spaces.Box
    """The space of :meth:`state`."""

    def __init__(self, terms: Terms, render_mode: str | None) -> None:
        super().__init__(terms, render_mode)
        game = self.game
        self.metadata["is_parallelizable"] = False
        self._seats = {f"player_{seat}": seat for seat in range(game.players)}
        self.possible_agents = list(self._seats)
        self.observation_spaces = {agent: self._new_observation_space() for agent in self._seats}
        self.action_spaces = {agent: spaces.Discrete(len(game.actions)) for agent in self._seats}
        self.state_space = self._tensor_space()
        self.agents: list[str] = []

    def observation_space(self, agent: str) -> spaces.Dict:
        """The agent's space of observations: the same object on each call."""
        self._seat(agent)
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        """The agent's space of action ids: the same object on each call."""
        self._seat(agent)
        return self.action_spaces[agent]

    def view(self, agent: str) -> View[Any]:
        """The view behind this agent's observation: for a bot, or for the scores so far."""
        return self._started().view(self._seat(agent))

    def state(self) -> NDArray[np.float32]:
        """For a central critic: a spectator's tensor, but with every card face up."""
        state = self._started().state
        return self.encoder.encode(attrs.evolve(self.game.view(state, None), table=state))

    def _seat(self, agent: str) -> int:
        try:
            return self._seats[agent]
        except (KeyError, TypeError):
            raise SetupError(unknown("agent", agent, self._seats)) from None

    def _by_agent(self) -> tuple[ByAgent[float], ByAgent[bool], ByAgent[bool]]:
        """The rewards, the terminations and the truncations."""
        rewards, terminated, truncated = self._outcome()
        return (
            dict(zip(self._seats, rewards, strict=True)),
            dict.fromkeys(self._seats, terminated),
            dict.fromkeys(self._seats, truncated),
        )

    def _infos(self) -> ByAgent[dict[str, Any]]:
        return {agent: {} for agent in self._seats}

    def _new_observation_space(self) -> spaces.Dict:
        mask = spaces.Box(0, 1, (len(self.game.actions),), np.int8)
        return spaces.Dict({"observation": self._tensor_space(), "action_mask": mask})


class TabletopEnv(_Agents, AECEnv):  # type: ignore[misc]
    """The ``AECEnv`` that :func:`env` makes.

    An action is an index of ``game.actions``. An observation is a dict of the ``observation``
    tensor and an ``action_mask``, which is all zeros unless the agent is selected. Rewards come
    at the end, and all agents end together. A copy plays the same episode on, apart.
    """

    agent_selection = "player_0"

    def reset(self, seed: Seed = None, options: dict[str, Any] | None = None) -> None:
        """Start a new game: that of ``game.start(seed)``, if a seed is given.

        Later games follow from the last seed given. Until one is, each game is drawn afresh. An
        option of the game in ``options`` is refused, and all else there is ignored.
        """
        self._check_options(options)
        self._deal(seed)
        self.agents, self.infos = list(self._seats), self._infos()
        self._skip_agent_selection = None
        self._show()

    def step(self, action: "int | np.integer[Any] | None") -> None:
        """Make the selected agent's move, or take its ``None`` once the game has ended.

        Raises :class:`~tabletop_rules.IllegalAction` for a move that is not legal, and is then
        as it was before.
        """
        if self._is_running and self._position:
            move = self._actions[checked_id(action, len(self._actions))]
            self._move_to(self._position.after(move))
            self._answers.append(move)
            if self.render_mode == "human":
                self.render()
        elif action is None and self.agents:
            self._was_dead_step(None)
        else:
            raise self._terms.ended(self._started())

    def observe(self, agent: str) -> Observation:
        """What this agent may know, in new arrays."""
        is_asked = self._is_running and agent == self.agent_selection
        return self._observation(self._seat(agent), is_asked)

    def _move_to(self, position: Position) -> None:
        if position.asking:
            self.agent_selection = self.possible_agents[position.asking[0]]
        if position.asking and 0 < position.steps < self._terms.max_moves:
            self._position = position
        else:  # the start or the end
            super()._move_to(position)
            self.rewards, self.terminations, self.truncations = self._by_agent()
            self._cumulative_rewards = dict(self.rewards)


class TabletopParallelEnv(_Agents, ParallelEnv):  # type: ignore[misc]
    """The ``ParallelEnv`` that :func:`parallel_env` makes. Its spaces are as in :func:`env`.

    All the seats of a ``Together`` are asked in one step. At any other time one seat is. An agent
    that is not asked has a mask of zeros, and its action is ignored.
    """

    def reset(
        self, seed: Seed = None, options: dict[str, Any] | None = None
    ) -> tuple[ByAgent[Observation], ByAgent[dict[str, Any]]]:
        """Start a new game, as :meth:`TabletopEnv.reset` does."""
        self._check_options(options)
        self._deal(seed)
        if not self._is_running:
            raise SetupError(f"this deal of {self.game} is over before any move: use env()")
        self.agents = list(self._seats)
        self._show()
        return self._observations(), self._infos()

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[
        ByAgent[Observation], ByAgent[float], ByAgent[bool], ByAgent[bool], ByAgent[dict[str, Any]]
    ]:
        """Make the moves of the agents that are asked.

        Raises :class:`~tabletop_rules.IllegalAction` if any is missing or not legal, and then
        makes none.
        """
        position, moves = self._running(), []
        if not isinstance(actions, Mapping):
            raise SetupError(f"step takes a dict of an action for each agent, not {quote(actions)}")
        given = {self._seat(agent): action for agent, action in actions.items()}
        for seat in self._asked():
            try:
                moves.append(self._action(given.get(seat)))
                position = position.after(moves[-1])
            except IllegalAction as error:
                named = f"{self.possible_agents[seat]}: {error.refusal.message}"
                raise IllegalAction(Refusal(error.refusal.code, named)) from None
        self._move_to(position)
        self._answers += moves
        if not self._is_running:
            self.agents = []
        self._show()
        return self._observations(), *self._by_agent(), self._infos()

    def _asked(self) -> Sequence[int]:
        position = self._started()
        if not self._is_running:
            return ()
        is_together = isinstance(awaited(position.state), Together)
        return self.game.movers(position.state) if is_together else position.asking[:1]

    def _observations(self) -> ByAgent[Observation]:
        asked = self._asked()
        return {agent: self._observation(at, at in asked) for agent, at in self._seats.items()}
