"""Every action that a loaded game can offer: its id, its text, and the code that performs it."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial
from itertools import filterfalse
from operator import itemgetter
from typing import Any, NamedTuple

from tabletop_rules._speed.accelerator import REMEMBERED, accelerated, in_front_of, remembered
from tabletop_rules.description.announcements import Decisions
from tabletop_rules.description.arguments import Parameter, choices_of, facts_taken, parameters_of
from tabletop_rules.description.notation import Form, Parser
from tabletop_rules.errors import PluginError, SetupError, listing, quote, unknown
from tabletop_rules.rules.actions import REMEMBERED_ACTIONS, Action, OpenMove, Unlisted
from tabletop_rules.rules.agenda import Question
from tabletop_rules.rules.base import Rules
from tabletop_rules.rules.decorators import Verb
from tabletop_rules.rules.groups import GROUPS, PASS, Window
from tabletop_rules.rules.open_arguments import AnyText
from tabletop_rules.rules.open_moves import LegalActions, offered
from tabletop_rules.shapes.tree import signature
from tabletop_rules.text import folded
from tabletop_rules.variants.composition import Addition
from tabletop_rules.variants.stacking import Stack, check_parameters

Performer = tuple[Callable[..., Any], tuple[Any, ...], Any]
"""An action's function and its arguments. Then the verb that it counts as if the turn then ends or,
for an answer to a decision, the names of the facts that it takes."""
Declared = Action | Form
"""What a plugin has declared: one action, or a form that stands for many."""
Sorter = Callable[..., Sequence[Action]]
"""From the actions that a rule offers, to the same, checked and in the order of their ids."""

_LONGEST = 64


class Signature(NamedTuple):
    """An action's mark and the parameters of its method, from which its label is made."""

    verb: Verb
    parameters: list[Parameter]


