"""The game that a record names, or the field that keeps it from loading."""

from collections.abc import Iterable

import attrs

from tabletop_rules.description.recipe import Recipe
from tabletop_rules.engine.game import Game
from tabletop_rules.errors import PluginError, TabletopError
from tabletop_rules.records.record import fault
from tabletop_rules.registry.discovery import listed_plugins
from tabletop_rules.registry.loading import load_recipe


def game_of(recipe: Recipe, plugins: Iterable[object]) -> Game:
    """The game of a record's recipe."""
    passed = listed_plugins(plugins)
    try:
        return load_recipe(recipe, passed)
    except Exception as error:
        field = _blamed(recipe, passed, error)
        advice = "" if field == "plugins" else ". If the rules have been edited since, undo that"
        raise fault(field, cause(error) + advice) from error


def cause(error: Exception) -> str:
    """What went wrong, in words, also where a plugin's own code raised it."""
    if isinstance(error, TabletopError):
        return str(error)
    return f"the rules raised {type(error).__name__}: {error}"


def _blamed(recipe: Recipe, plugins: tuple[object, ...], error: Exception) -> str:
    """The first field that gives the same error without the fields that follow it."""
    plain = attrs.evolve(recipe, options_json="{}")
    for field, part in (("players", attrs.evolve(plain, variants=())), ("variants", plain)):
        try:
            load_recipe(part, plugins)
        except Exception as again:
            if str(again) == str(error):
                return "plugins" if isinstance(error, PluginError) else field
    return "options"
