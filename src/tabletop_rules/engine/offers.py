"""What each seat may do in a state, as the rules and the waiting decisions offer it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from tabletop_rules._speed.accelerator import accelerated
from tabletop_rules.description.action_table import Sorter
from tabletop_rules.description.whole import Description
from tabletop_rules.errors import PluginError, listing, quote
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.agenda import Decision, Question, RuleCall, Task
from tabletop_rules.rules.class_bodies import rules_of
from tabletop_rules.rules.decorators import Rule
from tabletop_rules.rules.groups import PASS, Group, Window
from tabletop_rules.rules.open_moves import offered
from tabletop_rules.rules.state import State, awaited
from tabletop_rules.variants.changes import Refinement, Replacement
from tabletop_rules.variants.stacking import Stack, label

Moves = Sequence[Action]
Source = str | Action | Task[Any, Any] | Decision[Any, Any] | None
"""What has given a result: a rule by name, a move, a task or a decision. ``None`` is the core."""


def to_move(state: State) -> int | None:
    """The seat to move in a state whose agenda has been worked off."""
    if state.over:
        return None
    return state.turn if (decision := awaited(state)) is None else decision.seat


class Offers:
    """Asks the rules for moves, and refuses an answer that is not a list of this game's."""

    __slots__ = ("_last", "_moves", "_out_of_turn", "_rules", "_stack", "has_several")

    def __init__(self, described: Description) -> None:
        self._stack, self._rules, self._moves = described.stack, described.rules, described.moves
        self._out_of_turn, self.has_several = self._rules.out_of_turn, described.has_several
        self._last: tuple[State | None, dict[int, Moves]] = None, {}

    def of_seat(self, state: State, seat: int | None) -> Moves:
        """A seat's moves in a state whose agenda has been worked off."""
        if seat == to_move(state):
            return state._legal or ()
        if seat is None or state.over or not self.has_several:
            return ()
        if not state.agenda:
            given = self._out_of_turn(state, seat)
            return self.sorted(self._moves.out_of_turn_offers, given, "out_of_turn")
        head = awaited(state)
        decision = head._waiting.get(seat) if isinstance(head, Group) else None
        return () if decision is None else self.of_member(state, decision)

    @accelerated
    def of_decision(self, state: State, decision: Decision[Any, Any]) -> Moves:
        """What a waiting decision offers."""
        self.check_listed(decision)
        if decision.seat not in self._rules.seats:
            raise self.no_seat(decision.seat)
        given = decision.legal_actions(self._rules, state)
        return self.sorted(self._moves.answer_offers[type(decision)], given, decision)

    def of_member(self, state: State, decision: Decision[Any, Any]) -> Moves:
        """What a decision of the group at the head offers, whatever the others have answered."""
        # A state keeps only the first seat's offer, and another's may be hundreds of actions.
        last, offers = self._last
        if last is not state:
            self._last = _, offers = state, {}
        if decision.seat not in offers:
            offer = self.of_decision(unanswered(state), decision)
            is_window = isinstance(awaited(state), Window)
            offers[decision.seat] = (
                self._moves.offers(*offered(offer), PASS) if is_window else offer
            )
        return offers[decision.seat]

    def answered(self, state: State, group: Group) -> State:
        """The state with a further answer in its group, which changes no member's offer."""
        after, (last, offers) = state._with_agenda((group, *state.agenda[1:])), self._last
        self._last = after, offers if last is state else {}
        return after

    def check_listed(self, decision: object) -> None:
        """Refuse an entry of the agenda that is no decision of this game."""
        if type(decision) not in self._moves.decisions:
            raise PluginError(
                f"{self._moves.name} scheduled {quote(decision)}: schedule a rule's later(), a "
                "decision's ask(), a Task, or a Together, a Window or a Decision whose class "
                "the game or the variant lists in `decisions`"
            )

    def sorted(self, sort: Sorter, given: Any, source: Source) -> Moves:
        """What a rule has offered, checked and in order."""
        try:
            return sort(*given)
        except TypeError:
            self.check(given, source)
            raise

    def check(self, given: object, source: Source) -> None:
        """Refuse what a rule offered, unless it is a list of actions."""
        if not isinstance(given, Iterable):
            raise self.returned(source, given, "a list of actions", "legal_actions") from None
        for each in given:
            if not isinstance(each, Action):
                raise PluginError(f"{self._moves.name} offers {quote(each)}, no Action") from None

    def returned(
        self, source: Source, result: object, wanted: str, method: str = "apply"
    ) -> PluginError:
        """The error for a result of the wrong type. ``method`` is the one called on a decision."""
        source = source.rule if isinstance(source, RuleCall) else source
        if isinstance(source, Question):
            what = f"the decision {(name := type(source).__name__)}"
            suspects = [f"the actions of {name}" if method == "apply" else name]
        elif isinstance(source, Task | Decision):
            method = "run" if isinstance(source, Task) else method
            suspects = [what := f"{type(source).__name__}.{method}"]
        else:
            what = f"the move '{source}'" if isinstance(source, Action) else f"the rule {source}"
            suspects = [*_functions(self._stack, source)][::-1]
        where = listing([*suspects, "a rule called from there"])
        return PluginError(
            f"{what} of {self._moves.name} returned a {type(result).__name__}: it must return "
            + wanted
            + f". Look for a missing return in {where}" * (result is None)
        )

    def no_seat(self, seat: object) -> PluginError:
        """The error for a rule that gave the move to a seat that does not exist."""
        return PluginError(
            f"a rule of {self._moves.name} has seat {quote(seat)} to move, "
            f"but the seats are 0 to {self._rules.players - 1}"
        )


def _functions(stack: Stack, source: str | Action | None) -> Iterator[str]:
    """The functions that make up a rule or a move, each with its plugin, the innermost first."""
    own = rules_of(stack.base)
    verb = source.verb if isinstance(source, Action) else None
    names = [n for n, r in own.items() if n == source or (r._verb and r._verb.word == verb)]
    yield from [f"{name} of game {stack.base.name!r}" for name in names]
    for variant in stack.variants:
        for change in variant.changes:
            if isinstance(change, Refinement | Replacement) and change.rule._name in names:
                yield f"{change.function.__name__} of {label(variant)}"
            elif isinstance(change, Rule) and change._verb and change._verb.word == verb:
                yield f"{change._function.__name__} of {label(variant)}"


def unanswered(state: State) -> State:
    """The state as it was when the group at the head of its agenda was opened."""
    head: Any = awaited(state)
    if not any(head._answers):
        return state
    opened = head._with(head.decisions, (None,) * len(head.decisions))
    return state._with_agenda((opened, *state.agenda[1:]))
