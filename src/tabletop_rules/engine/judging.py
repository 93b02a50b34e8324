"""Whether a move is allowed, and the reason why not."""

from collections.abc import Sequence
from typing import Any

from tabletop_rules.assembly.action_table import ActionTable
from tabletop_rules.engine.offers import Offer, Offers, to_move, unanswered
from tabletop_rules.errors import NotationError, Refusal, SetupError, listing, shortened, some_of
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.agenda import Decision
from tabletop_rules.rules.base import Rules
from tabletop_rules.rules.groups import PASS, Group
from tabletop_rules.rules.seats import MOVER, checked_seat
from tabletop_rules.rules.state import State, movers


class Judge:
    """The seat is judged before the move, so that trying moves teaches a seat nothing."""

    def __init__(self, rules: Rules[Any], table: ActionTable, offers: Offers) -> None:
        self._rules, self._table, self._offers = rules, table, offers

    def verdict(self, state: State, move: object, given: object) -> tuple[int, Action] | Refusal:
        """The seat and the action of a move if it is legal, else the reason why not."""
        if given is None:
            return Refusal("spectator", "a spectator cannot move")
        try:
            seat = to_move(state) if given is MOVER else checked_seat(given, self._rules.players)
        except SetupError as error:
            return Refusal("no-such-seat", str(error))
        if seat is None or state.over:
            return Refusal("game-over", "the game is over")
        is_awaited = seat in movers(state)
        try:
            action = self._action(move)
        except NotationError as error:
            if not is_awaited:
                return self._not_awaited(state, seat, None)
            if isinstance(move, Action):
                return Refusal("unknown-action", str(error))
            raise
        legal = self._offers.of_seat(state, seat)
        if action in legal:
            return seat, action
        if is_awaited:
            return self._too_late(state, seat, action) or self._why_not(state, seat, action, legal)
        return self._not_awaited(state, seat, action)

    def _action(self, move: object) -> Action:
        if isinstance(move, Action):
            return move if move in self._table.positions else self._table.parser.parse(str(move))
        return self._table.parser.parse(move)

    def _not_awaited(self, state: State, seat: int, action: Action | None) -> Refusal:
        head = state.agenda[0] if state.agenda else None
        if isinstance(head, Group) and head._answer_of(seat) is not None:
            return Refusal("already-answered", "you have answered, and cannot answer again")
        if action is not None and (late := self._too_late(state, seat, action)):
            return late
        # The rule explain is not asked: it speaks to the seat whose turn it is, about its hand.
        if head is None and action and self._table.is_among(action, self._table.out_of_turn):
            return Refusal("not-allowed", f"{_quoted(action)} is not possible now")
        return Refusal("not-your-turn", f"{to_move_in_words(movers(state))}, not seat {seat}")

    def _too_late(self, state: State, seat: int, action: Action) -> Refusal | None:
        """The refusal of an answer to the last window, if it can be nothing else."""
        table = self._table
        was = next((type(each) for each in state._last_window if each.seat == seat), None)
        if was is None or not (action is PASS or table.is_among(action, table.decisions[was])):
            return None
        if (asked := _question(state, seat)) is not None:
            is_for_now = table.is_among(action, table.decisions[type(asked)])
        elif seat == state.turn and not state.agenda:
            is_for_now = table.is_among(action, table.performers)
        else:
            is_for_now = False
        late = Refusal("window-closed", f"it is too late for {_quoted(action)}: play has moved on")
        return None if is_for_now else late

    def _why_not(self, state: State, seat: int, action: Action, legal: Offer) -> Refusal:
        problem, decision = "is not possible now", _question(state, seat)
        if decision is not None:
            table = unanswered(state) if isinstance(state.agenda[0], Group) else state
            code, reason = "decision-pending", decision.explain(self._rules, table, action)
        else:
            code, reason = "not-allowed", self._rules.explain(state, action)
            if not self._table.is_among(action, self._table.performers):
                problem = "answers a question that has not been asked"
                if self._table.is_among(action, self._table.out_of_turn):
                    problem = "is for another seat's turn"
        if reason is not None and not isinstance(reason, Refusal):
            raise self._offers.returned("explain", reason, "a Refusal(code, message), or None")
        return reason or Refusal(
            code, f"{_quoted(action)} {problem}: choose {some_of(legal, _quoted)}"
        )


def _quoted(action: Action) -> str:
    return f"'{shortened(str(action))}'"


def _question(state: State, seat: int) -> Decision[Any, Any] | None:
    """The decision that is waiting for this seat."""
    head = state.agenda[0] if state.agenda else None
    if isinstance(head, Group):
        return head._waiting.get(seat)
    return head if isinstance(head, Decision) and head.seat == seat else None


def to_move_in_words(seats: Sequence[int]) -> str:
    """``"seat 0 is to move"``, or ``"seats 0 and 2 are to move"``."""
    return (
        f"seats {listing(seats, 'and')} are to move" if seats[1:] else f"seat {seats[0]} is to move"
    )
