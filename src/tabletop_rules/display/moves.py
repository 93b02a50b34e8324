"""A game's kinds of move: who declares them, what they mean, and how they are written."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from tabletop_rules.description.action_table import ActionTable, Declared
from tabletop_rules.display.docstrings import filled, options_of, paragraphs
from tabletop_rules.rules.base import Rules
from tabletop_rules.rules.class_bodies import marked
from tabletop_rules.rules.decorators import Rule
from tabletop_rules.rules.groups import PASS
from tabletop_rules.text import Text
from tabletop_rules.variants.stacking import Stack


class Moves(NamedTuple):
    """The actions of one ``@action``, or the answers to one class of decision."""

    declared: list[Declared]
    meaning: Text


def kinds_of_move(stack: Stack, rules: Rules[Any], moves: ActionTable) -> Iterator[Moves]:
    """Those that this game can offer: first the actions, then the decisions."""
    performed = [*moves.performers, *moves.out_of_turn]
    own = [(stack.base, rule) for rule in marked(stack.base, Rule).values()]
    actions = [(part, r._verb.word, r) for part, r in (*own, *stack.changes(Rule)) if r._verb]
    listers = {cls: part for _, part in reversed([*stack.owners()]) for cls in part.decisions}

    def meaning_of(part: object, written: object) -> Text:
        return filled("".join(paragraphs(written.__doc__)[:1]), options_of(part, rules))

    for verb in dict.fromkeys([each.verb for each in performed]):
        docs = [meaning_of(part, rule) for part, word, rule in actions if word == verb]
        meaning = Text("{all}", all=list(filter(None, docs))) if any(docs) else Text("")
        yield Moves([each for each in performed if each.verb == verb], meaning)
    for cls, answers in moves.decisions.items():
        if answers:
            yield Moves(
                sorted(answers, key=moves.positions.__getitem__), meaning_of(listers[cls], cls)
            )
    if PASS in moves.positions and "pass" not in moves.verbs:
        yield Moves([PASS], Text("Let a chance to move go by."))
