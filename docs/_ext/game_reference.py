"""Two directives that write a game's page from its code. Each takes ``GAME [VARIANT]``.

``{tabletop-how-to-play}`` gives the rules for players, and ``{tabletop-reference}`` the options,
rules, fields and events for programmers.
"""

import inspect
import json
import re
import typing
from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import Any, ClassVar

import attrs
from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.application import Sphinx
from sphinx.pycode import ModuleAnalyzer
from sphinx.util.docutils import SphinxDirective

import tabletop_rules as tr
from tabletop_rules.engine.game import description_of
from tabletop_rules.rules.class_bodies import open_rules
from tabletop_rules.rules.decorators import Rule
from tabletop_rules.rules.events import PRIVATE
from tabletop_rules.shapes.values import plain
from tabletop_rules.variants.changes import Refinement, Replacement

_GAMES_FOR_EXAMPLES = 60
_LONGEST_VALUE = 60


def _prose(doc: str | None) -> str:
    """The first paragraph of a docstring, as Markdown."""
    text = " ".join(inspect.cleandoc(doc or "").partition("\n\n")[0].split())
    return re.sub(r":\w+:(?=`)", "", text).replace("``", "`")


def _table(title: str, headers: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    listed = [[cell.replace("|", r"\|") for cell in row] for row in rows]
    if listed:
        yield f"\n**{title}**\n"
        yield from ["| " + " | ".join(row) + " |" for row in (headers, ["---"] * len(headers))]
        yield from ["| " + " | ".join(row) + " |" for row in listed]


def _code(value: object, instead: str | None = None) -> str:
    text = json.dumps(value)
    return instead if instead and len(text) > _LONGEST_VALUE else f"`{text}`"


def _cut(value: Any) -> str:
    """JSON with its long lists cut short."""
    if isinstance(value, list):
        items = [_cut(item) for item in value]
        keep = 1 if len(items) > 1 and len(items[0]) > _LONGEST_VALUE / 2 else 3
        return f"[{', '.join(items[:keep] + ['…'] * (len(items) > keep))}]"
    if isinstance(value, dict):
        return "{" + ", ".join([f'"{key}": {_cut(item)}' for key, item in value.items()]) + "}"
    return json.dumps(value)


def _type(hint: Any) -> str:
    if hint in (tr.Seat, tr.Seat | None):
        return "Seat" if hint == tr.Seat else "Seat | None"
    if hasattr(hint, "__metadata__"):
        return _type(typing.get_args(hint)[0])
    text = hint.__name__ if isinstance(hint, type) else str(hint)
    text = re.sub(r"\b(?:\w+\.)+(?=\w)", "", text).replace("~", "").replace("NoneType", "None")
    text = re.sub(r"Mapping\[str, .*Sequence\[Die\].*", "Streams", text)
    return text.replace("str | Sequence[str | Styled | Card]", "Line")


def _field_doc(cls: type, name: str) -> str:
    for owner in cls.__mro__:
        if name in vars(owner).get("__annotations__", ()):
            found = ModuleAnalyzer.for_module(owner.__module__).find_attr_docs()
            return _prose("\n".join(found.get((owner.__qualname__, name), ())))
    return ""


class Examples:
    """A view in mid-game, and one of each event and decision, met in play by bots."""

    def __init__(self, game: tr.Game) -> None:
        self.met: dict[type, Any] = {}
        views, bots = [], [tr.load_bot(name, game) for name in ("random", "heuristic")]
        for seed in range(_GAMES_FOR_EXAMPLES):
            step, random = game.opening(seed), Random(seed)
            while True:
                view = game.view(step.state, game.to_move(step.state))
                for each in (*step.all_events, view.decision):
                    self.met.setdefault(type(each), each)
                if view.to_move is None:
                    break
                views += [view] * (seed == 0)
                step = game.step(step.state, bots[seed % 2](game, view, random))
        self.view = views[len(views) // 2]

    def rows(self, classes: Iterable[Any]) -> Iterator[list[str]]:
        for cls in classes:
            fields = attrs.fields(cls)
            names = [f"`{f.name}`" + " (private)" * (PRIVATE in f.metadata) for f in fields]
            example = f"`{_cut(self.met[cls].to_json())}`" if cls in self.met else ", ".join(names)
            private = [name for name in names if "private" in name and cls in self.met]
            note = f" Others get `null` for {', '.join(private)}." if private else ""
            yield [_prose(cls.__doc__) + note.replace(" (private)", ""), example]


def _options(game: tr.Game, variant: tr.Variant | None) -> Iterator[list[str]]:
    for name, setting in description_of(game).stack.settings().items():
        if variant is None or name.startswith(f"{variant.name}."):
            default = _code(plain(game.options[name]), "see above")
            allowed = "see above" if setting._check else setting._allowed()
            yield [f"`{name}`", default, allowed, _prose(setting.doc)]


def _parameter(parameter: inspect.Parameter) -> str:
    obvious = parameter.name in ("state", "view", "event", "action")
    return parameter.name if obvious else f"{parameter.name}: {_type(parameter.annotation)}"


def _open_rules(game: tr.Game) -> Iterator[list[str]]:
    for name, rule in open_rules(description_of(game).stack.base).items():
        signature = inspect.signature(rule._function)
        parameters = ", ".join(map(_parameter, list(signature.parameters.values())[1:]))
        returns = re.sub(r"\b(S|\w+State)\b", "state", _type(signature.return_annotation))
        yield [f"`{name}({parameters})` → `{returns}`", _prose(rule.__doc__)]


def _changes(variant: tr.Variant) -> Iterator[list[str]]:
    for change in variant.changes:
        if isinstance(change, Refinement | Replacement):
            how = "refines" if isinstance(change, Refinement) else "replaces"
            yield [f"{how} `{change.rule._name}`", _prose(change.function.__doc__)]
        elif isinstance(change, Rule) and change._verb:
            yield [f"adds the action `{change._verb.word}`", _prose(change.__doc__)]


def _fields(game: tr.Game, view: tr.View[Any], variant: tr.Variant | None) -> Iterator[list[str]]:
    for field in description_of(game).fields:
        holder = view.table if field.piece is None else view.table._pieces[field.piece]
        if variant is None or type(holder) is variant.piece:
            written = typing.get_type_hints(type(holder), include_extras=True)
            yield [
                f"`{field.name}`: `{_type(written[field.name])}`",
                f"{_field_doc(type(holder), field.name)} Declared `{field.visibility.name}`.",
                f"`{_cut(plain(field.read(view.table)))}`",
            ]


def reference(name: str, variant_name: str | None = None) -> Iterator[str]:
    """The reference of a game, or of what one variant adds to it, as lines of Markdown."""
    game = tr.load(name, players=3, variants=[variant_name] if variant_name else [])
    variant = description_of(game).stack.variants[0] if variant_name else None
    part, examples = variant or description_of(game).stack.base, Examples(game)
    yield from _table("Options", ["name", "default", "values", "meaning"], _options(game, variant))
    if variant:
        yield from _table("Rules that it changes", ["change", "meaning"], _changes(variant))
    else:
        title = f"Rules open to variants, on `{description_of(game).stack.base.__name__}`"
        yield from _table(title, ["rule", "meaning"], _open_rules(game))
    key = f'`"variants"` → `"{variant.name}"`' if variant else '`"table"`'
    fields = _fields(game, examples.view, variant)
    yield from _table(
        f"Fields of a view, in JSON under {key}", ["field", "meaning", "JSON"], fields
    )
    asked = [cls for cls, listed in description_of(game).decisions.items() if listed.part is part]
    yield from _table("Decisions", ["meaning", "JSON"], examples.rows(asked))
    yield from _table("Events", ["meaning", "JSON"], examples.rows(part.events))


class Reference(SphinxDirective):
    required_arguments = 1
    optional_arguments = 1

    def run(self) -> list[nodes.Node]:
        return self.parse_text_to_nodes("\n".join(reference(*self.arguments)))


class HowToPlay(SphinxDirective):
    """The text of ``game.how_to_play``, with its sections one level below the current one.

    A variant has its own section and the moves, or with ``:whole:`` the game's rules too.
    """

    required_arguments = 1
    optional_arguments = 1
    option_spec: ClassVar = {"whole": directives.flag}

    def run(self) -> list[nodes.Node]:
        name, *variants = self.arguments
        text = tr.load(name, players=3, variants=variants).how_to_play()
        parts = [part.split("\n", 1) for part in re.split(r"^#+ ", text, flags=re.MULTILINE)[1:]]
        (_, opening), *sections = parts[1:] if variants and "whole" not in self.options else parts
        return [*self.parse_text_to_nodes(opening), *[self._section(*each) for each in sections]]

    def _section(self, title: str, body: str) -> nodes.section:
        section = nodes.section(names=[nodes.fully_normalize_name(title)])
        section += [nodes.title(text=title), *self.parse_text_to_nodes(body)]
        self.state.document.note_implicit_target(section)
        return section


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_directive("tabletop-how-to-play", HowToPlay)
    app.add_directive("tabletop-reference", Reference)
    return {"parallel_read_safe": True}
