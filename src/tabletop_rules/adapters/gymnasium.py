"""Any loaded game as a Gymnasium environment: one learner, with bots in the other seats."""

from collections.abc import Sequence
from copy import deepcopy
from random import Random
from secrets import randbits
from typing import Any, Literal, Self, TypeAlias

from tabletop_rules.adapters.episodes import MAX_MOVES, Position, Rewards, Terms, check_choice
from tabletop_rules.bots import RANDOM
from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import (
    IllegalAction,
    NotationError,
    PluginError,
    SetupError,
    as_whole_number,
    quote,
)
from tabletop_rules.extras import needs_extra
from tabletop_rules.registry.loading import load_bot
from tabletop_rules.registry.offers import Choose
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.groups import PASS
from tabletop_rules.rules.open_moves import random_move
from tabletop_rules.rules.seats import checked_seat
from tabletop_rules.rules.views import View

with needs_extra("gymnasium"):
    import gymnasium
    import numpy as np
    from numpy.typing import NDArray

    from tabletop_rules.adapters.environment import Environment

__all__ = ["TabletopEnv", "env"]

OnIllegal: TypeAlias = Literal["random", "raise"]
Opponents: TypeAlias = str | Choose | Sequence[str | Choose]
Tensor: TypeAlias = NDArray[np.float32]

_MOST_DEALS = 1000
_METADATA: dict[str, Any] = {"render_modes": ["ansi", "human"], "render_fps": 1}


def env(
    game: Game,
    *,
    opponents: Opponents = "random",
    seat: int | None = None,
    on_illegal: OnIllegal = "random",
    render_mode: str | None = None,
    max_moves: int = MAX_MOVES,
    rewards: Rewards = "payoffs",
) -> "TabletopEnv":
    """An environment in which a learner takes one seat of a game, and bots take the others.

    Args:
        game: from :func:`tabletop_rules.load`, with its variants and options.
        opponents: a bot for all the other seats, or a list with one for each, from the seat after
            the learner's on. A bot is a name, a :class:`~tabletop_rules.Bot` or a function.
        seat: the learner's seat. By default it moves on by one in each episode.
        on_illegal: ``"random"`` to play a random legal move in place of an illegal one, or
            ``"raise"`` to raise :class:`~tabletop_rules.IllegalAction` and change nothing.
        render_mode: ``"ansi"`` to have ``render`` return text, ``"human"`` to print the table
            after each step, or ``None``.
        max_moves: a game that is not over after this many moves, of all seats, is truncated.
        rewards: the game's ``"payoffs"``, or its ``"scores"``, negated if the lowest wins.
    """
    return TabletopEnv(Terms(game, max_moves, rewards), render_mode, opponents, seat, on_illegal)


vars(env)["metadata"] = _METADATA  # gymnasium.make reads it from whatever makes the environment


