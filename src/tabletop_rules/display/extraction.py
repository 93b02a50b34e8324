"""Lists all that a plugin says to players, for its catalogues.

Sentences are read from its source. The names of cards and moves, and the rules that docstrings
give, are read from its games as they load.
"""

import ast
import enum
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Final, NamedTuple

from tabletop_rules.components.cards import Card
from tabletop_rules.description.whole import Description, die_faces
from tabletop_rules.display.docstrings import option_label
from tabletop_rules.display.labels import number_names, to_you
from tabletop_rules.display.layout import arguments, field_label
from tabletop_rules.display.rulebook import rulebook, summaries
from tabletop_rules.display.speaker import MOVE, SEAT, WORD, Speaker, word_for
from tabletop_rules.errors import PluginError
from tabletop_rules.rules.sentences import templates
from tabletop_rules.shapes.tree import Kind
from tabletop_rules.text import Text, Verbatim, escaped, has_words, literal

_TEMPLATE_AT: Final = {"Text": 0, "text": 0, "say": 0, "Refusal": 1}
"""The calls that take a template, and where. ``text`` is the core's own ``Speaker.text``."""


class Message(NamedTuple):
    """An entry of a catalogue."""

    source: str
    context: str | None = None


def in_source(source: Path) -> Iterator[tuple[Message, str]]:
    """The messages that are written out in a file or a package, each with its file's name."""
    files = sorted(source.rglob("*.py")) if source.is_dir() else [source]
    for file in files:
        name = file.relative_to(source.parent).as_posix()
        try:
            nodes = [n for n in ast.walk(ast.parse(file.read_bytes())) if hasattr(n, "lineno")]
            nodes.sort(key=lambda node: (vars(node)["lineno"], vars(node)["col_offset"]))
            yield from [
                (each, name) for node in nodes for each in _in_node(node) if _is_worded(each)
            ]
        except (SyntaxError, ValueError) as error:
            raise PluginError(f"cannot read {name}: {error}") from None


def _in_node(node: ast.AST) -> Iterator[Message]:
    if isinstance(node, ast.Call):
        called = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
        if called == "Token":
            yield from [Message(name, WORD) for name in _strings(node.args[:1])]
        elif (at := _TEMPLATE_AT.get(called)) is not None:
            is_literal = called == "Refusal" and not node.keywords
            for text in _strings(node.args[at : at + 1]):
                yield Message((escaped(text) if is_literal else text).strip())
    elif isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
        target = node.targets[0] if isinstance(node, ast.Assign) else node.target
        if getattr(target, "id", None) == "sentence":
            yield from [Message(text.strip()) for text in _strings([node.value])]


def _strings(nodes: Iterable[ast.expr]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value
        elif isinstance(node, ast.Tuple | ast.List):
            yield from _strings(node.elts)
        elif isinstance(node, ast.IfExp):
            yield from _strings([node.body, node.orelse])


def in_game(game: Description) -> list[Message]:
    """The messages that a loaded game has, whichever plugin they come from."""
    stack, rules, moves = game.stack, game.rules, game.moves
    docs = [literal(setting.doc) for setting in stack.settings().values()]
    found = list(_in_text([*summaries(stack, rules), *docs, *rulebook(game)]))
    classes: list[Any] = [*[cls for cls, listed in game.events.items() if listed], *game.decisions]
    found += [Message(form.template.strip()) for cls in classes for form in templates(cls)]
    asked = [to_you(form.template) for cls in list[Any](game.decisions) for form in templates(cls)]
    found += [Message(each) for each in asked if each]
    labels = [rule._verb.label for _, _, rule in stack.additions() if rule._verb]
    found += [Message(label.strip()) for label in labels if label]
    found += [Message(each.verb, MOVE) for each in moves.positions]
    found += [Message(word, WORD) for word in _words(game)]
    for card in rules.deck().kinds:
        look, note = rules.paint(card).text, rules.paint(card).note
        found += _in_text(note)
        label = Speaker(paint=rules.paint).label(card)
        found += _in_text(look) if isinstance(look, Text) else [Message(label, WORD)]
    return [each for each in dict.fromkeys(found) if _is_worded(each)]


def _words(game: Description) -> Iterator[str]:
    args = [arg for each in game.moves.positions for arg in arguments(each)]
    yield from [word_for(arg) for arg in args if not isinstance(arg, Card)]
    for signatures in game.moves.signatures.values():
        for part in [part for each in signatures for part in each.parameters]:
            is_picked = part.shape.kind is Kind.CARD and not signatures[0].parameters[1:]
            yield from [] if is_picked else [field_label(part.name)]
            yield from number_names(part.shape).values()
    yield from die_faces(game.rules)
    yield from [field_label(field.name) for field in game.fields]
    for name, setting in game.stack.settings().items():
        yield option_label(name, setting)
        yield from [choice for choice in setting._choices if isinstance(choice, str)]


def _in_text(value: object) -> Iterator[Message]:
    if isinstance(value, Text):
        yield Message(value._template.strip())
        for inner in value._fields.values():
            yield from _in_text(inner)
    elif isinstance(value, list | tuple):
        for inner in value:
            yield from _in_text(inner)
    elif isinstance(value, str | enum.Enum | Card) and not isinstance(value, Verbatim):
        yield Message(word_for(value), WORD)


def _is_worded(message: Message) -> bool:
    if message.context is None:
        return has_words(message.source) or message.source == SEAT
    # Such as 10h or 3+, which are the same in any language.
    return sum(map(str.isalpha, message.source)) > 2 or message.context == MOVE
