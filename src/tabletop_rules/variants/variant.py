"""Declaring a variant, and reading its class as the changes that the function form lists."""

import copy
import dis
import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache, reduce
from types import CodeType, FunctionType, MappingProxyType
from typing import Any, TypeVar

import attrs

from tabletop_rules.errors import PluginError, quote, unknown
from tabletop_rules.rules.agenda import Decision
from tabletop_rules.rules.base import Rules
from tabletop_rules.rules.class_bodies import (
    DEFINITION,
    Definition,
    clash,
    definition_of,
    inherited_mark,
    latest,
    marked,
    open_rules,
    own_members,
)
from tabletop_rules.rules.decorators import Rule, RuleRef
from tabletop_rules.rules.events import Event
from tabletop_rules.rules.settings import Setting
from tabletop_rules.rules.state import Piece
from tabletop_rules.shapes.tree import signature
from tabletop_rules.variants.changes import Change, NewValue, Refinement, Replacement

T = TypeVar("T")
ClassT = TypeVar("ClassT", bound=type[Rules[Any]])


def _listed(items: Iterable[T]) -> tuple[T, ...]:
    if isinstance(items, str) or not isinstance(items, Iterable):
        raise PluginError(f"a Variant takes a list here, not {quote(items)}: add brackets")
    return tuple(items)


def _names(items: Iterable[str]) -> tuple[str, ...]:
    names = _listed(items)
    for name in names:
        if not isinstance(name, str) or ":" in name:
            raise PluginError(f"a Variant refers to another by name alone, not as {quote(name)}")
    return names


# A converter's annotation is the type of its argument, so each kind of list has its own.
def _notes(items: Iterable[str]) -> tuple[str, ...]:
    return _listed(items)


def _changes(items: Iterable[Change]) -> tuple[Change, ...]:
    return _listed(items)


def _decisions(items: Iterable[type[Decision[Any, Any]]]) -> tuple[type[Decision[Any, Any]], ...]:
    return _listed(items)


def _events(items: Iterable[type[Event]]) -> tuple[type[Event], ...]:
    return _listed(items)


def _settings(items: Mapping[str, Setting[Any]]) -> Mapping[str, Setting[Any]]:
    if not isinstance(items, Mapping) or not all(isinstance(s, Setting) for s in items.values()):
        raise PluginError(f"a Variant's settings map names to setting(...); got {quote(items)}")
    for name in items:
        if not isinstance(name, str) or not name.replace("-", "_").isidentifier():
            raise PluginError(f"a Variant's setting needs a name of one word, not {quote(name)}")
    return MappingProxyType(dict(items))


@attrs.frozen(eq=False, repr=False)
class Variant:
    """A house rule or an expansion: only what it changes about one game.

    :func:`variant` makes one from a class. Call this to make one from functions.

    Args:
        name: lower-case words joined by hyphens.
        game: the name of the game that it changes.
        title: what players call it. By default, its name in words.
        summary: one line for the lobby and ``tabletop list``.
        changes: its refinements, replacements, redeclarations, actions and decisions.
        settings: its own options by name. Callers write them ``"variant.name"``, and its
            functions read them with :meth:`Rules.option`.
        piece: the class of its own part of the state.
        decisions: ``Together``, ``Window`` and the classes of decision that it schedules.
        events: the classes of the events that it emits.
        before: variants whose refinements wrap this one's, if they are loaded too.
        after: variants whose refinements this one's wrap, if they are loaded too.
        requires: variants that must be loaded with it.
        conflicts: variants that must not be.
        revision: raise it when the same seed and moves would give another game. Offer the old
            variant too, and records made with it go on opening.
        zero_sum: whether the payoffs sum to zero with it, if that is not as in the game.
        intends: the names of the conformance suite's notes that are intended.
    """

    name: str
    game: str = attrs.field(kw_only=True)
    title: str = attrs.field(default="", kw_only=True)
    summary: str = attrs.field(default="", kw_only=True)
    changes: tuple[Change, ...] = attrs.field(default=(), kw_only=True, converter=_changes)
    settings: Mapping[str, Setting[Any]] = attrs.field(
        factory=dict, kw_only=True, converter=_settings
    )
    piece: type[Piece] | None = attrs.field(default=None, kw_only=True)
    decisions: tuple[type[Decision[Any, Any]], ...] = attrs.field(
        default=(), kw_only=True, converter=_decisions
    )
    events: tuple[type[Event], ...] = attrs.field(default=(), kw_only=True, converter=_events)
    before: tuple[str, ...] = attrs.field(default=(), kw_only=True, converter=_names)
    after: tuple[str, ...] = attrs.field(default=(), kw_only=True, converter=_names)
    requires: tuple[str, ...] = attrs.field(default=(), kw_only=True, converter=_names)
    conflicts: tuple[str, ...] = attrs.field(default=(), kw_only=True, converter=_names)
    revision: int = attrs.field(default=1, kw_only=True)
    zero_sum: bool | None = attrs.field(default=None, kw_only=True)
    intends: tuple[str, ...] = attrs.field(default=(), kw_only=True, converter=_notes)
    _class: type | None = attrs.field(default=None, init=False)

    @classmethod
    def of(cls, written: "type[Rules[Any]] | Variant", /) -> "Variant":
        """The ``Variant`` that a class with :func:`variant` defines."""
        if isinstance(written, Variant):
            return written
        if not is_variant_class(written):
            name = getattr(written, "__name__", None) or quote(written)
            raise PluginError(f'{name} is not a variant: it needs @tr.variant("name") above it')
        return VariantClass(latest(written)).read()

    def __repr__(self) -> str:
        return f"Variant({self.name!r}, game={self.game!r})"


