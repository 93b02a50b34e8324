"""The set-ups of a game that are worth playing, and the call that loads each of them."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import cycle
from typing import Any

import attrs

from tabletop_rules.engine.game import Game, internals
from tabletop_rules.errors import SetupError
from tabletop_rules.registry.discovery import catalog, listed_plugins
from tabletop_rules.registry.loading import Named, game_offer, load
from tabletop_rules.registry.offers import Offer, kind_of
from tabletop_rules.rules.base import Rules
from tabletop_rules.rules.json_values import plain
from tabletop_rules.rules.settings import Setting
from tabletop_rules.testing.play.stacks import unique_name


def setups_of(
    name: str | type[Rules[Any]],
    variants: Iterable[Named],
    players: int | None,
    options: Mapping[str, object] | None,
    plugins: Iterable[object],
) -> list[Game]:
    """Each number of seats, fewest first, then each notable value of each option not given."""
    passed = listed_plugins(plugins)
    wanted = list(variants) if isinstance(variants, Iterator) else variants
    refusals: list[SetupError] = []

    def loaded(seats: int, chosen: Mapping[str, object] | None) -> list[Game]:
        try:
            return [load(name, players=seats, variants=wanted, options=chosen, plugins=passed)]
        except SetupError as error:
            refusals.append(error)
            return []

    itself = [name] if kind_of(name) == "game" else []
    counts = game_offer(catalog(plugins=[*passed, *itself]), name).item.player_counts
    tables = sorted(counts) if players is None else [players]
    usual = [game for seats in tables for game in loaded(seats, options)]
    if not usual:
        raise refusals[0]
    given = dict(options or {})
    changes = [change for change in option_changes(usual[0]) if not change.keys() & given]
    seated = zip(cycle(usual), changes)
    return usual + [
        game for base, change in seated for game in loaded(base.players, given | change)
    ]


def option_changes(game: Game) -> list[dict[str, object]]:
    """Each way to change one option to another choice, or to a bound of its range."""
    return [
        {name: value}
        for name, setting in internals(game).stack.settings().items()
        for value in _notable(setting)
        if value != game.options[name]
    ]


def _notable(setting: Setting[object]) -> Iterable[object]:
    if isinstance(setting.default, bool):
        return (False, True)
    return setting._choices or [b for b in (setting._minimum, setting._maximum) if b is not None]


@attrs.frozen
class LoadCall:
    """The arguments of :func:`load` that give a game again."""

    name: str
    variants: tuple[str, ...]
    options: dict[str, object]

    @classmethod
    def of(cls, game: Game) -> "LoadCall":
        """Names get their distribution, and options are given, only where that is needed."""
        found, recipe = catalog(plugins=internals(game).origin.plugins), internals(game).recipe
        offers: dict[object, Offer]
        offers = {(o.kind, o.game, o.name, o.distribution): o for o in found.offers}
        keys = [("game", None, recipe.game)] + [("variant", game.name, v) for v in recipe.variants]
        names = [unique_name(found, offers[k, of, s.name, s.distribution]) for k, of, s in keys]
        return cls(names[0], tuple(names[1:]), plain(internals(game).chosen_options))
