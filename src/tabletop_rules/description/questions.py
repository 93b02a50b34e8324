"""The methods that make up one decision in a loaded game."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import attrs

from tabletop_rules.description.action_table import ActionTable
from tabletop_rules.errors import PluginError
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.agenda import Question
from tabletop_rules.shapes.tree import signature
from tabletop_rules.variants.composition import Addition
from tabletop_rules.variants.stacking import check_parameters


class Methods:
    """What a :class:`Question` calls, with every variant's changes."""

    def __init__(self, offer: Addition, additions: Sequence[Addition], moves: ActionTable) -> None:
        cls: Any = offer.rule._asks
        self._name, self._moves, self._answers = cls.__name__, moves, moves.answers[cls]
        self._facts = [field.name for field in attrs.fields(cls)[1:]]
        self._offer = self._given_facts(offer, offer.rule._function, "state", "seat")
        actions = [
            (each, verb) for each in additions if (verb := each.rule._verb) and verb.answers is cls
        ]
        if not actions:
            raise PluginError(
                f"{offer.owner}: the decision {self._name} has no action: mark a method with "
                f'@{self._name}.action("verb")'
            )
        self.verbs = frozenset([verb.word for _, verb in actions])
        self._calls = {
            each.function: self._given_facts(each, verb.function) for each, verb in actions
        }
        self._refusals = [
            self._given_facts(each, each.rule._function, "state", "seat", "action")
            for each in reversed(additions)
            if each.rule._explains is cls
        ]

    def offer(self, question: Question, state: Any) -> Any:
        """What the seat may choose from."""
        offered = self._offer(question, state)
        if isinstance(offered, Iterable):
            for action in (offered := [*offered]):
                if isinstance(action, Action) and action.verb not in self.verbs:
                    raise self.no_action(self._moves.name, action.verb)
        return offered

    def answer(self, question: Question, state: Any, action: Action) -> Any:
        """The state after a legal answer."""
        answers = self._answers
        function, args, _ = answers.get(action) or self._moves.performer(action, answers)
        return self._calls[function](question, state, *args)

    def refusal(self, question: Question, state: Any, action: Action) -> Any:
        """The first reason that a method gives, asking the last variant's first."""
        reasons = (explain(question, state, action) for explain in self._refusals)
        return next((reason for reason in reasons if reason is not None), None)

    def no_action(self, owner: str, verb: str) -> PluginError:
        """The error for a verb that it offers and cannot perform."""
        return PluginError(
            f"{owner}: the decision {self._name} offers {verb!r}, but has no action for it: mark "
            f'a method with @{self._name}.action("{verb}")'
        )

    def _given_facts(self, part: Addition, written: Any, *wanted: str) -> Callable[..., Any]:
        """A function of the question, the state and further arguments, which calls a method."""
        function, parameters = part.function, signature(written).parameters.values()
        named = [each for each in parameters if each.kind is each.KEYWORD_ONLY]
        names = [each.name for each in named if each.name in self._facts]
        if strays := [e.name for e in named if e.name not in names and e.default is e.empty]:
            raise PluginError(
                f"{part.owner}: {written.__name__} takes {strays[0]}, which is no fact of the "
                f"decision {self._name}: make it a keyword-only parameter of {self._name} too"
            )
        if wanted:
            context = f"{part.owner} writes the decision {self._name}"
            check_parameters(written, ["self", *wanted], context, names)
        if not names:
            return lambda asked, state, *args: function(state, asked.seat, *args)
        return lambda asked, state, *args: function(
            state, asked.seat, *args, **{name: getattr(asked, name) for name in names}
        )


def questions(additions: Sequence[Addition], moves: ActionTable) -> dict[type[Question], Methods]:
    """The methods of each decision that is written as methods."""
    found = {a.rule._asks: Methods(a, additions, moves) for a in additions if a.rule._asks}
    for owner, rule, _, _ in additions:
        cls = rule._explains or (rule._verb and rule._verb.answers)
        if cls and cls not in found:
            raise PluginError(
                f"{owner}: {rule._function.__name__} belongs to a decision {cls.__name__} that "
                "this game does not have. To change a decision, override its method with no mark"
            )
    return found