def variant(
    name: str,
    *,
    game: str | None = None,
    title: str = "",
    summary: str | None = None,
    changes: Iterable[Change] = (),
    settings: Mapping[str, Setting[Any]] | None = None,
    piece: type[Piece] | None = None,
    decisions: Iterable[type[Decision[Any, Any]]] = (),
    events: Iterable[type[Event]] = (),
    before: Iterable[str] = (),
    after: Iterable[str] = (),
    requires: Iterable[str] = (),
    conflicts: Iterable[str] = (),
    revision: int = 1,
    zero_sum: bool | None = None,
    intends: Iterable[str] = (),
) -> Callable[[ClassT], ClassT]:
    """Make a subclass of a game's rules a variant. The class goes wherever a :class:`Variant` does.

    A method overrides the open rule of its name, and ``super()`` is that rule as the game and the
    variants below left it. A value overrides a setting's default. A :func:`setting`, an
    :func:`action`, a :func:`decision` and a helper whose name starts with ``_`` are the variant's
    own.

    The arguments are those of :class:`Variant`. By default ``game`` is the name of the game that
    the class derives from, and ``summary`` is the first line of the class's docstring. A subclass
    of a variant has that one's piece, and adds to its lists.
    """
    if not isinstance(name, str):
        raise PluginError(f'write @variant("name"), with the name in brackets, not {quote(name)}')
    given = Variant(
        name,
        game="",
        title=title,
        changes=changes,
        settings={} if settings is None else settings,
        piece=piece,
        decisions=decisions,
        events=events,
        before=before,
        after=after,
        requires=requires,
        conflicts=conflicts,
        revision=revision,
        zero_sum=zero_sum,
        intends=intends,
    )

    def mark(cls: ClassT) -> ClassT:
        if not (isinstance(cls, type) and issubclass(cls, Rules)):
            raise PluginError(f"variant {name!r} must be a subclass of its game's rules class")
        parents = [_arguments(each) for each in cls.__mro__[1:] if is_variant_class(each)]
        base = _game_class(cls)
        its_game = game or (parents[0].game if parents else getattr(base, "name", None))
        if its_game is None:
            raise PluginError(f"variant {name!r} needs game=, since {base.__name__} names no game")
        first_line = inspect.cleandoc(cls.__doc__ or "").partition("\n")[0]
        own = attrs.evolve(given, game=its_game, summary=first_line if summary is None else summary)
        arguments = reduce(_inheriting, parents, own)
        setattr(cls, DEFINITION, _unmarked(cls, definition_of(cls).order, arguments))
        _name_rules(cls, name)
        Variant.of(cls)  # so that a mistake is raised where the class is written
        return cls

    return mark


def _inheriting(child: Variant, parent: Variant) -> Variant:
    """A class's arguments, with those that the methods which it inherits rely on."""
    lists: dict[str, Any] = {
        key: [*[each for each in getattr(parent, key) if each not in (child.name, *own)], *own]
        for key, own in attrs.asdict(child, recurse=False).items()
        if isinstance(own, tuple)
    }
    return attrs.evolve(
        child,
        piece=child.piece or parent.piece,
        zero_sum=parent.zero_sum if child.zero_sum is None else child.zero_sum,
        settings={**parent.settings, **child.settings},
        **lists,
    )


