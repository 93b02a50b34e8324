"""The sentence of an event or a decision, from its class's templates."""

from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import attrs

from tabletop_rules.errors import PluginError, unknown
from tabletop_rules.rules.hints import Hint, member_hints, resolved
from tabletop_rules.rules.seats import seats_marked, with_seats_marked
from tabletop_rules.text import Count, Text, blanks

Forms: TypeAlias = str | tuple[str, ...]


class Form(NamedTuple):
    """One template of a sentence."""

    template: str
    paths: tuple[str, ...]
    """Each is a field or a property, or a way on from one, as in ``card.suit``."""

    @property
    def fields(self) -> list[str]:
        """The fields and properties that it names."""
        return [path.partition(".")[0] for path in self.paths]


def sentence_of(holder: Any) -> Text | None:
    """The first form of its class's sentence for which it has every value, filled in."""
    holder = with_seats_marked(holder)
    for form in templates(holder.__class__):
        if all(getattr(holder, name) is not None for name in form.fields):
            return Text(form.template, **{path: _read(holder, path) for path in form.paths})
    own = holder.sentence
    if type(own) is str and isinstance(type(holder).sentence, property):
        name = type(holder).__name__
        raise PluginError(f"the sentence of {name} gives a plain str: give Text(template, **facts)")
    return own if isinstance(own, Text) else None


def _read(value: Any, path: str) -> Any:
    """A value of a sentence, which is a seat or a count as its annotation says."""
    for name in path.split("."):
        hints = member_hints(value.__class__) if attrs.has(type(value)) else {}
        hint = hints.get(name) or resolved(Any)
        value = seats_marked(getattr(value, name), hint)
    if name == "seat" or hint.origin in (Any, object):
        return value
    if type(value) in (tuple, frozenset, list):
        return type(value)([Count(each) if type(each) is int else each for each in value])
    return Count(value) if type(value) is int else value


@lru_cache(maxsize=1024)
def templates(cls: Any) -> tuple[Form, ...]:
    """The forms of a class's sentence. It has none if it uses that name for something else."""
    listed = cls.sentence if isinstance(cls.sentence, tuple | list) else [cls.sentence]
    if "sentence" in attrs.fields_dict(cls) or not all(isinstance(form, str) for form in listed):
        return ()
    try:
        return tuple([_checked(form, cls) for form in listed])
    except ValueError as error:
        raise PluginError(f"the sentence of {cls.__name__} is wrong: {error}") from None


def _checked(template: str, cls: Any) -> Form:
    form = Form(template, tuple([blank.name for blank in blanks(template)]))
    fields = attrs.fields_dict(cls)
    for name in form.fields:
        if name not in fields and not isinstance(getattr(cls, name, None), property):
            raise ValueError(f"it names an {unknown('field', name, fields)}")
    for path in form.paths:
        first, *names = path.split(".")
        hints = [member_hints(cls)[first]]
        for name in names:
            hints = _attribute_hints(hints, name, path)
    return form


def _attribute_hints(hints: list[Hint], name: str, path: str) -> list[Hint]:
    """What an attribute of these may hold. It may be a subclass's, as ``suit`` is of a card."""
    options = [each for hint in hints for each in (hint.entries() if hint.is_union else [hint])]
    classes = [each.origin for each in options if each.origin is not type(None)]
    if not all(cls in (int, str, tuple) or _is_closed(cls) for cls in classes):
        return [resolved(Any)]
    for cls in classes:
        classes += cls.__subclasses__() if attrs.has(cls) else ()
    members = [member_hints(cls) if attrs.has(cls) else {} for cls in classes]
    if found := [each[name] for each in members if name in each]:
        return found
    if any(hasattr(cls, name) for cls in classes):
        return [resolved(Any)]
    valid = [each for own in members for each in own if each[0] != "_"]
    raise ValueError(f"{{{path}}} names an {unknown('attribute', name, valid)}")


def _is_closed(cls: object) -> bool:
    """Whether the class shows all the attributes that an instance can have."""
    return isinstance(cls, type) and attrs.has(cls) and not hasattr(cls, "__getattr__")
