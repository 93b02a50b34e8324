"""Looks inside states, views and events, whatever their annotations say."""

import sys
from collections import Counter
from collections.abc import Iterator
from typing import Any

import attrs

from tabletop_rules._speed.interning import Interned
from tabletop_rules.components.cards import Card
from tabletop_rules.components.chance import Chance
from tabletop_rules.components.piles import Hand, Place
from tabletop_rules.components.tokens import Purse, Token
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.events import Facts
from tabletop_rules.shapes.tree import class_shape

_WHOLE = Card | Token | Purse | Action | Chance


def parts(value: Any, path: str) -> Iterator[tuple[str, Any]]:
    """A value and all that is inside it, each with the way to reach it."""
    yield path, value
    if isinstance(value, tuple | frozenset):
        for index, item in enumerate(value):
            yield from parts(item, f"{path}[{index}]")
    elif isinstance(value, Facts):
        for name, item in value.items():
            yield from parts(item, f"{path}[{name!r}]")
    elif not isinstance(value, _WHOLE | Place):
        for name in class_shape(value.__class__).fields:
            if name not in ("_trail", "_legal"):  # what the engine works out, and keeps
                yield from parts(getattr(value, name), f"{path}.{name}")


def differences(one: Any, other: Any) -> Iterator[tuple[Any, Any]]:
    """The smallest pairs of parts in which two values differ."""
    if one == other:
        return
    if type(one) is not type(other) or isinstance(one, _WHOLE):
        yield one, other
    elif isinstance(one, Hand | frozenset):
        ours, theirs = Counter(one), Counter(other)
        yield from [(gone, come) for gone in ours - theirs for come in theirs - ours]
    elif isinstance(one, Place | tuple):
        for pair in zip(one, other, strict=False):
            yield from differences(*pair)
    elif isinstance(one, Facts) and one.keys() == other.keys():
        yield from differences(tuple(one.values()), tuple(map(other.get, one)))
    elif names := class_shape(one.__class__).fields:
        for name in names:
            yield from differences(getattr(one, name), getattr(other, name))
    else:
        yield one, other


def first_difference(real: Any, twin: Any) -> tuple[str, str]:
    """Two values as text, or for lists the first entries that differ."""
    if isinstance(real, list):
        pairs = zip([*real, "nothing"], [*twin, "nothing"], strict=False)
        real, twin = next(pair for pair in pairs if pair[0] != pair[1])
    return repr(real), repr(twin)


def fresh_hash(value: Any) -> int:
    """A hash that shows a change in place. From Python 3.14, a tuple remembers its own."""
    if sys.version_info < (3, 14):
        return hash(value)
    if isinstance(value, tuple):
        return hash(tuple([fresh_hash(each) for each in value]))
    if isinstance(value, Place | Interned) or not attrs.has(type(value)):
        return hash(value)
    fields = [f for f in attrs.fields(type(value)) if f.eq and not f.eq_key and f.hash is not False]
    return fresh_hash(tuple([getattr(value, field.name) for field in fields]))
