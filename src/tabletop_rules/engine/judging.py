"""Whether a move is allowed, and the reason why not."""

from typing import Any

from tabletop_rules.description.action_table import ActionTable
from tabletop_rules.display.docstrings import placeholder_in
from tabletop_rules.engine.offers import Moves, Offers, to_move, unanswered
from tabletop_rules.errors import (
    NotationError,
    PluginError,
    Refusal,
    SetupError,
    quote,
    shortened,
    some_of,
)
from tabletop_rules.rules.actions import Action, OpenMove
from tabletop_rules.rules.agenda import Decision
from tabletop_rules.rules.base import Rules
from tabletop_rules.rules.groups import PASS, Group
from tabletop_rules.rules.open_moves import LegalActions, offered
from tabletop_rules.rules.seats import MOVER, Seat, checked_seat
from tabletop_rules.rules.state import State, awaited, movers
from tabletop_rules.text import Text, Verbatim


class Judge:
    """The seat is judged before the move, so that trying moves teaches a seat nothing."""

    def __init__(self, rules: Rules[Any], moves: ActionTable, offers: Offers) -> None:
        self._rules, self._moves, self._offers = rules, moves, offers

    def verdict(self, state: State, move: object, given: object) -> tuple[int, Action] | Refusal:
        """The seat and the action of a move if it is legal, else the reason why not."""
        if given is None:
            return Refusal("spectator", "a spectator cannot move")
        try:
            seat = to_move(state) if given is MOVER else checked_seat(given, self._rules.players)
        except SetupError:
            return Refusal(
                "no-such-seat",
                "there is no seat {given}: the seats are 0 to {last}",
                given=quote(given),
                last=self._rules.players - 1,
            )
        if seat is None or state.over:
            return Refusal("game-over", "the game is over")
        is_awaited = seat in movers(state)
        try:
            action = self._action(move)
        except NotationError as error:
            if not is_awaited:
                return self._not_awaited(state, seat, None)
            if isinstance(move, Action):
                return Refusal("unknown-action", error.args[0])
            raise
        legal = self._offers.of_seat(state, seat)
        if (
            found := legal.find(action)
            if type(legal) is LegalActions
            else action in legal and action
        ):
            return seat, found
        if is_awaited:
            return self._too_late(state, seat, action) or self._why_not(state, seat, action, legal)
        return self._not_awaited(state, seat, action)

    def _action(self, move: object) -> Action:
        if type(move) is OpenMove:
            raise NotationError(Text("that move is open: choose {move}", move=move.in_words()))
        if isinstance(move, Action):
            return move if move in self._moves.positions else self._moves.parser.parse(str(move))
        return self._moves.parser.parse(move)

    def _not_awaited(self, state: State, seat: int, action: Action | None) -> Refusal:
        head = awaited(state)
        if isinstance(head, Group) and head._answer_of(seat) is not None:
            return Refusal("already-answered", "you have answered, and cannot answer again")
        if action is not None and (late := self._too_late(state, seat, action)):
            return late
        # The rule explain is not asked: it speaks to the seat whose turn it is, about its hand.
        if head is None and action and self._moves.is_among(action, self._moves.out_of_turn):
            return Refusal("not-allowed", "'{action}' is not possible now", action=_short(action))
        if len(seats := list(map(Seat, movers(state)))) > 1:
            why = Text("seats {movers} are to move, not seat {seat}", movers=seats, seat=seat)
        else:
            why = Text("seat {movers} is to move, not seat {seat}", movers=seats, seat=seat)
        return Refusal("not-your-turn", why)

    def _too_late(self, state: State, seat: int, action: Action) -> Refusal | None:
        """The refusal of an answer to the last window, if it can be nothing else."""
        moves = self._moves
        was = next((type(each) for each in state._last_window if each.seat == seat), None)
        if was is None or not (action is PASS or moves.is_among(action, moves.decisions[was])):
            return None
        if (asked := _question(state, seat)) is not None:
            is_for_now = moves.is_among(action, moves.decisions[type(asked)])
        elif seat == state.turn and not state.agenda:
            is_for_now = moves.is_among(action, moves.performers)
        else:
            is_for_now = False
        if is_for_now:
            return None
        return Refusal(
            "window-closed",
            "it is too late for '{action}': play has moved on",
            action=_short(action),
        )

    def _why_not(self, state: State, seat: int, action: Action, legal: Moves) -> Refusal:
        if (decision := _question(state, seat)) is not None:
            table = unanswered(state) if isinstance(awaited(state), Group) else state
            code, reason = "decision-pending", decision.explain(self._rules, table, action)
        else:
            code, reason = "not-allowed", self._rules.explain(state, action)
        if reason is not None and not isinstance(reason, Refusal):
            wanted = "a Refusal(code, message), or None"
            raise self._offers.returned(decision or "explain", reason, wanted, "explain")
        if reason and (found := placeholder_in(vars(reason).get("_said", reason.message))):
            raise PluginError(
                f"the refusal {reason.code!r} of {self._moves.name} has no value for {found}: "
                "pass it by name, as in Refusal(code, template, card=card)"
            )
        return reason or Refusal(code, self._general_reason(action, legal, decision is not None))

    def _general_reason(self, action: Action, legal: Moves, is_asked: bool) -> Text:
        facts = {"action": _short(action), "legal": some_of(_choices(action, legal), _quoted)}
        if is_asked or self._moves.is_among(action, self._moves.performers):
            return Text("'{action}' is not possible now: choose {legal}", **facts)
        if self._moves.is_among(action, self._moves.out_of_turn):
            return Text("'{action}' is for another seat's turn: choose {legal}", **facts)
        return Text(
            "'{action}' answers a question that has not been asked: choose {legal}", **facts
        )


def _short(action: Action) -> str:
    return Verbatim(shortened(str(action)))


def _choices(tried: Action, legal: Moves) -> list[Action]:
    """Only the first few are named, so the bounds of the move that was tried come first."""
    moves = offered(legal)
    return sorted(moves, key=lambda each: type(each) is not OpenMove or each.verb != tried.verb)


def _quoted(action: Action) -> Text:
    if type(action) is OpenMove:
        return action.in_words()
    return Text("'{action}'", action=_short(action))


def _question(state: State, seat: int) -> Decision[Any, Any] | None:
    """The decision that is waiting for this seat."""
    head = awaited(state)
    if isinstance(head, Group):
        return head._waiting.get(seat)
    return head if head is not None and head.seat == seat else None