@attrs.frozen(eq=False)
class _Declared(Definition):
    """The definition of a class with ``@variant``."""

    arguments: Variant = attrs.field(kw_only=True)

    def __reduce__(self) -> tuple[Any, ...]:
        # cloudpickle makes the class again, empty, and it is then marked as a game's is.
        return _unmarked, (self.cls, self.order, self.arguments)


def _unmarked(cls: type, order: tuple[str, ...], arguments: Variant) -> _Declared:
    """Undo what was done to a variant's class as a subclass of a game."""
    for name in definition_of(cls).borrowed:
        delattr(cls, name)
    for name, written in definition_of(cls).overrides.items():
        if not _is_own_rule(inherited_mark(cls, name)):
            setattr(cls, name, written)
    return _Declared(cls, order, arguments=arguments)


def _name_rules(cls: type, variant: str) -> None:
    """Let ``later`` find each rule of the class. No rule of a game has a dot in its name."""
    game = latest(_game_class(cls))
    shared = open_rules(game)
    for name, value in vars(cls).items():
        if isinstance(value, Rule) and (name not in shared or _is_new_rule(game, name, value)):
            value._name = value._name if _is_own_rule(value) else f"{variant}.{name}"
            value._lend(value._function, cls)


def _is_new_rule(game: type, name: str, value: object) -> bool:
    """Whether a method with a mark is a variant's own, whatever the game has of that name.

    An action is. So is a rule that could not stand for a method which the game has not marked.
    """
    if not isinstance(value, Rule) or value._adds:
        return isinstance(value, Rule)
    theirs = getattr(game, name, None)
    if not isinstance(theirs, FunctionType) or inherited_mark(game, name):
        return False
    return len(signature(theirs).parameters) != len(signature(value._function).parameters)


def _is_own_rule(value: object) -> bool:
    return isinstance(value, Rule) and "." in value._name


def is_variant_class(item: object) -> bool:
    """Whether this is a class with ``@variant``."""
    return isinstance(item, type) and isinstance(definition_of(item), _Declared)


def _arguments(cls: type) -> Variant:
    arguments: Variant = vars(cls)[DEFINITION].arguments
    return arguments


def _game_class(cls: type) -> type[Rules[Any]]:
    """The rules that a variant's class changes: the nearest base that names a game, if one does."""
    bases = [c for c in cls.__mro__[1:] if issubclass(c, Rules) and not is_variant_class(c)]
    return next((base for base in bases if isinstance(vars(base).get("name"), str)), bases[0])


class VariantClass:
    """What is written in a variant's class, and in its bases other than the game."""

    def __init__(self, cls: type) -> None:
        self._cls, self.base = cls, _game_class(cls)
        self._game = latest(self.base)
        self._bodies = [_body(c) for c in reversed(cls.__mro__) if c not in self.base.__mro__]
        self.own: dict[str, Any] = {}
        """The variant's settings, actions and helpers: all but its overrides of the game."""
        shared = {**open_rules(self._game), **marked(self._game, Setting)}
        for body in self._bodies:
            for name, value in body.items():
                is_new = isinstance(value, Setting) or _is_new_rule(self._game, name, value)
                if isinstance(self.own.get(name), Setting) and not is_new:
                    continue  # another default for it
                if is_new or name in self.own or name not in shared:
                    self.own[name] = value

    def read(self) -> Variant:
        """The variant, with the class's changes in the order written."""
        written = {name: value for body in self._bodies for name, value in body.items()}
        for name in marked(Rules, Rule):
            if name in written and (problem := clash(name, written[name])):
                raise self._fault(name, problem)
        changes = [
            self._own_part(name, value) if name in self.own else self._override(name, value)
            for name, value in written.items()
        ]
        settings = {s._option or name: s for name, s in self.own.items() if isinstance(s, Setting)}
        given = _arguments(self._cls)
        made = attrs.evolve(
            given,
            changes=[*filter(None, changes), *given.changes],
            settings={**settings, **given.settings},
        )
        object.__setattr__(made, "_class", self._cls)
        return made

    def _own_part(self, name: str, value: object) -> Change | None:
        if isinstance(declared := self.own[name], Setting):
            return None if value is declared else NewValue(declared, value)
        if isinstance(value, Rule) and value._adds:
            change = copy.copy(value)
            change.written_in = self._cls
            return change
        if name.startswith("_") or name.isupper() or isinstance(value, type | Rule):
            return None
        raise self._fault(name, _why_not_open(self._game, name, value))

    def _override(self, name: str, value: Any) -> Change:
        old = marked(self._game, object)[name]
        if isinstance(old, Setting):
            if hasattr(value, "__get__"):
                raise self._fault(name, f"is a setting: give it a value, as in {name} = ...")
            return NewValue(old, value)
        function = value._function if isinstance(value, Rule) else value
        if not callable(function) or isinstance(function, staticmethod):
            raise self._fault(name, "is a rule: override it with a method that takes self")
        if isinstance(value, Rule) and value._cached and not getattr(old, "_cached", False):
            raise self._fault(name, "is not cached in the game: cache a helper of your own instead")
        wraps = all(_calls_super(name, self.own | body) for body in self._bodies if name in body)
        kind = Refinement if wraps else Replacement
        return kind(RuleRef(self._game, name), function, self._cls)

    def _fault(self, name: str, text: str) -> PluginError:
        cls = self._cls
        return PluginError(f"variant {_arguments(cls).name!r}: {cls.__name__}.{name} {text}")


