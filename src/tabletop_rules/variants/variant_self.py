"""The ``self`` of a variant's class in one loaded game."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NoReturn

from tabletop_rules.errors import PluginError
from tabletop_rules.rules.base import Rules
from tabletop_rules.rules.class_bodies import marked
from tabletop_rules.rules.decorators import Rule
from tabletop_rules.rules.settings import Setting
from tabletop_rules.variants.caching import cached_rule
from tabletop_rules.variants.variant_classes import game_class, own_parts


class VariantSelf:
    """An instance of the variant's class, apart from the game's rules so that no names clash.

    A class of ours stands between the variant's and the game's, where ``super()`` looks. It holds
    the rules as the stack below left them, and passes all else on to the game's rules.
    """

    def __init__(self, cls: type, rules: Rules[Any], values: Mapping[Setting[Any], Any]) -> None:
        self._rules, self._own = rules, own_parts(cls)
        base = game_class(cls)
        self._below = type(base.__name__, (base,), {}, _assembled=True)
        joined = type(cls.__name__, (cls, self._below), {}, _assembled=True)
        self.instance: Any = object.__new__(joined)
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
            if name.startswith("__"):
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
