"""The rules for players that the docstrings of a game or a variant give."""

import inspect
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Final

from tabletop_rules.errors import PluginError, quote, unknown
from tabletop_rules.rules.base import Rules
from tabletop_rules.rules.class_bodies import marked, open_rules
from tabletop_rules.rules.settings import Setting
from tabletop_rules.text import Text, Verbatim, escaped, literal, parsed

NOT_FOR_PLAYERS: Final = frozenset(
    {"empty_table", "streams", "check_setup", "explain", "payoffs", "payoff_bounds", "may_lie"}
    | {"broken_invariants", "how_to_play", "render", "narrate", "paint", "hints", "layout"}
    | {"illustrate"}
)

_LONGEST_VALUE: Final = 8
_MARKUP: Final = re.compile(r"[*`<\[\\&~]|\b_|_\b")
_PLACEHOLDER: Final = re.compile(
    r"\{(?P<twice>\{)?\s*(?P<name>[^\W\d][\w.-]*)\s*(?P<spec>[:!][^{}]*)?\}(?(twice)\})"
)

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


def in_words(name: str) -> str:
    """``"Jump in"`` for ``jump-in``."""
    return re.sub("[-_]", " ", name.rpartition(".")[2]).capitalize()


def title_of(part: Any) -> str:
    """What players call a game or a variant."""
    if isinstance(part, type):  # a game of another name does not have its base class's title
        bases = [cls for cls in part.__mro__ if getattr(cls, "name", None) == part.name]  # type: ignore[attr-defined]
        title = next((vars(cls)["title"] for cls in bases if "title" in vars(cls)), "")
    else:
        title = getattr(part, "title", "")
    return title if title and isinstance(title, str) else in_words(part.name)


def option_label(name: str, setting: Setting[Any]) -> str:
    """What players call an option."""
    return setting._label or in_words(name)


def game_options(rules: Any) -> Options:
    """The options of the game itself."""
    settings = marked(type(rules).__base__ or object, Setting)
    return {name: (s._option or name, s, rules.option(s)) for name, s in settings.items()}


def variant_options(variant: Any, rules: Any) -> Options:
    """A variant's own options, as its docstrings name them."""
    options: Mapping[str, tuple[Setting[Any], Any]] = rules._tabletop_options
    names = {name.replace("-", "_"): f"{variant.name}.{name}" for name in variant.settings}
    return {key: (name, *options[name]) for key, name in names.items()}


def options_of(part: Any, rules: Any) -> Options:
    """All that the docstrings of a game or of a variant may name."""
    own = {} if isinstance(part, type) else variant_options(part, rules)
    return {**game_options(rules), **own}


def described_game(rules: Any) -> Iterator[str]:
    """The goal, and then what the docstrings of a game's class say."""
    cls = type(rules).__base__ or Rules
    doc = next(
        filter(None, [each.__doc__ for each in cls.__mro__ if not issubclass(Rules, each)]), ""
    )
    core = [each._function for each in open_rules(Rules).values()]
    own = {name: each for name, each in open_rules(cls).items() if each._function not in core}
    options = game_options(rules)
    first, *body = paragraphs(doc) or [cls.__name__]
    goal: str = filled(str(rules.summary or first), options)
    if "winners" not in own:
        lowest = Text("The lowest score wins.")
        goal += " " + (lowest if rules.low_score_wins else Text("The highest score wins."))
    yield goal
    docs = {name: each._function.__doc__ for name, each in own.items() if not each._adds}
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
            "**{label}: {value}.** {meaning}",
            label=option_label(n, s),
            value=_said(v, s),
            meaning=literal(s.doc),
        )
        for key, (n, s, v) in options.items()
        if key not in named
    )


def filled(paragraph: str, options: Options) -> Text:
    """A paragraph with each ``{option}`` filled in. ``{{word}}`` gives the word in braces."""
    template, end = "", 0
    for found in _PLACEHOLDER.finditer(paragraph):
        template += escaped(paragraph[end : found.start()])
        template += found[0] if found["twice"] else _blank(found, options)
        end = found.end()
    values = {name: _said(value, setting) for name, (_, setting, value) in options.items()}
    return Text(template + escaped(paragraph[end:]), **values)


def _blank(found: re.Match[str], options: Options) -> str:
    name = found["name"].replace("-", "_")
    where = f"{found[0]} in the text {quote(found.string)}"
    if name not in options:
        problem = unknown("option", name, options)
        raise PluginError(f"{where} names an {problem}. To show the braces, write {{{found[0]}}}")
    blank = f"{{{name}{found['spec'] or ''}}}"
    try:
        parsed(blank)
    except ValueError as error:
        raise PluginError(f"{where} is malformed: {error}") from None
    return blank


def placeholder_in(text: str) -> str | None:
    """The first thing that reads as a placeholder, in plain text that nothing will fill."""
    found = None if isinstance(text, Text) else _PLACEHOLDER.search(text)
    return found[0] if found else None


def _said(value: object, setting: Setting[Any]) -> object:
    if isinstance(value, bool):
        return Text("yes") if value else Text("no")
    if isinstance(value, tuple | Mapping):
        is_short = len(value) <= _LONGEST_VALUE and isinstance(value, tuple)
        if not is_short or not all(isinstance(each, int | float | str) for each in value):
            return Text("{count:entry|entries}", count=len(value))
    if isinstance(value, str):
        value = " ".join(value.splitlines())  # a blank line would end the paragraph, and any code
        if _MARKUP.search(value):  # as code, so that Markdown shows it as it is
            fence = "`" * (1 + max(map(len, re.findall("`+", value)), default=0))
            return Verbatim(f"{fence} {value} {fence}" if "`" in value else f"`{value}`")
        return value if setting._choices else Verbatim(value)
    return Text("none") if value is None else value
