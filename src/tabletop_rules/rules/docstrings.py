"""The rules for players that the docstrings of a game or a variant give."""

import inspect
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Final

from tabletop_rules.rules.class_bodies import marked, open_rules
from tabletop_rules.rules.settings import Setting
from tabletop_rules.text import Text, Verbatim, escaped, literal

NOT_FOR_PLAYERS: Final = frozenset(
    {"streams", "check_setup", "explain", "payoffs", "payoff_bounds", "may_lie"}
    | {"broken_invariants", "how_to_play", "render", "narrate", "paint", "hints", "layout"}
)

_LONGEST_VALUE: Final = 8

Options = Mapping[str, tuple[str, Setting[Any], Any]]
"""By the name that a docstring uses: the option's name for callers, its setting and its value."""


def paragraphs(doc: str | None) -> list[str]:
    """A docstring as Markdown, with each paragraph and each item of a list on one line."""
    text = re.sub(r":\w+:`~?(?:\w+\.)*", "`", inspect.cleandoc(doc or "")).replace("``", "`")
    blocks = filter(str.strip, re.split(r"\n\s*\n", text))
    return [re.sub(r"[ ]*\n(?![-*] |[0-9]+\. |\|)[ ]*", " ", block.strip()) for block in blocks]


def bullets(items: Iterable[str]) -> list[str]:
    """One paragraph that lists these, or none."""
    named = {f"item{at}": literal(item) for at, item in enumerate(items)}
    return [Text("\n".join([f"- {{{name}}}" for name in named]), **named)] if named else []


def game_options(rules: Any) -> Options:
    """The options of the game itself."""
    settings = marked(type(rules).__base__ or object, Setting)
    return {name: (s._option or name, s, rules.option(s)) for name, s in settings.items()}


def summary_of(part: Any, options: Options | None = None) -> Text:
    """A game's or a variant's summary, with the options that it names: by default as they come."""
    if options is None:
        own = marked(part, Setting) if isinstance(part, type) else getattr(part, "settings", {})
        options = {name: (name, each, each.default) for name, each in own.items()}
    return filled(str(part.summary), options)


def described_game(rules: Any, core: type) -> Iterator[str]:
    """The goal, and then what the docstrings of a game's class say."""
    cls = type(rules).__base__ or core
    doc = next(
        filter(None, [each.__doc__ for each in cls.__mro__ if not issubclass(core, each)]), ""
    )
    own = {name: each for name, each in open_rules(cls).items() if each is not vars(core).get(name)}
    options = game_options(rules)
    first, *body = paragraphs(doc) or [cls.__name__]
    goal: str = filled(str(rules.summary or first), options)
    if "winners" not in own:
        lowest = Text("The lowest score wins.")
        goal += " " + (lowest if rules.low_score_wins else Text("The highest score wins."))
    yield goal
    docs = {name: each._function.__doc__ for name, each in own.items() if not each._verb}
    yield from described(body, docs, options, {})


def described(
    body: list[str], rules: Mapping[str, str | None], options: Options, others: Options
) -> Iterator[str]:
    """The paragraphs after a docstring's first or, with none, a line for each documented rule.

    They may name ``options`` and ``others``. Each of the first that they do not is listed.
    """
    firsts = [paragraphs(doc)[:1] for name, doc in rules.items() if name not in NOT_FOR_PLAYERS]
    sources = body or [first for found in firsts for first in found]
    texts = [filled(source, {**others, **options}) for source in sources]
    yield from texts if body else bullets(texts)
    named = {name for text in texts for name in text._fields}
    yield from bullets(
        Text(
            "`{name}` = {value}: {meaning}",
            name=Verbatim(n),
            value=_said(v),
            meaning=literal(s.doc),
        )
        for key, (n, s, v) in options.items()
        if key not in named
    )


def filled(paragraph: str, options: Options) -> Text:
    """A paragraph with each ``{option}`` filled in. Any other brace is left as it is."""
    parts = re.split(r"(\{(\w+)(?::[^{}|]+\|[^{}|]+)?\})", paragraph)
    template = escaped(parts[0])
    for blank, name, text in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        template += (blank if name in options else escaped(blank)) + escaped(text)
    return Text(template, **{name: _said(value) for name, (_, _, value) in options.items()})


def _said(value: object) -> object:
    if isinstance(value, bool):
        return Text("yes") if value else Text("no")
    if isinstance(value, tuple | Mapping):
        is_short = len(value) <= _LONGEST_VALUE and isinstance(value, tuple)
        if not is_short or not all(isinstance(each, int | float | str) for each in value):
            return Text("{count:entry|entries}", count=len(value))
    if isinstance(value, str):
        return Verbatim(value)
    return Text("none") if value is None else value
