"""What is worth playing: the stacks of a game's variants, and the set-ups of each stack."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any

from tabletop_rules.description.recipe import Recipe, Source
from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import SetupError, TabletopError
from tabletop_rules.registry.discovery import Catalog, catalog, listed_plugins, named
from tabletop_rules.registry.loading import Named, game_offer, load, load_recipe
from tabletop_rules.registry.offers import Offer, kind_of
from tabletop_rules.rules.base import Rules
from tabletop_rules.rules.settings import Setting

_Row = tuple[int, ...]
"""The index of a value for each parameter. Index 0 is the usual value."""
_Value = tuple[int, int]
"""A parameter, and the index of one of its values."""


def setups_of(
    name: str | type[Rules[Any]],
    variants: Iterable[Named],
    players: int | None,
    options: Mapping[str, object] | None,
    plugins: Iterable[object],
) -> list[Game]:
    """Each number of seats, fewest first, and then set-ups that vary the options not given.

    Any two notable values, of two options or of an option and the seats, meet in one of them.
    """
    passed = listed_plugins(plugins)
    wanted = list(variants) if isinstance(variants, Iterator) else variants
    refusals: list[SetupError] = []

    def loaded(seats: int, chosen: Mapping[str, object] | None) -> Game | None:
        try:
            return load(name, players=seats, variants=wanted, options=chosen, plugins=passed)
        except SetupError as error:
            refusals.append(error)
            return None

    itself = [name] if kind_of(name) == "game" else []
    counts = game_offer(catalog(plugins=[*passed, *itself]), name).item.player_counts
    seatings = sorted(counts) if players is None else [players]
    usual = {at: game for at, seats in enumerate(seatings) if (game := loaded(seats, options))}
    if not usual:
        raise refusals[0]
    given, first = dict(options or {}), next(iter(usual.values()))
    settings = description_of(first).stack.settings()
    values = {n: _notable(settings[n], first.options[n]) for n in settings if n not in given}
    games: dict[_Row, Game | None] = {(at, *[0] * len(values)): usual[at] for at in usual}

    def loads(row: _Row) -> bool:
        if row not in games:
            chosen = {n: values[n][at] for n, at in zip(values, row[1:], strict=True) if at}
            games[row] = loaded(seatings[row[0]], given | chosen)
        return games[row] is not None

    rows = _covering_rows([len(seatings), *map(len, values.values())], list(games), loads)
    return [game for row in rows if (game := games[row])]


def _notable(setting: Setting[object], value: Any) -> list[object]:
    """An option's usual value, and then the others that are worth trying."""
    others: list[object] = [b for b in (setting._minimum, setting._maximum) if b is not None]
    is_open = setting._maximum is None and type(value) in (int, float)
    if isinstance(setting.default, bool):
        others = [False, True]
    elif setting._choices:
        others = [*setting._choices]
    # With no bounds at all, a fraction may well be a probability.
    elif is_open and (others or type(value) is int or value > 1):
        others = [*dict.fromkeys([*others, value + 1, 2 * abs(value) + 2])]
    return [value, *[each for each in others if each != value]]


def with_default(game: Game, option: str, usual: Game) -> Game:
    """The game with one option as in the usual set-up, if that loads, and else as it is."""
    if game.options[option] == usual.options[option]:
        return game
    described, recipe = description_of(game), description_of(game).recipe
    options = {name: value for name, value in described.chosen_options.items() if name != option}
    plainer = Recipe.of(recipe.game, game.players, recipe.variants, options)
    try:
        return load_recipe(plainer, described.origin.plugins)
    except SetupError:
        return game


def facts_of(game: Game) -> dict[str, object]:
    """What tells this set-up from the others of its game."""
    return {"": game.players, **game.options}


def sister_setups(game: Game) -> list[Game]:
    """All the set-ups of this game and its variants."""
    try:
        return setups_of(*names_of(game), None, None, description_of(game).origin.plugins)
    except TabletopError:  # it loads only with the options that it has
        return []


def _covering_rows(
    sizes: Sequence[int], first: Sequence[_Row], is_allowed: Callable[[_Row], bool]
) -> list[_Row]:
    """The first rows and then others, which bring in each single value as early as they can.

    A pair is given up if it is allowed in none of the first rows.
    """
    values = [(parameter, at) for parameter, size in enumerate(sizes) for at in range(size)]
    wanted = dict.fromkeys([pair for pair in combinations(values, 2) if pair[0][0] != pair[1][0]])
    rows: list[_Row] = []
    used = Counter[_Value]()

    def add(row: _Row) -> None:
        rows.append(row)
        used.update(enumerate(row))
        for pair in combinations(enumerate(row), 2):
            wanted.pop(pair, None)

    def merit(row: _Row, value: _Value) -> tuple[bool, int]:
        pairs = [(min(each, value), max(each, value)) for each in enumerate(row)]
        return not used[value], sum(pair in wanted for pair in pairs)

    for row in first:
        add(row)
    while wanted:
        pair = min(wanted, key=lambda pair: sorted(map(used.__getitem__, pair)))
        del wanted[pair]
        row = next(filter(is_allowed, [_with(each, pair) for each in first]), ())
        for parameter in range(len(row)):
            if parameter not in dict(pair):
                own = [value for value in values if value[0] == parameter]
                own.sort(key=lambda value: merit(row, value), reverse=True)
                row = next(filter(is_allowed, [_with(row, [value]) for value in own]))
        if row:
            add(row)
    return rows


def _with(row: _Row, values: Iterable[_Value]) -> _Row:
    return tuple((dict(enumerate(row)) | dict(values)).values())


def names_of(game: Game) -> tuple[str, list[str]]:
    """The name and the variants that :func:`load` needs to give a game again."""
    recipe = description_of(game).recipe
    found = catalog(plugins=description_of(game).origin.plugins)
    variants = [unique_name(found, each, game.name) for each in recipe.variants]
    return unique_name(found, recipe.game), variants


def unique_name(found: Catalog, source: Offer | Source, game: str | None = None) -> str:
    """The name of a game, or of a variant of ``game``: with its distribution, if two claim it."""
    offers = named(found, "variant" if game else "game", source.name, game)
    is_shared = len({each.distribution for each in offers}) > 1
    return f"{source.distribution}:{source.name}" if is_shared else source.name


def stacks_of(found: Catalog, game: str) -> dict[tuple[str, ...], int]:
    """No variants, each one and each pair, with all that they require. And how many were chosen."""
    variants = [offer for offer in found.variants if offer.game == game]
    stacks: dict[tuple[str, ...], int] = {}
    for size in range(3):
        for chosen in combinations(variants, size):
            names = [unique_name(found, each, game) for each in _with_required(chosen, variants)]
            stacks.setdefault(tuple(sorted(names)), size)
    return stacks


def _with_required(chosen: Iterable[Offer], variants: Sequence[Offer]) -> list[Offer]:
    needed = list(chosen)
    for offer in needed:
        for name in offer.item.requires:
            if all(each.name != name for each in needed):
                needed += [each for each in variants if each.name == name][:1]
    return needed
