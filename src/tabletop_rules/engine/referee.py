"""Runs the rules: judges a move, performs it, and works off the agenda."""

from collections.abc import Iterable
from typing import Any

from tabletop_rules._speed.accelerator import accelerated, remembered
from tabletop_rules.components.cards import Deck
from tabletop_rules.components.chance import Chance, Seed, seeded
from tabletop_rules.components.script import ROLLS, SHUFFLES, Script, scripted_faces, scripted_order
from tabletop_rules.description.whole import Description
from tabletop_rules.engine.judging import Judge
from tabletop_rules.engine.moving import ORDER
from tabletop_rules.engine.offers import Offers, Source, to_move
from tabletop_rules.engine.step import Step, overheard
from tabletop_rules.errors import (
    IllegalAction,
    PluginError,
    Refusal,
    SetupError,
    listing,
    quote,
    unknown,
)
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.agenda import Decision, RuleCall, Task, TurnGoesOn
from tabletop_rules.rules.events import GameOver
from tabletop_rules.rules.groups import PASS, Group, Together, Window, members
from tabletop_rules.rules.open_moves import random_move
from tabletop_rules.rules.seats import MOVER
from tabletop_rules.rules.state import Log, State, awaited, new_log, set_legal
from tabletop_rules.rules.views import View
from tabletop_rules.rules.visibility import HIDDEN

_MOST_TASKS = 100_000


@remembered
def end_turn(verb: str) -> RuleCall:
    """The task that closes a turn."""
    return RuleCall("end_turn", (verb,))


def _with_log(state: State, log: Log) -> State:
    copy = state._with_log(log)
    set_legal(copy, state._legal or ())
    return copy


def _headed_by(group: Group, state: State) -> State:
    return state._with_agenda((group, *state.agenda[1:]))


def _closed(state: State, window: Group) -> State:
    return state.evolve(agenda=state.agenda[1:], _last_window=window.decisions)


