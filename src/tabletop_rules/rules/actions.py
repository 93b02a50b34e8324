"""Actions: a verb and its arguments, which may be too many to list when a game loads."""

from collections.abc import Callable, Hashable, Iterable
from types import EllipsisType
from typing import Any, Final

import attrs

from tabletop_rules._speed.exact import exactly_cached
from tabletop_rules._speed.interning import Interned, Interning
from tabletop_rules.errors import PluginError, wrong_type
from tabletop_rules.shapes.tree import Kind, shaped

REMEMBERED_ACTIONS: Final = 32_768
"""Enough for every three cards of a pack of 52."""


class _Remembering(Interning):
    # Rules build the same few actions on every turn: make that one look-up.
    __call__: Any = exactly_cached(
        Interning.__call__,
        REMEMBERED_ACTIONS,
        "an action holds cards, numbers or words, one by one",
    )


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


@attrs.frozen(init=False, repr=False, eq=False)
class Unlisted:
    """Declares the arguments of a move that has too many to list, such as any set of cards.

    Give it as an action's ``choices``, or as ``Action(verb, Unlisted(...))`` among a decision's
    ``actions``. ``legal_actions`` offers ordinary actions, and only those that are possible now.

    Args:
        kinds: what each argument is: a class of :class:`Card` for the deck's cards of that class,
            ``int`` for any whole number, or a ``range``, an enum or a list of its values. A last
            ``...`` allows more of the kind before it.
        ids: given the rules, every choice that can ever be legal, as ``choices`` would give them.
            It is called when :attr:`Game.actions` is first read. Without it there are no ids.
    """

    _kinds: tuple[Any, ...]
    _repeats: bool
    _ids: Callable[[Any], Iterable[Hashable]] | None

    def __init__(
        self,
        *kinds: type | Iterable[Hashable] | EllipsisType,
        ids: Callable[[Any], Iterable[Hashable]] | None = None,
    ) -> None:
        repeats = bool(kinds) and kinds[-1] is ...
        given = kinds[:-1] if repeats else kinds
        if not given or any(kind is ... for kind in given):
            raise PluginError(
                "Unlisted takes the kind of each argument, and ... only after the last, as in "
                "Unlisted(int, Card, ...)"
            )
        if ids is not None and not callable(ids):
            raise PluginError(
                "the ids of an Unlisted come from a function: write lambda rules: ..."
            )
        # A generator is read here, since one declaration may serve many loads.
        kept = [tuple(kind) if hasattr(kind, "__next__") else kind for kind in given]  # type: ignore[arg-type]
        object.__setattr__(self, "_kinds", tuple(kept))
        object.__setattr__(self, "_repeats", repeats)
        object.__setattr__(self, "_ids", ids)

    def __repr__(self) -> str:
        names = [getattr(kind, "__name__", "[...]") for kind in self._kinds]
        return f"Unlisted({', '.join(names + ['...'] * self._repeats)})"
