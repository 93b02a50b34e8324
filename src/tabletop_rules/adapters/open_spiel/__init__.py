"""Any loaded game as a game of OpenSpiel. Importing this registers the name ``tabletop``."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

from tabletop_rules.adapters import episodes
from tabletop_rules.adapters.open_spiel import parameters
from tabletop_rules.adapters.open_spiel.recall import Play
from tabletop_rules.engine.game import Game, internals
from tabletop_rules.errors import SetupError, quote
from tabletop_rules.extras import needs_extra
from tabletop_rules.rules.seats import checked_seat
from tabletop_rules.rules.views import View

with needs_extra("openspiel"):
    import numpy as np
    import pyspiel

    from tabletop_rules.adapters.tensors import Encoder

__all__ = ["TabletopGame", "TabletopState", "game"]

# OpenSpiel cannot serialise a Python game that samples its own chance. So its chance nodes choose
# the seed, a byte each.
_SEED_BYTES = 8
_OUTCOMES = [(byte, 1 / 256) for byte in range(256)]
_NOT_DEALT = "not dealt"
# OpenSpiel wants finite bounds, and a game does not declare those of its own payoffs.
_ANY_PAYOFF = 1e9
_CHANCE, _TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)


def game(game: Game, *, max_moves: int = episodes.MAX_MOVES) -> "TabletopGame":
    """A ``pyspiel.Game`` that plays this game. ``pyspiel.load_game(str(it))`` gives it again.

    Args:
        game: from :func:`tabletop_rules.load`, with its variants and options.
        max_moves: a game that is not over after this many moves ends, with returns of 0.
    """
    return TabletopGame(game, max_moves)


class TabletopGame(pyspiel.Game):  # type: ignore[misc]
    """The ``pyspiel.Game`` that :func:`game` makes.

    Its chance mode is ``EXPLICIT_STOCHASTIC``. A game opens with eight chance nodes of 256 equally
    likely outcomes. They are the bytes of the seed of all its shuffles and rolls, highest first.
    """

    game: Game
    """The game that it plays."""
    encoder: Encoder
    """What makes the observation tensors. Print it to see their layout."""

    def __init__(self, game: Game, max_moves: int) -> None:
        encoder, max_moves = Encoder(game), episodes.checked_limit(max_moves)
        bound = _ANY_PAYOFF if internals(game).has_payoffs else 1.0
        info = pyspiel.GameInfo(
            num_distinct_actions=len(game.actions),
            max_chance_outcomes=len(_OUTCOMES),
            num_players=game.players,
            min_utility=-bound,
            max_utility=bound,
            utility_sum=None,
            max_game_length=max_moves,
        )
        kind = _game_type(str(game), game.rules.player_counts)
        super().__init__(kind, info, parameters.of_game(game) | {"max_moves": max_moves})
        self.game = game
        self.encoder = encoder

    def new_initial_state(self) -> "TabletopState":
        """A state at the first chance node."""
        return TabletopState(self)

    def max_chance_nodes_in_history(self) -> int:
        """One for each byte of the seed."""
        return _SEED_BYTES

    def make_py_observer(
        self, iig_obs_type: Any = None, params: Mapping[str, Any] | None = None
    ) -> "_Observer":
        """An observer of what one seat sees, or with ``PrivateInfoType.NONE`` a spectator."""
        if isinstance(iig_obs_type, Mapping):  # how C++ calls it when it gives no type
            iig_obs_type, params = None, iig_obs_type
        kind = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        if params:
            raise SetupError(f"an observer takes no parameters, unlike {quote(params)}")
        if not kind.public_info or kind.private_info == pyspiel.PrivateInfoType.ALL_PLAYERS:
            raise SetupError(
                "an observer shows what a seat or a spectator sees: ask for public_info, "
                "with the private_info SINGLE_PLAYER or NONE"
            )
        is_seated = kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        return _Observer(self.encoder, is_seated, kind.perfect_recall)

    def __reduce__(self) -> tuple[Any, ...]:
        # OpenSpiel's own pickling would lose the Python side.
        return TabletopGame, (self.game, self.max_game_length())


class TabletopState(pyspiel.State):  # type: ignore[misc]
    """A state of a :class:`TabletopGame`. An action is an index of ``game.actions``.

    Once the game is over, the returns are its payoffs.
    """

    def __init__(self, game: TabletopGame) -> None:
        super().__init__(game)
        self._game = game.game
        self._max_moves: int = game.max_game_length()
        self._play: Play | None = None
        self._player = _CHANCE

    def view(self, player: int | None) -> View[Any]:
        """What a seat may know, as the library's own bots take it. ``None`` is a spectator."""
        if self._play is None:
            raise SetupError("nothing has been dealt yet: apply the chance outcomes first")
        return self._play.position.view(self._game, checked_seat(player, self._game.players))

    def resample_from_infostate(
        self, player_id: int, probability_sampler: Callable[[], float]
    ) -> "TabletopState":
        """A state with this player's information state, and all else drawn afresh.

        Its ``history()`` starts empty, since the true one holds the seed.
        """
        seat = checked_seat(player_id, self._game.players)
        if seat is None:
            raise SetupError("resampling needs a seat, not None")
        sample = TabletopState(self.get_game())
        if self._play is not None:
            seed = f"{probability_sampler()} {probability_sampler()}"
            sample._move_to(self._play.resampled(seat, seed))
        return sample

    def current_player(self) -> int:
        """The seat that is asked, or OpenSpiel's id for chance or for the end."""
        return self._player

    def is_terminal(self) -> bool:
        """Whether the game is over or has reached its move limit."""
        return self._player == _TERMINAL

    def chance_outcomes(self) -> list[tuple[int, float]]:
        """Each value of the seed's next byte, with its probability."""
        return _OUTCOMES.copy() if self._play is None else []

    def returns(self) -> list[float]:
        """Each seat's reward: 0 until the game is over."""
        if self._play is None:
            return [0.0] * self._game.players
        return list(self._game.payoffs(self._play.position.state))

    def apply_action(self, action: int) -> None:
        """Make a move. Raises :class:`~tabletop_rules.IllegalAction` for one that is not legal."""
        # OpenSpiel would turn some ids away itself, with errors of its own.
        super().apply_action(self._checked(action))

    def _checked(self, action: object) -> int:
        if self._play is None:
            return episodes.checked_id(action, len(_OUTCOMES), "a chance outcome")
        if self._player == _TERMINAL:
            raise episodes.ended(self._game, self._play.position.state, self._max_moves)
        return episodes.checked_id(action, len(self._game.actions))

    def _apply_action(self, action: int) -> None:
        action = self._checked(action)
        if self._play is not None:
            self._move_to(self._play.after(self._game.actions[action]))
        elif len(drawn := [*self.history(), action]) == _SEED_BYTES:
            self._move_to(Play.dealt(self._game, self._game.opening(int.from_bytes(drawn))))

    def _move_to(self, play: Play) -> None:
        steps, asking = play.position.steps, play.position.asking
        self._play = play
        self._player = asking[0] if asking and steps != self._max_moves else _TERMINAL

    def _legal_actions(self, player: int) -> list[int]:
        ids, play = internals(self._game).table.ids, self._play
        return [ids[action] for action in play.position.legal_actions(self._game)] if play else []

    def _action_to_string(self, player: int, action: int) -> str:
        if player == _CHANCE:
            return f"seed byte {action}"
        return str(self._game.actions[episodes.checked_id(action, len(self._game.actions))])

    def __str__(self) -> str:
        return str(self._play or _NOT_DEALT)

    def __copy__(self) -> Self:
        copy: Self = self.clone()
        return copy

    def __deepcopy__(self, memo: object) -> Self:
        return self.__copy__()

    def __reduce__(self) -> tuple[Any, ...]:
        # OpenSpiel's own pickling finds the game by name, which a new process may not know.
        return _deserialised, (self.get_game(), self.serialize())