def _body(cls: type) -> dict[str, Any]:
    """The members of one class, as they were written."""
    definition = definition_of(cls)
    return {
        name: value
        for name, value in {**own_members(cls), **definition.overrides}.items()
        if not name.startswith("__") and name not in (DEFINITION, *definition.borrowed)
    }


def _why_not_open(game: type, name: str, value: object) -> str:
    if name in attrs.fields_dict(Variant) and not callable(value):
        return f"is not set in the class: pass it to @variant as {name}="
    if hasattr(game, name):
        return f"is not open to variants in {game.__name__}: `tabletop rules` lists what is"
    if callable(value) or hasattr(value, "__get__"):
        problem = unknown("rule", name, open_rules(game))
        return f"overrides an {problem}. A helper's name starts with _, and a move needs @action"
    problem = unknown("setting", name, marked(game, Setting))
    return f"sets an {problem}. Declare a new one with setting(), and a constant in capitals"


# Where rules, decorators, properties and their like keep the function that was written.
_HOLDERS = ("_function", "__wrapped__", "__func__", "fget", "func")


def _calls_super(name: str, body: Mapping[str, object]) -> bool:
    """Whether any method in the body of a class may call ``super().name``."""
    for method, value in body.items():
        reached = {each for function in _functions(value) for each in _reached(function.__code__)}
        if name in reached or (None in reached and (method == name or method.startswith("_"))):
            return True
    return False


def _functions(value: object) -> list[FunctionType]:
    """The functions behind an attribute of a class, through any decorators."""
    found = [value]
    for each in found:
        inner = [getattr(each, name, None) for name in _HOLDERS if hasattr(type(each), "__get__")]
        for cell in each.__closure__ or () if isinstance(each, FunctionType) else ():
            with suppress(ValueError):  # a variable with no value yet
                inner.append(cell.cell_contents)
        found += [new for new in inner if callable(new) and not any(new is old for old in found)]
    return [each for each in found if isinstance(each, FunctionType)]


@lru_cache(maxsize=1024)
def _reached(code: CodeType) -> frozenset[str | None]:
    """The attributes that code reads from ``super()``. ``None`` is one that cannot be told."""
    nested = [_reached(each) for each in code.co_consts if isinstance(each, CodeType)]
    return frozenset(_attributes(code) if "super" in code.co_names else ()).union(*nested)


def _attributes(code: CodeType) -> Iterator[str | None]:
    steps = (step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG")
    for step in steps:
        if (step.opname, step.argval) == ("LOAD_GLOBAL", "super"):
            # From Python 3.12 the call and the attribute are usually one instruction.
            use = next((s for s in steps if s.opname in ("CALL", "LOAD_SUPER_ATTR")), step)
            use = next(steps) if use.opname == "CALL" else use
            is_read = use.opname in ("LOAD_SUPER_ATTR", "LOAD_METHOD", "LOAD_ATTR")
            yield use.argval if is_read else None
