"""The marks on a method of the rules: ``@rule``, ``@action`` and ``@decision``."""

import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from types import MethodType
from typing import (
    TYPE_CHECKING,
    Any,
    Concatenate,
    Generic,
    ParamSpec,
    Protocol,
    TypeVar,
    overload,
)

import attrs

from tabletop_rules._speed.accelerator import remembered
from tabletop_rules.errors import PluginError, quote
from tabletop_rules.rules.actions import Action, Unlisted
from tabletop_rules.rules.agenda import Decision, Question, RuleCall, Task, question_class
from tabletop_rules.shapes.tree import signature

P = ParamSpec("P")
R = TypeVar("R")
Q = ParamSpec("Q")
S = TypeVar("S")
T = TypeVar("T")

_CLICKED = re.compile(r"[^.]+(\.columns|\.rows)?")
_Values = Sequence[Hashable] | Unlisted
Choices = Callable[[Any], Iterable[Hashable] | Unlisted] | _Values | None


@attrs.frozen
class Verb:
    """How a rule marked ``@action`` is played."""

    word: str
    function: Callable[..., Any]
    """The one that has the mark. An override need not repeat its annotations."""
    choices: Choices
    label: str | None
    any_order: bool
    ends_turn: bool = True
    counts_as: str | None = None
    out_of_turn: bool = False
    answers: type[Question] | None = None
    """The decision that it belongs to, if it is no move of a turn."""
    clicks: tuple[tuple[str, str], ...] = ()

    @property
    def takes_seat(self) -> bool:
        """Whether its function is given a seat after the state."""
        return self.out_of_turn or self.answers is not None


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
        if args and hasattr(args[0], "agenda"):
            raise PluginError(f"leave the state out of {self}.later(): the rule is given it then")
        return RuleCall(self._name, args, tuple(sorted(kwargs.items())))


class _Asking:
    """What a decision's method has, in its class's body and outside it."""

    __slots__ = ()
    _asks: Any

    def action(
        self,
        verb: str,
        *,
        choices: Choices = None,
        label: str | None = None,
        any_order: bool = False,
        clicks: Mapping[str, str] | None = None,
    ) -> "_Marker":
        """Mark the method ``(self, state, seat, *args) -> state`` that carries out an answer.

        The arguments are those of :func:`action`. Its keyword-only parameters get the facts of
        those names.
        """
        return _marker(verb, choices, label, any_order, clicks, answers=self._asks)

    def explain(self, function: Callable[Concatenate[Any, P], T], /) -> "Rule[P, T]":
        """Mark the method ``(self, state, seat, action)`` that says why an answer is refused.

        It gives a :class:`Refusal`, or ``None`` for a general reason. It too may name facts.
        """
        return Rule(function, explains=self._asks)


@attrs.frozen(repr=False)
class DecisionRef(RuleRef[R, P, T], _Asking):
    """A decision as read from its class, such as ``MyRules.bid``."""

    _asks: Any

    def ask(
        self: "DecisionRef[Any, Concatenate[S, Q], Any]", /, *args: Q.args, **facts: Q.kwargs
    ) -> Decision[Any, Any]:
        """The :class:`Decision` for a seat, with these facts: schedule it, alone or in a group."""
        try:
            asked: Decision[Any, Any] = (
                self._asks(*args, **facts) if facts else _asked(self._asks, *args)
            )
        except TypeError:
            wanted = "".join([f", {each.name}=" for each in attrs.fields(self._asks)[1:]])
            raise PluginError(f"write {self}.ask(seat{wanted})") from None
        return asked