class TabletopEnv(Environment, gymnasium.Env[Tensor, Any]):
    """The ``gymnasium.Env`` that :func:`env` makes.

    An action is an index of ``game.actions``, and an observation is the learner's tensor. The
    reward comes at the end. An ``info`` has the learner's ``seat``, its ``action_mask`` as
    ``int8``, and whether its action was ``illegal``.
    """

    metadata = _METADATA

    def __init__(
        self,
        terms: Terms,
        render_mode: str | None,
        opponents: Opponents,
        seat: int | None,
        on_illegal: OnIllegal,
    ) -> None:
        super().__init__(terms, render_mode)
        game = self.game
        check_choice("on_illegal", on_illegal, OnIllegal)
        self.metadata |= _METADATA
        self.observation_space = self._tensor_space()
        self.action_space = gymnasium.spaces.Discrete(len(game.actions))
        self._bots, self._on_illegal = _bots(game, opponents), on_illegal
        self._are_random = not description_of(game).has_several and all(
            bot is RANDOM for bot in self._bots
        )
        self._fixed_seat = checked_seat(seat, game.players)
        self._seat = 0
        self._generators: list[Random] = []

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Tensor, dict[str, Any]]:
        """Start a new game, and let the bots play until the learner is asked.

        With a seed, it is the game of ``game.start(seed)``, and the learner has the seat
        ``seed % game.players``. Later games follow from that seed. Until one is given, each game
        is drawn afresh. A game that ends before the learner is asked is left out.

        An option of the game in ``options`` is refused, and all else there is ignored.
        """
        seed = _checked_seed(seed)
        self._check_options(options)
        super().reset(seed=seed)
        if seed is None and self._series is None:
            if self.np_random_seed == -1:  # the caller has set np_random, which is to seed it
                seed = self._number()
            else:
                super().reset(seed=randbits(128))  # or copies would share the luck of their bots
                if self._position is None:
                    self._seat = self._number()
        seat = (self._seat + 1 if seed is None else seed) % self.game.players
        self._seat = seat if self._fixed_seat is None else self._fixed_seat
        self._generators = [Random(self._number()) for _ in range(self.game.players)]
        for attempt in range(_MOST_DEALS):
            self._deal(None if attempt else seed)
            self._play_bots()
            if self._is_running:
                return self._observed(was_illegal=False)
        raise SetupError(
            f"seat {self._seat} of {self.game} had no move in {_MOST_DEALS} games: choose another "
            "seat or other opponents, or raise max_moves"
        )

    def step(self, action: Any) -> tuple[Tensor, float, bool, bool, dict[str, Any]]:
        """Make the learner's move, and let the bots play until it is asked again."""
        position, move = self._running(), self._action(action)
        if position.asking[0] != self._seat:
            raise SetupError("a bot has failed in this episode: call reset()")
        legal = position.legal_actions()
        is_illegal = move not in legal
        if is_illegal and self._on_illegal == "random":
            move = random_move(legal, self._generators[self._seat])
        self._answer(position, move)
        self._play_bots()
        rewards, terminated, truncated = self._outcome()
        tensor, info = self._observed(was_illegal=is_illegal)
        return tensor, rewards[self._seat], terminated, truncated, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Whether each action is legal now. After the end, none is."""
        position = self._started()
        legal = position.legal_actions() if self._is_running else ()
        return self._masks[legal].astype(np.bool_)

    def view(self) -> View[Any]:
        """The view behind the learner's observation."""
        return self._started().view(self._seat)

    def __copy__(self) -> Self:
        # An opponent may be a model that is still learning.
        return deepcopy(self, {id(bot): bot for bot in self._bots})

    def _number(self) -> int:
        return int(self.np_random.integers(2**63))

    def _answer(self, position: Position, move: Action) -> None:
        self._move_to(position.after(move))
        self._answers.append(move)

    def _play_at_random(self, position: Position) -> None:
        """What random bots do in a game of turns, without the views that they do not read."""
        game, state, steps = self.game, position.state, position.steps
        seat, most = game.to_move(state), self._terms.max_moves
        try:
            while seat is not None and seat != self._seat and steps < most:
                move = random_move(game.legal_actions(state), self._generators[seat])
                state = game.apply(state, move)
                seat, steps = game.to_move(state), steps + 1
                self._answers.append(move)
        finally:
            self._move_to(Position(game, state, steps, () if seat is None else (seat,)))

    def _play_bots(self) -> None:
        if self._are_random:
            self._play_at_random(self._started())
        while self._is_running and (position := self._position):
            if (seat := position.asking[0]) == self._seat:
                return
            view = position.view(seat)
            if position.declines(PASS) and len(view.legal_actions) == 1:
                self._answer(position, PASS)
                continue
            bot = self._bots[(seat - self._seat - 1) % self.game.players]
            move = bot(self.game, view, self._generators[seat])
            try:
                is_listed = type(move) is Action and move in view.legal_actions
                self._answer(position, move if is_listed else self.game.parse_action(str(move)))
            except (IllegalAction, NotationError) as error:
                raise PluginError(
                    f"the bot in seat {seat} moved illegally, {quote(move)}: {error}"
                ) from None

    def _observed(self, *, was_illegal: bool) -> tuple[Tensor, dict[str, Any]]:
        self._show()
        seen = self._observation(self._seat, self._is_running)
        info = {"seat": self._seat, "action_mask": seen["action_mask"], "illegal": was_illegal}
        return seen["observation"], info


def _checked_seed(seed: object) -> int | None:
    number = as_whole_number(seed)
    if seed is not None and (number is None or number < 0):
        raise SetupError(f"a seed of Gymnasium is a whole number from 0, not {quote(seed)}")
    return number


def _bots(game: Game, opponents: Any) -> list[Choose]:
    count = game.players - 1
    listed = opponents if isinstance(opponents, list | tuple) else [opponents] * count
    if len(listed) != count:
        raise SetupError(
            f"opponents is one bot, or a list with one for each other seat: {count}, "
            f"not {len(listed)}"
        )
    for bot in listed:
        if not (isinstance(bot, str) or callable(bot)):
            raise SetupError(f"an opponent is a bot's name, a Bot or a function, not {quote(bot)}")
    return [load_bot(bot, game) if isinstance(bot, str) else bot for bot in listed]
