"""Actions: a verb and its arguments, which may be too many to list when a game loads."""

from collections.abc import Callable, Hashable, Iterable
from math import prod
from types import EllipsisType
from typing import Any, Final

import attrs

from tabletop_rules._speed.exact import exactly_cached
from tabletop_rules._speed.interning import Interned, Interning
from tabletop_rules.errors import PluginError, wrong_type
from tabletop_rules.rules.open_arguments import Open, SomeOf
from tabletop_rules.shapes.tree import Kind, shaped
from tabletop_rules.text import Text, Verbatim

REMEMBERED_ACTIONS: Final = 32_768
"""Enough for every three cards of a pack of 52."""


def _open_move(cls: type, verb: str, *args: Any) -> "OpenMove | None":
    return OpenMove.of(verb, args) if any(isinstance(each, Open) for each in args) else None


class _Remembering(Interning):
    # Rules build the same few actions on every turn: make that one look-up.
    __call__: Any = exactly_cached(
        Interning.__call__,
        REMEMBERED_ACTIONS,
        "an action holds cards, numbers or words, one by one",
        _open_move,
    )


@shaped(Kind.ACTION)
@attrs.frozen(init=False, repr=False)
class Action(Interned, metaclass=_Remembering):
    """A move: a verb, and arguments such as cards, numbers or words. ``str`` gives its notation.

    Where it is offered, an argument may be left open, as a :class:`Between`, a :class:`SomeOf` or
    an :class:`AnyText`.

    >>> action = Action("flip", 3, "left")
    >>> str(action), action.verb, action.args
    ('flip 3 left', 'flip', (3, 'left'))
    """

    verb: str
    args: tuple[Any, ...]
    _text: str

    def __init__(self, verb: str, *args: Hashable | Open) -> None:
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


class _ByValue:
    """In a base of its own, since the metaclass of ``Action`` drops these from a class's body."""

    __slots__ = ()

    def __eq__(self: Any, other: Any) -> bool:
        return type(other) is type(self) and (self.verb, self.args) == (other.verb, other.args)

    def __hash__(self) -> int:
        return hash(str(self))


class OpenMove(_ByValue, Action):
    """An offered action with an open argument. It stands for many, and cannot itself be played."""

    __slots__ = ("size",)
    size: int

    @classmethod
    def of(cls, verb: str, args: tuple[Any, ...]) -> "OpenMove":
        """A new one. Equal ones are not shared, since each may have its own test of a text."""
        if SomeOf in map(type, args[:-1]):
            raise PluginError(f"SomeOf must be the last argument of {verb!r}")
        move = object.__new__(cls)
        Action.__init__(move, verb, *args)
        object.__setattr__(move, "size", prod([each.size for each in move.open]))
        return move

    def __reduce__(self) -> tuple[Any, ...]:
        return OpenMove.of, (self.verb, self.args)

    @property
    def open(self) -> list[Open]:
        """The arguments that are left to the player."""
        return [each for each in self.args if isinstance(each, Open)]

    def nth(self, index: int) -> Action:
        """One of the actions that it stands for, by its number from 0."""
        args: tuple[Any, ...] = ()
        for each in reversed(self.args):
            if isinstance(each, Open):
                index, own = divmod(index, each.size)
            args = (each._nth(own) if isinstance(each, Open) else (each,)) + args
        return Action(self.verb, *args)

    def fitted(self, action: Action) -> Action | None:
        """The action, with any cards in their one order, if this stands for it."""
        given, takes_rest = action.args, isinstance(self.args[-1], SomeOf)
        spare = len(given) - len(self.args)
        if action.verb != self.verb or (spare < -1 if takes_rest else spare):
            return None
        args: tuple[Any, ...] = ()
        for at, each in enumerate(self.args):
            part = given[at:] if isinstance(each, SomeOf) else given[at : at + 1]
            fits = (
                each._fitted(part)
                if isinstance(each, Open)
                else (each,) * (each == part[0]) or None
            )
            if fits is None:
                return None
            args += fits
        return Action(self.verb, *args)

    def in_words(self) -> Text:
        """What a player may give, as in ``'raise' with a number from 4 to 200``."""
        words = [self.verb, *["…" if isinstance(each, Open) else str(each) for each in self.args]]
        return Text(
            "'{move}' with {open:and}",
            move=Verbatim(" ".join(words).rstrip("… ")),
            open=[each._in_words() for each in self.open],
        )

    def to_json(self) -> dict[str, Any]:
        """As for any action, with an object for each open argument."""
        fixed = Action.to_json(self)
        pairs = zip(self.args, fixed["args"], strict=True)
        return {**fixed, "args": [a.to_json() if isinstance(a, Open) else it for a, it in pairs]}


@attrs.frozen(init=False, repr=False, eq=False)
class Unlisted:
    """Declares the arguments of a move that has too many to list, such as any set of cards.

    Give it as an action's ``choices``, or as ``Action(verb, Unlisted(...))`` among a decision's
    ``actions``. ``legal_actions`` offers ordinary actions, and only those that are possible now.

    Args:
        kinds: what each argument is: a class of :class:`Card` for the deck's cards of that class,
            ``int`` for any whole number, ``str`` for free text, or a ``range``, an enum or a list
            of its values. A last ``...`` allows more of the kind before it.
        ids: given the rules, every choice that can ever be legal, as ``choices`` would give them.
            It is called when :attr:`Game.actions` is first read. Without it, every choice of the
            kinds has an id if there are at most 100,000, and otherwise there are no ids.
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