class Rule(Generic[P, T]):
    """A method that variants may change. On a game's rules it reads as a method."""

    written_in: type | None = None
    """The variant's class, if this is one of its changes."""

    def __init__(
        self,
        function: Callable[..., T],
        *,
        cached: bool = False,
        verb: Verb | None = None,
        asks: type[Question] | None = None,
        explains: type[Question] | None = None,
        has_mark: bool = True,
    ) -> None:
        if cached and "state" in signature(function).parameters:
            raise PluginError(f"the rule {function.__name__} takes a state, so it cannot be cached")
        self._function, self._cached, self._has_mark = function, cached, has_mark
        self._verb, self._asks, self._explains = verb, asks, explains
        self._name = function.__name__
        self.__doc__ = function.__doc__

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, rules: None, owner: type[R]) -> RuleRef[R, P, T]: ...
    @overload
    def __get__(self, rules: object, owner: type) -> Callable[P, T]: ...
    def __get__(self, rules: object, owner: type) -> Any:
        if rules is not None:
            return MethodType(self._function, rules)
        return _refs(self, owner) if self._has_mark else self._function

    @property
    def _adds(self) -> bool:
        """Whether it brings a move or a decision, or a part of one."""
        return bool(self._verb or self._asks or self._explains)

    def _ref(self, owner: type) -> RuleRef[Any, P, T]:
        if self._asks:
            return DecisionRef(owner, self._name, self._asks)
        return RuleRef(owner, self._name)

    def _lend(self, function: object, owner: type) -> None:
        """Let a function that stands for this rule be refined, scheduled and asked as it is."""
        ref = self._ref(owner)
        lent = {name: getattr(ref, name) for name in _LENT if hasattr(ref, name)}
        getattr(function, "__dict__", {}).update(lent, _tabletop_rule=ref)


_asked: Any = remembered(lambda cls, seat: cls(seat))
_refs: Any = remembered(Rule._ref, 512)  # play reads one for each ask() and later()
_LENT = ("later", "ask", "action", "explain")


def rule_in(value: object) -> RuleRef[Any, ..., Any] | None:
    """The rule that a method is, as it was read from its class, with a mark or without."""
    return value if isinstance(value, RuleRef) else getattr(value, "_tabletop_rule", None)


class DecisionRule(Rule[P, T], _Asking):
    """What :func:`decision` gives."""

    _asks: Any

    if TYPE_CHECKING:

        @overload
        def __get__(self, rules: None, owner: type[R]) -> DecisionRef[R, P, T]: ...
        @overload
        def __get__(self, rules: object, owner: type) -> Callable[P, T]: ...
        def __get__(self, rules: object, owner: type) -> Any: ...

    def ask(self, seat: int, /, **facts: Any) -> Decision[Any, Any]:
        """The :class:`Decision` for a seat, in a variant that is made of functions."""
        asked: Decision[Any, Any] = self._asks(seat, **facts)
        return asked


class _DecisionMarker(Protocol):
    def __call__(
        self, function: Callable[Concatenate[Any, P], Iterable[Action]], /
    ) -> DecisionRule[P, Iterable[Action]]: ...


class _Marker(Protocol):
    def __call__(self, function: Callable[Concatenate[Any, P], T], /) -> Rule[P, T]: ...


@overload
def rule(function: Callable[Concatenate[Any, P], T], /, *, cached: bool = False) -> Rule[P, T]: ...
@overload
def rule(*, cached: bool) -> _Marker: ...
def rule(function: Callable[..., Any] | None = None, /, *, cached: bool = False) -> Any:
    """Mark a rule to cache it, or to schedule it with ``MyRules.name.later()``.

    A public method of a game is open to variants with no mark. With ``cached=True`` the results are
    remembered, refinements included, and are read-only. Use it for a rule whose arguments take few
    values, such as cards, and never for one that takes a state. A name that starts with an
    underscore gets the cache, and stays closed.
    """
    if function is None:
        return lambda function: Rule(function, cached=cached)
    return Rule(function, cached=cached)


