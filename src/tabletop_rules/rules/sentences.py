"""The sentence of an event or a decision, from its class's templates."""

from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import attrs

from tabletop_rules.components.cards import Card
from tabletop_rules.errors import PluginError, unknown
from tabletop_rules.shapes.tree import ANY, Kind, Shape, class_shape
from tabletop_rules.shapes.values import is_bare_record, seats_marked
from tabletop_rules.text import Count, SeatNumber, Text, Verbatim, blanks

Forms: TypeAlias = str | tuple[str, ...]


class Wording(NamedTuple):
    """One template of a sentence."""

    template: str
    paths: tuple[str, ...]
    """Each is a field or a property, or a way on from one, as in ``card.suit``."""
    fields: tuple[str, ...]
    """The fields and properties that it names."""
    is_of_fields: bool


def sentence_of(holder: Any) -> Text | None:
    """The first form of its class's sentence for which it has every value, filled in."""
    for form in templates(holder.__class__):
        # A property may hand on a field's seat, which only the field's annotation marks.
        marked = holder if form.is_of_fields else seats_marked(holder)
        for name in form.fields:
            if getattr(marked, name) is None:
                break
        else:
            return Text(form.template, **{path: _read(marked, path) for path in form.paths})
    own = seats_marked(holder).sentence
    if type(own) is str and isinstance(type(holder).sentence, property):
        name = type(holder).__name__
        raise PluginError(f"the sentence of {name} gives a plain str: give Text(template, **facts)")
    return own if isinstance(own, Text) else None


def _read(value: Any, path: str) -> Any:
    """A value of a sentence, which is a seat or a count as its annotation says."""
    for name in path.split("."):
        shape = _members(value.__class__).get(name, ANY)
        value = seats_marked(getattr(value, name), shape)
    if isinstance(value, (SeatNumber, Card)):
        return value
    is_counted = name != "seat" and shape.cls not in (Any, object)

    def said(each: Any) -> Any:
        return Count(each) if is_counted and type(each) is int else _spelt_out(each)

    if type(value) in (tuple, frozenset, list):
        return type(value)(map(said, value))
    # A named tuple or the like is a list, which a template may count or join.
    return value if hasattr(value, "__len__") else said(value)


def _spelt_out(value: Any) -> Any:
    """A record as its fields, so that its seats and cards get their names."""
    if type(value) is tuple:
        return tuple(map(_spelt_out, value))
    if not is_bare_record(value):
        return value
    names = class_shape(value.__class__).fields
    fields = {Verbatim(name.replace("_", " ")): _spelt_out(getattr(value, name)) for name in names}
    return Text("{all:,}", all=fields)


@lru_cache(maxsize=1024)
def templates(cls: Any) -> tuple[Wording, ...]:
    """The forms of a class's sentence. It has none if it uses that name for something else."""
    listed = cls.sentence if isinstance(cls.sentence, tuple | list) else [cls.sentence]
    if "sentence" in attrs.fields_dict(cls) or not all(isinstance(form, str) for form in listed):
        return ()
    try:
        return tuple([_wording(form, cls) for form in listed])
    except ValueError as error:
        raise PluginError(f"the sentence of {cls.__name__} is wrong: {error}") from None


def _wording(template: str, cls: Any) -> Wording:
    check_names(template, class_shape(cls).members, "field")
    paths = tuple([blank.name for blank in blanks(template)])
    named = tuple([path.partition(".")[0] for path in paths])
    return Wording(template, paths, named, attrs.fields_dict(cls).keys() >= set(named))


def check_names(template: str, known: dict[str, Shape], noun: str) -> None:
    """Raise ``ValueError`` if a template names anything but these and their attributes."""
    for blank in blanks(template):
        first, *attributes = blank.name.split(".")
        if first not in known:
            raise ValueError(f"it names an {unknown(noun, first, known)}")
        shapes = [known[first]]
        for name in attributes:
            shapes = _attribute_shapes(shapes, name, blank.name)


def _attribute_shapes(shapes: list[Shape], name: str, path: str) -> list[Shape]:
    """What an attribute of these may hold. It may be a subclass's, as ``suit`` is of a card."""
    classes = [each.cls for shape in shapes for each in shape.options if each.kind is not Kind.NONE]
    if not all(cls in (int, str, tuple) or _is_closed(cls) for cls in classes):
        return [ANY]
    for cls in classes:
        classes += cls.__subclasses__() if _members(cls) else ()
    if found := [_members(cls)[name] for cls in classes if name in _members(cls)]:
        return found
    if any(hasattr(cls, name) for cls in classes):
        return [ANY]
    valid = [each for cls in classes for each in _members(cls) if each[0] != "_"]
    raise ValueError(f"{{{path}}} names an {unknown('attribute', name, valid)}")


def _members(cls: type) -> dict[str, Shape]:
    shape = class_shape(cls)
    return shape.members if shape.fields else {}


def _is_closed(cls: object) -> bool:
    """Whether the class shows all the attributes that an instance can have."""
    return isinstance(cls, type) and bool(_members(cls)) and not hasattr(cls, "__getattr__")