class Referee:
    """The one path that every move takes, whether or not its events are read.

    A rule may keep or share a state, so all that it ever writes into one is its legal actions,
    which follow from the rest and do not count towards equality.
    """

    __slots__ = (
        *("_digest", "_empty", "_end_turn", "_fields", "_legal_actions", "_performers"),
        *("_players", "_rules", "_seats", "_state_class", "_moves", "_turn_offers"),
        *("judge", "offers"),
    )

    def __init__(self, described: Description, digest: str) -> None:
        rules, moves, fields = described.rules, described.moves, described.fields
        self._rules = rules
        self._moves = moves
        self._fields = fields
        # This very string marks the states made here. Any other is checked, even if it is equal.
        self._digest = digest
        self.offers = Offers(described)
        self.judge = Judge(rules, moves, self.offers)
        self._end_turn, self._legal_actions = rules.end_turn, rules.legal_actions
        self._performers = moves.performers
        self._turn_offers = moves.turn_offers
        pieces = tuple([piece.initial(rules) for piece in fields.pieces])
        for cls, piece in zip(fields.pieces, pieces, strict=True):
            if not isinstance(piece, cls):
                name = cls.__name__
                raise PluginError(f"{name}.initial gave {quote(piece)}: it must return a {name}")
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
        empty = self._empty.evolve(chance=chance, _log=log)
        return self.settle(self._rules.set_up(empty), "set_up")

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
            events += (GameOver(self.scores(state), self.winners(state)),)
        return Step(
            state, events, rules.players, overheard(self._fields, state, events, rules.seats)
        )

    def scores(self, state: State) -> tuple[int, ...]:
        """What the rule ``scores`` gives, as a tuple."""
        if type(scores := self._rules.scores(state)) is tuple or isinstance(scores, Iterable):
            return tuple(scores)
        raise self.offers.returned("scores", scores, "a number for each seat")

    def winners(self, state: State) -> tuple[int, ...]:
        """What the rule ``winners`` gives once the game is over."""
        if not state.over:
            return ()
        if isinstance(winners := self._rules.winners(state), Iterable):
            return tuple(winners)
        raise self.offers.returned("winners", winners, "a tuple of seats")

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
        return self.settle(state.evolve(_game=self._digest), None)

    def _check_ours(self, what: str, digest: str, table: State) -> None:
        if digest != self._digest:
            raise SetupError(
                f"this {what} belongs to another game, or to one with other players, variants or "
                f"options than this {self._moves.name}"
            )
        if part := self._foreign_part(table):
            raise SetupError(
                f"this {what} belongs to another game: its {part} is not the one that this "
                f"{self._moves.name} has. After a plugin is edited or reloaded, start again"
            )

    def _foreign_part(self, table: State) -> str | None:
        """The first class or card of a state, or of a view's table, that is not this game's."""
        empty = self._empty
        for holder, ours in zip((table, *table._pieces), (empty, *empty._pieces), strict=False):
            if type(holder) is not type(ours):
                return f"class {type(holder).__name__}"
        if len(table._pieces) != len(empty._pieces):
            return "set of pieces"
        for entry in [each for listed in table.agenda for each in (listed, *members(listed))]:
            if isinstance(entry, Decision) and type(entry) not in self._moves.decisions:
                return f"class {type(entry).__name__}"
        named, cards = {c.name: c for c in self._rules.deck().kinds}, self._fields.cards(table)
        return next((f"card {c}" for c in cards if named.get(c.name, c) != c), None)

    @accelerated
    def perform(self, state: Any, action: Any, seat: Any) -> Any:
        """The state after a move, if it is legal."""
        try:  # the usual case, told apart in as few steps as can be
            usual = (
                state._game is self._digest
                and type(action) is Action
                and (
                    action in legal
                    if type(legal := state._legal) is tuple
                    else legal.find(action) is action
                )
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
                return self._answered(state, head, head.seat if usual else seat, action)
            state = head.apply(self._rules, state._with_agenda(agenda[1:]), action)
            return self.settle(state, head)
        if usual or seat == state.turn:
            try:
                function, args, verb = self._performers[action]
            except KeyError:
                function, args, verb = self._moves.performer(action, self._performers)
        else:
            function, args, verb = self._moves.performer(action, self._moves.out_of_turn)
            args = (seat, *args)
        state = self._turn_closed(function(state, *args), action, verb, state.turn)
        return self.settle(state, "end_turn")

    def _turn_closed(self, state: Any, action: Action, verb: str | None, turn: int) -> Any:
        """Let ``end_turn`` follow an action: now, or after all that the action has scheduled."""
        if type(state) is not self._state_class or state._game is not self._digest:
            state = self._checked(state, action)
        if state.over:
            return state
        if state.agenda:
            last = TurnGoesOn(turn) if verb is None else end_turn(verb)
            return state._with_agenda((*state.agenda, last))
        return state if verb is None else self._end_turn(state, verb)

    @accelerated
    def settle(self, state: Any, source: Source, done: int = 0) -> Any:
        """Run tasks until a seat is to move or the game is over, and note the legal actions.

        ``source`` is what has given this state, to be named if it is none. ``done`` is how many
        entries of the agenda the accelerator has worked off.
        """
        while True:
            if type(state) is not self._state_class or state._game is not self._digest:
                state = self._checked(state, source)
            if state.over:
                state = state._with_agenda(()) if state.agenda else state
                set_legal(state, ())
                return state
            if not state.agenda:
                if state.turn not in self._seats:
                    raise self.offers.no_seat(state.turn)
                given = self._legal_actions(state)
                try:  # as offers.sorted does, whose call would cost 1% of a move
                    set_legal(state, self._turn_offers(*given))
                except TypeError:
                    self.offers.check(given, "legal_actions")
                    raise
                return state
            head, done = state.agenda[0], done + 1
            if done > _MOST_TASKS:
                name = self._moves.name
                raise PluginError(f"{name} never stops scheduling tasks, such as {head}")
            if isinstance(head, Task):
                state, source = head.run(self._rules, state._with_agenda(state.agenda[1:])), head
            elif isinstance(head, Group):
                state, is_waiting = self._go_on(state, head)
                if is_waiting:
                    return state
            elif offer := self.offers.of_decision(state, head):
                set_legal(state, offer)
                return state
            else:
                state = state._with_agenda(state.agenda[1:])

    def _answered(self, state: State, group: Group, seat: int, action: Action) -> Any:
        """The state after a legal answer in the group that heads the agenda."""
        if isinstance(group, Window) and action is not PASS:
            decision = group._waiting[seat]
            return self.settle(decision.apply(self._rules, _closed(state, group), action), decision)
        return self.settle(self.offers.answered(state, group._answered(seat, action)), None)

    def _go_on(self, state: State, group: Group) -> tuple[State, bool]:
        """The next state, and whether it waits for the group. If so, it has its legal actions."""
        self.offers.check_listed(group)
        waiting = list(group._waiting.values())
        if not waiting:
            is_window = isinstance(group, Window)
            return _closed(state, group) if is_window else self._applied(state, group), False
        # All are asked as the group opens. Later only a sample can leave a seat with nothing.
        asked = waiting if len(waiting) == len(group.decisions) else waiting[:1]
        offers = {each.seat: self.offers.of_member(state, each) for each in asked}
        if all(offers.values()):
            set_legal(state, offers[group.seat])
            return state, True
        kept = [pair for pair in group._pairs if offers.get(pair[0].seat, True)]
        return _headed_by(group._of(kept), state), False

    def _applied(self, state: State, group: Group) -> State:
        state, earlier = state._with_agenda(state.agenda[1:]), 0
        for decision, answer in group._pairs:
            if state.over or not isinstance(answer, Action):
                break
            before = len(state.agenda)
            state = self._checked(decision.apply(self._rules, state, answer), decision)
            # What it has scheduled is at the head, and goes behind what earlier answers have.
            agenda, new = state.agenda, max(0, len(state.agenda) - before)
            old = agenda[new:]
            state = state._with_agenda(old[:earlier] + agenda[:new] + old[earlier:])
            earlier += new
        return state

    def redrawn(self, sample: State, seed: str) -> Any:
        """A sample, settled, in which each hidden answer is one that its seat could have given."""
        if isinstance(group := awaited(sample), Together):
            pairs = []
            for decision, answer in group._pairs:
                if answer is not HIDDEN:
                    pairs.append((decision, answer))
                elif offer := self.offers.of_member(sample, decision):
                    pairs.append((decision, random_move(offer, seeded(f"{decision.seat}:{seed}"))))
            sample = _headed_by(group._of(pairs), sample)
        return self.settle(sample, None)

    def _checked(self, result: Any, source: Source) -> State:
        """What a rule gave, if it is a state of this game or, from a cache, of an equal one."""
        if type(self._empty) is not self._state_class:  # as IPython's %autoreload leaves it
            raise SetupError(f"the code of {self._moves.name} has been reloaded: load it again")
        if type(result) is not self._state_class or result._game != self._digest:
            wanted = "the state it was given, or a copy made with evolve"
            raise self.offers.returned(source, result, wanted)
        return result if result._game is self._digest else result.evolve(_game=self._digest)

    def _check_script(self, script: Script) -> None:
        streams = self._rules.streams()
        for stream, entries in script.streams.items():
            if stream not in streams and stream != ORDER:
                raise SetupError(
                    f"{self._moves.name} has no {stream} to script, only {listing(streams, 'and')}"
                    if stream in (SHUFFLES, ROLLS) and streams
                    else f"the script has an {unknown('stream', stream, streams)}. A game's rule "
                    "streams lists those that can be scripted"
                )
            source = streams.get(stream)
            for number, entry in enumerate(entries):
                if isinstance(source, Deck):
                    scripted_order(source.cards, entry, stream, number)
                elif source is not None:
                    scripted_faces(source, entry, stream, number)
