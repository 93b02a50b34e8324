"""The JSON Schema of a game's views, events, refusals and actions, from its annotations."""

import enum
import typing
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Final

import attrs

from tabletop_rules.components.cards import Card, Unseen
from tabletop_rules.components.piles import Place
from tabletop_rules.components.tokens import Purse, Token
from tabletop_rules.description.action_table import ActionTable
from tabletop_rules.description.fields import Field, Fields
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.agenda import Decision
from tabletop_rules.rules.base import Rules
from tabletop_rules.rules.docstrings import paragraphs
from tabletop_rules.rules.events import PRIVATE, Event, GameOver, RoundScored
from tabletop_rules.rules.groups import GROUPS
from tabletop_rules.rules.hints import DEEPEST, Hint, class_hints, resolved
from tabletop_rules.rules.json_values import plain
from tabletop_rules.rules.seats import PER_SEAT_MARK, SEAT_MARK
from tabletop_rules.rules.stock_events import STOCK_EVENTS
from tabletop_rules.rules.visibility import Shows
from tabletop_rules.variants.stacking import Stack

Schema = dict[str, Any]

_NULL: Final = {"type": "null"}
_TEXT: Final = {"type": "string"}
_WHOLE: Final = {"type": "integer"}


def schema(
    stack: Stack, rules: Rules[Any], moves: ActionTable, fields: Fields, has_several: bool
) -> Schema:
    """What :meth:`Game.json_schema` gives."""
    reader, kinds = _Reader(rules.players), rules.deck().kinds
    own = [event for _, part in stack.owners() for event in part.events]
    events = dict.fromkeys([*own, *STOCK_EVENTS, RoundScored, GameOver])
    decisions = [cls for cls in moves.decisions if cls not in GROUPS]
    backs = sorted({card.back or "plain" for card in kinds})
    verbs = list(dict.fromkeys([each.verb for each in moves.positions]))
    definitions = {
        "view": _view(reader, fields, has_several, bool(decisions)),
        "event": _either([reader.announcement(cls, Event) for cls in events]),
        "refusal": _object({"code": _TEXT, "message": _TEXT}),
        "action": _object(
            {"text": _TEXT, "verb": {"enum": verbs}, "args": _list(_either([_TEXT, _WHOLE]))}
        ),
        "decision": _either([reader.announcement(cls, Decision) for cls in decisions]),
        "seat": {**_WHOLE, "minimum": 0, "maximum": rules.players - 1},
        "card": {"enum": [str(card) for card in kinds]} if kinds else _either([]),
        "unseen": _either([_NULL, *[_object({"back": {"enum": backs}})] * (len(backs) > 1)]),
        "hidden": _object({"hidden": {"const": True}}),
        "purse": _object(
            {"value": _WHOLE, "tokens": {"type": "object", "additionalProperties": _WHOLE}}
        ),
    }
    whole = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": moves.name,
        "anyOf": [_ref(name) for name in ("view", "event", "refusal", "action")],
        "$defs": definitions,
    }
    result: Schema = plain(whole)  # a copy, which shares nothing
    return result


def _view(reader: "_Reader", fields: Fields, has_several: bool, has_decisions: bool) -> Schema:
    def of_holder(piece: int | None) -> Schema:
        return _object({f.name: reader.field(f) for f in fields if f.piece == piece})

    seat, seats = _ref("seat"), _list(_ref("seat"))
    several = {"movers": seats, "answer": _either([_TEXT, _NULL])} if has_several else {}
    return _object(
        {
            "seat": _either([seat, _NULL]),
            "to_move": _either([seat, _NULL]),
            "turn": seat,
            "decision": _either([*[_ref("decision")] * has_decisions, _NULL]),
            "legal_actions": _list(_TEXT),
            "scores": _list(_WHOLE, reader.players),
            "winners": seats,
            "table": of_holder(None),
            "variants": _object(
                {name: of_holder(at) for at, name in enumerate(fields.piece_owners)}
            ),
            **several,
        }
    )


