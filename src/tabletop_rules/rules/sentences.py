"""The sentence of an event or a decision, from its class's templates."""

from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple, TypeAlias

import attrs

from tabletop_rules.errors import PluginError, unknown
from tabletop_rules.text import Text, blanks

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
    for form in templates(holder.__class__):
        if all(getattr(holder, name) is not None for name in form.fields):
            return Text(form.template, **{path: attrgetter(path)(holder) for path in form.paths})
    return holder.sentence if isinstance(holder.sentence, Text) else None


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
    return form
