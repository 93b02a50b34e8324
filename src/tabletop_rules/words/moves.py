"""A game's kinds of move: who declares them, what they mean, and how they are written."""

from collections.abc import Iterator
from typing import NamedTuple

from tabletop_rules.assembly.action_table import ActionTable, Declared
from tabletop_rules.assembly.stacking import Stack
from tabletop_rules.rules.class_bodies import marked
from tabletop_rules.rules.decorators import Rule
from tabletop_rules.rules.docstrings import paragraphs
from tabletop_rules.rules.groups import PASS
from tabletop_rules.text import Text, literal


class Moves(NamedTuple):
    """The actions of one ``@action``, or the answers to one class of decision."""

    declared: list[Declared]
    meaning: Text


def kinds_of_move(stack: Stack, table: ActionTable) -> Iterator[Moves]:
    """Those that this game can offer: first the actions, then the decisions."""
    performed = [*table.performers, *table.out_of_turn]
    rules = [*marked(stack.base, Rule).values(), *[rule for _, rule in stack.changes(Rule)]]
    for verb in dict.fromkeys([each.verb for each in performed]):
        docs = [_meaning(rule.__doc__) for rule in rules if rule._verb and rule._verb.word == verb]
        meaning = Text("{all}", all=list(filter(None, docs))) if any(docs) else Text("")
        yield Moves([each for each in performed if each.verb == verb], meaning)
    for cls, answers in table.decisions.items():
        if answers:
            yield Moves(sorted(answers, key=table.positions.__getitem__), _meaning(cls.__doc__))
    if PASS in table.positions and "pass" not in table.verbs:
        yield Moves([PASS], Text("Let a chance to move go by."))


def _meaning(doc: str | None) -> Text:
    return literal("".join(paragraphs(doc)[:1]))
