"""Any loaded game as a game of OpenSpiel. Importing this registers the name ``tabletop``."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any, Literal, Self, TypeAlias

from tabletop_rules.adapters import episodes
from tabletop_rules.adapters.episodes import Position, Rewards, Terms
from tabletop_rules.adapters.open_spiel import parameters
from tabletop_rules.adapters.open_spiel.beliefs import Beliefs
from tabletop_rules.adapters.open_spiel.recall import Play
from tabletop_rules.adapters.open_spiel.tree import Node, Tree
from tabletop_rules.adapters.open_spiel.undrawn import Undrawn, out_of_reach
from tabletop_rules.bots.rewards import beyond_bounds, declared_bounds, off_zero
from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import PluginError, SetupError, quote
from tabletop_rules.extras import needs_extra
from tabletop_rules.rules.seats import checked_seat
from tabletop_rules.rules.views import View

with needs_extra("openspiel"):
    import numpy as np
    import pyspiel

    from tabletop_rules.adapters.tensors import Encoder

__all__ = ["TabletopGame", "TabletopState", "game"]

ChanceMode: TypeAlias = Literal["seed", "exact"]

# OpenSpiel cannot serialise a Python game that samples its own chance. So with a seed, its nodes
# choose that, a byte each.
_SEED_BYTES = 8
_OUTCOMES = [(byte, 1 / 256) for byte in range(256)]
_NOT_DEALT = "not dealt"
_ANY_REWARD = 1e9  # OpenSpiel wants finite bounds, even where none is known
_CHANCE, _TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)


def game(
    game: Game,
    *,
    max_moves: int = episodes.MAX_MOVES,
    chance: ChanceMode = "exact",
    rewards: Rewards = "payoffs",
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
        self, game: Game, max_moves: int, chance: ChanceMode = "exact", rewards: Rewards = "payoffs"
    ) -> None:
        encoder, terms = Encoder(game), Terms(game, max_moves, rewards)
        episodes.check_choice("chance", chance, ChanceMode)
        are_payoffs = rewards == "payoffs"  # a game declares nothing about its scores
        is_zero_sum = are_payoffs and description_of(game).stack.is_zero_sum
        bounds = declared_bounds(game) if are_payoffs else None
        widest = 1.0 if are_payoffs and not description_of(game).has_payoffs else _ANY_REWARD
        low, high = bounds or (-widest, widest)
        tree = Tree(game) if chance == "exact" else None
        info = pyspiel.GameInfo(
            num_distinct_actions=len(game.actions),
            max_chance_outcomes=tree.most_outcomes if tree else len(_OUTCOMES),
            num_players=game.players,
            min_utility=min(low, 0.0),  # a game that is cut off pays 0
            max_utility=max(high, 0.0),
            utility_sum=0.0 if is_zero_sum else None,
            max_game_length=terms.max_moves,
        )
        kind = _game_type(str(game), game.rules.player_counts, is_zero_sum)
        named = parameters.of_game(game) | {"max_moves": terms.max_moves}
        super().__init__(kind, info, named | parameters.unusual(chance=chance, rewards=rewards))
        self.game, self.encoder = game, encoder
        self._terms, self._chance = terms, chance
        self._bounds, self._is_zero_sum = bounds, is_zero_sum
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
    ) -> "Observer":
        """An observer of what one seat sees, or with ``PrivateInfoType.NONE`` a spectator."""
        if isinstance(iig_obs_type, Mapping):  # how C++ calls it when it gives no type
            iig_obs_type, params = None, iig_obs_type
        return Observer(self.encoder, iig_obs_type, params)

    def _returns(self, position: Position) -> list[float]:
        """The rewards for a game that has ended. A solver would not notice a false declaration."""
        game, returns = self.game, self._terms.paid(position)
        is_bound = position.state.over and self._bounds
        if is_bound and (problem := beyond_bounds(returns, self._bounds)):
            raise PluginError(f"in {game}, {problem}")
        if self._is_zero_sum and (problem := off_zero(returns)):
            verb = "fix" if description_of(game).has_payoffs else "define"
            raise PluginError(f"in {game}, {problem}: {verb} the rule payoffs, or drop zero_sum")
        return list(returns)

    def __reduce__(self) -> tuple[Any, ...]:
        # OpenSpiel's own pickling would lose the Python side.
        return TabletopGame, (self.game, self._terms.max_moves, self._chance, self._terms.rewards)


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
        self._terms = game._terms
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
        return self._play.position.view(checked_seat(player, self._terms.game.players))

    def resample_from_infostate(
        self, player_id: int, probability_sampler: Callable[[], float]
    ) -> "TabletopState":
        """A state with this player's information state, and all else drawn afresh.

        Under exact chance it has a real history. Raises :class:`~tabletop_rules.SetupError` if
        there are too many to list. With ``chance="seed"`` it has none: ``history()`` starts empty,
        and the other seats' information states are ones that never occur in play.
        """
        seat = checked_seat(player_id, self._terms.game.players)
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
            return [0.0] * self._terms.game.players
        game: TabletopGame = self.get_game()
        return game._returns(self._play.position)

    def apply_action(self, action: int) -> None:
        """Make a move. Raises :class:`~tabletop_rules.IllegalAction` for one that is not legal."""
        # OpenSpiel would turn some ids away itself, with errors of its own.
        super().apply_action(self._checked(action))

    def _checked(self, action: object) -> int:
        if self._player == _CHANCE:
            count = self._node.tree.most_outcomes if self._node else len(_OUTCOMES)
            return episodes.checked_id(action, count, "a chance outcome")
        if self._play and self._player == _TERMINAL:
            raise self._terms.ended(self._play.position)
        return episodes.checked_id(action, len(self._terms.game.actions))

    def _apply_action(self, action: int) -> None:
        action = self._checked(action)
        if self._node:
            self._go_to(self._node.tree.child(self._node, action))
        elif self._seeded:
            self._move_to(self._seeded.after(self._terms.game.actions[action]))
        elif len(drawn := [*self.history(), action]) == _SEED_BYTES:
            game = self._terms.game
            self._move_to(Play.dealt(game, game.opening(int.from_bytes(drawn))))

    def _go_to(self, node: Node) -> None:
        self._node = node
        self._player = self._asked(node.play) if node.play and not node.outcomes else _CHANCE

    def _move_to(self, play: Play) -> None:
        self._seeded, self._player = play, self._asked(play)

    def _asked(self, play: Play) -> int:
        return play.position.asking[0] if self._terms.goes_on(play.position) else _TERMINAL

    def _legal_actions(self, player: int) -> list[int]:
        return play.position.legal_ids() if (play := self._play) else []

    def _action_to_string(self, player: int, action: int) -> str:
        if player == _CHANCE:
            return self._node.describe(action) if self._node else f"seed byte {action}"
        actions = self._terms.game.actions
        return str(actions[episodes.checked_id(action, len(actions))])

    def __str__(self) -> str:
        try:
            table = str(self._play or _NOT_DEALT)
        except Undrawn:
            raise out_of_reach(self._terms.game) from None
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


class Observer:
    """OpenSpiel's protocol for observers written in Python."""

    def __init__(self, encoder: Encoder, kind: Any, params: Mapping[str, Any] | None) -> None:
        kind = kind or pyspiel.IIGObservationType(perfect_recall=False)
        if params:
            raise SetupError(f"an observer takes no parameters; got {quote(params)}")
        if not kind.public_info or kind.private_info == pyspiel.PrivateInfoType.ALL_PLAYERS:
            raise SetupError(
                "an observer shows what a seat or a spectator sees: ask for public_info, "
                "with the private_info SINGLE_PLAYER or NONE"
            )
        self._encoder = encoder
        self._is_seated = kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        self._recalls = recalls = kind.perfect_recall
        # No tensor of a fixed size could recall a whole game.
        self.tensor = None if recalls else np.zeros(encoder.shape, np.float32)
        self.dict = {} if recalls else {"observation": self.tensor}

    def set_from(self, state: TabletopState, player: int) -> None:
        if self.tensor is not None:
            seat, is_dealt = self._seat(player), state._play is not None
            try:
                self.tensor[:] = self._encoder.encode(state.view(seat)) if is_dealt else 0
            except Undrawn:
                raise out_of_reach(self._encoder.game) from None

    def string_from(self, state: TabletopState, player: int) -> str:
        play, seat = state._play, self._seat(player)
        if play is None:
            return _NOT_DEALT
        try:
            return play.information_state(seat) if self._recalls else play.seen(seat)
        except Undrawn:
            raise out_of_reach(self._encoder.game) from None

    def _seat(self, player: int) -> int | None:
        return checked_seat(player, self._encoder.game.players) if self._is_seated else None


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
        loaded = parameters.to_game(given)
        return TabletopGame(loaded, given["max_moves"], given["chance"], given["rewards"])


pyspiel.register_game(_game_type("Any game of tabletop_rules", (1, episodes.LARGEST_INT)), _Factory)
