"""Values as plain data for ``json.dumps``."""

import enum
import re
from collections.abc import Mapping
from typing import Any

import attrs

from tabletop_rules.components.cards import Card, Unseen
from tabletop_rules.components.piles import Place
from tabletop_rules.components.tokens import Purse, Token
from tabletop_rules.errors import PluginError
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.visibility import HIDDEN
from tabletop_rules.text import json_number


def plain(value: Any) -> Any:
    """A value of a view, an event or an option, as JSON holds it."""
    if isinstance(value, enum.Enum):
        return {"hidden": True} if value is HIDDEN else plain(value.value)
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return json_number(value)
    if isinstance(value, Unseen):
        return {"back": value.back} if value.back else None
    if isinstance(value, Card | Token | Action):
        return str(value)
    if isinstance(value, Place | tuple | list):
        return [plain(item) for item in value]
    if isinstance(value, frozenset):
        items = [plain(item) for item in value]
        return sorted(items, key=None if all(type(item) is int for item in items) else str)
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, Purse):
        held = {kind.name: value.count(kind) for kind in value.kinds}
        return {"value": value.value, "tokens": held}
    if attrs.has(type(value)):
        return plain_fields(value)
    raise PluginError(
        f"a {type(value).__qualname__} from {type(value).__module__} has no JSON form: use "
        "numbers, text, enums, tuples, frozensets, components or frozen attrs classes"
    )


def plain_fields(instance: Any) -> dict[str, Any]:
    """Each field of an attrs instance, by name."""
    return {f.name: plain(getattr(instance, f.name)) for f in attrs.fields(type(instance))}


def kind_of(cls: type) -> str:
    """The name that a class goes by in JSON unless it sets one: ``TookPot`` is ``took-pot``."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "-", cls.__name__).lower().strip("_")
