"""Any loaded game as a game of OpenSpiel. Importing this registers the name ``tabletop``."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any, Literal, Self, TypeAlias

from tabletop_rules.adapters import episodes
from tabletop_rules.adapters.open_spiel import parameters
from tabletop_rules.adapters.open_spiel.beliefs import Beliefs
from tabletop_rules.adapters.open_spiel.recall import Play
from tabletop_rules.adapters.open_spiel.tree import Node, Tree
from tabletop_rules.adapters.open_spiel.undrawn import Undrawn, out_of_reach
from tabletop_rules.adapters.open_spiel.utility import Utility
from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import SetupError
from tabletop_rules.extras import needs_extra
from tabletop_rules.rules.seats import checked_seat
from tabletop_rules.rules.views import View

with needs_extra("openspiel"):
    import pyspiel

    from tabletop_rules.adapters.open_spiel.observer import NOT_DEALT, Observer
    from tabletop_rules.adapters.tensors import Encoder

__all__ = ["TabletopGame", "TabletopState", "game"]

ChanceMode: TypeAlias = Literal["seed", "exact"]

# OpenSpiel cannot serialise a Python game that samples its own chance. So with a seed, its nodes
# choose that, a byte each.
_SEED_BYTES = 8
_OUTCOMES = [(byte, 1 / 256) for byte in range(256)]
_CHANCE, _TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)


def game(
    game: Game,
    *,
    max_moves: int = episodes.MAX_MOVES,
    chance: ChanceMode = "exact",
    rewards: episodes.Rewards = "payoffs",
) -> "TabletopGame":
    """A ``pyspiel.Game`` that plays this game. ``pyspiel.load_game(str(it))`` gives it again.

    Args:
        game: from :func:`tabletop_rules.load`, with its variants and options.
        max_moves: a game that is not over after this many moves ends.
        chance: with ``"exact"``, each card that is drawn and each die has a node, with the true
            probabilities. With ``"seed"``, a game opens with eight chance nodes, for the bytes of
            its seed, highest first. That is faster, but no solver can walk them all.
        rewards: the game's ``"payoffs"``, or its ``"scores"``, negated if the lowest wins.
    """
    return TabletopGame(game, max_moves, chance, rewards)


class TabletopGame(pyspiel.Game):  # type: ignore[misc]
    """The ``pyspiel.Game`` that :func:`game` makes. Its chance mode is ``EXPLICIT_STOCHASTIC``."""

    game: Game
    """The game that it plays."""
    encoder: Encoder
    """What makes the observation tensors. Print it to see their layout."""

    def __init__(
        self,
        game: Game,
        max_moves: int,
        chance: ChanceMode = "exact",
        rewards: episodes.Rewards = "payoffs",
    ) -> None:
        encoder, max_moves = Encoder(game), episodes.checked_limit(max_moves)
        episodes.check_choice("chance", chance, ChanceMode)
        utility, tree = Utility(game, rewards), Tree(game) if chance == "exact" else None
        info = pyspiel.GameInfo(
            num_distinct_actions=len(game.actions),
            max_chance_outcomes=tree.most_outcomes if tree else len(_OUTCOMES),
            num_players=game.players,
            min_utility=utility.low,
            max_utility=utility.high,
            utility_sum=0.0 if utility.is_zero_sum else None,
            max_game_length=max_moves,
        )
        kind = _game_type(str(game), game.rules.player_counts, utility.is_zero_sum)
        modes = parameters.unusual(chance=chance, rewards=rewards)
        super().__init__(kind, info, parameters.of_game(game) | {"max_moves": max_moves} | modes)
        self.game = game
        self.encoder = encoder
        self._modes, self._utility = (chance, rewards), utility
        self._tree, self._beliefs = tree, tree and Beliefs(tree)

    def new_initial_state(self) -> "TabletopState":
        """A state before the deal."""
        return TabletopState(self)

    def max_chance_nodes_in_history(self) -> int:
        """One for each byte of the seed. Exact chance has no limit, so then the most that fits."""
        if self._tree is None:
            return _SEED_BYTES
        return episodes.LARGEST_INT - int(self.max_game_length())

    def make_py_observer(
        self, iig_obs_type: Any = None, params: Mapping[str, Any] | None = None
    ) -> Observer:
        """An observer of what one seat sees, or with ``PrivateInfoType.NONE`` a spectator."""
        if isinstance(iig_obs_type, Mapping):  # how C++ calls it when it gives no type
            iig_obs_type, params = None, iig_obs_type
        return Observer(self.encoder, iig_obs_type, params)

    def __reduce__(self) -> tuple[Any, ...]:
        # OpenSpiel's own pickling would lose the Python side.
        return TabletopGame, (self.game, self.max_game_length(), *self._modes)


class TabletopState(pyspiel.State):  # type: ignore[misc]
    """A state of a :class:`TabletopGame`. An action is an index of ``game.actions``.

    The returns come at the end. At a chance node in the middle of a move, a seat still sees the
    table as it was before that move.
    """

    # OpenSpiel copies and pickles each attribute that is set, so a state sets only one of these.
    _node: Node | None = None
    _seeded: Play | None = None

    def __init__(self, game: TabletopGame) -> None:
        super().__init__(game)
        self._game = game.game
        self._max_moves: int = game.max_game_length()
        self._player = _CHANCE
        if game._tree:
            self._go_to(game._tree.root)

    @property
    def _play(self) -> Play | None:
        if self._node and self._seeded:
            raise SetupError(
                "this state was serialised from a game with a seed: add chance=seed to the "
                "parameters of the game that reads it"
            )
        return self._node.play if self._node else self._seeded

    def view(self, player: int | None) -> View[Any]:
        """What a seat may know, as the library's own bots take it. ``None`` is a spectator."""
        if self._play is None:
            raise SetupError("nothing has been dealt yet: apply the chance outcomes first")
        return self._play.position.view(self._game, checked_seat(player, self._game.players))

    def resample_from_infostate(
        self, player_id: int, probability_sampler: Callable[[], float]
    ) -> "TabletopState":
        """A state with this player's information state, and all else drawn afresh.

        Under exact chance it has a real history. Raises :class:`~tabletop_rules.SetupError` if
        there are too many to list. With ``chance="seed"`` it has none: ``history()`` starts empty,
        and the other seats' information states are ones that never occur in play.
        """
        seat = checked_seat(player_id, self._game.players)
        if seat is None:
            raise SetupError("resampling needs a seat, not None")
        sample = TabletopState(self.get_game())
        if self._play is None:
            return sample
        seed = f"{probability_sampler()} {probability_sampler()}"
        if self._node is None:
            sample._move_to(self._play.resampled(seat, seed))
        elif self._node.slot is not None:
            raise SetupError("a move is under way: apply its chance outcomes, and then resample")
        else:
            found = self.get_game()._beliefs.histories(self._node, seat)
            (chosen,) = Random(seed).choices(found, [each.weight for each in found])
            for action in chosen.node.history():
                sample.apply_action(action)
        return sample

    def is_initial_state(self) -> bool:
        """Whether nothing has happened yet. A sample may have no history, and be in mid-game."""
        return self._seeded is None and not self.history()

    def current_player(self) -> int:
        """The seat that is asked, or OpenSpiel's id for chance or for the end."""
        return self._player

    def is_terminal(self) -> bool:
        """Whether the game is over or has reached its move limit."""
        return self._player == _TERMINAL

    def chance_outcomes(self) -> list[tuple[int, float]]:
        """Each outcome of this chance node, with its probability."""
        if self._node:
            return [(branch, each.probability) for branch, each in self._node.outcomes.items()]
        return _OUTCOMES.copy() if self._play is None else []

    def returns(self) -> list[float]:
        """Each seat's reward: 0 until the end."""
        if self._play is None or self._player != _TERMINAL:
            return [0.0] * self._game.players
        utility: Utility = self.get_game()._utility
        return utility.returns(self._game, self._play.position.state)

    def apply_action(self, action: int) -> None:
        """Make a move. Raises :class:`~tabletop_rules.IllegalAction` for one that is not legal."""
        # OpenSpiel would turn some ids away itself, with errors of its own.
        super().apply_action(self._checked(action))

    def _checked(self, action: object) -> int:
        if self._player == _CHANCE:
            count = self._node.tree.most_outcomes if self._node else len(_OUTCOMES)
            return episodes.checked_id(action, count, "a chance outcome")
        if self._play and self._player == _TERMINAL:
            raise episodes.ended(self._game, self._play.position.state, self._max_moves)
        return episodes.checked_id(action, len(self._game.actions))

    def _apply_action(self, action: int) -> None:
        action = self._checked(action)
        if self._node:
            self._go_to(self._node.tree.child(self._node, action))
        elif self._seeded:
            self._move_to(self._seeded.after(self._game.actions[action]))
        elif len(drawn := [*self.history(), action]) == _SEED_BYTES:
            self._move_to(Play.dealt(self._game, self._game.opening(int.from_bytes(drawn))))

    def _go_to(self, node: Node) -> None:
        self._node = node
        self._player = self._asked(node.play) if node.play and not node.outcomes else _CHANCE

    def _move_to(self, play: Play) -> None:
        self._seeded, self._player = play, self._asked(play)

    def _asked(self, play: Play) -> int:
        steps, asking = play.position.steps, play.position.asking
        return asking[0] if asking and steps != self._max_moves else _TERMINAL

    def _legal_actions(self, player: int) -> list[int]:
        ids, play = description_of(self._game).moves.ids, self._play
        return [ids[action] for action in play.position.legal_actions(self._game)] if play else []

    def _action_to_string(self, player: int, action: int) -> str:
        if player == _CHANCE:
            return self._node.describe(action) if self._node else f"seed byte {action}"
        return str(self._game.actions[episodes.checked_id(action, len(self._game.actions))])

    def __str__(self) -> str:
        try:
            table = str(self._play or NOT_DEALT)
        except Undrawn:
            raise out_of_reach(self._game) from None
        # Some solvers tell the nodes of a tree apart by this text.
        return f"{table}\nhistory: {self.history_str()}" if self._node else table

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


def _game_type(long_name: str, player_counts: Sequence[int], is_zero_sum: bool = False) -> Any:
    kind = pyspiel.GameType
    return kind(
        short_name="tabletop",
        long_name=long_name,
        dynamics=kind.Dynamics.SEQUENTIAL,
        chance_mode=kind.ChanceMode.EXPLICIT_STOCHASTIC,
        information=kind.Information.IMPERFECT_INFORMATION,
        utility=kind.Utility.ZERO_SUM if is_zero_sum else kind.Utility.GENERAL_SUM,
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
        return TabletopGame(
            parameters.to_game(given), given["max_moves"], given["chance"], given["rewards"]
        )


pyspiel.register_game(_game_type("Any game of tabletop_rules", (1, episodes.LARGEST_INT)), _Factory)