@attrs.frozen
class _Reader:
    """From an annotation to the schema of what ``plain`` makes of its values."""

    players: int
    has_unseen: bool = True
    depth: int = 0

    def field(self, field: Field) -> Schema:
        declared, hint = field.visibility, resolved(field.hint)
        reader = attrs.evolve(self, has_unseen=declared.shows is not None)
        if declared.shows is Shows.NOTHING:
            return _ref("hidden")
        if declared.shows is None or field.holds_cards:
            return reader.of(hint)
        if declared.per_seat:
            entries = [reader.of(each) for each in hint.entries()]
            return _list(_either([*entries, _ref("hidden")]))
        return _either([reader.of(hint), _ref("hidden")])

    def announcement(self, cls: Any, base: Any) -> Schema:
        found = _object({"kind": {"const": cls.kind}, **self._fields(cls, {}), "text": _TEXT})
        if cls.to_json is not base.to_json:
            found = {"type": "object"}
        about = paragraphs(cls.__doc__)[:1]
        return {"description": about[0], **found} if about else found

    def of(self, hint: Hint) -> Schema:
        origin, inner = hint.origin, attrs.evolve(self, depth=self.depth + 1)
        if self.depth > DEEPEST:  # a type that holds itself
            return {}
        if SEAT_MARK in hint.marks:
            return _ref("seat")
        if hint.is_union:
            return _either(list(map(inner.of, hint.entries())))
        if origin is typing.Literal:
            return {"enum": plain(hint.args)}
        if origin is tuple and hint.args and ... not in hint.args:
            entries = list(map(inner.of, hint.entries()))
            return {**_list(_either(entries), len(entries)), "prefixItems": entries}
        if origin in (tuple, frozenset, list, Sequence):
            entry = inner.of(hint.entries()[0]) if hint.args else {}
            # It may be empty until it is dealt, so only the most is known.
            most = {"maxItems": self.players} if PER_SEAT_MARK in hint.marks else {}
            return {**_list(entry), **most}
        return inner._of_class(hint) if isinstance(origin, type) else {}

    def _of_class(self, hint: Hint) -> Schema:
        cls = hint.origin
        if issubclass(cls, enum.Flag):
            return _WHOLE
        if issubclass(cls, enum.Enum):
            return {"enum": plain(list(cls))}
        if issubclass(cls, Unseen):
            return _ref("unseen")
        if issubclass(cls, Place):
            return _list(_either([_ref("card"), *[_ref("unseen")] * self.has_unseen]))
        if issubclass(cls, Mapping):
            values = self.of(hint.entries()[1]) if len(hint.args) == 2 else {}
            return {"type": "object", "additionalProperties": values}
        for kinds, found in _SIMPLE:
            if issubclass(cls, kinds):
                return found
        if not attrs.has(cls):
            return {}
        # A subclass's instance has more fields.
        is_closed = not cls.__subclasses__()
        return {**_object(self._fields(cls, hint.bound())), "additionalProperties": not is_closed}

    def _fields(self, cls: Any, bound: Mapping[Any, Hint]) -> dict[str, Schema]:
        try:
            hints = class_hints(cls)
        except NameError:
            hints = {}
        found = {}
        for field in attrs.fields(cls):
            own = self.of(resolved(hints.get(field.name, Any), bound))
            found[field.name] = _either([own, _NULL]) if PRIVATE in field.metadata else own
        return found


_SIMPLE: Final[list[tuple[Any, Schema]]] = [
    (type(None), _NULL),
    (bool, {"type": "boolean"}),
    (int, _WHOLE),
    (float, {"anyOf": [{"type": "number"}, {"enum": ["Infinity", "-Infinity", "NaN"]}]}),
    ((str, Token, Action), _TEXT),
    (Card, {"$ref": "#/$defs/card"}),
    (Purse, {"$ref": "#/$defs/purse"}),
]


def _ref(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def _object(properties: Mapping[str, Schema]) -> Schema:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _list(entry: Schema, length: int | None = None) -> Schema:
    size = {} if length is None else {"minItems": length, "maxItems": length}
    return {"type": "array", "items": entry, **size}


def _either(options: Iterable[Schema]) -> Schema:
    flat = [each for one in options for each in one.get("anyOf", [one])]
    distinct = [each for at, each in enumerate(flat) if each not in flat[:at]]
    if len(distinct) > 1:
        return {"anyOf": distinct}
    return distinct[0] if distinct else {"not": {}}
