"""The JSON Schema of a game's views, events, refusals and actions, from its shapes."""

from collections.abc import Iterable, Mapping
from typing import Any, Final, assert_never

import attrs

from tabletop_rules.description.fields import Field, Fields
from tabletop_rules.description.whole import Description
from tabletop_rules.display.docstrings import paragraphs
from tabletop_rules.rules.agenda import Decision
from tabletop_rules.rules.events import PRIVATE, Event
from tabletop_rules.rules.groups import GROUPS
from tabletop_rules.rules.visibility import Shows
from tabletop_rules.shapes.tree import UNROLLED, Kind, Shape, class_shape
from tabletop_rules.shapes.values import plain

Schema = dict[str, Any]

_NULL: Final = {"type": "null"}
_TEXT: Final = {"type": "string"}
_WHOLE: Final = {"type": "integer"}


def schema(described: Description) -> Schema:
    """What :meth:`Game.json_schema` gives."""
    rules, moves = described.rules, described.moves
    reader, kinds = _Reader(rules.players), rules.deck().kinds
    decisions = [cls for cls in described.decisions if cls not in GROUPS]
    backs = sorted({card.back or "plain" for card in kinds})
    verbs = list(dict.fromkeys([each.verb for each in moves.positions]))
    definitions = {
        "view": _view(reader, described.fields, bool(decisions)),
        "event": _either([reader.announcement(cls, Event) for cls in described.events]),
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


def _view(reader: "_Reader", fields: Fields, has_decisions: bool) -> Schema:
    def of_holder(piece: int | None) -> Schema:
        return _object({f.name: reader.field(f) for f in fields if f.piece == piece})

    seat, seats = _ref("seat"), _list(_ref("seat"))
    return _object(
        {
            "seat": _either([seat, _NULL]),
            "to_move": _either([seat, _NULL]),
            "turn": seat,
            "decision": _either([*[_ref("decision")] * has_decisions, _NULL]),
            "legal_actions": _list(_TEXT),
            "open_moves": _list(_object({"text": _TEXT, "verb": _TEXT, "args": _list(_ARGUMENT)})),
            "scores": _list(_WHOLE, reader.players),
            "winners": seats,
            "table": of_holder(None),
            "variants": _object(
                {name: of_holder(at) for at, name in enumerate(fields.piece_owners)}
            ),
            "movers": seats,
            "answer": _either([_TEXT, _NULL]),
        }
    )


@attrs.frozen
class _Reader:
    """From a shape to the schema of what ``plain`` makes of its values."""

    players: int
    has_unseen: bool = True
    inside: tuple[type, ...] = ()

    def field(self, field: Field) -> Schema:
        declared, shape = field.visibility, field.shape
        reader = attrs.evolve(self, has_unseen=declared.shows is not None)
        if declared.shows is Shows.NOTHING:
            return _ref("hidden")
        if declared.shows is None or field.holds_cards:
            return reader.of(shape)
        if declared.per_seat:
            return _list(_either([*map(reader.of, shape.parts or [shape.entry]), _ref("hidden")]))
        return _either([reader.of(shape), _ref("hidden")])

    def announcement(self, cls: Any, base: Any) -> Schema:
        fields = {name: self.of(shape) for name, shape in class_shape(cls).fields.items()}
        for field in attrs.fields(cls):
            if PRIVATE in field.metadata:
                fields[field.name] = _either([fields[field.name], _NULL])
        found = _object({"kind": {"const": cls.kind}, **fields, "text": _TEXT})
        if cls.to_json is not base.to_json:
            found = {"type": "object"}
        about = paragraphs(cls.__doc__)[:1]
        return {"description": about[0], **found} if about else found

    def of(self, shape: Shape) -> Schema:
        match kind := shape.kind:
            case Kind.NONE:
                return _NULL
            case Kind.BOOL:
                return {"type": "boolean"}
            case Kind.WHOLE | Kind.FLAGS:
                return _WHOLE
            case Kind.NUMBER:
                return {"anyOf": [{"type": "number"}, {"enum": ["Infinity", "-Infinity", "NaN"]}]}
            case Kind.TEXT | Kind.TOKEN | Kind.ACTION:
                return _TEXT
            case Kind.CELL:
                return {**_TEXT, "pattern": "^[a-z]+[0-9]+$"}
            case Kind.GRID:
                return _list(_list(self.of(shape.entry)))
            case Kind.SEAT | Kind.CARD | Kind.UNSEEN | Kind.PURSE | Kind.HIDDEN:
                return _ref(kind.name.lower())
            case Kind.CHOICE:
                return {"enum": plain(shape.choices)}
            case Kind.PILE | Kind.HAND:
                return _list(_either([_ref("card"), *[_ref("unseen")] * self.has_unseen]))
            case Kind.ROW:
                return _row(list(map(self.of, shape.parts)))
            case Kind.SEQUENCE | Kind.SET:
                # It may be empty until it is dealt, so only the most is known.
                most = {"maxItems": self.players} if shape.by_seat else {}
                return {**_list(self.of(shape.entry)), **most}
            case Kind.MAPPING:
                values = self.of(shape.entry) if len(shape.parts) == 2 else {}
                return {"type": "object", "additionalProperties": values}
            case Kind.UNION:
                return _either(map(self.of, shape.parts))
            case Kind.RECORD:
                return self._record(shape)
            case Kind.OTHER | Kind.LOOP:
                return {}
            case _:
                assert_never(kind)

    def _record(self, shape: Shape) -> Schema:
        if len(self.inside) - len({*self.inside}) == UNROLLED:  # a class that holds itself
            return {}
        within = attrs.evolve(self, inside=(*self.inside, shape.cls))
        fields = {name: within.of(field) for name, field in shape.fields.items()}
        if issubclass(shape.cls, tuple):
            return _row([*fields.values()])
        # A subclass's instance has more fields.
        return {**_object(fields), "additionalProperties": bool(shape.cls.__subclasses__())}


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


def _row(entries: list[Schema]) -> Schema:
    if not entries:
        return _list({}, 0)
    return {**_list(_either(entries), len(entries)), "prefixItems": entries}


def _either(options: Iterable[Schema]) -> Schema:
    flat = [each for one in options for each in one.get("anyOf", [one])]
    distinct = [each for at, each in enumerate(flat) if each not in flat[:at]]
    if len(distinct) > 1:
        return {"anyOf": distinct}
    return distinct[0] if distinct else {"not": {}}


_ENDS: Final = {"low": _WHOLE, "high": _WHOLE}
_ARGUMENT: Final = _either(
    [
        *(_TEXT, _WHOLE, _object({"kind": {"const": "number"}, **_ENDS})),
        _object({"kind": {"const": "cards"}, "cards": _list(_ref("card")), **_ENDS}),
        _object({"kind": {"const": "text"}, "longest": _WHOLE, "examples": _list(_TEXT)}),
    ]
)
