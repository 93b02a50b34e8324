"""The methods that make up one decision in a loaded game."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from tabletop_rules.description.action_table import ActionTable
from tabletop_rules.description.arguments import facts_taken
from tabletop_rules.errors import PluginError
from tabletop_rules.rules.agenda import Question
from tabletop_rules.variants.composition import Addition
from tabletop_rules.variants.stacking import check_parameters


class Methods:
    """What a :class:`Question` calls: each method as refined, with the names of its facts."""

    def __init__(self, offer: Addition, additions: Sequence[Addition], moves: ActionTable) -> None:
        cls = offer.rule._asks
        self.offer = _checked(offer, cls, "state", "seat")
        self.answers = moves.answers[cls]
        self.performer = partial(moves.performer, among=self.answers)
        self.refusals = [
            _checked(each, cls, "state", "seat", "action")
            for each in reversed(additions)
            if each.rule._explains is cls
        ]
        """The last variant's come first."""
        verbs = [each.rule._verb for each in additions if each.rule._verb]
        self.verbs = {verb.word for verb in verbs if verb.answers is cls}
        if not self.verbs:
            raise PluginError(
                f"{offer.owner}: the decision {cls.__name__} has no action: mark a method with "
                f'@{cls.__name__}.action("verb")'
            )


def _checked(part: Addition, cls: Any, *wanted: str) -> tuple[Callable[..., Any], tuple[str, ...]]:
    facts = facts_taken(part.owner, part.rule._function, cls)
    context = f"{part.owner} writes the decision {cls.__name__}"
    check_parameters(part.rule._function, ["self", *wanted], context, facts)
    return part.function, facts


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
