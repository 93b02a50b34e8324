"""The sentence of an event or a decision, from a template.

A template is data that can be listed and translated. Each form is a whole sentence, and a plural
names its words, as in ``{points:point|points}``, so that another language can give more of them.
"""

from collections.abc import Sized
from functools import lru_cache
from operator import attrgetter
from string import Formatter
from typing import Any, NamedTuple, TypeAlias

import attrs

from tabletop_rules.components.piles import Place
from tabletop_rules.errors import PluginError, unknown

Forms: TypeAlias = str | tuple[str, ...]


class _Blank(NamedTuple):
    path: str
    """A field or a property, or a way on from one, as in ``card.suit``."""
    words: tuple[str, ...]
    """What follows a number: for one, and for any other. It is empty for any other value."""


class Template(NamedTuple):
    """One form of a sentence."""

    parts: tuple[str | _Blank, ...]

    @property
    def fields(self) -> list[str]:
        """The fields and properties that it names."""
        return [part.path.partition(".")[0] for part in self.parts if isinstance(part, _Blank)]


def sentence_of(holder: Any) -> str | None:
    """The first form of its class's sentence for which it has every value, filled in."""
    for template in templates(holder.__class__):
        if all(getattr(holder, name) is not None for name in template.fields):
            return "".join([p if isinstance(p, str) else _fill(p, holder) for p in template.parts])
    return None


@lru_cache(maxsize=1024)
def templates(cls: Any) -> tuple[Template, ...]:
    """The forms of a class's sentence. It has none if it uses that name for something else."""
    listed = cls.sentence if isinstance(cls.sentence, tuple | list) else [cls.sentence]
    if "sentence" in attrs.fields_dict(cls) or not all(isinstance(form, str) for form in listed):
        return ()
    try:
        return tuple([_parsed(form, cls) for form in listed])
    except ValueError as error:
        raise PluginError(f"the sentence of {cls.__name__} is wrong: {error}") from None


def _parsed(form: str, cls: Any) -> Template:
    parts: list[str | _Blank] = []
    fields = attrs.fields_dict(cls)
    for text, path, spec, conversion in Formatter().parse(form):
        parts.append(text)
        if path is None:
            continue
        names, words = path.split("."), tuple(spec.split("|")) if spec else ()
        if conversion or len(words) not in (0, 2) or not all(map(_is_public, names)):
            raise ValueError(f"write {{field}}, or {{field:point|points}}, unlike in {form!r}")
        if names[0] not in fields and not isinstance(getattr(cls, names[0], None), property):
            raise ValueError(f"it names an {unknown('field', names[0], fields)}")
        parts.append(_Blank(path, words))
    return Template(tuple(parts))


def _is_public(name: str) -> bool:
    return name.isidentifier() and not name.startswith("_")


def _fill(blank: _Blank, holder: Any) -> str:
    value = attrgetter(blank.path)(holder)
    if blank.words:
        number = len(value) if isinstance(value, Sized) else value
        return f"{number} {blank.words[number != 1]}"
    if isinstance(value, frozenset):
        value = tuple(sorted(value, key=str))
    if isinstance(value, tuple | list | Place):
        return " ".join(map(str, value)) or "nothing"
    return str(value)