class ActionTable:
    """The actions of a game and its variants, gathered and checked once, at load."""

    def __init__(
        self, stack: Stack, rules: Rules[Any], additions: Sequence[Addition], decisions: Decisions
    ) -> None:
        self.name = " + ".join([stack.base.name, *[variant.name for variant in stack.variants]])
        self.performers: dict[Declared, Performer] = {}
        self.out_of_turn: dict[Declared, Performer] = {}
        self.decisions: dict[Any, set[Declared]] = {}
        """Each class of decision, with its answers."""
        self.answers: dict[Any, dict[Declared, Performer]] = {}
        """The same with their methods, for each decision that is written as methods."""
        self.signatures: dict[Declared, list[Signature]] = {}
        self.positions: dict[Declared, int] = {}
        """All that is declared, in order."""
        self.forms: list[Form] = []
        self.parser = Parser()
        moves = [(each, verb) for each in additions if (verb := each.rule._verb)]
        of_turns = [verb for _, verb in moves if not verb.answers]
        for move, verb in moves:
            if not verb.answers:
                among = self.out_of_turn if verb.out_of_turn else self.performers
                counted = _counted_verb(move.owner, verb, of_turns)
                self._add_verb(move, verb, among, counted if verb.ends_turn else None)
        for decision, (owner, _) in decisions.items():
            if issubclass(decision, Question):
                answers = self.answers[decision] = {}
                for move, verb in moves:
                    if verb.answers is decision:
                        facts = facts_taken(move.owner, verb.function, decision)
                        self._add_verb(move, verb, answers, facts)
                self.decisions[decision] = set(answers)
            else:
                self._add_decision(owner, decision, rules)
        if PASS in self.out_of_turn:
            raise PluginError(f"{self.name} has 'pass' out of turn, where it declines: rename it")
        self.groups = self.decisions.keys() & GROUPS
        self.verbs = tuple(dict.fromkeys([each.verb for each in self.positions]))
        """The verbs that the plugins have declared, which the shared ``pass`` is not."""
        if (Window in self.groups or self.out_of_turn) and "pass" not in self.parser.claims:
            self._declare("the core", PASS, False, rules)
        self.listed = tuple([each for each in self.positions if isinstance(each, Action)])
        # Each different offer is checked and sorted once, and all its states share one tuple.
        memo = _remembered_if_short if self.forms else remembered
        self.turn_offers: Sorter = memo(self._turn_offer)
        self.offers: Sorter = memo(self._offer)
        self.out_of_turn_offers: Sorter = memo(self._out_of_turn_offer)
        self.answer_offers: dict[Any, Sorter] = {
            cls: memo(partial(self._answer_offer, cls)) if cls in self.answers else self.offers
            for cls in decisions
        }
        self._fitting = remembered(self._forms_of, REMEMBERED_ACTIONS)
        self._ranks = remembered(self._rank_of, REMEMBERED_ACTIONS)

    @cached_property
    def actions(self) -> tuple[Action, ...]:
        """Every action, in the order of the ids."""
        for form in self.forms:
            if not form.has_ids:
                raise SetupError(
                    f"{self.name} has no action ids, since {form.owner} has too many choices for "
                    f"'{form}'. Give that action choices=, or an Unlisted with ids="
                )
        unlisted = [form.action(each) for form in self.forms for each in form.every_choice()]
        return tuple(self._offer(*self.listed, *unlisted))

    @cached_property
    def ids(self) -> dict[Action, int]:
        """The id of each action."""
        return _Ids({action: index for index, action in enumerate(self.actions)})

    def declared(self, action: Action) -> Sequence[Declared]:
        """The action itself if it is listed, and else the forms that it fits."""
        action = action.nth(action.size - 1) if type(action) is OpenMove else action
        return (action,) if action in self.positions else self._fitting(action)

    def is_among(self, action: Action, declared: Any) -> bool:
        """Whether an action is one of ``performers``, of ``out_of_turn`` or of a decision's."""
        return action in declared or any(each in declared for each in self.declared(action))

    def performer(self, action: Action, among: dict[Declared, Performer]) -> Performer:
        """What performs an action, listed or not."""
        for each in self.declared(action):
            if each in among:
                return among[each][0], self.passed(action, each), among[each][2]
        raise PluginError(f"{self.name} offers '{action}', but its action takes no such arguments")

    def passed(self, action: Action, declared: Declared | None = None) -> tuple[Any, ...]:
        """The arguments that an action's method is given."""
        form = declared or next(iter(self.declared(action)), None)
        return form.passed(action.args) if isinstance(form, Form) else action.args

    def signature(self, action: Action, asked: object = None) -> Signature | None:
        """That of the method which performs it, if one does: first, as an answer to ``asked``."""
        found = [sign for each in self.declared(action) for sign in self.signatures.get(each, ())]
        wanted = None if asked is None else type(asked)
        return min(found, key=lambda each: each.verb.answers is not wanted, default=None)

    def _add_verb(
        self, move: Addition, verb: Verb, among: dict[Declared, Performer], more: object
    ) -> None:
        owner, _, function, rules = move
        written = Signature(verb, parameters_of(owner, verb))
        for number, choice in enumerate(choices_of(owner, verb, written.parameters, rules)):
            args = choice if isinstance(choice, tuple) else (choice,)
            declared = self._declare(owner, Action(verb.word, *args), verb.any_order, rules)
            if number == 0 or isinstance(declared, Form):
                _check_function(move, verb, choice, declared)
            performer = (function, args, more)
            if among.setdefault(declared, performer) != performer:
                raise PluginError(
                    f"{owner} has two functions for the action '{declared}': keep one"
                )
            self.signatures.setdefault(declared, []).append(written)

    def _add_decision(self, owner: str, decision: Any, rules: Any) -> None:
        answers = self.decisions[decision] = set()
        for action in decision.actions(rules):
            if not isinstance(action, Action):
                raise PluginError(f"{owner} offers {quote(action)}: write Action(verb, *args)")
            answers.add(self._declare(owner, action, decision.any_order, rules))

    def _declare(self, owner: str, action: Action, any_order: bool, rules: Any) -> Declared:
        declared: Declared = action
        if Unlisted not in map(type, action.args):
            self.parser.claim(owner, action, any_order)
        elif len(action.args) > 1:
            raise PluginError(f"{owner}: an Unlisted stands for all the arguments of '{action}'")
        else:
            declared = Form(owner, action.verb, action.args[0], any_order, rules)
            self.parser.claim_form(declared)
            self.forms.append(declared)
        self.positions.setdefault(declared, len(self.positions))
        return declared

    def _forms_of(self, action: Action) -> list[Form]:
        verb = getattr(action, "verb", None)
        return [form for form in self.forms if form.verb == verb and form.numbers(action.args)]

    def _as_listed(self, action: Action) -> Action:
        """The listed action with equal arguments: a rule may offer an enum's text, say."""
        listed, _ = self.parser.claims.get(folded(str(action)), (action, ""))
        is_equal = type(action) is Action and listed.verb == action.verb
        return listed if is_equal and listed.args == action.args else action

    def _rank_of(self, action: Action) -> tuple[tuple[int, ...], Action]:
        """What sorts an action among the others, and the action with its arguments in order."""
        if action in self.positions:
            return (self.positions[action],), action
        for form in self._fitting(action):
            numbers = form.numbers(action.args) or ()
            if (ordered := form.action(numbers)) in self.positions:
                return self._rank_of(ordered)
            return (self.positions[form], len(numbers), *numbers), ordered
        if (listed := self._as_listed(action)) is not action:
            return self._rank_of(listed)
        raise PluginError(
            f"{self.name} offers {quote(action)}, which it never declared: {self._misfit(action)}"
        )

    def _misfit(self, action: Any) -> str:
        same = [each for each in self.positions if each.verb == getattr(action, "verb", None)]
        if not same:
            return "it must be an Action with the verb of an @action, or of a decision's action"
        forms = "".join([f", or the values for '{f}'" for f in same if isinstance(f, Form)])
        given = ", ".join([type(each).__name__ for each in action.args])
        methods = {
            f"{verb.function.__name__}({', '.join(['*' * p.repeats + p.name for p in parameters])})"
            for each in same
            for verb, parameters in self.signatures.get(each, ())
        }
        takers = f"the arguments of {listing(sorted(methods))}" if methods else "its actions"
        return (
            f"it has ({given}), but needs {takers}, as its annotations or choices= give them"
            f"{forms}. The state, a decision's seat and keyword-only facts are no arguments"
        )

    @accelerated
    def _offer(self, *moves: Action) -> Sequence[Action]:
        if OpenMove in map(type, moves):
            return self._open_offer(moves)
        placed = dict(map(self._ranks, moves))
        return tuple(map(placed.__getitem__, sorted(placed)))

    def _open_offer(self, moves: Sequence[Any]) -> Sequence[Action]:
        """An open move stands where its first action would. Only its ends are checked."""
        wide, plain = [], []
        for move in dict.fromkeys(moves):
            if type(move) is not OpenMove:
                plain.append(move)
            elif move.size > 1 or AnyText in map(type, move.args):
                wide.append((self._ranks(move.nth(0))[0], move))
                self._ranks(move.nth(move.size - 1))
            elif move.size:
                plain.append(move.nth(0))
        placed = dict(map(self._ranks, plain)).items()
        kept = [pair for pair in placed if not any(move.fitted(pair[1]) for _, move in wide)]
        ordered = tuple([move for _, move in sorted([*kept, *wide], key=itemgetter(0))])
        return LegalActions(ordered) if wide else ordered

    @accelerated
    def _turn_offer(self, *moves: Action) -> Sequence[Action]:
        if not (actions := self._offer(*moves)):
            raise PluginError(
                f"{self.name} offers no action, yet the game is not over: "
                "offer one, schedule a decision, pass the turn on, or set over=True"
            )
        for action in offered(actions):
            if not self.is_among(action, self.performers):
                raise PluginError(
                    f"{self.name} offers '{action}' on a turn: mark an @action for it"
                    + ", without out_of_turn=True" * self.is_among(action, self.out_of_turn)
                )
        return actions

    def _answer_offer(self, cls: type, *moves: Action) -> Sequence[Action]:
        answers = self.answers[cls]
        for action in filterfalse(answers.__contains__, moves):
            if isinstance(action, Action) and all(each.verb != action.verb for each in answers):
                raise no_action(self.name, cls, action.verb)
        return self._offer(*moves)

    def _out_of_turn_offer(self, *moves: Action) -> Sequence[Action]:
        for action in moves:
            if getattr(action, "size", 1) and not self.is_among(
                self._as_listed(action), self.out_of_turn
            ):
                raise PluginError(
                    f"{self.name} offers {quote(action)} out of turn: mark a function (rules, "
                    "state, seat, *args) for it with @action(verb, out_of_turn=True)"
                )
        return self._offer(*moves)


