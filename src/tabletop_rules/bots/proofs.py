"""Finds the moves that force a win, or let a rival force one, within a few moves.

Rollouts only estimate, and can miss a threat that one reply in seven carries out. This looks at
every reply.

With no secrets, and no chance on the way, a proof is exact. Otherwise it must hold on each of many
samples, and the winner picks each move on a new sample of its own view. So it never rests on a card
that the winner cannot see, or on a lucky roll.
"""

from collections.abc import Sequence
from contextlib import suppress
from random import Random
from typing import Any, Final

from tabletop_rules.bots.budget import Meter
from tabletop_rules.engine.asking import asking_order
from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.open_moves import listed, open_moves
from tabletop_rules.rules.sides import wins
from tabletop_rules.rules.state import State
from tabletop_rules.rules.views import View

_DEEPEST: Final = 7
_DEEPEST_WITH_SECRETS: Final = 3
_SAMPLES: Final = 50


class _SpentError(Exception):
    """The budget ran out in the middle of a proof."""


class Prover:
    """Narrows down the moves of one view."""

    def __init__(self, game: Game, view: View[Any], random: Random, meter: Meter) -> None:
        self._game, self._view, self._random, self._meter = game, view, random, meter
        self._seat, parts = view.seat or 0, description_of(game)
        self._has_several, self._has_payoffs = parts.has_several, parts.has_payoffs
        self._has_secrets = parts.has_several or any(f.visibility.shows for f in parts.fields)
        self._draws = 0
        """How many of the moves that were tried have used chance."""

    def worth_trying(self, actions: Sequence[Action]) -> Sequence[Action]:
        """The quickest wins, or else the moves that are not lost, or else the slowest to lose."""
        if self._has_payoffs:  # then a win is not all that counts
            return actions
        state = self._sample(self._view)
        rivals = [seat for seat in range(self._game.players) if seat != self._seat]
        with suppress(_SpentError):
            for depth in range(_DEEPEST_WITH_SECRETS if self._has_secrets else _DEEPEST):
                if won := [a for a in actions if self._is_sure(self._seat, state, a, depth)]:
                    return won
                safe = [
                    action
                    for action in actions
                    if not any(self._is_sure(rival, state, action, depth) for rival in rivals)
                ]
                if len(safe) < 2:
                    return safe or actions
                actions = safe
        return actions

    def _is_sure(self, winner: int, state: State, action: Action, depth: int) -> bool:
        """Whether a move of the searching seat lets ``winner`` win, whatever it cannot see."""
        draws = self._draws
        return self._wins_after(winner, state, self._seat, action, depth) and (
            self._is_exact(draws)
            or all(
                self._wins_after(winner, self._sample(self._view), self._seat, action, depth)
                for _ in range(_SAMPLES)
            )
        )

    def _wins_after(self, winner: int, state: State, seat: int, action: Action, depth: int) -> bool:
        """Whether, after this move, ``winner`` can force a win within ``depth`` more."""
        game = self._game
        if self._meter.spent():
            raise _SpentError
        self._meter.moves += 1
        if self._has_secrets and action not in game.legal_actions(state, seat=seat):
            return False
        after = game.apply(state, action, seat=seat)
        self._draws += after.chance is not state.chance
        if (mover := game.to_move(after)) is None:
            shared = wins(game.teams(after), game.winners(after))
            # A rival's win must be the searcher's loss. With one side, nobody loses.
            losers = shared if winner == self._seat else [shared[self._seat]]
            return shared[winner] == 1 and 0 in losers
        return depth > 0 and self._can_force(winner, after, mover, depth - 1)

    def _can_force(self, winner: int, state: State, mover: int, depth: int) -> bool:
        game, draws = self._game, self._draws
        if self._has_several and (game.movers(state)[1:] or asking_order(game, state, 0)[1:]):
            return False
        if mover != winner:
            legal = game.legal_actions(state)
            replies = (self._wins_after(winner, state, mover, each, depth) for each in legal)
            return not open_moves(legal) and all(replies)
        move = self._winning_move(winner, state, depth)
        if move is None or self._is_exact(draws):
            return move is not None
        move = self._winning_move(winner, self._sample(game.view(state, winner)), depth)
        return move is not None and self._wins_after(winner, state, winner, move, depth)

    def _winning_move(self, seat: int, state: State, depth: int) -> Action | None:
        moves = listed(self._game.legal_actions(state))
        return next((m for m in moves if self._wins_after(seat, state, seat, m, depth)), None)

    def _is_exact(self, draws: int) -> bool:
        return not self._has_secrets and self._draws == draws

    def _sample(self, view: View[Any]) -> State:
        state: State = self._game.sample(view, self._random.getrandbits(64))
        return state
