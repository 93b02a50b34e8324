"""The classes through which a game tells the seats things: its events and its decisions."""

from collections.abc import Container
from typing import Any, NamedTuple, TypeAlias, cast

import attrs

from tabletop_rules.errors import PluginError, quote
from tabletop_rules.rules import visibility
from tabletop_rules.rules.agenda import Decision, Question
from tabletop_rules.rules.base import Rules
from tabletop_rules.rules.events import PRIVATE, STOCK_EVENTS, Event, GameOver, RoundScored
from tabletop_rules.rules.groups import GROUPS
from tabletop_rules.rules.sentences import templates
from tabletop_rules.variants.stacking import Stack
from tabletop_rules.variants.variant import Variant

_JSON_KEYS = ("kind", "text")
_SETTINGS = {"kind", "any_order", "sentence"}


class Listing(NamedTuple):
    """Who has listed an event or a decision."""

    owner: str
    """The words that name it in an error."""
    part: type[Rules[Any]] | Variant


Events: TypeAlias = dict[type[Event], Listing | None]
Decisions: TypeAlias = dict[type[Decision[Any, Any]], Listing]


def announcements(stack: Stack) -> tuple[Events, Decisions]:
    """All the events, with ``None`` for the core's that nobody lists, and all the decisions.

    Refuses those that would clash in JSON, or tell a secret by mistake.
    """
    found: dict[type, dict[Any, Any]] = {Event: {}, Decision: {}}
    claims: dict[tuple[type, str], tuple[type, str]] = {
        (Event, event.kind): (event, "the core") for event in (RoundScored, GameOver)
    }
    methods = [(part, rule._asks) for _, part, rule in stack.additions() if rule._asks]
    for owner, part in stack.owners():
        asked = [*part.decisions, *[cls for its, cls in methods if its is part]]
        for base, listed in ((Event, part.events), (Decision, asked)):
            noun = "an event" if base is Event else "a decision"
            for cls in listed:
                if cls not in (*STOCK_EVENTS, *GROUPS):
                    _check_class(owner, cls, base)
                    claimed, rival = claims.setdefault((base, cls.kind), (cls, owner))
                    if claimed is not cls:
                        raise PluginError(
                            f"{rival} and {owner} both have {noun} of kind {cls.kind!r}: "
                            "one of them must be renamed, or set another `kind`"
                            + ". To change a decision, override its method with no mark"
                            * issubclass(cls, Question)
                        )
                found[base].setdefault(cls, Listing(owner, part))
    for event in (*STOCK_EVENTS, RoundScored, GameOver):
        found[Event].setdefault(event, None)
    return found[Event], found[Decision]


def _check_class(owner: str, cls: Any, base: type) -> None:
    if not (isinstance(cls, type) and issubclass(cls, base)):
        if base is Decision and hasattr(cls, "ask"):
            raise PluginError(f"{owner}: a method with @decision needs no listing: leave it out")
        raise PluginError(
            f"{owner} lists {quote(cls)} in {base.__name__.lower()}s: list {base.__name__} classes"
        )
    if "__attrs_attrs__" not in vars(cls) and set(cls.__annotations__) - _SETTINGS:
        raise PluginError(f"{owner}: {cls.__name__} needs the decorator @attrs.frozen")
    for name in ("actions", "apply") if base is Decision and not issubclass(cls, Question) else ():
        if next(each for each in cls.__mro__ if name in vars(each)) is Decision:
            raise PluginError(f"{owner}: the decision {cls.__name__} must define {name}")
    fields = attrs.fields_dict(cast(Any, cls))
    for field in fields.values():
        if fault := _fault(field, fields, base):
            raise PluginError(f"{owner}: the field {field.name} of {cls.__name__} {fault}")
    if cls.__str__ in (Event.__str__, Decision.__str__):
        _check_sentence(owner, cls, [name for name in fields if PRIVATE in fields[name].metadata])


def _check_sentence(owner: str, cls: type, private: Container[str]) -> None:
    try:
        forms = templates(cls)
    except PluginError as error:
        raise PluginError(f"{owner}: {error}") from None
    if forms and (named := [name for name in forms[-1].fields if name in private]):
        raise PluginError(
            f"{owner}: the sentence of {cls.__name__} names the private field {named[0]}: make it "
            "a tuple, with a last form for the seats that may not see that"
        )


def _fault(field: "attrs.Attribute[Any]", fields: dict[str, Any], base: type) -> str | None:
    declared = field.metadata.get(visibility.KEY)
    secret = declared is not None and declared.shows is not None
    if field.name in _JSON_KEYS:
        return "has a name that its JSON already uses: rename it"
    if field.name in _SETTINGS and hasattr(base, field.name):
        return "is meant for the whole class: drop its annotation, or give the field another name"
    if base is Decision and (secret or PRIVATE in field.metadata):
        return "cannot be secret, since all see a decision: keep it in the state or in a piece"
    if secret:
        return "is declared as a state's would be: in an event, use private()"
    for name in field.metadata[PRIVATE].fields if PRIVATE in field.metadata else ():
        if name not in fields:
            return f"is private to the seat in the field {name!r}, but there is none: name another"
    return None
