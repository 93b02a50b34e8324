"""Builds the one object that holds a game's rules with every variant's changes applied."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from types import MappingProxyType, MethodType
from typing import Any, NamedTuple, NoReturn

from tabletop_rules.components.cards import Deck
from tabletop_rules.errors import PluginError, SetupError, quote
from tabletop_rules.rules.base import Rules
from tabletop_rules.rules.class_bodies import marked, open_rules, own_members, rules_of
from tabletop_rules.rules.decorators import Rule, rule_in
from tabletop_rules.rules.settings import Setting
from tabletop_rules.variants.caching import cached_rule
from tabletop_rules.variants.changes import Refinement, Replacement
from tabletop_rules.variants.stacking import Stack, label, sole
from tabletop_rules.variants.variant import Variant, VariantClass

Call = Callable[..., Any]


class Addition(NamedTuple):
    """An ``@action``, or a part of a decision, of the game or of a variant."""

    owner: str
    rule: Any
    """Its :class:`Rule`, which a type checker would here take for a method."""
    function: Callable[..., Any]
    """The rule with all its refinements."""
    rules: Rules[Any]
    """What its ``choices`` are given."""


def assemble(
    stack: Stack, players: int, options: Mapping[str, Any]
) -> tuple[Rules[Any], list[Addition]]:
    """The rules of a loaded game, and its actions and decisions in the order of their ids."""
    composer = _Composer(stack, players, options)
    composer.replace()
    for variant in stack.variants:
        composer.refine(variant)
    composer.finish()
    composer.check_deck()
    return composer.rules, list(composer.additions())


class _Composer:
    """Replacements apply first. Then each variant's refinements wrap what is there.

    The rules get a class of their own, on which an unchanged rule is a plain method again. So a
    rule that no variant touches costs what any method call costs.
    """

    def __init__(self, stack: Stack, players: int, options: Mapping[str, Any]) -> None:
        base = stack.base
        cls: Any = type(base.__name__, (base,), {"__module__": base.__module__}, _assembled=True)
        self.rules: Rules[Any] = object.__new__(cls)
        self._stack, self._marks = stack, rules_of(base)
        chosen = {name: (setting, options[name]) for name, setting in stack.settings().items()}
        values = dict(chosen.values())
        self._calls: dict[str, Call] = {
            name: MethodType(rule._function, self.rules) for name, rule in self._marks.items()
        }
        self._deck_layers: list[tuple[Variant, Refinement, Call]] = []
        """Each refinement of the rule ``deck``, with the rule below it."""
        own = {name: values[setting] for name, setting in marked(base, Setting).items()}
        # Two variants may list one setting, and each has its own value.
        torn = {each for each, value in chosen.values() if value not in [values[each]]}
        agreed = {each: value for each, value in values.items() if each not in torn}
        facts = {"players": players, "seats": range(players), "_tabletop_options": chosen}
        for name, value in (own | facts | {"_values": MappingProxyType(agreed)}).items():
            self._set(name, value)
        self._selves = {
            (variant, written): _Self(written, self.rules, agreed | _own(variant, options))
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
                name = change.rule._name
                if name == "deck":
                    self._deck_layers.append((variant, change, self._calls[name]))
                self._calls[name] = self._wrap(variant, change, self._calls[name])

    def finish(self) -> None:
        for name, rule in self._marks.items():
            call = self._calls[name]
            if rule._cached:
                self._set(name, cached_rule(call, name))
            elif call == MethodType(rule._function, self.rules):
                setattr(type(self.rules), name, rule._function)
            else:
                if rule_in(call) is None:
                    rule._lend(call := partial(call), self._stack.base)
                self._set(name, call)
        for each in self._selves.values():
            each.share()

    def check_deck(self) -> None:
        """Refuse two variants that each bring a card of one name, and a deck that is no deck."""
        lowest = self._deck_layers[0][2] if self._deck_layers else self._calls["deck"]
        plain = _checked(lowest(), f"game {self._stack.base.name!r}")
        claims: dict[str, Variant] = {}
        for variant, change, below in self._deck_layers:
            # What it adds to the plain deck is its own. Doubling another's cards claims nothing.
            # One that builds on another variant's cards may fail here, and is judged below alone.
            brought = set[str]()
            with suppress(Exception):
                brought = _names(self._wrap(variant, change, partial(Deck, plain))())
            for name in sorted(brought - _names(plain)):
                if (rival := claims.setdefault(name, variant)) is not variant:
                    raise PluginError(
                        f"variants {rival.name!r} and {variant.name!r} both bring a card named "
                        f"{name!r}: one of them must rename it"
                    )
            try:  # wrapping the real rule below also puts its super() back
                _checked(self._wrap(variant, change, below)(), label(variant))
            except SetupError as error:
                raise SetupError(f"{label(variant)} cannot change this deck: {error}") from error

    def additions(self) -> Iterator[Addition]:
        base, rules = self._stack.base, self.rules
        # A game's own actions come before those that it inherits, each in the order written.
        for name in dict.fromkeys([name for cls in base.__mro__ for name in own_members(cls)]):
            if name in self._marks and (rule := self._marks[name])._adds:
                yield Addition(f"game {base.name!r}", rule, getattr(rules, name), rules)
        for variant, rule in self._stack.changes(Rule):
            own = self._self(variant, _written_in(rule))
            yield Addition(label(variant), rule, MethodType(rule._function, own), own)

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
    return dict.fromkeys(filter(None, [variant._class, *map(_written_in, variant.changes)]))


def _written_in(change: object) -> type | None:
    return getattr(change, "written_in", None)


def _own(variant: Variant, options: Mapping[str, Any]) -> dict[Setting[Any], Any]:
    return {each: options[f"{variant.name}.{name}"] for name, each in variant.settings.items()}


def _names(deck: Deck[Any]) -> set[str]:
    return {card.name.casefold() for card in deck.kinds}


def _checked(deck: object, owner: str) -> Deck[Any]:
    if not isinstance(deck, Deck):
        raise PluginError(f"{owner} must return a Deck from the rule deck, not {quote(deck)}")
    return deck


class _Self:
    """The ``self`` of a variant's class: an instance apart from the rules, so that no names clash.

    A class of ours stands between the variant's and the game's, where ``super()`` looks. It holds
    the rules as the stack below left them, and passes all else on to the game's rules.
    """

    def __init__(self, cls: type, rules: Rules[Any], values: Mapping[Setting[Any], Any]) -> None:
        written = VariantClass(cls)
        self._rules, self._own, base = rules, written.own, written.base
        self._below = type(base.__name__, (base,), {}, _assembled=True)
        joined = type(cls.__name__, (cls, self._below), {}, _assembled=True)
        self.instance: Any = object.__new__(joined)
        object.__setattr__(self.instance, "_values", values)
        for name, value in self._own.items():
            setattr(joined, name, values[value] if isinstance(value, Setting) else value)
            if isinstance(value, Setting):  # which Python reads faster from an instance
                object.__setattr__(self.instance, name, values[value])
        for name, rule in self._own.items():
            if isinstance(rule, Rule):
                self._add_own_rule(name, rule)

    def stand_on(self, calls: Mapping[str, Callable[..., Any]]) -> None:
        """Make these rules what ``super()`` gives."""
        for name, call in calls.items():
            setattr(self._below, name, staticmethod(call))

    def share(self) -> None:
        """Give ``self`` all that is the game's, once the game's rules are whole."""
        rules = self._rules
        for name, declared in marked(type(rules), object).items():
            if name.startswith("__") or name == "_values" or declared is Rules.option:
                continue
            if hasattr(declared, "__get__") and not callable(declared):
                setattr(self._below, name, property(partial(_read, rules, name)))
                continue
            if name not in vars(self._below):
                setattr(self._below, name, staticmethod(getattr(rules, name)))
            if name not in self._own:
                object.__setattr__(self.instance, name, getattr(rules, name))

    def _add_own_rule(self, name: str, rule: Rule[..., Any]) -> None:
        call = getattr(self.instance, name)
        call = cached_rule(call, name) if rule._cached else call
        object.__setattr__(self.instance, name, call)
        # A task that `later` made finds it by this name.
        if rule._name in vars(self._rules):
            call = partial(_ambiguous, rule._name.rpartition(".")[2])
        if not hasattr(type(self._rules), rule._name):
            object.__setattr__(self._rules, rule._name, call)


def _ambiguous(name: str, *args: object, **kwargs: object) -> NoReturn:
    raise PluginError(
        f"two variants of this game have the rule {name}, so its later() could be either's: "
        "write the rule in each variant's own class"
    )


def _read(rules: Rules[Any], name: str, instance: object) -> Any:
    return getattr(rules, name)
