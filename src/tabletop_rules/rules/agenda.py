"""What is still to happen, as data: tasks that run once, and decisions that wait for a seat.

The agenda is public. Its entries hold seats, slots and cards that everyone has seen, and a secret
belongs in a declared field of the state.
"""

from collections.abc import Callable, Iterable
from typing import Any, ClassVar, Generic, TypeVar

import attrs

from tabletop_rules.errors import PluginError, Refusal
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.seats import Seat
from tabletop_rules.rules.sentences import sentence_of
from tabletop_rules.shapes.tree import signature
from tabletop_rules.shapes.values import kind_of, plain_fields
from tabletop_rules.text import Text

R = TypeVar("R")
S = TypeVar("S")


@attrs.frozen
class Task(Generic[R, S]):
    """Something that the engine does once, when it comes to the head of the agenda.

    Subclass it with ``@attrs.frozen``, as ``Task[MyRules, MyState]``. To run one of the game's
    own rules there is no need: schedule ``MyRules.deal.later()``.
    """

    def run(self, rules: R, state: S) -> S:
        """Do it. The task is already off the agenda."""
        raise NotImplementedError(f"{type(self).__name__} must define run")


@attrs.frozen
class RuleCall(Task[Any, Any]):
    """A call of a rule, with all its refinements, put off until its turn."""

    rule: str
    args: tuple[object, ...] = ()
    named: tuple[tuple[str, object], ...] = ()

    def run(self, rules: Any, state: Any) -> Any:
        if not (self.args or self.named):
            return getattr(rules, self.rule)(state)
        return getattr(rules, self.rule)(state, *self.args, **dict(self.named))


@attrs.frozen
class TurnGoesOn(Task[Any, Any]):
    """Follows all that an action has scheduled, where ``end_turn`` does not."""

    seat: int | None = None
    """Who had the turn, if the action has ``ends_turn=False`` and so may pass it on by itself."""

    def run(self, rules: Any, state: Any) -> Any:
        return state


@attrs.frozen
class KeepTurn(Task[Any, Any]):
    """Takes the call of ``end_turn`` that closes a turn off the agenda."""

    def run(self, rules: Any, state: Any) -> Any:
        agenda = state.agenda
        rest = [e for e in agenda if not (isinstance(e, RuleCall) and e.rule == "end_turn")]
        if len(rest) < len(agenda):
            return state._with_agenda((*rest, TurnGoesOn()) if rest else ())
        if TurnGoesOn() in agenda or TurnGoesOn(state.turn) in agenda:
            return state
        raise PluginError(
            f"a rule of {rules.name} calls keep_turn() with no end_turn to come: call it in an "
            "action, or in what an action schedules. In end_turn, return the state without "
            "calling super(). Once the turn has passed, give it back with state.with_turn(seat)"
        )


@attrs.frozen
class Decision(Generic[R, S]):
    """A choice that one seat must make before play goes on.

    While it heads the agenda its seat is to move, and the rules of an ordinary turn are not called.
    If it has nothing to offer by then, it is skipped. Its fields are public.

    :func:`decision` makes one from a method. To write the class yourself, subclass
    ``Decision[MyRules, MyState]`` with ``@attrs.frozen``, and list it in ``decisions``.
    """

    kind: ClassVar[str]
    """Its name in JSON: the class's name, as in ``pass-card``, unless the class sets one."""
    any_order: ClassVar[bool] = False
    """Whether the arguments of its actions may be typed in any order."""
    sentence: ClassVar[Any] = ()
    """Its ``str``, which asks the question: a template, as for an :class:`Event`."""

    seat: Seat

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "kind" not in vars(cls):
            cls.kind = kind_of(cls)

    def __str__(self) -> str:
        return str(self._tabletop_text())

    def _tabletop_text(self) -> Text:
        what = self.kind.replace("-", " ")
        return sentence_of(self) or Text(
            "Seat {seat} must decide: {what}.", seat=self.seat, what=what
        )

    @classmethod
    def actions(cls, rules: R) -> Iterable[Action]:
        """Every action that a decision of this class can ever offer.

        For a verb with too many arguments to list, give ``Action(verb, Unlisted(...))``.
        """
        raise NotImplementedError(f"{cls.__name__} must define the class method actions")

    def legal_actions(self, rules: R, state: S) -> Iterable[Action]:
        """What it offers now: all of :meth:`actions`, unless you override this."""
        return self.actions(rules)

    def apply(self, rules: R, state: S, action: Action) -> S:
        """Carry out a legal action. The decision is already off the agenda."""
        raise NotImplementedError(f"{type(self).__name__} must define apply")

    def explain(self, rules: R, state: S, action: Action) -> Refusal | None:
        """Why an action that is not legal is refused. ``None`` gives a general reason."""
        return None

    def to_json(self) -> dict[str, Any]:
        """Its ``kind``, its fields, and its question as ``text``, ready for ``json.dumps``."""
        return {"kind": self.kind, **plain_fields(self), "text": str(self)}


@attrs.frozen(repr=False)
class Question(Decision[Any, Any]):
    """A decision that is written as methods. A loaded game's rules know which they are."""

    def __repr__(self) -> str:
        facts = [f", {f.name}={getattr(self, f.name)!r}" for f in attrs.fields(type(self))[1:]]
        return f"{type(self).__name__}.ask({self.seat}{''.join(facts)})"

    def legal_actions(self, rules: Any, state: Any) -> Any:
        method, facts = rules._tabletop_questions[type(self)].offer
        return method(state, self.seat, **self._facts(facts)) if facts else method(state, self.seat)

    def apply(self, rules: Any, state: Any, action: Action) -> Any:
        methods = rules._tabletop_questions[type(self)]
        method, args, facts = methods.answers.get(action) or methods.performer(action)
        if facts:
            return method(state, self.seat, *args, **self._facts(facts))
        return method(state, self.seat, *args)

    def explain(self, rules: Any, state: Any, action: Action) -> Any:
        for method, facts in rules._tabletop_questions[type(self)].refusals:
            if (reason := method(state, self.seat, action, **self._facts(facts))) is not None:
                return reason
        return None

    def _facts(self, names: Iterable[str]) -> dict[str, Any]:
        return {name: getattr(self, name) for name in names}


def question_class(method: Callable[..., Any], sentence: object) -> type[Question]:
    """The class of a method's decisions, with a field for each keyword-only parameter."""
    name, parameters = method.__name__, signature(method).parameters.values()
    facts = {
        each.name: attrs.field(
            default=attrs.NOTHING if each.default is each.empty else each.default,
            type=Any if each.annotation is each.empty else each.annotation,
            kw_only=True,
        )
        for each in parameters
        if each.kind is each.KEYWORD_ONLY
    }
    if taken := [each for each in facts if each == "text" or hasattr(Question, each)]:
        raise PluginError(f"every decision has a {taken[0]}: rename that parameter of {name}")
    body = {"kind": name.strip("_").replace("_", "-"), "sentence": sentence}
    cls = attrs.make_class(name, facts, (Question,), body, frozen=True, slots=True, repr=False)
    cls.__doc__, cls.__module__ = method.__doc__, method.__module__
    # This is the path by which pickle finds it.
    cls.__qualname__ = f"{method.__qualname__}._asks"
    return cls