def no_action(owner: str, decision: Any, verb: str) -> PluginError:
    """The error for a verb that a decision offers and cannot perform."""
    return PluginError(
        f"{owner}: the decision {decision.__name__} offers {verb!r}, but has no action for it: "
        f'mark a method with @{decision.__name__}.action("{verb}")'
    )


def _remembered_if_short(sort: Sorter) -> Sorter:
    """Offers of unlisted moves may be long and never recur, and would fill the memory.

    Nor is an open move remembered: two may be equal, and yet have other tests of a text.
    """
    cached = lru_cache(REMEMBERED)(sort)

    def sorted_offer(*moves: Action) -> Sequence[Action]:
        is_short = len(moves) <= _LONGEST and OpenMove not in map(type, moves)
        return (cached if is_short else sort)(*moves)

    return in_front_of(sorted_offer, uncached=sort)


class _Ids(dict[Action, int]):
    def __missing__(self, action: Action) -> int:
        raise PluginError(f"'{action}' is offered, but is not among the ids= of its Unlisted")


def _check_function(move: Addition, verb: Verb, choice: object, declared: Declared) -> None:
    given = f" (choices= gives {quote(choice)})" if verb.choices else ""
    fewest = len(declared.kinds if isinstance(declared, Form) else declared.args)
    written = signature(verb.function).parameters.values() if verb.answers else ()
    facts = [each.name for each in written if each.kind is each.KEYWORD_ONLY]
    for count in range(fewest, fewest + 1 + (isinstance(declared, Form) and declared.repeats)):
        wanted = ["state", *["seat"] * verb.takes_seat, *["choice"] * count]
        check_parameters(
            move.function, wanted, f"{move.owner} performs {verb.word!r}{given}", facts
        )


def _counted_verb(owner: str, first: Verb, moves: Sequence[Verb]) -> str:
    """The verb that ``end_turn`` is given after a move."""
    verbs, verb = {each.word: each for each in reversed(moves)}, first
    for _ in moves:
        if verb.counts_as in (None, verb.word):
            return verb.word
        if verb.counts_as not in verbs:
            problem = unknown("verb", verb.counts_as, sorted(verbs))
            raise PluginError(f"{owner}: {first.word!r} counts as an {problem}")
        verb = verbs[verb.counts_as]
    raise PluginError(f"{owner}: the counts_as of {first.word!r} forms a cycle")
