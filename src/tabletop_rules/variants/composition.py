"""Builds the one object that holds a game's rules with every variant's changes applied."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from types import MappingProxyType, MethodType
from typing import Any, NamedTuple

from tabletop_rules.rules.base import Rules
from tabletop_rules.rules.class_bodies import marked, open_rules
from tabletop_rules.rules.decorators import Rule, Verb
from tabletop_rules.rules.settings import Setting
from tabletop_rules.variants.caching import cached_rule
from tabletop_rules.variants.changes import Refinement, Replacement
from tabletop_rules.variants.deck_checks import Call, Layer, check_deck
from tabletop_rules.variants.stacking import Stack, label, sole
from tabletop_rules.variants.variant import Variant
from tabletop_rules.variants.variant_self import VariantSelf


class TurnMove(NamedTuple):
    """An ``@action`` of the game or of a variant."""

    owner: str
    verb: Verb
    function: Callable[..., Any]
    rules: Rules[Any]
    """What its ``choices`` are given."""


def assemble(
    stack: Stack, players: int, options: Mapping[str, Any]
) -> tuple[Rules[Any], list[TurnMove]]:
    """The rules of a loaded game, and its actions in the order of their ids."""
    composer = _Composer(stack, players, options)
    composer.replace()
    for variant in stack.variants:
        composer.refine(variant)
    composer.finish()
    return composer.rules, list(composer.moves())


class _Composer:
    """Replacements apply first. Then each variant's refinements wrap what is there.

    The rules get a class of their own, on which an unchanged rule is a plain method again. So a
    rule that no variant touches costs what any method call costs.
    """

    def __init__(self, stack: Stack, players: int, options: Mapping[str, Any]) -> None:
        base = stack.base
        cls: Any = type(base.__name__, (base,), {"__module__": base.__module__}, _assembled=True)
        self.rules: Rules[Any] = object.__new__(cls)
        self._stack, self._marks = stack, marked(base, Rule)
        self._values = {setting: options[name] for name, setting in stack.settings().items()}
        self._calls: dict[str, Call] = {
            name: MethodType(rule._function, self.rules) for name, rule in self._marks.items()
        }
        self._deck_layers: list[Layer] = []
        own = {name: self._values[setting] for name, setting in marked(base, Setting).items()}
        facts = {"players": players, "seats": range(players)}
        for name, value in (own | facts | {"_values": MappingProxyType(self._values)}).items():
            self._set(name, value)
        self._selves = {
            (variant, written): VariantSelf(
                written, self.rules, self._values | _own(variant, options)
            )
            for variant in stack.variants
            for written in _classes(variant)
        }

    def replace(self) -> None:
        changes = list(self._stack.changes(Replacement))
        for variant, change in changes:
            name = change.rule._name
            rivals = [(v, (c.function, c.written_in)) for v, c in changes if c.rule._name == name]
            sole(rivals, f"the rule {name}", "or have one call super(), or refine it")
            self._calls[name] = MethodType(change.function, self._self(variant, change.written_in))

    def refine(self, variant: Variant) -> None:
        for (owner, _), each in self._selves.items():
            if owner is variant:
                each.stand_on({name: self._calls[name] for name in open_rules(self._stack.base)})
        for change in variant.changes:
            if isinstance(change, Refinement):
                name, wrap = change.rule._name, partial(self._wrap, variant, change)
                if name == "deck":
                    self._deck_layers.append(Layer(variant, wrap, self._calls[name]))
                self._calls[name] = wrap(self._calls[name])

    def finish(self) -> None:
        for name, rule in self._marks.items():
            call = self._calls[name]
            if rule._cached:
                self._set(name, cached_rule(call, name))
            elif call == MethodType(rule._function, self.rules):
                setattr(type(self.rules), name, rule._function)
            else:
                self._set(name, call)
        for each in self._selves.values():
            each.share()
        check_deck(self._stack.base.name, self._calls["deck"], self._deck_layers)

    def moves(self) -> Iterator[TurnMove]:
        base, rules = self._stack.base, self.rules
        # A game's own actions come before those that it inherits, each in the order written.
        for name in dict.fromkeys([name for cls in base.__mro__ for name in vars(cls)]):
            if name in self._marks and (verb := self._marks[name]._verb):
                yield TurnMove(f"game {base.name!r}", verb, getattr(rules, name), rules)
        for variant, rule in self._stack.changes(Rule):
            if rule._verb:
                own = self._self(variant, rule._written_in)
                yield TurnMove(label(variant), rule._verb, MethodType(rule._function, own), own)

    def _wrap(self, variant: Variant, change: Refinement, previous: Call) -> Call:
        own = self._self(variant, change.written_in)
        if change.written_in is None:
            return partial(change.function, own, previous)
        self._selves[variant, change.written_in].stand_on({change.rule._name: previous})
        return MethodType(change.function, own)

    def _self(self, variant: Variant, cls: type | None) -> Any:
        """The first argument of a variant's function, or of a method of its class."""
        return self.rules if cls is None else self._selves[variant, cls].instance

    def _set(self, name: str, value: object) -> None:
        setattr(type(self.rules), name, None)
        object.__setattr__(self.rules, name, value)


def _classes(variant: Variant) -> Iterable[type]:
    """The class that a variant is written in. One that reuses others' changes has theirs."""
    found = [
        each._written_in if isinstance(each, Rule) else getattr(each, "written_in", None)
        for each in variant.changes
    ]
    return dict.fromkeys(filter(None, [variant._class, *found]))


def _own(variant: Variant, options: Mapping[str, Any]) -> dict[Setting[Any], Any]:
    return {each: options[f"{variant.name}.{name}"] for name, each in variant.settings.items()}
