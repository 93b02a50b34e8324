"""Runs the rules: judges a move, performs it, and works off the agenda."""

from typing import Any

from tabletop_rules._speed.accelerator import accelerated, remembered
from tabletop_rules.components.cards import Deck
from tabletop_rules.components.chance import Chance, Seed
from tabletop_rules.components.script import ROLLS, SHUFFLES, Script, scripted_faces, scripted_order
from tabletop_rules.description.sameness import foreign_part
from tabletop_rules.description.whole import Description
from tabletop_rules.engine.answering import Answers
from tabletop_rules.engine.judging import Judge
from tabletop_rules.engine.offers import Offers, to_move
from tabletop_rules.engine.step import Step, overheard
from tabletop_rules.errors import (
    IllegalAction,
    PluginError,
    Refusal,
    SetupError,
    listing,
    unknown,
)
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.agenda import RuleCall, Task, TurnGoesOn
from tabletop_rules.rules.base import Rules
from tabletop_rules.rules.events import GameOver
from tabletop_rules.rules.groups import Group
from tabletop_rules.rules.seats import MOVER
from tabletop_rules.rules.state import Log, State, new_log, set_legal
from tabletop_rules.rules.views import View

_MOST_TASKS = 100_000


@remembered
def end_turn(verb: str) -> RuleCall:
    """The task that closes a turn."""
    return RuleCall("end_turn", (verb,))


def _with_log(state: State, log: Log) -> State:
    copy = state._with_log(log)
    set_legal(copy, state._legal or ())
    return copy