def _deserialised(game: TabletopGame, text: str) -> Any:
    return game.deserialize_state(text)


class _Observer:
    """OpenSpiel's protocol for observers written in Python."""

    def __init__(self, encoder: Encoder, is_seated: bool, recalls: bool) -> None:
        self._encoder = encoder
        self._is_seated = is_seated
        self._recalls = recalls
        # No tensor of a fixed size could recall a whole game.
        self.tensor = None if recalls else np.zeros(encoder.shape, np.float32)
        self.dict = {} if recalls else {"observation": self.tensor}

    def set_from(self, state: TabletopState, player: int) -> None:
        if self.tensor is not None:
            seat, is_dealt = self._seat(player), state._play is not None
            self.tensor[:] = self._encoder.encode(state.view(seat)) if is_dealt else 0

    def string_from(self, state: TabletopState, player: int) -> str:
        play, seat = state._play, self._seat(player)
        if play is None:
            return _NOT_DEALT
        return play.recalled(seat) + play.seen(seat) if self._recalls else play.seen(seat)

    def _seat(self, player: int) -> int | None:
        return checked_seat(player, self._encoder.game.players) if self._is_seated else None


def _game_type(long_name: str, player_counts: Sequence[int]) -> Any:
    kind = pyspiel.GameType
    return kind(
        short_name="tabletop",
        long_name=long_name,
        dynamics=kind.Dynamics.SEQUENTIAL,
        chance_mode=kind.ChanceMode.EXPLICIT_STOCHASTIC,
        information=kind.Information.IMPERFECT_INFORMATION,
        # Not zero-sum, since every seat may share a win, or none may win.
        utility=kind.Utility.GENERAL_SUM,
        reward_model=kind.RewardModel.TERMINAL,
        max_num_players=max(player_counts),
        min_num_players=min(player_counts),
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=parameters.DEFAULTS,
        default_loadable=False,
    )


class _Factory:
    # OpenSpiel lets go of its factories after Python has shut down. Freeing a function then aborts
    # the process. A class refers to itself, and so is not freed.
    def __new__(cls, given: Mapping[str, Any]) -> Any:
        return TabletopGame(parameters.to_game(given), given["max_moves"])


pyspiel.register_game(_game_type("Any game of tabletop_rules", (1, episodes.LARGEST_INT)), _Factory)