def action(
    verb: str,
    *,
    choices: Choices = None,
    label: str | None = None,
    ends_turn: bool = True,
    any_order: bool = False,
    counts_as: str | None = None,
    out_of_turn: bool = False,
    clicks: Mapping[str, str] | None = None,
) -> _Marker:
    """Mark the function ``(rules, state, *args) -> state`` that carries out a turn's action.

    On a game's class it is also an open rule. On a variant's it is that variant's own. Either way,
    ``legal_actions`` says when it is legal. The annotations of its arguments say what they can be:
    a class of card, :data:`Seat`, an enum, a ``Literal``, ``int`` or ``str``.

    Args:
        verb: the first word of the notation.
        choices: in place of the annotations, every argument that it can ever take (a tuple for
            several), or a function of the rules that gives them. ``[()]`` is the bare verb, and
            ``[]`` leaves the action out of this game. If they are too many, give an
            :class:`Unlisted`.
        label: its button, as a template that names its arguments: ``"Tell {seat}: {value}s"``.
        ends_turn: whether ``end_turn`` follows, once all that it scheduled has happened. For an
            action that ends the turn only sometimes, see :meth:`State.keep_turn`.
        any_order: whether its arguments may be typed in any order.
        counts_as: the verb that ``end_turn`` is given in place of its own. What other variants
            do after a ``play``, say, then follows this action too.
        out_of_turn: whether it is made during another seat's turn. The rule ``out_of_turn`` then
            offers it, and the function is ``(rules, state, seat, *args)``.
        clicks: for a parameter that is a number, what it counts on the table, from 1, so that it
            is clicked there: ``{"line": "lines"}`` for a zone with a tuple of piles, and
            ``"board.columns"`` or ``"board.rows"`` for one with a grid.
    """
    turn = {"ends_turn": ends_turn, "counts_as": counts_as, "out_of_turn": out_of_turn}
    return _marker(verb, choices, label, any_order, clicks, **turn)


def _marker(
    verb: str,
    choices: Choices,
    label: str | None,
    any_order: bool,
    clicks: Mapping[str, str] | None,
    **how: Any,
) -> _Marker:
    if not isinstance(verb, str):
        raise PluginError(
            f'write @action("verb"), with the notation in brackets, not {quote(verb)}'
        )
    if not (isinstance(choices, list | tuple | range | Unlisted | None) or callable(choices)):
        raise PluginError(
            f"the choices of {verb!r} are a list, a range or a function of the rules, "
            f"not {quote(choices)}"
        )
    if not isinstance(label, str | None):
        raise PluginError(f"the label of {verb!r} is one template, not {quote(label)}")
    pairs = tuple(clicks.items()) if isinstance(clicks, Mapping) else (("", ""),) * bool(clicks)

    def mark(function: Callable[Concatenate[Any, P], T], /) -> Rule[P, T]:
        for name, target in pairs:
            if name not in signature(function).parameters or not _CLICKED.fullmatch(str(target)):
                raise PluginError(
                    f"the clicks of {verb!r} give one of its parameters a zone's name, alone or "
                    f"with .columns or .rows, not {quote(clicks)}"
                )
        return Rule(
            function, verb=Verb(verb, function, choices, label, any_order, clicks=pairs, **how)
        )

    return mark


def decision(sentence: str | tuple[str, ...]) -> _DecisionMarker:
    """Mark the method ``(self, state, seat) -> actions`` that says what a seat may choose from.

    ``MyRules.name.ask(seat)`` then gives a :class:`Decision` to schedule. Its ``kind`` is the
    method's name with hyphens. ``@name.action("verb")`` marks the method for each answer, and
    ``@name.explain`` the one that gives refusals. Keyword-only parameters are its facts, which
    everyone sees: ``ask(seat, most=4)``.

    Args:
        sentence: its question, as a template that may name ``seat`` and the facts.
    """
    if not isinstance(sentence, str | tuple):
        raise PluginError(
            f'write @decision("Seat {{seat}} must ..."), with the question, not {quote(sentence)}'
        )
    return lambda function: DecisionRule(function, asks=question_class(function, sentence))
