"""Finds at load the slips that would otherwise wait for the move that reaches them.

It reads only words that are written out in a rule's own code, and play reports the others.
"""

import dis
from collections.abc import Mapping
from functools import lru_cache
from itertools import pairwise
from types import CodeType
from typing import Any

from tabletop_rules.description.action_table import no_action
from tabletop_rules.description.questions import Methods
from tabletop_rules.description.whole import Description
from tabletop_rules.errors import PluginError
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.class_bodies import marked
from tabletop_rules.rules.groups import GROUPS
from tabletop_rules.rules.state import State, check_template
from tabletop_rules.variants.variant import Variant


def check_offers(game: Description, questions: Mapping[Any, Methods]) -> None:
    """Refuse a decision that offers a verb which it has no action for."""
    additions = list(game.stack.additions())
    known = {*game.moves.verbs, *[rule._verb.word for _, _, rule in additions if rule._verb]}
    for owner, _, rule in additions:
        if not (rule._asks and hasattr(function := rule._function, "__code__")):
            continue
        codes = _nested(function.__code__)
        constants = [function.__globals__.get(name) for code in codes for name in code.co_names]
        verbs = [each.verb for each in constants if isinstance(each, Action)]
        verbs += [verb for code in codes for verb in _first_arguments(code, "Action")]
        for verb in verbs:
            if verb in questions[rule._asks].verbs:
                continue
            if verb not in known or not any(map(_compares, codes)):
                raise no_action(owner, rule._asks, verb)


def _compares(code: CodeType) -> bool:
    """With ``in``, ``is`` or ``==``, it may look for a move of the turn, and not offer it."""
    return any(
        step.opname in ("CONTAINS_OP", "IS_OP") or step.argval in ("==", "!=")
        for step in dis.get_instructions(code)
    )


def check_calls(game: Description) -> None:
    """Refuse a ``say`` that lacks a fact, and a group of ``ask``s whose class is not listed."""
    says = getattr(type(game.rules.empty_table()), "say", None) is State.say
    unlisted = {cls.__name__ for cls in GROUPS if cls not in game.decisions}
    for owner, part in game.stack.owners():
        cls = part._class if isinstance(part, Variant) else part
        members = marked(cls, object) if cls else {}
        methods = [getattr(each, "_function", each) for each in members.values()]
        for code in [each.__code__ for each in methods if hasattr(each, "__code__")]:
            names = {name for each in _nested(code) for name in each.co_names}
            for group in unlisted & names if "ask" in names and game.moves.answers else ():
                raise PluginError(
                    f"{owner}: {code.co_name} asks several seats at once, which the action ids and "
                    f"the tensors must allow for: list tr.{group} in `decisions`"
                )
            try:
                for each in _nested(code) if says and "say" not in members else ():
                    _check_sayings_in(each)
            except PluginError as error:
                raise PluginError(f"{owner}: {code.co_name} {error}") from None


def _check_sayings_in(code: CodeType) -> None:
    if "say" in code.co_names and dis.opmap["CALL_FUNCTION_EX"] not in code.co_code[::2]:
        # The names of a call's keywords are a tuple among the constants.
        keywords = [name for each in code.co_consts if type(each) is tuple for name in each]
        for template in _first_arguments(code, "say"):
            check_template(template, keywords)


def _nested(code: CodeType) -> list[CodeType]:
    inner = [each for each in code.co_consts if isinstance(each, CodeType)]
    return [code, *[found for each in inner for found in _nested(each)]]


@lru_cache(maxsize=1024)
def _first_arguments(code: CodeType, callee: str) -> list[str]:
    """The text that comes first in each call of this name, where it is written out whole."""
    steps = dis.get_instructions(code) if callee in code.co_names else ()
    kept = [step for step in steps if step.opname not in ("EXTENDED_ARG", "PUSH_NULL")]
    return [
        text.argval
        for name, text in pairwise(kept)
        if (name.opcode in dis.hasname and name.argval == callee)
        and (text.opname == "LOAD_CONST" and isinstance(text.argval, str))
        and not any(_builds_on(text, step) for step in kept)
    ]


def _builds_on(text: dis.Instruction, step: dis.Instruction) -> bool:
    """Whether a step may make more of a text, as ``"take-" + colour`` does."""
    ours, theirs = text.positions or dis.Positions(), step.positions or dis.Positions()
    is_joining = step.opname in ("BINARY_OP", "BUILD_STRING", "LOAD_METHOD", "LOAD_ATTR")
    starts_there = (theirs.lineno, theirs.col_offset) == (ours.lineno, ours.col_offset)
    return is_joining and (starts_there or step.opname == "BUILD_STRING")
