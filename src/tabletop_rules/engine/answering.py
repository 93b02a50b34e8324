"""Collects the answers of a group that heads the agenda, and applies them."""

from collections.abc import Callable
from typing import Any

from tabletop_rules.components.chance import shuffled
from tabletop_rules.engine.offers import Offers
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.base import Rules
from tabletop_rules.rules.groups import PASS, Group, Together, Window
from tabletop_rules.rules.state import State, awaited, set_legal
from tabletop_rules.rules.visibility import HIDDEN


class Answers:
    """The referee's part in a ``Together`` and a ``Window``."""

    def __init__(self, rules: Rules[Any], offers: Offers, checked: Callable[[Any], State]) -> None:
        """``checked`` refuses what a rule has returned, unless it is a state of this game."""
        self._rules, self._offers, self._checked = rules, offers, checked

    def take(self, state: State, group: Group, seat: int, action: Action) -> Any:
        """The state after a legal answer."""
        if isinstance(group, Window) and action is not PASS:
            return group._waiting[seat].apply(self._rules, _closed(state, group), action)
        return _headed_by(group._answered(seat, action), state)

    def go_on(self, state: State, group: Group) -> tuple[State, bool]:
        """The next state, and whether it waits for the group. If so, it has its legal actions."""
        self._offers.check_listed(group)
        waiting = list(group._waiting.values())
        if not waiting:
            is_window = isinstance(group, Window)
            return _closed(state, group) if is_window else self._applied(state, group), False
        # All are asked as the group opens. Later only a sample can leave a seat with nothing.
        asked = waiting if len(waiting) == len(group.decisions) else waiting[:1]
        offers = {each.seat: self._offers.of_member(state, each) for each in asked}
        if all(offers.values()):
            set_legal(state, offers[group.seat])
            return state, True
        kept = [pair for pair in group._pairs if offers.get(pair[0].seat, True)]
        return _headed_by(group._of(kept), state), False

    def redrawn(self, state: State, seed: str) -> State:
        """A sample in which each hidden answer is one that its seat could have given there."""
        group = awaited(state)
        if not isinstance(group, Together):
            return state
        pairs = []
        for decision, answer in group._pairs:
            if answer is not HIDDEN:
                pairs.append((decision, answer))
            elif offer := self._offers.of_member(state, decision):
                pairs.append((decision, shuffled(offer, seed, "answers", decision.seat)[0]))
        return _headed_by(group._of(pairs), state)

    def _applied(self, state: State, group: Group) -> State:
        state, earlier = state._with_agenda(state.agenda[1:]), 0
        for decision, answer in group._pairs:
            if state.over or not isinstance(answer, Action):
                break
            before = len(state.agenda)
            state = self._checked(decision.apply(self._rules, state, answer))
            # What it has scheduled is at the head, and goes behind what earlier answers have.
            agenda, new = state.agenda, max(0, len(state.agenda) - before)
            old = agenda[new:]
            state = state._with_agenda(old[:earlier] + agenda[:new] + old[earlier:])
            earlier += new
        return state


def _headed_by(group: Group, state: State) -> State:
    return state._with_agenda((group, *state.agenda[1:]))


def _closed(state: State, window: Group) -> State:
    return state.evolve(agenda=state.agenda[1:], _last_window=window.decisions)
