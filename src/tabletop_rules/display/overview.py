"""A loaded game as plain data, for a lobby or a client."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, Final

from tabletop_rules.components.cards import Card
from tabletop_rules.description.action_table import Declared
from tabletop_rules.description.notation import Form
from tabletop_rules.description.whole import Description
from tabletop_rules.display.catalogues import languages
from tabletop_rules.display.docstrings import option_label, title_of
from tabletop_rules.display.layout import arguments
from tabletop_rules.display.rulebook import kinds_of_move, summaries
from tabletop_rules.display.speaker import Speaker, word_for
from tabletop_rules.errors import PluginError
from tabletop_rules.rules.settings import FixedDict, Setting
from tabletop_rules.shapes.tree import class_shape
from tabletop_rules.shapes.values import plain
from tabletop_rules.text import literal
from tabletop_rules.variants.stacking import Stack

_TYPES: Final[dict[type | None, str]] = {
    bool: "boolean",
    int: "integer",
    float: "number",
    str: "string",
    tuple: "array",
    FixedDict: "object",
}


def overview(described: Description, speaker: Speaker) -> dict[str, Any]:
    """What :meth:`Game.describe` gives."""
    stack, rules, moves = described.stack, described.rules, described.moves
    summary, *others = map(speaker.say, summaries(stack, rules))
    counts = Counter(rules.deck().cards)
    return {
        "name": stack.base.name,
        "title": speaker.say(title_of(stack.base)),
        "summary": summary,
        "players": rules.players,
        "player_counts": list(rules.player_counts),
        "low_score_wins": bool(rules.low_score_wins),
        "variants": [
            {"name": each.name, "title": speaker.say(title_of(each)), "summary": about}
            for each, about in zip(stack.variants, others, strict=True)
        ],
        "languages": list(languages(stack)),
        "options": {
            name: option(stack, name, setting, rules.option(setting), speaker)
            for name, setting in stack.settings().items()
        },
        "cards": [_card(card, count, speaker) for card, count in counts.items()],
        "verbs": list(_verbs(described, speaker)),
        "actions": [action.to_json() for action in moves.listed],
    }


def option(
    stack: Stack, name: str, setting: Setting[Any], value: object, speaker: Speaker
) -> dict[str, Any]:
    """One option. Its game need not load."""
    try:
        default = stack.default(name, setting)
    except PluginError:  # two variants differ on it, and the caller has settled it
        default = value
    # A check takes over from the other tests, and may take values of several types.
    is_checked = setting._check is not None
    return {
        "label": speaker.say(option_label(name, setting)),
        "doc": speaker.say(literal(setting.doc)),
        "type": None if is_checked else _TYPES.get(setting._kind()),
        "value": plain(value),
        "default": plain(default),
        "nullable": setting.default is None,
        "minimum": None if is_checked else setting._minimum,
        "maximum": None if is_checked else setting._maximum,
        "choices": None if is_checked else plain(setting._choices) or None,
    }


def _card(card: Card, count: int, speaker: Speaker) -> dict[str, Any]:
    shape, attributes = class_shape(type(card)), {}
    for name in [name for name in shape.fields | shape.members if name[0] != "_"]:
        try:
            attributes[name] = plain(getattr(card, name))
        except Exception:  # a property that only some cards have, or a value with no JSON form
            continue
    return {
        "name": attributes.pop("name"),
        "label": speaker.label(card),
        "style": speaker.painted(card).style,
        "back": attributes.pop("back"),
        "count": count,
        "attributes": attributes,
    }


def _verbs(described: Description, speaker: Speaker) -> Iterator[dict[str, Any]]:
    moves, kinds = described.moves, list(kinds_of_move(described))
    for verb in dict.fromkeys([each.verb for each in moves.positions]):
        docs = [doc for moves, doc in kinds if doc and any(each.verb == verb for each in moves)]
        declared = [each for each in moves.positions if each.verb == verb]
        words = [arg for each in declared for arg in arguments(each) if _kind(arg) == "word"]
        yield {
            "verb": verb,
            "label": speaker.verb(verb),
            "doc": " ".join(map(speaker.say, docs)),
            "forms": list(map(list, dict.fromkeys(map(_form, declared)))),
            "words": {str(word): speaker.say(word_for(word)) for word in words},
        }


def _form(declared: Declared) -> tuple[str, ...]:
    if isinstance(declared, Form):
        return (
            *[kind.label.lower().replace("cell", "word") for kind in declared.kinds],
            *["..."] * declared.repeats,
        )
    return tuple(map(_kind, declared.args))


def _kind(arg: object) -> str:
    return "card" if isinstance(arg, Card) else "number" if type(arg) is int else "word"
