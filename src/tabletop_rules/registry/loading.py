"""Loading a game or a bot by name, and a game again from its recipe."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, TypeAlias

import attrs

from tabletop_rules.description.recipe import Recipe, Source
from tabletop_rules.description.whole import Origin
from tabletop_rules.engine.game import Game, R, build, description_of
from tabletop_rules.errors import (
    PluginError,
    SetupError,
    TabletopError,
    as_whole_number,
    listing,
    quote,
)
from tabletop_rules.registry.discovery import (
    Catalog,
    catalog,
    catalog_for,
    find,
    listed_plugins,
    named,
    newest,
)
from tabletop_rules.registry.offers import LOCAL, Bot, Kind, Offer, current, kind_of, source_of
from tabletop_rules.registry.pickling import packed, unpacked
from tabletop_rules.rules.base import Rules
from tabletop_rules.variants.stacking import Stack
from tabletop_rules.variants.variant import Variant

Named: TypeAlias = str | Variant | type[Rules[Any]]
"""A game or a variant: its name, or itself."""


def load(
    name: str | type[R],
    *,
    players: int,
    variants: Iterable[Named] = (),
    options: Mapping[str, object] | None = None,
    plugins: Iterable[object] = (),
) -> Game[R]:
    """Load a game.

    Args:
        name: the game. If two plugins claim a name, write ``"distribution:name"``. Give its
            :class:`Rules` class instead, installed or not, and the result has its types.
        players: the number of seats.
        variants: their names, in any order. A variant's class or a :class:`Variant` may be given
            itself, installed or not.
        options: values for settings, as plain data. A variant's is written ``"variant.option"``.
        plugins: what is not installed: modules, objects with hooks, :class:`Rules` classes,
            variants and bots. A module with no hook offers those at its top level.

    Raises:
        SetupError: for a name, a number of players or an option that does not fit.
        PluginError: for a broken plugin, or variants that cannot stack.
    """
    if isinstance(variants, str | Mapping) or not isinstance(variants, Iterable):
        raise SetupError(f"variants is a list of names, not {quote(variants)}")
    if options is not None and not isinstance(options, Mapping):
        raise SetupError(f"options maps names to values; got {quote(options)}")
    wanted = list(variants)
    itself: list[object] = [name] if kind_of(name) == "game" else []
    itself += [each for each in wanted if kind_of(each) == "variant"]
    passed = (*listed_plugins(plugins), *itself)
    game, chosen = _offers(name, wanted, passed)
    return _game(game, players, chosen, options or {}, passed)


def load_recipe(recipe: Recipe, plugins: Iterable[object] = ()) -> Game:
    """Load the very revisions that a recipe names, or say which is missing."""
    passed = listed_plugins(plugins)
    found = catalog(plugins=passed)
    game = _exactly(found, "game", recipe.game, None)
    variants = [_exactly(found, "variant", source, game.name) for source in recipe.variants]
    return _game(game, recipe.players, variants, recipe.options, passed, is_json=True)


def load_bot(name: str, game: Game, *, plugins: Iterable[object] = ()) -> Bot:
    """The bot of this name for a game. What follows a colon sets it up, as in ``"ismcts:500"``.

    ``"trained:FILE"`` reads that file, so do not pass on a name that a stranger has sent.
    """
    if not isinstance(game, Game):
        raise SetupError(f"a bot is loaded for a game that load gave, not for {quote(game)}")
    found = catalog(plugins=(*description_of(game).origin.plugins, *listed_plugins(plugins)))
    if (path := policy_file(name, found, game.name)) is not None:
        if not path:
            raise SetupError("write this bot as trained:FILE, with a file from tabletop train")
        from tabletop_rules.learning import Policy

        if search := re.fullmatch(r"(.+)\+ismcts(?::([\w.]+))?", path):
            return Policy.load(search[1], game).with_search(search[2])
        return Policy.load(path, game)
    if named(found, "bot", name, game.name) or ":" not in name:
        plain: Bot = find(found, "bot", name, game.name).item
        plain._check_game(game)
        return plain
    base, _, argument = name.rpartition(":")
    bot: Bot = find(found, "bot", base, game.name).item
    if bot.configure is None:
        raise SetupError(f"the bot {base!r} takes nothing after a colon; got {quote(name)}")
    return attrs.evolve(bot, name=f"{bot.name}:{argument}", choose=bot.configure(argument))


def policy_file(name: str, found: Catalog, game: str) -> str | None:
    """The file in ``trained:FILE``, unless a plugin has a bot that goes by such a name."""
    is_taken = named(found, "bot", name, game) or named(found, "bot", "trained", game)
    base, _, path = name.partition(":")
    return path if base == "trained" and not is_taken else None


def _offers(
    name: Named, variants: list[Named], passed: tuple[object, ...]
) -> tuple[Offer, list[Offer]]:
    def among(found: Catalog) -> tuple[Offer, list[Offer]]:
        game = game_offer(found, name)
        return game, [_variant(found, each, game.name) for each in variants]

    if not passed and all(isinstance(each, str) for each in (name, *variants)):
        with suppress(TabletopError):  # the whole catalog gives the better message
            return among(catalog_for([name, *variants]))
    return among(catalog(plugins=passed))


def game_offer(found: Catalog, wanted: Named) -> Offer:
    """The game that a caller means. One that is given itself must be in the catalog."""
    if kind_of(wanted) == "variant":
        variant = current(wanted)
        raise SetupError(
            f"{variant.name!r} is no game but a variant: load {variant.game} with it in variants="
        )
    return _offering(found, wanted) if kind_of(wanted) == "game" else find(found, "game", wanted)


def _variant(found: Catalog, wanted: Named, game: str) -> Offer:
    if kind_of(wanted) == "game":
        name = getattr(wanted, "__name__", wanted)
        raise SetupError(f'{name} is not a variant: it needs @tr.variant("name") above it')
    if kind_of(wanted) != "variant":
        return find(found, "variant", wanted, game)
    offer = _offering(found, wanted)
    if offer.game != game:
        raise SetupError(f"{offer.name!r} is a variant of {offer.game}, not of {game}")
    return offer


def _offering(found: Catalog, item: object) -> Offer:
    return next(offer for offer in found.offers if source_of(offer.item) is source_of(item))


def _exactly(found: Catalog, kind: Kind, source: Source, game: str | None) -> Offer:
    # A plugin may have been installed since it was used from a script, or the other way round.
    offers = named(found, kind, source.name, game)
    matches = [offer for offer in offers if offer.distribution == source.distribution] or [
        offer for offer in offers if LOCAL in (offer.distribution, source.distribution)
    ]
    what = f"the {kind} {source.name!r}"
    if not matches:
        broken = [f.message for f in found.failures if f.distribution == source.distribution]
        if broken:
            raise PluginError(f"{what} is not available: {broken[0]}")
        raise PluginError(
            f"{what} is not installed, and was not when it was used: install it, give it "
            "with --plugin, or from Python pass it in plugins="
            if source.distribution == LOCAL
            else f"{what} comes from the plugin {source.distribution!r}, which is not installed "
            "or no longer offers it: install that"
        )
    revisions = sorted(offer.revision for offer in matches)
    if source.revision not in revisions:
        raise PluginError(
            f"{what} is needed in revision {source.revision} of its rules, but "
            f"{matches[0].distribution} offers revision {listing(revisions, 'and')}"
        )
    return newest([offer for offer in matches if offer.revision == source.revision])


def _game(
    game: Offer,
    players: object,
    variants: Sequence[Offer],
    given: Mapping[str, object],
    plugins: tuple[object, ...],
    *,
    is_json: bool = False,
) -> Game:
    names = [offer.name for offer in variants]
    for name in names:
        if names.count(name) > 1:
            raise SetupError(f"the variant {name!r} is listed twice")
    seats = _checked_players(game, players)
    stack = Stack.of(current(game.item), [current(offer.item) for offer in variants])
    sources = tuple([_source(variants[names.index(variant.name)]) for variant in stack.variants])
    try:
        options = stack.options(_with_whole_numbers(stack, given) if is_json else given)
        recipe = Recipe.of(_source(game), seats, sources, options)
        return build(stack, recipe, options, Origin(plugins, partial(_reduce, plugins)))
    except TabletopError:
        raise
    except Exception as error:
        raise PluginError(
            f"{' + '.join([game.name, *names])} raised {type(error).__name__} at load: {error}"
        ) from error


def _with_whole_numbers(stack: Stack, given: Mapping[str, object]) -> dict[str, object]:
    """With ``3`` for ``3.0``, which JSON Schema counts as an integer, where a setting wants one."""
    whole = {name for name, setting in stack.settings().items() if setting._kind() is int}
    return {
        name: int(value) if name in whole and type(value) is float and value.is_integer() else value
        for name, value in given.items()
    }


def _checked_players(game: Offer, players: Any) -> int:
    counts = game.item.player_counts
    if (number := as_whole_number(players)) is not None and number in counts:
        return number
    raise SetupError(f"{game.name} is for {player_range(counts)} players, not {quote(players)}")


def player_range(counts: Sequence[int]) -> str:
    """``"2 to 6"``, or ``"2, 4 or 6"`` where there are gaps."""
    low, high = min(counts), max(counts)
    return f"{low} to {high}" if len(counts) == high - low + 1 > 2 else listing(counts)


def _source(offer: Offer) -> Source:
    return Source(offer.name, offer.distribution, offer.revision)


def _reduce(plugins: tuple[object, ...], recipe: Recipe) -> tuple[Any, ...]:
    return _unpickle, (recipe, [packed(plugin) for plugin in plugins])


def _unpickle(recipe: Recipe, parcels: list[object]) -> Game:
    return load_recipe(recipe, [unpacked(parcel) for parcel in parcels])
