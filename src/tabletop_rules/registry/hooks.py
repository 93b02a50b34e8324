"""The hooks through which a plugin offers games, variants and bots. None is called during play."""

from collections.abc import Iterable
from typing import Any, Final

import pluggy

from tabletop_rules.registry.bot import Bot
from tabletop_rules.rules.base import Rules
from tabletop_rules.variants.variant import Variant

PROJECT: Final = "tabletop_rules"
"""The name of the entry-point group too."""

hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)
"""Marks a plugin's ``tabletop_games``, ``tabletop_variants`` or ``tabletop_bots``."""


@hookspec
def tabletop_games() -> Iterable[type[Rules[Any]]]:
    """Return the rules classes of the plugin's games, old revisions included."""
    raise NotImplementedError


@hookspec
def tabletop_variants() -> Iterable[Variant | type[Rules[Any]]]:
    """Return the plugin's variants, old revisions included."""
    raise NotImplementedError


@hookspec
def tabletop_bots() -> Iterable[Bot]:
    """Return the plugin's bots."""
    raise NotImplementedError
