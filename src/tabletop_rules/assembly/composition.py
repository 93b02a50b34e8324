"""Builds the one object that holds a game's rules with every variant's changes applied."""

import contextlib
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache, partial
from types import MappingProxyType, MethodType
from typing import Any

from tabletop_rules._speed.memo import REMEMBERED
from tabletop_rules.assembly.event_checks import check_announcements
from tabletop_rules.assembly.stacking import Stack, label, sole
from tabletop_rules.components.cards import Deck
from tabletop_rules.errors import PluginError, SetupError, quote
from tabletop_rules.rules.base import Rules, marked
from tabletop_rules.rules.decorators import Rule
from tabletop_rules.rules.settings import Setting
from tabletop_rules.rules.variants import Refinement, Replacement, Variant


def assemble(stack: Stack, players: int, options: Mapping[str, Any]) -> Rules[Any]:
    """The rules of a loaded game.

    They get a class of their own, on which an unchanged rule is a plain method again. So a
    rule that no variant touches costs what any method call costs.
    """
    base = stack.base
    cls: Any = type(base.__name__, (base,), {"__module__": base.__module__}, _assembled=True)
    rules: Rules[Any] = object.__new__(cls)
    values = {setting: options[name] for name, setting in stack.settings().items()}
    own = {name: values[setting] for name, setting in marked(base, Setting).items()}
    facts = {"players": players, "seats": range(players), "_values": MappingProxyType(values)}
    for name, value in (own | facts).items():
        setattr(cls, name, None)
        object.__setattr__(rules, name, value)
    for name, rule in marked(base, Rule).items():
        body, layers = _body(stack, name, rule), _layers(stack, name)
        if layers or rule._cached:
            call = _wrapped(rules, MethodType(body, rules), [layer for _, layer in layers])
            setattr(cls, name, None)
            object.__setattr__(rules, name, lru_cache(REMEMBERED)(call) if rule._cached else call)
        else:
            setattr(cls, name, body)
    _check_cards(stack, rules)
    check_announcements(stack)
    return rules


def _body(stack: Stack, name: str, rule: Rule[..., Any]) -> Callable[..., Any]:
    changes = stack.changes(Replacement)
    bodies = [(variant, each.function) for variant, each in changes if each.rule._name == name]
    if not bodies:
        return rule._function
    body = sole(bodies, f"the rule {name}", "or have one refine it instead")
    # Only a real function binds as a method.
    return body if hasattr(body, "__code__") else lambda *args, **kwargs: body(*args, **kwargs)


def _layers(stack: Stack, name: str) -> list[tuple[Variant, Callable[..., Any]]]:
    changes = stack.changes(Refinement)
    return [(variant, each.function) for variant, each in changes if each.rule._name == name]


def _wrapped(
    rules: Rules[Any], call: Callable[..., Any], layers: Iterable[Callable[..., Any]]
) -> Callable[..., Any]:
    for layer in layers:
        call = partial(layer, rules, call)
    return call


def _check_cards(stack: Stack, rules: Rules[Any]) -> None:
    """Refuse two variants that each bring a card of one name, and a deck that is no deck."""
    body = _body(stack, "deck", marked(stack.base, Rule)["deck"])
    plain = deck = _checked_deck(body(rules), f"game {stack.base.name!r}")
    claims: dict[str, Variant] = {}
    for variant, layer in _layers(stack, "deck"):
        # What it adds to the plain deck is its own. Doubling another's cards claims nothing.
        # One that builds on another variant's cards may fail here, and is judged below alone.
        brought: set[str] = set()
        with contextlib.suppress(Exception):
            brought = _names(layer(rules, partial(Deck, plain))) - _names(plain)
        for name in sorted(brought):
            if (rival := claims.setdefault(name, variant)) is not variant:
                raise PluginError(
                    f"variants {rival.name!r} and {variant.name!r} both bring a card named "
                    f"{name!r}: one of them must rename it"
                )
        try:
            deck = _checked_deck(layer(rules, partial(Deck, deck)), label(variant))
        except SetupError as error:
            raise SetupError(f"{label(variant)} cannot change this deck: {error}") from error


def _names(deck: Deck[Any]) -> set[str]:
    return {card.name.casefold() for card in deck.kinds}


def _checked_deck(deck: object, owner: str) -> Deck[Any]:
    if not isinstance(deck, Deck):
        raise PluginError(f"{owner} must return a Deck from the rule deck, not {quote(deck)}")
    return deck
