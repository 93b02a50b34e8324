"""What OpenSpiel is told about a game's rewards, and the check that the game keeps to that."""

from typing import Final

from tabletop_rules.adapters.episodes import Rewards, check_choice, final_rewards
from tabletop_rules.bots.rewards import beyond_bounds, declared_bounds, off_zero
from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import PluginError
from tabletop_rules.rules.state import State

_ANY_REWARD: Final = 1e9
"""OpenSpiel wants finite bounds, even where none is known."""


class Utility:
    """The sum and the range of one kind of reward. A game declares nothing about its scores."""

    def __init__(self, game: Game, rewards: Rewards) -> None:
        check_choice("rewards", rewards, Rewards)
        self._rewards = rewards
        are_payoffs = rewards == "payoffs"
        self.is_zero_sum = are_payoffs and description_of(game).stack.is_zero_sum
        self._bounds = declared_bounds(game) if are_payoffs else None
        widest = 1.0 if are_payoffs and not description_of(game).has_payoffs else _ANY_REWARD
        low, high = self._bounds or (-widest, widest)
        self.low, self.high = min(low, 0.0), max(high, 0.0)  # a game that is cut off pays 0

    def returns(self, game: Game, state: State) -> list[float]:
        """The rewards for a game that has ended. A solver would not notice a false declaration."""
        returns = final_rewards(game, state, self._rewards)
        if state.over and self._bounds and (problem := beyond_bounds(returns, self._bounds)):
            raise PluginError(f"in {game}, {problem}")
        if self.is_zero_sum and (problem := off_zero(returns)):
            verb = "fix" if description_of(game).has_payoffs else "define"
            raise PluginError(f"in {game}, {problem}: {verb} the rule payoffs, or drop zero_sum")
        return list(returns)
