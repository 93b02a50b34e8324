"""Variants: a name, a game, and what changes about it."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from types import MappingProxyType
from typing import Any, TypeVar

import attrs

from tabletop_rules.errors import PluginError, quote
from tabletop_rules.rules.agenda import Decision
from tabletop_rules.rules.base import Rules
from tabletop_rules.rules.class_bodies import definition_of, is_variant_class, latest
from tabletop_rules.rules.events import Event
from tabletop_rules.rules.settings import Setting
from tabletop_rules.rules.state import Piece
from tabletop_rules.variants.changes import Change
from tabletop_rules.variants.variant_classes import declare, game_class, read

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
        summary: one line for ``tabletop list``.
        changes: its refinements, replacements, redeclarations and actions.
        settings: its own options by name. Callers write them ``"variant.name"``, and its
            functions read them with :meth:`Rules.option`.
        piece: the class of its own part of the state.
        decisions: the classes of the decisions that it schedules.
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
        source = latest(written)
        given = dict(definition_of(source).variant or {})
        changes, settings = read(source)
        declared = cls(**given)
        made = attrs.evolve(
            declared,
            changes=(*changes, *declared.changes),
            settings={**settings, **declared.settings},
        )
        object.__setattr__(made, "_class", source)
        return made

    def __repr__(self) -> str:
        return f"Variant({self.name!r}, game={self.game!r})"


def variant(
    name: str,
    *,
    game: str | None = None,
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
    :func:`action` and a helper whose name starts with ``_`` are the variant's own.

    The arguments are those of :class:`Variant`. By default ``game`` is the name of the game that
    the class derives from, and ``summary`` is the first line of the class's docstring. A subclass
    of a variant has that one's piece, and adds to its lists.
    """
    if not isinstance(name, str):
        raise PluginError(f'write @variant("name"), with the name in brackets, not {quote(name)}')
    given: dict[str, Any] = {
        "name": name,
        "changes": _changes(changes),
        "settings": {} if settings is None else settings,
        "piece": piece,
        "decisions": _decisions(decisions),
        "events": _events(events),
        "before": _names(before),
        "after": _names(after),
        "requires": _names(requires),
        "conflicts": _names(conflicts),
        "revision": revision,
        "zero_sum": zero_sum,
        "intends": _notes(intends),
    }

    def mark(cls: ClassT) -> ClassT:
        if not (isinstance(cls, type) and issubclass(cls, Rules)):
            raise PluginError(f"variant {name!r} must be a subclass of its game's rules class")
        parents = [found for each in cls.__mro__[1:] if (found := definition_of(each).variant)]
        base = game_class(cls)
        its_game = game or (parents[0]["game"] if parents else getattr(base, "name", None))
        if its_game is None:
            raise PluginError(f"variant {name!r} needs game=, since {base.__name__} names no game")
        first_line = inspect.cleandoc(cls.__doc__ or "").partition("\n")[0]
        about = {"game": its_game, "summary": first_line if summary is None else summary}
        declare(cls, _inherited(parents, given) | about)
        Variant.of(cls)  # so that a mistake is raised where the class is written
        return cls

    return mark


def _inherited(parents: Iterable[Mapping[str, Any]], given: Mapping[str, Any]) -> dict[str, Any]:
    """A class's arguments, with those that the methods which it inherits rely on."""
    merged = dict(given)
    for parent in parents:
        merged["piece"] = merged["piece"] or parent["piece"]
        if merged["zero_sum"] is None:
            merged["zero_sum"] = parent["zero_sum"]
        merged["settings"] = {**parent["settings"], **merged["settings"]}
        for key in [key for key, value in given.items() if isinstance(value, tuple)]:
            new = [each for each in parent[key] if each not in (given["name"], *merged[key])]
            merged[key] = (*new, *merged[key])
    return merged