class Referee:
    """The one path that every move takes, whether or not its events are read.

    A rule may keep or share a state, so all that it ever writes into one is its legal actions,
    which follow from the rest and do not count towards equality.
    """

    __slots__ = (
        *("_digest", "_empty", "_end_turn", "_fields", "_legal_actions", "_performers"),
        *("_players", "_rules", "_seats", "_state_class", "_moves", "_turn_offers"),
        *("answers", "judge", "offers"),
    )

    def __init__(self, described: Description, rules: Rules[Any], digest: str) -> None:
        moves, fields = described.moves, described.fields
        self._rules = rules
        self._moves = moves
        self._fields = fields
        # This very string marks the states made here. Any other is checked, even if it is equal.
        self._digest = digest
        self.offers = Offers(described, rules)
        self.judge = Judge(rules, moves, self.offers)
        self.answers = Answers(rules, self.offers, self._checked)
        self._end_turn, self._legal_actions = rules.end_turn, rules.legal_actions
        self._performers = moves.performers
        self._turn_offers = moves.turn_offers
        pieces = tuple([piece.initial(rules) for piece in fields.pieces])
        self._empty: State = rules.empty_table().evolve(_pieces=pieces, _game=digest)
        self._players, self._seats = rules.players, frozenset(rules.seats)
        self._state_class = type(self._empty)

    def chance(self, seed: Seed, script: Script | None) -> Chance:
        """The chance to start with, if this game can follow the script."""
        chance = Chance(seed, script=script)
        if script is not None:
            self._check_script(script)
        return chance

    def start(self, chance: Chance, log: Log = None) -> Any:
        """The first state."""
        return self.settle(self._rules.set_up(self._empty.evolve(chance=chance, _log=log)))

    def opening(self, chance: Chance) -> Step:
        """The first state, with the events of setting up."""
        return self._reported(self.start(chance, new_log()))

    def step(self, state: Any, action: Any, seat: object) -> Step:
        """The state after a move, with its events."""
        return self._reported(self.perform(_with_log(self.own(state), new_log()), action, seat))

    def _reported(self, state: State) -> Step:
        events, rules = (state._log or ())[1:], self._rules
        state = _with_log(state, None)
        if state.over:
            events += (GameOver(tuple(rules.scores(state)), tuple(rules.winners(state))),)
        return Step(
            state, events, rules.players, overheard(self._fields, state, events, rules.seats)
        )

    def own_view(self, view: Any) -> View[Any]:
        """This view, if it is one of this game."""
        if not isinstance(view, View):
            raise SetupError(f"expected a view from game.view, not a {type(view).__name__}")
        if view._game is not self._digest:
            self._check_ours("view", view._game, view.table)
        return view

    @accelerated
    def own(self, state: Any) -> Any:
        """This state, ready to be played on, if it is one of this game."""
        try:
            if state._legal is not None and state._game is self._digest:
                return state
        except AttributeError:
            pass
        if not isinstance(state, State):
            raise SetupError(
                f"expected a state of {self._moves.name}, not a {type(state).__name__}"
            )
        if not state._game:
            raise SetupError("got a view's table, not a state: use game.sample(view, seed)")
        if state._game is not self._digest:
            self._check_ours("state", state._game, state)
        return self.settle(state.evolve(_game=self._digest))

    def _check_ours(self, what: str, digest: str, table: State) -> None:
        if digest != self._digest:
            raise SetupError(
                f"this {what} belongs to another game, or to one with other players, variants or "
                f"options than this {self._moves.name}"
            )
        if part := foreign_part(table, self._empty, self._fields, self._moves, self._rules.deck()):
            raise SetupError(
                f"this {what} belongs to another game: its {part} is not the one that this "
                f"{self._moves.name} has. After a plugin is edited or reloaded, start again"
            )

    @accelerated
    def perform(self, state: Any, action: Any, seat: Any) -> Any:
        """The state after a move, if it is legal."""
        try:  # the usual case, told apart in as few steps as can be
            usual = (
                state._game is self._digest
                and type(action) is Action
                and action in state._legal
                and (seat is MOVER or (type(seat) is int and seat == to_move(state)))
            )
        except (AttributeError, TypeError):
            usual = False
        if not usual:
            state = self.own(state)
            verdict = self.judge.verdict(state, action, seat)
            if isinstance(verdict, Refusal):
                raise IllegalAction(verdict)
            seat, action = verdict
        if agenda := state.agenda:
            head = agenda[0]
            if isinstance(head, Group):
                answering = head.seat if usual else seat
                return self.settle(self.answers.take(state, head, answering, action))
            return self.settle(head.apply(self._rules, state._with_agenda(agenda[1:]), action))
        if usual or seat == state.turn:
            try:
                function, args, verb = self._performers[action]
            except KeyError:
                function, args, verb = self._moves.performer(action, self._performers)
        else:
            function, args, verb = self._moves.performer(action, self._moves.out_of_turn)
            args = (seat, *args)
        return self.settle(self._turn_closed(function(state, *args), verb, state.turn))

    def _turn_closed(self, state: Any, verb: str | None, turn: int) -> Any:
        """Let ``end_turn`` follow an action: now, or after all that the action has scheduled."""
        if type(state) is not self._state_class:
            state = self._checked(state)
        if state.over:
            return state
        if state.agenda:
            last = TurnGoesOn(turn) if verb is None else end_turn(verb)
            return state._with_agenda((*state.agenda, last))
        return state if verb is None else self._end_turn(state, verb)

    @accelerated
    def settle(self, state: Any, done: int = 0) -> Any:
        """Run tasks until a seat is to move or the game is over, and note the legal actions.

        ``done`` is how many entries of the agenda the accelerator has worked off.
        """
        while True:
            if type(state) is not self._state_class or state._game is not self._digest:
                state = self._checked(state)
            if state.over:
                state = state._with_agenda(()) if state.agenda else state
                set_legal(state, ())
                return state
            if not state.agenda:
                if state.turn not in self._seats:
                    raise self.offers.no_seat(state.turn)
                set_legal(state, self.offers.sorted(self._turn_offers, self._legal_actions(state)))
                return state
            head, done = state.agenda[0], done + 1
            if done > _MOST_TASKS:
                name = self._moves.name
                raise PluginError(f"{name} never stops scheduling tasks, such as {head}")
            if isinstance(head, Task):
                state = head.run(self._rules, state._with_agenda(state.agenda[1:]))
            elif isinstance(head, Group):
                state, is_waiting = self.answers.go_on(state, head)
                if is_waiting:
                    return state
            elif offer := self.offers.of_decision(state, head):
                set_legal(state, offer)
                return state
            else:
                state = state._with_agenda(state.agenda[1:])

    def _checked(self, result: Any) -> State:
        """What a rule gave, if it is a state of this game or, from a cache, of an equal one."""
        if type(self._empty) is not self._state_class:  # as IPython's %autoreload leaves it
            raise SetupError(f"the code of {self._moves.name} has been reloaded: load it again")
        if type(result) is not self._state_class or result._game != self._digest:
            wanted = "the state it was given, or a copy made with evolve"
            raise self.offers.returned("a rule", result, wanted)
        return result if result._game is self._digest else result.evolve(_game=self._digest)

    def _check_script(self, script: Script) -> None:
        streams = self._rules.streams()
        for stream, entries in script.streams.items():
            if stream not in streams:
                raise SetupError(
                    f"{self._moves.name} has no {stream} to script, only {listing(streams, 'and')}"
                    if stream in (SHUFFLES, ROLLS) and streams
                    else f"the script has an {unknown('stream', stream, streams)}"
                )
            source = streams[stream]
            for number, entry in enumerate(entries):
                if isinstance(source, Deck):
                    scripted_order(source.cards, entry, stream, number)
                elif source is not None:
                    scripted_faces(source, entry, stream, number)
