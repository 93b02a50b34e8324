"""What a move is called on a button, and how its player is asked for it."""

import re
from enum import IntEnum
from functools import reduce
from typing import Any, Final

from tabletop_rules.description.action_table import ActionTable, Signature
from tabletop_rules.display.catalogues import SOURCE_LANGUAGE
from tabletop_rules.display.layout import field_label
from tabletop_rules.display.speaker import Speaker
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.agenda import Decision
from tabletop_rules.rules.open_arguments import AnyText, Between, SomeOf
from tabletop_rules.shapes.tree import Shape
from tabletop_rules.shapes.values import seats_marked
from tabletop_rules.text import Count, SeatNumber, Text, Verbatim, blanks


class _Gap(Count):
    """Stands for what is typed. As a number, it gives a noun the plural."""

    __slots__ = ()

    def __str__(self) -> str:
        return "…"


_ASKED: Final = re.compile(r"Seat \{seat\} (?=must |may )")
_GAP: Final = _Gap(100)
_PICKED: Final = Verbatim("⋯")
"""Stands for some cards. The page writes those that are picked in its place."""
_GAPS: Final[dict[type, object]] = {Between: _GAP, AnyText: _GAP, SomeOf: _PICKED}


def move_label(moves: ActionTable, say: Speaker, action: Action, asked: object = None) -> str:
    """Its own label, or else its verb and its arguments. ``asked`` is the waiting decision.

    An open argument is a gap.
    """
    written = moves.signature(action, asked)
    args, named = _arguments(moves, action, written)
    template = written and written.verb.label
    if template and all(each.name.partition(".")[0] in named for each in blanks(template)):
        facts = {}
        for blank in blanks(template):
            first, *path = blank.name.split(".")
            value = reduce(getattr, path, named[first])
            if "|" in blank.spec and value == (_PICKED,):
                value = _GAP
            facts[blank.name] = value if blank.seat_word else _as_player(value)
        return say.say(Text(template, **facts))
    shown = [
        say.say(_as_player(arg))
        for arg, given in zip(args, action.args, strict=True)
        if not isinstance(given, Between | AnyText)  # it is typed in a box beside the button
    ]
    return " ".join([verb_label(say, action.verb), *shown])


def to_you(template: str) -> str | None:
    """A question for the seat that is asked, if its verb is the same for "you"."""
    changed = _ASKED.sub("You ", template, count=1)
    return None if changed == template or "{seat}" in changed else changed


def addressed(asked: Decision[Any, Any], say: Speaker) -> str:
    """A decision's question with "you" for its seat, if there are such words in the language."""
    text = asked._tabletop_text()
    template = to_you(text._template)
    if template and (say.language == SOURCE_LANGUAGE or say._find(template)):
        return say.text(template, **text._fields)
    return say.say(asked)


def verb_label(say: Speaker, verb: str) -> str:
    """What a kind of move is called."""
    said = say.verb(verb)
    return said[:1].upper() + said[1:]


def part_labels(moves: ActionTable, say: Speaker, action: Action, asked: object) -> list[str]:
    """Each argument in words."""
    args, _ = _arguments(moves, action, moves.signature(action, asked))
    return [say.say(_as_player(arg)) for arg in args]


def part_names(moves: ActionTable, say: Speaker, action: Action, asked: object) -> list[str]:
    """What each argument is called, after its parameter. It is empty if no method takes it."""
    written = moves.signature(action, asked)
    names = [say.say(field_label(each.name)) for each in written.parameters] if written else []
    return (names + (names[-1:] or [""]) * len(action.args))[: len(action.args)]


def _arguments(
    moves: ActionTable, action: Action, written: Signature | None
) -> tuple[list[Any], dict[str, Any]]:
    """The arguments with their seats marked: in order, and by their parameters' names."""
    given = zip(moves.passed(action), action.args, strict=True)
    args = [_GAPS.get(type(offered), arg) for arg, offered in given]
    named: dict[str, Any] = {}
    for at, each in enumerate(written.parameters if written else ()):
        end = len(args) if each.repeats else at + 1
        marked = [seats_marked(arg, each.shape) for arg in args[at:end]]
        args[at:end] = marked = [_as_number(arg, each.shape) for arg in marked]
        if marked or each.repeats:
            named[each.name] = tuple(marked) if each.repeats else marked[0]
    return args, named


def _as_number(value: Any, shape: Shape) -> object:
    return number_names(shape).get(value, Count(value)) if type(value) is int else value


def number_names(shape: Shape) -> dict[int, str]:
    """In an annotation such as ``int | Floor``, an ``IntEnum`` gives some numbers a name."""
    members = [each for side in shape.options for each in side.choices if isinstance(each, IntEnum)]
    return {each.value: each.name.lower().replace("_", " ") for each in members}


def _as_player(value: object) -> object:
    """A seat with no name would be a bare number."""
    return Text("Seat {seat}", seat=value) if isinstance(value, SeatNumber) else value
