"""Finds the function that is likely to lack a ``return``, once a rule has given ``None``."""

import dis
import inspect
from collections.abc import Iterator
from itertools import pairwise
from types import FunctionType

from tabletop_rules.rules.class_bodies import marked
from tabletop_rules.rules.decorators import Rule
from tabletop_rules.variants.changes import Refinement, Replacement
from tabletop_rules.variants.stacking import Stack, label

_MAY_GIVE_NONE = ("explain", "check_setup", "payoff_bounds")
_LOADS = ("LOAD_CONST", "LOAD_COMMON_CONSTANT")  # the second from Python 3.15


def may_return_none(stack: Stack) -> Iterator[str]:
    """The rules and changes that can end with no result. To check each call would slow play."""
    rules = marked(stack.base, Rule)
    found = [(name, rule._function, f"game {stack.base.name!r}") for name, rule in rules.items()]
    for variant in stack.variants:
        for change in variant.changes:
            if isinstance(change, Refinement | Replacement):
                found.append((change.rule._name, change.function, label(variant)))
            elif isinstance(change, Rule):
                found.append(("", change._function, label(variant)))
    for name, function, owner in found:
        if name not in _MAY_GIVE_NONE and _can_give_none(function):
            yield f"{function.__name__} of {owner}"


def _can_give_none(function: object) -> bool:
    if not isinstance(function, FunctionType) or inspect.isgeneratorfunction(function):
        return False
    return any(
        (last.opname, last.argval) == ("RETURN_CONST", None)
        or (last.opname == "RETURN_VALUE" and before.opname in _LOADS and before.argval is None)
        for before, last in pairwise(dis.get_instructions(function))
    )
