"""Actions: a verb and its arguments."""

from collections.abc import Hashable
from typing import Any, Final

import attrs

from tabletop_rules._speed.accelerator import in_front_of
from tabletop_rules._speed.exact import exactly_cached
from tabletop_rules._speed.interning import Interned, Interning
from tabletop_rules.errors import wrong_type
from tabletop_rules.shapes.tree import Kind, shaped

REMEMBERED_ACTIONS: Final = 32_768
"""Enough for every three cards of a pack of 52."""


# Rules build the same few actions on every turn: make that one look-up.
_remembered = exactly_cached(Interning.__call__, REMEMBERED_ACTIONS)


def _action(*parts: Any, **named: Any) -> Any:
    try:
        return _remembered(*parts, **named)
    except TypeError:
        for part in parts:
            _check_hashable(part)
        raise


def _check_hashable(part: object) -> None:
    try:
        hash(part)
    except TypeError:
        raise wrong_type("an action holds cards, numbers or words, one by one", part) from None


class _Remembering(Interning):
    __call__: Any = in_front_of(_action, REMEMBERED_ACTIONS)


@shaped(Kind.ACTION)
@attrs.frozen(init=False, repr=False)
class Action(Interned, metaclass=_Remembering):
    """A move: a verb, and arguments such as cards, numbers or words. ``str`` gives its notation.

    >>> action = Action("flip", 3, "left")
    >>> str(action), action.verb, action.args
    ('flip 3 left', 'flip', (3, 'left'))
    """

    verb: str
    args: tuple[Any, ...]
    _text: str

    def __init__(self, verb: str, *args: Hashable) -> None:
        if not isinstance(verb, str):
            raise wrong_type("an action starts with its verb, as text", verb)
        object.__setattr__(self, "verb", verb)
        object.__setattr__(self, "args", args)
        object.__setattr__(self, "_text", " ".join([verb, *map(str, args)]))

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<Action {self._text}>"

    def to_json(self) -> dict[str, Any]:
        """Its notation as ``text``, its ``verb`` and its ``args``, ready for ``json.dumps``.

        >>> Action("flip", 3, "left").to_json()
        {'text': 'flip 3 left', 'verb': 'flip', 'args': [3, 'left']}
        """
        args = [arg if type(arg) is int else str(arg) for arg in self.args]
        return {"text": self._text, "verb": self.verb, "args": args}
