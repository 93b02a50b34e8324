"""What is worth playing: the stacks of a game's variants, and the set-ups of each stack."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any

import attrs

from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import SetupError, TabletopError
from tabletop_rules.registry.discovery import Catalog, catalog, listed_plugins, named
from tabletop_rules.registry.loading import Named, game_offer, load
from tabletop_rules.registry.offers import Offer, kind_of
from tabletop_rules.rules.base import Rules
from tabletop_rules.rules.settings import Setting
from tabletop_rules.shapes.values import plain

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
    values = {n: each for n, each in _notable_values(first).items() if n not in given}
    games: dict[_Row, Game | None] = {(at, *[0] * len(values)): usual[at] for at in usual}

    def loads(row: _Row) -> bool:
        if row not in games:
            chosen = {n: values[n][at] for n, at in zip(values, row[1:], strict=True) if at}
            games[row] = loaded(seatings[row[0]], given | chosen)
        return games[row] is not None

    rows = _covering_rows([len(seatings), *map(len, values.values())], list(games), loads)
    return [game for row in rows if (game := games[row])]


def _notable_values(game: Game) -> dict[str, list[object]]:
    """For each option, its value in this game and then the others that are worth trying."""
    found = {}
    for name, setting in description_of(game).stack.settings().items():
        value = game.options[name]
        found[name] = [value, *[each for each in _notable(setting, value) if each != value]]
    return found


def _notable(setting: Setting[object], value: Any) -> Iterable[object]:
    if isinstance(setting.default, bool):
        return (False, True)
    if setting._choices:
        return setting._choices
    bounds = [each for each in (setting._minimum, setting._maximum) if each is not None]
    is_open = setting._maximum is None and type(value) in (int, float)
    # With no bounds at all, a fraction may well be a probability.
    if is_open and (bounds or type(value) is int or value > 1):
        return dict.fromkeys([*bounds, value + 1, 2 * abs(value) + 2])
    return bounds


def with_default(game: Game, option: str, usual: Game) -> Game:
    """The game with one option as in the usual set-up, if that loads, and else as it is."""
    if game.options[option] == usual.options[option]:
        return game
    call = LoadCall.of(game)
    options = {name: value for name, value in call.options.items() if name != option}
    try:
        return load(
            call.name,
            players=game.players,
            variants=call.variants,
            options=options,
            plugins=call.plugins,
        )
    except SetupError:
        return game


def facts_of(game: Game) -> dict[str, object]:
    """What tells this set-up from the others of its game."""
    return {"": game.players, **game.options}


@attrs.frozen
class LoadCall:
    """The arguments of :func:`load` that give a game again."""

    name: str
    variants: tuple[str, ...]
    options: dict[str, object]
    plugins: tuple[object, ...]

    @classmethod
    def of(cls, game: Game) -> "LoadCall":
        """Names get their distribution, and options are given, only where that is needed."""
        plugins, recipe = description_of(game).origin.plugins, description_of(game).recipe
        found = catalog(plugins=plugins)
        offers: dict[object, Offer]
        offers = {(o.kind, o.game, o.name, o.distribution): o for o in found.offers}
        keys = [("game", None, recipe.game)] + [("variant", game.name, v) for v in recipe.variants]
        names = [unique_name(found, offers[k, of, s.name, s.distribution]) for k, of, s in keys]
        options = plain(description_of(game).chosen_options)
        return cls(names[0], tuple(names[1:]), options, plugins)


def sister_setups(game: Game) -> list[Game]:
    """All the set-ups of this game and its variants."""
    try:
        call = LoadCall.of(game)
        return setups_of(call.name, call.variants, None, None, call.plugins)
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


def unique_name(found: Catalog, offer: Offer) -> str:
    """The name to ask for: with the distribution, if two plugins claim it."""
    rivals = {each.distribution for each in named(found, offer.kind, offer.name, offer.game)}
    return f"{offer.distribution}:{offer.name}" if len(rivals) > 1 else offer.name


def stacks_of(found: Catalog, game: Offer) -> tuple[list[list[str]], list[list[str]]]:
    """A game's variants one by one, and then in pairs, each with all that it requires."""
    variants = [offer for offer in found.variants if offer.game == game.name]
    stacks: dict[tuple[str, ...], int] = {}
    for size in (1, 2):
        for chosen in combinations(variants, size):
            names = [unique_name(found, offer) for offer in _with_required(chosen, variants)]
            stacks.setdefault(tuple(sorted(names)), size)
    alone, paired = [[list(names) for names in stacks if stacks[names] == n] for n in (1, 2)]
    return alone, paired


def _with_required(chosen: Iterable[Offer], variants: Sequence[Offer]) -> list[Offer]:
    needed = list(chosen)
    for offer in needed:
        for name in offer.item.requires:
            if all(each.name != name for each in needed):
                needed += [each for each in variants if each.name == name][:1]
    return needed
