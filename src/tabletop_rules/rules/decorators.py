"""The marks that open a method of the rules to variants: ``@rule`` and ``@action``."""

from collections.abc import Callable, Hashable, Iterable
from types import MethodType
from typing import TYPE_CHECKING, Any, Concatenate, Generic, ParamSpec, Protocol, TypeVar, overload

import attrs

from tabletop_rules.errors import PluginError, quote
from tabletop_rules.rules.actions import Unlisted
from tabletop_rules.rules.agenda import RuleCall, Task
from tabletop_rules.shapes.tree import signature

P = ParamSpec("P")
R = TypeVar("R")
Q = ParamSpec("Q")
S = TypeVar("S")
T = TypeVar("T")


@attrs.frozen
class Verb:
    """How a rule marked ``@action`` is played."""

    word: str
    choices: Callable[[Any], Iterable[Hashable] | Unlisted] | None
    ends_turn: bool
    any_order: bool
    counts_as: str | None
    out_of_turn: bool


@attrs.frozen
class RuleRef(Generic[R, P, T]):
    """A rule as read from its class, such as ``MyRules.deal``: what a variant refines."""

    _owner: type
    _name: str

    def __repr__(self) -> str:
        return f"{self._owner.__name__}.{self._name.rpartition('.')[2]}"

    if not TYPE_CHECKING:

        def __call__(self, *args, **kwargs):
            raise PluginError(
                f"{self} cannot be called through its class: write super().{self._name}(...) for "
                f"the rule below yours, or self.{self._name}(...) for the whole stack's"
            )

    def later(
        self: "RuleRef[Any, Concatenate[S, Q], Any]", /, *args: Q.args, **kwargs: Q.kwargs
    ) -> Task[Any, Any]:
        """A task for :meth:`State.schedule` that calls this rule with the state and ``args``."""
        return RuleCall(self._name, args, tuple(sorted(kwargs.items())))


class Rule(Generic[P, T]):
    """What :func:`rule` and :func:`action` give. On a game's rules it reads as a method."""

    def __init__(
        self, function: Callable[..., T], *, cached: bool = False, verb: Verb | None = None
    ) -> None:
        if cached and "state" in signature(function).parameters:
            raise PluginError(f"the rule {function.__name__} takes a state, so it cannot be cached")
        self._function = function
        self._cached = cached
        self._verb = verb
        self._name = function.__name__
        self.__doc__ = function.__doc__

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, rules: None, owner: type[R]) -> RuleRef[R, P, T]: ...
    @overload
    def __get__(self, rules: object, owner: type) -> Callable[P, T]: ...
    def __get__(self, rules: object, owner: type) -> Any:
        return RuleRef(owner, self._name) if rules is None else MethodType(self._function, rules)


class _Marker(Protocol):
    def __call__(self, function: Callable[Concatenate[Any, P], T], /) -> Rule[P, T]: ...


@overload
def rule(function: Callable[Concatenate[Any, P], T], /, *, cached: bool = False) -> Rule[P, T]: ...
@overload
def rule(*, cached: bool) -> _Marker: ...
def rule(function: Callable[..., Any] | None = None, /, *, cached: bool = False) -> Any:
    """Open a method of the rules to variants. Its docstring goes into the reference.

    With ``cached=True`` the results are remembered, refinements included, and are read-only. Use it
    for a rule whose arguments take few values, such as cards, and never for one that takes a state.
    A name that starts with an underscore gets the cache, and stays out of the reference.
    """
    if function is None:
        return lambda function: Rule(function, cached=cached)
    return Rule(function, cached=cached)


def action(
    verb: str,
    *,
    choices: Callable[[Any], Iterable[Hashable] | Unlisted] | Unlisted | None = None,
    ends_turn: bool = True,
    any_order: bool = False,
    counts_as: str | None = None,
    out_of_turn: bool = False,
) -> _Marker:
    """Mark the function ``(rules, state, *args) -> state`` that carries out a turn's action.

    On a game's class it is also a :func:`rule`. On a variant's it is that variant's own.
    Either way, ``legal_actions`` says when it is legal.

    Args:
        verb: the first word of the notation.
        choices: given the rules, every argument it can ever take (a tuple for several).
            ``[()]`` is the bare verb, and ``[]`` leaves the action out of this game. Where
            they are too many to list, give an :class:`Unlisted`.
        ends_turn: whether ``end_turn`` follows, once all that it scheduled has happened. For an
            action that ends the turn only sometimes, see :meth:`State.keep_turn`.
        any_order: whether its arguments may be typed in any order.
        counts_as: the verb that ``end_turn`` is given in place of its own. What other variants
            do after a ``play``, say, then follows this action too.
        out_of_turn: whether it is made during another seat's turn. The rule ``out_of_turn`` then
            offers it, and the function is ``(rules, state, seat, *args)``.
    """

    if not isinstance(verb, str):
        raise PluginError(
            f'write @action("verb"), with the notation in brackets, not {quote(verb)}'
        )
    given = (lambda rules: choices) if isinstance(choices, Unlisted) else choices
    if given is not None and not callable(given):
        raise PluginError(f"the choices of {verb!r} come from a function: write lambda rules: ...")

    def mark(function: Callable[Concatenate[Any, P], T], /) -> Rule[P, T]:
        return Rule(function, verb=Verb(verb, given, ends_turn, any_order, counts_as, out_of_turn))

    return mark
